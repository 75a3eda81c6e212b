"""What a notebook shows for a result and for a game. It needs no script, so it shows in any viewer."""

from analysis.outcome import Outcome
from reports import article, pages
from reports.charts import drawings


def outcome_html(outcome: Outcome, partial: str = "") -> str:
    pictures = [
        (drawing, pages.embedded(drawing.wide.save("png", article.PNG_ZOOM), "image/png"))
        for drawing in drawings(outcome)
    ]
    return pages.render("outcome-cell.html", **article.contents(outcome, partial), pictures=pictures)

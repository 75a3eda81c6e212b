"""The verdict sheet as a picture for a forum."""

from reports.art.shapes import TILE, Shape, box, disc
from reports.canvas import INK, LEADING, MUTED, RULE, Canvas, measure, segment, wrap
from reports.text import sentence_case
from reports.verdicts import Line, Sheet, shown_name
from reports.verdicts.emblems import emblem
from sim.model import RuleSet

WIDTH, MARGIN = 1000, 28
TEXT, NOTE, EMBLEM, GAP = 14.0, 12.0, 36, 14
EDGES = (MARGIN + EMBLEM + 10, 262, 548, 782, WIDTH - MARGIN + GAP)  # where the columns begin, and the last one ends
TONES = {"problem": "#b03f00", "fine": "#1c7045", "borderline": "#7a5c00", "undecided": MUTED}
WARNING = "#fdf0d0"


def draw(sheet: Sheet, rules: RuleSet) -> Canvas:
    canvas = Canvas(WIDTH, MARGIN)
    canvas.paragraph(sheet.question, size=26, bold=True)
    canvas.paragraph(sheet.tested, size=TEXT, colour=MUTED)
    canvas.paragraph(sheet.changes, size=TEXT, colour=MUTED, most=40)
    for warning in sheet.warnings:
        top, canvas.y = canvas.y + 2, canvas.y + 8
        canvas.paragraph(warning, size=TEXT, bold=True)
        canvas.paint([Shape(box(MARGIN - 8, top, WIDTH - MARGIN + 8, canvas.y + 2), WARNING)])
        canvas.y += 4
    canvas.y += 8
    canvas.paragraph(sheet.answer, size=18, bold=True)
    if sheet.lines:
        for x, heading in zip(EDGES, sheet.columns, strict=False):
            canvas.text(x, canvas.y + 16, heading, size=NOTE, colour=MUTED)
        canvas.y += 28
        _rule(canvas, MUTED)
    for number, line in enumerate(sheet.lines):
        _row(canvas, line, emblem(rules, line.row.subject, number))
    _game(canvas, sheet)
    canvas.y += 10
    canvas.paragraph(" ".join([*sheet.footnotes, "Simulated with carcasim."]), size=NOTE, colour=MUTED)
    canvas.y += MARGIN - 8
    return canvas


def _rule(canvas: Canvas, colour: str = RULE) -> None:
    canvas.paint([segment(MARGIN, canvas.y, WIDTH - MARGIN, canvas.y, colour)])


def _row(canvas: Canvas, line: Line, picture: list[Shape]) -> None:
    """A cell is a bold line with a quiet one below it."""
    row = line.row
    colour, dots = TONES.get(row.tone or "", INK), 34
    cells = [
        (EDGES[0], EDGES[1], shown_name(row), INK, row.detail),
        (EDGES[1], EDGES[2 + line.shared], sentence_case(row.verdict), colour, row.note),
        (EDGES[2], EDGES[3], row.change, INK, row.per),
        (EDGES[3] + dots, EDGES[4], "", INK, row.sure),
    ]
    wrapped = [
        (wrap(head, end - x - GAP, TEXT, bold=True) * bool(head), wrap(rest, end - x - GAP, NOTE, most=12) * bool(rest))
        for x, end, head, _, rest in cells
    ]
    heights = [(len(head) * TEXT + len(rest) * NOTE) * LEADING for head, rest in wrapped]
    height = max(EMBLEM, *heights) + 10
    middle = canvas.y + height / 2
    for (x, _, _, ink, _), (head, rest), own in zip(cells, wrapped, heights, strict=True):
        top = middle - own / 2
        canvas.block(
            x, top + canvas.block(x, top, head, size=TEXT, bold=True, colour=ink), rest, size=NOTE, colour=MUTED
        )
    shapes = [shape.placed((MARGIN, middle - EMBLEM / 2), EMBLEM / TILE) for shape in picture]
    shapes += [
        Shape(disc(EDGES[3] + 4 + 10 * n, middle, 3.4), INK if n < row.sureness else "#ffffff", INK, 0.9)
        for n in range(3)
    ]
    canvas.paint(shapes)
    canvas.y += height
    _rule(canvas)


def _game(canvas: Canvas, sheet: Sheet) -> None:
    if not (sheet.effects or sheet.remarks):
        return
    canvas.y += 14
    canvas.paragraph(sheet.effects_heading, size=TEXT, bold=True)
    x = float(MARGIN)
    for label, figure in sheet.effects:
        label = wrap(label, 400, NOTE, most=1)[0]
        figure = wrap(figure, WIDTH - 2 * MARGIN, 18, bold=True, most=1)[0]
        width = max(measure(label, NOTE), measure(figure, 18, bold=True))
        if x > MARGIN and x + width > WIDTH - MARGIN:
            x, canvas.y = MARGIN, canvas.y + 48
        canvas.text(x, canvas.y + 12, figure, size=18, bold=True)
        canvas.text(x, canvas.y + 32, label, size=NOTE, colour=MUTED)
        x += width + 36
    canvas.y += 48 * bool(sheet.effects)
    for remark in sheet.remarks:
        canvas.paragraph(remark, size=TEXT)

"""One game as one offline page."""

from pathlib import Path

from reports import notes, pages
from reports.art.board import Easel
from reports.art.glyphs import SEAT_COLOURS, SEAT_INKS
from reports.replay import story
from reports.replay.key import key
from reports.replay.options import Judge
from sim.game.table import Table


def write(table: Table, path: Path, *, title: str, lead: str, judge: Judge, back: str = "") -> Path:
    """`back` is the report beside the page."""
    rules, players = table.book.rules, len(table.seating.limits)
    seated = table.seating.names or story.numbered(players)
    names = seated if len(set(seated)) == players else story.numbered(players)
    easel = Easel(rules, names)
    steps = story.steps(table, easel, judge, names)
    page = pages.render(
        "replay.html",
        title=title,
        lead=lead,
        result=story.result(table.position, names),
        back=back,
        names=seated,
        called=names,
        colours=list(zip(SEAT_COLOURS, SEAT_INKS, strict=True))[:players],
        teams=story.TEAMS if rules.team else (),
        points_to_win=rules.team and rules.team.points_to_win,
        steps=steps,
        tasks=story.tasks(rules, {task for step in steps for hand in step["hands"] for task, _ in hand["tasks"]}),
        key=key(rules, easel),
        art=easel.definitions(),
        credit=notes.credit(rules),
    )
    return pages.save(path, page)

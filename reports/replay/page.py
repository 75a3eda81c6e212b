"""One game as one offline page."""

from pathlib import Path

from reports import notes, pages
from reports.art.board import Easel
from reports.art.glyphs import SEAT_COLOURS, SEAT_INKS
from reports.replay import story
from sim.game.table import Table
from sim.words import describe_action, describe_task


def write(table: Table, path: Path, *, title: str, lead: str, advise: story.Advise, judge: str, back: str = "") -> Path:
    """`judge` says in words whose values `advise` gives. `back` is the report beside the page."""
    rules, players = table.book.rules, len(table.seating.limits)
    easel = Easel(rules)
    steps = story.steps(table, easel, advise)
    held = {task for step in steps for hand in step["hands"] for task, _ in hand["tasks"]}
    tasks = {
        index: {"name": task.name or task.id, "text": describe_task(rules, task.id), "points": task.points}
        for index, task in enumerate(rules.tasks)
        if index in held
    }
    on_sale = [action for action in rules.actions if action.enabled] if rules.team else []
    page = pages.render(
        "replay.html",
        title=title,
        lead=lead,
        result=story.result(table.position),
        back=back,
        judge=judge,
        names=table.seating.names or [f"Player {seat + 1}" for seat in range(players)],
        colours=list(zip(SEAT_COLOURS, SEAT_INKS, strict=True))[:players],
        teams=story.TEAMS if rules.team else (),
        points_to_win=rules.team and rules.team.points_to_win,
        actions=[(action.name or action.id, describe_action(rules, action.id), action.price) for action in on_sale],
        game={"steps": steps, "tasks": tasks},
        art=easel.definitions(),
        stand_ins=bool(notes.stand_ins(rules)),
        credit=notes.credit(rules),
    )
    return pages.save(path, page)

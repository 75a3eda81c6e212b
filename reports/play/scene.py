"""The table as the people at it may see it. All that the server sends of a game is made here and in `offers`."""

from collections.abc import Sequence
from typing import Any

from reports import notes, pages
from reports.art.board import Easel
from reports.art.glyphs import SEAT_COLOURS, SEAT_INKS
from reports.replay import story
from reports.replay.key import figure_art, key
from reports.replay.story import Step, Story
from reports.words.settings import changed_rules
from sim.game import progress, sights
from sim.model import RuleSet
from sim.team_words import team_rules
from sim.words import describe_progress, name_of

PUBLIC = ("turn", "seat", "payments")  # of a step


def page(rules: RuleSet, names: Sequence[str], easel: Easel) -> str:
    """It holds nothing of the game, which its script asks for."""
    return pages.render(
        "play.html",
        colours=list(zip(SEAT_COLOURS, SEAT_INKS, strict=True))[: len(names)],
        key=key(rules, easel),
        changed=changed_rules(rules),
        sets=rules.sets,
        notes=rules.notes,
        goal=" ".join(team_rules(rules).get("The goal", ())),
        credit=notes.credit(rules),
    )


def scene(told: Story, viewer: int | None) -> dict[str, Any]:
    """Only the tasks and secrets of that seat's team are in it."""
    team = viewer if viewer is None else viewer % 2
    position, now, easel = told.table.position, told.steps[-1], told.easel
    tile = position.tile_in_hand
    return {
        "tiles": [easel.tile(cell, laid) for cell, laid in told.board.items()],
        "figures": [figure for figure in now["figures"] if not figure.get("gone")],
        "seats": [_seat(told, seat) for seat in range(len(told.names))],
        "decider": position.now.decider,
        "tile": tile and easel.art(tile),
        "left": position.now.left,
        "sells": any(action.enabled for action in told.rules.actions),
        "teams": [_team(told, side, hand, side == team) for side, hand in enumerate(now["hands"])],
        "steps": [_step(step, team) for step in told.steps],
        "result": now["text"] if position.over else "",
    }


def _seat(told: Story, seat: int) -> dict[str, Any]:
    at_home = sights.at_home(told.table.in_play)[seat]
    home = [
        {"art": figure_art(told.easel, figure, seat), "name": name_of(figure), "count": at_home[figure.id]}
        for figure in told.rules.figures
        if figure.count
    ]
    team = ""
    if told.rules.team:  # task points win the game, and on a phone the tasks are below the screen
        points = told.steps[-1]["hands"][seat % 2]["points"]
        team = f"{story.TEAMS[seat % 2]} {points}/{told.rules.team.points_to_win}"
    score, tokens = (told.steps[-1][part][seat] for part in ("scores", "tokens"))
    return {"name": told.names[seat], "team": team, "score": score, "home": home, "tokens": tokens}


def _team(told: Story, side: int, hand: dict[str, Any], is_own: bool) -> dict[str, Any]:
    assert told.rules.team
    known = [(task, done) for task, done in hand["tasks"] if done or is_own]
    tasks = story.tasks(told.rules, [task for task, _ in known])
    position, goal = told.table.in_play, told.rules.team.points_to_win
    for task in (task for task, done in known if not done):
        measure = progress.measure(position, task, side)
        tasks[task]["progress"] = describe_progress(told.rules, tasks[task]["id"], measure, position.state.count.tiles)
    return {
        "heading": f"{story.team_name(side, told.names)}: {hand['points']} of {goal} task points",
        "tasks": [(tasks[task], done) for task, done in known],
        "hidden": len(hand["tasks"]) - len(known),
    }


def _step(step: Step, team: int | None) -> Step:
    is_own = step["seat"] is not None and step["seat"] % 2 == team
    gone = [figure for figure in step["figures"] if figure.get("gone")]
    text, laid = step["text"] + step["secret"] * is_own, step["cell"] if step["changes"] else None
    return {part: step[part] for part in PUBLIC} | {"text": text, "gone": gone, "laid": laid}

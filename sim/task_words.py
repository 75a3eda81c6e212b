"""A task's name, what it asks, and what its words mean. Cards, the table, replays and reports all say these."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sim.count_words import noun_of, things_words
from sim.english import counted, find, listed, name_of, names_of, plural, prose, with_article
from sim.model import RuleSet, Task, Team

Cells = dict[tuple[int, int], frozenset[str]]

_HEART = ("S S", "NE NW")
_COLLECTED = ("count", "tokens", "times", "points")
_LEAVE_THE_NAME = ("points", "bonus", "enabled")


def task_names(rules: RuleSet) -> dict[str, str]:
    """By id, short enough for a chart's label. Tasks that read alike are told apart, but never by their ids."""
    names = {task.id: _own_name(rules, task) or _title(rules, task) for task in rules.tasks}
    alike = Counter(names.values())
    names |= {task.id: f"{task.points}-point {names[task.id]}" for task in rules.tasks if alike[names[task.id]] > 1}
    alike, seen = Counter(names.values()), Counter[str]()
    for task, name in names.items():
        seen[name] += 1
        names[task] += f", no. {seen[name]}" * (alike[name] > 1)
    return names | {task.id: _own_name(rules, task) or _title(rules, task) for _, task in rules.disabled_tasks}


def describe_task(rules: RuleSet, task_id: str) -> str:
    """What a team must do."""
    task = find("task", rules.tasks, task_id)
    sentences = [_scored(rules, task) if task.kind == "scored" else _standing(rules, task)]
    if task.min_tiles:
        sentences[0] += f", with at least {counted(task.min_tiles, 'tile')} on the table"
    if task.bonus:
        change = "gains" if task.bonus > 0 else "loses"
        sentences.append(f"each member then {change} {counted(abs(task.bonus), 'game point')}")
    return prose(sentences)


def task_terms(rules: RuleSet, task_id: str) -> list[str]:
    """The small print: what a player must know besides to tell whether the task is fulfilled."""
    task = find("task", rules.tasks, task_id)
    terms = [*(_scored_terms(rules, task) if task.kind == "scored" else _standing_terms(rules, task))]
    return [prose([term]) for term in terms + ["the start tile is one of those on the table"] * bool(task.min_tiles)]


def describe_progress(rules: RuleSet, task_id: str, measure: int | None, tiles: int) -> str:
    """ "2 of 3 cities". For a scored task, `measure` is that of the team's best candidate, or None without any."""
    task = find("task", rules.tasks, task_id)
    if measure is None:
        said = f"no {_subject(rules, task)} of yours yet"
    elif task.kind == "standing":
        noun, rest = _counted_noun(rules, task)
        said = f"{measure} of {counted(task.threshold, noun)}{', each' * bool(task.size or task.min_size)}{rest}"
        if task.lead:
            stands = f"{abs(measure)} {'ahead' if measure > 0 else 'behind'}" if measure else "level"
            said = f"your team is {stands}, and must be {task.threshold} ahead"
    elif task.shape or task.threshold < 1:
        said = f"your {_subject(rules, task)} must still be finished{' in this shape' * bool(task.shape)}"
    else:
        nouns = {"points": "point", "tiles": "tile", "markings": listed(names_of(rules.markings, task.markings), "or")}
        noun = _counted_noun(rules, task)[0] if task.count else nouns[task.measure]
        said = f"your best {_subject(rules, task)} has {measure} of {counted(task.threshold, noun)}, and is unfinished"
    return said + f"; {tiles} of {task.min_tiles} tiles lie on the table" * (tiles < task.min_tiles)


def cells_of(shape: Sequence[str]) -> Cells:
    """The sides that a shape takes in each of its cells, counted from the first column and row that it uses."""
    cells = {(x, y): frozenset(cell) for y, row in enumerate(shape) for x, cell in enumerate(row.split())}
    return _from_corner({at: sides for at, sides in cells.items() if "." not in sides})


def extent(shape: Sequence[str]) -> tuple[int, int]:
    """Its width and height in tiles."""
    xs, ys = zip(*cells_of(shape), strict=True)
    return max(xs) + 1, max(ys) + 1


def _own_name(rules: RuleSet, task: Task) -> str:
    """The designer's name may tell what the task asked, so it goes when a rule key changes that."""
    changed = {key.rpartition(".")[2] for key, _ in rules.settings if key.startswith(f"task.{task.id}.")}
    return task.name if "name" in changed or changed.issubset(_LEAVE_THE_NAME) else ""


def _title(rules: RuleSet, task: Task) -> str:
    count = task.threshold
    if task.kind == "scored":
        thing = _subject(rules, task)
        if task.count:
            return f"{thing} with {counted(count * task.count.for_every, noun_of(rules, task.count))}"
        if _is_heart(rules, task):
            return f"heart-shaped {thing}"
        return {
            "points": f"{thing} worth {count}" if count > 0 else f"scored {thing}",
            "tiles": f"{thing} of {counted(count, 'tile')}",
            "markings": f"{thing} with {_markings(rules, task)}",
            "shape": f"{thing} in a shape of {len(cells_of(task.shape))} tiles",
        }[task.measure]
    noun, rest = (noun_of(rules, task.count), "") if task.count else _counted_noun(rules, task)
    count *= task.count.for_every if task.count else 1
    if task.lead:
        return f"lead of {counted(count, noun)}{rest}"
    return f"{noun if count == 1 and task.measure not in _COLLECTED else counted(count, noun)}{rest}"


def _counted_noun(rules: RuleSet, task: Task) -> tuple[str, str]:
    """What a standing task or a count counts, and what follows that noun."""
    if task.count:
        noun, group = noun_of(rules, task.count), task.count.for_every
        return ("set", f" of {counted(group, noun)}") if group > 1 else (noun, "")
    size = f" of {counted(task.size, 'tile')}" if task.size else f" of {task.min_size}+ tiles" * bool(task.min_size)
    scored, thing = " scored" * (task.own or task.lead), _subject(rules, task)
    return {
        "occupied": (thing, "" if task.of in rules.role_ids else " occupied"),
        "bordered": (thing, " farmed"),
        "finished": (thing, size + scored or " finished"),
        "rings": (f"ring {thing}", size + scored),
        "tokens": (f"{thing} token", ""),
        "times": ("use", f" of the {thing} rule"),
        "points": ("point", f" from the {thing} rule"),
    }[task.measure]


def _scored(rules: RuleSet, task: Task) -> str:
    thing = _subject(rules, task)
    deed = f"score {with_article(thing if _is_role(rules, task) else f'finished {thing}')}"
    if task.count:
        return f"{deed} with at least {things_words(rules, task.count, task.threshold)}"
    if _is_heart(rules, task):
        return f"{deed} in the shape of a heart: exactly 4 tiles in a square, two caps on top of two corners"
    if task.shape:
        columns, rows = extent(task.shape)
        return f"{deed} of exactly {len(cells_of(task.shape))} tiles in a set shape, {columns} wide and {rows} high"
    if task.measure == "markings":
        return f"{deed} with at least {_markings(rules, task)}"
    if task.measure == "tiles":
        return f"{deed} of at least {counted(task.threshold, 'tile')}"
    return deed + f" worth at least {counted(task.threshold, 'point')}" * (task.threshold > 0)


def _scored_terms(rules: RuleSet, task: Task) -> Iterator[str]:
    if _is_terrain(rules, task):
        yield "your team must score it, with the majority or a share of it"
    else:
        yield "your team must score it with a figure of its own. Taking a figure home does not count"
    if task.measure == "points" and task.threshold > 0:
        yield "its worth is all that one player is paid for it"
    if task.shape:
        mirrored = "" if _is_own_mirror_image(cells_of(task.shape)) else " but not be mirrored"
        yield f"the shape may point in any direction{mirrored}, and its tiles may show anything else"
    if task.count:
        yield "count at the end of that turn, when the scored figures are home"


def _standing(rules: RuleSet, task: Task) -> str:
    count, team = task.threshold, rules.team or Team()
    least, lead = "at least ", " more than the other team" * task.lead
    if task.count:
        things = things_words(rules, task.count, count).replace("of their own", "of your team")
        return f"have {least}{things}{lead}"
    thing, own = _subject(rules, task), task.own or task.lead
    if task.measure in _COLLECTED:
        return {
            "tokens": f"hold {least}{counted(count, f'{thing} token')}{lead}",
            "times": f"have the {thing} rule work for your team {least}{counted(count, 'time')}{lead}",
            "points": f"earn {least}{counted(count, 'point')} from the {thing} rule{lead}",
        }[task.measure]
    size = f" of exactly {counted(task.size, 'tile')}" if task.size else ""
    size = size or f" of {task.min_size} or more tiles" * bool(task.min_size)
    built = f"{'ring' if task.measure == 'rings' else 'finished'} {thing}"
    verb, noun, rest = {
        "occupied": ("have" if _is_role(rules, task) else "occupy", thing, ""),
        "bordered": ("farm beside", thing if team.farm_counts_unfinished else built, ""),
    }.get(task.measure) or (("have scored", built, size) if own else ("have", built, f"{size} on the map"))
    if task.lead and not count:
        return f"{verb} at least as many {plural(noun)}{rest} as the other team"
    if task.lead:
        return f"{verb} at least {count} more {noun if count == 1 else plural(noun)}{rest} than the other team"
    return f"{verb} {with_article(noun) if count == 1 else least + counted(count, noun)}{rest}"


def _standing_terms(rules: RuleSet, task: Task) -> Iterator[str]:
    if task.measure in _COLLECTED:
        if not task.count or task.count.whose == "own":
            yield "add up what the members of a team have" + " had in the whole game" * (
                task.measure in ("times", "points")
            )
        return
    thing, team = _subject(rules, task), rules.team or Team()
    if task.measure == "occupied":
        yield from _occupying(rules, task, thing, team)
    elif task.measure == "bordered":
        yield f"count the {plural(thing)} that border any field where your team has a farmer, majority or not"
        yield "each counts once" + ", finished or not" * team.farm_counts_unfinished
    else:
        if task.measure == "rings":
            ends = "has no ends at all" if team.ring_needs_no_ends else "has no ends, or has both ends on one tile"
            yield f"a ring {thing} is a finished {thing} that runs in a loop of any shape: it {ends}"
            yield "a ring that has served another task of your team does not count"
        if task.own or task.lead:
            yield f"count each such {thing} that a member has scored at any time in the game"
        else:
            yield f"anyone may have built the {thing if task.threshold == 1 else plural(thing)}, at any time"


def _occupying(rules: RuleSet, task: Task, thing: str, team: Team) -> Iterator[str]:
    if _is_role(rules, task):
        yield f"count the {plural(thing)} of a team that are on the map at the same time"
    elif not _is_terrain(rules, task):
        yield f"a team occupies {with_article(thing)} while a figure of any member stands on it"
    else:
        closes = find("terrain", rules.terrains, task.of).form != "field"
        held = "has or shares the majority there" if team.occupy_by_majority else "has a figure there, majority or not"
        yield f"a team occupies {with_article('unfinished ' * closes + thing)} while it {held}"
        if closes and team.occupy_finished:
            yield f"a finished {thing} stays occupied by a team that scored it"
        yield f"both teams may occupy the same {thing}"


def _subject(rules: RuleSet, task: Task) -> str:
    if task.measure == "tokens":
        return names_of(rules.tokens, [task.of])[0]
    if task.kind == "standing" and task.measure in ("times", "points"):
        return names_of(rules.rules, [task.of])[0]
    return name_of(find("name", (*rules.terrains, *rules.roles, *rules.markings), task.of))


def _is_terrain(rules: RuleSet, task: Task) -> bool:
    return any(terrain.id == task.of for terrain in rules.terrains)


def _is_role(rules: RuleSet, task: Task) -> bool:
    return task.of in rules.role_ids and not _is_terrain(rules, task)


def _is_heart(rules: RuleSet, task: Task) -> bool:
    """A road on the same sides of the same tiles is only a bend."""
    drawn = cells_of(task.shape) in _turns(cells_of(_HEART))
    return drawn and find("terrain", rules.terrains, task.of).form == "area"


def _from_corner(cells: Cells) -> Cells:
    left, top = (min((at[axis] for at in cells), default=0) for axis in (0, 1))
    return {(x - left, y - top): sides for (x, y), sides in cells.items()}


def _renamed(sides: frozenset[str], compass: str) -> frozenset[str]:
    return frozenset(compass["NESW".index(side)] for side in sides)


def _turns(cells: Cells) -> Iterator[Cells]:
    for _ in range(4):
        cells = _from_corner({(-y, x): _renamed(sides, "ESWN") for (x, y), sides in cells.items()})
        yield cells


def _is_own_mirror_image(cells: Cells) -> bool:
    return _from_corner({(-x, y): _renamed(sides, "NWSE") for (x, y), sides in cells.items()}) in _turns(cells)


def _markings(rules: RuleSet, task: Task) -> str:
    names = names_of(rules.markings, task.markings)
    return f"{task.threshold} {listed(names if task.threshold == 1 else list(map(plural, names)), 'or')}"

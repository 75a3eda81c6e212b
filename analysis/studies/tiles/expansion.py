"""What an expansion, and each group of its tiles, does to the game: the same deals with and without."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import polars as pl

from analysis.search.gauge import Setup, joined
from analysis.spec.plan import Arm, Lab
from analysis.stats import COUNT, Reading, per_deal, summed
from analysis.studies.games.measures import GAME, first_seat_edge, source_points, sources
from analysis.studies.seating import sides
from analysis.studies.tiles.subjects import (
    all_mechanisms,
    base_roles,
    base_set,
    definition,
    judged_mechanisms,
    judged_roles,
    tile_groups,
)
from sim.errors import InputError
from sim.model import Named, RuleSet
from sim.sets import change, check
from strategies.lineup import Player

SKILL_SHARE = 0.4  # of a removal's games
WHOLE_WEIGHT = 3  # the games for the whole expansion, against those for one part


@dataclass(frozen=True)
class Removal:
    words: str  # "the meadow tiles"
    rules: RuleSet
    barred: tuple[str, ...] = ()  # the roles that go with the tiles

    @property
    def name(self) -> str:
        return f"without {self.words}"


def removals(rules: RuleSet) -> list[Removal]:
    """Everything but the base game first; then each set of several, each group of tiles and each mechanism."""
    added = [role for role in judged_roles(rules) if role not in base_roles(rules)]
    sets = [*(tile.set for tile in rules.tiles if tile.copies), *(definition(rules, role).set for role in added)]
    sets += [part.set for part in (*rules.figures, *rules.rules, *rules.tokens) if _is_mechanism(rules, part)]
    sets = [name for name in dict.fromkeys(sets) if name != base_set(rules)]
    whole = [sets] * bool(sets) + [[name] for name in sets if len(sets) > 1]
    found = [_without_sets(rules, names, added) for names in whole]
    for group, tiles in tile_groups(rules).items():
        if tiles[0].group:
            found.append(Removal(f"the {group} tiles", _without_tiles(rules, [tile.id for tile in tiles])))
    for subject in judged_mechanisms(rules):
        key, off = subject.replace(":", ".", 1), {"count": 0} if subject.startswith("figure:") else {"enabled": False}
        with suppress(InputError):
            without = change(rules, {f"{key}.{field}": value for field, value in off.items()})
            found.append(Removal(switched_off(subject).removeprefix("without "), _as_before(without, rules)))
    distinct = {(removal.rules, removal.barred): removal for removal in reversed(found) if _playable(removal.rules)}
    return [removal for removal in found if distinct.get((removal.rules, removal.barred)) is removal]


def switched_off(subject: str) -> str:
    """The name of the variant without a rule, a token or a figure."""
    kind, _, name = subject.partition(":")
    return f"without the {name} {kind}"


def _is_mechanism(rules: RuleSet, part: Named) -> bool:
    return f"{type(part).__name__.lower()}:{part.id}" in all_mechanisms(rules)


def _as_before(changed: RuleSet, rules: RuleSet) -> RuleSet:
    """With no record of the change, so that two ways to the same rules are known for the same."""
    return changed.model_copy(update={"settings": rules.settings})


def _without_sets(rules: RuleSet, sets: Sequence[str], added_roles: Sequence[str]) -> Removal:
    smaller = _without_tiles(rules, [tile.id for tile in rules.tiles if tile.set in sets])
    figures = tuple(
        f.model_copy(update={"count": 0}) if f.set in sets and f.id != "meeple" else f for f in rules.figures
    )
    barred = tuple(role for role in added_roles if definition(rules, role).set in sets)
    off = {
        kind: tuple(part.model_copy(update={"enabled": False}) if part.set in sets else part for part in parts)
        for kind, parts in (("rules", rules.rules), ("tokens", rules.tokens))
    }
    smaller = smaller.model_copy(update={"figures": figures, **off})
    return Removal(sets[0] if len(sets) == 1 else "the expansions", smaller, barred)


def _without_tiles(rules: RuleSet, ids: Sequence[str]) -> RuleSet:
    """Where the start tile goes, the one that it replaced comes back, and there is no river."""
    gone, tiles, start, set_aside = set(ids), rules.tiles, rules.start, rules.set_aside
    if start in gone and (kept := [tile for tile in set_aside if tile not in gone]):
        tiles = tuple(tile for tile in tiles if tile.pile != "river")
        start, set_aside = kept[0], tuple(kept[1:])
    tiles = tuple(tile.model_copy(update={"copies": 0}) if tile.id in gone else tile for tile in tiles)
    set_aside = tuple(tile for tile in set_aside if tile not in gone)
    return rules.model_copy(update={"tiles": tiles, "start": start, "set_aside": set_aside})


def _playable(rules: RuleSet) -> bool:
    try:
        check(rules)
    except InputError:
        return False
    return True


@dataclass(frozen=True)
class Trial:
    """The arms under one removal, or with nothing removed: the study's own players, and a strong against a weak."""

    name: str
    own: Arm
    skill: Arm | None


def trials(
    setup: Setup, free_play: Arm, games: float, skills: Sequence[Player], found: Sequence[Removal]
) -> list[Trial]:
    """The unchanged rules come first. Without `skills`, luck is not measured against skill."""
    weights = [WHOLE_WEIGHT, *[1] * len(found)][: len(found)]
    for_skill = SKILL_SHARE if skills else 0.0
    unit = games / max(sum(weights) + for_skill * WHOLE_WEIGHT, 1)
    made = [Trial(setup.name, free_play, _skill(setup, skills, unit * for_skill * WHOLE_WEIGHT))]
    for removal, weight in zip(found, weights, strict=True):
        smaller = under(setup, removal)
        own = smaller.arm("", unit * weight * (1 - for_skill), details=("story",))
        skill = _skill(smaller, [_barred(player, removal) for player in skills], unit * weight * for_skill)
        made.append(Trial(smaller.name, own, skill))
    return made


def under(setup: Setup, removal: Removal) -> Setup:
    players = tuple(_barred(player, removal) for player in setup.players)
    return replace(setup, name=joined(setup.name, removal.name), rules=removal.rules, players=players)


def _barred(player: Player, removal: Removal) -> Player:
    return player.model_copy(update={"barred_roles": (*player.barred_roles, *removal.barred)})


def _skill(setup: Setup, skills: Sequence[Player], games: float) -> Arm | None:
    if not skills:
        return None
    strong, weak = skills
    seats = len(setup.players)
    players = tuple(weak if seat % sides(setup.rules, seats) else strong for seat in range(seats))
    return setup.arm(f"{strong.name} against {weak.name}", games, players=players)


def character(lab: Lab, trial: Trial, huge: float) -> Iterator[Reading]:
    """What kind of game it is."""
    rules, seats, rows = trial.own.match.rules, len(trial.own.match.players), lab.rows(trial.own)
    names = ("score", "win", "lead_changes", "discards", "biggest_scoring", *(f"points_{s}" for s in sources(rules)))
    win = pl.col("win")
    behind, deficit = win * (pl.col("half_margin") < 0), win * pl.col("worst_deficit")
    sums = summed(rows, "seat", behind=behind, deficit=deficit, **{name: pl.col(name) for name in names})
    yield sums.mean("score").named(GAME, "score", "points")
    yield from source_points(sums, rules)
    yield sums.where(seat=0).mean("win").named("seat:0", "win_share", "share")
    yield first_seat_edge(sums, rules, seats)
    yield sums.mean("lead_changes").named(GAME, "lead_changes")
    yield sums.ratio("behind", "win").named(GAME, "comebacks", "share")
    yield sums.ratio("deficit", "win").named(GAME, "winner_deficit", "points")
    yield sums.mean("biggest_scoring").named(GAME, "biggest_scoring", "points")
    yield sums.mean("discards").named(GAME, "discards", "tiles", limits=COUNT)
    if not rules.team:
        yield from _margins(rows, huge)
    if trial.skill:
        strong = summed(lab.rows(trial.skill), "entry", win=win).where(entry=0).mean("win")
        yield strong.named(GAME, "stronger_wins", "share")


def _margins(rows: pl.LazyFrame, huge: float) -> Iterator[Reading]:
    score, won = pl.col("score"), pl.col("win") > 0
    games = per_deal(
        rows.with_columns(losing=pl.when(~won).then(score), biggest=pl.when(won).then(pl.col("biggest_scoring"))),
        "seating",
        best=score.max(),
        second=pl.col("losing").max(),
        winners=won.sum(),
        biggest=pl.col("biggest").max(),
    )
    margin = pl.when(pl.col("winners") == 1).then(pl.col("best") - pl.col("second")).otherwise(0)
    sums = summed(
        games, margin=margin, decided=(margin > 0) & (pl.col("biggest") >= pl.max_horizontal(huge, margin + 1))
    )
    yield sums.mean("margin").named(GAME, "winning_margin", "points")
    yield sums.mean("decided").named(GAME, "decided_by_one_scoring", "share")

"""How free players use each role, figure, rule and token. These figures describe play, and carry no verdict."""

from collections.abc import Iterator

import polars as pl

from analysis.stats import COUNT, Reading, Sums
from analysis.studies.tiles.contents import has_own_figure, playable_roles
from analysis.studies.tiles.elements import books_points, elements_of
from analysis.subject import Subject
from sim.model import RuleSet

MEASURES = ("uses", "take_rate", "turns_tied_up", "finished", "points", "points_")
_OF_ROLES = ("offers", "finished", "tied", "earned2")


def _column(name: str, part: Subject) -> pl.Expr:
    return pl.col(f"{name}_{part.id if part.kind == 'role' else part}")


def earned(part: Subject) -> pl.Expr:
    return _column("earned", part)


def uses(part: Subject) -> pl.Expr:
    """A token comes up once in a game, for each player whom it pays."""
    return (earned(part) != 0).cast(pl.Int32) if part.kind == "token" else _column("uses", part)


def counted(rules: RuleSet) -> list[Subject]:
    """All that the rows keep an account of."""
    kinds = ("figure", "rule", "token") * rules.has_mechanisms
    others = (each.subject for each in elements_of(rules).single if each.subject.kind in kinds)
    return [*(Subject.of("role", role) for role in playable_roles(rules)), *others]


def columns(rules: RuleSet) -> dict[str, pl.Expr]:
    found: dict[str, pl.Expr] = {}
    for part in counted(rules):
        found |= {f"uses {part}": uses(part), f"used {part}": uses(part) > 0}
        found |= {f"earned {part}": earned(part)} if books_points(rules, part) else {}
        found |= {f"{name} {part}": _column(name, part) for name in _OF_ROLES if part.kind == "role"}
    return found


def read(sums: Sums, rules: RuleSet) -> Iterator[Reading]:
    """`sums` are of the `columns`."""
    for part in counted(rules):
        yield from _read(sums, rules, part)


def _read(sums: Sums, rules: RuleSet, part: Subject) -> Iterator[Reading]:
    def ratio(above: str, below: str) -> Reading:
        return sums.ratio(f"{above} {part}", f"{below} {part}")

    yield sums.mean(f"uses {part}").named(part, "uses", "uses", limits=COUNT)
    offered = part.kind == "role" and not has_own_figure(rules, part.id)  # anything else is on offer in most turns
    yield (ratio("uses", "offers") if offered else sums.mean(f"used {part}")).named(part, "take_rate", "share")
    if books_points(rules, part):
        yield sums.mean(f"earned {part}").named(part, "points", "points")
        yield ratio("earned", "uses").named(part, "points_per_use", "points")
    if part.kind == "role":
        each = ratio("earned", "uses")
        yield (ratio("earned2", "uses") - each * each).root().named(part, "points_spread", "points")
        yield ratio("tied", "uses").named(part, "turns_tied_up", "turns")
        yield ratio("earned", "tied").named(part, "points_per_turn", "points")
        yield ratio("finished", "uses").named(part, "finished", "share")

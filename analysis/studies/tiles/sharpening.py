"""Which roles get the next round of games: those still undecided or vague, and the base roles whose ends they meet."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.search.gauge import Setup
from analysis.search.rounds import first_round, in_rounds, to_decide, to_reach
from analysis.spec.plan import Lab
from analysis.stats import Reading
from analysis.studies.tiles.bands import Range, Ranges
from analysis.studies.tiles.roles import TOO_WEAK
from analysis.studies.tiles.subjects import definition, in_deck, markings_read
from analysis.studies.tiles.survey import Sizes, Survey
from sim.model import RuleSet
from sim.sets.tile_checks import markings_on

PRECISION = 0.72  # points: the half-width wanted of an edge per use
END_PRECISION = 0.45  # and of an end of the band, which every verdict and all advice lean on
FIRST_GAMES = 1_000
BYSTANDER = 0.15  # of those, for a role that a variant does not touch
BALANCE = 0.5  # of two figures that are compared, one whose error is under this part of the other's can wait

Part = tuple[str, str]


def touched(before: RuleSet, after: RuleSet, roles: Sequence[str]) -> list[str]:
    """The roles whose rules, or whose markings in the deck, a variant changes; all of them if it is none."""

    def footing(rules: RuleSet, role: str) -> object:
        read = markings_read(after, role)
        copies = sum(in_deck(rules, tile) for tile in rules.tiles for mark in markings_on(tile) if mark in read)
        return role in rules.role_ids and (definition(rules, role), copies)

    return [role for role in roles if footing(before, role) != footing(after, role)] or list(roles)


@dataclass(frozen=True)
class Sharpening:
    """`free_games` are those of each set-up's free play, by name."""

    lab: Lab
    survey: Survey
    free_games: Mapping[str, float]

    def headline(self, games: float, so_far: Sizes | None = None) -> Sizes:
        parts = [("", role) for role in self.survey.measured_roles(self.lab.rules)]
        first = so_far or first_round(games, dict.fromkeys(parts, FIRST_GAMES))
        return in_rounds(games, first, lambda sizes: self._wants(sizes, [Setup.of(self.lab)], parts))

    def variants(self, games: float, headline: Sizes, setups: Sequence[Setup]) -> Sizes:
        """`games` come on top of the headline's. A variant's other roles get only a glance."""
        wanted, asked = {}, set[Part]()
        for setup in setups:
            judged = self.survey.judged_roles(setup.rules)
            asked |= {(setup.name, role) for role in touched(self.lab.rules, setup.rules, judged)}
            for role in judged if self.survey.focus else self.survey.measured_roles(setup.rules):
                wanted[setup.name, role] = FIRST_GAMES * (1 if (setup.name, role) in asked else BYSTANDER)
        first = {**headline, **first_round(games, wanted)}
        return in_rounds(games + sum(headline.values()), first, lambda sizes: self._wants(sizes, setups, asked))

    def edges(self, sizes: Sizes, setup: Setup, band: Range | None = None) -> tuple[dict[str, Reading], Range]:
        """Each role's edge per use under a set-up, and their band."""
        survey = replace(self.survey.alone(), sizes=sizes, ranges=Ranges(Range(), band) if band else None)
        self.lab.play(survey.arms(setup, self.free_games[setup.name]))
        readings, band = survey.roles(self.lab, setup, self.free_games[setup.name])
        return {r.subject.partition(":")[2]: r for r in readings if r.measure == "edge_per_use"}, band

    def _wants(self, sizes: Sizes, setups: Sequence[Setup], asked: Collection[Part]) -> dict[Part, float]:
        own, band = self.edges(sizes, Setup.of(self.lab))
        measured = self.survey.reference_roles(self.lab.rules) if any(band.errors) else []
        reference, wants = {role: own[role] for role in measured}, dict[Part, float]()

        def want(part: Part, times: float) -> None:
            wants[part] = max(wants.get(part, 0), times)

        for setup in setups:
            edges = self.edges(sizes, setup, band)[0] if setup.name else own
            among = sum(edge.band is not None for edge in edges.values())
            for role, edge in edges.items():
                if (setup.name, role) not in asked or not edge.known:
                    continue
                at_an_end = edge.band is None and any(_may_be(edge, end) for end in band.ends)
                want((setup.name, role), to_reach(edge, END_PRECISION if at_an_end else PRECISION))
                times = 0.0 if edge.ruled == TOO_WEAK else to_decide([replace(edge, ruled="", proviso=None)], among)
                end, doubt = min(zip(band.ends, band.errors, strict=True), key=lambda e: abs(e[0] - edge.value))
                want((setup.name, role), times * (edge.error >= BALANCE * doubt))
                for base, other in reference.items():
                    want(("", base), times * (_may_be(other, end) and other.error >= BALANCE * edge.error))
        return wants


def _may_be(edge: Reading, end: float) -> bool:
    low, high = edge.interval()
    return low <= end <= high

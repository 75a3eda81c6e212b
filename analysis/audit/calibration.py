"""The order of the work at one table: audit, correct what fails, and audit again on fresh deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from analysis.audit import correction, looks
from analysis.audit.evidence import BAN, OVERLOOK, OVERUSE, TESTS, Batch, Evidence, Question
from analysis.spec.plan import Arm, Lab
from analysis.stats import ANY, Reading
from strategies import forks
from strategies.lineup import Match, Player

MISPLAYED = "misplayed"
TOLERANCES = {BAN: 0.5, OVERUSE: 2.0, OVERLOOK: 2.0}  # in a game: points, or for teams points of win share
# A question gets each further look while its loss is so many standard errors above the tolerance; then a correction.
DOUBTS = {BAN: (-1.5, -0.5, 0.5, 1.5), OVERUSE: (1.0, 1.5, 2.0, 2.5), OVERLOOK: (1.0, 1.5, 2.0, 2.5)}
FURTHER_LOOKS = 0.6, 1.0, 1.5  # in units of the first full look
REPEATED = 2  # the test allows for so many times the questions, since each is looked at more than once
ROUNDS, STEPS = 4, 2  # of correction and audit, and of corrections in a round
FIRST_STREAM = 3000


@dataclass(frozen=True)
class Audit:
    evidence: Evidence
    losses: dict[Question, Reading]

    @classmethod
    def of(cls, evidence: Evidence) -> "Audit":
        losses = {}
        for option, test in product(forks.options_of(evidence.match.rules), TESTS):
            band = ANY[0], TOLERANCES[test] * evidence.scale.point
            losses[option, test] = replace(evidence.on((option, test)).loss(), band=band, verdicts=("", MISPLAYED))
        return cls(evidence, losses)

    @property
    def player(self) -> Player:
        return self.evidence.match.players[0]

    @property
    def among(self) -> int:
        return REPEATED * len(self.losses)

    @property
    def failed(self) -> list[Question]:
        return [question for question, loss in self.losses.items() if loss.verdict(self.among) == MISPLAYED]

    def in_doubt(self, look: int) -> list[Question]:
        return [
            question
            for question, loss in self.losses.items()
            if loss.known and loss.band and loss.error
            and loss.value - loss.band[1] > DOUBTS[question[1]][look] * loss.error
        ]  # fmt: skip


@dataclass(frozen=True)
class Calibrated:
    before: Audit
    after: Audit  # the same, where nothing was corrected

    @property
    def changes(self) -> dict[str, float]:
        return correction.changes_between(self.before.player, self.after.player)


@dataclass
class Calibration:
    """Its looks do not depend on the games that it has, which only cut them short. So a longer run repeats them."""

    lab: Lab
    name: str  # begins the names of its arms
    games: float  # that it may still ask for
    unit: float  # the games of a full look
    closer: float = 0.0  # the games of one more look at a player that has passed

    def run(self, match: Match) -> Calibrated | None:
        """None if the games do not reach to a first look. Only a player that was audited afresh is handed back."""
        first = audit = self.audit(match, 0)
        if not (first and audit):
            return None
        for number in range(1, ROUNDS + 1):
            options = list(dict.fromkeys(option for option, _ in audit.failed + audit.in_doubt(-1)))
            if not options or not (player := self._correct(audit, options, number)):
                break
            if not (again := self.audit(_seating(match, player), number)):
                break
            audit = again
        return Calibrated(first, audit)

    def audit(self, match: Match, number: int) -> Audit | None:
        """It ends early at a clear misplay, and gives the further looks only to what is in doubt."""
        options = forks.options_of(match.rules)
        if not (pilot := self.play(Evidence(match), looks.first_look(match, options), number, 0)):
            return None
        audit = Audit.of(pilot)
        everything = list(audit.losses)
        for look, size in enumerate((1.0, *FURTHER_LOOKS), 1):
            questions = audit.in_doubt(look - 2) if look > 1 else everything
            if questions and not self._worth_correcting(audit):
                audit = self._look(audit, questions, size * self.unit, number, look)
        if self.closer and not (audit.failed or audit.in_doubt(-1)):
            audit = self._look(audit, everything, self.closer, number, 2 + len(FURTHER_LOOKS))
        return audit

    def _worth_correcting(self, audit: Audit) -> bool:
        return bool(audit.failed) and self.games >= self._round_games(audit.evidence.match)

    def _round_games(self, match: Match) -> float:
        """The least for a correction and its audit."""
        return 2 * self.unit + sum(order.forks.cost * order.deals for order in looks.first_look(match, ()))

    def _look(self, audit: Audit, questions: Sequence[Question], games: float, number: int, look: int) -> Audit:
        more = self.play(audit.evidence, looks.next_look(audit.evidence, questions, games), number, look)
        return Audit.of(more) if more else audit

    def _correct(self, audit: Audit, options: list[str], number: int) -> Player | None:
        """Each step forks the player of the step before, whose close calls are other ones."""
        evidence, questions = audit.evidence, list(product(options, (OVERUSE, OVERLOOK)))
        player = audit.player
        for step in range(STEPS):
            if self.games < self._round_games(evidence.match):
                break
            orders = looks.next_look(evidence, questions, self.unit)
            known = Evidence(_seating(evidence.match, player)) if step else evidence
            if not (more := self.play(known, orders, number, 10 + step)):
                break
            evidence, player = more, correction.corrected(more, options)
        return player if player != audit.player else None

    def play(self, known: Evidence, orders: Sequence[looks.Order], number: int, look: int) -> Evidence | None:
        """None where the games are too few, or where a report is rebuilt and they are not all stored."""
        arms = [
            Arm(f"{self.name} {number}.{look}.{place}", known.match, order.deals, stream, order.forks)
            for place, order in enumerate(orders)
            for stream in [FIRST_STREAM + 100 * number + 4 * look + place]
        ]
        if not arms or (games := sum(arm.games for arm in arms)) > self.games:
            return None
        self.games -= games
        self.lab.play(arms)
        if any(self.lab.held(arm) < arm.deals for arm in arms):
            self.games = 0
            return None
        return known.adding([Batch.of(self.lab, arm) for arm in arms])


def _seating(match: Match, player: Player) -> Match:
    return Match(rules=match.rules, players=(player,) * len(match.players))

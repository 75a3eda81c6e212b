"""The order of the work at one table: audit, let the player learn where it fails, and audit again on fresh deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from analysis.audit import looks
from analysis.audit.evidence import BAN, OVERLOOK, OVERUSE, TESTS, Batch, Evidence, Question
from analysis.spec.plan import Arm, Lab
from analysis.stats import ANY, FINE, UNDECIDED, Reading
from strategies import weighting
from strategies.lineup import Match, Player
from strategies.options import options_of

MISPLAYED = "misplayed"
TOLERANCES = {BAN: 0.5, OVERUSE: 2.0, OVERLOOK: 2.0}  # in a game: points, or for teams points of win share
PASSING = 2  # a loss that is clearly below so many times its tolerance has passed, unless it is clearly above that
# A question gets each further look while its loss is so many standard errors above the tolerance; then a correction.
DOUBTS = {BAN: (-1.5, -0.5, 0.5, 1.5), OVERUSE: (1.0, 1.5, 2.0, 2.5), OVERLOOK: (1.0, 1.5, 2.0, 2.5)}
FURTHER_LOOKS = 0.6, 1.0, 1.5  # in units of the first full look
REPEATED = 2  # the test allows for so many times the questions, since each is looked at more than once
ROUNDS = 4  # of learning and audit
LEARNING = 4  # units of games in the first lesson
SETTLING_LOOKS, GROWTH = 12, 1.4  # at what is still undecided, each so much longer than the one before
FIRST_STREAM = 3000


@dataclass(frozen=True)
class Audit:
    evidence: Evidence
    losses: dict[Question, Reading]

    @classmethod
    def of(cls, evidence: Evidence) -> "Audit":
        losses = {}
        for option, test in product(options_of(evidence.match.rules), TESTS):
            band = ANY[0], TOLERANCES[test] * evidence.scale.point
            losses[option, test] = replace(evidence.on((option, test)).loss(), band=band, verdicts=("", MISPLAYED))
        return cls(evidence, losses)

    @property
    def player(self) -> Player:
        return self.evidence.match.players[0]

    @property
    def among(self) -> int:
        return REPEATED * len(self.losses)

    @cached_property
    def failed(self) -> list[Question]:
        return [question for question, loss in self.losses.items() if loss.verdict(self.among) == MISPLAYED]

    @property
    def undecided(self) -> list[Question]:
        """Of the options that came up."""
        return [each for each in self.losses if self.came_up(each[0]) and self.verdict(each) == UNDECIDED]

    def came_up(self, option: str) -> bool:
        return any(len(self.evidence.on((option, test)).gap) for test in TESTS)

    def verdict(self, question: Question) -> str:
        """To pass it must pass every question, so the interval for passing needs no widening."""
        loss = self.losses[question]
        if question in self.failed:
            return MISPLAYED
        return FINE if loss.known and loss.band and loss.interval()[1] < PASSING * loss.band[1] else UNDECIDED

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
        own = dict(self.before.player.weights)
        changes = {name: round(value - own.get(name, 0.0), 6) for name, value in self.after.player.weights}
        return {name: change for name, change in changes.items() if change}


@dataclass
class Calibration:
    """Its looks do not depend on the games that it has, which only cut them short. So a longer run repeats them."""

    lab: Lab
    name: str  # begins the names of its arms
    games: float  # that it may still ask for
    unit: float  # the games of a full look
    spare: float = 0.0  # those of its games that it leaves rather than look again at what is undecided

    def run(self, match: Match) -> Calibrated | None:
        """None if the games do not reach to a first look. Only a player that was audited afresh is handed back."""
        first = audit = self.audit(match, 0)
        if not (first and audit):
            return None
        lesson = int(LEARNING * self.unit)
        for number in range(1, ROUNDS + 1):
            options = list(dict.fromkeys(option for option, _ in audit.failed + audit.in_doubt(-1)))
            player = self._correct(audit, options, number, lesson) if options else None
            if audit.failed and not player:  # the flaw is certain, so the lesson was too short to show its cure
                lesson *= 2
            elif player and (again := self.audit(_seating(match, player), number)):
                audit = again
            else:
                break
        return Calibrated(first, audit)

    def audit(self, match: Match, number: int) -> Audit | None:
        """It ends early at a clear misplay, and gives the further looks only to what is in doubt."""
        options = options_of(match.rules)
        if not (pilot := self.play(Evidence(match), looks.first_look(match, options), number, 0)):
            return None
        audit = Audit.of(pilot)
        everything = list(audit.losses)
        for look, size in enumerate((1.0, *FURTHER_LOOKS), 1):
            questions = audit.in_doubt(look - 2) if look > 1 else everything
            if questions and not self._worth_correcting(audit):
                audit = self._look(audit, questions, size * self.unit, number, look)
        for look in range(SETTLING_LOOKS):
            games = self.unit * GROWTH**look
            if audit.failed or audit.in_doubt(-1) or not audit.undecided or self.games - games < self.spare:
                break
            audit = self._look(audit, audit.undecided, games, number, 2 + len(FURTHER_LOOKS) + look)
        return audit

    def _worth_correcting(self, audit: Audit) -> bool:
        return bool(audit.failed) and self.games >= LEARNING * self.unit + self._least_games(audit.evidence.match)

    def _least_games(self, match: Match) -> float:
        """For the audit that must follow a lesson."""
        return self.unit + sum(order.forks.cost * order.deals for order in looks.first_look(match, ()))

    def _look(self, audit: Audit, questions: Sequence[Question], games: float, number: int, look: int) -> Audit:
        orders = looks.next_look(audit.evidence, questions, games, settling=look > 1 + len(FURTHER_LOOKS))
        more = self.play(audit.evidence, orders, number, look)
        return Audit.of(more) if more else audit

    def _correct(self, audit: Audit, options: list[str], number: int, games: int) -> Player | None:
        """The player learns its likings for these options, and under mechanisms its function."""
        match = audit.evidence.match
        if self.games < games + self._least_games(match):
            return None
        self.games -= games
        player = self.lab.refit(
            f"{self.name} {number}", match.rules, audit.player, games=games, stream=FIRST_STREAM + number,
            only=weighting.learned_names(match.rules, options), seats=len(match.players),
        )  # fmt: skip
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

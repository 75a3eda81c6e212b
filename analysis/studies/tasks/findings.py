"""What the task study tells the designer."""

from collections.abc import Iterator

import polars as pl

from analysis.outcome import Finding, GameLink
from analysis.search.advice import ADVISED, too_short
from analysis.search.gauge import ALL_RULES, written
from analysis.stats import FINE, UNDECIDED, Estimate, certainty, figure, listed, said
from analysis.studies.examples import extreme, typical
from analysis.studies.robustness import Robustness
from analysis.studies.tasks import hands
from analysis.studies.tasks.gauge import tiers
from analysis.studies.tasks.measures import OUT_OF_ORDER, OVERLAP, Study
from analysis.studies.tasks.plan import BY_ACCIDENT, DEFAULT_GAMES, GAMES_FOR_REFITS, WITH_EXCHANGE
from analysis.studies.tasks.thresholds import TIER_EDGE, adjustable
from analysis.studies.teams.checks import caveat
from analysis.studies.teams.rows import ENDINGS, GAME, LAST_TURN
from analysis.studies.teams.words import points, quoted, sentences, task_names
from sim.words import describe_task

MOST_NAMED = 8
REFILLED = "Such medians are no scale, so tasks are fitted to the tiers as they would be if filled by difficulty."


class Teller:
    def __init__(self, study: Study, rows: pl.LazyFrame) -> None:
        self.study, self.ledger, self.rows = study, study.ledger, rows
        self.names = {task: quoted(name) for task, name in task_names(study.rules).items()}
        self.shares = [self.ledger.row(f"task:{task}", "win_share") for task in study.points]

    def findings(self) -> list[Finding]:
        wrong = [row for row in self.shares if row.id in self.study.needing_change()]
        tasks = [self._task(row) for row in sorted(wrong, key=lambda row: -row.reading.overshoot)]
        return [
            *tasks[:3], *self._advice(), *self._tiers(), *self._hands(), *tasks[3:], *self._settled(wrong),
            *self._pairs(), *self._length(),
        ]  # fmt: skip

    def _task(self, row: Estimate) -> Finding:
        own, name = self.study.points[row.id], self.names[row.id]
        tier = self.ledger.row(row.subject, "fitting_tier")
        headline = f"The task {name} is {row.verdict} for a {own}-point task."
        if not row.flagged:
            headline = (
                f"The task {name} is fulfilled about as often as a {figure(tier, unit=False)}-point task, not a "
                f"{own}-point one."
            )
        exchanging = self.ledger.row(row.subject, "win_share", WITH_EXCHANGE)
        evidence = [
            describe_task(self.study.rules, row.id),
            f"Teams that are dealt it win {said(row)} of their games;",
            f"its tier's median is {figure(self.ledger.row(f'tier:{own}', 'win_share'))}.",
            "That median is no yardstick, since the tiers are out of order." if row.reading.ruled else "",
            f"When tasks can be exchanged they win {said(exchanging)}." if exchanging.value is not None else "",
            self._fulfilment(row, own),
        ]
        doubt = caveat(self.ledger, row, self.study.plan.checks) if row.flagged else ""
        advice = sentences([self._threshold(row), self._other_tier(tier, own)])
        return Finding(headline, sentences(evidence), certainty(row), advice, doubt, "problem", self._games(row.id))

    def _fulfilment(self, row: Estimate, own: int) -> str:
        pursued, chance = (self.ledger.row(row.subject, "fulfilled", variant) for variant in ("", BY_ACCIDENT))
        if pursued.value is None:
            return ""
        return (
            f"With the game played on, {said(pursued)} of them fulfil it by turn {self.study.turn}, against "
            f"{figure(self.ledger.row(f'tier:{own}', 'fulfilled'))} for its tier's median task"
            + (f"; {figure(chance)} do so by accident." if chance.value is not None else ".")
        )

    def _threshold(self, row: Estimate) -> str:
        task = next((task for task in adjustable(self.study.rules) if task.id == row.id), None)
        if task is None:
            return "It has no threshold to change."
        fitting, edge = (
            self.ledger.row(row.subject, "fitting_threshold"),
            self.ledger.row(row.subject, TIER_EDGE, ADVISED),
        )
        if fitting.value is None or edge.value is None:
            return ""
        if fitting.value == task.threshold:
            return f"No other threshold than {task.threshold} was found to fit its tier better."
        return (
            f"Make its threshold {figure(fitting)} in place of {task.threshold}: with all the advised thresholds, on "
            f"fresh deals, its win share then lies {said(edge, signed=True)} from its tier's median, which is "
            f"{edge.verdict}."
        )

    def _other_tier(self, tier: Estimate, own: int) -> str:
        if tier.value is None or tier.value == own:
            return ""
        sure = "" if tier.flagged else "probably "
        return f"As it is worded now, it {sure}belongs among the {tier.value:.0f}-point tasks."

    def _games(self, task: str) -> tuple[GameLink, ...]:
        place = pl.col("done_task").list.eval(pl.element() == task)
        turn = pl.when(place.list.any()).then(pl.col("done_turn").list.get(place.list.arg_max(), null_on_oob=True))
        held = pl.when(pl.col("hand").list.contains(task)).then(LAST_TURN)
        return typical(self.rows, held, "a typical game with it") + extreme(self.rows, -turn, "its quickest fulfilment")

    def _advice(self) -> Iterator[Finding]:
        advice = self.study.advice
        if not advice:
            if self.study.knobs():
                yield too_short("the tasks' thresholds", max(DEFAULT_GAMES, 2 * self.ledger.games))
            return
        edges = [row for row in self.ledger.select(TIER_EDGE, variant=ADVISED) if row.value is not None]
        if not advice.settings or not edges:
            return
        fine, off = [row for row in edges if row.verdict == FINE], [row for row in edges if row.flagged]
        evidence = [
            "Together, on fresh deals, they leave a distance from the bands of "
            f"{said(self.ledger.row(ALL_RULES, 'miss', ADVISED))}.",
            f"In line with their tiers: {self._named(fine)}." if fine else "",
            f"Still out of line: {self._named(off)}." if off else "",
        ]
        refits = [said(self.ledger.row(ALL_RULES, "miss", name)) for name in advice.confirmed if name != ADVISED]
        doubt = (
            f"Players were not fitted anew to these numbers; --games {GAMES_FOR_REFITS} confirms them under two "
            "re-fits."
        )
        yield Finding(
            "Other thresholds bring the tasks nearer to their tiers.",
            sentences([*evidence, f"Under two re-fits of the players it is {listed(refits)}." if refits else ""]),
            certainty(*edges),
            f"Set {written(advice.settings)}. They are in recommended.toml.",
            "" if refits else doubt,
        )

    def _named(self, rows: list[Estimate]) -> str:
        return listed((self.names[row.id] for row in rows), most=MOST_NAMED)

    def _tiers(self) -> Iterator[Finding]:
        gaps = self.ledger.select("tier_gap")
        rows = {tier: self.ledger.row(f"tier:{tier}", "fulfilled") for tier in tiers(self.study.rules)}
        medians = listed(f"{said(row)} for {points(tier)}" for tier, row in rows.items())
        evidence = f"The median task's chance of fulfilment by turn {self.study.turn}, played on, is {medians}."
        for verdict, how in ((OUT_OF_ORDER, "are out of order"), (OVERLAP, "overlap")):
            if found := [row for row in gaps if row.verdict == verdict]:
                pairs = [(int(dear), int(cheap)) for dear, cheap in (row.id.split("+") for row in found)]
                which = listed(str(tier) for tier in rows if any(tier in pair for pair in pairs))
                told = sentences([self._widest_crossing(pairs), evidence, REFILLED * (verdict == OUT_OF_ORDER)])
                yield Finding(f"The tiers of {which} points {how}.", told, certainty(*found), tone="problem")
        if gaps and all(row.verdict == FINE for row in gaps):
            yield Finding("Every task is harder than those that pay less.", evidence, certainty(*gaps), tone="fine")

    def _widest_crossing(self, pairs: list[tuple[int, int]]) -> str:
        """The task that is easier by the most than one that pays less. `pairs` are a dearer tier and a cheaper."""
        rows = [row for row in self.ledger.select("fulfilled", kind="task") if row.value is not None]
        tier = self.study.points
        easy, hard = max(
            ((one, other) for one in rows for other in rows if (tier[one.id], tier[other.id]) in pairs),
            key=lambda both: both[0].reading.value - both[1].reading.value,
        )
        return (
            f"The {tier[easy.id]}-point task {self.names[easy.id]} is fulfilled by {figure(easy)} of its holders, and "
            f"the {tier[hard.id]}-point task {self.names[hard.id]} by only {figure(hard)}."
        )

    def _settled(self, wrong: list[Estimate]) -> Iterator[Finding]:
        rest = [row for row in self.shares if row not in wrong]
        if fine := [row for row in rest if row.verdict == FINE]:
            headline = (
                "Every task is in line with its tier."
                if len(fine) == len(self.shares)
                else f"In line with their tiers: {self._named(fine)}."
            )
            wins = listed((f"{said(row)} with {self.names[row.id]}" for row in fine), most=MOST_NAMED)
            doubt = Robustness(self.ledger, self.study.plan.checks).caveat({self.names[row.id]: row for row in fine})
            yield Finding(headline, f"Teams win {wins}.", certainty(*fine), caveat=doubt, tone="fine")
        if open_rows := [row for row in rest if row.verdict == UNDECIDED]:
            seen = [f"{said(row)} with {self.names[row.id]}" for row in open_rows if row.value is not None]
            evidence = f"Teams win {listed(seen, most=MOST_NAMED)}." if seen else ""
            which = self._named(open_rows) if len(open_rows) <= 3 else "the other tasks"
            headline = f"More games are needed to judge {'the tasks' if open_rows == self.shares else which}."
            yield Finding(headline, evidence, certainty(*open_rows), tone="undecided")

    def _hands(self) -> Iterator[Finding]:
        better, share = self.ledger.row(GAME, "better_hand_wins"), self.ledger.row(GAME, "decided_by_hands")
        if better.value is None:
            return
        evidence = [
            f"The two hands account for {said(share)} of the variation in who wins." if share.value is not None else ""
        ]
        for which, subject, hand in (
            ("best", hands.BEST, self.study.hands.best),
            ("worst", hands.WORST, self.study.hands.worst),
        ):
            if hand:
                held = listed(self.names[task] for task in hand)
                evidence.append(f"The {which} hand, {held}, wins {said(self.ledger.row(subject, 'win_share'))}.")
        sure = certainty(better) + " The hands were ranked on other deals than these."
        yield Finding(
            f"The team that is dealt the better hand wins {said(better)} of games.", sentences(evidence), sure
        )

    def _pairs(self) -> Iterator[Finding]:
        flagged = [row for row in self.ledger.select("interplay") if row.flagged]
        flagged.sort(key=lambda row: -row.reading.overshoot)
        told = [
            f"The tasks {listed(self.names[task] for task in self.study.hands.pairs[row.subject])} {row.verdict}: "
            f"{said(row, signed=True)}."
            for row in flagged[:3]
        ]
        if told:
            evidence = sentences([*told, "That is the pair's win share less what its two tasks add up to."])
            yield Finding("Some tasks are worth more, or less, in one hand than apart.", evidence, certainty(*flagged))

    def _length(self) -> Iterator[Finding]:
        length, first = self.ledger.row(GAME, "length"), self.ledger.row("team:0", "win_share")
        if length.value is None:
            return
        endings = listed(
            f"{said(self.ledger.row(f'ending:{e}', 'share_of_games'))} {how}" for e, how in ENDINGS.items()
        )
        yield Finding(
            f"A game lasts {said(length)}.",
            f"Games end {endings}. The team that starts wins {said(first)}.",
            certainty(length),
            games=typical(self.rows, LAST_TURN, "a game of typical length")
            + extreme(self.rows, -LAST_TURN, "the shortest game"),
        )

"""The `games` study: play one table and summarise it."""

from analysis.outcome import Outcome
from analysis.search import variants
from analysis.search.findings import add_comparison
from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.studies.games.findings import Scores, findings, spread_of_scores
from analysis.studies.games.measures import MEASURES, Summary
from analysis.studies.study import Study


def run(lab: Lab) -> Outcome:
    setup, gauge, ledger = Setup.of(lab), Summary(), lab.ledger
    for_variants = variants.budget(lab)
    (arm,) = gauge.arms(setup, lab.games - for_variants)
    parts = [("games", arm.match, arm.games), ("variants and sweep", arm.match, for_variants)]
    lab.announce([(label, match, games) for label, match, games in parts if games])
    lab.play([arm])
    ledger.add_all(gauge.read(lab, setup, arm.games))
    comparison = variants.compare(lab, gauge, ledger)

    rows = lab.rows(arm)
    outcome = Outcome.of(lab, ledger, findings(lab, ledger, rows), Scores(spread_of_scores(rows)))
    return add_comparison(outcome, comparison)


STUDY = Study(
    "Play and summarise: scores, win shares and where the points come from.",
    check=lambda experiment, rules: None,
    run=run,
    measures=MEASURES,
    most_games=20_000,
    seconds=60,
)

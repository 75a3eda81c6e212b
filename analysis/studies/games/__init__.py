"""The `games` study: play one table and summarise it."""

from analysis.outcome import Outcome
from analysis.search import telling, variants
from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.stats import listed
from analysis.studies.games import report
from analysis.studies.games.measures import MEASURES, Summary
from analysis.studies.seating import counted, table_in_words
from analysis.studies.study import Study


def run(lab: Lab) -> Outcome:
    setup, gauge, ledger = Setup.of(lab), Summary(), lab.ledger
    for_variants = variants.budget(lab)
    (arm,) = gauge.arms(setup, lab.games - for_variants)
    parts = [("games", arm.match, arm.games), ("variants and sweep", arm.match, for_variants)]
    lab.announce([(label, match, games) for label, match, games in parts if games])
    lab.play([arm])
    deals = ledger.add_all(gauge.read(lab, setup, arm.games))[0].deals
    comparison = variants.compare(lab, gauge, ledger)

    played = f"{counted(deals * arm.match.seatings, 'game')} of {listed(lab.rules.sets)}"
    rotated = ", each deal in every seating" if arm.match.seatings > 1 else ""
    lead = f"{played} between {table_in_words(lab.rules, lab.players)}{rotated}."
    outcome = Outcome("Games", lead, lab.rules, ledger.frame())
    report.fill(outcome, ledger, lab.rows(arm), lab.seats)
    telling.tell(outcome, comparison, ledger)
    return outcome


STUDY = Study(
    "Play and summarise: scores, win shares and where the points come from.",
    check=lambda experiment, rules: None,
    run=run,
    measures=MEASURES,
    most_games=20_000,
    seconds=60,
)

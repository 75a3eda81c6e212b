"""Calibration before a study: whom it audits at which tables, what it may spend, and its rows of the estimates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from analysis.audit.calibration import Audit, Calibrated, Calibration
from analysis.audit.evidence import TESTS
from analysis.search import variants
from analysis.search.gauge import Setup, joined
from analysis.spec.plan import Lab
from analysis.stats import Estimate, Ledger, exact
from analysis.subject import Subject
from strategies import weighting
from strategies.lineup import Match, Player
from strategies.roster import shifted

MEASURES = (*TESTS, CORRECTION := "correction")
BEFORE = "before calibration"
EXPERT, SECOND_SKILL = "expert", "casual"
FEWEST_GAMES = 2_500  # a shorter run decides nothing that a misplay could spoil
MOST_TIMES = 4  # the run's own games, that calibration may play
OWN_SHARE = 0.6  # of its games: the most for the rules as asked, where there are variants too
UNITS = 500, 1_400  # the least and the most games of a full look
LOOKS = 12  # that a table's games should reach to
SHARE = 0.2  # of the default budget or a larger one, at the most; and the most of a run's that the study gives up


@dataclass(frozen=True)
class Table:
    """One player's audit under the rules as asked, or under a variant. Without a result the games did not reach it."""

    variant: str
    seats: int
    player: str
    result: Calibrated | None


def calibrate(lab: Lab, allowance: int, look: float = 0, advice: Setup | None = None) -> list[Table]:
    """Audit each table in turn, and seat the corrected players. Variants start from those of the rules as asked.

    The size of a look does not depend on the budget, so a longer run only adds to the forks of a shorter one.
    `look` fixes the games of a full look, so that a table is audited alike whatever other tables the run has.
    `advice`, which a search has found, is audited in place of the run's own tables.
    """
    budget, count = lab.ledger.games, 1 if advice else len(variants.tables(lab))
    if budget < FEWEST_GAMES:
        return []
    most = left = float(min(max(allowance, SHARE * budget), MOST_TIMES * budget))
    tables, done = [], dict[Match, Calibrated | None]()
    for place in range(count):
        setup = advice or variants.tables(lab)[place]
        players = _audited(lab, setup)
        for number, player in enumerate(players):
            match = Match(rules=setup.rules, players=(player,) * setup.seats)
            if match not in done:
                if not done:
                    when = _under(setup) if advice else " first"
                    lab.note(f"Checking the players{when}, on at most {left:,.0f} games. --no-calibrate skips this.")
                waiting = len(players) - number
                share = OWN_SHARE if not place and count > 1 else 1 / (count - place)
                games = min(left, max(left * share / waiting, LOOKS * UNITS[0]))
                unit = look or min(max(allowance / count / len(players) / LOOKS, UNITS[0]), UNITS[1])
                work = Calibration(lab, joined(setup.name, f"audit of {player.name}"), games, unit)
                work.spare = games - (SHARE * budget - (most - left)) / (count - place) / waiting
                done[match] = result = work.run(match)
                left -= games - work.games
                if result and result.changes:
                    done[result.after.evidence.match] = Calibrated(result.after, result.after)
                    _reseat(lab, setup, result)
            tables.append(Table(setup.name, setup.seats, player.name, done[match]))
    return tables


def will_audit(lab: Lab) -> bool:
    fitted = any(player.brain in (EXPERT, "search") for player in lab.players)
    return fitted and lab.calibrates and lab.ledger.games >= FEWEST_GAMES


def _is_style(player: Player) -> bool:
    """A built-in variation on `expert`. What it does otherwise, it does on purpose."""
    return player.name in weighting.shipped_names() and player.name != EXPERT


def _audited(lab: Lab, setup: Setup) -> list[Player]:
    """The players with fitted values. `expert` stands in for its styles, and for the slow `search`."""
    found = {}
    for player in setup.players:
        if player.brain in (EXPERT, "search") and _is_style(player):
            expert = (lab.player(EXPERT, setup.seats),) * setup.seats
            found[EXPERT] = lab.seated(setup.rules, expert)[0]
        elif player.brain == EXPERT:
            found[player.name] = player
    return list(found.values())


def _reseat(lab: Lab, setup: Setup, result: Calibrated) -> None:
    """The styles get the same change as `expert`, and so stay as far from it as they were."""
    replaced = {result.before.player: result.after.player}
    if result.before.player.name == EXPERT:
        others = (
            [player for each in variants.tables(lab) for player in each.players] if not setup.name else setup.players
        )
        styles = [player for player in (*others, lab.player(SECOND_SKILL, setup.seats)) if _is_style(player)]
        replaced |= {style: shifted(style, result.changes) for style in styles if style.brain != "greedy"}
    lab.reseat(setup.rules, replaced, setup.seats)
    where = _under(setup) + f" for {setup.seats} players" * (setup.seats != lab.seats)
    changed = dict.fromkeys(name.partition(".")[0] if name in weighting.FACTORS else name for name in result.changes)
    lab.note(f"Corrected {result.before.player.name}{where}: {', '.join(changed)}.")


def _under(setup: Setup) -> str:
    return f" under {'the numbers found' if setup.name == variants.ADVISED else setup.name}" * bool(setup.name)


def subject_of(option: str) -> str:
    return f"option:{Subject(option).id}-stay" if Subject(option).kind == "stay" else option


def enter(ledger: Ledger, table: Table) -> tuple[list[Estimate], list[Estimate]]:
    """The losses before calibration, if it changed the player, and those of the player that the study seats."""
    if not table.result:
        return [], []
    changes, at = table.result.changes, table.player
    before = list(_enter(ledger, table.result.before, table.variant, joined(at, BEFORE))) if changes else []
    for weight, change in changes.items():
        ledger.add(
            exact(change).named(f"weight:{weight}", CORRECTION, "" if weight in weighting.FACTORS else "points"),
            variant=table.variant,
            at=at,
        )
    return before, list(_enter(ledger, table.result.after, table.variant, at))


def _enter(ledger: Ledger, audit: Audit, variant: str, at: str) -> Iterator[Estimate]:
    """An option that never came up is left out. How many --games would settle a row is not known."""
    for (option, test), loss in audit.losses.items():
        if not audit.came_up(option):
            continue
        row = ledger.add(loss.named(subject_of(option), test, loss.unit), variant=variant, at=at, among=audit.among)
        yield ledger.put(replace(row, verdict=audit.verdict((option, test)), games_needed=None))

"""What figures and markings change in a feature's pay beyond what its forecast has, and what a helper is worth."""

from sim.core.jit import bits, inline, kernel
from sim.core.layout import FIELD, Rules
from sim.core.rule_layout import COMPLETED, EXTENDED, SCORED, Rule
from sim.core.state import Game
from sim.core.worth import cities_fed, modified_worth, modifiers_on, units_of, usual_rate, worth_of
from strategies.core.value.features import Forecast
from strategies.core.value.standings import Stance
from strategies.core.value.tokens import Tokens, effects_worth

EXTENSIONS, EXTENSIONS_PER_HOLE, MOST_PER_TURN = 0.7, 0.35, 0.25  # of a feature by one player
USES_PER_TURN, MOST_USES = 0.08, 2.0  # that a helper at home should yet have
SCORINGS_PER_TURN = 0.12  # of a follower that is kept for quick ones
CITIES_TO_WAIT_FOR, POINTS_TO_WAIT_FOR = 4.0, 10.0  # on the field, or the feature, that a helper should find later
STILL_OF_USE = 0.8  # a helper on a feature that can yet be finished, against one at home


@kernel
def extensions(forecast: Forecast, stance: Stance, seat: int, foresight: bool) -> float:
    """How often a seat should yet extend a feature."""
    most = MOST_PER_TURN * stance.turns[seat]
    if forecast.form == FIELD or not foresight:
        return most if foresight else min(most, 0.5)
    usual = (EXTENSIONS + EXTENSIONS_PER_HOLE * min(forecast.live, 3)) * (0.4 + 0.6 * forecast.chance)
    return min(most, usual) * (forecast.live > 0)


@kernel
def extension_worth(tokens: Tokens, game: Game, rules: Rules, figure: int, seat: int) -> float:
    """To its owner, of extending the feature of a kind of figure, if each count of its rules found one thing."""
    worth = 0.0
    for index in bits(rules.on[EXTENDED]):
        rule = rules.rules[index]
        if rule.at_figure and rule.at_figures.kinds >> figure & 1:
            worth += rules.terms[rule.counts.first].points + effects_worth(tokens, game, rules, rule, seat, 1.0)
    return worth


@inline
def followers_named(rules: Rules, rule: Rule) -> int:
    """The kinds of follower that a rule singles out, wherever they stand."""
    kinds = rule.at_figures.kinds & rules.followers
    return kinds * (rule.at_figure and rule.at_markings == 0 and kinds != rules.followers)


@kernel
def priced_figures(rules: Rules) -> int:
    """Those that have a `helper_price`: helpers, and followers that a rule pays each time they are scored."""
    kinds = rules.special_figures & ~rules.followers
    for index in bits(rules.on[COMPLETED] | rules.on[SCORED]):
        for figure in bits(followers_named(rules, rules.rules[index])):
            kinds |= (rules.figures[figure].terrains != 0) << figure
    return kinds


@kernel
def _scoring_worth(tokens: Tokens, game: Game, rules: Rules, figure: int, seat: int) -> float:
    """To its owner, of having a kind of follower scored, if each count of its rules found one thing."""
    worth = 0.0
    for index in bits(rules.on[COMPLETED] | rules.on[SCORED] if rules.followers >> figure & 1 else 0):
        rule = rules.rules[index]
        if followers_named(rules, rule) >> figure & 1:
            worth += rules.terms[rule.counts.first].points + effects_worth(tokens, game, rules, rule, seat, 1.0)
    return worth


@kernel
def helper_price(tokens: Tokens, stance: Stance, game: Game, rules: Rules, figure: int, seat: int) -> float:
    """Of one at home: what it should bring if it is kept for a better place."""
    kind, turns = rules.figures[figure], stance.turns[seat]
    added = max(kind.modifier.add_rate, kind.modifier.end_add_rate)
    factor = max(kind.modifier.factor, kind.modifier.end_factor)
    later = max(0.0, CITIES_TO_WAIT_FOR * added + POINTS_TO_WAIT_FOR * (factor - 1.0)) * turns / (turns + 6.0)
    later += max(0.0, _scoring_worth(tokens, game, rules, figure, seat)) * SCORINGS_PER_TURN * turns
    return later + max(0.0, extension_worth(tokens, game, rules, figure, seat)) * min(MOST_USES, USES_PER_TURN * turns)


@inline
def share_kept(forecast: Forecast) -> float:
    """Of a helper's price, while it stands on a feature."""
    if forecast.form == FIELD:
        return 0.0
    return (STILL_OF_USE + (1.0 - STILL_OF_USE) * forecast.soon) * min(1.0, 4.0 * forecast.chance)


@kernel
def _change(rules: Rules, forecast: Forecast, units: int, finished: bool, added: int, factor: float) -> int:
    feature = forecast.feature
    return modified_worth(rules, feature, units, finished, added, factor) - worth_of(rules, feature, units, finished)


@kernel
def expected_change(rules: Rules, forecast: Forecast, finished: bool, added: int, factor: float) -> float:
    """In a feature's pay, from an added rate and a factor, if it is finished or if it is not."""
    if added == 0 and factor == 1.0:
        return 0.0
    if forecast.form != FIELD:
        return 1.0 * _change(
            rules, forecast, forecast.feature.tiles + forecast.holes * finished, finished, added, factor
        )
    flat = worth_of(rules, forecast.feature, 0, False)
    rate = worth_of(rules, forecast.feature, 1, False) - flat
    none, one = _change(rules, forecast, 0, False, added, factor), _change(rules, forecast, 1, False, added, factor)
    return none + (one - none) * ((forecast.points - flat) / rate if rate else 1.0)


@kernel
def value_of_modifiers(forecast: Forecast, stance: Stance, game: Game, rules: Rules, root: int) -> float:
    """On one feature that has figures."""
    total, chance, special = 0.0, 0.0 if forecast.form == FIELD else forecast.chance, forecast.feature.special
    if special & rules.endless_markings and forecast.form != FIELD:
        total -= stance.open_stake[forecast.seats] * chance * forecast.swing + forecast.ties * forecast.soon
        chance = 0.0
    if forecast.form == FIELD and rules.field_markings:
        more = units_of(game, rules, root) - cities_fed(game, rules, root)
        total += stance.stake[forecast.seats] * more * usual_rate(rules, rules.field, False)
    for seat in bits(forecast.seats if rules.modifying_figures | special & rules.modifying_markings else 0):
        added, factor = modifiers_on(game, rules, root, seat, False)
        points = (1.0 - chance) * expected_change(rules, forecast, False, added, factor)
        if chance:
            added, factor = modifiers_on(game, rules, root, seat, True)
            points += chance * expected_change(rules, forecast, True, added, factor)
        total += stance.stake[1 << seat] * points
    return total


@kernel
def value_of_helpers(tokens: Tokens, stance: Stance, game: Game, rules: Rules, priced: int) -> float:
    """Those at home, of the kinds in `priced`."""
    total = 0.0
    for seat in range(game.players):
        for figure in bits(game.seats[seat].figures & priced):
            price = helper_price(tokens, stance, game, rules, figure, seat)
            total += stance.stake[1 << seat] * game.seats[seat].home[figure] * price
    return total

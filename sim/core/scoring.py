"""Who is paid for roads, cities and fields, how points are booked, and the figures' coming and going."""

from sim.core.breaches import PAY, bounded
from sim.core.jit import bits, inline, kernel, lowest, seldom
from sim.core.layout import NONE, Rules
from sim.core.state import MAX_SCORINGS, Game, Scoring, Standing, strength_of
from sim.core.worth import check_modifiers, units_of, worth_of, worth_to
from sim.core.worth import cities_fed as cities_fed
from sim.core.worth import worth as worth
from sim.limits import MAX_RULE_POINTS

TEAM_BYTES = 0x00FF00FF00FF  # of a strength: the even seats
TEAM_SEATS = 0b010101


@kernel
def _strongest(strength: int, players: int) -> int:
    most, seats = 1, 0
    for seat in range(players):
        most = max(most, strength >> 8 * seat & 255)
    for seat in range(players):
        seats |= (strength >> 8 * seat & 255 == most) << seat
    return seats


@kernel
def team_strength(strength: int, team: int) -> int:
    own = strength >> 8 * team & TEAM_BYTES
    return (own + (own >> 16) + (own >> 32)) & 0xFFFF


@kernel
def majority(game: Game, rules: Rules, strength: int) -> int:
    """The seats that a feature pays, as bits. All who tie are paid in full."""
    if not rules.pooled_majority:
        return _strongest(strength, game.players)
    seats = 0
    for team in range(2):
        if team_strength(strength, team) >= team_strength(strength, 1 - team):
            members = _strongest(strength & TEAM_BYTES << 8 * team, game.players)
            seats |= members & -members
    return seats


@inline
def figure_source(rules: Rules, kind: int) -> int:
    """It is paid nothing, but counts the uses. Only rules with mechanisms have such sources."""
    return rules.source_count - rules.figure_kind_count + kind


@inline
def book(game: Game, rules: Rules, seat: int, source: int, points: int) -> int:
    """Returns the points, which are fewer only after a breach."""
    account = game.accounts[seat][source]
    points = bounded(game, account.points + points, MAX_RULE_POINTS, PAY, source) - account.points
    game.seats[seat].score += points
    game.seats[seat].biggest = max(game.seats[seat].biggest, points)
    account.points += points
    return points


@kernel
def pay(game: Game, rules: Rules, seats: int, source: int, points: int) -> Scoring:
    """Book points for some seats, and return the entry in the turn's scorings for the caller to complete."""
    for seat in bits(seats):
        book(game, rules, seat, source, points)
    game.count.scorings = min(game.count.scorings + 1, MAX_SCORINGS)
    scoring = game.scorings[game.count.scorings - 1]
    scoring.seats, scoring.claim, scoring.points = seats, source, points
    return scoring


@kernel
def leave_home(game: Game, rules: Rules, figure: Standing, kind: int, claim: int, tile: int) -> None:
    """Fill in a new figure of the seat whose turn it is."""
    seat = game.seats[game.now.seat]
    seat.home[kind] -= 1
    seat.figures &= ~((seat.home[kind] == 0) << kind)
    figure.seat, figure.kind, figure.claim, figure.tile = game.now.seat, kind, claim, tile
    figure.since, figure.stage, figure.earned, figure.asked, figure.segment = game.now.turn, 0, 0, False, 0
    figure.called, figure.counted = False, 0
    game.accounts[game.now.seat][claim].uses += 1
    if rules.source_count > rules.claim_count:
        game.accounts[game.now.seat][figure_source(rules, kind)].uses += 1


@kernel
def go_home(game: Game, figure: Standing, earned: float, finished: bool) -> None:
    seat, account = game.seats[figure.seat], game.accounts[figure.seat][figure.claim]
    seat.home[figure.kind] += 1
    seat.figures |= 1 << figure.kind
    account.finished += finished
    account.tied += game.now.turn - figure.since
    account.squares += earned * earned
    account.best = max(account.best, int(earned))


@kernel
def put_figure(game: Game, rules: Rules, tile: int, segment: int, kind: int) -> None:
    feature = game.features[game.root[game.tiles[tile].first + segment]]
    figure = game.figures[game.count.figures]
    leave_home(game, rules, figure, kind, feature.terrain, tile)
    figure.segment = game.tiles[tile].first + segment
    feature.strength += strength_of(rules, figure)
    game.count.figures += 1


@kernel
def take_figure(game: Game, rules: Rules, index: int, earned: float, finished: bool) -> None:
    figure = game.figures[index]
    game.features[game.root[figure.segment]].strength -= strength_of(rules, figure)
    go_home(game, figure, earned, finished)
    game.count.figures -= 1
    game.figures[index] = game.figures[game.count.figures]


@inline
def _pay_for_feature(game: Game, rules: Rules, root: int, seats: int, units: int, points: int) -> None:
    scoring = pay(game, rules, seats, game.features[root].terrain, points)
    scoring.stage, scoring.finished, scoring.count = NONE, game.features[root].open == 0, units
    scoring.tile, scoring.segment = game.links[root].tile, root


@seldom
def _pay_holders(game: Game, rules: Rules, root: int, seats: int) -> None:
    """Figures may raise their owners' pay, so there is a scoring for each amount. Each figure notes its owner's."""
    while seats:
        points, alike = worth_to(game, rules, root, lowest(seats)), 0
        for seat in bits(seats):
            check_modifiers(game, rules, root, seat)
            alike |= (worth_to(game, rules, root, seat) == points) << seat
        _pay_for_feature(game, rules, root, alike, units_of(game, rules, root), points)
        for index in range(game.count.figures):
            figure = game.figures[index]
            figure.earned += points * (game.root[figure.segment] == root) * (alike >> figure.seat & 1)
        seats ^= alike


@inline
def _has_modifying_figure(game: Game, rules: Rules, root: int) -> bool:
    kinds = 0
    for index in range(game.count.figures if rules.modifying_figures else 0):
        kinds |= (game.root[game.figures[index].segment] == root) << game.figures[index].kind
    return kinds & rules.modifying_figures != 0


@kernel
def score_feature(game: Game, rules: Rules, root: int) -> None:
    """Pay everyone who holds or shares the majority, and send the figures home."""
    feature, points = game.features[root], 0
    finished, strength = feature.open == 0, feature.strength
    seats = majority(game, rules, strength)
    if feature.special & rules.modifying_markings or _has_modifying_figure(game, rules, root):
        _pay_holders(game, rules, root, seats)
    else:
        units = units_of(game, rules, root)
        points = worth_of(rules, feature, units, finished)
        if seats:
            _pay_for_feature(game, rules, root, seats, units, points)
    for index in range(game.count.figures - 1, -1, -1):
        figure = game.figures[index]
        if game.root[figure.segment] == root:
            share = (rules.figures[figure.kind].strength + figure.counted) / max(1, strength >> 8 * figure.seat & 255)
            take_figure(game, rules, index, (points + figure.earned) * share * (seats >> figure.seat & 1), finished)
    if rules.teams and finished:
        mark_feature(game, root, (seats & TEAM_SEATS != 0) | (seats & TEAM_SEATS << 1 != 0) << 1, 0)


@kernel
def mark_feature(game: Game, root: int, scored_by: int, used_by: int) -> None:
    """Note teams on every segment of a finished feature, so that the note outlasts a rebuilding of the map."""
    segment = root
    for _ in range(game.features[root].length):
        link = game.links[segment]
        link.scored_by |= scored_by
        link.used_by |= used_by
        segment = link.next


@inline
def score_closed(game: Game, rules: Rules) -> None:
    while game.count.settled < game.count.closed:
        root = game.closed[game.count.settled]
        game.count.settled += 1
        if game.features[root].strength:
            score_feature(game, rules, root)

"""Who is paid for roads, cities and fields, how points are booked, and the figures' coming and going."""

from sim.core.breaches import PAY, bounded
from sim.core.jit import bits, clear, inline, kernel, lowest, popcount, seldom
from sim.core.layout import NONE, Rules
from sim.core.pieces import kinds_on_feature
from sim.core.rule_layout import ALL_PAID, SOLE_PAID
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


@seldom
def _settled_otherwise(game: Game, rules: Rules, root: int, tied: int) -> int:
    feature, seats, best = game.features[root], 0, -1
    way = rules.terrains[feature.terrain].holders
    for index in range(game.count.figures):
        figure = game.figures[index]
        if game.root[figure.segment] != root or rules.followers >> figure.kind & 1 == 0:
            continue
        if way == ALL_PAID:
            seats |= (feature.strength >> 8 * figure.seat & 255 > 0) << figure.seat
        elif tied >> figure.seat & 1 and figure.rank >= best:
            seats, best = seats * (figure.rank == best) | 1 << figure.seat, figure.rank
    return seats * (way != SOLE_PAID or popcount(seats) == 1)


@inline
def holders(game: Game, rules: Rules, root: int) -> int:
    """The seats that a feature on the map pays: the majority, unless its terrain settles that in another way."""
    seats = majority(game, rules, game.features[root].strength)
    return _settled_otherwise(game, rules, root, seats) if rules.settling >> game.features[root].terrain & 1 else seats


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
    scoring.seats, scoring.claim, scoring.points, scoring.added = seats, source, points, 0
    return scoring


@inline
def take_from_home(game: Game, seat: int, kind: int) -> None:
    game.seats[seat].home[kind] -= 1
    game.seats[seat].figures &= ~((game.seats[seat].home[kind] == 0) << kind)


@inline
def give_back(game: Game, seat: int, kind: int) -> None:
    game.seats[seat].home[kind] += 1
    game.seats[seat].figures |= 1 << kind


@kernel
def leave_home(game: Game, rules: Rules, figure: Standing, seat: int, kind: int, claim: int, tile: int) -> None:
    """Fill in a new figure."""
    take_from_home(game, seat, kind)
    clear(figure)
    figure.seat, figure.kind, figure.claim, figure.tile, figure.since = seat, kind, claim, tile, game.now.turn
    game.accounts[seat][claim].uses += 1
    if rules.source_count > rules.claim_count:
        game.accounts[seat][figure_source(rules, kind)].uses += 1


@kernel
def go_home(game: Game, figure: Standing, earned: float, finished: bool) -> None:
    account = game.accounts[figure.seat][figure.claim]
    give_back(game, figure.seat, figure.kind)
    account.finished += finished
    account.tied += game.now.turn - figure.since
    account.squares += earned * earned
    account.best = max(account.best, int(earned))


@kernel
def put_figure(game: Game, rules: Rules, seat: int, tile: int, segment: int, kind: int) -> None:
    feature = game.features[game.root[game.tiles[tile].first + segment]]
    figure = game.figures[game.count.figures]
    leave_home(game, rules, figure, seat, kind, feature.terrain, tile)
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
def _pay_for_feature(game: Game, rules: Rules, root: int, seats: int, units: int, points: int) -> Scoring:
    scoring = pay(game, rules, seats, game.features[root].terrain, points)
    scoring.stage, scoring.finished, scoring.count = NONE, game.features[root].open == 0, units
    scoring.tile, scoring.segment, scoring.strength = game.links[root].tile, root, game.features[root].strength
    return scoring


@seldom
def _pay_holders(game: Game, rules: Rules, root: int, seats: int, added: int) -> None:
    """Figures may raise their owners' pay, so there is a scoring for each amount. Each figure notes its owner's."""
    while seats:
        points, alike = worth_to(game, rules, root, lowest(seats), added), 0
        for seat in bits(seats):
            check_modifiers(game, rules, root, seat)
            alike |= (worth_to(game, rules, root, seat, added) == points) << seat
        _pay_for_feature(game, rules, root, alike, units_of(game, rules, root), points).added = added
        for index in range(game.count.figures):
            figure = game.figures[index]
            figure.earned += points * (game.root[figure.segment] == root) * (alike >> figure.seat & 1)
        seats ^= alike


@inline
def is_modified(game: Game, rules: Rules, root: int) -> bool:
    """By a figure or a piece."""
    kinds = 0
    if rules.modifying_pieces and kinds_on_feature(game, root) & rules.modifying_pieces:
        return True
    for index in range(game.count.figures if rules.modifying_figures else 0):
        kinds |= (game.root[game.figures[index].segment] == root) << game.figures[index].kind
    return kinds & rules.modifying_figures != 0


@kernel
def score_feature(game: Game, rules: Rules, root: int, added: int) -> None:
    """Pay its holders, with something added to the rate, and send the figures home."""
    feature, points = game.features[root], 0
    finished, strength = feature.open == 0, feature.strength
    seats = holders(game, rules, root)
    if feature.special & rules.modifying_markings | added or is_modified(game, rules, root):
        _pay_holders(game, rules, root, seats, added)
    else:
        units = units_of(game, rules, root)
        points = worth_of(rules, feature, units, finished)
        if seats:
            _pay_for_feature(game, rules, root, seats, units, points)
    for index in range(game.count.figures - 1, -1, -1):
        figure = game.figures[index]
        if game.root[figure.segment] == root and (not rules.figures[figure.kind].stays or game.ledger.flow.at_end):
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
            score_feature(game, rules, root, 0)

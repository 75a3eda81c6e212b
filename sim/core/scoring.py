"""What roads, cities and fields are worth, who is paid for them, and the figures' coming and going."""

from sim.core.jit import bits, inline, kernel
from sim.core.layout import FIELD, KEPT_RATE, NONE, Feature, Rules
from sim.core.state import MAX_SCORINGS, Game, Scoring, Standing

TEAM_BYTES = 0x00FF00FF00FF  # of a strength: the even seats
TEAM_SEATS = 0b010101


@kernel
def _marked_worth(rules: Rules, feature: Feature, finished: bool) -> int:
    terrain = rules.terrains[feature.terrain]
    usual = terrain.points if finished else terrain.end_points
    rate, points = KEPT_RATE, feature.extra if finished else feature.end_extra
    for index in bits(feature.special):
        marking = rules.markings[index]
        points += marking.points if finished else marking.end_points
        rate = max(rate, marking.rate if finished else marking.end_rate)
    rate = usual if rate == KEPT_RATE else rate
    scaled = feature.scaled if finished else feature.end_scaled
    return points + rate * feature.tiles + (scaled * rate // usual if usual else scaled)


@inline
def worth(rules: Rules, feature: Feature, finished: bool) -> int:
    """What a feature pays one scorer. For a field, `tiles` must hold the cities that count."""
    if feature.special:
        return _marked_worth(rules, feature, finished)
    terrain = rules.terrains[feature.terrain]
    if finished:
        return terrain.points * feature.tiles + feature.extra + feature.scaled
    return terrain.end_points * feature.tiles + feature.end_extra + feature.end_scaled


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


@kernel
def count_bordering(game: Game, field: int, terrain: int, finished: bool) -> int:
    """The finished or unfinished areas on a field that no count since `game.stamp` last changed has seen."""
    count = 0
    for index in range(game.count.borders):
        if game.root[game.borders[index].field] == field:
            area = game.root[game.borders[index].area]
            feature = game.features[area]
            if feature.terrain == terrain and (feature.open == 0) == finished:
                count += game.seen[area] != game.stamp
                game.seen[area] = game.stamp
    return count


@kernel
def cities_fed(game: Game, rules: Rules, field: int) -> int:
    game.stamp += 1
    return count_bordering(game, field, rules.terrains[rules.field].counts, True)


@kernel
def pay(game: Game, seats: int, claim: int, points: int) -> Scoring:
    """Book points for some seats, and return the entry in the turn's scorings for the caller to complete."""
    for seat in bits(seats):
        game.seats[seat].score += points
        game.seats[seat].biggest = max(game.seats[seat].biggest, points)
        game.accounts[seat][claim].points += points
    game.count.scorings = min(game.count.scorings + 1, MAX_SCORINGS)
    scoring = game.scorings[game.count.scorings - 1]
    scoring.seats, scoring.claim, scoring.points = seats, claim, points
    return scoring


@kernel
def leave_home(game: Game, figure: Standing, kind: int, claim: int, tile: int) -> None:
    """Fill in a new figure of the seat whose turn it is."""
    seat = game.seats[game.now.seat]
    seat.home[kind] -= 1
    seat.figures &= ~((seat.home[kind] == 0) << kind)
    figure.seat, figure.kind, figure.claim, figure.tile = game.now.seat, kind, claim, tile
    figure.since, figure.stage, figure.earned, figure.asked, figure.segment = game.now.turn, 0, 0, False, 0
    game.accounts[game.now.seat][claim].uses += 1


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
    feature.strength += rules.figures[kind].strength << 8 * game.now.seat
    leave_home(game, game.figures[game.count.figures], kind, feature.terrain, tile)
    game.figures[game.count.figures].segment = game.tiles[tile].first + segment
    game.count.figures += 1


@kernel
def take_figure(game: Game, rules: Rules, index: int, earned: float, finished: bool) -> None:
    figure = game.figures[index]
    game.features[game.root[figure.segment]].strength -= rules.figures[figure.kind].strength << 8 * figure.seat
    go_home(game, figure, earned, finished)
    game.count.figures -= 1
    game.figures[index] = game.figures[game.count.figures]


@kernel
def score_feature(game: Game, rules: Rules, root: int) -> None:
    """Pay everyone who holds or shares the majority, and send the figures home."""
    feature = game.features[root]
    finished, strength, length = feature.open == 0, feature.strength, feature.tiles
    if rules.terrains[feature.terrain].form == FIELD:
        feature.tiles = cities_fed(game, rules, root)
    points, seats = worth(rules, feature, finished), majority(game, rules, strength)
    scoring = pay(game, seats, feature.terrain, points)
    scoring.stage, scoring.finished, scoring.count = NONE, finished, feature.tiles
    scoring.tile, scoring.segment = game.links[root].tile, root
    feature.tiles = length
    for index in range(game.count.figures - 1, -1, -1):
        figure = game.figures[index]
        if game.root[figure.segment] == root:
            share = rules.figures[figure.kind].strength / (strength >> 8 * figure.seat & 255)
            take_figure(game, rules, index, points * share * (seats >> figure.seat & 1), finished)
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

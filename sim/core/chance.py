"""Random streams, the deal of tiles and tasks, and dice."""

from sim.core.jit import clear, kernel, local, mix, popcount, wrap
from sim.core.layout import NONE, Rules
from sim.core.preview import nth_bit
from sim.core.rule_layout import Rule
from sim.core.state import Game, Hand, Secrets, Stream
from sim.limits import MAX_RULES

GOLDEN = -0x61C8864680B583EB
SHUFFLES, HANDS, SEATS, DICE = 1, 2, 4, 16  # the streams of a deal; HANDS + team and SEATS + seat


@kernel
def deal_key(seed: int, deal: int) -> int:
    return mix(mix(seed + GOLDEN) + deal * GOLDEN)


@kernel
def stream_key(key: int, stream: int) -> int:
    return mix(key + stream * GOLDEN)


@kernel
def next_word(stream: Stream) -> int:
    stream.state = wrap(stream.state + GOLDEN)
    return mix(stream.state)


@kernel
def below(stream: Stream, bound: int) -> int:
    """A whole number from 0 to `bound` - 1."""
    return ((next_word(stream) & 0xFFFFFFFFFF) * bound) >> 40


@kernel
def uniform(stream: Stream) -> float:
    return (next_word(stream) & 0xFFFFFFFF) / 4294967296.0


@kernel
def deal_tiles(secrets: Secrets, rules: Rules, key: int) -> None:
    """Sort the copies by a key of their own, so that decks with other tiles keep their common order."""
    count, spare = rules.copy_count, rules.pile_bits
    for index in range(count):
        copy = rules.copies[index]
        luck = (mix(key ^ copy.key) & 0x0FFFFFFFFFFFFFFF) >> spare
        secrets.keys[index] = copy.pile << 60 - spare | luck & -1024 | index
    for index in range(count):
        own = secrets.keys[index]
        later = 0
        for other in range(count):
            later += secrets.keys[other] > own
        secrets.deck[later] = rules.copies[index].kind


@kernel
def bury(secrets: Secrets, kind: int, bottom: int, top: int) -> None:
    """Put a tile anywhere from one place of the deck to another, which is free."""
    place = bottom + below(secrets.shuffles, top - bottom + 1)
    for index in range(top, place, -1):
        secrets.deck[index] = secrets.deck[index - 1]
    secrets.deck[place] = kind


@kernel
def faces_left(game: Game, rule: Rule) -> int:
    """As bits. An empty bag is filled again."""
    faces = (1 << rule.faces.count) - 1
    return faces & ~game.ledger.dice.out[rule.dice - MAX_RULES] or faces if rule.dice >= MAX_RULES else faces


@kernel
def next_face(game: Game, secrets: Secrets, rule: Rule) -> int:
    """The nth roll of a die is the same in every game of a deal, whatever else has been rolled or played."""
    stream, faces, loaded = local(Stream), faces_left(game, rule), secrets.loaded
    stream.state, secrets.loaded = stream_key(secrets.dice ^ rule.dice_key, game.ledger.dice.rolls[rule.dice]), 0
    return loaded - 1 if loaded else nth_bit(faces, below(stream, popcount(faces)))


@kernel
def shuffle_back(game: Game, secrets: Secrets, kind: int) -> None:
    """Put a tile anywhere in the deck, and leave the others in order."""
    bury(secrets, kind, 0, game.now.left - game.now.in_hands)
    game.now.left += 1
    game.unseen[kind] += 1


@kernel
def goes_before(rules: Rules, task: int, other: int) -> bool:
    """Of two tasks, the one with more points has the first right to a feature, and then the earlier row."""
    points, other_points = rules.tasks[task].points, rules.tasks[other].points
    return points > other_points or (points == other_points and task < other)


@kernel
def take_task(hand: Hand, rules: Rules, task: int) -> None:
    place = hand.size
    while place > 0 and goes_before(rules, task, hand.tasks[place - 1]):
        hand.tasks[place], hand.done[place] = hand.tasks[place - 1], hand.done[place - 1]
        place -= 1
    hand.tasks[place], hand.done[place] = task, False
    hand.held[task] = True
    hand.size += 1


@kernel
def _holds(hand: Hand, task: int) -> bool:
    found = False
    for place in range(hand.size):
        found |= hand.tasks[place] == task
    return found


@kernel
def next_task(secrets: Secrets, rules: Rules, team: int, points: int) -> int:
    """The first task of these points in the team's deck that it has never held; with one deck, nor the other holds."""
    for place in range(rules.task_count):
        task = secrets.task_order[team][place]
        gone = secrets.hands[team].held[task] or (rules.one_deck and _holds(secrets.hands[1 - team], task))
        if rules.tasks[task].points == points and not gone:
            return task
    return NONE


@kernel
def shuffle_tasks(secrets: Secrets, rules: Rules, team: int, key: int) -> None:
    for task in range(rules.task_count):
        secrets.keys[task] = mix(stream_key(key, HANDS + team) ^ rules.tasks[task].key) & -128 | task
    for task in range(rules.task_count):
        earlier = 0
        for other in range(rules.task_count):
            earlier += secrets.keys[other] < secrets.keys[task]
        secrets.task_order[team][earlier] = task


@kernel
def deal_hands(secrets: Secrets, rules: Rules, key: int) -> None:
    clear(secrets.hands[0])
    clear(secrets.hands[1])
    for team in range(2):
        shuffle_tasks(secrets, rules, team, key)
        for place in range(rules.hand_size):
            take_task(secrets.hands[team], rules, next_task(secrets, rules, team, rules.hand[place]))


@kernel
def deal_unseen(game: Game, secrets: Secrets, rules: Rules, hand: Hand, key: int) -> None:
    """Make up secrets that agree with what the deciding seat knows: the table, and its own hand."""
    secrets.shuffles.state, secrets.dice, secrets.loaded = stream_key(key, SHUFFLES), stream_key(key, DICE), 0
    size = 0
    for pile in range(rules.pile_count - 1, -1, -1):
        bottom = size
        for index in range(rules.copy_count):
            kind = rules.copies[index].kind
            if rules.copies[index].pile == pile and (index == 0 or rules.copies[index - 1].kind != kind):
                for _ in range(game.unseen[kind]):
                    place = bottom + below(secrets.shuffles, size - bottom + 1)
                    secrets.deck[size] = secrets.deck[place]
                    secrets.deck[place] = kind
                    size += 1
    for seat in range(game.players):
        for index in range(game.seats[seat].hand):
            size -= 1
            secrets.tiles[seat][index] = secrets.deck[size]
    if rules.teams:
        own = game.now.decider & 1
        shuffle_tasks(secrets, rules, 0, key)
        shuffle_tasks(secrets, rules, 1, key)
        secrets.hands[own] = hand
        _deal_around_shown_tasks(game, secrets, rules, 1 - own)


@kernel
def _deal_around_shown_tasks(game: Game, secrets: Secrets, rules: Rules, team: int) -> None:
    hand, shown = secrets.hands[team], game.teams[team]
    clear(hand)
    for index in range(shown.done_count):
        take_task(hand, rules, shown.done[index])
    for place in range(hand.size):
        hand.done[place] = True
    for place in range(rules.hand_size):
        lacking = 0
        for other in range(rules.hand_size):
            lacking += rules.hand[other] == rules.hand[place]
        for other in range(hand.size):
            lacking -= rules.tasks[hand.tasks[other]].points == rules.hand[place]
        if lacking > 0:
            take_task(hand, rules, next_task(secrets, rules, team, rules.hand[place]))

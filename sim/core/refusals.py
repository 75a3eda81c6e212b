"""Every reason to refuse a move. The compiled code returns the number, and `REASONS` words it."""

REASONS: dict[int, str] = {}


def _reason(text: str) -> int:
    REASONS[len(REASONS) + 1] = text
    return len(REASONS)


LEGAL = 0
GAME_OVER = _reason("the game is over")
WRONG_STEP = _reason("that is not the decision at hand")
NO_SUCH_THING = _reason("the move names something that is not there")
NOT_TOUCHING = _reason("the cell is not an empty one beside the map")
MISMATCH = _reason("a side does not match its neighbour")
OFF_RIVER = _reason("a river tile must continue the river, and two bends in a row may not turn the same way")
NO_FIGURE = _reason("the player has no such figure at home")
WRONG_FIGURE = _reason("that figure cannot stand there")
NO_SUCH_SPOT = _reason("the tile has no such spot")
OCCUPIED_SPOT = _reason("the feature is occupied")
BARRED = _reason("this seat is barred from that")
FIGURE_USED = _reason("the claim took the place of this turn's figure")
MUST_JOIN = _reason("after joining is bought, a meeple must go on an occupied feature that the action allows")
NOT_RECALLABLE = _reason("that is no figure of the player's that can be taken back")
BLOCK_FULL = _reason("a figure cannot be recalled in the turn that completes it")
NOT_ON_SALE = _reason("the action is not on sale")
SECOND_PURCHASE = _reason("only one action may be bought in a turn")
LIMIT_REACHED = _reason("this action has been bought as often as it may")
TOO_DEAR = _reason("the player cannot pay the price")
ALREADY_DRAWN = _reason("it can be bought only before the turn's first draw")
NO_TILE_IN_HAND = _reason("it can be bought only with a tile in hand that fits")
RIVER_TURN = _reason("it cannot be bought in a turn that draws a river tile")
TOO_FEW_TILES = _reason("too few tiles are left")
RIVER_TILE = _reason("river tiles are never rotated or moved")
FINISHED_OBJECT = _reason("the tile is part of a finished object")
THEIR_OBJECT = _reason("the tile is part of an object that holds a figure of the other team")
SAME_SIDES = _reason("a rotation must change the terrain of a side")
NO_FREE_SIDE = _reason("the tile has no free side")
FIGURE_ON_TILE = _reason("a figure stands on the tile")
SPLITS_MAP = _reason("lifting the tile would split the map")
HARMS_FARMER = _reason("a farmer of the other team would lose a finished city")
NOT_FOR_THAT = _reason("the action cannot be used on that")
ALREADY_FINISHED = _reason("it is finished already")
NOTHING_TO_JOIN = _reason("the tile in hand can join no occupied feature")
NOT_AN_OPEN_TASK = _reason("that is no unfulfilled task of the team")
NO_TASK_LEFT = _reason("the team has held every task of those points")
WRONG_NEW_TASK = _reason("the new task must have the same points, and be one that the team has never held")
NO_ROOM = _reason("a river tile must continue the river, and each end that it leaves open needs five empty cells")
TOO_MANY_NEAR = _reason("a marking would have more near it than its max_near allows")
TOO_FEW_NEAR = _reason("a marking would have less near it than its min_near asks for")
JOINS_FOES = _reason("the tile would join markings that may never be in one feature")
NOT_A_SECOND = _reason("that figure cannot follow another")
NOT_CALLED = _reason("the rule does not let that figure be sent home")
MUST_CHOOSE = _reason("the rule leaves a choice, but it may not be declined")
OFF_LIMITS = (MISMATCH, OFF_RIVER, NO_ROOM, TOO_MANY_NEAR, TOO_FEW_NEAR, JOINS_FOES)  # about the tile, not the figure

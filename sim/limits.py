"""The capacities that the compiled records are sized for. Loading refuses rules beyond them.

Those that only play can reach end the game with an error: see `sim.core.breaches`.
"""

MIN_PLAYERS = 2
MAX_PLAYERS = 6
MAX_TILES = 640  # copies in one rule set, and also kinds of tile
MAX_SEGMENTS = 14  # on one tile
MAX_ITEMS = 24  # markings on one tile
MAX_TERRAINS = 14
MAX_MARKINGS = 60
MAX_ROLES = 44
MAX_STAGES = 3  # of one role
MAX_FIGURE_KINDS = 14
MAX_FIGURES = 30  # of one player
MAX_STRENGTH = 8  # of one figure
MAX_TASKS = 100
MAX_HAND = 8
MAX_SHAPE_TILES = 16
MAX_ACTIONS = 32
MAX_DRAWN = 8  # tiles seen by one draw action
MAX_POINTS = 1000  # any rate, bonus, price or threshold, of either sign
MAX_RULES = 48
MAX_TOKENS = 16  # kinds
MAX_SCALE = 32  # steps of a token's scale
MAX_COUNTS = 512  # in the words beyond a plain role's, all told
MAX_PATTERN = 15  # rows and columns
MAX_NEAR_LIMITS = 32
MAX_FACTOR = 64  # also of all the factors on a feature together
MAX_RULE_POINTS = 10**7  # that one source pays one player in a game; also tokens held, and things counted
MAX_CALLS = 4096  # places at which rules are waiting to be carried out
MAX_SKIPS = 9  # lost turns that one player has waiting
MAX_PIECE_KINDS = 8
MAX_PILES = 1024  # places with pieces on the map
MAX_PILE = 10_000  # pieces in one place
MAX_STEPS = 100  # of one walk
MAX_FACES = 60  # of a die, or things in a bag
MAX_BAGS = 8
MAX_HELD_KINDS = 8  # of tile, which the players hold from the start
MAX_OPTIONS = 2**14  # of one choice that a rule gives
MAX_TASK_SCORINGS = 63  # in one turn of a team game

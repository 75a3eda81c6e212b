"""The capacities that the compiled records are sized for. Loading refuses rules beyond them."""

MIN_PLAYERS = 2
MAX_PLAYERS = 6
MAX_TILES = 640  # copies in one rule set, and also kinds of tile
MAX_SEGMENTS = 14  # on one tile
MAX_ITEMS = 24  # markings on one tile
MAX_TERRAINS = 14
MAX_MARKINGS = 60
MAX_ROLES = 44
MAX_STAGES = 3  # of one role
MAX_FIGURE_KINDS = 8
MAX_FIGURES = 30  # of one player
MAX_STRENGTH = 8  # of one figure
MAX_TASKS = 100
MAX_HAND = 8
MAX_SHAPE_TILES = 16
MAX_ACTIONS = 32
MAX_DRAWN = 8  # tiles seen by one draw action
MAX_POINTS = 1000  # any rate, bonus, price or threshold, of either sign

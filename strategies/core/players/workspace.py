"""Working space for whoever is deciding. It holds no secrets, and serves one rule set."""

from sim.core.jit import F64, I64, Flag, Record
from sim.core.listing import Moves
from sim.core.state import Game, Secrets
from strategies.core.buying.buyer import Buyer
from strategies.core.choosing.from_scratch import Scratch
from strategies.core.choosing.placements import Chooser
from strategies.core.choosing.ranking import Ranking
from strategies.core.mind import Mind


class Workspace(Record):
    chooser: Chooser  # first, so that it starts on a cache line
    wanted: I64  # how many moves beside the best a decider is to leave in `choice`
    appraising: Flag  # it is to leave the position's value too, with its best move made
    value: F64
    explained: I64  # 1 + a move: it is only to leave the learned function's inputs after that one
    choice: Ranking
    buyer: Buyer
    scratch: Scratch
    found: Moves
    spare: Game
    stand_in: Mind  # for `search`: who plays every seat of a simulation, on this table with these made-up secrets
    sandbox: Game
    guess: Secrets

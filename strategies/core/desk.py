"""Working space for whoever is deciding. It holds no secrets, and serves one rule set."""

from sim.core.jit import I64, Record
from sim.core.listing import Moves
from sim.core.state import Game
from strategies.core.outlook import Outlook


class Desk(Record):
    wanted: I64  # how many moves beside the best a decider is to leave in `outlook.ranking`
    found: Moves
    spare: Game
    outlook: Outlook

"""Working space for whoever is deciding. It holds no secrets, and nothing in it outlasts a decision but caches."""

from sim.core.jit import Record
from sim.core.listing import Moves
from sim.core.state import Game


class Desk(Record):
    found: Moves
    spare: Game

"""Game records: reading them, and playing them again. `Game.record` writes them."""

from sim.records.files import read
from sim.records.form import Record, parse
from sim.records.replaying import Difference, Verdict, replay, verify

__all__ = ["Difference", "Record", "Verdict", "parse", "read", "replay", "verify"]

"""What a worker is sent, and what it sends back. A job carries all that it needs, so workers share no disk."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from analysis.storage.store import Schema, encode
from strategies import batch
from strategies.lineup import Match
from strategies.plugins import PluginFailure


@dataclass(frozen=True)
class Job:
    match: Match
    seed: int
    deals: range

    @property
    def games(self) -> int:
        return len(self.deals) * self.match.seatings

    def rows(self) -> pl.DataFrame:
        return batch.play(self.match, self.seed, self.deals.start, len(self.deals))

    def run(self) -> Any:
        """What a pool's worker does. A subclass may return anything that can be pickled."""
        return self.rows()

    def __str__(self) -> str:
        return f"deals {self.deals.start} to {self.deals.stop - 1}"


@dataclass(frozen=True)
class ShardJob(Job):
    """Returns a finished Parquet file, which leaves the coordinator only the writing."""

    key: str
    variant: str
    numbers: range
    schema: Schema

    def run(self) -> bytes:
        try:
            rows = self.rows()
        except PluginFailure as failure:
            failure.game = self.numbers[failure.deal * self.match.seatings + failure.seating]
            raise
        place = pl.col("deal") * self.match.seatings + pl.col("seating")
        game = self.numbers.start + self.numbers.step * place
        return encode(rows.with_columns(game=game, variant=pl.lit(self.variant)), self.schema)

    def __str__(self) -> str:
        return f"the shard of {super().__str__()}" + (f" of {self.variant!r}" if self.variant else "")


def columns(match: Match) -> dict[str, pl.DataType]:
    """The columns that a match's stored rows fill."""
    return {"game": pl.Int64(), "variant": pl.String(), **batch.schema(match)}

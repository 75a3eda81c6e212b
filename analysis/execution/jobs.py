"""What a worker is sent, and what it sends back. A job carries all that it needs, so workers share no disk."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import polars as pl

from analysis.spec.plan import Sampler
from analysis.storage.store import Schema, encode
from strategies import batch
from strategies.lineup import Match
from strategies.plugins import PluginFailure

Results = Generator[tuple[int, Any], None, None]  # each job's place in the list, and what it returned


@dataclass(frozen=True)
class Job:
    match: Match
    seed: int
    deals: range

    @property
    def games(self) -> int:
        return len(self.deals) * self.match.seatings

    @property
    def seconds(self) -> float:
        """Nominal CPU time."""
        return self.games * batch.cost(self.match)

    @property
    def kind(self) -> object:
        """Jobs of one match and kind need the same machine code."""
        return type(self)

    def prepare(self, on_compile: Callable[[], None] = lambda: None) -> None:
        batch.prepare(self.match, on_compile)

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
        return encode(self._labelled(rows).with_columns(game=game), self.schema)

    def _labelled(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(variant=pl.lit(self.variant), players=len(self.match.players))

    def __str__(self) -> str:
        return f"the shard of {super().__str__()}" + (f" of {self.variant!r}" if self.variant else "")


@dataclass(frozen=True)
class SampleJob(ShardJob):
    sampler: Sampler

    @property
    def games(self) -> int:
        return round(len(self.deals) * self.sampler.games(self.match))

    @property
    def kind(self) -> object:
        return self.sampler

    def prepare(self, on_compile: Callable[[], None] = lambda: None) -> None:
        self.sampler.prepare(self.match, on_compile)

    def run(self) -> bytes:
        rows = self.sampler.rows(self.match, self.seed, self.deals)
        return encode(self._labelled(rows), self.schema)


def columns(match: Match, sampler: Sampler | None = None) -> dict[str, pl.DataType]:
    """The columns that a match's stored rows fill."""
    own = sampler.columns(match) if sampler else {"game": pl.Int64(), **batch.schema(match)}
    return {"variant": pl.String(), "players": pl.Int8(), **own}

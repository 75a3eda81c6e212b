"""A run's games on disk: Parquet shards, each a range of one arm's deals.

A shard's name holds its arm, its range and a checksum, so the folder is its own index: whatever is missing or
damaged is simply still to be played.
"""

import io
import re
import zlib
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
import pyarrow.parquet as pq

from analysis.files import UNFINISHED, write_whole
from analysis.spec.manifest import Manifest
from analysis.spec.plan import GAMES
from strategies.rows import MOVES

SET_ASIDE = "set-aside"  # shards that are no part of the run as it now stands
LEADING = ("game", "deal", "variant", "players", "seating", "seat", "entry", "strategy", "score", "win")
ENCODINGS = {  # of the columns that a dictionary would not serve
    "game": "DELTA_BINARY_PACKED",
    "deal": "DELTA_BINARY_PACKED",
    "moves_hash": "PLAIN",
    MOVES: "DELTA_LENGTH_BYTE_ARRAY",
}

Schema = Mapping[str, pl.DataType]
Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)

_NAME = re.compile(r"\d+-(?P<key>[0-9a-f]+)-(?P<first>\d+)-(?P<stop>\d+)-(?P<checksum>[0-9a-f]{8})\.parquet")
_FIRST = attrgetter("first")


def united(schemas: Iterable[Schema]) -> dict[str, pl.DataType]:
    """All the columns, in an order that does not depend on the order of the schemas."""
    columns = {name: kind for schema in schemas for name, kind in schema.items()}
    rest = sorted(columns.keys() - set(LEADING), key=lambda name: (not name.startswith("points_"), name))
    return {name: columns[name] for name in (*LEADING, *rest) if name in columns}


def conform(rows: Frame, schema: Schema) -> Frame:
    """Give rows exactly these columns, with nulls for those that they lack."""
    held = rows.collect_schema()
    if not held:  # nulls alone would make a row
        return type(rows)(schema=schema)
    return rows.select(
        (pl.col(name) if name in held else pl.lit(None)).cast(kind).alias(name) for name, kind in schema.items()
    )


def encode(rows: pl.DataFrame, schema: Schema) -> bytes:
    """With Arrow's writer, which packs the moves in half the time that polars takes."""
    table, buffer = conform(rows, schema).to_arrow(), io.BytesIO()
    encodings = {name: way for name, way in ENCODINGS.items() if name in schema}
    repeated = [name + ".list.element" * kind.is_nested() for name, kind in schema.items() if name not in encodings]
    pq.write_table(
        table,
        buffer,
        compression="zstd",
        compression_level=1,
        use_dictionary=repeated,
        column_encoding=encodings,
        write_statistics=["game", "deal", "variant"],
    )
    return buffer.getvalue()


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


@dataclass(frozen=True)
class Shard:
    path: Path
    first: int
    stop: int
    columns: tuple[str, ...]


class Store:
    """The shards of one room. Opening checks them all and changes nothing; only the holder of the lock may write."""

    def __init__(self, folder: Path, manifest: Manifest, room: str = GAMES) -> None:
        self.room = room
        self.folder = folder
        self.manifest = manifest
        self.schema: dict[str, pl.DataType] = {}
        self.damaged: list[Path] = []
        self.strangers: list[Path] = []  # not of this run, or holding deals that another shard holds
        self._shards: dict[str, list[Shard]] = defaultdict(list)
        for place in (room, SET_ASIDE):
            for path in sorted((folder / place).glob("*.parquet")):
                self._admit(path)

    def _admit(self, path: Path) -> None:
        name = _NAME.fullmatch(path.name)
        arm = self.manifest.arms.get(name["key"]) if name else None
        if not name or not arm or arm.room != self.room or self._overlaps(name):
            self.strangers += [path] * (path.parent.name == self.room)
            return
        data = path.read_bytes()
        if _checksum(data) != name["checksum"]:
            self.damaged.append(path)
            return
        schema = pl.read_parquet_schema(io.BytesIO(data))
        if tuple(schema) != tuple(self.schema):
            self.schema = united([schema, self.schema])
        self._enter(name["key"], Shard(path, int(name["first"]), int(name["stop"]), tuple(schema)))

    def _enter(self, key: str, shard: Shard) -> None:
        insort(self._shards[key], shard, key=_FIRST)

    def _overlaps(self, name: re.Match[str]) -> bool:
        shards = self._shards[name["key"]]
        earlier = bisect_left(shards, int(name["stop"]), key=_FIRST)
        return earlier > 0 and shards[earlier - 1].stop > int(name["first"])

    def shards(self, key: str) -> list[Shard]:
        """In the order of their deals."""
        return list(self._shards[key])

    def held(self, key: str, deals: int) -> int:
        """How many of the arm's first deals are stored."""
        return sum(max(0, min(shard.stop, deals) - shard.first) for shard in self._shards[key])

    def missing(self, key: str, deals: int) -> Iterator[range]:
        """The chunks, or what is left of them, that the arm's first deals still lack."""
        chunk = self.manifest.arms[key].chunk
        first = 0
        for start, stop in [*((shard.first, shard.stop) for shard in self.shards(key)), (deals, deals)]:
            while first < min(start, deals):
                end = min(start, deals, (first // chunk + 1) * chunk)
                yield range(first, end)
                first = end
            first = stop

    def scan(self, key: str, deals: int) -> pl.LazyFrame:
        shards = [shard for shard in self.shards(key) if shard.first < deals]
        rows = self._scan(shards)
        return rows.filter(pl.col("deal") < deals) if shards and shards[-1].stop > deals else rows

    def scan_all(self) -> pl.LazyFrame:
        return self.scan_arms(key for key, arm in self.manifest.arms.items() if not arm.superseded)

    def scan_arms(self, keys: Iterable[str]) -> pl.LazyFrame:
        return self._scan(sorted((shard for key in keys for shard in self._shards[key]), key=lambda s: s.path.name))

    def _scan(self, shards: list[Shard]) -> pl.LazyFrame:
        """Without the moves, which are most of a shard and are read a game at a time."""
        paths = [shard.path.absolute() for shard in shards]
        options: dict[str, Any] = {"glob": False, "hive_partitioning": False, "missing_columns": "insert"}
        rows = pl.scan_parquet(paths, schema=self.schema, **options) if paths else pl.LazyFrame(schema=self.schema)
        return rows.drop(MOVES, strict=False)

    def add(self, key: str, deals: range, data: bytes) -> None:
        """Store rows that were encoded with the store's schema."""
        slot = self.manifest.arms[key].slot
        path = self._room(key) / f"{slot:06}-{key}-{deals.start:09}-{deals.stop:09}-{_checksum(data)}.parquet"
        write_whole(path, data)
        self._enter(key, Shard(path, deals.start, deals.stop, tuple(self.schema)))

    def _room(self, key: str) -> Path:
        room = self.folder / (SET_ASIDE if self.manifest.arms[key].superseded else self.room)
        room.mkdir(exist_ok=True)
        return room

    def widen(self, schemas: Iterable[Schema]) -> None:
        """Keep one schema for all shards. Those written before a column was needed are written again with it."""
        self.schema = united([*schemas, self.schema])
        columns = tuple(self.schema)
        for key, shards in self._shards.items():
            for shard in [shard for shard in shards if shard.columns != columns]:
                seats = len(self.manifest.arms[key].match.players)
                rows = pl.read_parquet(shard.path.read_bytes()).with_columns(players=seats)
                self.add(key, range(shard.first, shard.stop), encode(rows, self.schema))
                shard.path.unlink()
                shards.remove(shard)

    def shelve(self, key: str, superseded: bool) -> None:
        """Move an arm's shards out of the run's games, or back."""
        self.manifest.arms[key].superseded = superseded
        for place, shard in enumerate(self._shards[key]):
            if shard.path.parent.name != (SET_ASIDE if superseded else self.room):
                self._shards[key][place] = replace(shard, path=shard.path.replace(self._room(key) / shard.path.name))

    def tidy(self) -> None:
        """Remove what a crash or a fault left, and move aside what does not belong."""
        for path in [*self.damaged, *self.folder.glob(f"{self.room}/.*.parquet{UNFINISHED}")]:
            path.unlink()
        for path in self.strangers:
            (self.folder / SET_ASIDE).mkdir(exist_ok=True)
            path.replace(self.folder / SET_ASIDE / path.name)
        self.damaged, self.strangers = [], []
        for key, arm in self.manifest.arms.items():
            if arm.room == self.room:
                self.shelve(key, arm.superseded)

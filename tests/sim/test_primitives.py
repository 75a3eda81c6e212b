"""The operations on rows give the same in machine code as in their plain Python twins."""

import random
from typing import Annotated

from sim.core.jit import (
    F64,
    I16,
    I64,
    Entry,
    Flag,
    Record,
    Row,
    clear_front,
    copy_whole,
    differing,
    greatest,
    look_up,
    matching,
    one_if,
)


class Bench(Record):
    table: Annotated[Row[I16], 40]
    other: Annotated[Row[I16], 40]
    places: Annotated[Row[I16], 16]
    found: Annotated[Row[I16], 16]
    words: Annotated[Row[I64], 40]
    most: I64
    start: I64
    changed: Flag
    alike: I64
    unlike: I64
    factor: F64


def use_each(bench: Bench) -> int:
    bench.changed = look_up(bench.found, bench.table, bench.places)
    bench.alike, bench.unlike = matching(bench.found, 2), differing(bench.table, bench.other, bench.start)
    bench.factor = one_if(bench.start > 12)
    copy_whole(bench.other, bench.start, bench.found)
    bench.most = greatest(bench.words, bench.start)
    clear_front(bench.words, bench.start)
    return 0


def test_compiled_and_plain_agree():
    chance, compiled = random.Random(1), Entry(use_each, cached=False)
    for _ in range(200):
        plain = Bench(start=chance.randrange(25))
        plain.table[:], plain.other[:] = (chance.choices(range(-1, 4), k=40) for _ in range(2))
        plain.places[:] = chance.choices(range(40), k=16)
        plain.words[:] = [chance.getrandbits(64) - 2**63 for _ in range(40)]
        twin = Bench.from_buffer_copy(plain)
        for first_time in (True, False):
            use_each(plain)
            compiled(twin)
            assert bytes(twin) == bytes(plain)
            assert plain.changed == (first_time and any(plain.found))


def progress_with(element):
    class Progress(Record):
        drawn: Annotated[Row[element], 8]

    def second(progress: Progress) -> int:
        return progress.drawn[1]

    return Progress, second


def test_records_of_one_name_keep_their_own_rows():
    for element in (I16, I64):
        record, second = progress_with(element)
        progress = record()
        progress.drawn[1] = 7
        assert Entry(second, cached=False)(progress) == 7

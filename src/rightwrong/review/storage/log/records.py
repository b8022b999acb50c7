"""Define a step as the review file holds it: text columns, and a packed entry for each edited row."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64

from rightwrong.review.identity.file_version import KEY, KeyArray
from rightwrong.review.model.steps import StepKind

ENTRY = np.dtype([("key", KEY), ("text", "<i4"), ("label", "<i4"), ("version", "u1")])
"""After the key come positions in the edit's texts, and in the step's `labels` and `versions`."""
COMPRESS_FROM = 64


class StepRecord(NamedTuple):
    """One row of the `steps` table, with its columns in their order."""

    id: str
    kind: str
    time: str
    how: str
    model: str | None
    reviewer: str | None
    detail: str
    row_ids: str
    entries: bytes

    def checksum(self) -> str:
        step, kind, time, how, model, reviewer, detail, row_ids, entries = self
        text = f"{step}\n{kind}\n{time}\n{how}\n{model or ''}\n{reviewer or ''}\n{detail}\n{row_ids}"
        digest = xxh3_64(text.encode())
        digest.update(entries)  # apart, since copying many entries costs more than hashing them
        return digest.hexdigest()


def pack_entries(entries: KeyArray) -> bytes:
    content = entries.view(np.uint8).data
    return bytes(content if len(entries) < COMPRESS_FROM else pa.compress(content, "zstd"))


def unpack_entries(records: Sequence[StepRecord], sizes: Sequence[int]) -> KeyArray:
    """The entries of some records end to end. `sizes` has how many each should hold."""
    pieces = [
        record.entries
        if size < COMPRESS_FROM
        else pa.decompress(record.entries, size * ENTRY.itemsize, "zstd")
        for record, size in zip(records, sizes, strict=True)
    ]
    if list(map(len, pieces)) != [size * ENTRY.itemsize for size in sizes]:
        raise ValueError("its keys are not those of its edits")
    return np.frombuffer(pieces[0] if len(pieces) == 1 else b"".join(pieces), ENTRY)


def reachable(kinds: Sequence[str]) -> tuple[list[int], int]:
    """Of a log's steps, the places of those that undo and redo can still reach, and how many are in force."""
    places: list[int] = []
    done, undoing = 0, {StepKind.UNDO.value: -1, StepKind.REDO.value: 1}
    turns = [place for place, kind in enumerate(kinds) if kind in undoing]
    for previous, turn in pairwise([-1, *turns, len(kinds)]):
        if new_steps := range(previous + 1, turn):
            places[done:] = new_steps
            done = len(places)
        if turn < len(kinds):
            done += undoing[kinds[turn]]
            if not 0 <= done <= len(places):
                raise ValueError(f"there is nothing to {kinds[turn]}")
    return places, done

"""Read the `steps` table, and check every step's number and checksum."""

import sqlite3
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike
from xxhash import xxh3_64_hexdigest

from rightwrong.dataset.arrow import text_scalar, to_numpy
from rightwrong.review.storage.log.records import StepRecord
from rightwrong.review.storage.log.step_log import StepLog

_SMALL_STEP_BYTES = 4096
"""A file with more than this for each step holds few or large ones, which are read faster one by one."""
_MOST_JOINED_BYTES = 256 << 20
_BATCH = 4096
_SEPARATOR, _NULL = "\x1f", "\x1e"
_NULLABLE = ("model", "reviewer")
_TEXTS = StepRecord._fields[:-1]


def read_steps(connection: sqlite3.Connection, count: int, file_bytes: int) -> StepLog:
    """Read `count` steps. Raises ValueError for the first that is damaged."""
    if file_bytes <= min(count * _SMALL_STEP_BYTES, _MOST_JOINED_BYTES):
        # The other way names a damaged step, and reads a model's or person's name that holds the separator.
        with suppress(ValueError):
            return read_by_column(connection, count)
    return read_by_row(connection)


def read_by_row(connection: sqlite3.Connection) -> StepLog:
    log = StepLog()
    for place, row in enumerate(connection.execute("SELECT * FROM steps ORDER BY number"), 1):
        record = StepRecord._make(row[1:-1])
        if row[0] != place or row[-1] != record.checksum():
            raise ValueError(f"step {place} is not as it was written")
        log.append(record)
    return log


def read_by_column(connection: sqlite3.Connection, count: int) -> StepLog:
    """Have SQLite join each column into one value, which spares a Python object for every cell."""
    cells = (f"ifnull({name}, '{_NULL}')" if name in _NULLABLE else name for name in _TEXTS)
    parted = [f"{cell}, '{_SEPARATOR}'" for cell in ("number", "length(entries)", *cells)]
    joins = (f"CAST(group_concat({own}) AS BLOB)" for own in (*parted, "entries, ''", "checksum, ''"))
    *joined, packed, checksums = connection.execute(f"SELECT {', '.join(joins)} FROM steps").fetchone()
    numbers, lengths, *texts = (_split(own or b"", count) for own in joined)
    # SQLite promises no order within group_concat.
    if not np.array_equal(to_numpy(numbers.cast(pa.int64())), np.arange(1, count + 1)):
        raise ValueError("the steps are not in order")
    for field in map(_TEXTS.index, _NULLABLE):
        is_null = pc.equal(texts[field], text_scalar(_NULL))
        texts[field] = pc.if_else(is_null, text_scalar(None), texts[field])
    columns = [*texts, _cut(packed or b"", to_numpy(lengths.cast(pa.int32())))]
    batches = ([column[start : start + _BATCH] for column in columns] for start in range(0, count, _BATCH))
    if "".join(map(_checksums, batches)).encode() != checksums:
        raise ValueError("a step is not as it was written")
    return StepLog(columns=columns)


def _split(joined: bytes, count: int) -> pa.Array:
    texts = pc.split_pattern(_cut(joined, [len(joined)]).cast(pa.string()), _SEPARATOR).values
    if len(texts) != count:
        raise ValueError("a column does not have one text for each step")
    return texts


def _cut(content: bytes, lengths: ArrayLike) -> pa.Array:
    """View some bytes as an array of values with these lengths."""
    starts = np.append([0], np.cumsum(lengths)).astype(np.int32)
    buffers = [None, pa.py_buffer(starts), pa.py_buffer(content)]
    values = pa.Array.from_buffers(pa.binary(), len(starts) - 1, buffers)
    values.validate(full=True)
    return values


def _checksums(columns: list[pa.Array]) -> str:
    """What `StepRecord.checksum` gives for each step, end to end."""
    *texts, entries = columns
    lines = pc.binary_join_element_wise(*texts, text_scalar("\n"), null_handling="replace")
    whole = pc.binary_join_element_wise(lines.cast(entries.type), entries, text_scalar("", entries))
    return "".join(map(xxh3_64_hexdigest, whole.to_pylist()))

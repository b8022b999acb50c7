"""Give equal ids equal integer codes, quickly enough for millions of rows."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rightwrong.dataset.arrow import Cells, chunked, text_scalar, to_mask, to_numpy
from rightwrong.dataset.cells import encode, is_text, take
from rightwrong.reading.formats.common.cell_values import end_to_end
from rightwrong.support.array_types import MISSING, THREADED_ROWS, Ints, Mask, blocks
from rightwrong.support.threads import for_each

_LONGEST_SORTED = 48
_MOST_SPREAD = 4
"""Numbers that span at most this many times their count are their own codes."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def encode_ids(*columns: Cells) -> Ints:
    """Code the columns end to end, with equal small codes for equal ids and MISSING for none."""
    if all(pa.types.is_signed_integer(column.type) for column in columns):
        ends = [end for own in columns for end in pc.min_max(own).as_py().values() if end is not None]
        if ends and max(ends) - min(ends) < min(_MOST_SPREAD * sum(map(len, columns)), 2**31 - 2):
            return _counted_from(min(ends), columns)
        return _encode_by_sorting(end_to_end(columns), 1) if ends else encode(end_to_end(columns))[0]
    ids = end_to_end(columns)
    longest = pc.max(pc.binary_length(ids)).as_py() if is_text(ids.type) else None
    if not longest or longest > _LONGEST_SORTED:
        return encode(ids)[0]
    return _encode_by_sorting(ids, -(-longest // 8))


def _in_blocks(columns: Sequence[Cells]) -> Iterator[tuple[slice, pa.Array]]:
    """Yield the cells of some columns end to end, a few at a time, with their rows."""
    start = 0
    for chunk in (chunk for column in columns for chunk in chunked(column).chunks):
        for rows in blocks(len(chunk)):
            yield slice(start + rows.start, start + rows.stop), chunk[rows]
        start += len(chunk)


def _counted_from(lowest: int, columns: Sequence[Cells]) -> Ints:
    codes = np.empty(sum(map(len, columns)), np.int32)

    def fill(rows: slice, ids: pa.Array) -> None:
        codes[rows] = to_numpy(ids) - np.int64(lowest)
        if ids.null_count:
            codes[rows][to_mask(ids.is_null())] = MISSING

    _for_each_block(fill, *columns)
    return codes


def _encode_by_sorting(ids: pa.ChunkedArray, width: int) -> Ints:
    """Code ids that fit in `width` 64-bit words.

    A hash table of millions of ids misses the processor's cache at every step. Sorting their hashes is
    several times faster, and the rows that share a hash are then compared byte for byte.
    """
    codes, is_first = _group_by_hash(ids, width)
    if len(again := _colliding_rows(ids, width, codes, is_first)):
        codes[again] = codes.max() + 1 + encode(take(ids, again))[0]
    if ids.null_count:
        codes[to_mask(ids.is_null())] = MISSING
    return codes


def _group_by_hash(ids: pa.ChunkedArray, width: int) -> tuple[Ints, Mask]:
    """Return a code for each row's hash, and mark the first row that has each code."""
    row_bits = np.uint64(len(ids).bit_length())
    keys = np.empty(len(ids), np.uint64)  # the hash, and in the lowest bits the row

    def hash_block(rows: slice, block: pa.Array) -> None:
        own = np.zeros(len(block), np.uint64)
        for word in _as_words(block, width).T:
            own ^= word
            own *= _MIXER
            own ^= own >> np.uint64(32)
        own *= _MIXER
        keys[rows] = (own >> row_bits << row_bits) | np.arange(rows.start, rows.stop, dtype=np.uint64)

    _for_each_block(hash_block, ids)
    keys.sort()
    codes, is_first, count = np.empty(len(ids), np.int32), np.zeros(len(ids), np.bool_), 0
    for rows in blocks(len(ids)):
        hashes = keys[rows] >> row_bits
        order = (keys[rows] - (hashes << row_bits)).astype(np.intp)
        carries_on = rows.start > 0 and hashes[0] == keys[rows.start - 1] >> row_bits
        is_new = np.append([not carries_on], hashes[1:] != hashes[:-1])
        codes[order] = np.cumsum(is_new, dtype=np.int32) + (count - 1)
        is_first[order[is_new]] = True
        count += int(np.count_nonzero(is_new))
    return codes, is_first


def _colliding_rows(ids: pa.ChunkedArray, width: int, codes: Ints, is_first: Mask) -> Ints:
    """Return the rows of every code that different ids share."""
    count = int(codes.max()) + 1
    first_words, colliding = np.empty((count, width), np.uint64), np.zeros(count, np.bool_)

    def keep_firsts(rows: slice, block: pa.Array) -> None:
        if (chosen := is_first[rows]).any():
            _whole(first_words)[codes[rows][chosen].astype(np.intp)] = _whole(_as_words(block, width))[chosen]

    def compare(rows: slice, block: pa.Array) -> None:
        if not is_first[rows].all():
            unequal = np.flatnonzero(first_words.take(codes[rows], axis=0) != _as_words(block, width))
            colliding[codes[rows][unequal // width]] = True

    _for_each_block(keep_firsts, ids)
    _for_each_block(compare, ids)
    return np.flatnonzero(colliding[codes]) if colliding.any() else np.empty(0, np.intp)


def _for_each_block(work: Callable[[slice, pa.Array], None], *columns: Cells) -> None:
    """Work on a few ids at a time, and on several threads if they are many."""
    threaded = sum(map(len, columns)) > THREADED_ROWS
    for_each(lambda block: work(*block), _in_blocks(columns), threaded)


def _as_words(ids: pa.Array, width: int) -> NDArray[np.uint64]:
    """Return a row of 64-bit words for each id: a number, or text padded with spaces."""
    if not is_text(ids.type):
        return to_numpy(ids).astype(np.int64).view(np.uint64).reshape(-1, 1)
    padded = pc.ascii_rpad(pc.coalesce(ids, text_scalar("", ids)), 8 * width)
    return np.frombuffer(padded.buffers()[2], np.uint64, width * len(ids)).reshape(-1, width)


def _whole(words: NDArray[np.uint64]) -> NDArray[np.void]:
    """View each row of words as one item, which NumPy moves far faster."""
    return words.view(f"V{8 * words.shape[1]}")[:, 0]


def first_repeat(codes: Ints) -> int | None:
    """Return the first row whose id another row has too."""
    seen = np.zeros(int(codes.max()) + 2, bool)
    for rows in blocks(len(codes)):
        seen[codes[rows].astype(np.intp)] = True
    if np.count_nonzero(seen[:-1]) == np.count_nonzero(codes != MISSING):
        return None
    ordered, repeated = np.sort(codes), np.zeros(len(seen), bool)
    repeated[ordered[1:][ordered[1:] == ordered[:-1]]] = True
    repeated[MISSING] = False
    return int(np.argmax(repeated[codes]))

"""Whole-column results from batches. Each equals what the same cells give in memory."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset import duck
from rightwrong.dataset.arrow import from_numpy, text_scalar, to_codes, to_numpy
from rightwrong.dataset.cells import as_numbers, encode, trimmed
from rightwrong.dataset.stored.cells import StoredCells
from rightwrong.errors import InputError
from rightwrong.support.array_types import MISSING, Floats, Ints, Mask
from rightwrong.support.formatting import one_line
from rightwrong.support.progress import Cancelled, Progress

_FIRST_LETTERS = 128


def scan_mask(cells: StoredCells, test: Callable[[pa.Array], Mask]) -> Mask:
    """Find the rows that pass a test."""
    return np.concatenate([np.empty(0, bool), *map(test, cells.batches())])


def scan_numbers(cells: StoredCells, decimal_comma: bool) -> Floats | None:
    """Convert cells as `as_numbers` does, and stop at the first batch that holds anything else."""
    if as_numbers(pa.nulls(0, cells.type)) is None:
        return None
    numbers, start = np.empty(len(cells)), 0
    for batch in cells.batches():
        if (own := as_numbers(batch, decimal_comma)) is None:
            return None
        numbers[start : (start := start + len(own))] = own
    return numbers


def scan_codes(batches: Iterable[pa.Array], rows: int, kind: pa.DataType) -> tuple[Ints, pa.Array]:
    """Encode cells as `encode` does, with the values in the order in which they first occur.

    A batch may come with a dictionary already.
    """
    codes, start = np.empty(rows, np.int32), 0
    distinct, spans = [], []
    for batch in batches:
        own, values = _own_codes(batch)
        codes[start : start + len(own)] = own
        spans.append(slice(start, start := start + len(own)))
        distinct.append(values.cast(kind))
    merged, values = encode(pa.chunked_array(distinct, kind))
    for span, end, own in zip(spans, np.cumsum(list(map(len, distinct))), distinct, strict=True):
        codes[span] = np.append(merged[end - len(own) : end], np.int32(MISSING)).take(codes[span])
    return codes, values


def _own_codes(batch: pa.Array) -> tuple[Ints, pa.Array]:
    if not pa.types.is_dictionary(batch.type):
        return encode(batch)
    codes, used = encode(batch.indices)
    return codes, batch.dictionary.take(used)


def scan_text_ranks(cells: StoredCells, progress: Progress) -> Floats:
    """Rank cells by their trimmed text in lower case, with NaN for an empty one.

    The first letters settle most long texts. Only those that they leave tied are sorted whole.
    """
    is_cut = np.zeros(len(cells), bool)

    def starts(rows: Ints, batch: pa.Array) -> pa.Array:
        texts = pc.utf8_slice_codeunits(trimmed(batch), 0, _FIRST_LETTERS)
        is_cut[rows] = to_codes(pc.utf8_length(texts)) == _FIRST_LETTERS
        return texts

    ranks = _dense_ranks(cells, starts, progress)
    if is_cut.any() and (is_tied := is_cut & (np.bincount(ranks) > 1)[ranks]).any():
        within = _dense_ranks(cells, lambda rows, batch: _only(is_tied[rows], trimmed(batch)), progress)
        filled = ranks > 0
        ranks[filled] = np.unique((ranks * (len(cells) + 1) + within)[filled], return_inverse=True)[1] + 1
    return np.where(ranks > 0, ranks, np.nan)


def _only(kept: Mask, texts: pa.Array) -> pa.Array:
    return pc.if_else(from_numpy(kept), texts, text_scalar(None, texts))


def _dense_ranks(
    cells: StoredCells, texts_of: Callable[[Ints, pa.Array], pa.Array], progress: Progress
) -> Ints:
    """Rank a text for each row from 1, and give 0 to a null. DuckDB spills the sort to disk."""
    schema = pa.schema([("row", pa.int64()), ("text", pa.large_binary())])
    failures: list[Exception] = []

    def numbered() -> Iterator[pa.RecordBatch]:
        start = 0
        try:
            for batch in cells.batches():
                progress.report("Sorting")
                rows = np.arange(start, start := start + len(batch), dtype=np.int64)
                texts = pc.utf8_lower(texts_of(rows, batch)).cast(pa.large_binary())
                yield pa.record_batch([from_numpy(rows), texts], schema=schema)
        except (InputError, Cancelled) as error:  # it would lose its type on the way through DuckDB
            failures.append(error)

    ranks = np.zeros(len(cells), np.int64)
    try:
        with duck.connect(progress) as connection:
            connection.register("cells", pa.RecordBatchReader.from_batches(schema, numbered()))
            query = "select row, dense_rank() over (order by text) from cells where text is not null"
            for batch in connection.sql(query).to_arrow_reader():
                progress.report("Sorting")
                ranks[to_numpy(batch.column(0))] = to_numpy(batch.column(1))
    except duck.QueryFailed as error:
        raise InputError(
            f"The rows cannot be sorted ({one_line(str(error), 120)}). "
            "Free some disk space, or sort by another column."
        ) from None
    if failures:
        raise failures[0]
    return ranks

"""Hold a log's records. Those that were read together stay Arrow columns, so that a long log is cheap."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, overload

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from rightwrong.dataset.arrow import from_numpy, text_buffers, to_numpy
from rightwrong.review.identity.file_version import KeyArray
from rightwrong.review.model.history import CodedField
from rightwrong.review.storage.log.records import COMPRESS_FROM, ENTRY, StepRecord, unpack_entries
from rightwrong.support.array_types import Ints

_BATCH = 1024


class StepLog(Sequence[StepRecord]):
    """The records in some `columns`, then some more. It changes only by `append`."""

    def __init__(self, records: Iterable[StepRecord] = (), columns: Sequence[pa.Array] = ()) -> None:
        self._columns, self._later = columns, list(records)
        self._in_columns = len(columns[0]) if columns else 0
        self._made: dict[int, StepRecord] = {}

    def __len__(self) -> int:
        return self._in_columns + len(self._later)

    @overload
    def __getitem__(self, place: int) -> StepRecord: ...
    @overload
    def __getitem__(self, place: slice) -> list[StepRecord]: ...
    def __getitem__(self, place: int | slice) -> StepRecord | list[StepRecord]:
        if isinstance(place, slice):
            return list(self.take(range(len(self))[place]))
        number = range(len(self))[place]
        if number >= self._in_columns:
            return self._later[number - self._in_columns]
        if number not in self._made:  # a large step may be asked for once for each of its rows
            self._made[number] = StepRecord._make([column[number].as_py() for column in self._columns])
        return self._made[number]

    def __iter__(self) -> Iterator[StepRecord]:
        return chain(*map(self._batch, range(0, self._in_columns, _BATCH)), self._later)

    def append(self, record: StepRecord) -> None:
        self._later.append(record)

    def copy(self) -> "StepLog":
        return StepLog(self._later, self._columns)

    def replacing(self, records: Mapping[int, StepRecord]) -> "StepLog":
        """A log with other records at some places."""
        kept = min([self._in_columns, *records])
        rest = (records.get(place, record) for place, record in enumerate(self[kept:], kept))
        return StepLog(rest, [column[:kept] for column in self._columns])

    def take(self, places: Sequence[int]) -> "StepLog":
        """A log of the records at some places, which must ascend."""
        wanted = np.array(places, np.int64)
        early, late = np.split(wanted, [np.searchsorted(wanted, self._in_columns)])
        later = (self._later[place] for place in (late - self._in_columns).tolist())
        return StepLog(later, [column.take(from_numpy(early)) for column in self._columns])

    def coded(self, name: str) -> CodedField:
        """One field of every record, without making the records."""
        field, numbers, codes = StepRecord._fields.index(name), dict[Any, int](), np.empty(0, np.int64)
        if self._in_columns:
            encoded = self._columns[field].dictionary_encode(null_encoding="encode")
            numbers = {value: number for number, value in enumerate(encoded.dictionary.to_pylist())}
            codes = to_numpy(encoded.indices)
        later = [numbers.setdefault(record[field], len(numbers)) for record in self._later]
        return CodedField(list(numbers), np.append(codes, np.array(later, np.int64)))

    def entries(self, sizes: Ints) -> KeyArray:
        """The entries of all the records end to end. `sizes` has how many each should hold."""
        early, late = np.split(sizes, [self._in_columns])
        if not self._in_columns:
            return unpack_entries(self._later, late.tolist())
        starts, packed = text_buffers(self._columns[-1])
        is_plain = early < COMPRESS_FROM
        if (np.diff(starts) != early * ENTRY.itemsize)[is_plain].any():
            raise ValueError("its keys are not those of its edits")
        # Between the compressed steps, the column holds the entries end to end already.
        pieces, first = list[NDArray[Any]](), 0
        for place in np.flatnonzero(~is_plain).tolist():
            pieces += packed[starts[first] : starts[place]], unpack_entries([self[place]], [early[place]])
            first = place + 1
        pieces += packed[starts[first] : starts[-1]], unpack_entries(self._later, late.tolist())
        return np.concatenate([piece.view(np.uint8) for piece in pieces]).view(ENTRY)

    def _batch(self, start: int) -> Iterator[StepRecord]:
        fields = (column[start : start + _BATCH].to_pylist() for column in self._columns)
        yield from map(StepRecord._make, zip(*fields, strict=True))

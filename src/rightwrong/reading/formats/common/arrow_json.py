"""Parse JSON Lines with Arrow, wherever that gives exactly the cells that `json.loads` and `column_of` give.

Arrow's own guesses differ from ours: it reads dates, and rounds long integers. So it guesses nothing. The
types come from a sample of the lines, and a line that does not fit them joins the sample.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json as arrow_json

from rightwrong.dataset.arrow import from_numpy, in_one_piece, to_mask, to_numpy
from rightwrong.dataset.cells import is_list, is_text
from rightwrong.errors import InputError
from rightwrong.reading.formats.common.cell_values import EXACT_AS_FLOAT, column_of
from rightwrong.support.array_types import Ints

_SAMPLE_BYTES = 2048
_MOST_SAMPLES = 12
_SIGN_BIT = np.uint64(2**63)
_MINUS_ZERO = re.compile(rb"-0[,\]} \t]")
# Python writes these words, which Arrow refuses. Each is parsed as a number that stands in for it.
_STAND_INS = {"NaN": 1.2345678912345e307, "-Infinity": 2.2345678912345e307, "Infinity": 3.2345678912345e307}


class _Inexact(Exception):
    """Arrow's cells may differ from Python's."""


class Lines:
    """Whole lines of JSON Lines, as bytes."""

    def __init__(self, text: str) -> None:
        self.content = text.encode(errors="surrogatepass")
        codes = np.frombuffer(self.content, np.uint8)
        breaks = np.flatnonzero(codes == ord("\n"))
        self.count = len(breaks) + (not text.endswith("\n"))
        """How many lines there are, blank ones included."""
        if "\r" in text:
            returns = np.flatnonzero(codes == ord("\r"))
            self.count += int(np.count_nonzero(codes[returns[returns < len(codes) - 1] + 1] != ord("\n")))
            breaks = np.sort(np.append(breaks, returns), kind="stable")
        starts, ends = np.append([0], breaks + 1), np.append(breaks, [len(codes)])
        filled = starts < ends
        self.starts, self.ends = starts[filled], ends[filled]
        # Arrow reads an object across lines. But no line of one can end with } before a line with {.
        self.are_objects = bool(((codes[self.starts] == ord("{")) & (codes[self.ends - 1] == ord("}"))).all())

    def __len__(self) -> int:
        return len(self.starts)

    def has_minus_zero(self, rows: Ints) -> bool:
        """Whether -0 may stand as an integer in some lines. Python reads it as 0, and Arrow as -0.0."""
        spans = zip(self.starts[rows].tolist(), self.ends[rows].tolist(), strict=True)
        return any(_MINUS_ZERO.search(self.content, *span) for span in spans)

    def each(self, rows: range) -> Iterator[bytes]:
        return (self.content[self.starts[row] : self.ends[row]] for row in rows)

    def joined(self, rows: range) -> memoryview:
        return memoryview(self.content)[self.starts[rows.start] : self.ends[rows.stop - 1]]


def parse_lines(lines: Lines, is_plain: Callable[[list[Any]], bool]) -> pa.StructArray | None:
    """Return a struct for each line, or None if Python must parse them.

    `is_plain` is asked whether the sampled records can be kept as they are.
    """
    if not len(lines) or not lines.are_objects:
        return None
    few = max(1, _SAMPLE_BYTES * len(lines) // len(lines.content))
    sample: list[Any] = []
    words: set[str] = set()
    rows, parser = range(min(few, len(lines))), None

    def constant(word: str) -> float:
        words.add(word)
        return float(word)

    decoder = json.JSONDecoder(parse_constant=constant)
    try:
        for _ in range(_MOST_SAMPLES):
            sample += (decoder.decode(line.decode()) for line in lines.each(rows))
            earlier, parser = parser, _Parser(column_of(sample, "").type, frozenset(words))
            if not is_plain(sample) or parser == earlier:
                return None
            if (records := parser.parse(lines, range(len(lines)))) is not None:
                return records
            rows = _first_misfits(lines, parser, range(rows.stop, len(lines)), few)
    except (ValueError, RecursionError, InputError, _Inexact):
        pass  # if the lines are at fault, Python's parser says where
    return None


def _first_misfits(lines: Lines, parser: "_Parser", rows: range, few: int) -> range:
    """Narrow some rows down to a few that hold the first one which the parser refuses."""
    while len(rows) > few:
        before, after = rows[: len(rows) // 2], rows[len(rows) // 2 :]
        rows = before if parser.parse(lines, before) is None else after
    return rows


@dataclass(frozen=True)
class _Parser:
    """Arrow's parser, held to one type of record."""

    kind: pa.DataType
    words: frozenset[str]
    """Those of `_STAND_INS` that the lines use."""

    def parse(self, lines: Lines, rows: range) -> pa.StructArray | None:
        """Parse some rows, or return None if one does not fit the type."""
        if not pa.types.is_struct(self.kind):
            raise _Inexact  # the sample has only empty objects
        schema = pa.schema(_with_short_lists(self.kind))
        strict = arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
        content: bytes | memoryview = lines.joined(rows)
        replaced = {word: 0 for word in _STAND_INS if word in self.words}
        for word in replaced:
            parts = bytes(content).split(word.encode())
            content, replaced[word] = f" {_STAND_INS[word]} ".encode().join(parts), len(parts) - 1
        whole = arrow_json.ReadOptions(use_threads=False, block_size=len(content) + 1)
        try:
            table = arrow_json.read_json(pa.BufferReader(pa.py_buffer(content)), whole, strict)
            table.validate(full=True)  # an older Arrow lets half of a surrogate pair through
        except pa.ArrowException:
            return None
        columns = list(map(in_one_piece, table.columns))
        members = [_restored(cells, replaced) for cells in columns]
        if table.num_rows != len(rows) or any(replaced.values()):
            raise _Inexact  # a line holds two objects, or a number equals a stand-in
        signed = np.concatenate([_rows_with_signed_zero(cells) for cells in columns])
        if lines.has_minus_zero(rows.start + np.unique(signed)):
            raise _Inexact
        return pa.StructArray.from_arrays(members, table.column_names)


def _with_short_lists(kind: pa.DataType) -> pa.DataType:
    """Replace large lists, which Arrow's parser cannot make."""
    if is_list(kind):
        return pa.list_(_with_short_lists(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([(member.name, _with_short_lists(member.type)) for member in kind])
    return kind


def _rows_with_signed_zero(cells: pa.Array) -> Ints:
    """List the rows that hold -0.0, at any depth. A row may be listed more than once."""
    if is_list(cells.type):
        return np.searchsorted(to_numpy(cells.offsets), _rows_with_signed_zero(cells.values), "right") - 1
    if pa.types.is_struct(cells.type):
        return np.concatenate([np.empty(0, np.intp), *map(_rows_with_signed_zero, cells.flatten())])
    if not pa.types.is_float64(cells.type):
        return np.empty(0, np.intp)
    return np.flatnonzero(to_numpy(cells).view(np.uint64) == _SIGN_BIT)


def _restored(cells: pa.Array, replaced: dict[str, int]) -> pa.Array:
    """Make parsed cells what `column_of` makes. Each stand-in that is found is counted off `replaced`."""
    if is_list(cells.type):
        items = _restored(cells.values, replaced)
        return pa.LargeListArray.from_arrays(cells.offsets.cast(pa.int64()), items, mask=cells.is_null())
    if pa.types.is_struct(cells.type):
        members = [_restored(member, replaced) for member in cells.flatten()]
        return pa.StructArray.from_arrays(members, cells.type.names, mask=cells.is_null())
    if is_text(cells.type):
        if any(pc.any(pc.match_substring(cells, str(_STAND_INS[word]))).as_py() for word in replaced):
            raise _Inexact  # the word was part of a text
    elif pa.types.is_int64(cells.type) and to_numpy(cells).min(initial=0) == -(2**63):
        raise _Inexact
    return _restored_floats(cells, replaced) if pa.types.is_float64(cells.type) else cells


def _restored_floats(cells: pa.Array, replaced: dict[str, int]) -> pa.Array:
    numbers = to_numpy(cells)
    inexact = ~(np.abs(numbers) < EXACT_AS_FLOAT)
    if not inexact.any():
        return cells
    numbers = numbers.copy()
    for word in replaced:
        stands_in = numbers == _STAND_INS[word]
        numbers[stands_in], inexact[stands_in] = float(word), False
        replaced[word] -= int(np.count_nonzero(stands_in))
    if inexact.any():
        raise _Inexact  # it may be an integer that a float cannot hold
    return from_numpy(numbers, to_mask(cells.is_null()))

"""Parse JSON Lines with Arrow, wherever that gives exactly the cells that `json.loads` and `column_of` give.

Arrow's own guesses differ from ours: it reads dates, and rounds long integers. So it guesses nothing. The
types come from a sample of the lines, and a line that does not fit them joins the sample.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json as arrow_json

from rightwrong.dataset.arrow import from_numpy, in_one_piece, to_mask, to_numpy
from rightwrong.dataset.cells import is_list, is_text
from rightwrong.errors import InputError
from rightwrong.reading.formats.common.cell_values import EXACT_AS_FLOAT, column_of

_SAMPLE_BYTES = 2048
_MOST_SAMPLES = 12
_AFTER_A_NUMBER = np.frombuffer(b",]} \t", np.uint8)
# Python writes these words, which Arrow refuses. Each is parsed as a number that stands in for it.
_STAND_INS = {"NaN": 1.2345678912345e307, "-Infinity": 2.2345678912345e307, "Infinity": 3.2345678912345e307}


class _Inexact(Exception):
    """Arrow's cells may differ from Python's."""


class Lines:
    """Whole lines of JSON Lines, as bytes."""

    def __init__(self, text: str) -> None:
        self.content = text.encode(errors="surrogatepass")
        self._codes = codes = np.frombuffer(self.content, np.uint8)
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

    @cached_property
    def has_minus_zero(self) -> bool:
        """Whether -0 may stand as an integer, which Python reads as 0 and Arrow as -0.0."""
        signs = np.flatnonzero(self._codes[:-2] == ord("-"))
        zeros = signs[self._codes[signs + 1] == ord("0")]
        return bool(np.isin(self._codes[zeros + 2], _AFTER_A_NUMBER).any())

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
        members = [_restored(in_one_piece(cells), lines, replaced) for cells in table.columns]
        if table.num_rows != len(rows) or any(replaced.values()):
            raise _Inexact  # a line holds two objects, or a number equals a stand-in
        return pa.StructArray.from_arrays(members, table.column_names)


def _with_short_lists(kind: pa.DataType) -> pa.DataType:
    """Replace large lists, which Arrow's parser cannot make."""
    if is_list(kind):
        return pa.list_(_with_short_lists(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([(member.name, _with_short_lists(member.type)) for member in kind])
    return kind


def _restored(cells: pa.Array, lines: Lines, replaced: dict[str, int]) -> pa.Array:
    """Make parsed cells what `column_of` makes. Each stand-in that is found is counted off `replaced`."""
    if is_list(cells.type):
        items = _restored(cells.values, lines, replaced)
        return pa.LargeListArray.from_arrays(cells.offsets.cast(pa.int64()), items, mask=cells.is_null())
    if pa.types.is_struct(cells.type):
        members = [_restored(member, lines, replaced) for member in cells.flatten()]
        return pa.StructArray.from_arrays(members, cells.type.names, mask=cells.is_null())
    if is_text(cells.type):
        if any(pc.any(pc.match_substring(cells, str(_STAND_INS[word]))).as_py() for word in replaced):
            raise _Inexact  # the word was part of a text
    elif pa.types.is_int64(cells.type) and to_numpy(cells).min(initial=0) == -(2**63):
        raise _Inexact
    return _restored_floats(cells, lines, replaced) if pa.types.is_float64(cells.type) else cells


def _restored_floats(cells: pa.Array, lines: Lines, replaced: dict[str, int]) -> pa.Array:
    numbers = to_numpy(cells)
    inexact = ~(np.abs(numbers) < EXACT_AS_FLOAT)
    if np.signbit(numbers[numbers == 0]).any() and lines.has_minus_zero:
        raise _Inexact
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

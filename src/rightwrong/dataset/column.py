"""One column of the dataset, with its role and the ways to sort, search and slice it."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import Cells, chunked, from_texts, text_scalar, to_floats, to_mask
from rightwrong.dataset.cells import (
    as_numbers,
    as_text,
    canonical,
    encode,
    is_text,
    moment_pattern,
    trimmed,
)
from rightwrong.dataset.stored.cells import AnyCells, StoredCells, batches_of, first_cells, loaded, take_from
from rightwrong.dataset.stored.scans import scan_codes, scan_mask, scan_numbers, scan_text_ranks
from rightwrong.support.array_types import MISSING, Floats, Ints, Mask, recode
from rightwrong.support.progress import Progress

_ROWS_JUDGED = 200
_WEIGHT_NAME = re.compile(
    r"(sampl(e|ing)|case|row|obs|instance|example|survey|design|final|class|importance)[\W_]*"
    r"(weights?|wts?|wgt)|wts|fnlwgt|pweight|ipw",
    re.IGNORECASE,
)


def names_a_weight(name: str) -> bool:
    """Whether a column's name can only mean a sampling weight. A plain "weight" may be a mass."""
    return _WEIGHT_NAME.fullmatch(name) is not None


class Role(StrEnum):
    """What a column is used as: a feature, the label, a prediction, the id and so on."""

    FEATURE = "feature"
    ID = "id"
    ROW_NUMBER = "row number"
    LABEL = "label"
    PREDICTION = "prediction"
    SCORES = "scores"
    SPLIT = "split"
    WEIGHT = "weight"
    OUTPUT = "output"
    """Something else that a model's run wrote, such as a loss or a right/wrong flag."""


@dataclass(frozen=True, eq=False)
class Column:
    """A named column of Arrow cells, in memory or on disk, across all data files."""

    name: str
    stored: AnyCells
    role: Role = Role.FEATURE
    decimal_comma: bool = False

    def __len__(self) -> int:
        return len(self.stored)

    def __bool__(self) -> bool:
        return True

    @property
    def type(self) -> pa.DataType:
        return self.stored.type

    @property
    def on_disk(self) -> bool:
        return isinstance(self.stored, StoredCells)

    @property
    def cells(self) -> pa.ChunkedArray:
        """Every cell. A column on disk is read whole each time, so prefer `take` and `batches`."""
        return loaded(self.stored)

    def take(self, rows: Ints) -> pa.Array:
        """Return the cells of some rows, in any order, and null at MISSING."""
        return take_from(self.stored, rows)

    def batches(self) -> Iterator[pa.Array]:
        """Yield all the cells in order, in pieces of bounded size."""
        return batches_of(self.stored)

    def members(self) -> list["Column"]:
        """Return the members of a struct, such as a picture's bytes and path, under this column's name."""
        return [Column(self.name, cells) for cells in self.stored.flatten()]

    def texts(self, rows: Ints) -> list[str]:
        return [text or "" for text in as_text(self.take(rows)).to_pylist()]

    @cached_property
    def numbers(self) -> Floats | None:
        """The cells as floats, or None if the column holds anything but numbers."""
        if isinstance(self.stored, StoredCells):
            return scan_numbers(self.stored, self.decimal_comma)
        return as_numbers(self.stored, self.decimal_comma)

    @cached_property
    def values(self) -> tuple[Ints, pa.Array]:
        """Each row's code, MISSING for an empty cell, and the distinct trimmed texts that the codes index."""
        plain = is_text(self.type) or pa.types.is_integer(self.type)
        if not isinstance(self.stored, StoredCells):
            codes, raw = encode(self.stored if plain else as_text(self.stored))
        elif plain:
            codes, raw = scan_codes(self.stored.coded_batches(), len(self), self.type)
        else:
            codes, raw = scan_codes(map(as_text, self.batches()), len(self), pa.string())
        texts = trimmed(raw)
        if texts.equals(raw):  # which spares hashing long texts a second time
            return codes, raw
        merged, texts = encode(texts)
        return (codes if len(texts) == len(raw) else recode(codes, merged)), texts

    def sort_keys(self, progress: Progress | None = None) -> Floats:
        """Return numbers that order the rows, NaN for an empty cell."""
        if self.numbers is not None:
            return self.numbers
        if isinstance(self.stored, StoredCells) and self._has_many_values:
            return scan_text_ranks(self.stored, progress or Progress())
        codes, texts = self.values
        ranks = to_floats(pc.rank(pc.utf8_lower(texts), tiebreaker="dense"))
        keys: Floats = np.append(ranks, [np.nan])[codes]
        return keys

    def contains(self, text: str) -> Mask:
        return self._mask(lambda cells: to_mask(pc.match_substring(as_text(cells), text, ignore_case=True)))

    def matches(self, pattern: str) -> Mask:
        """Find the rows that hold a regular expression, in any case."""
        return self._mask(
            lambda cells: to_mask(pc.match_substring_regex(as_text(cells), pattern, ignore_case=True))
        )

    def equals(self, value: str) -> Mask:
        """Find the rows that hold a value. As with classes, 1 is 1.0, True is true, a date its midnight."""
        wanted = canonical(value)
        numbers = as_numbers(from_texts([wanted]))
        is_number = numbers is not None and math.isfinite(numbers[0]) and self.numbers is not None
        number = numbers[0] if numbers is not None and is_number else None
        if self.on_disk and self._has_many_values:
            return self._mask(lambda cells: replace(self, stored=chunked(cells))._equals(wanted, number))
        return self._equals(wanted, number)

    def _equals(self, wanted: str, number: float | None) -> Mask:
        codes, texts = self.values
        if not wanted:
            return np.asarray(codes == MISSING)
        if wanted.lower() in ("true", "false"):
            fits = to_mask(pc.equal(pc.utf8_lower(texts), text_scalar(wanted.lower(), texts)))
        elif moment := moment_pattern(wanted):
            fits = to_mask(pc.match_substring_regex(texts, moment))
        else:
            decomposed = text_scalar(unicodedata.normalize("NFD", wanted), texts)
            fits = to_mask(pc.equal(pc.utf8_normalize(texts, "NFD"), decomposed))
        if number is not None:
            spellings = np.unique(codes[self.numbers == number])
            whole = number.is_integer()
            fits[[c for c in spellings if not whole or canonical(texts[c].as_py()) == wanted]] = True
        rows: Mask = np.append(fits, [False])[codes]
        return rows

    def _mask(self, test: Callable[[Cells], Mask]) -> Mask:
        return scan_mask(self.stored, test) if isinstance(self.stored, StoredCells) else test(self.stored)

    @cached_property
    def _has_many_values(self) -> bool:
        """Whether `values` would hold much of the column, to judge by its first rows."""
        first = as_text(first_cells(self.stored, _ROWS_JUDGED))
        return len(pc.unique(first)) > len(first) / 2

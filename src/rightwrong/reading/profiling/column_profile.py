"""Facts about one column that its name and a sample of its values give, each computed on first use."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import Cells, chunked, text_scalar, to_mask
from rightwrong.dataset.cells import (
    MISSING_AMONG_NUMBERS,
    NUMBER,
    as_numbers,
    as_text,
    canonical,
    is_list,
    is_text,
)
from rightwrong.dataset.column import Column
from rightwrong.dataset.stored.cells import AnyCells, first_cells, loaded
from rightwrong.errors import Message, WayOut
from rightwrong.reading import limits
from rightwrong.reading.class_spelling import YES_OR_NO, class_key, distinct_class_names, unwrap_class
from rightwrong.reading.column_names import SCORE_HINTS, ColumnName, parse_name
from rightwrong.reading.formats.metadata.spark_vectors import is_spark_vector
from rightwrong.reading.profiling.id_values import canonical_ids
from rightwrong.reading.profiling.percent_signs import PercentCells, percent_signed, without_percent
from rightwrong.reading.profiling.samples import SAMPLE, sample_of
from rightwrong.reading.profiling.samples import sample_rows as sample_rows
from rightwrong.reading.tables.inputs import InputTable
from rightwrong.support.array_types import Floats, Mask
from rightwrong.support.formatting import listed, quoted

_MOST_DISTINCT_CLASSES = 20
_LONGEST_CLASS = 200
"""Distinct texts that are longer than this on average are prose."""
_WRITTEN_LIST = re.compile(r"(tensor|array|DenseVector)?\(?\[.*\]", re.DOTALL)
_PRINTED_FRACTION = r"^(?:tensor|np\.float\d+)\((-?\d+\.\d*(?:e[+-]\d+)?)(?:, \w+=.*)?\)$"


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """One column of an input, with what its name and values suggest. It holds no role.

    Most facts come from a sample of the rows, which is the same for each column of a table.
    """

    title: str
    stored: AnyCells
    source: InputTable
    heading: str
    """Its name as the file has it, which may be blank or another column's too."""
    position: int
    """Its place in the table, from 0."""

    @cached_property
    def cells(self) -> pa.ChunkedArray:
        """Every cell. This reads and keeps a column that is on disk: ask `stored` for its type and length."""
        return loaded(self.stored)

    @cached_property
    def unnamed(self) -> bool:
        """Whether the file gives it no name, so that its title is only its number."""
        return bool(re.fullmatch(r"\s*|#\d+", self.heading))

    @cached_property
    def name(self) -> ColumnName:
        return parse_name("" if self.unnamed else self.heading)

    @cached_property
    def index_names(self) -> dict[str, str]:
        """The name that the file gives to each class index in this column, if it gives any."""
        names = self.source.table.index_names.get(self.title, ())
        return distinct_class_names({str(index): name for index, name in enumerate(names)})

    @property
    def place(self) -> Message:
        """The column and its file, as a message names them."""
        alone = self.source.table.table.num_columns == 1 and self.unnamed
        text = self.source.name if alone else f"{quoted(self.title)} in {self.source.name}"
        return Message(text, file=self.source.name, columns=() if alone else [self.title])

    @cached_property
    def whole(self) -> Column:
        """All the rows, for what the sample cannot show."""
        return Column(self.title, self.stored, decimal_comma=self.decimal_comma)

    @cached_property
    def ids(self) -> pa.ChunkedArray:
        """Every cell as a canonical id. This keeps them all: for one use, call `canonical_ids`."""
        return canonical_ids(self.stored)

    @cached_property
    def _sampled(self) -> pa.Array:
        return sample_of(self.stored)

    @cached_property
    def texts(self) -> list[str]:
        """The sample as canonical text, "" where a cell is missing."""
        cells = as_text(self._sampled).to_pylist()
        names = {cell: canonical((cell or "")[:1000]) for cell in set(cells)}
        missing = (*self.source.na, *(MISSING_AMONG_NUMBERS if self.numeric else ()))
        return [
            "" if names[cell] in missing or names[cell].lower() in missing else names[cell] for cell in cells
        ]

    @cached_property
    def counts(self) -> Counter[str]:
        """The number of sampled rows for each value, by its `class_key`."""
        counts = Counter[str]()
        for text, rows in Counter(filter(None, self.texts)).items():
            counts[class_key(text)] += rows
        return counts

    @cached_property
    def vocabulary(self) -> set[str]:
        """The `class_key` of each value in the column, or in the sample if they are too many for classes."""
        if len(self.stored) <= SAMPLE or self.fractional or self.holds_lists:
            return set(self.counts)
        if self.distinct and sum(map(len, self.texts)) > _LONGEST_CLASS * len(self.texts):
            return set(self.counts)
        if self.first_values > limits.CLASSES:
            return set(self.counts)
        texts = self.whole.values[1]
        return (
            set(self.counts)
            if len(texts) > limits.CLASSES
            else {class_key(canonical(t)) for t in texts.to_pylist()}
        )

    @cached_property
    def first_values(self) -> int:
        """The number of values in the first rows of a long column of distinct cells, else 0.

        It shows that they are too many for classes, without all of them coming into memory.
        """
        if len(self.stored) <= 4 * limits.CLASSES or not self.distinct:
            return 0
        return len(Column(self.title, chunked(first_cells(self.stored, 2 * limits.CLASSES))).values[1])

    @cached_property
    def decimal_comma(self) -> bool:
        """Whether its numbers have a decimal comma. 1,234 alone does not show it, as it may be a thousand."""
        if not is_text(self.stored.type) or self.source.table.path is None:
            return False
        commas = [
            cell.strip() for cell in self._sampled.filter(pc.match_substring(self._sampled, ",")).to_pylist()
        ]
        thousands = all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", cell) for cell in commas)
        return not thousands and as_numbers(self.bare(self._sampled), True) is not None

    @cached_property
    def sample_numbers(self) -> Floats | None:
        """The sample as numbers, with NaN for a missing cell. None if it does not hold numbers."""
        numbers = as_numbers(self.bare(self._sampled), self.decimal_comma)
        if numbers is not None and self.has_percent_sign:
            signs = PercentCells(numbers, self._signed)
            numbers = numbers if signs.mostly_signed else signs.on_one_scale()
        if numbers is None and is_text(self.stored.type) and (self.source.na or self.name.has(*SCORE_HINTS)):
            # A few words among scores are a fault to report, not a reason to overlook the column.
            fit = pc.match_substring_regex(pc.utf8_trim_whitespace(self._sampled), NUMBER)
            words = {canonical(text or "") for text in self._sampled.filter(pc.invert(fit)).to_pylist()}
            if words <= {"", *self.source.na} or (self.name.has(*SCORE_HINTS) and to_mask(fit).mean() > 0.6):
                numbers = as_numbers(pc.if_else(fit, self._sampled, text_scalar(None, self._sampled)))
        return None if numbers is None or np.isnan(numbers).all() else numbers

    @property
    def numeric(self) -> bool:
        return self.sample_numbers is not None

    @cached_property
    def fractional(self) -> bool:
        """Whether the sample holds percentages, or numbers that are not whole."""
        numbers = self.sample_numbers
        return numbers is not None and (self.hints_at_percent or bool((np.floor(numbers) < numbers).any()))

    @cached_property
    def _signed(self) -> Mask:
        return percent_signed(self._sampled)

    @cached_property
    def has_percent_sign(self) -> bool:
        """Whether any sampled cell has the sign, be it a stray one."""
        return is_text(self.stored.type) and bool(self._signed.any())

    @cached_property
    def in_percent(self) -> bool:
        """Whether most of the sampled numbers have a percent sign."""
        numbers = self.sample_numbers if self.has_percent_sign else None
        return numbers is not None and PercentCells(numbers, self._signed).mostly_signed

    @cached_property
    def hints_at_percent(self) -> bool:
        """Whether a number has the sign, or the sign stands alone under the header as the column's unit."""
        if not self.has_percent_sign or self.sample_numbers is None:
            return False
        return bool(self._signed[0] or not np.isnan(self.sample_numbers[self._signed]).all())

    @cached_property
    def _printed(self) -> bool:
        return is_text(self.stored.type) and any(
            re.match(_PRINTED_FRACTION, text or "") for text in self._sampled[:5].to_pylist()
        )

    def bare(self, cells: Cells) -> Cells:
        """Strip the percent sign, or the tensor printed around each number, from some of its cells."""
        if self._printed:
            return pc.replace_substring_regex(cells, _PRINTED_FRACTION, r"\1")
        return without_percent(cells) if self.has_percent_sign else cells

    @cached_property
    def holds_lists(self) -> bool:
        """Whether it holds lists, lists written as text, or Spark's vectors."""
        kind = self.stored.type
        if is_list(kind) or is_spark_vector(kind):
            return True
        if not is_text(kind) or not pc.any(pc.match_substring(self._sampled, "[")).as_py():
            return False
        texts = [text.strip() for text in self._sampled.to_pylist() if text and text.strip()]
        if not all(map(_WRITTEN_LIST.match, texts)):
            return False
        if any(re.search(r"\[ *-?\d\.\d*[1-9]", text) for text in texts):
            return True
        several = (text for text in texts if unwrap_class(text) == text)
        return any(re.search(r"""[,'"]|\d\.? +-?\d""", text) for text in several)

    @property
    def boolean(self) -> bool:
        """Whether the sample holds only yes and no, in any of their usual spellings."""
        return bool(self.counts) and self.counts.keys() <= YES_OR_NO

    @property
    def constant(self) -> bool:
        return len(self.counts) < 2 and len(self.vocabulary) < 2

    @property
    def distinct(self) -> bool:
        """Whether hardly any value recurs, as with ids and free text."""
        return len(set(self.texts) - {""}) > 0.9 * max(self.counts.total(), 1)

    @property
    def too_varied(self) -> bool:
        """Whether it is `distinct` over enough rows to show that it holds no classes."""
        return self.distinct and len(self.counts) > _MOST_DISTINCT_CLASSES

    @property
    def within_one(self) -> bool:
        """Whether the sample holds numbers, all from 0 to 1."""
        numbers = self.sample_numbers
        return numbers is not None and bool(np.nanmin(numbers) >= 0 and np.nanmax(numbers) <= 1)

    def mirrors(self, other: "ColumnProfile") -> bool:
        """Whether two columns of a table map one to one, as a class index and a class name do."""
        pairs = set(zip(self.texts, other.texts, strict=True))
        if not len(pairs) == len(set(self.texts)) == len(set(other.texts)):
            return False
        if self.counts.keys() & other.counts.keys() and any(class_key(a) != class_key(b) for a, b in pairs):
            return False
        (codes, texts), (others, other_texts) = self.whole.values, other.whole.values
        partner = np.zeros(len(texts) + 1, others.dtype)
        partner[codes] = others
        return len(texts) == len(other_texts) and bool((partner[codes] == others).all())


def one_of(option: str, columns: Iterable[ColumnProfile]) -> WayOut:
    """Offer tied columns as the choices for an option, in an error that asks which is meant."""
    return WayOut(option, candidates=tuple(column.title for column in columns), tied=True)


def list_titles(columns: Iterable[ColumnProfile]) -> str:
    """List the titles of some columns for a message."""
    return listed([column.title for column in columns], 10)

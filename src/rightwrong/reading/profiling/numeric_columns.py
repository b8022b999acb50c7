"""Read a whole column as numbers: one for each row, or a list of them for each row."""

import re
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import chunked, from_texts, in_one_piece, text_scalar, to_codes
from rightwrong.dataset.cells import NUMBER, as_numbers, is_text, trimmed
from rightwrong.dataset.stored.cells import batches_of
from rightwrong.errors import AmbiguousInput, InputError, Notice, WayOut
from rightwrong.metrics.scores.conversions import ROUNDING
from rightwrong.metrics.scores.lazy_matrix import Matrix
from rightwrong.reading.formats.metadata.spark_vectors import vectors_as_lists
from rightwrong.reading.profiling.column_profile import ColumnProfile
from rightwrong.reading.profiling.long_lists import holds_long_lists, long_lists_of
from rightwrong.reading.profiling.percent_signs import PercentCells, percent_signed, without_percent
from rightwrong.reading.profiling.samples import sample_of
from rightwrong.support.array_types import Floats
from rightwrong.support.formatting import quoted

_FEW_ROWS = 100


def numbers_of(column: ColumnProfile) -> Floats:
    """Return the column as floats, or raise an error that names the first cell that is no number."""
    numbers, signs = _written_numbers(column)
    return signs.on_one_scale() if signs else numbers


def numbers_among(column: ColumnProfile, columns: Sequence[ColumnProfile]) -> tuple[Floats, Notice | None]:
    """Read one of a model's score columns on the scale of them all, with any warning about percent signs."""
    numbers, signs = _written_numbers(column)
    others = (other for other in columns if other is not column)
    if signs is None or (signs.unsigned_within(100) and any(map(_is_out_of_100, others))):
        return numbers, None
    if not (doubt := signs.doubt()):
        return signs.on_one_scale(), None
    message = (
        f"{column.place} has a % in only some cells, first in row {int(signs.signed.argmax()) + 1:,}. "
        f"{doubt} If that is wrong, write every cell the same way."
    )
    return signs.on_one_scale(), Notice("scores-as-percentages", message)


def _is_out_of_100(column: ColumnProfile) -> bool:
    """Whether a column goes past 1 with few percent signs or none, and so is not divided as it is read."""
    numbers = column.sample_numbers
    return numbers is not None and not column.in_percent and bool(1 + ROUNDING < np.nanmax(numbers) <= 100)


def _written_numbers(column: ColumnProfile) -> tuple[Floats, PercentCells | None]:
    """Return the column's numbers as written, 85 for 85%, and its percent signs if it has any."""
    cells = column.cells
    if pa.types.is_boolean(cells.type) or pa.types.is_null(cells.type):
        cells = cells.cast(pa.float64())
    if is_text(cells.type) and column.source.na:
        missing = pc.is_in(trimmed(cells), from_texts(list(column.source.na)))
        cells = pc.if_else(missing, text_scalar(None, cells), cells)
    written, cells, has_signs = cells, column.bare(cells), column.has_percent_sign
    numbers = as_numbers(cells, column.decimal_comma)
    if numbers is None and is_text(cells.type) and percent_signed(cells).any():  # the sample missed them
        cells, has_signs = without_percent(cells), True
        numbers = as_numbers(cells, column.decimal_comma)
    if numbers is None:
        start, end = 0, len(cells)
        while end - start > 1:
            middle = (start + end) // 2
            sound = as_numbers(cells[start:middle], column.decimal_comma) is not None
            start, end = (middle, end) if sound else (start, middle)
        word = str((written if has_signs else cells)[start].as_py())
        cause = f" should hold scores, but row {start + 1:,} holds {quoted(word)}."
        if not word.isascii() and re.fullmatch(NUMBER, normalize("NFKC", word).strip()):
            raise InputError(column.place, f"{cause} Write its numbers with the plain digits 0 to 9.")
        raise AmbiguousInput(
            column.place,
            f"{cause} Give that word with ",
            WayOut("na", word, typed=""),
            ", or name the score columns with ",
            WayOut("probabilities"),
            ".",
        )
    return numbers, PercentCells(numbers, percent_signed(written)) if has_signs else None


def lists_of(column: ColumnProfile) -> pa.Array:
    """Return a column for which `holds_lists` is true as Arrow lists."""
    cells = column.cells
    if pa.types.is_struct(cells.type):
        return vectors_as_lists(cells, column.place)
    if not is_text(cells.type):
        return in_one_piece(cells)
    inside = pc.replace_substring_regex(trimmed(cells), r"(?s)^[^\[]*\[+\s*|\s*\][^\]]*$|\]", "")
    quoting = pc.any(pc.match_substring_regex(inside, "['\"]")).as_py()
    if quoting:
        return in_one_piece(pc.split_pattern_regex(pc.utf8_trim(inside, "'\""), r"""['"][,\s]+['"]"""))
    return in_one_piece(pc.split_pattern_regex(inside, r"[,\s]+"))


def matrix_of(column: ColumnProfile) -> Matrix | None:
    """Return a column of lists as a matrix, with a row of NaN where there is no list.

    The result is None unless the lists hold numbers and are of one length.
    """
    if holds_long_lists(column.stored):
        return long_lists_of(column.stored)
    if len(column.stored) > _FEW_ROWS and is_text(column.stored.type):  # so that names are never all cut up
        first = lists_of(replace(column, stored=column.cells[:_FEW_ROWS])).flatten()
        if as_numbers(first) is None:
            return None
    lists = lists_of(column)
    lengths = to_codes(pc.list_value_length(lists))
    present, items = lengths > 0, lists.flatten()
    width = int(lengths.max(initial=0))
    numbers = as_numbers(items.cast(pa.int8()) if pa.types.is_boolean(items.type) else items)
    if numbers is None or not width or (lengths[present] != width).any():
        return None
    if present.all():
        return numbers.reshape(-1, width)
    matrix = np.full((len(lists), width), np.nan)
    matrix[present] = numbers.reshape(-1, width)
    return matrix


def holds_fraction_lists(column: ColumnProfile) -> bool:
    """Whether a column holds lists of numbers that are not whole, as scores are. It reads only a sample."""
    if not column.holds_lists:
        return False
    matrix = matrix_of(replace(column, stored=chunked(sample_of(column.stored))))
    return matrix is not None and bool((np.floor(matrix) < matrix).any())


def several_classes_error(place: str, row: int) -> InputError:
    """Make the error for a row that has several classes."""
    return AmbiguousInput(
        place,
        f" gives row {row + 1:,} several classes, but no row has several labels. If the data is multi-label "
        "all the same, use ",
        WayOut("lists", "set"),
        ".",
    )


def numbers_rows_in_order(column: ColumnProfile) -> bool:
    """Whether a column runs 0..n-1 or 1..n in order."""
    sample = column.sample_numbers
    if sample is None or sample[0] not in (0, 1) or not (np.diff(sample) > 0).all():
        return False
    start = int(sample[0])
    for batch in batches_of(column.stored):
        numbers = as_numbers(batch)
        if numbers is None or (numbers != np.arange(start, start := start + len(batch))).any():
            return False
    return True


def holds_row_numbers(column: ColumnProfile) -> bool:
    """Whether a column holds 0..n-1 or 1..n, in any order."""
    sample = column.sample_numbers
    numbers = column.whole.numbers if sample is not None and np.nanmax(sample) <= len(column.stored) else None
    if numbers is None:
        return False
    steps = np.sort(numbers) - np.arange(len(numbers))
    return bool(steps[0] in (0, 1) and (steps == steps[0]).all())

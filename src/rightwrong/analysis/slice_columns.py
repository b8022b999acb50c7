"""Choose and prepare the columns that rows can be sliced by, leaving out ids and a model's outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import to_floats
from rightwrong.dataset.cells import encode, is_bytes, is_plain, is_text, trimmed
from rightwrong.dataset.column import Column, Role
from rightwrong.dataset.dataset import ALL, Dataset
from rightwrong.dataset.stored.sampling import bytes_a_row, column_of_sample, sampled_cells
from rightwrong.errors import InputError
from rightwrong.metrics.model_comparison import shared_rows
from rightwrong.metrics.slicing.column_groups import Condition, Values, is_numbers
from rightwrong.metrics.statistics import reveals_outcome
from rightwrong.reading.column_names import NameHint, parse_name
from rightwrong.review.views.snapshot import Snapshot
from rightwrong.support.array_types import recode
from rightwrong.support.formatting import one_line, quoted
from rightwrong.support.progress import Progress
from rightwrong.support.row_sample import RowSample

SEARCHED_CLASSES = 50
MOST_BYTES = 2**29
"""Of the cells that slicing reads from the disk. Beyond it, a sample of the rows is sliced."""
_HEAVY_TEXT_BYTES, _NUMBER_BYTES = 2**26, 8
_SET_SIZE = "classes in the label"
_LONGEST = 40
_FEW_VALUES, _ROWS_A_VALUE, _SAMPLE = 31, 2, 1000
_DATE, _MONTH_LENGTH = r"^\d{4}-\d{2}-\d{2}", len("2000-01")
_SEVERAL_WORDS = r"\S\s+\S"


@dataclass(frozen=True, eq=False)
class SliceColumn:
    """A column ready for slicing: numbers, or codes with their texts."""

    name: str
    values: Values
    text_of: Callable[[int], str] = str
    is_label: bool = False

    def describe(self, condition: Condition) -> str:
        name = one_line(self.name, _LONGEST)
        return condition.describe(name, lambda code: one_line(self.text_of(code), _LONGEST))


class HasClassColumn(SliceColumn):
    """Whether each row's label has one class, as 1 or 0."""

    def describe(self, condition: Condition) -> str:
        verb = "has" if condition.code else "lacks"
        return f"{one_line(self.name, _LONGEST)} {verb} {one_line(self.text_of(1), _LONGEST)}"


@dataclass(frozen=True)
class SliceSource:
    """A column's name and a function that reads it, since reading takes a pass over every row."""

    name: str
    read: Callable[[Snapshot, RowSample, Progress], SliceColumn]
    """Gives a value for each row of the sample."""
    column: Column | None = None

    @property
    def row_bytes(self) -> float:
        """Estimate what each row brings from the disk into memory."""
        if self.column is None or not self.column.on_disk:
            return 0
        return _NUMBER_BYTES if _is_heavy_text(self.column) else bytes_a_row(self.column)

    def read_all(self, snapshot: Snapshot, sample: RowSample, progress: Progress) -> list[SliceColumn]:
        """Read the columns that the search for weak slices goes through."""
        return [self.read(snapshot, sample, progress)]


class ClassSource(SliceSource):
    """A label that is a set, which slices by class and not by set. `read` gives the sets themselves."""

    def read_all(self, snapshot: Snapshot, sample: RowSample, progress: Progress) -> list[SliceColumn]:
        return [self.of_class(snapshot, sample, code) for code in self.commonest(snapshot)[:SEARCHED_CLASSES]]

    def commonest(self, snapshot: Snapshot) -> list[int]:
        """List the classes of the labels in scope, the most common first."""
        rows = snapshot.task.count_classes(snapshot.scored_labels)
        return [int(code) for code in np.argsort(-rows, kind="stable")[: np.count_nonzero(rows)]]

    def of_class(self, snapshot: Snapshot, sample: RowSample, code: int) -> "HasClassColumn":
        held = snapshot.task.holding(sample.of(snapshot.scored_labels), code).astype(np.int8)
        return HasClassColumn(self.name, held, lambda _: snapshot.classes.names[code], is_label=True)


def sources(dataset: Dataset, split: str) -> list[SliceSource]:
    """List the columns to slice by: the data's own, the corrected label, and the split if pooled."""
    media = dataset.media and dataset.media.column.name
    found = [
        SliceSource(column.name, partial(_of_column, column), column)
        for column in dataset.columns
        if column.role in (Role.FEATURE, Role.WEIGHT)
        and column.name != media
        and not dataset.is_weight(column)
        and is_plain(column.type)
    ]
    found.sort(key=lambda source: source.name == dataset.group_column)  # a poor column to start on
    label = dataset.parts[0].label_column or "label"
    if dataset.sets is None:
        found.append(SliceSource(label, partial(_of_labels, label)))
    else:
        found += [ClassSource(label, partial(_of_labels, label)), SliceSource(_SET_SIZE, _of_set_sizes)]
    if split == ALL and len(dataset.split_names) > 1:
        found.append(SliceSource("split", _of_splits))
    return found


def source_named(dataset: Dataset, name: str) -> SliceSource:
    """Find a column to slice by. One that is asked for by name may also be an id or a model's output."""
    offered = {source.name: source for source in sources(dataset, ALL)}
    if name in offered:
        return offered[name]
    column = dataset.column(name)
    if column.name == dataset.weight_column:
        raise InputError(f"{quoted(column.name)} holds the weights, which are no slice.")
    if is_bytes(column.type) or (pa.types.is_nested(column.type) and column.name not in offered):
        raise InputError(f"{quoted(column.name)} holds lists or files, which are no slice.")
    return offered.get(column.name) or SliceSource(column.name, partial(_of_column, column), column)


def find_outcome_columns(
    columns: Sequence[SliceColumn], snapshot: Snapshot, sample: RowSample
) -> list[SliceColumn]:
    """Find the columns whose values show them to be a right/wrong flag or a loss.

    Reading leaves these as features: on values alone, a role would hide a true feature from a classifier.
    """
    dataset, found = snapshot.dataset, []
    for model in dataset.given_models:
        places = np.flatnonzero(sample.of(snapshot.in_scope & shared_rows(dataset.labels, model.predictions)))
        rows = sample.rows_at(places)
        as_given = replace(snapshot.model, model=model, wanted_threshold=None, class_thresholds=())
        is_right = dataset.labels[rows] == as_given.given_against(dataset.labels[rows], rows)
        right, wrong = (kind[:: len(kind) // _SAMPLE + 1] for kind in (places[is_right], places[~is_right]))
        for column in (column for column in columns if not column.is_label):
            values, named = column.values, parse_name(column.name).has(NameHint.OUTPUT)
            if reveals_outcome(values[right], values[wrong], is_numbers(values), named):
                found.append(column)
    return list(dict.fromkeys(found))


def _of_splits(snapshot: Snapshot, sample: RowSample, _: Progress) -> SliceColumn:
    return SliceColumn("split", sample.of(snapshot.dataset.splits), snapshot.dataset.split_names.__getitem__)


def _of_labels(name: str, snapshot: Snapshot, sample: RowSample, _: Progress) -> SliceColumn:
    return SliceColumn(name, sample.of(snapshot.labels()), snapshot.task.name, is_label=True)


def _of_set_sizes(snapshot: Snapshot, sample: RowSample, _: Progress) -> SliceColumn:
    labels = sample.of(snapshot.labels())  # first, since it may add to the sets
    sets = snapshot.task.sets
    assert sets is not None
    return SliceColumn(_SET_SIZE, sets.sizes(labels).astype(np.float32), is_label=True)


def _of_column(column: Column, _: Snapshot, sample: RowSample, progress: Progress) -> SliceColumn:
    """Prepare a data column for slicing.

    Single dates and sentences hold too few rows to say anything, so they go by month and by length.
    """
    if _is_heavy_text(column):
        return SliceColumn(f"length of {column.name}", _lengths(column, sample, progress))
    column = column_of_sample(column, sample, progress)
    if column.numbers is not None:
        return SliceColumn(column.name, column.numbers)
    name, (codes, texts) = column.name, column.values
    if len(texts) > _FEW_VALUES:
        if _share_matching(texts, _DATE) == 1:
            months, texts = encode(pc.utf8_slice_codeunits(texts, 0, _MONTH_LENGTH))
            name, codes = f"month of {name}", recode(codes, months)
        elif len(texts) * _ROWS_A_VALUE > len(codes) and _share_matching(texts, _SEVERAL_WORDS) > 0.5:
            return SliceColumn(
                f"length of {name}", np.append(pc.utf8_length(texts).to_numpy(), [np.nan])[codes]
            )
    return SliceColumn(name, codes, lambda code: str(texts[code].as_py()))


def _is_heavy_text(column: Column) -> bool:
    """Whether a column holds sentences, and too many to encode for the sake of their lengths."""
    if not (is_text(column.type) and bytes_a_row(column) * len(column) > _HEAVY_TEXT_BYTES):
        return False
    codes, texts = encode(trimmed(sampled_cells(column, _SAMPLE)[1]))
    is_varied = len(texts) > _FEW_VALUES and len(texts) * _ROWS_A_VALUE > len(codes)
    return is_varied and _share_matching(texts, _DATE) < 1 and _share_matching(texts, _SEVERAL_WORDS) > 0.5


def _lengths(column: Column, sample: RowSample, progress: Progress) -> Values:
    lengths, done = np.empty(len(column), np.float32), 0
    for batch in column.batches():
        progress.report("Reading the rows", done / len(column))
        lengths[done : done + len(batch)] = to_floats(pc.utf8_length(trimmed(batch)))
        done += len(batch)
    return sample.of(lengths).astype(np.float64)


def _share_matching(texts: pa.Array, pattern: str) -> float:
    return float(pc.mean(pc.match_substring_regex(texts.slice(0, _SAMPLE), pattern)).as_py())

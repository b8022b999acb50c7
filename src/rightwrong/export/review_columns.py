"""Make the columns that say what a review holds for each row, for `review.rows()` and the exports."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import chunked, from_numpy, from_texts, text_scalar, to_codes
from rightwrong.dataset.cells import as_text, is_text, take, trimmed
from rightwrong.dataset.column import Column, Role
from rightwrong.dataset.dataset import Dataset
from rightwrong.review.model.label_registry import LabelRegistry
from rightwrong.review.model.row_state import STATUS_NAMES
from rightwrong.review.views.snapshot import Mark, Snapshot
from rightwrong.review.views.team.answers import who_decided
from rightwrong.support.array_types import MISSING, Floats, Ints, ranges


def marked_rows(snapshot: Snapshot, rows: Ints, lists: bool = False) -> pa.Table:
    """With `lists`, a set of classes is a list of names, and otherwise a JSON text."""
    shown, given = (
        task.values if lists else task.texts
        for task in (snapshot.task, LabelRegistry.of(snapshot.dataset).task)
    )
    dataset, decisions, marks = snapshot.dataset, snapshot.decisions, snapshot.marks(rows)
    return pa.table(
        {
            "id": id_texts(dataset, rows),
            "split": named(dataset.split_names, dataset.splits[rows]),
            "label": shown(snapshot.labels(rows)),
            "given_label": given(dataset.labels[rows]),
            "prediction": shown(snapshot.model.codes[rows]),
            "confidence": _figures(snapshot.confidence(rows), len(rows)),
            "right": from_numpy(marks == Mark.RIGHT, marks > Mark.RIGHT),
            "suspicion": _figures(snapshot.suspicion(rows), len(rows)),
            "flagged": from_numpy(decisions.flagged[rows]),
            "note": named((*decisions.notes.values(), ""), note_codes(snapshot, rows)),
            "status": named(STATUS_NAMES, decisions.status[rows]),
        }
    )


def id_texts(dataset: Dataset, rows: Ints) -> pa.Array:
    """Each row's id as text, or null."""
    return pa.nulls(len(rows), pa.string()) if dataset.ids is None else as_text(take(dataset.ids, rows))


def note_codes(snapshot: Snapshot, rows: Ints) -> Ints:
    """Each row's position among the notes, or their number for a row that has none."""
    noted = np.fromiter(snapshot.decisions.notes, np.int64)
    places = to_codes(pc.index_in(from_numpy(rows.astype(np.int64)), from_numpy(noted)))
    return np.where(places == MISSING, len(noted), places)


def reviewed_rows(snapshot: Snapshot, rows: Ints) -> pa.Table:
    """The marked rows with their tags, as lists, their reviewers and any raw answers."""
    table = marked_rows(snapshot, rows, lists=True).append_column("tags", tag_lists(snapshot, rows))
    table = table.append_column("reviewer", reviewers(snapshot, rows))
    answers = raw_answers(snapshot, rows)
    return table if answers is None else table.append_column("answer", answers)


def raw_answers(snapshot: Snapshot, rows: Ints) -> pa.Array | None:
    """What the model in view wrote for each row, or None if no model's answers needed reading."""
    answers = snapshot.model.answers
    return take(answers.texts, answers.codes[rows]) if answers else None


def tag_lists(snapshot: Snapshot, rows: Ints) -> pa.Array:
    """Each row's tags in alphabetical order."""
    by_tag = snapshot.decisions.rows_by_tag()
    tagged = np.concatenate([np.empty(0, np.int64), *by_tag.values()])
    order = np.argsort(tagged, kind="stable")
    codes = np.repeat(np.arange(len(by_tag)), list(map(len, by_tag.values())))[order]
    starts, stops = (np.searchsorted(tagged[order], own) for own in (rows, rows + 1))
    ends = np.append([0], np.cumsum(stops - starts))
    return pa.LargeListArray.from_arrays(
        from_numpy(ends), named(tuple(by_tag), codes[ranges(starts, stops - starts)])
    )


def tag_texts(snapshot: Snapshot, rows: Ints) -> pa.Array:
    """Each row's tags with commas between them, or null."""
    lists = tag_lists(snapshot, rows)
    return trimmed(pc.binary_join(lists, text_scalar(", ", lists.values)))


def reviewers(snapshot: Snapshot, rows: Ints) -> pa.Array:
    return named(*who_decided(snapshot, rows))


def typed_cells(column: Column) -> pa.ChunkedArray:
    """A data column with a text file's numbers as numbers. Ids, classes and codes such as 007 stay text."""
    cells = column.cells
    if (
        column.role in (Role.ID, Role.LABEL, Role.PREDICTION)
        or not is_text(cells.type)
        or column.numbers is None
    ):
        return cells
    if pc.any(pc.match_substring_regex(cells, r"^\s*[+-]?(0\d|\d{16})")).as_py():
        return cells
    is_whole = pc.all(pc.match_substring_regex(cells, r"^\s*[+-]?\d+\s*$"), skip_nulls=False).as_py()
    return chunked(from_numpy(column.numbers.astype(np.int64) if is_whole else column.numbers))


def named(names: Sequence[str | None], codes: Ints) -> pa.Array:
    """The name of each code, or null."""
    absent = (codes == MISSING) | (codes >= len(names))
    return from_texts(names).cast(pa.large_string()).take(from_numpy(codes, absent))


def _figures(values: Floats | None, length: int) -> pa.Array:
    if values is None:
        return pa.nulls(length, pa.float64())
    return from_numpy(values.astype(np.float64), np.isnan(values))

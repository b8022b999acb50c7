"""Look for a search term in the data, which no decision changes."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import in_one_piece, to_mask
from rightwrong.dataset.cells import is_bytes
from rightwrong.dataset.column import Column, Role
from rightwrong.dataset.dataset import Dataset, Model
from rightwrong.dataset.searching.cell_search import CellSearch
from rightwrong.dataset.stored.sampling import sampled_texts
from rightwrong.review.identity.scanning.pieces import pieces_of
from rightwrong.review.views.search_terms import PREDICTION_FIELDS, Term
from rightwrong.support.array_types import Mask
from rightwrong.support.progress import Progress
from rightwrong.support.threads import map_ahead

_ONLY_IF_NAMED = (Role.LABEL, Role.PREDICTION, Role.SCORES, Role.SPLIT)
_SAMPLED_ROWS = 32
_PIECE_BYTES = 2**20

_class_copies: WeakKeyDictionary[Column, tuple[object, bool]] = WeakKeyDictionary()


def rows_holding(dataset: Dataset, term: Term, model: Model | None, progress: Progress) -> Mask:
    """Mark the rows whose cells hold a term. `answer:` looks in the raw answers of `model`."""
    rows, search = np.zeros(len(dataset), np.bool_), CellSearch(term.pattern, term.spellings)

    def pieces() -> Iterator[tuple[slice, pa.Array, Mask]]:
        for done, column in enumerate(dataset.columns):
            progress.report("Searching", done / len(dataset.columns))
            if rows.all() or not search.may_be_in(column.type) or not is_searched(dataset, column, term):
                continue
            for member in _without_bytes(column):
                for span, cells in pieces_of(member.stored, slice(0, len(rows)), _PIECE_BYTES):
                    progress.report("Searching", (done + span.start / len(rows)) / len(dataset.columns))
                    yield span, in_one_piece(cells), ~rows[span]

    for span, found in map_ahead(lambda piece: (piece[0], search.rows(*piece[1:])), pieces()):
        rows[span] |= found
    if term.field == "answer" and model and model.answers:
        texts = to_mask(pc.match_substring_regex(model.answers.texts, term.pattern, ignore_case=True))
        rows |= np.append(texts, [False])[model.answers.codes]
    return rows


def is_searched(dataset: Dataset, column: Column, term: Term) -> bool:
    """Whether a term is looked for in a column's cells. The label's are not, as they may be corrected."""
    if is_bytes(column.type) or column.role is Role.LABEL:
        return False
    if column.role is Role.PREDICTION and term.field in PREDICTION_FIELDS:
        return False  # the term names a class, of the model and the threshold in view
    if term.field is not None:
        return term.field == column.name.casefold()
    return column.role not in _ONLY_IF_NAMED and not _holds_classes(dataset, column)


def _without_bytes(column: Column) -> list[Column]:
    """Split a column of stored files into its other fields, since making text of it would copy every file."""
    return [own for own in column.members() if not is_bytes(own.type)] if _has_files(column) else [column]


def _has_files(column: Column) -> bool:
    return pa.types.is_struct(column.type) and any(is_bytes(field.type) for field in column.type)


def _holds_classes(dataset: Dataset, column: Column) -> bool:
    """Whether a column holds nothing but class names, as a copy of the label does."""
    if column.role in (Role.ID, Role.ROW_NUMBER) or _has_files(column):
        return False
    classes, holds = _class_copies.get(column, (None, False))
    if classes is not dataset.classes:
        for count in (1, _SAMPLED_ROWS):  # the first cell rules out most columns
            texts = set(sampled_texts(column, count)) - {""}
            holds = bool(texts) and not texts.difference(dataset.classes)
            if texts and not holds:
                break
        _class_copies[column] = dataset.classes, holds
    return holds

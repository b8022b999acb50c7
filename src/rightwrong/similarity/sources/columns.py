"""Choose the columns that describe a row, leaving out any that tells its label, prediction or mark."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import Cells, text_scalar
from rightwrong.dataset.cells import as_numbers, as_text, encode, is_plain
from rightwrong.dataset.column import Column, Role
from rightwrong.dataset.dataset import Dataset
from rightwrong.dataset.stored.sampling import sampled_cells, sampled_texts
from rightwrong.dataset.text_column import find_text_column
from rightwrong.metrics.model_comparison import shared_rows
from rightwrong.metrics.statistics import reveals_outcome
from rightwrong.similarity.sources.words import MOST_LETTERS
from rightwrong.support.array_types import MISSING, Floats, Ints

_SAMPLE_ROWS, _LEAST_ROWS, _ROWS_A_CLASS = 2000, 20, 3
_LONG_CELL = 2048
_MIRRORED, _NAMED = 0.98, 0.5
_SAMPLE_TEXTS, _MOSTLY_OWN, _SELDOM_OTHER = 200, 0.9, 0.5
_MOST_TEXTS, _MOST_TRIED = 3, 50
_PLAIN_VALUES = frozenset(("true", "false", "yes", "no", "y", "n", "t", "f"))
_SEPARATORS = re.compile(r"[\W_]+")


def text_columns(dataset: Dataset) -> tuple[Column, ...]:
    """Return the column of the main text and, unless that was named, other features of running text.

    A premise without its hypothesis would make different rows look equal.
    """
    if dataset.text_column is None:
        return ()
    main = dataset.column(dataset.text_column)
    if main.role not in (Role.FEATURE, Role.ID):
        return ()
    if dataset.chosen_text:
        return (main,)
    others = (c for c in dataset.features[:_MOST_TRIED] if find_text_column([c]))
    found = [column for column in dict.fromkeys([main, *others]) if _describes_rows(dataset, column)]
    if len(found) > 1 or dataset.pictures:  # a lone text may well name its subject in every row
        silent = [column for column in found if not _quotes_answers(dataset, column)]
        found = silent if silent or dataset.pictures else found
    return tuple(found[:_MOST_TEXTS])


def joined_texts(columns: tuple[Column, ...]) -> Cells:
    """Return each row's texts as one."""
    texts = [as_text(column.cells).cast(pa.large_string()) for column in columns]
    if len(texts) == 1:
        return texts[0]
    return pc.binary_join_element_wise(*texts, text_scalar("\n", texts[0]), null_handling="replace")


def table_columns(dataset: Dataset) -> tuple[Column, ...]:
    """Return the features of numbers and categories that describe the rows."""
    return tuple(c for c in dataset.features if is_plain(c.type) and _describes_rows(dataset, c))


def answer_columns(dataset: Dataset, used: tuple[Column, ...]) -> tuple[str, ...]:
    """Name the features beside those `used` that are left out for giving the answer away."""
    names = {column.name for column in used}
    others = (c for c in dataset.features if c.name not in names and is_plain(c.type))
    return tuple(c.name for c in others if _is_comparable(dataset, c) and _holds_answers(dataset, c))


def _describes_rows(dataset: Dataset, column: Column) -> bool:
    return _is_comparable(dataset, column) and not _holds_answers(dataset, column)


def _is_comparable(dataset: Dataset, column: Column) -> bool:
    """Whether every file has a column, and it holds no media or weights."""
    if dataset.is_weight(column) or (dataset.media and column.name == dataset.media.column.name):
        return False
    if column.on_disk:
        sample = sampled_cells(column, _SAMPLE_ROWS)[1]
        return sample.null_count < len(sample) and all(
            column.name in own.schema.names for own in dataset.parts
        )
    return not any(column.cells[part.rows].null_count == len(part) for part in dataset.parts)


def _holds_answers(dataset: Dataset, column: Column) -> bool:
    """Whether a column restates the label, a prediction or which rows are wrong."""
    few = sampled_cells(column, _LEAST_ROWS)[1]
    is_long = few.nbytes > _LONG_CELL * len(few)
    rows, cells = sampled_cells(column, _SAMPLE_ROWS // 5 if is_long else _SAMPLE_ROWS)
    codes, texts = encode(as_text(cells))
    if _tells_marks(dataset, rows, codes, as_numbers(cells, column.decimal_comma)):
        return True
    if len(texts) > 2 * len(dataset.classes):
        return False
    names = {_letters(name): code for code, name in enumerate(dataset.classes) if _is_telling(name)}
    named = np.array([*(names.get(_letters(text), MISSING) for text in texts.to_pylist()), MISSING])[codes]
    return any(_names_them(named, own) or _mirrors(codes, own) for own in _answers(dataset, rows))


def _answers(dataset: Dataset, rows: Ints) -> tuple[Ints, ...]:
    """Return some rows' labels, and then each model's predictions."""
    return dataset.labels[rows], *(model.predictions[rows] for model in dataset.given_models)


def _tells_marks(dataset: Dataset, rows: Ints, codes: Ints, numbers: Floats | None) -> bool:
    """Whether a column is a right/wrong flag or a loss. Reading has set aside a loss that is named so."""
    labels, *models = _answers(dataset, rows)
    values = codes if numbers is None else numbers
    for predictions in models:
        scored = shared_rows(labels, predictions)
        right, wrong = scored & (labels == predictions), scored & (labels != predictions)
        if reveals_outcome(values[right], values[wrong], numbers is not None):
            return True
    return False


def _quotes_answers(dataset: Dataset, column: Column) -> bool:
    """Whether nearly every text names its row's class, and few another, as a model's reasons do."""
    if dataset.sets is not None:
        return False
    rows = sampled_cells(column, _SAMPLE_TEXTS)[0]
    texts = [_letters(text[:MOST_LETTERS]) for text in sampled_texts(column, _SAMPLE_TEXTS)]

    def share_naming(places: Ints, classes: Ints) -> float:
        names = [dataset.classes[code] for code in classes]
        said = [
            _is_telling(name) and _letters(name) in texts[at] for at, name in zip(places, names, strict=True)
        ]
        return sum(said) / len(said)

    for classes in _answers(dataset, rows):
        known = np.flatnonzero(classes != MISSING)
        kinds, own = np.unique(classes[known], return_inverse=True)
        if len(known) >= _LEAST_ROWS and len(kinds) > 1:
            others = np.roll(kinds, 1)[own]
            if share_naming(known, kinds[own]) >= _MOSTLY_OWN and share_naming(known, others) < _SELDOM_OTHER:
                return True
    return False


def _letters(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold()


def _is_telling(name: str) -> bool:
    """Whether a class has a name that no true feature would share, as it would 1 or yes."""
    return len(word := _letters(name)) > 1 and not word.isdigit() and word not in _PLAIN_VALUES


def _names_them(named: Ints, classes: Ints) -> bool:
    """Whether a column mostly spells out the row's class, as an earlier label or a second opinion does."""
    known = classes != MISSING
    return bool(known.any() and (named == classes)[known].mean() > _NAMED)


def _mirrors(codes: Ints, classes: Ints) -> bool:
    """Whether a column's values and the classes pair off, as a class's number and its name do."""
    known = classes != MISSING
    pairs, counts = np.unique(np.stack([codes[known], classes[known]]), axis=1, return_counts=True)
    kinds = len(np.unique(pairs[1]))
    if kinds < 2 or counts.sum() < max(_LEAST_ROWS, _ROWS_A_CLASS * kinds):
        return False
    for side in pairs - MISSING:
        best = np.zeros(side.max() + 1, np.int64)
        np.maximum.at(best, side, counts)
        # Counted beside the largest pair, since a rare class agrees with any rare value on most rows.
        if counts.sum() - best.sum() > (1 - _MIRRORED) * (counts.sum() - counts.max()):
            return False
    return True

"""Decide which columns of a data file are features. No other module gives that role."""

from collections.abc import Sequence

from rightwrong.dataset.column import Role
from rightwrong.metrics.model_comparison import shared_rows
from rightwrong.metrics.statistics import is_loss
from rightwrong.reading.column_names import MAYBE_FLAG_WORDS, VERDICTS, NameHint
from rightwrong.reading.profiling.column_profile import ColumnProfile, sample_rows
from rightwrong.reading.roles.guessing.non_features import EDGE_COLUMNS, without_by_products
from rightwrong.reading.roles.table_roles import TableRoles
from rightwrong.support.array_types import Ints, Mask

_ROWS_FOR_VALUES_ALONE = 30


def decide_features(data: TableRoles, labels: Ints, predictions: Sequence[Ints]) -> TableRoles:
    """Give every column its final role. A feature is a column with no other role that leaks no answer.

    A column leaks if it is a by-product of a run, or if its values tell some model's right rows from
    its wrong ones, as a flag or a loss does. A role hides a column from a classifier, so this asks more
    than `reveals_outcome`, which only keeps one out of slices and vectors: the name must agree as a rule.
    """
    data = without_by_products(data)
    rows = sample_rows(len(data))
    for predicted in predictions:
        scored = shared_rows(labels[rows], predicted[rows])
        right = (labels[rows] == predicted[rows])[scored]
        if right.any() and not right.all():
            judged = data.unassigned_at_ends(EDGE_COLUMNS)
            leaks = [
                c for c in judged if _flags_errors(c, scored, right) or _grows_with_errors(c, scored, right)
            ]
            data = data.with_role(Role.OUTPUT, leaks)
    return data.with_role(Role.FEATURE, data.unassigned)


def _flags_errors(column: ColumnProfile, scored: Mask, right: Mask) -> bool:
    """Whether a column has one value on the right rows and another on the wrong ones.

    A feature may explain every error too, so this also takes a flag's name, or many rows of yes and no.
    """
    name = column.name
    named = name.has(NameHint.FLAG, NameHint.MAYBE_PREDICTION, NameHint.SCORE)
    texts = [text for text, kept in zip(column.texts, scored, strict=True) if kept]
    if not len(set(texts)) == len(set(zip(texts, right.tolist(), strict=True))) == 2:
        return False
    worded = not (MAYBE_FLAG_WORDS | VERDICTS).isdisjoint([*name.words, *column.counts])
    return named or worded or (column.boolean and len(texts) >= _ROWS_FOR_VALUES_ALONE)


def _grows_with_errors(column: ColumnProfile, scored: Mask, right: Mask) -> bool:
    """Whether a column named like a loss is nearly always higher on the wrong rows."""
    numbers = column.sample_numbers if column.name.has(NameHint.OUTPUT) else None
    if numbers is None or not column.fractional:
        return False
    numbers = numbers[scored]
    return is_loss(numbers[right], numbers[~right], named_as_loss=True)

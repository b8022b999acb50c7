"""Read a model's scores in multi-label data, and pair the positions of an array with classes."""

import numpy as np

from rightwrong.dataset.cells import class_order
from rightwrong.errors import AmbiguousInput, InputError, Message, Notice, WayOut
from rightwrong.metrics.scores.conversions import ROUNDING, clipped, from_percent, range_and_sums, sigmoid
from rightwrong.metrics.scores.lazy_matrix import Matrix, blocks_of, converted
from rightwrong.reading.class_spelling import all_whole_numbers
from rightwrong.reading.column_names import NameHint
from rightwrong.reading.encoding.class_resolver import ClassResolver
from rightwrong.reading.encoding.model_scores import ModelScores
from rightwrong.reading.encoding.probabilities import (
    logits_warning,
    not_probabilities_error,
)
from rightwrong.reading.encoding.score_reader import ScoreReader
from rightwrong.reading.joining.joined_part import JoinedOutput
from rightwrong.reading.roles.guessing.score_columns import ScoreColumns
from rightwrong.reading.sets.set_columns import SetColumn, position_names
from rightwrong.support.formatting import counted, listed


def read_set_scores(
    output: JoinedOutput, labels: SetColumn, resolver: ClassResolver, kind: str | None, reader: ScoreReader
) -> ModelScores:
    """Read a model's scores as one probability for each class. `kind` is the `scores` option."""
    scores, notices = output.found.scores, list[Notice]()
    if scores is None:
        return ModelScores()
    try:
        values = reader.read(scores, output.join.rows, notices)
        written = scores.classes or classes_by_position(
            values.shape[1], scores.place, labels, resolver, notices
        )
        classes = resolver.of_score_columns(written, scores.place)
        if len(set(classes)) < len(classes):
            raise InputError(scores.place, " has two columns for one class. Take one of them out.")
    except InputError as error:
        if output.predicted is None:
            raise
        return ModelScores.left_out(error)
    low, high, _, gaps = range_and_sums(values)
    values = _to_probabilities(values, (low, high), scores, kind, notices)
    values = _fill_gaps(values, scores, notices) if gaps.any() else values
    return ModelScores(values, tuple(classes), sum_to_one=False, notices=tuple(notices))


def classes_by_position(
    count: int, place: str, labels: SetColumn, resolver: ClassResolver, notices: list[Notice]
) -> tuple[str, ...]:
    """Return the class at each position of an array without names. A warning is added to `notices`."""
    if labels.form.indicated:
        if len(labels.names) == count:
            return tuple(resolver.of(labels))
        raise AmbiguousInput(
            place,
            f" has {counted(count, 'value')} a row, but the labels have {len(labels.names):,}, so they "
            "cannot be paired by position. Name each column after its class in both.",
        )
    if len(resolver.given) == count:
        return tuple(resolver.given.values())
    if resolver.true <= set(position_names(count)):
        return position_names(count)
    if len(resolver.true) != count or resolver.given:
        raise AmbiguousInput(
            f"Nothing tells which of the {len(resolver.true):,} classes each of the {count:,} values in ",
            place,
            " stands for. Give the classes in that order with ",
            WayOut("classes", typed=" FILE"),
            ".",
        )
    # As scikit-learn's MultiLabelBinarizer orders them.
    order = sorted(resolver.true, key=class_order if all_whole_numbers(resolver.true) else None)
    message = Message(
        f"The values in {place} are taken as those of {listed(order)}, in that order. "
        "If the order is another, give it with ",
        WayOut("classes"),
        ".",
    )
    notices.append(Notice("scores-by-order", message))
    return tuple(order)


def _fill_gaps(values: Matrix, scores: ScoreColumns, notices: list[Notice]) -> Matrix:
    """Give 0 to a class without a score, in a row that has others."""
    gaps = np.concatenate([np.isnan(block).sum(axis=1) for _, block in blocks_of(values)])
    partial = gaps < values.shape[1]
    if not (count := int(gaps[partial].sum())):
        return values
    message = f"{scores.place} lack {counted(count, 'score')} in rows that have others. Each is 0."
    notices.append(Notice("blanks-as-no", message))
    return converted(values, lambda cells, rows: np.copyto(cells, 0, where=np.isnan(cells) & partial[rows]))


def _to_probabilities(
    values: Matrix, span: tuple[float, float], scores: ScoreColumns, kind: str | None, notices: list[Notice]
) -> Matrix:
    (low, high), name = span, scores.columns[0].name
    shares = not (low < -ROUNDING or high > 1 + ROUNDING)
    if kind != "logits" and not shares and low >= 0 and high <= 100 and not name.has(NameHint.LOGIT):
        values = from_percent(values)
        notices.append(
            Notice(
                "scores-as-percentages",
                f"The scores in {scores.place} go past 1, and are read as percentages.",
            )
        )
    elif kind == "probabilities" and not shares:
        raise not_probabilities_error(scores, low, high)
    elif shares and kind != "logits":
        if low < 0 or high > 1:
            values = clipped(values)
    else:
        values = sigmoid(values)
        notices += [logits_warning(scores, low, high, "sigmoid")] if kind is None else []
    return values

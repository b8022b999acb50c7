"""Warn of scores that are probably not the probabilities of the classes that they were read as."""

from collections.abc import Iterator

import numpy as np

from rightwrong.errors import Message, Notice, WayOut
from rightwrong.metrics.model_comparison import shared_rows
from rightwrong.metrics.scores.conversions import ROUNDING
from rightwrong.metrics.statistics import Rate
from rightwrong.reading.checks.thresholds import COLUMNS_JUDGED, ENOUGH_ROWS, ROWS_COMPARED
from rightwrong.reading.column_names import LOW_IS_BEST, NameHint
from rightwrong.reading.encoding.class_resolver import ClassResolver
from rightwrong.reading.encoding.encode import EncodedOutput
from rightwrong.reading.encoding.probabilities import best_columns
from rightwrong.reading.joining.join import Join
from rightwrong.reading.profiling.column_profile import ColumnProfile
from rightwrong.reading.roles.guessing.prediction_columns import ModelColumns
from rightwrong.reading.roles.guessing.score_columns import ScoreColumns, ScoreLayout
from rightwrong.reading.roles.table_roles import TableRoles
from rightwrong.support.array_types import MISSING, Floats, Ints, recode


def check_score_meaning(scores: ScoreColumns, some: Floats, table: TableRoles) -> Iterator[Notice]:
    """Warn if scores that make the predictions do not look like the probabilities of classes.

    `some` is a sample of them as the file has them, and `table` is that file.
    """

    some, name = some[~np.isnan(some).any(axis=1)], scores.columns[0].name
    many, lone = len(some) >= ENOUGH_ROWS, some.shape[1] == 1
    whole = (np.floor(some) == some).all(axis=0) & (some != some[:1]).any(axis=0)
    half = 50 if 1 + ROUNDING < some.max(initial=0) <= 100 else 0.5
    if name.words == ("p", "value") or all(
        not LOW_IS_BEST.isdisjoint(column.name.words[:1]) for column in scores.columns
    ):
        cause = "may be lowest for the likeliest class"
    elif lone and many and (some >= half).all() and not name.has(NameHint.PREDICTION, NameHint.LOGIT):
        cause = f"never fall below {half}, and may be the confidence in a predicted class"
    elif (
        many
        and scores.layout is ScoreLayout.ARRAY
        and some.shape[1] > 2
        and (some[:, :-1] >= some[:, 1:]).all()
    ):
        cause = "fall from first to last on every row, and may be sorted by rank and not by class"
    elif scores.columns[0].holds_lists and any(map(_lists_classes, table.unassigned[:COLUMNS_JUDGED])):
        cause = "stand beside lists of classes, and may be in the order of those"
    elif many and whole.any() and not whole.all():
        cause = "include a column of whole numbers, which may be classes or ids"
    else:
        return
    message = Message(
        f"The predictions come from the scores in {scores.place}, but these {cause}. If so, give a column "
        "of predicted classes, and name it with ",
        WayOut("prediction"),
        ".",
    )
    yield Notice("scores-doubtful", message)


def _lists_classes(column: ColumnProfile) -> bool:
    return column.name.has(NameHint.LABEL) and column.holds_lists and "," in column.texts[0]


def check_grading_score(output: ModelColumns, labels: Ints, predicted: Ints) -> Iterator[Notice]:
    """Warn if a column called only `score` hardly tells the classes apart: it may grade each answer."""
    scores = output.scores
    if output.prediction or scores is None or scores.layout is not ScoreLayout.LONE or scores.classes:
        return
    scored = shared_rows(labels, predicted)
    if scores.columns[0].name.hints != {NameHint.SCORE} or np.count_nonzero(scored) < ENOUGH_ROWS:
        return
    first = labels == labels[scored.argmax()]
    recalls = [Rate.among(scored & side, labels == predicted).interval for side in (first, ~first)]
    if sum(recall[0] if recall else 1 for recall in recalls) <= 1:
        message = Message(
            f"{scores.place} is read as the probability of a class, but it hardly tells the classes apart. "
            "If it grades each answer instead, name the column of answers with ",
            WayOut("prediction"),
            ".",
        )
        yield Notice("scores-doubtful", message)


def check_score_order(output: EncodedOutput, resolver: ClassResolver) -> Iterator[Notice]:
    """Warn if, among more than two classes, the highest score is mostly not the predicted class's."""
    predicted, found, values = (
        output.joined.predicted,
        output.joined.found.scores,
        output.scores.probabilities,
    )
    if predicted is None or found is None or values is None or len(output.scores.classes) <= 2:
        return
    some, join = slice(0, None, max(len(values) // ROWS_COMPARED, 1)), output.joined.join
    codes = predicted.codes[some] if join.rows is None else Join(join.rows[some]).codes(predicted.codes)
    column_of = {name: position for position, name in enumerate(output.scores.classes)}
    columns = np.array([column_of.get(name, MISSING) for name in resolver.of(predicted)], np.int32)
    best, chosen = best_columns(values[some]), recode(codes, columns)
    both = (best != MISSING) & (chosen != MISSING)
    if np.count_nonzero(both & (best != chosen)) > np.count_nonzero(both) / 2:
        message = Message(
            f"In {found.place}, the highest score is not the predicted class's on "
            "most rows. The scores may be in another order: give it with ",
            WayOut("classes"),
            ".",
        )
        yield Notice("scores-disagree", message)

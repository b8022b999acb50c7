"""Interpret one model's scores: as a probability for each class, a single probability, or a confidence."""

from dataclasses import dataclass, replace

import numpy as np

from rightwrong.errors import SWAP_FILES, AmbiguousInput, InputError, Message, Notice, WayOut
from rightwrong.metrics.scores.conversions import ROUNDING
from rightwrong.metrics.scores.lazy_matrix import Matrix
from rightwrong.reading.class_spelling import class_key
from rightwrong.reading.column_names import NameHint
from rightwrong.reading.encoding.class_resolver import ClassResolver
from rightwrong.reading.encoding.probabilities import (
    classes_of_scores,
    refuse_infinite_probability,
    to_probabilities,
)
from rightwrong.reading.encoding.score_reader import ScoreReader
from rightwrong.reading.joining.joined_part import JoinedOutput
from rightwrong.reading.profiling.class_columns import ClassColumn
from rightwrong.reading.profiling.column_profile import sample_rows
from rightwrong.reading.roles.guessing.score_columns import ScoreColumns, ScoreLayout
from rightwrong.support.array_types import MISSING, Floats, Ints
from rightwrong.support.formatting import quoted

_NEGATIONS = frozenset({"neg", "negative", "no", "not", "non", "false"})
_NATURAL_PAIRS = ({"0", "1"}, {"-1", "1"}, {"no", "yes"})


@dataclass(frozen=True, eq=False)
class ModelScores:
    """One model's scores on the rows of one data file. It is empty for a model without usable scores."""

    probabilities: Matrix | None = None
    classes: tuple[str, ...] = ()
    """The class of each column. Until `expand_lone_probability`, one column may stand for two."""
    sum_to_one: bool = True
    confidence: Floats | None = None
    """The score of the predicted class, where that is all that a single column gives."""
    lone_class: str | None = None
    """The class of a single probability, where its name or the predictions tell."""
    written_sample: Floats | None = None
    """Some rows as the file has them, for the checks. Only where the scores make the predictions."""
    notices: tuple[Notice, ...] = ()

    @classmethod
    def left_out(cls, error: InputError) -> "ModelScores":
        """Stand in for scores that cannot be read, beside predictions that can."""
        return cls(notices=(Notice("scores-unused", Message("The scores are left out. ", error.message)),))


def read_model_scores(
    output: JoinedOutput, resolver: ClassResolver, kind: str | None, reader: ScoreReader
) -> ModelScores:
    """Read and interpret a model's scores. `kind` is the `scores` option: probabilities, logits or None."""
    scores, predicted, notices = output.found.scores, output.predicted, list[Notice]()
    if scores is None:
        return ModelScores()
    try:
        values = reader.read(scores, output.join.rows, notices)
        if kind != "logits" and isinstance(values, np.ndarray):  # a lazy matrix would be read once more
            refuse_infinite_probability(values, scores, output.join.rows)
    except InputError as error:
        if predicted is None:
            raise
        return ModelScores.left_out(error)
    sample = None if predicted else np.asarray(values[sample_rows(len(values))])
    prediction = (predicted, output.join.codes(predicted.codes)) if predicted else None
    lone = scores.layout is ScoreLayout.LONE or values.shape[1] == 1
    interpret = _interpret_lone if lone else _interpret_per_class
    read = interpret(scores, values, prediction, resolver, kind)
    return replace(read, written_sample=sample, notices=(*notices, *read.notices))


def _interpret_per_class(
    scores: ScoreColumns,
    values: Matrix,
    prediction: tuple[ClassColumn, Ints] | None,
    resolver: ClassResolver,
    kind: str | None,
) -> ModelScores:
    """Interpret one score for each class."""
    about_conversion: list[Notice] = []
    about_classes: list[Notice] = []
    values, sum_to_one = to_probabilities(values, scores, kind, about_conversion)
    if classes := classes_of_scores(scores, values, resolver, prediction, about_classes):
        return ModelScores(values, tuple(classes), sum_to_one, notices=(*about_classes, *about_conversion))
    return ModelScores(notices=tuple(about_classes))


def _interpret_lone(
    scores: ScoreColumns,
    values: Matrix,
    prediction: tuple[ClassColumn, Ints] | None,
    resolver: ClassResolver,
    kind: str | None,
) -> ModelScores:
    """Interpret a single score, as the probability of one of two classes or as a confidence."""
    pair, lone_class = _pair_and_named_class(scores, resolver)
    if prediction is None:
        if pair is None:
            raise AmbiguousInput(
                scores.place,
                " holds continuous numbers, which can choose between two classes, but "
                f"the labels have {len(resolver.true):,}. Name a column of classes with ",
                WayOut("prediction"),
                ", or one score for each class with ",
                WayOut("probabilities"),
                ", or give the two classes with ",
                WayOut("classes"),
                ".",
                SWAP_FILES,
            )
    elif lone_class is None:
        (predicted, codes), score, name = prediction, values[:, 0], scores.columns[0].name
        known = score[(codes != MISSING) & ~np.isnan(score)]
        percent = len(known) and 1 + ROUNDING < known.max() <= 100 and not name.has(NameHint.LOGIT)
        scale = 100 if percent else 1
        in_range = not len(known) or (known.min() >= 0 and known.max() <= scale * (1 + ROUNDING))
        like_confidence = name.has(NameHint.CONFIDENCE) or pair is None
        # Of two classes, the predicted one has at least a half.
        high = in_range and (not len(known) or known.min() >= scale * (0.5 - ROUNDING))
        side = _higher_side(score, codes, resolver.of(predicted)) if pair else None
        if pair and side in pair and not (high and (like_confidence or scale == 1)):
            lone_class = side
        elif like_confidence or high or not name.has(NameHint.PROBABILITY, NameHint.LOGIT):
            is_share = name.has(NameHint.CONFIDENCE, NameHint.PROBABILITY)
            usable = in_range and (scale == 1 or is_share or scores.columns[0].hints_at_percent)
            return ModelScores(confidence=np.minimum(score / scale, 1) if usable else None)
    assert pair is not None
    notices: list[Notice] = []
    values, _ = to_probabilities(values, scores, kind, notices)
    return ModelScores(values, tuple(pair), lone_class=lone_class, notices=tuple(notices))


def _pair_and_named_class(
    scores: ScoreColumns, resolver: ClassResolver
) -> tuple[list[str] | None, str | None]:
    """Return the two classes that a single score chooses between, and the one of them in its name."""
    pair = resolver.pair()
    if not scores.classes:
        return pair, None
    (named,) = resolver.of_score_columns(scores.classes, scores.place)
    if pair is None and len(both := resolver.held | {named}) == 2:
        pair = resolver.in_order(both)
    return pair, named if pair and named in pair else None


def _higher_side(score: Floats, codes: Ints, predicted: list[str]) -> str | None:
    """Return the class that is predicted just where the score is high, if there is such a cut."""
    spans = sorted(
        (part.min(), part.max(), name)
        for code, name in enumerate(predicted[:3])
        if len(part := score[(codes == code) & ~np.isnan(score)])
    )
    return (
        spans[1][2] if len(spans) == 2 and spans[0][1] <= spans[1][0] and spans[0][0] < spans[1][1] else None
    )


def expand_lone_probability(
    scores: ModelScores, found: ScoreColumns | None, positive: str | None
) -> ModelScores:
    """Turn a single probability into a column for each of its two classes, and leave other scores alone.

    It belongs to the class that its name or the predictions tell, else to `positive`, else to the last.
    """
    values = scores.probabilities
    if values is None or values.shape[1] != 1 or found is None:
        return scores
    own = scores.lone_class or (positive if positive in scores.classes else scores.classes[1])
    negated = not _NEGATIONS.isdisjoint(found.columns[0].name.words)
    natural = set(map(class_key, scores.classes)) in _NATURAL_PAIRS and not negated
    notices = scores.notices
    if scores.lone_class is None and positive is None and not natural:
        message = Message(
            f"{found.place} is taken as the probability of {quoted(own or '')}, the last "
            "class. If it is that of the other, use ",
            WayOut("positive"),
            ".",
        )
        notices += (Notice("positive-guessed", message),)
    both = np.column_stack([values[:, 0] if name == own else 1 - values[:, 0] for name in scores.classes])
    return replace(scores, probabilities=both, lone_class=own, notices=notices)

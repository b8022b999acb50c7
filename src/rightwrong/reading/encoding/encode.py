"""Give the labels, predictions and scores of all the inputs one set of class codes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rightwrong.dataset.label_sets import LabelSets
from rightwrong.errors import InputError, Notice, WayOut
from rightwrong.reading import limits
from rightwrong.reading.encoding.class_index import ClassIndex
from rightwrong.reading.encoding.class_resolver import ClassResolver
from rightwrong.reading.encoding.model_scores import ModelScores, expand_lone_probability, read_model_scores
from rightwrong.reading.encoding.probabilities import best_columns
from rightwrong.reading.encoding.score_reader import ScoreReader
from rightwrong.reading.joining.joined_part import JoinedOutput, JoinedPart
from rightwrong.reading.request import Request
from rightwrong.support.array_types import MISSING, Ints, recode
from rightwrong.support.formatting import counted


@dataclass(frozen=True, eq=False)
class EncodedOutput:
    """One model's output for the rows of one data file, with its scores as probabilities."""

    joined: JoinedOutput
    scores: ModelScores
    set_codes: Ints | None = None
    """In multi-label data: each row's predicted set."""
    covered: Ints | None = None
    """In multi-label data: the classes that it has a column for, if the labels have others."""

    def predictions(self, classes: ClassIndex) -> Ints:
        """Return each row's predicted class code: from the prediction column, or else from the scores."""
        if self.set_codes is not None:
            return self.set_codes
        if self.joined.predicted:
            return self.joined.join.codes(classes.recoded(self.joined.predicted))
        values, lone_class = self.scores.probabilities, self.scores.lone_class
        assert values is not None
        codes = classes.codes_of(self.scores.classes)
        if lone_class is None:
            order = np.argsort(codes)
            ascending = values if (np.diff(codes) > 0).all() else values[:, order]
            return recode(best_columns(ascending), codes[order])
        own = self.scores.classes.index(lone_class)
        score = values[:, own]
        return recode(np.where(np.isnan(score), MISSING, np.where(score >= 0.5, own, 1 - own)), codes)


@dataclass(frozen=True, eq=False)
class EncodedClasses:
    """The classes of a dataset, with its labels and every model's output in terms of them."""

    classes: ClassIndex
    positive: str | None
    labels: tuple[Ints, ...]
    """The class codes of each part's rows."""
    models: tuple[tuple[EncodedOutput, ...], ...]
    """For each model, its output for the data, then any for the training rows."""
    sets: LabelSets | None = None
    """In multi-label data: what the codes of labels and predictions stand for."""
    notices: tuple[Notice, ...] = ()


def encode_classes(
    parts: Sequence[JoinedPart], request: Request, class_names: Mapping[str, str], reader: ScoreReader
) -> EncodedClasses:
    """Collect the classes from the labels, the predictions and the scores, and read the scores."""
    limits.check_shape("The dataset", parts[-1].rows.stop, on_disk=True)
    models = group_by_model(parts)
    outputs = [output for model in models for output in model]
    for output in outputs:
        if output.predicted:
            limits.check_classes(output.predicted.place, len(output.predicted.names))
    resolver = ClassResolver(
        [part.roles.labels for part in parts if part.roles.labels],
        [output.predicted for output in outputs if output.predicted],
        class_names,
        parts[0].roles.data.source.table.class_names,
    )
    scores = {output: read_model_scores(output, resolver, request.scores, reader) for output in outputs}
    classes = ClassIndex.build(resolver, (name for own in scores.values() for name in own.classes))
    positive = requested = None if request.positive is None else classes.find(request.positive)
    if requested is None and len(classes.names) == 2:
        positive = next((own.lone_class for own in scores.values() if own.lone_class), classes.names[-1])
    for output in outputs:
        scores[output] = expand_lone_probability(scores[output], output.found.scores, requested)
    encoded = tuple(tuple(EncodedOutput(output, scores[output]) for output in model) for model in models)
    return EncodedClasses(classes, positive, tuple(_label_codes(part, classes) for part in parts), encoded)


def _label_codes(part: JoinedPart, classes: ClassIndex) -> Ints:
    label, labels = part.roles.label, part.roles.labels
    if labels is None:
        return np.full(len(part.roles.data), MISSING, np.int32)
    codes = classes.recoded(labels)
    return part.join_of(label.source).codes(codes) if label else codes


def group_by_model(parts: Sequence[JoinedPart]) -> list[list[JoinedOutput]]:
    """List each model's outputs. Training outputs go by their column's name, or else in order."""
    models = [[output] for output in parts[0].outputs]
    for train in parts[1:]:
        outputs, waiting = list(train.outputs), list(models)
        for _ in train.roles.answers:
            waiting.pop().append(outputs.pop())
        if train.roles.files and len(outputs) > len(waiting):
            raise InputError(
                f"There are training predictions of {counted(len(outputs), 'model')}, but test predictions "
                f"of {len(waiting)}. Give ",
                WayOut("train_predictions"),
                " once for each predictions file, in the same order.",
            )
        if any(own.found.source.model for own in (*outputs, *(model[0] for model in waiting))):
            by_name = {_stacked_name(model[0]): model for model in waiting}
            outputs = [output for output in outputs if _stacked_name(output) in by_name]
            waiting = [by_name[_stacked_name(output)] for output in outputs]
        elif not train.roles.files and len(waiting) > 1:
            by_title = {model[0].found.columns[0].title: model for model in waiting if not model[0].from_file}
            outputs = [output for output in outputs if output.found.columns[0].title in by_title]
            waiting = [by_title[output.found.columns[0].title] for output in outputs]
        for model, output in zip(waiting, outputs, strict=False):
            model.append(output)
    return models


def _stacked_name(output: JoinedOutput) -> tuple[str | None, str]:
    return output.found.source.model, output.found.columns[0].title

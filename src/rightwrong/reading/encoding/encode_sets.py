"""Give the labels and predictions of multi-label data one table of sets, over one list of classes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rightwrong.dataset.answers import AnswerRule
from rightwrong.dataset.dataset import DEFAULT_THRESHOLD
from rightwrong.dataset.label_sets import LabelSets
from rightwrong.errors import AmbiguousInput, InputError, Notice, WayOut
from rightwrong.reading import limits
from rightwrong.reading.encoding.class_index import ClassIndex
from rightwrong.reading.encoding.class_resolver import ClassResolver
from rightwrong.reading.encoding.encode import EncodedClasses, EncodedOutput, group_by_model
from rightwrong.reading.encoding.model_scores import ModelScores
from rightwrong.reading.encoding.score_reader import ScoreReader
from rightwrong.reading.encoding.set_scores import classes_by_position, read_set_scores
from rightwrong.reading.joining.joined_part import JoinedOutput, JoinedPart
from rightwrong.reading.request import Request
from rightwrong.reading.sets.set_columns import SetColumn
from rightwrong.support.array_types import MISSING, Ints, recode


def encode_sets(
    parts: Sequence[JoinedPart], request: Request, class_names: Mapping[str, str], reader: ScoreReader
) -> EncodedClasses:
    """Collect the classes and the sets from the labels, the predictions and the scores."""
    limits.check_shape("The dataset", parts[-1].rows.stop, on_disk=True)
    if request.positive is not None:
        raise InputError(WayOut("positive"), " is for two classes, and this data has several classes a row.")
    labels = {part: SetColumn.of_single(part.roles.labels) for part in parts if part.roles.labels}
    embedded, notices = parts[0].roles.data.source.table.class_names, list[Notice]()
    first = next(iter(labels.values()))
    if not class_names and first.by_position and len(embedded) == len(first.names):
        class_names = dict(zip(first.names, embedded, strict=True))
    of_labels = ClassResolver(list(labels.values()), [], class_names, embedded)
    models = [
        [_with_names(own, first, of_labels, notices) for own in model] for model in group_by_model(parts)
    ]
    outputs = [output for model in models for output in model]
    predicted = [output.predicted for output in outputs if output.predicted]
    resolver = ClassResolver(list(labels.values()), predicted, class_names, embedded)
    scores = {own: read_set_scores(own, first, resolver, request.scores, reader) for own in outputs}
    columns = (
        own for own in (*labels.values(), *predicted) if isinstance(own, SetColumn) and own.form.indicated
    )
    declared = [name for own in columns for name in resolver.of(own)]
    classes = ClassIndex.build(
        resolver, [*declared, *(name for own in scores.values() for name in own.classes)]
    )
    table = _SharedSets(classes)
    codes = tuple(_label_codes(part, labels.get(part), table) for part in parts)
    encoded = tuple(
        tuple(_encode(own, scores[own], table, request.any_label) for own in model) for model in models
    )
    return EncodedClasses(classes, None, codes, encoded, table.sets, tuple(notices))


class _SharedSets:
    """The dataset's table of sets, which grows as each column is translated into it."""

    def __init__(self, classes: ClassIndex) -> None:
        self.classes, self.sets = classes, LabelSets.of_lists([])[0]

    def add(self, sets: LabelSets, codes: Ints) -> Ints:
        """Translate codes into a table of sets over the dataset's classes."""
        self.sets, shared = self.sets.extended(sets)
        return recode(codes, shared)

    def add_column(self, column: SetColumn) -> Ints:
        rows, members = column.sets.pairs(np.arange(len(column.sets)))
        classes = self.classes.codes_of(self.classes.resolver.of(column))
        sets, codes = LabelSets.of_pairs(rows, classes[members], len(column.sets))
        return self.add(sets, recode(column.codes, codes))

    def add_single(self, classes: Ints) -> Ints:
        """Translate class codes into sets of one."""
        held = np.unique(classes[classes != MISSING])
        sets, codes = LabelSets.of_pairs(np.arange(len(held)), held, len(held))
        return self.add(
            sets, recode(np.where(classes == MISSING, MISSING, np.searchsorted(held, classes)), codes)
        )


def _with_names(
    output: JoinedOutput, labels: SetColumn, resolver: ClassResolver, notices: list[Notice]
) -> JoinedOutput:
    """Name the classes of predictions that have a 0 or 1 at each position."""
    own, marks = output.predicted, output.found.indicators
    if not isinstance(own, SetColumn) or not own.by_position or (marks and marks.classes):
        return output
    return replace(
        output,
        predicted=own.renamed(classes_by_position(len(own.names), own.place, labels, resolver, notices)),
    )


def _label_codes(part: JoinedPart, labels: SetColumn | None, table: _SharedSets) -> Ints:
    if labels is None:
        return np.full(len(part.roles.data), MISSING, np.int32)
    codes = table.add_column(labels)
    return part.join_of(part.roles.label.source).codes(codes) if part.roles.label else codes


def _encode(output: JoinedOutput, scores: ModelScores, table: _SharedSets, any_label: bool) -> EncodedOutput:
    classes, values = table.classes, scores.probabilities
    if output.predicted:
        column = SetColumn.of_single(output.predicted)
        if any_label and (column.sets.sizes(column.codes) > 1).any():
            raise _several_error(column)
        codes = table.add_column(column)
        if output.answers and (unread := output.answers.rules == AnswerRule.UNREAD).any():
            codes[unread] = table.add_single(np.array([len(classes.names)]))[0]
        if any_label:  # where an empty cell is no answer
            codes[table.sets.sizes(codes) == 0] = MISSING
        codes, own = output.join.codes(codes), classes.resolver.of(column) if column.form.indicated else None
    elif any_label:
        codes, own = table.add_single(EncodedOutput(output, scores).predictions(classes)), None
    else:
        assert values is not None
        above = values >= DEFAULT_THRESHOLD
        sets, codes = LabelSets.of_indicator(above, classes.codes_of(scores.classes))
        codes[np.isnan(values[:, 0])] = MISSING
        codes, own = table.add(sets, codes), list(scores.classes)
    found = output.found.scores
    partial = own is not None and not any_label and not classes.resolver.true <= set(own)
    partial = partial and not (found and found.listed_only and not output.predicted)
    return EncodedOutput(output, scores, codes, np.sort(classes.codes_of(own)) if own and partial else None)


def _several_error(column: SetColumn) -> AmbiguousInput:
    row = int(np.argmax(column.sets.sizes(column.codes) > 1))
    return AmbiguousInput(
        column.place,
        f" gives row {row + 1:,} several classes, and ",
        WayOut("any_label"),
        " is for one prediction a row. Leave that out, or take the first of each list with ",
        WayOut("lists", "ranked"),
        ".",
    )

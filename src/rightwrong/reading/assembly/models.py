"""Build and name each model of the dataset from its outputs for the data and the training rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rightwrong.dataset.answers import AnswerRule, Answers
from rightwrong.dataset.arrow import chunked, in_one_piece
from rightwrong.dataset.dataset import Model, Scores
from rightwrong.metrics.scores.lazy_matrix import LazyMatrix, Matrix, lazy, stacked
from rightwrong.reading.encoding.class_index import ClassIndex
from rightwrong.reading.encoding.encode import EncodedClasses, EncodedOutput
from rightwrong.reading.formats.common.input_file import stem_of
from rightwrong.reading.joining.joined_part import JoinedPart
from rightwrong.reading.request import Request
from rightwrong.reading.roles.part_roles import PartRoles
from rightwrong.support.array_types import MISSING, Ints, recode


def build_models(
    data: JoinedPart, encoded: EncodedClasses, request: Request, count: int
) -> tuple[Model, ...]:
    """Build the models, each with a prediction for every one of the dataset's `count` rows."""
    named = zip(_model_names(data.roles, request), encoded.models, strict=True)
    return tuple(
        _build_model(name, outputs, encoded.classes, count, request.any_label, data.roles)
        for name, outputs in named
    )


def _model_names(roles: PartRoles, request: Request) -> list[str]:
    """Name each model after its file, or its column if a file has several. Lengthen names that clash."""
    files = dict.fromkeys(file.source.whole or file.source for file in roles.files)
    given = dict(zip(files, request.model_names, strict=False))
    given |= {source.whole or source: classifier.name for source, classifier in roles.classifiers.items()}
    held = Counter(model.source for model in roles.models)
    names, longer = [], []
    for model in roles.models:
        title, path = model.name or model.columns[0].title, model.source.table.path
        stem = given.get(model.source.whole or model.source) or (stem_of(path.absolute()) if path else title)
        log = model.source.table.log
        if own := model.source.model or (log and model.source not in given and log.model_name):
            names.append(f"{own} {title}" if held[model.source] > 1 else own)
            longer.append(f"{stem} {names[-1]}" if model.source.model else stem)
        elif held[model.source] > 1:
            names.append(title)
            longer.append(f"{stem} {title}")
        else:
            names.append(stem)
            longer.append(f"{path.absolute().parent.name}/{stem}" if path else stem)
    for fallback in (longer, [f"{name} {number}" for number, name in enumerate(names, 1)]):
        uses = Counter(fallback)
        names = [
            other if names.count(name) > 1 and uses[other] == 1 else name
            for name, other in zip(names, fallback, strict=True)
        ]
    return names


def _build_model(
    name: str,
    outputs: Sequence[EncodedOutput],
    classes: ClassIndex,
    count: int,
    any_label: bool,
    roles: PartRoles,
) -> Model:
    predictions = np.full(count, MISSING, np.int32)
    answers = _stack_answers(outputs, count)
    confidence = np.full(count, np.nan) if any(o.scores.confidence is not None for o in outputs) else None
    for output in outputs:
        predictions[output.joined.rows] = output.predictions(classes)
        if confidence is not None and output.scores.confidence is not None:
            confidence[output.joined.rows] = output.scores.confidence
    are_sets = outputs[0].set_codes is not None
    if answers and not are_sets:
        predictions[answers.rules == AnswerRule.UNREAD] = len(classes.names)
    scores = _stack_scores([o for o in outputs if o.scores.probabilities is not None], classes, count)
    first, own = outputs[0].joined, outputs[0].scores
    found, used = first.found, own.probabilities is not None or own.confidence is not None
    cut = own.lone_class is not None or (are_sets and not any_label)
    return Model(
        name,
        predictions,
        scores,
        confidence if scores is None else None,
        default_threshold=0.5 if first.predicted is None and cut else None,
        column=found.columns[0].title if found.prediction or found.indicators else None,
        score_columns=tuple(column.title for column in found.scores.columns) if found.scores and used else (),
        join=None if not first.from_file else "id" if first.join.title else "position",
        id_column=first.join.title,
        answers=answers,
        covered=outputs[0].covered,
        class_columns=tuple(column.title for column in found.columns) if found.indicators else (),
        is_classifier=found.source in roles.classifiers,
    )


def _stack_answers(outputs: Sequence[EncodedOutput], count: int) -> Answers | None:
    """Put a model's raw answers in the order of the dataset's rows."""
    read = [(output.joined, output.joined.answers) for output in outputs if output.joined.answers]
    if not read:
        return None
    codes, rules = np.full(count, MISSING, np.int32), np.full(count, MISSING, np.int8)
    spans, start = np.zeros((count, 2), np.int32), 0
    for joined, own in read:
        codes[joined.rows] = recode(joined.join.codes(own.codes), np.arange(len(own.texts)) + start)
        rules[joined.rows] = joined.join.codes(own.rules)
        spans[joined.rows] = np.column_stack([joined.join.codes(side) for side in own.spans.T])
        start += len(own.texts)
    texts = in_one_piece(chunked(*(own.texts.cast("large_string") for _, own in read)))
    return Answers(texts, codes, rules, spans)


def _stack_scores(outputs: Sequence[EncodedOutput], classes: ClassIndex, count: int) -> Scores | None:
    """Put a model's probabilities in one array, in class order. One that is already so is not copied."""
    if not outputs:
        return None
    codes = [classes.codes_of(output.scores.classes) for output in outputs]
    every = np.unique(np.concatenate(codes))
    values = outputs[0].scores.probabilities
    assert values is not None
    if len(values) < count or not np.array_equal(every, codes[0]):
        pieces = [
            (output.joined.rows.start, probabilities, np.searchsorted(every, own))
            for output, own in zip(outputs, codes, strict=True)
            if (probabilities := output.scores.probabilities) is not None
        ]
        values = _laid_out((count, len(every)), pieces)
    found = outputs[0].joined.found.scores
    assert found is not None
    sum_to_one = not found.are_ranks and all(output.scores.sum_to_one for output in outputs)
    return Scores(values, every, sum_to_one, found.listed_only)


def _laid_out(shape: tuple[int, int], pieces: Sequence[tuple[int, Matrix, Ints]]) -> Matrix:
    """Lay matrices below each other, each given with its first row and the place of each of its columns."""
    _, first, places = pieces[0]
    if first.shape == shape:  # only the order of the classes differs
        return first[:, np.argsort(places)]
    if any(isinstance(piece, LazyMatrix) for _, piece, _ in pieces):
        return stacked(shape, [(start, lazy(piece), places) for start, piece, places in pieces])
    values = np.full(shape, np.nan, order="F")
    for start, piece, places in pieces:
        block = values[start : start + len(piece)]
        block[~np.isnan(piece[:, 0])] = 0
        block[:, places] = piece
    return values

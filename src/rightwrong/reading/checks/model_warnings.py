"""Warn of a model that is left unscored, and of one that has other classes than the labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from rightwrong.dataset.column import Role
from rightwrong.dataset.dataset import Dataset, Model
from rightwrong.errors import MergeNotice, Message, Notice, WayOut
from rightwrong.metrics.confusion import Counts
from rightwrong.metrics.model_comparison import shared_rows
from rightwrong.reading.checks.thresholds import COLUMNS_JUDGED
from rightwrong.reading.class_spelling import look_like_scores
from rightwrong.reading.column_names import SCORE_HINTS, NameHint
from rightwrong.reading.profiling.column_profile import ColumnProfile, list_titles, one_of
from rightwrong.reading.request import Request
from rightwrong.reading.roles.guessing.label_column import ClassSample, holds_words, label_evidence
from rightwrong.reading.roles.guessing.prediction_columns import ModelColumns
from rightwrong.reading.roles.part_roles import PartRoles
from rightwrong.reading.roles.table_roles import UNASSIGNED
from rightwrong.support.array_types import Ints, Mask, count_codes
from rightwrong.support.formatting import quoted, renames_in_words

_FEWEST_ROWS = 3
_FEWEST_ROWS_INTO_PREDICTED = 5
_MOST_NAMED = 20


def check_unscored_predictions(roles: PartRoles, found: ModelColumns) -> Iterator[Notice]:
    """Warn if the table from which a model was guessed seems to hold other models' predictions too."""
    if roles.label is None or found.source in roles.classifiers:
        return
    spare = roles.table_of(found.source).having(UNASSIGNED, Role.OUTPUT)
    # The labels may be there twice, as names and as numbers, and a model may match either.
    twins = [c for c in roles.data.having(UNASSIGNED, Role.OUTPUT) if label_evidence(c)][:COLUMNS_JUDGED]
    named = list(filter(is_named_as_model, spare))[:COLUMNS_JUDGED]
    if not named or found.prediction is None:
        return
    labels = [roles.label, *(c for c in twins if c.source is roles.label.source and c.mirrors(roles.label))]
    samples = [ClassSample(c.counts, (c,)) for c in (*labels, found.prediction) if c.counts]
    models = [found.prediction]
    for column in named:
        if any(sample.resemblance(column) for sample in samples) and not any(map(column.mirrors, models)):
            models.append(column)
    if len(models) > 1:
        yield unused_predictions_warning(models)


def unused_predictions_warning(models: Sequence[ColumnProfile]) -> Notice:
    """Warn that only the first of some columns is scored."""
    message = Message(
        f"{models[0].place} is scored, but not {list_titles(models[1:])}, which may hold other "
        "models' predictions. Choose with ",
        one_of("prediction", models),
        Message(", or repeat it to compare several.", window=", or take each as a model."),
    )
    return Notice("predictions-unused", message)


def check_unscored_run(roles: PartRoles, request: Request) -> Iterator[Notice]:
    """Warn if the data has predictions of its own, under the same name as a predictions file has."""
    data, path = roles.data, roles.data.source.table.path
    if path is None or any(m.source is data.source or m.source.table.path == path for m in roles.models):
        return
    theirs = [m.prediction for m in roles.models if m.prediction and m.source not in roles.classifiers]
    for own in data.having(UNASSIGNED, Role.OUTPUT):
        alike = [column for column in theirs if column.title == own.title]
        if alike and own.counts and is_named_as_model(own) and all(own.texts != c.texts for c in alike):
            # A name or training predictions for each model would leave the new one without.
            button = "" if request.model_names or request.train_predictions else "Score it too"
            said = f"{own.place} is not scored, as that file is taken as the data."
            message = Message(
                f"{said} To compare it with the rest, give it again as a predictions file.",
                WayOut("predictions", str(path), silent=True, button=button),
                window=said if button else None,
            )
            yield Notice("predictions-unused", message)


def is_named_as_model(column: ColumnProfile) -> bool:
    name = column.name
    if not name.has(NameHint.PREDICTION, NameHint.MAYBE_PREDICTION) or {"top", "rank"} & set(name.words):
        return False
    if name.has(NameHint.FLAG, NameHint.TRUTH, *SCORE_HINTS) or column.fractional:
        return False
    return name.has(NameHint.PREDICTION) or holds_words(column)


def check_classes_differ(dataset: Dataset, model: Model) -> Iterator[Notice]:
    """Warn if a model predicts classes that no label has, and the rows show which labels they stand for.

    So does a model that was trained before classes were merged or renamed, or after, on older labels.
    """
    size = len(dataset.classes)
    labelled = count_codes(dataset.labels, size) > 0
    if dataset.unread is not None:
        labelled[dataset.unread] = True  # unread answers are no class to merge
    if labelled.all() or not np.append(~labelled, [False])[model.predictions].any():
        return
    scored = shared_rows(dataset.labels, model.predictions)
    counts = Counts.of(size, dataset.labels[scored], model.predictions[scored])
    known = counts.predicted > 0
    if model.scores is not None:
        known[model.scores.classes] = True
    unlabelled = np.flatnonzero(~labelled)
    if look_like_scores([dataset.classes[code] for code in unlabelled], int(labelled.sum())):
        return
    found = _class_map(counts, unlabelled, ~known)
    if merges := {dataset.classes[old]: dataset.classes[new] for old, new in sorted(found.items())}:
        message = Message(
            f"The model {quoted(model.name)} has other classes than the labels, as from before or after a "
            "merge, and its figures suffer for it. To compare like with like, count "
            f"{renames_in_words(merges, _MOST_NAMED)}",
            Message(", by merging them in the window or in Python.", window="."),
        )
        yield MergeNotice("classes-differ", message, tuple(merges.items()))


def _class_map(counts: Counts, unlabelled: Ints, unknown: Mask) -> dict[int, int]:
    """Map each class that is only predicted to the label of its rows, or several labels to it.

    `unknown` marks the classes that the model neither predicts nor scores.
    """
    rows_by_label: dict[int, dict[int, int]] = defaultdict(dict)
    cells = np.isin(counts.predictions, unlabelled)
    for label, predicted, rows in zip(
        *(side[cells].tolist() for side in (counts.labels, counts.predictions, counts.rows)), strict=True
    ):
        rows_by_label[predicted][label] = rows
    merges: dict[int, int] = {}
    groups = defaultdict(list)
    for predicted, by_label in rows_by_label.items():
        finer = [c for c, rows in by_label.items() if unknown[c] and 2 * rows > counts.support[c]]
        if len(finer) > 1 and sum(by_label[c] for c in finer) >= _FEWEST_ROWS:
            merges |= dict.fromkeys(finer, predicted)
        else:
            groups[max(by_label, key=by_label.__getitem__)].append(predicted)
    for label, group in groups.items():
        hits = sum(rows_by_label[predicted][label] for predicted in group)
        if label not in merges and _stands_for(counts, label, hits, group, bool(unknown[label])):
            merges |= dict.fromkeys(group, label)
    return merges


def _stands_for(counts: Counts, label: int, hits: int, group: list[int], unknown: bool) -> bool:
    """Whether some predicted classes stand for a label, which `hits` of their rows have."""
    share = hits / counts.predicted[group].sum()
    if unknown:
        return bool(hits >= _FEWEST_ROWS and share > 0.5)
    # An answer such as "unsure" also falls mostly on the commonest label, and so do shifted numbers.
    prior = counts.support[label] / counts.support.sum()
    enough = hits >= max(_FEWEST_ROWS_INTO_PREDICTED, counts.support[label] / 10, 2 * len(group))
    return bool(enough and share > (1 + prior) / 2 and 2 * counts.hits[label] >= counts.predicted[label])

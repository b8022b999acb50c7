"""Run every check, and gather their warnings with those of the earlier stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rightwrong.dataset.dataset import Dataset
from rightwrong.errors import Notice
from rightwrong.reading.checks.input_warnings import (
    check_count_column,
    check_split_spelling,
    check_splits,
    check_stacked_models,
)
from rightwrong.reading.checks.label_copy import check_label_copy
from rightwrong.reading.checks.label_warnings import (
    check_agreement,
    check_class_numbering,
    check_regression,
    check_sparse_labels,
)
from rightwrong.reading.checks.log_warnings import check_log_verdicts
from rightwrong.reading.checks.model_warnings import (
    check_classes_differ,
    check_unscored_predictions,
    check_unscored_run,
)
from rightwrong.reading.checks.placeholder_labels import check_placeholder_labels
from rightwrong.reading.checks.sampling_offers import offer_sampling
from rightwrong.reading.checks.score_warnings import (
    check_grading_score,
    check_score_meaning,
    check_score_order,
)
from rightwrong.reading.checks.set_warnings import (
    check_empty_labels,
    check_set_model,
    check_unlabelled_classes,
    check_unscored_sets,
)
from rightwrong.reading.encoding.encode import EncodedClasses
from rightwrong.reading.joining.joined_part import JoinedPart
from rightwrong.reading.request import Request
from rightwrong.reading.roles.guessing.non_features import without_by_products
from rightwrong.reading.roles.part_roles import PartRoles
from rightwrong.reading.sets.label_columns import unsplit_warning
from rightwrong.reading.sets.set_columns import SetColumn


def run_checks(
    parts: Sequence[JoinedPart], encoded: EncodedClasses, dataset: Dataset, request: Request
) -> tuple[Notice, ...]:
    """Return all the warnings about the input, each once, in the order in which they are shown."""
    # A spare id or a loss is no sign of a split or a count, so the checks leave by-products out.
    roles = [replace(part.roles, data=without_by_products(part.roles.data)) for part in parts]
    notices = [n for own in roles for table in (own.data, *own.files) for n in table.source.table.notices]
    for part, own, labels in zip(parts, roles, encoded.labels, strict=True):
        notices += own.notices
        for file in own.files:
            notices += part.joins[file.source].notices
            notices += check_label_copy(part, file, encoded.classes, dataset.sets, labels)
        notices += _check_forms(part, request)
        if part is parts[0]:
            notices += check_split_spelling([own.data, *own.files], dataset.split_names)
            notices += _check_data(own, request)
            notices += offer_sampling(dataset, request)
            notices += _check_class_numbers(part, encoded)
    notices += encoded.classes.resolver.notices
    if dataset.sets is not None:
        notices += encoded.notices
        notices += () if request.prediction else check_unscored_run(roles[0], request)
        for found in () if request.prediction else roles[0].models:
            notices += check_unscored_sets(roles[0], found)
            notices += check_unlabelled_classes(roles[0], found)
        notices += (n for model in encoded.models for output in model for n in output.scores.notices)
        notices += (n for model in dataset.models for n in check_set_model(dataset, dataset.sets, model))
        return tuple(dict.fromkeys([*notices, *check_placeholder_labels(dataset)]))
    notices += _check_scores(roles, encoded)
    notices += check_log_verdicts(parts[0], dataset)
    notices += _check_models(parts[0], dataset, request)
    # Where the numbers are shifted, the lowest is never predicted and the highest never a label.
    if all(notice.code != "numbered-differently" for notice in notices):
        notices += check_placeholder_labels(dataset)
        notices += (notice for model in dataset.models for notice in check_classes_differ(dataset, model))
    return tuple(dict.fromkeys(notices))


def _check_forms(part: JoinedPart, request: Request) -> Iterator[Notice]:
    """Say how cells were split into classes, or that they were not."""
    label, labels = part.roles.label, part.roles.labels
    for column in (labels, *(output.predicted for output in part.outputs)):
        yield from column.notices if isinstance(column, SetColumn) else ()
    if isinstance(labels, SetColumn):
        yield from check_empty_labels(labels, request)
    if (
        label
        and request.class_separator is None
        and not request.one_class_a_row
        and not (isinstance(labels, SetColumn) and labels.has_several)
    ):
        yield from filter(None, [unsplit_warning(label)])


def _check_data(roles: PartRoles, request: Request) -> Iterator[Notice]:
    """Check the data's columns. Training rows follow them, and are not checked again."""
    if request.weight is None:
        yield from check_count_column(roles.data)
    yield from check_stacked_models(roles.data)
    if request.label is None:
        yield from check_sparse_labels(roles.data)
    if request.split_column is None and request.train is None:
        yield from check_splits([roles.data, *roles.files])


def _check_class_numbers(data: JoinedPart, encoded: EncodedClasses) -> Iterator[Notice]:
    resolver = encoded.classes.resolver
    for output, *_ in encoded.models:
        if (labels := data.roles.labels) and (predicted := output.joined.predicted):
            yield from check_class_numbering(resolver.of(labels), resolver.of(predicted), predicted.place)


def _check_scores(roles: Sequence[PartRoles], encoded: EncodedClasses) -> Iterator[Notice]:
    for model in encoded.models:
        for own, output in zip(roles, model, strict=False):
            found, sample = output.joined.found, output.scores.written_sample
            if found.scores and sample is not None:
                yield from check_score_meaning(found.scores, sample, own.table_of(found.source))
            yield from output.scores.notices
            yield from check_score_order(output, encoded.classes.resolver)


def _check_models(data: JoinedPart, dataset: Dataset, request: Request) -> Iterator[Notice]:
    """Compare each model's predictions with the data's labels."""
    roles, labels = data.roles, dataset.labels[data.rows]
    names = {column.name for column in dataset.features}
    features = [column for column in roles.data.columns if column.title in names]
    yield from check_unscored_run(roles, request)
    for found, model in zip(roles.models, dataset.models, strict=True):
        predicted = model.predictions[data.rows]
        yield from check_regression(roles.label, labels, predicted, dataset.classes)
        if request.label is None:
            yield from check_agreement(
                roles.data, features, found.prediction, labels, predicted, dataset.classes
            )
        if not request.probabilities and not request.prediction:
            yield from check_unscored_predictions(roles, found)
            yield from check_grading_score(found, labels, predicted)

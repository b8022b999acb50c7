"""The sequence of stages that turns a request into a dataset.

Each stage is a package. It returns an immutable value, and imports only the stages before it.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pyarrow as pa

from rightwrong.dataset.column import Role
from rightwrong.dataset.dataset import Dataset
from rightwrong.errors import InputError, WayOut
from rightwrong.reading.answers.method import AnswerMethod
from rightwrong.reading.assembly.assemble import assemble
from rightwrong.reading.assembly.embeddings import with_embeddings, with_encoder
from rightwrong.reading.assembly.sampling import with_sampling
from rightwrong.reading.checks.run_checks import run_checks
from rightwrong.reading.classifier import load_classifiers
from rightwrong.reading.encoding.encode import encode_classes
from rightwrong.reading.encoding.encode_sets import encode_sets
from rightwrong.reading.encoding.score_reader import ScoreReader
from rightwrong.reading.extraction.extract import extract_classes
from rightwrong.reading.first_release.old_dataset import read_as_first_release
from rightwrong.reading.first_release.old_tables import may_differ
from rightwrong.reading.joining.joined_part import JoinedPart, join_files, join_predictions
from rightwrong.reading.profiling.table_profile import profile_columns, profile_table
from rightwrong.reading.request import Request
from rightwrong.reading.reshaping.reshape import reshape_models
from rightwrong.reading.roles.assign import apply_rules, assign_roles
from rightwrong.reading.roles.guessing.id_column import find_ids
from rightwrong.reading.roles.guessing.non_features import without_by_products
from rightwrong.reading.roles.part_roles import PartRoles
from rightwrong.reading.roles.role_draft import RoleDraft
from rightwrong.reading.roles.table_roles import TableRoles
from rightwrong.reading.sets.indicators import is_indicator
from rightwrong.reading.sets.set_columns import SetColumn
from rightwrong.reading.tables.class_names import read_class_names
from rightwrong.reading.tables.empty_rows import may_have_empty_sets, with_empty_rows
from rightwrong.reading.tables.inputs import InputTable, read_tables
from rightwrong.reading.tables.table_reader import TableCache
from rightwrong.support.progress import Progress


def read_dataset(
    request: Request, progress: Progress | None = None, tables: TableCache | None = None
) -> Dataset:
    """Read the inputs of a request, or raise an InputError that says what stands in the way."""
    if request.scores not in (None, "probabilities", "logits"):
        raise InputError(WayOut("scores"), " takes probabilities or logits.")
    try:
        progress = progress or Progress()
        inputs = read_tables(request, tables or TableCache(), progress)
        whole = _with_empty_sets(inputs, request, progress)
        dataset = with_embeddings(_run_stages(whole, request, progress), request, progress)
        return _with_first_reading(with_sampling(with_encoder(dataset, request), request), inputs, request)
    except MemoryError:
        raise InputError("There is not enough memory for these files. Open fewer rows or columns.") from None
    finally:
        pa.default_memory_pool().release_unused()


def _with_empty_sets(
    inputs: Sequence[InputTable], request: Request, progress: Progress
) -> Sequence[InputTable]:
    """Give back their empty rows to the tables that hold nothing but sets of classes."""
    narrow = [
        own for own in inputs if may_have_empty_sets(own) and not find_ids(TableRoles(profile_table(own)))
    ]
    parts = _preview_parts(inputs, request, progress, joined=False) if narrow else []
    if not any(isinstance(part.labels, SetColumn) for part in parts):
        return inputs
    chosen = [
        table.source
        for part in parts
        for table in (part.data, *part.files)
        if table.source in narrow
        and len(table.having(Role.LABEL, Role.PREDICTION)) == len(table.columns)
        and not all(map(is_indicator, table.columns))
    ]
    return with_empty_rows(inputs, chosen, request, progress)


def _with_first_reading(dataset: Dataset, inputs: Sequence[InputTable], request: Request) -> Dataset:
    """Attach a way to read the inputs as the first release did, if that may give other rows or cells.

    That release's reviews find a row by its cells. Nothing is read again until such a review is opened.
    """
    # Among predictions files, only Weka's matter: its cut class names were read otherwise.
    tables = (own.table for own in inputs if own.kind in ("data", "train") or own.table.cut_classes)
    # Stacked models had a row for each line.
    # Separated text was one class.
    if not dataset.stacked_by and dataset.sets is None and not any(map(may_differ, tables)):
        return dataset
    # The user's code must not run twice.
    without_classifier = replace(request, classifier=None, one_class_a_row=True)
    read_again = partial(read_as_first_release, _run_stages, without_classifier, dataset.parts)
    return replace(dataset, first_reading=read_again)


def _run_stages(tables: Sequence[InputTable], request: Request, progress: Progress) -> Dataset:
    classifiers = load_classifiers(request.classifier)
    class_names = read_class_names(request)
    profiles = profile_columns(tables)
    parts: list[JoinedPart] = []
    scores = ScoreReader(progress)
    for profile in profiles:  # the data, then any training rows, which follow its roles
        like, start = (parts[0].roles, parts[0].rows.stop) if parts else (None, 0)
        roles = assign_roles(profile, request, class_names, classifiers, like, progress)
        roles = reshape_models(roles, request, class_names, progress)
        with ThreadPoolExecutor(1) as pool:
            scores.begin(roles.models, pool)
            parts.append(join_predictions(roles, request, start, progress))
    parts = list(extract_classes(parts, request, class_names, progress))
    several = any(isinstance(part.roles.labels, SetColumn) for part in parts)
    encoding = (encode_sets if several else encode_classes)(parts, request, class_names, scores)
    dataset = assemble(parts, encoding, request, progress)
    return replace(dataset, notices=run_checks(parts, encoding, dataset, request))


def preview_roles(
    tables: Sequence[InputTable], request: Request, progress: Progress
) -> dict[InputTable, TableRoles]:
    """Run the stages as far as the joins, without classifiers, and return the roles in each table.

    An error is not raised: the roles that were found before it are returned.
    """
    try:
        AnswerMethod.parse(request.answers)
    except InputError:
        request = replace(request, answers=None)  # a half-typed pattern moves no role
    parts = _preview_parts(tables, request, progress, joined=True)
    return {table.source: table for part in parts for table in (part.data, *part.files)}


def _preview_parts(
    tables: Sequence[InputTable], request: Request, progress: Progress, joined: bool
) -> list[PartRoles]:
    try:
        class_names = read_class_names(request)
    except InputError:
        return []
    parts: list[PartRoles] = []
    for profile in profile_columns(tables):
        draft = RoleDraft(profile, request, class_names, parts[0] if parts else None)
        try:
            roles = apply_rules(draft, (), progress)
            roles = join_files(roles, request, progress)[0] if joined else roles
            parts.append(replace(roles, data=without_by_products(roles.data)))
        except InputError:
            parts.append(draft.result())
    return parts

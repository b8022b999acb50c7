"""Read the data, and open its review file."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from rightwrong.dataset.dataset import Dataset
from rightwrong.errors import InputError, Message, Notice, WayOut
from rightwrong.opening.examples import example
from rightwrong.opening.file_preview import TableCache
from rightwrong.opening.hold_out import with_hold_out
from rightwrong.opening.orphans import orphan_notice
from rightwrong.opening.policy.request import NOTHING_ASKED, PolicyRequest
from rightwrong.opening.policy.resolve import resolve_policy
from rightwrong.opening.request_json import relative_text, whole_path
from rightwrong.opening.setup import (
    Setup,
    Threshold,
    beside,
    remember_policy,
    remember_setup,
    remember_threshold,
    stored_policy,
)
from rightwrong.opening.single_label_reviews import (
    GUESS_UNUSED,
    TEXTS_MERGED,
    is_older_than_guess,
    merges_whole_texts,
)
from rightwrong.opening.view_checks import checked_view, known_thresholds, with_first_names
from rightwrong.presentation.matrix.saved_matrix import saved_matrix
from rightwrong.reading.pipeline import read_dataset
from rightwrong.reading.request import Request
from rightwrong.review.baseline import BASELINE, add_baseline, refit, why_no_baseline
from rightwrong.review.model.policy import NO_POLICY, Policy
from rightwrong.review.review import Review
from rightwrong.review.review_state import DEFAULT_VIEW
from rightwrong.review.storage.format1_classes import MergedSets
from rightwrong.review.storage.review_file import SUFFIX, ReviewFile
from rightwrong.review.storage.share import SHARE, ShareRecord
from rightwrong.review.views.view import View
from rightwrong.support import app_dirs
from rightwrong.support.formatting import counted, listed, one_line, quoted
from rightwrong.support.progress import Progress


@dataclass(frozen=True, eq=False)
class Opening:
    """Everything needed to open a review: the files to read, the review file and the first view."""

    request: Request
    review_path: Path | None
    """None keeps the decisions in memory."""
    view: View = DEFAULT_VIEW
    example: str | None = None
    notices: tuple[Notice, ...] = ()
    """Warnings about the options themselves, which stand before those about the files."""
    trust_ids: bool = False
    """Whether set-aside decisions go to the rows with their ids. Like `reviewer`, it is never stored."""
    reviewer: str | None = None
    setup: Setup | None = None
    """The stored set-up that has filled in the request."""
    stored_classifier: str | None = None
    """A set-up's classifier. It stays out of the request, where it would run, until the person agrees."""
    keeps_setup: bool = False
    """Whether this says less than the review's stored set-up, and so must not replace it."""
    baseline: bool = False
    policy: Policy = NO_POLICY
    """That of the set-up, or of the window before a reload. What does not fit the data gets a warning."""
    asked_policy: PolicyRequest = NOTHING_ASKED
    """What the options add to it, which is refused if it does not fit."""

    @classmethod
    def of_files(cls, request: Request) -> "Opening":
        return cls(request, beside(request.data) if isinstance(request.data, Path) else None)

    @classmethod
    def of_example(cls, name: str) -> "Opening":
        # The installed files are shared and may be read-only, so the review is kept with the settings.
        return cls(example(name).request, app_dirs.home() / f"example-{name}{SUFFIX}", example=name)

    def review_of(self, dataset: Dataset, file: ReviewFile, progress: Progress | None = None) -> Review:
        """Lay a review file's decisions over a dataset. A baseline has yet to learn them."""
        review = Review(dataset, file, progress, trust_ids=self.trust_ids, reviewer=self.reviewer)
        if self.baseline:
            add_baseline(review)
        if dataset.sets is None:
            merges = (merge for step in review.history.merging() for merge in step.merges)
            review.set_policy(self.policy.after_merges(review.classes, merges))
        return review

    def with_policy_of(self, review: Review) -> "Opening":
        return replace(self, policy=review.policy, asked_policy=NOTHING_ASKED)

    def remember_in(self, review: Review, view: View) -> None:
        """Make this the review's set-up, which is written with its next step."""
        is_stored = remember_setup(review, self.request, replaces=not self.keeps_setup)
        if is_stored and (threshold := Threshold.of_view(review, view)):
            remember_threshold(review, threshold)
        if is_stored:
            remember_policy(review, review.policy.over(stored_policy(review)))


def open_review(
    opening: Opening,
    progress: Progress | None = None,
    tables: TableCache | None = None,
    file: ReviewFile | None = None,
) -> Review:
    """Read the dataset and apply its saved decisions.

    `file` is a review file that is open already, to carry over to the data as it now is.
    """
    progress = progress or Progress()
    require_inputs(opening)
    _require_consent(opening)
    with ThreadPoolExecutor(1) as pool:  # SQLite reads a long log without the interpreter's lock
        early = pool.submit(ReviewFile, None if file else opening.review_path)
        dataset = with_hold_out(read_dataset(opening.request, progress, tables), opening.request, progress)
    file, data = file or _still_current(early, opening.review_path), opening.request.data
    is_beside = isinstance(data, Path) and file.path == beside(data)
    found = (
        _share_notice(file),
        orphan_notice(opening.request, dataset, file, progress) if is_beside else None,
        _threshold_notice(opening, dataset),
        _matrix_notice(dataset),
    )
    dataset = replace(dataset, notices=(*filter(None, found), *opening.notices, *dataset.notices))
    may_be_single = dataset.sets is not None and not opening.request.asks_for_sets
    if may_be_single and is_older_than_guess(file, dataset):
        return open_review(_as_single_labels(opening, GUESS_UNUSED), progress, tables, file)
    try:
        review = opening.review_of(dataset, file, progress)
    except MergedSets:
        if not may_be_single:
            raise
        review = None
    if review is None or (may_be_single and merges_whole_texts(review)):
        return open_review(_as_single_labels(opening, TEXTS_MERGED), progress, tables, file)
    if opening.baseline:
        refit(review, progress, keeps=True)
    review.set_policy(resolve_policy(review, opening.asked_policy, opening.view).over(review.policy))
    return review


def _still_current(early: Future[ReviewFile], path: Path | None) -> ReviewFile:
    """Take the review file as it was read beside the data, unless that failed or it has changed since."""
    return ReviewFile(path) if early.exception() or early.result().has_changed else early.result()


def _as_single_labels(opening: Opening, notice: Notice) -> Opening:
    request = replace(opening.request, one_class_a_row=True)
    return replace(opening, request=request, notices=(*opening.notices, notice))


def missing_inputs(opening: Opening) -> list[Path]:
    """List the files that an opening takes from a set-up, and that do not exist."""
    if opening.setup is None:
        return []
    stored, request = opening.setup.request, opening.request
    used = {whole_path(path) for path in (*request.files, request.pictures) if isinstance(path, Path)}
    return [path for path in (*stored.files, stored.pictures) if path in used and not os.path.exists(path)]  # noqa: PTH110


def require_inputs(opening: Opening) -> None:
    """Refuse a set-up whose files are not all there."""
    if opening.setup and (gone := missing_inputs(opening)):
        review = opening.setup.review
        names = ", ".join(relative_text(path, review.parent) for path in gone)
        raise InputError(
            f"{review.name} needs {names}, which cannot be found from its folder, {review.parent}. "
            f"Put {'it' if len(gone) == 1 else 'them'} there, or open the data in place of the review."
        )


def _require_consent(opening: Opening) -> None:
    if opening.setup and opening.stored_classifier:
        raise InputError(
            f"{opening.setup.review.name} gets its predictions by running code, which a review file may not "
            "do on its own. If you trust the code, pass ",
            WayOut("classifier", opening.stored_classifier),
            ".",
        )


def _share_notice(file: ReviewFile) -> Notice | None:
    if (share := ShareRecord.of(file.contents)) is None or file.path is None:
        return None
    whose = f"share of {quoted(share.name)}: {counted(share.rows, 'row')} of {one_line(share.source)}"
    return Notice(
        SHARE,
        f"This is the {'blind ' if share.blind else ''}{whose}. Its figures are of the share, not of the "
        f"model. When you are done, send back {file.path.name} alone.",
    )


def _threshold_notice(opening: Opening, dataset: Dataset) -> Notice | None:
    threshold = opening.setup.threshold if opening.setup else None
    if threshold is None or any(m.name == threshold.model and m.scores is not None for m in dataset.models):
        return None
    if opening.baseline and threshold.model == BASELINE:
        return None
    return Notice(
        "setup-unused",
        f"The saved threshold{'' if threshold.value is None else f', {threshold.value:g},'} is not used: "
        f"no model {quoted(threshold.model)} gives scores.",
    )


def _matrix_notice(dataset: Dataset) -> Notice | None:
    """Warn of a confusion matrix that is being read as rows."""
    if dataset.weight_column or len(dataset.parts) > 1:
        return None
    matrix = saved_matrix([own.name for own in dataset.columns], [own.stored for own in dataset.columns])
    if matrix is None or (matrix.count_column and any(own.code == "weight" for own in dataset.notices)):
        return None  # the offer of a weight has said the same
    found = (
        f"{dataset.parts[0].name} looks like a confusion matrix, but each of its lines counts as one row. "
    )
    way_out = Message("The window opens it in What if, when it is given alone.")
    if matrix.count_column:
        way_out = Message("To count its cells, give ", WayOut("weight", matrix.count_column), ".")
    return Notice("confusion-matrix", Message(found, way_out))


def with_stored_threshold(review: Review, opening: Opening, view: View) -> View:
    """Add the set-up's threshold to a view, unless that is of another model or the threshold does not fit."""
    threshold = opening.setup.threshold if opening.setup else None
    if threshold is None or view.model not in (None, threshold.model):
        return view
    positive = review.classes.renamed.get(threshold.positive or "", threshold.positive)
    threshold = replace(threshold, positive=positive, classes=known_thresholds(review, threshold.classes))
    cut = threshold.applied(view)
    is_known = any(model.name == threshold.model for model in review.dataset.models)
    return cut if is_known and Threshold.of_view(review, cut) == threshold else view


def first_view(review: Review, opening: Opening) -> View:
    """Return the view that a command or `load` starts from, or raise if it does not fit."""
    view = with_first_names(review, opening.view)
    return checked_view(review, with_stored_threshold(review, opening, view))


def require_comparison(review: Review) -> None:
    """Refuse to score data that lacks labels or predictions."""
    dataset = review.dataset
    if not dataset.models and any(notice.code == "confusion-matrix" for notice in dataset.notices):
        raise InputError(
            f"{dataset.parts[0].name} looks like a confusion matrix, and has no rows with a label and a "
            "prediction. Open it alone in the window, which shows its figures in What if."
        )
    name, columns = dataset.parts[0].name, listed([column.name for column in dataset.columns], 12)
    if dataset.parts[0].label_column is None and (review.decisions.labels < 0).all():
        raise InputError(
            f"{name} has no label column that can be recognised among {columns}. Name it with ",
            WayOut("label"),
            ", or open the window to label the rows.",
        )
    if not dataset.models:
        if unused := next((notice for notice in dataset.notices if notice.code == "answers-unused"), None):
            raise InputError(unused.message)
        train = Message(". Or have a simple model trained with ", WayOut("baseline", True), ".")
        raise InputError(
            f"There are no predictions to compare with {name}. Add a predictions file after it, "
            f"or name one of its columns ({columns}) with ",
            WayOut("prediction"),
            "." if why_no_baseline(dataset) else train,
        )

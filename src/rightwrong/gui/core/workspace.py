"""An open review and the view of it, which every panel shares. Panels talk to this, never to each other."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rightwrong.dataset.dataset import Dataset, Model
from rightwrong.dataset.stored.cells import check_unchanged
from rightwrong.errors import InputChanged, InputError, ReadOnlyReview, SaveError, UnwritablePlace
from rightwrong.gui.core.background_jobs import JobRunner, report_failure
from rightwrong.gui.core.cell_reader import CellReader
from rightwrong.gui.core.thumbnails import Thumbnails
from rightwrong.gui.widgets import prompts
from rightwrong.gui.widgets.wording import for_window
from rightwrong.opening.open_review import Opening
from rightwrong.opening.resume import hidden_columns, remember_hidden_columns
from rightwrong.presentation.change_text import announce_change
from rightwrong.presentation.labelling.choose import labelling_for
from rightwrong.presentation.team.people import has_several_people
from rightwrong.review.class_keys import ClassKeys
from rightwrong.review.model.policy import Policy
from rightwrong.review.model.steps import Action, How
from rightwrong.review.review import Review
from rightwrong.review.review_state import Change
from rightwrong.review.storage.completion import complete_after_closing
from rightwrong.review.storage.review_file import SUFFIX, DiskState
from rightwrong.review.views.row_list import is_quick, list_rows, lists_alike
from rightwrong.review.views.snapshot import Snapshot
from rightwrong.review.views.view import Focus, View
from rightwrong.support.array_types import Ints
from rightwrong.support.progress import Cancelled, Progress

ANSWERS_TAB = "Answers"
"""The key of the tab that a warning asks for through `tab_wanted`."""
_LISTING, _RECOGNISING = "Listing rows", "Recognising rows"
_TAGGING = (Action.TAG, Action.UNTAG, Action.NOTE, Action.TRUST)


class Workspace(QObject):
    """Holds the open review, its view, listed rows and figures, and signals each change to the panels."""

    figures_changed = Signal()
    """`score` is new: after a decision, or a change of scope, model, threshold or theme."""
    view_changed = Signal()
    """`view` and `rows` are new. A decision alone never changes `rows`, so nothing jumps under the cursor."""
    decided = Signal(object)
    """Carries the Change that a decision made, and follows `figures_changed`."""
    rows_appended = Signal()
    """`rows` has grown at its end, and the cursor stays."""
    baseline_state_changed = Signal()
    """The baseline has begun or ceased to learn."""
    has_tags_changed = Signal()
    """The review has got its first tag, or lost its last."""
    has_team_changed = Signal()
    hidden_columns_changed = Signal()
    rows_wanted = Signal()
    similar_wanted = Signal(object)
    """Asks for a list of the rows in scope that are like this row."""
    tab_wanted = Signal(str)
    meaning_wanted = Signal(object)
    """Asks for the question of which class this answer's text means."""
    class_keys_changed = Signal()
    status_message = Signal(str)
    file_changed = Signal()
    """The review file has moved, or has turned out to be read-only or unsaved."""
    input_returned = Signal()
    """A file on disk that could not be read is back as it was."""
    import_wanted = Signal(object)
    """A banner's button asks for the decisions in this list of Paths to be imported."""
    way_out_taken = Signal(object)
    """A warning's button asks for the data to be read again with this WayOut's option set."""

    def __init__(
        self, window: QWidget, runner: JobRunner, opening: Opening, review: Review, view: View
    ) -> None:
        super().__init__(window)
        self.window, self.runner = window, runner
        self.opening, self.review = opening.with_policy_of(review), review
        self.view = self._wanted = view
        self.score = review.score(view)
        self.rows: Ints = list_rows(self.peek())
        self.labelling = labelling_for(review.dataset)
        self.class_keys = ClassKeys(review)
        self.current_row: int | None = None
        """The row under the cursor, for the tabs."""
        self.thumbnails = Thumbnails(self.dataset.media, self) if self.dataset.media else None
        self.cells = CellReader(runner, self)
        self.input_returned.connect(self.cells.try_again)
        if self.thumbnails:
            self.input_returned.connect(self.thumbnails.try_again)
        self.row_waits: list[Callable[[], bool]] = []
        """Each says whether some widget shows a placeholder for the current row."""
        runner.on_input_changed = self._on_input_changed
        self.read_only = review.file.is_locked()
        self.has_tags = review.decisions.has_tags
        self.has_team = has_several_people(review)
        self.changed_row: int | None = None
        """During `figures_changed`: the one row that differs, if no other can."""
        self.unsaved = False
        """Whether the review file has lost decisions, and cannot be written again."""
        self.hidden_columns = hidden_columns(review)
        """The names of the data's columns that neither the table nor a row's fields show."""
        review.listeners.append(self._on_change)

    @property
    def dataset(self) -> Dataset:
        return self.review.dataset

    def close(self) -> None:
        self.review.listeners.remove(self._on_change)
        self.runner.retire()
        file = self.review.file
        if self.review.has_provisional_keys and file.path and not file.is_writer:
            complete_after_closing(file.path, self.review.keys)
        self.deleteLater()

    def prepare(self) -> None:
        """Hash the rows in the background, so that the first decision need not wait for it."""
        keys, converts = self.review.keys, self.review.file.contents.format == 1  # which needs full keys
        self.runner.start(
            "Preparing", keys.read_all if converts else keys.prepare, lambda _: None, quiet=True
        )
        self._complete_keys()

    def _complete_keys(self) -> None:
        """Read a large file once a decision has been saved on it, and give that decision its full keys."""

        def save(_: None) -> None:
            with suppress(SaveError):  # the decisions are saved, and the next one tries again
                self.review.complete_keys()

        failed = partial(report_failure, lambda _: None)  # the window says elsewhere that a file has changed
        if self.review.has_provisional_keys and _RECOGNISING not in self.runner.jobs:
            self.runner.start(_RECOGNISING, self.review.keys.read_all, save, failed, quiet=True)

    def peek(self) -> Snapshot:
        """Return an uncopied snapshot, valid on the GUI thread until the next decision."""
        return self.review.peek(self.view)

    def snapshot(self) -> Snapshot:
        """Return a snapshot that a background job may keep."""
        return self.review.snapshot(self.view)

    @property
    def folder(self) -> Path:
        """The folder that file dialogs start in."""
        data = self.dataset.parts[0].path
        return Path.cwd() if data is None or self.opening.example else data.absolute().parent

    def is_row_in_sight(self) -> bool:
        """Whether the current row's content shows. If not, say that a decision on it must wait."""
        if is_waiting := any(waits() for waits in self.row_waits):
            self.status_message.emit(f"Nothing was decided. {self._why_unread()}")
        return not is_waiting

    def _why_unread(self) -> str:
        try:
            check_unchanged(column.stored for column in self.dataset.columns)
        except InputChanged as error:
            return for_window(error)
        return self.cells.problem or "This row is not read yet."

    def _on_input_changed(self, error: InputChanged, is_quiet: bool) -> None:
        self.file_changed.emit()
        if not is_quiet:
            self.status_message.emit(for_window(error))

    def set_view(self, view: View, at_once: bool = False) -> None:
        """List the rows afresh, in the background if that would take longer than a frame."""
        self._wanted = view
        if lists_alike(self.view, view):
            self.runner.drop(_LISTING)
            self._show(view, self.rows)
            return
        if at_once or is_quick(self.review.peek(view)):
            self.runner.drop(_LISTING)
            self._show(view, list_rows(self.review.peek(view)))
            return
        snapshot = self.review.snapshot(view)

        def work(progress: Progress) -> Ints:
            return list_rows(snapshot, progress)

        self.runner.start(_LISTING, work, lambda rows: self._show(view, rows), self._listing_failed)

    def change(self, **changes: Any) -> None:
        """Set fields of the view, such as `threshold`. A threshold belongs to one model, and goes with it."""
        same_model = changes.get("model", self._wanted.model) == self._wanted.model
        self.set_view(replace(self._wanted if same_model else self._wanted.without_thresholds(), **changes))

    def focus(self, **changes: Any) -> None:
        self.set_view(self._wanted.focused(**changes))

    def scope(self, **changes: Any) -> None:
        self.set_view(self._wanted.scoped(**changes))

    def show_rows(self, focus: Focus, split: str | None = None) -> None:
        """List the rows that a figure stands for, in place of any other focus, and give them the keyboard."""
        view = replace(self._wanted, focus=focus)
        self.set_view(view if split is None else view.scoped(split=split))
        self.rows_wanted.emit()

    def hide_columns(self, names: frozenset[str]) -> None:
        """Hide these columns of the data, and show every other."""
        self.hidden_columns = names
        remember_hidden_columns(self.review, names)
        self.hidden_columns_changed.emit()

    def append_picked(self, rows: Ints) -> None:
        """Add rows to the end of a picked list that is neither filtered nor sorted."""
        picked = self.view.focus.picked
        assert picked is not None
        self.view = self._wanted = self.view.focused(
            picked=replace(picked, rows=np.append(picked.rows, rows))
        )
        self.rows = np.append(self.rows, rows)
        self.rows_appended.emit()
        self.figures_changed.emit()

    def set_baseline(self, baseline: Model) -> None:
        """Put a newly trained baseline in place of the last. Like a decision, it leaves `rows` alone."""
        self.review.set_baseline(baseline)
        self.score = self.review.score(self.view)
        self.figures_changed.emit()
        self.baseline_state_changed.emit()

    def set_policy(self, policy: Policy) -> None:
        """Set the costs, the class order and the abstain level. Like a decision, it leaves `rows` alone."""
        if policy != self.review.policy:
            self.review.set_policy(policy)
            self.opening = self.opening.with_policy_of(self.review)
            self.score = self.review.score(self.view)
            self.figures_changed.emit()

    def attempt(self, decide: Callable[[], object]) -> bool:
        """Run an operation on the review. If it is refused or cannot be saved, say why and return False."""
        if self.review.file.disk_state() is DiskState.REPLACED:
            self.file_changed.emit()  # the banner rescues it and says so, and the decision is then saved
        try:
            with self.review.keys.deferring():
                decide()
        except UnwritablePlace as error:
            return self._move_review(error) and self.attempt(decide)
        except SaveError as error:
            self.read_only = isinstance(error, ReadOnlyReview)
            self.file_changed.emit()
            prompts.show_message(self.window, for_window(error))
            return False
        except InputError as error:
            self.status_message.emit(for_window(error))
            return False
        return True

    def describe_last(self) -> str:
        return announce_change(self.peek(), Change(self.review.history[-1]))

    def _show(self, view: View, rows: Ints) -> None:
        recount = view.counting != self.view.counting
        self.view, self.rows = view, rows
        if recount:
            self.score = self.review.score(view)
        self.view_changed.emit()
        if recount:
            self.figures_changed.emit()

    def _listing_failed(self, error: Exception) -> None:
        self._wanted = self.view
        self.view_changed.emit()
        if not isinstance(error, Cancelled):
            raise error

    def _on_change(self, change: Change) -> None:
        task, self.score = self.score.task, self.review.score(self.view)
        if self.read_only:
            self.read_only = False
            self.file_changed.emit()
        focus = self.view.focus
        named = focus.label, focus.prediction, focus.one_class
        if any(name and name not in self.review.classes.codes for name in named):
            self.focus(label=None, prediction=None, one_class=None, outcome=None)
        may_tag = any(edit.action in _TAGGING for edit in change.step.edits)
        if may_tag and self.has_tags != self.review.decisions.has_tags:
            self.has_tags = not self.has_tags
            self.has_tags_changed.emit()
        if self.has_team != has_several_people(self.review):
            self.has_team = not self.has_team
            self.has_team_changed.emit()
        step = change.step
        is_local = len(step.rows) == 1 and step.how is How.SINGLE and task is self.score.task
        self.changed_row = int(step.rows[0]) if is_local else None
        self.figures_changed.emit()
        self.changed_row = None
        self.status_message.emit(announce_change(self.peek(), change))
        self.decided.emit(change)
        self._complete_keys()

    def _move_review(self, error: UnwritablePlace) -> bool:
        agreed = prompts.confirm(self.window, for_window(error), "Choose another place…")
        return agreed and self.choose_review_place()

    def choose_review_place(self) -> bool:
        """Ask where to keep the review, and go on there. False if it has not moved."""
        suggestion = Path.home() / f"{self.dataset.parts[0].name}{SUFFIX}"
        path = prompts.ask_save_path(self.window, "Keep the review in", suggestion, [SUFFIX])
        if path is None:
            return False
        try:
            self.review.file.move_to(path)
        except SaveError as again:
            prompts.show_message(self.window, for_window(again))
            return False
        self.follow_review_file()
        return True

    def follow_review_file(self) -> None:
        """Announce that the review file holds every decision, at a path that may be new."""
        self.opening = replace(self.opening, review_path=self.review.file.path)
        self.read_only = self.unsaved = False
        self.file_changed.emit()

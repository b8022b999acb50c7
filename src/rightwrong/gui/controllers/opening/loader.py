"""Load a review in the background, and ask about its columns where they are in doubt."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from rightwrong.errors import AmbiguousInput, InputError, Message
from rightwrong.gui.controllers.opening.attempt import HeadStart, OpenAttempt
from rightwrong.gui.controllers.opening.first_reads import read_for_window
from rightwrong.gui.controllers.opening.user_code import show_code_error
from rightwrong.gui.controllers.recent_files import RecentEntry, RecentFiles, files_of
from rightwrong.gui.core.background_jobs import JobRunner, report_failure
from rightwrong.gui.core.workspace import Workspace
from rightwrong.gui.widgets import prompts
from rightwrong.gui.widgets.wording import for_window
from rightwrong.opening.apply_setup import (
    SETUP_USED,
    as_chosen,
    partly_set_up,
    without_notices,
)
from rightwrong.opening.choices.missing_roles import needs_asking
from rightwrong.opening.open_review import Opening
from rightwrong.opening.setup import beside, save_setup
from rightwrong.opening.view_checks import asked_view, fitting_view
from rightwrong.presentation.matrix.saved_matrix import SavedMatrix
from rightwrong.reading.classifier_errors import ClassifierError
from rightwrong.review.review import Review
from rightwrong.review.storage.review_file import DiskState, ReviewFile
from rightwrong.support.progress import Progress

_OPENING = "Opening"


class ReviewLoader:
    """Runs one attempt at a time, and hands its review to the window."""

    def __init__(
        self,
        parent: QWidget,
        runner: JobRunner,
        current_workspace: Callable[[], Workspace | None],
        show_review: Callable[[Opening, Review, bool], bool],
        show_matrix: Callable[[SavedMatrix, Callable[[], None]], None],
    ) -> None:
        """`show_review` is told whether this is a reload, and answers whether it took the review.

        `show_matrix` is also given a way to open the matrix's file as rows.
        """
        self._show_matrix = show_matrix
        self._parent, self._runner = parent, runner
        self.current_workspace, self._show_review = current_workspace, show_review
        self.recent = RecentFiles()
        self.reviewer: str | None = None
        """The name that the window was started with, which holds for whatever it opens."""
        self._entry: RecentEntry | None = None

    @property
    def is_opening(self) -> bool:
        return _OPENING in self._runner.jobs

    def stop(self) -> None:
        self._runner.drop(_OPENING)

    def current(self) -> OpenAttempt:
        workspace = self.workspace
        opening = replace(workspace.opening, view=workspace.view, setup=None)
        entry = self._entry or RecentEntry(opening, files_of(opening.request), chosen=False)
        return OpenAttempt(replace(entry, opening=opening), is_reload=True, own_file=workspace.review.file)

    def load(self, attempt: OpenAttempt, head_start: HeadStart | None = None) -> None:
        self.reviewer = attempt.entry.opening.reviewer or self.reviewer
        opening = replace(attempt.entry.opening, reviewer=self.reviewer)
        attempt = replace(attempt, entry=replace(attempt.entry, opening=opening))
        file = self._reusable_review_file(attempt)
        steps = len(file.records) if file else 0

        def read(progress: Progress) -> Callable[[], None]:
            """Do all that reads the disk, and return what the window is then to do."""
            found = head_start.take() if head_start else attempt.read(progress, file)
            if isinstance(found, SavedMatrix):
                return partial(self._show_matrix, found, lambda: self.load(replace(attempt, as_rows=True)))
            if not attempt.is_settled and needs_asking(opening, found):
                return partial(self.ask_columns, attempt)
            read_for_window(found, opening.view, progress)
            return partial(self._loaded, attempt, found, steps)

        progress = head_start.progress if head_start else None
        self.start(read, lambda go_on: go_on(), lambda error: self._failed(attempt, error), progress)

    def _loaded(self, attempt: OpenAttempt, review: Review, steps: int) -> None:
        opening = without_notices(attempt.entry.opening, SETUP_USED).with_policy_of(review)
        file = self._reusable_review_file(attempt)
        if attempt.own_file and attempt.own_file.path != opening.review_path:
            file = attempt.own_file  # a rescue has moved it meanwhile
        if file and (file is not review.file or len(file.records) != steps):
            review = opening.review_of(review.dataset, file)  # decisions were made while it loaded
        try:
            view = (fitting_view if attempt.is_reload else asked_view)(review, opening.view)
        except InputError as error:
            view = fitting_view(review, opening.view)
            prompts.show_message(self._parent, for_window(error))
        if self._show_review(replace(opening, view=view), review, attempt.is_reload):
            self._entry = attempt.entry
            self.recent.add(attempt.entry)
            if attempt.saves_setup:
                save_setup(review.file)

    def _failed(self, attempt: OpenAttempt, error: Exception) -> None:
        plain = attempt.fallback
        if plain and plain.request.classifier is None and attempt.entry.opening.request.classifier:
            plain = None  # the person has just chosen to run the set-up's code, and not to open without it
        if isinstance(error, AmbiguousInput):
            self.ask_columns(attempt, error.message)
        elif isinstance(error, ClassifierError):
            show_code_error(self._parent, error, lambda: self.load(attempt))
        elif isinstance(error, InputError) and plain:
            plain = partly_set_up(plain, f"Opened without the review's set-up: {for_window(error)}")
            self.load(
                replace(attempt, entry=RecentEntry(plain, attempt.entry.files, chosen=False), fallback=None)
            )
        else:
            self.report_error(error)

    def ask_columns(self, attempt: OpenAttempt, problem: Message | None = None) -> None:
        from rightwrong.gui.import_dialog.dialog import run_import_dialog

        opening = attempt.entry.opening
        request = run_import_dialog(self._parent, opening.request, attempt.tables, problem)
        if request is None:
            return
        if isinstance(request.data, Path) and request.data != opening.request.data:
            opening = replace(opening, review_path=opening.review_path and beside(request.data), example=None)
            attempt = replace(attempt, own_file=None)
        entry = RecentEntry(as_chosen(opening, request), attempt.entry.files, chosen=True)
        self.load(replace(attempt, entry=entry, saves_setup=True, fallback=None))

    def _reusable_review_file(self, attempt: OpenAttempt) -> ReviewFile | None:
        """Return the open review's file if the new review must go on with it, not read it from disk."""
        if self.current_workspace() is None:
            return None
        file, path = self.workspace.review.file, attempt.entry.opening.review_path
        if path is None or file.path != path:
            return file if attempt.is_reload and file.path == path else None
        return file if file.is_writer or file.disk_state() is not DiskState.WHOLE else None

    def start(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
        progress: Progress | None = None,
    ) -> None:
        # The result waits for any open dialog, which may be about the review that it would replace.
        self._runner.start(_OPENING, work, done, failed, wait_for_dialogs=True, progress=progress)

    def report_error(self, error: Exception) -> None:
        report_failure(partial(prompts.show_message, self._parent), error)

    def ask_paths(self, title: str) -> list[Path]:
        return prompts.ask_open_paths(self._parent, title, self.folder, several=True)

    @property
    def folder(self) -> Path:
        workspace = self.current_workspace()
        return Path.cwd() if workspace is None else workspace.folder

    @property
    def workspace(self) -> Workspace:
        workspace = self.current_workspace()
        assert workspace is not None
        return workspace

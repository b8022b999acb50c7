"""The window's central widget: switches between the welcome page, a review and the matrix calculator."""

import gc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from rightwrong.errors import SaveError
from rightwrong.gui.app.docks import Docks
from rightwrong.gui.app.status_bar import StatusBar
from rightwrong.gui.app.window_settings import WindowSettings
from rightwrong.gui.controllers.open_files import OpenController
from rightwrong.gui.controllers.save_setup import SetupSaver
from rightwrong.gui.core.action_set import ActionSet
from rightwrong.gui.core.background_jobs import JobRunner
from rightwrong.gui.core.workspace import Workspace
from rightwrong.gui.dialogs.view_options import ask_grades
from rightwrong.gui.pages.review_page import ReviewPage
from rightwrong.gui.pages.tab_set import CHECK_TAB, GALLERY_TAB, ROWS_TAB
from rightwrong.gui.pages.welcome_page import WelcomePage
from rightwrong.gui.widgets import prompts, theme
from rightwrong.gui.widgets.plain_text import Label
from rightwrong.gui.widgets.wording import for_window
from rightwrong.opening.apply_setup import files_opened
from rightwrong.opening.open_review import Opening, with_stored_threshold
from rightwrong.opening.resume import carry_place, forget_baseline, resume, resume_baseline
from rightwrong.opening.view_checks import fitting_view
from rightwrong.presentation.matrix.saved_matrix import SavedMatrix
from rightwrong.review.baseline import add_baseline, is_from_scratch, why_no_baseline
from rightwrong.review.review import Review
from rightwrong.review.storage.review_file import ReviewFile
from rightwrong.review.views.view import Focus, Picked
from rightwrong.support.formatting import one_line

if TYPE_CHECKING:
    from rightwrong.gui.matrix.calculator import MatrixCalculator

_IDLE_MS = 400


class PageStack(QStackedWidget):
    """Shows one page at a time, and ties the docks and the status bar to the review that is open."""

    state_changed = Signal()
    """Some command may have become possible, or ceased to be."""
    import_wanted = Signal(object)

    def __init__(
        self,
        actions: ActionSet,
        runner: JobRunner,
        files: OpenController,
        docks: Docks,
        status: StatusBar,
        settings: WindowSettings,
    ) -> None:
        super().__init__()
        self._actions, self._runner, self._files = actions, runner, files
        self._docks, self._status, self._settings = docks, status, settings
        self.reload_listener: Callable[[Opening, Review], None] | None = None
        """A Python caller that lent its review: it hears of each reload, and closes the review itself."""
        self._page: ReviewPage | None = None
        self._saver: SetupSaver | None = None
        self._welcome: WelcomePage | None = None
        self._calculator: MatrixCalculator | None = None
        self._waiting = Label("Opening…", theme.FontSize.TITLE, muted=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self._waiting)
        runner.changed.connect(self._show_idle_page, Qt.ConnectionType.QueuedConnection)
        settings.theme_changed.connect(self._redraw_figures)

    @property
    def has_review(self) -> bool:
        return self._page is not None

    @property
    def is_home(self) -> bool:
        return self.currentWidget() is self._welcome

    @property
    def page(self) -> ReviewPage:
        assert self._page is not None
        return self._page

    @property
    def workspace(self) -> Workspace:
        return self.page.workspace

    @property
    def welcome(self) -> WelcomePage:
        self._welcome = self._welcome or WelcomePage(self._files, self._actions)
        return self._welcome

    def current_workspace(self) -> Workspace | None:
        return None if self._page is None else self._page.workspace

    def show_review(self, opening: Opening, review: Review, is_reload: bool = False) -> bool:
        """Show a review in place of the open one. Return False if the user would rather keep that one.

        `is_reload` says that it is the open review, with its data read anew.
        """
        leaves_file = self._page is not None and review.file is not self.workspace.review.file
        if leaves_file and not (self.page.review_watch.may_leave() if is_reload else self.may_leave()):
            return False
        opening = replace(opening, review_path=review.file.path, baseline=resume_baseline(review))
        if self._page is not None:
            self._page.finish()
            if is_reload:
                carry_place(self.workspace.review, review)
        view, row, tab = resume(review, self._settings.with_grades(opening.view))
        view = with_stored_threshold(review, opening, view)
        workspace = Workspace(self.window(), JobRunner(self._runner), opening, review, view)
        page = ReviewPage(workspace, self._actions)
        reload_listener = self.reload_listener if is_reload or self._page is None else None
        self.close_review(keep=review.file, replaced=is_reload)
        self.reload_listener, self._page = reload_listener, page
        if reload_listener and is_reload:
            reload_listener(opening, review)
        self._saver = SetupSaver(workspace)
        self._show(page)
        self._docks.set_workspace(workspace, self._actions)
        self._status.set_workspace(workspace)
        if opening.setup and not opening.example:
            self._status.show_message(files_opened(opening))
        if not self._settings.restore_docks():
            self._docks.fit_window()
        self._settings.restore_splitter(page.splitter)
        self.window().setWindowTitle(
            f"{one_line(opening.example or review.dataset.parts[0].name)} – Rightwrong"
        )
        page.state_changed.connect(self.state_changed)
        page.currentChanged.connect(lambda: self._docks.set_blind(page.is_blind))
        workspace.file_changed.connect(self._files.remember_review_place)
        workspace.way_out_taken.connect(self._files.take_way_out)
        workspace.import_wanted.connect(self.import_wanted)
        first_tab = GALLERY_TAB if review.dataset.pictures else ROWS_TAB
        page.show_tab(tab if tab in (ROWS_TAB, GALLERY_TAB, CHECK_TAB) else first_tab)
        if row is not None:
            page.cursor_.resume_at(row)
        page.baseline.begin(row)
        QTimer.singleShot(_IDLE_MS, workspace, workspace.prepare)
        self.state_changed.emit()
        return True

    def add_baseline(self) -> None:
        if reason := why_no_baseline(self.workspace.dataset):
            prompts.show_message(self.window(), for_window(reason))
            return
        review, picked = self.workspace.review, self.workspace.view.focus.picked
        add_baseline(review)
        if is_from_scratch(review.dataset):  # the rows to label next take the place of any list
            self.workspace.set_view(replace(self.workspace.view, focus=Focus(), sort=None), at_once=True)
            picked = None
        self._lay_out_anew(review, picked)

    def drop_baseline(self) -> None:
        workspace = self.workspace
        forget_baseline(workspace.review)
        # A new review, since the page goes on reading the old one until it has gone.
        opening = replace(workspace.opening, baseline=False)
        self._lay_out_anew(opening.review_of(workspace.dataset, workspace.review.file))

    def _lay_out_anew(self, review: Review, picked: Picked | None = None) -> None:
        """Build the page again, since its columns and tabs depend on which models there are."""
        view = fitting_view(review, self.workspace.view).focused(picked=picked)
        self.show_review(replace(self.workspace.opening, view=view, setup=None), review, is_reload=True)

    def go_home(self) -> None:
        if self.may_leave():
            self._files.stop_opening()
            self.close_review()
            self.window().setWindowTitle("Rightwrong")
            self._show(self.welcome)

    def go_back(self) -> None:
        """Handle Esc: cancel a job, or return to the rows, or to the welcome page."""
        if self._status.busy.isVisible() or self._files.is_opening:
            self._runner.cancel()
        elif self._page is not None:
            self._page.go_back()
        else:
            self.go_home()

    def show_what_if(self) -> None:
        """Show the What if mode of the matrix, or the calculator if no review is open."""
        if self._page is not None:
            self._docks.go_to_matrix()
            self._docks.matrix.show_what_if()
            return
        if self._calculator is not None and self.currentWidget() is not self._calculator:
            self._calculator.forget_saved()
        self._show_calculator()

    def show_matrix(self, matrix: SavedMatrix, open_as_rows: Callable[[], None] | None = None) -> None:
        """Show a confusion matrix from a file in the calculator, in place of any open review."""
        if self.may_leave():
            self.close_review()
            self.window().setWindowTitle("Rightwrong")
            self._show_calculator().show_saved(matrix, open_as_rows)

    def _show_calculator(self) -> "MatrixCalculator":
        from rightwrong.gui.matrix.calculator import MatrixCalculator

        self._calculator = self._calculator or MatrixCalculator(self.go_home)
        self._show(self._calculator)
        self._calculator.setFocus()
        return self._calculator

    def ask_grades(self) -> None:
        if limits := ask_grades(self.window(), self.workspace.view.grades):
            self._settings.grades = limits
            self.workspace.change(grades=limits)

    def reset_layout(self) -> None:
        self._docks.reset()
        self._docks.fit_window()
        self.page.reset_layout()

    def may_leave(self) -> bool:
        """Whether the review may be closed. Asks first if its decisions are in no file."""
        if self._page is None:
            return True
        if self.workspace.review.file.path:
            return self._page.review_watch.may_leave(asks=not self.reload_listener)
        if self.reload_listener or not self.workspace.review.history:
            return True
        text = "These decisions are in no review file, and will be lost unless you have exported them."
        return prompts.confirm(self.window(), text, "Discard them")

    def close_review(self, keep: ReviewFile | None = None, replaced: bool = False) -> None:
        """Save the layout and the place to resume from, and take the open review off the screen.

        Its file is closed too, unless that is `keep`, or a Python caller owns it and it is not
        `replaced`.
        """
        page, self._page = self._page, None
        if page is None:
            return
        self._settings.save_panels(page.splitter)
        page.finish()
        page.review_watch.stop()
        if self._saver:
            self._saver.flush()
            self._saver = None
        file = page.workspace.review.file
        if file.is_writer:
            with suppress(SaveError):  # only the place to resume from is at stake
                file.save_view()
        if file is not keep and (replaced or not self.reload_listener):
            with suppress(SaveError):  # may_leave has asked about that
                file.close()
        self.reload_listener = None
        self._docks.clear()
        self._status.set_workspace(None)
        page.workspace.close()
        self.removeWidget(page)
        page.deleteLater()
        # Its widgets refer to each other and to the data, and an idle program might never collect them.
        QTimer.singleShot(_IDLE_MS, self, lambda: gc.collect())

    def _show(self, page: QWidget) -> None:
        if self.indexOf(page) < 0:
            self.addWidget(page)
        self.setCurrentWidget(page)
        self.state_changed.emit()

    def _show_idle_page(self) -> None:
        if self.currentWidget() in (self._waiting, self._welcome) and self.isVisible():
            self._show(self._waiting if self._files.is_opening else self.welcome)

    def _redraw_figures(self) -> None:
        if self._page is not None:
            self.workspace.figures_changed.emit()

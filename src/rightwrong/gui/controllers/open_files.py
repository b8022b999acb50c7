"""Open files in the background. Whatever goes wrong, the review that is open stays open."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from rightwrong.errors import InputError, WayOut
from rightwrong.gui.controllers.opening.add_inputs import InputAdder
from rightwrong.gui.controllers.opening.attempt import HeadStart, OpenAttempt
from rightwrong.gui.controllers.opening.loader import ReviewLoader
from rightwrong.gui.controllers.opening.user_code import ask_about_stored_code, ask_to_run, ask_to_run_again
from rightwrong.gui.controllers.recent_files import RecentEntry
from rightwrong.gui.core.background_jobs import JobRunner
from rightwrong.gui.core.workspace import Workspace
from rightwrong.gui.widgets import prompts
from rightwrong.opening.apply_setup import as_chosen, without_classifier
from rightwrong.opening.choices.file_options import with_way_out
from rightwrong.opening.dropped import opening_of, returned_files
from rightwrong.opening.file_preview import TableCache
from rightwrong.opening.open_review import Opening
from rightwrong.opening.options.code_files import is_code
from rightwrong.opening.orphans import adopt
from rightwrong.opening.setup import read_setup
from rightwrong.presentation.matrix.saved_matrix import SavedMatrix
from rightwrong.reading.request import Request
from rightwrong.review.review import Review


class OpenController:
    """Opens the files that are named, picked, dropped or recent, and reloads the open ones."""

    def __init__(
        self,
        parent: QWidget,
        runner: JobRunner,
        current_workspace: Callable[[], Workspace | None],
        show_review: Callable[[Opening, Review, bool], bool],
        show_matrix: Callable[[SavedMatrix, Callable[[], None]], None],
    ) -> None:
        """`ReviewLoader` says what the callbacks are given."""
        self._parent = parent
        self._loader = ReviewLoader(parent, runner, current_workspace, show_review, show_matrix)
        self.inputs, self.recent = InputAdder(parent, self._loader), self._loader.recent

    @property
    def is_opening(self) -> bool:
        return self._loader.is_opening

    @property
    def reviewer(self) -> str | None:
        return self._loader.reviewer

    @reviewer.setter
    def reviewer(self, name: str | None) -> None:
        self._loader.reviewer = name

    def open(self, opening: Opening, tables: TableCache | None = None) -> None:
        """Open a dataset and its review, with the review's set-up or as the person last chose to."""
        self.make_attempt(OpenAttempt.of(opening, tables))

    def make_attempt(self, attempt: OpenAttempt, head_start: HeadStart | None = None) -> None:
        """Ask about any code that the attempt's set-up would run, and then load it."""
        if agreed := ask_about_stored_code(self._parent, attempt.entry.opening):
            self._loader.load(replace(attempt, entry=replace(attempt.entry, opening=agreed)), head_start)

    def open_paths(self, paths: Sequence[Path], tables: TableCache | None = None) -> None:
        """Open data, predictions, a Python file to run and a review file, given in any order."""
        cache, code = tables or TableCache(), list(filter(is_code, paths))
        if others := [path for path in paths if path not in code]:
            self._loader.start(
                lambda progress: opening_of(others, cache, progress),
                partial(self._open_with_code, code, cache),
                self._loader.report_error,
            )
        elif self._loader.current_workspace():
            self.inputs.add_classifier(code)
        else:
            way_out = "Open the table first, or drop both files together."
            prompts.show_message(
                self._parent, f"{code[0].name} is Python code, and needs rows to run on. {way_out}"
            )

    def take_dropped(self, paths: Sequence[Path], bring_in: Callable[[list[Path]], object]) -> None:
        """Open the files or, if they hold decisions on the open data, hand those to `bring_in`."""
        if (workspace := self._loader.current_workspace()) is None or any(map(is_code, paths)):
            self.open_paths(paths)
            return
        opening, tables = workspace.opening, TableCache()

        def finish(returned: list[Path]) -> None:
            if returned and self._loader.current_workspace():
                bring_in(returned)
            else:
                self.open_paths(paths, tables)

        self._loader.start(
            lambda progress: returned_files(paths, opening, tables, progress),
            finish,
            self._loader.report_error,
        )

    def open_example(self, name: str) -> None:
        self.open(Opening.of_example(name))

    def open_recent(self, entry: RecentEntry) -> None:
        request, review = entry.opening.request, entry.opening.review_path
        setup = read_setup(review)
        if setup and setup.has_files_of(request) and request.classifier in (None, setup.request.classifier):
            self.open(Opening(Request(request.data), review))
            return
        if request.classifier is None or ask_to_run_again(self._parent, request.classifier):
            self._loader.load(OpenAttempt(entry))

    def choose_files(self) -> None:
        if paths := self._loader.ask_paths("Open the data and its predictions"):
            self.open_paths(paths)

    def choose_folder(self) -> None:
        if folder := prompts.ask_folder(
            self._parent, "Open a folder of pictures or sounds", self._loader.folder
        ):
            self.open_paths([folder])

    def choose_columns(self) -> None:
        self._loader.ask_columns(self._loader.current())

    def take_way_out(self, way: WayOut) -> None:
        """Read the open files again with the option that a warning offers."""
        if way.option == "review":
            self._adopt(Path(str(way.value)))
            return
        attempt = self._loader.current()
        opening = as_chosen(attempt.entry.opening, with_way_out(attempt.entry.opening.request, way))
        self._loader.load(
            replace(attempt, entry=replace(attempt.entry, opening=opening, chosen=True), saves_setup=True)
        )

    def reload(self) -> None:
        self._loader.load(self._loader.current())

    def stop_opening(self) -> None:
        self._loader.stop()

    def remember_review_place(self) -> None:
        self.recent.add(self._loader.current().entry)

    def _open_with_code(self, code: Sequence[Path], tables: TableCache, opening: Opening) -> None:
        stored = (opening.stored_classifier or "").rpartition(":")[0]
        if all(str(path.absolute()) == stored for path in code):  # `open` asks about the set-up's own
            self.open(opening, tables)
        elif classifier := ask_to_run(self._parent, code, opening.request.data.name):
            request = replace(opening.request, classifier=classifier)
            self.open(replace(opening, request=request, stored_classifier=None), tables)

    def _adopt(self, orphan: Path) -> None:
        """Make an orphaned review the data's own, or import it if the data has decisions already."""
        workspace, attempt = self._loader.workspace, self._loader.current()
        file = workspace.review.file
        if file.records or file.path is None:
            workspace.import_wanted.emit([orphan])
            return
        file.close()  # an open file cannot be renamed on every system
        try:
            adopt(orphan, file.path)
        except InputError as error:
            self._loader.report_error(error)
            self.reload()
            return
        opening = attempt.entry.opening
        if (setup := read_setup(file.path)) and setup.request.label:
            # Its decisions were made on its own label column.
            opening = replace(opening, request=replace(opening.request, label=None))
        entry = self.recent.entry_for(opening)
        agreed = ask_about_stored_code(self._parent, entry.opening) or without_classifier(entry.opening)
        self._loader.load(
            replace(attempt, entry=replace(entry, opening=agreed), fallback=attempt.entry.opening)
        )

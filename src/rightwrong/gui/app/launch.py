"""Start the main window: from the command line, for a screenshot, or from Python.

Qt is imported late, so that a machine that cannot show a window gets a sentence and not an abort.
"""

import builtins
import os
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rightwrong.errors import InputError
from rightwrong.opening.apply_setup import with_setup_of_data, without_classifier
from rightwrong.opening.open_review import Opening
from rightwrong.opening.view_checks import asked_view
from rightwrong.presentation.matrix.saved_matrix import SavedMatrix
from rightwrong.review.review import Review
from rightwrong.support.imports import importing
from rightwrong.support.progress import Progress

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from rightwrong.gui.app.main_window import MainWindow

_WITHOUT_A_WINDOW = "`rightwrong score` prints the figures and `rightwrong report` writes them as HTML"
_LIBRARIES = (
    "On Debian or Ubuntu, `make run` in a checkout installs Qt's libraries; docs/install.md lists them. "
    f"Without them, {_WITHOUT_A_WINDOW}."
)
_SWITCH_INTERVAL_S = 0.0002
_shown: set["MainWindow"] = set()
"""The open windows, which would vanish with the last reference to them."""


def run_window(opening: Opening | None, screenshot: Path | None = None, reviewer: str | None = None) -> int:
    """Run the program until its window closes, or draw the window to a file. Return the exit code."""
    if screenshot is not None:
        return _draw(opening, screenshot)
    # A KeyboardInterrupt would wait for Qt's loop, and PySide6 turns one into other errors while it loads.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # every decision is saved as it is made
    app = _own_application()
    _shown.add(_opening_window(opening, reviewer))
    return app.exec()


def _opening_window(opening: Opening | None, reviewer: str | None) -> "MainWindow":
    """Show a window that is opening some files. Keeps no hold on them, so closing them frees their memory."""
    from rightwrong.gui.controllers.opening.attempt import OpenAttempt, reading_ahead

    attempt = OpenAttempt.of(opening) if opening else None
    with reading_ahead(attempt) as head_start:
        window = _main_window(remembers=True)
        window.notifier.install()
        window.files.reviewer = reviewer
        if attempt:
            window.files.make_attempt(attempt, head_start)
        else:
            window.go_home()
        window.show()
    return window


def _main_window(remembers: bool) -> "MainWindow":
    with importing():
        from rightwrong.gui.app.main_window import MainWindow
    return MainWindow(remembers)


def show_review(
    opening: Opening, review: Review, reload_listener: Callable[[Opening, Review], None], block: bool
) -> "MainWindow":
    """Show a review that a Python caller holds open. `reload_listener` is called after each reload."""
    application()
    from PySide6.QtCore import QEventLoop

    from rightwrong.gui.app.main_window import MainWindow

    window = MainWindow()
    window.pages.reload_listener = reload_listener
    window.show_review(opening, review)
    window.notifier.install()
    window.show()
    _shown.add(window)
    window.closed.connect(lambda: _shown.discard(window))
    if block:
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        loop.exec()
    elif shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
        shell.enable_gui("qt")  # so that the window answers while the prompt waits
    return window


def _draw(opening: Opening | None, path: Path) -> int:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = _own_application()
    from PySide6.QtCore import QLoggingCategory

    from rightwrong.gui.controllers.opening.attempt import OpenAttempt, reading_ahead
    from rightwrong.gui.controllers.recent_files import RecentEntry

    QLoggingCategory.setFilterRules("default.warning=false")  # offscreen warns of every dock's size hint
    if opening and opening.setup is None:
        opening = without_classifier(with_setup_of_data(opening))  # there is nobody to ask
    attempt = OpenAttempt(RecentEntry(opening, frozenset(), chosen=False)) if opening else None
    with reading_ahead(attempt) as head_start:
        window = _main_window(remembers=False)
        from rightwrong.gui.core.save_plots import save_picture

        if attempt:
            found = head_start.take() if head_start else attempt.read(Progress())
            _show_at_once(window, attempt.entry.opening, found)
        else:
            window.go_home()
    window.show()
    settle(app, window)
    try:
        save_picture(window, path, window.devicePixelRatio())
    finally:
        window.close()
    return 0


def _show_at_once(window: "MainWindow", opening: Opening, found: Review | SavedMatrix) -> None:
    from rightwrong.gui.controllers.opening.first_reads import read_for_window

    if isinstance(found, SavedMatrix):
        window.pages.show_matrix(found)
        return
    view = asked_view(found, opening.view)
    read_for_window(found, view, Progress())
    window.show_review(replace(opening, view=view), found)


def settle(app: "QApplication", window: "MainWindow") -> None:
    """Process events until the layout is stable and the visible cells and thumbnails have loaded."""
    for _ in range(3):
        app.processEvents()
    while window.has_review and window.page.is_reading:
        time.sleep(0.002)
        app.processEvents()


def _own_application() -> "QApplication":
    """Return the QApplication of a process that runs nothing but this program.

    Call it before starting a thread: PySide6 aborts if another thread imports a module while it loads.
    """
    plain_import = builtins.__import__
    with importing():
        app = application()
    # PySide6 wraps it to read the source of every later module, for a `__feature__` that we do not use.
    builtins.__import__ = plain_import
    return app


def application() -> "QApplication":
    """Return the QApplication, made if need be, or raise an InputError that says why Qt cannot start."""
    try:
        from PySide6.QtCore import qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(
            f"The window cannot open, because Qt does not load ({error}). {_LIBRARIES}"
        ) from error
    # Each of a repaint's many calls into Python waits this long for a busy worker.
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    if isinstance(app := QApplication.instance(), QApplication):
        return app
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise InputError(
            f"There is no display to open the window on. Instead, {_WITHOUT_A_WINDOW}, "
            "and --screenshot FILE.png draws the window to a file."
        )
    previous = qInstallMessageHandler(_explain_abort)
    app = QApplication(["rightwrong"])
    qInstallMessageHandler(previous)
    app.setApplicationName("Rightwrong")
    app.setDesktopFileName("rightwrong")
    return app


def _explain_abort(kind: Any, context: Any, message: str) -> None:
    from PySide6.QtCore import QtMsgType

    if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
        display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY") or "none"
        cause = f"the display ({display}) cannot be reached, or a library such as libxcb-cursor0 is missing"
        print(f"rightwrong: The window cannot open: {cause}. {_LIBRARIES}", file=sys.stderr, flush=True)
        os._exit(2)

"""Import pyqtgraph when the first plot is wanted, without holding up the window."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

from rightwrong.gui.core.background_jobs import JobRunner

_QT_MODULES = ("QtCore", "QtGui", "QtWidgets", "QtSvg", "QtOpenGL", "QtOpenGLWidgets", "QtTest")
_SLICE_S = 0.01
_importing = threading.Lock()
"""A module is in `sys.modules` from the start of its import."""


def load_plotting(owner: QObject, runner: JobRunner, name: str, then: Callable[[], object]) -> None:
    """Call `then` once pyqtgraph is imported, which is at once if it already is. `name` names the job."""
    if "pyqtgraph" in sys.modules and not _importing.locked():
        then()
        return
    classes = _qt_classes()

    def go_on() -> None:
        deadline = time.monotonic() + _SLICE_S
        if any(time.monotonic() > deadline for _ in classes):
            QTimer.singleShot(0, owner, go_on)
        else:
            runner.start(name, lambda _: _import(), lambda _: then(), quiet=True)

    QTimer.singleShot(0, owner, go_on)


def _import() -> None:
    with _importing:
        import_module("pyqtgraph")


def _qt_classes() -> Iterator[object]:
    """Have PySide build its classes one at a time.

    It builds each on first use, and pyqtgraph uses all. That must not happen on another thread, where the
    window could meet a class that is half built. The rest of the import is plain Python.
    """
    for name in _QT_MODULES:
        module = import_module(f"PySide6.{name}")
        yield from (getattr(module, member) for member in dir(module))

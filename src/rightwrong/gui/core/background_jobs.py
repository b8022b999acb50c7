"""Run work on background threads, and deliver its result on the GUI thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from rightwrong.errors import InputChanged, InputError
from rightwrong.gui.widgets.wording import for_window
from rightwrong.support.progress import Cancelled, Progress

Result = TypeVar("Result")

_RETRY_MS = 50


def report_failure(show: Callable[[str], object], error: Exception) -> None:
    """Pass a job's InputError to `show` in the window's words. Ignore a cancellation, and raise any other."""
    if isinstance(error, InputError):
        show(for_window(error))
    elif not isinstance(error, Cancelled):
        raise error


@dataclass(eq=False)
class Job:
    """One running piece of background work, with its callbacks and progress."""

    name: str
    done: Callable[[Any], object]
    failed: Callable[[Exception], object] | None
    quiet: bool
    wait_for_dialogs: bool
    progress: Progress
    started: float = field(default_factory=time.monotonic)


class JobRunner(QObject):
    """Starts, replaces and cancels named background jobs.

    Callbacks run on the GUI thread. An error with no `failed` to take it reaches the error notifier. A
    runner whose parent is a runner shows its progress there, and is cancelled and closed with it.
    """

    changed = Signal()
    """A job has started or ended. That may be within a paint, so whatever draws must connect it queued."""
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._is_retired = False
        self.on_input_changed: Callable[[InputChanged, bool], object] | None = None
        """If set, it takes that error and whether the job was quiet. The job ends as if cancelled by it."""
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        if isinstance(parent, JobRunner):
            self.changed.connect(parent.changed)

    def shown_jobs(self) -> list[Job]:
        return [job for runner in self._with_children() for job in runner.jobs.values() if not job.quiet]

    def start(
        self,
        name: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Exception], object] | None = None,
        quiet: bool = False,
        wait_for_dialogs: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Run `work` on a thread, and call `done` with its result.

        An earlier job of the same name is dropped. `failed` also gets `Cancelled`, if the user stops
        the job. A `quiet` job shows no progress. With `wait_for_dialogs`, the callback waits until no
        dialog or menu is open. `progress` is that of work which has begun already.
        """
        if self._is_retired:
            return
        self.drop(name)
        job = self.jobs[name] = Job(name, done, failed, quiet, wait_for_dialogs, progress or Progress())
        job.progress.text = job.progress.text or name
        thread = threading.Thread(target=self._work, args=(job, work), name=name, daemon=True)
        self._threads = [*(other for other in self._threads if other.is_alive()), thread]
        thread.start()
        self.changed.emit()

    def drop(self, name: str) -> None:
        """Stop a job without calling back."""
        if job := self.jobs.pop(name, None):
            job.progress.cancel()
            self.changed.emit()

    def cancel(self) -> None:
        """Stop every job that shows progress, as the person asked."""
        for runner in self._with_children():
            for job in [job for job in runner.jobs.values() if not job.quiet]:
                runner.drop(job.name)
                if job.failed:
                    job.failed(Cancelled())

    def drop_all(self) -> None:
        for name in list(self.jobs):
            self.drop(name)

    def retire(self) -> None:
        """Drop every job and start no more, since a timer may yet fire in a widget that is about to go."""
        self._is_retired = True
        self.on_input_changed = None  # the runner outlives its workspace, so that `close` can wait for it
        self.drop_all()

    def close(self) -> None:
        """Drop every job and wait for its thread, so that an unfinished export can delete its draft."""
        for runner in self._with_children():
            runner.drop_all()
        for runner in self._with_children():
            for thread in runner._threads:
                thread.join()

    def _with_children(self) -> list["JobRunner"]:
        return [self, *self.findChildren(JobRunner)]

    def _work(self, job: Job, work: Callable[[Progress], object]) -> None:
        try:
            result = work(job.progress)
        except Exception as error:  # kept in a variable, it would form a cycle that holds all the work's data
            self._end(job, None, error)
        else:
            self._end(job, result, None)

    def _end(self, job: Job, result: object, error: Exception | None) -> None:
        if not job.progress.cancelled:
            self._ended.emit(job, result, error)

    def _deliver(self, job: Job, result: object, error: Exception | None) -> None:
        if self.jobs.get(job.name) is not job:
            return
        if job.wait_for_dialogs and (QApplication.activeModalWidget() or QApplication.activePopupWidget()):
            QTimer.singleShot(_RETRY_MS, self, lambda: self._deliver(job, result, error))
            return
        del self.jobs[job.name]
        self.changed.emit()
        if error is None:
            job.done(result)
        elif isinstance(error, InputChanged) and self.on_input_changed:
            self.on_input_changed(error, job.quiet)
            if job.failed:
                (cancelled := Cancelled()).__cause__ = error
                job.failed(cancelled)
        elif job.failed:
            job.failed(error)
        else:
            raise error

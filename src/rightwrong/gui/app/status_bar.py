"""The status bar: progress through the list, whether it is saved, what was just done, and what was read."""

import time
from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QWidget

from rightwrong.gui.core.background_jobs import JobRunner
from rightwrong.gui.core.workspace import Workspace
from rightwrong.gui.widgets import theme
from rightwrong.gui.widgets.controls import Pill, row, widget_with
from rightwrong.gui.widgets.plain_text import ElidedLabel, Label, tip, with_accessible_name
from rightwrong.presentation.source_text import roles
from rightwrong.review.views.row_list import count_checked
from rightwrong.support.formatting import counted, fraction

_POLL_MS, _SHOW_AFTER_S = 60, 0.15
_MAIN_ROLES = ("Label", "Prediction", "Weight", "Group")
"""The roles that the bar names. Its tooltip has them all."""


class StatusBar(QStatusBar):
    """Shows rows checked, the save state, the last message, the columns read and background jobs."""

    def __init__(self, runner: JobRunner, actions: Mapping[str, QAction]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._runner = runner
        self._workspace: Workspace | None = None
        self.checked, self.saved, self.notes = Label(bold=True), Label(muted=True), Label(muted=True)
        self.message = ElidedLabel()
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.message.setMinimumWidth(340)
        self.roles = Pill.link(pressed=actions["columns"].trigger)
        self.roles.setFont(theme.font(theme.FontSize.SMALL))
        self._doing = ElidedLabel()
        self._bar = with_accessible_name(QProgressBar(textVisible=False), "Progress")
        self._bar.setMaximumSize(140, 14)
        self.cancel = Pill.link("Cancel (Esc)", runner.cancel)
        self.cancel.setFont(self.roles.font())  # or the bar would grow, and move every panel
        self.busy = QWidget(visible=False)
        self.busy.setLayout(row(self._doing, self._bar, self.cancel))
        parts = row(self.checked, self.saved, self.notes, self.busy, self.message, self.roles, gap=theme.WIDE)
        parts.setStretchFactor(self.message, 1)
        whole = widget_with(parts)
        whole.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        self.addPermanentWidget(whole, 1)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_jobs)
        # Queued, since a paint may start a job, and the bar's own repaint within that paint would crash Qt.
        runner.changed.connect(self._show_jobs, Qt.ConnectionType.QueuedConnection)
        self.set_workspace(None)

    def set_workspace(self, workspace: Workspace | None) -> None:
        self._workspace = workspace
        self.show_message("")
        if workspace:
            workspace.status_message.connect(self.show_message)
            for signal in (workspace.figures_changed, workspace.view_changed, workspace.file_changed):
                signal.connect(self._refresh)
        self._refresh()

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self.message.setToolTip(tip(text))

    def _refresh(self) -> None:
        workspace = self._workspace
        self.roles.setVisible(workspace is not None)
        if workspace is None:
            for label in (self.checked, self.saved, self.notes):
                label.show_text("")
            return
        checked = count_checked(workspace.peek(), workspace.rows)
        self.checked.show_text(
            f"{fraction(checked, len(workspace.rows))} checked", "Listed rows that have a decision."
        )
        self.saved.show_text(*_saving(workspace))
        notes = len(workspace.review.decisions.notes)
        self.notes.show_text(counted(notes, "note") if notes else "", "More > Noted lists them.")
        phrases = {heading: f"{heading}: {phrase}" for heading, phrase in roles(workspace.score)}
        self.roles.set_title(
            " · ".join(phrase for heading, phrase in phrases.items() if heading in _MAIN_ROLES),
            "\n".join([*phrases.values(), "Click to change them."]),
        )

    def _show_jobs(self) -> None:
        jobs = self._runner.shown_jobs()
        if not jobs:
            self._poll.stop()
        elif not self._poll.isActive():
            self._poll.start()
        slow = [job.progress for job in jobs if time.monotonic() - job.started > _SHOW_AFTER_S]
        self.busy.setVisible(bool(slow))
        if slow:
            self._doing.setText(slow[-1].text[:60])
            self._bar.setRange(0, 0 if slow[-1].fraction is None else 100)
            self._bar.setValue(round(100 * (slow[-1].fraction or 0)))


def _saving(workspace: Workspace) -> tuple[str, str]:
    file = workspace.review.file
    if file.path is None:
        return (
            "Not saved to a file",
            "There is no review file, so the decisions last only while this is open.",
        )
    if workspace.unsaved:
        return "Not saved", f"{file.path} has lost decisions, and cannot be written again."
    if workspace.read_only:
        return "Read-only", f"Another window or program is writing to {file.path}."
    return "Saved" if file.records else "", f"Every decision is saved as you make it, in {file.path}."

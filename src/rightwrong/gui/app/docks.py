"""The three side docks: accuracy, confusion matrix, and train / test / prior."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow

from rightwrong.gui.core.workspace import Workspace
from rightwrong.gui.matrix.panel import MatrixPanel
from rightwrong.gui.panels.accuracy import AccuracyPanel
from rightwrong.gui.panels.comparison import ComparisonPanel
from rightwrong.gui.widgets import theme
from rightwrong.gui.widgets.controls import scroll_area
from rightwrong.gui.widgets.plain_text import Label, menu_text, with_accessible_name
from rightwrong.gui.widgets.wording import for_window
from rightwrong.presentation.matrix.tasks import describe_matrix
from rightwrong.presentation.metric_text import accuracy_name, describe_accuracy, describe_comparison
from rightwrong.presentation.source_text import scope_and_sampling
from rightwrong.review.views.score import Score

_TITLES = {"accuracy": "Accuracy", "matrix": "Confusion matrix", "comparison": "Train / test / prior"}
_WIDTH_SHARE, _LEAST_WIDTH_LINES, _LEAST_LINES_FOR_THREE = 0.335, 26, 44
_MATRIX_LINES, _MATRIX_LINES_FOR_FEW = (20, 28), (15, 18)
"""The lines that the matrix keeps: before all warnings get room, and before one more does."""
_FEW_CLASSES, _LINES_FOR_BARS_TO_COME = 4, 4
_SIDE = Qt.DockWidgetArea.RightDockWidgetArea


class FramedDock(QDockWidget):
    """A dock that has an outline while it floats, since Fusion's vanishes in the dark theme."""

    def __init__(self, title: str, window: QMainWindow) -> None:
        super().__init__(title, window)
        self.topLevelChanged.connect(self._leave_room)

    def _leave_room(self, floats: bool) -> None:
        self.setContentsMargins(*[int(floats)] * 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isFloating():
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.colours().neutral_fill))
                painter.drawRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5))


class Docks(QObject):
    """Owns the side docks, and shares the height among them.

    The docks last as long as the window. Their panels are made anew for each review.
    """

    accuracy: AccuracyPanel
    matrix: MatrixPanel
    comparison: ComparisonPanel

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._workspace: Workspace | None = None
        self._fitted_to: tuple[int, int] | None = None
        self._fitting = QTimer(self, singleShot=True)
        self._fitting.timeout.connect(self.fit)
        self.all = [with_accessible_name(FramedDock(title, window), title) for title in _TITLES.values()]
        self._accuracy_dock, self._matrix_dock, self._comparison_dock = self.all
        for dock, name in zip(self.all, _TITLES, strict=True):
            dock.setObjectName(name)
        self._blind = False
        self._covers = [Label("Hidden during the audit.", muted=True) for _ in range(2)]
        for cover in self._covers:
            cover.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reset()
        self.clear()

    def set_workspace(self, workspace: Workspace, actions: Mapping[str, QAction]) -> None:
        self._workspace, self._fitted_to = workspace, None
        self.accuracy = AccuracyPanel(workspace, actions)
        self.comparison = ComparisonPanel(workspace, actions)
        self.matrix = MatrixPanel(workspace)
        self._matrix_dock.setWindowTitle(self.matrix.windowTitle())
        self.matrix.windowTitleChanged.connect(self._matrix_dock.setWindowTitle)
        self._comparison_area = scroll_area(self.comparison, _TITLES["comparison"])
        for dock, panel in zip(self.all, (self.accuracy, self.matrix, self._comparison_area), strict=True):
            dock.setWidget(panel)
            dock.show()
        self.accuracy.installEventFilter(self)
        workspace.figures_changed.connect(self._describe)
        self._describe()
        self._fitting.start()

    def clear(self) -> None:
        if self._workspace is not None:
            self.set_blind(False)
            del self.accuracy, self.matrix, self.comparison, self._comparison_area  # they hold the review
        self._workspace = None
        for dock in self.all:
            dock.hide()
            dock.setAccessibleDescription("")
            if panel := dock.widget():
                panel.hide()
                panel.deleteLater()

    def reset(self) -> None:
        for dock in self.all:
            dock.setFloating(False)
            self._window.addDockWidget(_SIDE, dock, Qt.Orientation.Vertical)
            dock.show()
        self.refit()

    def fit_window(self) -> None:
        """Give the docks their default width. In a low window, the matrix and the comparison become tabs."""
        window, line = self._window, self._window.fontMetrics().height()
        if window.height() < _LEAST_LINES_FOR_THREE * line:
            window.tabifyDockWidget(self._matrix_dock, self._comparison_dock)
            self._matrix_dock.raise_()
        width = max(round(window.width() * _WIDTH_SHARE), _LEAST_WIDTH_LINES * line)
        window.resizeDocks([self._accuracy_dock], [width], Qt.Orientation.Horizontal)

    def fit(self) -> None:
        """Give the text panels the height that they need, and the matrix the rest.

        Only a new review or a new size of the side does so. A text that grows later scrolls instead.
        """
        top, *lower = self.all
        docks = [top, *(dock for dock in lower if dock.isVisible() and dock.x() == top.x())]
        is_stacked = len(docks) > 1 and top.isVisible() and not any(map(QDockWidget.isFloating, docks))
        size = top.width(), sum(dock.height() for dock in docks)
        if self._workspace is None or self._blind or not is_stacked or size == self._fitted_to:
            return
        self._fitted_to, score = size, self._workspace.score
        width, total = size
        title = top.height() - self.accuracy.height()
        last = [title + self._comparison_height(score, width)] if len(docks) == 3 else []
        first = title + self._accuracy_height(score, total - sum(last) - 2 * title)
        self._window.resizeDocks(docks, [first, total - first - sum(last), *last], Qt.Orientation.Vertical)

    def _comparison_height(self, score: Score, width: int) -> int:
        """Return what the comparison needs, with room for any bars that are yet to come."""
        awaits_bars = score.model and (not score.prior or (score.dataset.baseline and not score.baseline))
        spare_lines = _LINES_FOR_BARS_TO_COME if awaits_bars else 1
        return self.comparison.heightForWidth(width) + spare_lines * self._window.fontMetrics().height()

    def _accuracy_height(self, score: Score, room: int) -> int:
        """Return the accuracy panel's part of the room that it shares with the matrix."""
        lines = _MATRIX_LINES if len(score.classes) > _FEW_CLASSES else _MATRIX_LINES_FOR_FEW
        least_matrix, roomy_matrix = (count * self._window.fontMetrics().height() for count in lines)
        least, whole, roomy = self.accuracy.wanted_heights()
        return max(least, min(whole, room - least_matrix), min(roomy, room - roomy_matrix))

    def set_blind(self, blind: bool) -> None:
        """Hide the figures during a blind audit, or show them again.

        Each answer of an audit would move a figure, and so give away that row's label and prediction.
        """
        if blind == self._blind:
            return
        self._blind = blind
        self.accuracy.show_only_the_audit(blind)
        for dock, panel, cover in zip(
            self.all[1:], (self.matrix, self._comparison_area), self._covers, strict=True
        ):
            dock.setWidget(cover if blind else panel)
            dock.widget().show()
        self.refit()

    def refit(self) -> None:
        """Share the height again, after the window has been resized."""
        self._fitted_to = None
        self._fitting.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Share the height again when the side is widened, since its text wraps anew."""
        if event.type() == QEvent.Type.Resize:
            self._fitting.start()
        return False

    def go_to_matrix(self) -> None:
        self._matrix_dock.show()
        self._matrix_dock.raise_()
        self._matrix_dock.activateWindow()
        self.matrix.setFocus()

    def _describe(self) -> None:
        assert self._workspace is not None
        score = self._workspace.score
        whose = " of the baseline" if score.model and score.model.is_baseline else ""
        self._accuracy_dock.setWindowTitle(
            menu_text(f"{accuracy_name(score)}{whose}: {scope_and_sampling(score)}", 200)
        )
        for dock, describe in zip(
            self.all, (describe_accuracy, describe_matrix, describe_comparison), strict=True
        ):
            dock.setAccessibleDescription(for_window(describe(score)))

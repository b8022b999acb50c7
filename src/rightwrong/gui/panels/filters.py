"""The filter bar, which sets the focus (the rows listed) and the scope (the rows counted)."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy

from rightwrong.analysis.tags import count_tags
from rightwrong.dataset.conditions import parts_of, shown_operator
from rightwrong.dataset.dataset import ALL
from rightwrong.gui.core.panel import Panel
from rightwrong.gui.core.workspace import Workspace
from rightwrong.gui.widgets import theme
from rightwrong.gui.widgets.controls import Pill, column, row
from rightwrong.gui.widgets.menus import add_checkable_item, add_item, below, popup_menu
from rightwrong.gui.widgets.plain_text import ElidedLabel, Label, tip, with_accessible_name
from rightwrong.presentation.row_details import describe_found
from rightwrong.review.baseline import why_no_baseline
from rightwrong.review.model.row_state import Status
from rightwrong.review.views.search import accuracy_among, found_rows, search_terms
from rightwrong.review.views.view import Focus, Only, ReviewColumn, Sort
from rightwrong.support.array_types import Ints
from rightwrong.support.formatting import elide_middle, one_line

SUSPICIOUS_FIRST = Sort(ReviewColumn.SUSPICION, descending=True)
_MARKS = frozenset(
    {
        Only.WRONG,
        Only.PARTLY_RIGHT,
        Only.RIGHT,
        Only.UNLABELLED,
        Only.UNPREDICTED,
        Only.EXCLUDED,
        Only.DISPUTED,
    }
)
_STATUSES = frozenset({Only.UNCHECKED, Only.CHECKED, Only.KEPT, Only.RELABELLED, Only.EXCLUDED})
_BY_MARK = (Only.WRONG, Only.PARTLY_RIGHT, Only.RIGHT)
_ON_BUTTONS = (*_BY_MARK, Only.UNCHECKED, Only.DISPUTED)
_READINGS = {
    Only.EXTRACTED: "Of the listed rows, those whose class was read from a longer answer",
    Only.UNREAD: "Of the listed rows, those whose answer gave no class",
}
_SEARCH_HELP = """card lost: both words, in any order
"card lost": that phrase
subject:card: a word in one column
label:refund, predicted:refund: a class"""
_TYPING_PAUSE_MS = 150
_MOST_SPLITS, _MOST_TAGS = 1000, 30


class FilterBar(Panel):
    """The filter buttons, search field and split and model boxes, with a chip for each active filter."""

    def __init__(self, workspace: Workspace, actions: Mapping[str, QAction]) -> None:
        super().__init__(workspace)
        self.buttons: dict[str, Pill] = {
            "all": Pill(pressed=actions["list-all"].trigger),
            **{only: Pill(pressed=partial(self.list_only, only)) for only in _ON_BUTTONS},
        }
        if any(model.answers for model in workspace.dataset.models):
            for only, meaning in _READINGS.items():
                if only is Only.EXTRACTED or workspace.dataset.unread is not None:
                    self.buttons[only] = Pill(only.title(), partial(self.list_only, only), meaning)
        self.more = Pill("More ▾", self._open_more, "List rows by status, flag or tag.")
        suspicious = actions["suspicious-first"]
        self.suspicious = Pill("Likely label errors first", suspicious.trigger, suspicious.statusTip())
        for pill in (*self.buttons.values(), self.suspicious):
            pill.setCheckable(True)
        self.search = with_accessible_name(
            QLineEdit(placeholderText="Search (Ctrl+F)", clearButtonEnabled=True), "Search"
        )
        self.search.setMinimumWidth(100)
        self.search.setToolTip(tip(_SEARCH_HELP))
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._search)
        self.search.textEdited.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._finish_search)
        self.found = SearchResult(workspace)
        dataset = workspace.dataset
        self.split = self._choice("Split", [*dataset.split_names[:_MOST_SPLITS], ALL], self._choose_split)
        self.model = self._choice("Model", [model.name for model in dataset.models], self._choose_model)
        self.split.setToolTip(tip("The rows that the figures count."))
        self.model.setToolTip(tip("The model in view. Your decisions stay when you switch."))
        where = Pill("Where…", actions["where"].trigger, actions["where"].statusTip())
        self.one_class = Pill.for_action(actions["one-class"], "One class…", "Q")
        self._marks_shown: set[Only] = set()
        self.chips: list[Pill] = []
        self._removals: list[Callable[[], object]] = []
        self._chip_row = row(gap=theme.TIGHT)
        choices = [
            part
            for box in (self.split, self.model)
            if box.count() > 1
            for part in (Label(box.accessibleName(), muted=True), box)
        ] or [Label("Count only", muted=True)]  # with no box before it, "Where…" would stand alone
        # Disputed comes and goes, so it stands where it moves no other button.
        steady = [pill for name, pill in self.buttons.items() if name is not Only.DISPUTED]
        first = row(*steady, self.more, self.buttons[Only.DISPUTED], self.search, gap=theme.TIGHT)
        self._may_get_baseline = not dataset.models and why_no_baseline(dataset) is None
        self.setLayout(
            column(
                first,
                row(
                    *choices,
                    where,
                    self.one_class,
                    self._chip_row,
                    None,
                    self.found,
                    self.suspicious,
                    gap=theme.TIGHT,
                ),
                gap=theme.TIGHT,
            )
        )
        workspace.view_changed.connect(self.invalidate)

    def list_only(self, only: Only | None) -> None:
        """Filter the list by a mark or a status.

        None lists every row in scope. A mark replaces a mark and a cell; any other replaces its like.
        """
        focus = self.workspace.view.focus
        if only is None:
            focus = Focus()
        elif only in _MARKS:
            kept = focus.only - _MARKS - (_STATUSES if only in _STATUSES else frozenset())
            focus = Focus(kept | {only}, search=focus.search, tag=focus.tag, one_class=focus.one_class)
        else:
            others = focus.only.difference(
                next((own for own in (_STATUSES, _READINGS) if only in own), {only})
            )
            focus = self.workspace.view.focused(only=others if only in focus.only else others | {only}).focus
        self.workspace.show_rows(focus)

    def clear_search(self) -> None:
        self.search.clear()
        if self._typing.isActive() or self.workspace.view.focus.search:
            self._search()

    def toggle_suspicious_first(self) -> None:
        self.workspace.change(sort=None if self.workspace.view.sort == SUSPICIOUS_FIRST else SUSPICIOUS_FIRST)
        self.workspace.rows_wanted.emit()

    def refresh(self) -> None:
        score, view = self.workspace.score, self.workspace.view
        counts: dict[str, tuple[int, str]] = {
            "all": (score.live_counts.count(), "Every row in scope"),
            **self.workspace.labelling.mark_counts(score, view.focus),
            Only.DISPUTED: (score.disputed, "The rows on which people differ, and nobody has ruled"),
            Only.UNCHECKED: (
                score.live_counts.having(Status.UNCHECKED),
                "Of the listed rows, those with no decision yet",
            ),
        }
        widest_count = re.sub(r"\d", "0", f"{len(self.workspace.dataset):,}")
        for name, (rows, meaning) in counts.items():
            title = name.capitalize().replace("-", " ")
            if name is not Only.UNCHECKED:
                self.buttons[name].widest_title = f"{title} {widest_count}"
                title = title if name in _BY_MARK and score.model is None else f"{title} {rows:,}"
            self.buttons[name].set_title(title, meaning)
            self.buttons[name].setChecked(view.focus == Focus() if name == "all" else name in view.focus.only)
        for only in _READINGS.keys() & self.buttons.keys():
            self.buttons[only].setChecked(only in view.focus.only)
        for only in _BY_MARK:
            # One that may yet have a use, or has had one, is greyed: hidden, it would move the rest.
            if only in counts and (score.model or self._may_get_baseline):
                self._marks_shown.add(only)
            self.buttons[only].setVisible(only in self._marks_shown)
            self.buttons[only].setEnabled(score.model is not None and only in counts)
        self.buttons[Only.DISPUTED].setVisible(bool(score.disputed) or Only.DISPUTED in view.focus.only)
        self.one_class.setVisible(self.workspace.labelling.toggles and view.focus.one_class is None)
        self.suspicious.setVisible(score.model is not None and score.model.scores is not None)
        self.suspicious.setChecked(view.sort == SUSPICIOUS_FIRST)
        self.split.setCurrentIndex(self.split.findData(score.split))
        self.model.setCurrentIndex(self.model.findData(score.model and score.model.name))
        if not (self.search.hasFocus() or self._typing.isActive()):
            self.search.setText(view.focus.search)
        self._show_chips(list(self._chips()))

    def _choice(self, name: str, values: list[str], chosen: Callable[[str], None]) -> QComboBox:
        box = with_accessible_name(QComboBox(self), name)
        box.setVisible(len(values) > 1)
        box.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        for value in values:
            box.addItem(elide_middle(value, 24), value)
        box.activated.connect(lambda: chosen(box.currentData()))
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return box

    def _choose_split(self, name: str) -> None:
        self.workspace.scope(split=name)

    def _choose_model(self, name: str) -> None:
        self.workspace.change(model=name)

    def _chips(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        workspace, scope, focus = self.workspace, self.workspace.view.scope, self.workspace.view.focus
        counting, listing = "The figures count only these rows.", "This narrows the list, not the figures."
        for condition in scope.conditions:
            rest = tuple(other for other in scope.conditions if other != condition)
            name, operator, value = (elide_middle(text, 24) for text in parts_of(condition))
            title = f"{name} {shown_operator(operator)} {value or '(empty)'}"
            yield title, counting, partial(workspace.scope, conditions=rest)
        if (threshold := workspace.view.threshold) is not None:
            meaning = f"{workspace.labelling.thresholded} is predicted from this score up."
            yield f"threshold {threshold:.4g}", meaning, partial(workspace.change, threshold=None)
        if title := workspace.labelling.cell_title(focus, workspace.review.classes):
            yield title, listing, partial(workspace.focus, label=None, prediction=None)
        if focus.one_class is not None:
            title = f"class {workspace.review.classes.short.cut(focus.one_class, 24)} {focus.outcome or ''}"
            meaning = "Y and N say whether a row has this class."
            yield title.strip(), meaning, partial(workspace.focus, one_class=None, outcome=None)
        if focus.picked:
            yield one_line(focus.picked.title, 50), listing, partial(workspace.focus, picked=None)
        for only in sorted(focus.only.difference(self.buttons)):
            yield only, listing, partial(workspace.focus, only=focus.only - {only})
        if focus.tag is not None:
            yield f"#{one_line(focus.tag, 24)}", listing, partial(workspace.focus, tag=None)

    def _show_chips(self, chips: list[tuple[str, str, Callable[[], object]]]) -> None:
        self._removals = [remove for _, _, remove in chips]
        while len(self.chips) < len(chips):
            chip = Pill(pressed=partial(self._remove_chip, len(self.chips)))
            chip.setCheckable(True)
            self.chips.append(chip)
            self._chip_row.addWidget(chip)
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(chips))
            if place < len(chips):
                title, meaning, _ = chips[place]
                chip.set_title(title, f"{title}. {meaning} Click to remove it.", "✕")
                chip.setChecked(True)

    def _remove_chip(self, place: int) -> None:
        self._removals[place]()

    def _search(self) -> None:
        self._typing.stop()
        self.workspace.focus(search=self.search.text().strip())

    def _finish_search(self) -> None:
        self._search()
        self.workspace.rows_wanted.emit()

    def _open_more(self) -> None:
        menu, focus = popup_menu(self), self.workspace.view.focus
        for only in Only:
            if only not in (*_ON_BUTTONS, *_READINGS):
                add_checkable_item(menu, only.title(), partial(self.list_only, only), only in focus.only)
        menu.addSeparator()
        for tag in count_tags(self.workspace.score.with_tags(self.workspace.peek())).tags[:_MOST_TAGS]:
            title = f"#{one_line(tag.name, 40)} ({tag.rows:,})"
            add_item(menu, title, partial(self.workspace.show_rows, Focus(tag=tag.name)))
        menu.popup(below(self.more))


class SearchResult(ElidedLabel):
    """Says how many rows in scope the search finds, and how accurate the model is on them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("What the search found")
        self.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        self._workspace = workspace
        self._rows: Ints | None = None
        self._find()
        workspace.view_changed.connect(self._find)
        workspace.figures_changed.connect(self._describe)

    def _find(self) -> None:
        # Not the listed rows: with Wrong lit, their accuracy would always be 0%.
        snapshot = self._workspace.peek()
        self._rows = np.flatnonzero(found_rows(snapshot)) if search_terms(snapshot) else None
        self._describe()

    def _describe(self) -> None:
        if self._rows is None:
            self.show_text("")
        else:
            rate = accuracy_among(self._workspace.peek(), self._rows)
            self.show_text(*describe_found(len(self._rows), rate, self._workspace.score.rate))

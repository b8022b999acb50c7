"""The widget that shows a row's text and its other fields."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from rightwrong.dataset.column import Column
from rightwrong.gui.core.workspace import Workspace
from rightwrong.gui.widgets import theme
from rightwrong.gui.widgets.theme import FontSize
from rightwrong.presentation.chat import Turn
from rightwrong.presentation.column_text import ColumnText
from rightwrong.review.views.search_columns import is_searched
from rightwrong.review.views.search_terms import Term, find_hits
from rightwrong.support.formatting import counted, one_line

_LONG_TEXT, _LONGEST_TEXT, _LEAST_SHOWN = 24, 6000, 300
_LETTERS_A_LINE, _PREAMBLE_START, _MOST_TURNS = 80, 32, 200
_FOLD = "fold"
NOT_READ_YET = "Not read yet…"


class TextBox(QTextEdit):
    """A read-only text that leaves the keyboard with the rows. Nothing in it is read as markup."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setUndoRedoEnabled(False)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)
        self.setMinimumSize(80, 40)


def insert_marked(
    cursor: QTextCursor, text: str, style: QTextCharFormat, hits: Sequence[tuple[int, int]]
) -> int | None:
    """Insert a text with a search's hits marked. Return the document's position after the first hit."""
    marked, done, first = QTextCharFormat(style), 0, None
    marked.setBackground(QColor(theme.colours().hit))
    for start, end in hits:
        cursor.insertText(text[done:start], style)
        cursor.insertText(text[start:end], marked)
        done, first = end, first or cursor.position()
    cursor.insertText(text[done:], style)
    return first


class RowFields(TextBox):
    """Shows a row's long fields wrapped, as turns if they are chats, and then its short ones."""

    def __init__(
        self, workspace: Workspace, size: FontSize = FontSize.BODY, longest: int = _LONGEST_TEXT
    ) -> None:
        """`size` is that of the main text, and `longest` the most characters to show."""
        super().__init__("The row's fields")
        self._dataset, self._cells, self._size, self._longest = (
            workspace.dataset,
            workspace.cells,
            size,
            longest,
        )
        self._texts: dict[str, ColumnText] = {}
        self._columns: Sequence[Column] = ()
        self._first: Sequence[tuple[str, str]] = ()
        self._terms: Sequence[Term] = ()
        self._row, self._room = -1, 0
        self._shown: object = None
        self._first_hit: int | None = None
        self.is_folded = True
        """Whether a preamble that the rows share is left out."""
        self.is_waiting = False
        """Whether the row's cells are yet to come from the disk."""
        workspace.cells.loaded.connect(self._show_loaded)
        workspace.cells.problem_changed.connect(self._show_problem)
        workspace.row_waits.append(lambda: self.is_waiting and self.isVisible())

    def show_row(
        self,
        columns: Sequence[Column],
        row: int,
        first: Sequence[tuple[str, str]] = (),
        terms: Sequence[Term] = (),
    ) -> None:
        """Show some named texts `first`, then a row's cells, with the hits of a search's `terms` marked."""
        shown = (row, [column.name for column in columns], first, terms, theme.colours())
        if shown == self._shown:
            return
        self._shown, is_same = shown, (row, terms) == (self._row, self._terms)
        scrolled = self.verticalScrollBar().value()
        self._columns, self._row, self._first, self._terms = columns, row, first, terms
        self._write()
        if is_same:  # a tag or a note must not lose the reader's place
            self.document().size()  # finishes the layout, which gives the scroll bar its range
            self.verticalScrollBar().setValue(scrolled)
        else:
            self._scroll_to_hit()

    def _show_loaded(self) -> None:
        if self.is_waiting and self._cells.has_row(self._columns, np.array([self._row])):
            self._write()
            self._scroll_to_hit()

    def _show_problem(self) -> None:
        if self.is_waiting:
            self._write()

    def _scroll_to_hit(self) -> None:
        if self._first_hit:
            (cursor := self.textCursor()).setPosition(self._first_hit)
            self.document().size()
            if (line := self.cursorRect(cursor)).bottom() > self.viewport().height():
                self.verticalScrollBar().setValue(line.center().y() - self.viewport().height() // 2)

    def toggle_fold(self) -> None:
        self.is_folded = not self.is_folded
        self._write()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self.anchorAt(event.position().toPoint()) == _FOLD
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor
        )
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.anchorAt(event.position().toPoint()) == _FOLD:
            self.toggle_fold()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        readable = round(
            self.fontMetrics().horizontalAdvance("n") * 0.85 * _LETTERS_A_LINE * self._size.value
        )
        is_wide = self.viewport().width() > readable
        self.setLineWrapMode(self.LineWrapMode.FixedPixelWidth if is_wide else self.LineWrapMode.WidgetWidth)
        self.setLineWrapColumnOrWidth(readable)

    def _write(self) -> None:
        self.clear()
        self._room, self._first_hit = self._longest, None
        cursor, main = QTextCursor(self.document()), self._dataset.text_column
        row = np.array([self._row])
        self.is_waiting = not self._cells.has_row(self._columns, row)
        if self.is_waiting:
            cursor.insertText(self._cells.problem or NOT_READ_YET, text_style(muted=True))
            return
        cells = [(column, self._cells.texts(column, row)[0]) for column in self._columns]
        long = [(column, cell) for column, cell in cells if len(cell) > _LONG_TEXT or column.name == main]
        short = [
            (column, cell) for column, cell in cells if 0 < len(cell) <= _LONG_TEXT and column.name != main
        ]
        cursor.beginEditBlock()
        for name, text in self._first:
            self._start_paragraph(cursor, name)
            self._insert(cursor, text, text_style(muted=not name), name, self._terms)
        for column, cell in long:
            self._insert_long(cursor, column, cell, column.name == main)
        if short:
            self._start_paragraph(cursor)
        for column, cell in short:
            cursor.insertText(f"{one_line(column.name, 40)}\N{NO-BREAK SPACE}", text_style(muted=True))
            self._insert(cursor, f"{one_line(cell)}    ", text_style(), column.name, self._terms_in(column))
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _insert_long(self, cursor: QTextCursor, column: Column, cell: str, is_main: bool) -> None:
        preamble, turns = self._texts.setdefault(column.name, ColumnText(column)).fold(cell)
        name, size = ("", self._size) if is_main else (column.name, FontSize.BODY)
        if not cell.strip():
            self._start_paragraph(cursor, column.name)
            cursor.insertText("(empty)", text_style(muted=True))
            return
        if preamble:
            self._start_paragraph(cursor, name)
            self._insert_fold(cursor, preamble)
            name = ""
            if not self.is_folded:
                self._insert_turns(cursor, "", column, preamble, text_style(muted=True))
        self._insert_turns(cursor, name, column, turns, text_style(size))

    def _insert_fold(self, cursor: QTextCursor, preamble: Sequence[Turn]) -> None:
        link = text_style()
        link.setForeground(QColor(theme.colours().right))
        link.setAnchor(True)
        link.setAnchorHref(_FOLD)
        length = counted(sum(len(turn.text) for turn in preamble), "character")
        cursor.insertText(f"{'▸' if self.is_folded else '▾'} Shared preamble, {length}", link)
        if self.is_folded and self._size is not FontSize.BODY:
            cursor.insertText(f"  {one_line(preamble[0].text, _PREAMBLE_START)}", text_style(muted=True))

    def _insert_turns(
        self, cursor: QTextCursor, name: str, column: Column, turns: Sequence[Turn], style: QTextCharFormat
    ) -> None:
        speaker_style, terms = text_style(muted=True, bold=True), self._terms_in(column)
        for place, (speaker, text) in enumerate(turns):
            self._start_paragraph(cursor, "" if place else name)
            if place == _MOST_TURNS or (place and not self._room):
                cursor.insertText(f"… and {counted(len(turns) - place, 'more turn')}", text_style(muted=True))
                break
            cursor.insertText(speaker and f"{one_line(speaker, 40)}  ", speaker_style)
            self._insert(cursor, text, style, column.name, terms)

    def _start_paragraph(self, cursor: QTextCursor, name: str = "") -> None:
        if cursor.position():
            spaced = QTextBlockFormat()
            spaced.setTopMargin(theme.TIGHT if self._size is FontSize.BODY else theme.GAP + theme.TIGHT)
            cursor.insertBlock(spaced, text_style())
        cursor.insertText(name and f"{one_line(name, 40)}  ", text_style(muted=True))

    def _insert(
        self, cursor: QTextCursor, text: str, style: QTextCharFormat, field: str, terms: Sequence[Term]
    ) -> None:
        room = max(self._room, _LEAST_SHOWN)
        self._room = max(self._room - len(text), 0)
        # A line separator, since a new block would take the gap between paragraphs.
        shown = "\N{LINE SEPARATOR}".join(one_line(line, room) for line in text[:room].splitlines())
        hit = insert_marked(cursor, shown, style, find_hits(terms, field, shown))
        self._first_hit = self._first_hit or hit
        if len(text) > room:
            cursor.insertText(f"… and {counted(len(text) - room, 'more character')}", text_style(muted=True))

    def _terms_in(self, column: Column) -> list[Term]:
        return [term for term in self._terms if is_searched(self._dataset, column, term)]


def text_style(size: FontSize = FontSize.BODY, muted: bool = False, bold: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(theme.font(size, bold))
    if muted:
        style.setForeground(QColor(theme.colours().muted))
    return style

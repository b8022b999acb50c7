"""Read CSV, TSV and files of one label a line. Every cell stays text."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise

import pyarrow as pa
from pyarrow import csv as arrow_csv

from rightwrong.dataset.arrow import Cells, chunked, from_texts
from rightwrong.dataset.source_style import Quoting, SourceStyle
from rightwrong.errors import AmbiguousInput, Message, WayOut
from rightwrong.reading import limits
from rightwrong.reading.formats.common import header_detection, separator_detection
from rightwrong.reading.formats.common.input_file import PIECE, InputFile, count_lines
from rightwrong.reading.formats.common.stray_quotes import StrayQuotes
from rightwrong.reading.formats.common.table import Table
from rightwrong.reading.formats.common.text_dialect import TextDialect, candidates
from rightwrong.reading.formats.common.text_memory import LONG_CELL, TextPacker
from rightwrong.support.threads import map_ahead

_BLANK_LINE = re.compile(r"(?:^|\n|\r(?!\n)) *[\r\n]")


class _Misquoted(Exception):
    """The text breaks a dialect's rules of quoting, at some line."""

    def __init__(self, line: int, too_long: bool) -> None:
        self.line, self.too_long = line, too_long


def read(file: InputFile) -> Table:
    """Read the file in the first dialect in which its quotes close and no row is too long."""
    stated = separator_detection.stated(file)
    chosen = next((s for s in (file.options.separator, stated) if s is not None), None)
    chosen = separator_detection.guess(file) if chosen is None else chosen
    skip, line, too_long = int(stated is not None), 0, False
    uneven: AmbiguousInput | None = None
    for dialect in candidates(chosen, file.head):
        if uneven and (dialect.padded or not dialect.quotes):
            break  # the quotes are sound, so ignoring them mends nothing
        try:
            table, strays = _read_as(file, dialect, skip)
        except _Misquoted as fault:
            line, too_long = fault.line, fault.too_long
            continue
        except AmbiguousInput as error:
            # A row is too long. An escaped quote before a separator may have ended its cell early.
            uneven = error if dialect.quoting in (Quoting.DOUBLED, Quoting.PLAIN) else uneven
            continue
        if strays.certain:
            with suppress(AmbiguousInput):  # some other cell needs its quotes
                table, _ = _read_as(file, TextDialect(chosen, Quoting.PLAIN), skip)
        notices = strays.notices(file.name, as_rows=table.style.quoting is Quoting.PLAIN)
        return replace(table, notices=(*table.notices, *notices))
    if uneven:
        raise uneven
    within = f" within {limits.LINE_CHARACTERS:,} characters, which is the limit" if too_long else ""
    raise file.error(
        line,
        f'a quote opens a cell and does not close it{within}. Close it, and write a quote inside it as "".',
    )


def _read_as(file: InputFile, dialect: TextDialect, skip: int) -> tuple[Table, StrayQuotes]:
    """Read the file in one dialect, below its first `skip` rows."""
    head = list(islice(dialect.rows(file.head), skip, skip + 2 * header_detection.SAMPLE)) or [(skip, [])]
    rows = [row for _, row in head]
    quoted = dialect.starts_as_r_table(file.head)
    # R's header is a cell short, and so could pass for a title.
    is_r = quoted and has_row_names(rows, quoted) and not header_detection.headings(rows[1])
    top = 0 if is_r else header_detection.first_row(rows, file.options.header)
    before, first = head[top]
    row_names = has_row_names(rows[top:], quoted and not top)
    width = max(len(first), 1) + row_names
    limits.check_shape(file.name, columns=width)
    lengths = {len(row) for (line, row), (following, _) in pairwise(head[top:]) if following == line + 1}
    strays = StrayQuotes(TextDialect(dialect.separator), lengths - {0, 1} | {width})
    pieces: list[list[Cells]] = []
    count, packer = 0, TextPacker()
    # Long texts parse as fast in smaller pieces, which leave fewer holes in the heap.
    has_long_cells = sum(len(cell) for row in rows for cell in row) > LONG_CELL * width * len(rows)
    size = (PIECE + 1) // 2 if has_long_cells else PIECE

    def parse(text: str) -> tuple[str, list[Cells] | None]:
        spaced = file.options.empty_rows and width > 1 and _BLANK_LINE.search(text)
        return text, None if spaced else _even(text, dialect, width)

    with file.text() as read_text:
        for _ in range(before):
            read_text(0)
        corner = '""' * dialect.quotes + dialect.delimiter if row_names else ""
        line = before + 1
        try:
            for text, even in map_ahead(parse, _pieces(read_text, dialect, size, corner)):
                piece = even or _ragged(file, text, dialect, width, line)
                # Counting holds the interpreter's lock, so it is left out where each row must be a line.
                lines = len(piece[0]) if even and not dialect.may_quote(text) else _lines_in(text)
                if len(piece[0]) < lines:
                    strays.examine(dialect.standard(text), line, piece)
                pieces.append(list(map(packer.packed, piece)))
                count, line = count + len(piece[0]), line + lines
                limits.check_shape(file.name, count - 1)
        except _Misquoted as fault:
            raise _Misquoted(line + fault.line, fault.too_long) from None
    columns = [chunked(*column) for column in zip(*pieces, strict=True)]
    layout = header_detection.lay_out(
        columns, file.options.header, file.suffix in (".csv", ".tsv"), file.options.empty_rows
    )
    style = SourceStyle(dialect.quoting, row_names)
    return layout.table(file.name, columns, separator=dialect.separator or None, style=style), strays


def has_row_names(rows: list[list[str]], quoted: bool) -> bool:
    """Whether each row starts with a name that has no cell in the header, as R's write.table writes.

    Without R's quotes, only names with digits tell such a table from one with a separator too many.
    """
    first, below = rows[0], list(filter(header_detection.extent, rows[1:]))
    return (
        not any(map(header_detection.is_number, first[:1]))
        and all(len(row) == len(first) + 1 for row in below)
        and any(row[-1].strip() for row in below)
        and len({row[0] for row in below}) == len(below)
        and (quoted or (len(below) > 1 and all(re.search(r"\d", row[0]) for row in below)))
    )


def _pieces(read_text: Callable[[int], str], dialect: TextDialect, size: int, corner: str) -> Iterator[str]:
    """Yield pieces of whole rows, with `corner` before the first. A fault's line counts from its piece's."""
    while text := read_text(size):
        checked, at_end = 0, False
        while (checked := dialect.well_quoted_until(text, checked, at_end)) < len(text):
            unfinished = not at_end and dialect.is_unfinished(text, checked)
            too_long = unfinished and len(text) - checked > limits.LINE_CHARACTERS
            if too_long or not unfinished:
                raise _Misquoted(count_lines(text[:checked]), too_long)
            more = read_text(len(text) - checked)
            text, at_end = text + more, not more
        yield corner + text
        corner = ""


def _lines_in(text: str) -> int:
    return count_lines(text) + (not text.endswith(("\n", "\r")))


def _even(text: str, dialect: TextDialect, width: int) -> list[Cells] | None:
    """Parse rows into columns with Arrow's fast parser. None if the rows differ in length."""
    if dialect.padded or dialect.separator == separator_detection.SPACES:
        return None
    if text.startswith("\ufeff"):  # Arrow would drop it
        return None
    names, quoted = list(map(str, range(width))), dialect.may_quote(text)
    content = dialect.standard(text).encode(errors="replace")
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(
                column_names=names, use_threads=False, block_size=min(len(content) + 1, 2**31 - 1)
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=quoted and '"',
                escape_char=dialect.quoting is Quoting.ESCAPED and "\\",
                newlines_in_values=quoted,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)


def _ragged(file: InputFile, text: str, dialect: TextDialect, width: int, line: int) -> list[Cells]:
    """Parse rows of differing lengths into columns. Short rows are filled with empty cells."""
    rows = []
    for before, row in dialect.rows(text):
        if len(row) > width and header_detection.extent(row) > width:
            raise file.error(
                line + before,
                Message(
                    f"this row has {header_detection.extent(row)} cells, and the first has {width}. "
                    "Put quotes around a cell that holds the separator, or name another with ",
                    WayOut("separator"),
                    ".",
                ),
                AmbiguousInput,
            )
        if len(row) > 1 or width == 1 or not file.options.empty_rows or header_detection.extent(row):
            rows.append(row)  # a blank line is no row of empty cells
        limits.check_shape(file.name, len(rows), width, sparse=True)
    return [from_texts([row[n] if n < len(row) else "" for row in rows]) for n in range(width)]

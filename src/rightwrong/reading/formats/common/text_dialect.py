"""The ways in which delimited text quotes its cells, and the order in which to try them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from rightwrong.dataset.source_style import Quoting
from rightwrong.reading.formats.common.separator_detection import NONE, SPACES

_NO_SEPARATOR = "\x1f"
_SAMPLE = 200
_BLANK = r"[^\S\r\n]"
_HAS_LOOSE_SPACE = re.compile(r"[^\S \r\n]| (?![^\r\n])")
# A quoted cell, which stays; blanks at the start or the end of a line, which go; and a tab.
_LOOSE_SPACE = re.compile(
    rf'((?<!\S)"(?:[^"]++|"")*+")|(?<![^\r\n]){_BLANK}++|(?<!{_BLANK}){_BLANK}++(?![^\r\n])|(\t)'
)
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class TextDialect:
    """How a file separates and quotes its cells."""

    separator: str
    """NONE for one value a line."""
    quoting: Quoting = Quoting.DOUBLED
    padded: bool = False
    """Whether spaces may stand before a quoted cell, and anything after it on its line."""

    @property
    def delimiter(self) -> str:
        """The separator for a parser, which needs one even where the file has none."""
        return self.separator or _NO_SEPARATOR

    @property
    def quotes(self) -> bool:
        return self.quoting is not Quoting.PLAIN

    @cached_property
    def _text(self) -> str:
        """A pattern for a character that does not end a cell."""
        return rf"[^{re.escape(self.delimiter)}\r\n]"

    @cached_property
    def _escape(self) -> str:
        return rf'\\[\\"\r\n{re.escape(self.delimiter)}]'

    @cached_property
    def _content(self) -> str:
        """A pattern for what stands between a cell's quotes."""
        return {
            Quoting.R: r'(?:[^"]++|(?<=\\)")*+',
            Quoting.SPARK: r'(?:[^"\\]++|\\[\\"])*+',
            Quoting.ESCAPED: rf'(?:[^"\\]++|{self._escape})*+',
        }.get(self.quoting, r'(?:[^"]++|"")*+')

    def _quoted_cell(self, at_end: bool = True) -> str:
        rest = f'{self._content}"'
        if self.quoting is Quoting.R:
            # R writes a cell that ends in a backslash as "C:\dir\". That shows only at the next quote
            # without a backslash, which opens another cell, or at the end of the file.
            settled = "" if at_end else f"(?={rest})"
            rest = rf'(?:{rest}|{settled}(?:[^"]*+(?<=\\)")+)'
        return rf'(?<!{self._text})"{rest}(?!{self._text})'

    def may_quote(self, text: str) -> bool:
        """Whether a text may quote or escape anything. If not, each of its lines is one row."""
        return self.quotes and ('"' in text or self.quoting is Quoting.ESCAPED)

    def well_quoted_until(self, text: str, start: int, at_end: bool) -> int:
        """Return where the text first breaks this dialect's rules, or its length if it never does.

        `at_end` says that the file has nothing after this text.
        """
        if not self.may_quote(text):
            return len(text)
        escaped = self.quoting is Quoting.ESCAPED
        choices = [rf'[^"\\]++|{self._escape}' if escaped else '[^"]++', self._quoted_cell(at_end)]
        if self.padded:
            choices.append(rf'(?<!{self._text})"[^"\r\n]*+"')
        # Spark escapes nothing outside quotes.
        choices.append(
            rf'(?<={self._text})(?<!\\)"' if self.quoting is Quoting.SPARK else f'(?<={self._text})"'
        )
        match = re.compile(f"(?:{'|'.join(choices)})*+").match(text, start)
        return match.end() if match else start

    def is_unfinished(self, text: str, start: int) -> bool:
        """Whether a quoted cell opens at `start` and is still open where the text ends."""
        return bool(re.compile(rf'"{self._content}\Z').match(text, start))

    def standard(self, text: str) -> str:
        """Rewrite R's and Spark's escapes as doubled quotes, which the parsers understand."""
        if self.quoting not in (Quoting.R, Quoting.SPARK) or "\\" not in text:
            return text

        def rewritten(cell: re.Match[str]) -> str:
            content = cell[0][1:-1]
            parts = content.split("\\\\") if self.quoting is Quoting.SPARK else [content]
            return '"' + "\\".join(part.replace('\\"', '""') for part in parts) + '"'

        return re.sub(self._quoted_cell(), rewritten, text)

    def rows(self, text: str) -> Iterator[tuple[int, list[str]]]:
        """Parse text into rows, each with the count of lines before it."""
        text, spaced = self.standard(text), self.separator == SPACES
        if spaced and _HAS_LOOSE_SPACE.search(text):
            text = _LOOSE_SPACE.sub(lambda match: match[1] or (" " if match[2] else ""), text)
        reader = csv.reader(
            io.StringIO(text, newline=""),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            escapechar="\\" if self.quoting is Quoting.ESCAPED else None,
            skipinitialspace=self.padded or spaced,
        )
        before = 0
        for row in reader:
            yield before, row
            before = reader.line_num

    def raw_rows(self, text: str) -> list[list[str]]:
        """Split the first rows of a text into cells, with their quotes and escapes still on them."""
        cell = rf"({self._quoted_cell()}|{self._text}*+)(?:({re.escape(self.delimiter)})|\r\n?|\n|\Z)"

        def rows() -> Iterator[list[str]]:
            row = []
            for match in re.finditer(cell, text):
                row.append(match[1])
                if not match[2]:
                    yield row
                    row = []

        return list(islice(rows(), _SAMPLE))

    def starts_as_r_table(self, text: str) -> bool:
        """Whether the first line has several cells, all quoted, and the second starts with a quoted one."""
        first, *below = self.raw_rows(text)
        cells = [*first, *(row[0] for row in below[:1])]
        return self.quotes and len(first) > 1 and all(cell.startswith('"') for cell in cells)

    def multiline_cells(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the start and end of each quoted cell that holds a line break, in standard quoting."""
        one_line = rf'(?<!{self._text})"(?:[^"\r\n]++|"")*+"'
        following = re.compile(rf'(?:[^"]++|{one_line}|(?<={self._text})")*+({self._quoted_cell()})')
        end = 0
        while match := following.match(text, end):
            yield match.span(1)
            end = match.end()


def candidates(separator: str, head: str) -> Iterator[TextDialect]:
    """Yield the dialects that a file with these first lines may have, the most likely first."""
    usual, bare = TextDialect(separator), separator in ("\t", NONE)
    if bare or not pads_quotes(head, separator):
        order = [Quoting.DOUBLED, Quoting.SPARK, Quoting.ESCAPED]
        # An R table can fit the other rules too, and they would take some of its backslashes.
        place = len(order) if not _looks_like_r(separator, head) else 0 if '\\"' in head else 1
        order.insert(place, Quoting.R)
        yield from (TextDialect(separator, quoting) for quoting in order)
    yield TextDialect(separator, Quoting.PLAIN) if bare else replace(usual, padded=True)


def pads_quotes(text: str, separator: str) -> bool:
    """Whether a space follows each separator of the first line, and a quote follows some such space."""
    first, mark = text.partition("\n")[0], f"{separator} "
    return 0 < first.count(separator) == first.count(mark) and f'{mark}"' in text


def _looks_like_r(separator: str, head: str) -> bool:
    """Whether the header is quoted, above row names or bare numbers. Spark quotes every cell or few."""
    header, *body = TextDialect(separator, Quoting.R).raw_rows(head)
    return all(cell.startswith('"') for cell in header) and any(
        len(row) == len(header) + 1 or any(cell and not cell.startswith('"') for cell in row) for row in body
    )

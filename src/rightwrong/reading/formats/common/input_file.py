"""Open an input file as bytes or as text, unpacking it if it is compressed."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TextIO

from rightwrong.errors import InputError
from rightwrong.reading import limits
from rightwrong.reading.formats.common.table import FormatOptions
from rightwrong.support.formatting import listed, one_line
from rightwrong.support.progress import Progress

PIECE = 2**21
"""The characters parsed at a time: few enough that the window never waits for the interpreter."""
_HEAD, _SPARE_BYTES = 2**16, 4 * PIECE


def _only_member(packed: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(packed)
    names = [
        name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")
    ]
    if len(names) != 1:
        raise InputError(
            f"{Path(packed.name).name} holds {listed(names) or 'nothing'}. Unpack it, and open one file."
        )
    return archive.open(names[0])


PACKED: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}


def stem_of(path: Path) -> str:
    """Return a file's name without its suffixes: data for data.csv.gz."""
    return Path(path.stem).stem if path.suffix.lower() in PACKED else path.stem


def lines_of(text: str) -> list[str]:
    """Split text at CR and LF only. str.splitlines would also split at a form feed or U+2028."""
    lines = re.split(r"\r\n?|\n", text) if "\r" in text else text.split("\n")
    return lines if lines[-1] else lines[:-1]


def count_lines(text: str) -> int:
    """Count the line endings in a text."""
    return text.count("\n") or text.count("\r")


@dataclass
class InputFile:
    """A file being read, with its reading options and its progress."""

    path: Path
    options: FormatOptions
    progress: Progress
    _share_read: float | None = None

    @property
    def name(self) -> str:
        return one_line(self.path.name or self.path.absolute().name, 120)

    @property
    def packed(self) -> bool:
        return self.path.suffix.lower() in PACKED

    @property
    def suffix(self) -> str:
        """The suffix of the unpacked content: .csv for data.csv.gz."""
        return (Path(self.path.stem) if self.packed else self.path).suffix.lower()

    def report(self) -> None:
        self.progress.report(f"Reading {self.name}", self._share_read)

    def error(self, line: int, cause: str, kind: type[InputError] = InputError) -> InputError:
        """Make an error that names the file and a line of it."""
        return kind(f"{self.name}, line {line}: ", cause, file=self.name)

    @cached_property
    def start(self) -> bytes:
        """The first bytes of the content."""
        if self.path.exists() and not self.path.is_file():
            raise InputError(f"{self.name} is a pipe or a device. Save its content to a file, and open that.")
        with self._open() as (content, _):
            return content.read(128)

    @cached_property
    def head(self) -> str:
        """The first whole lines, enough to detect the format and the header.

        A JSON document may be one line of any length, so there a line past the limit is only cut short.
        """
        may_be_json = self.suffix == ".json" or self.start.lstrip(codecs.BOM_UTF8 + b" \r\n")[:1] in (
            b"[",
            b"{",
        )
        with self.text(whole_lines=not may_be_json) as read:
            text = read(_HEAD)
            for _ in range(30):  # a few lines of a very wide file
                text += read(0) if len(text) < PIECE else ""
            return text

    @cached_property
    def first_lines(self) -> list[str]:
        return [line for line in lines_of(self.head)[:200] if line.strip()]

    def binary(self) -> Path | io.BytesIO:
        """Return the path, or the unpacked bytes, for a library that needs to seek."""
        if not self.packed:
            return self.path
        unpacked = io.BytesIO()
        with self._open() as (content, _):
            while piece := content.read(PIECE):
                unpacked.write(piece)
                self.report()
        unpacked.seek(0)
        return unpacked

    @contextmanager
    def text(self, whole_lines: bool = True) -> Iterator[Callable[[int], str]]:
        """Open the file as text. Yields a function that reads n characters and the rest of that line.

        A line past the limit is refused. Without `whole_lines`, it is left for the next call to go on with.
        """
        encoding = "utf-8-sig" if self.options.encoding == "utf-8" else self.options.encoding
        size = self.path.stat().st_size
        if size > _SPARE_BYTES:
            # Once glibc has freed a block this large, it reuses the pieces' memory and does not map it anew.
            bytes(_SPARE_BYTES)
        with self._open() as (content, stored):
            stream: TextIO = io.TextIOWrapper(content, encoding, newline="")

            def read(characters: int) -> str:
                self._share_read = stored.tell() / max(size, 1)
                self.report()
                text, rest = stream.read(characters), stream.readline(limits.LINE_CHARACTERS + 2)
                if whole_lines and len(rest) + len(text) > limits.LINE_CHARACTERS:
                    begun = len(text) - 1 - max(text.rfind("\n"), text.rfind("\r"))
                    limits.check_line(self.name, begun + len(rest.rstrip("\r\n")))
                text += rest  # in place, where `text + rest` would copy the piece
                return text

            with stream:
                yield read

    def pieces(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the lines in batches, each with the number of its first line."""
        number = 1
        with self.text() as read:
            while lines := lines_of(read(PIECE)):
                limits.check_shape(self.name, number + len(lines) - 1)
                yield number, lines
                number += len(lines)

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        with ExitStack() as stack:
            content = stored = stack.enter_context(self.path.open("rb"))
            if self.packed:
                unpacked = stack.enter_context(PACKED[self.path.suffix.lower()](stored))
                content = io.BufferedReader(_Limited(unpacked, stored, self.name))
            yield content, stored


class _Limited(io.RawIOBase):
    """A stream that enforces the limit on unpacked bytes, since an archive may state a false size."""

    def __init__(self, content: IO[bytes], stored: IO[bytes], name: str) -> None:
        self._content, self._stored, self.name, self._count = content, stored, name, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._content.read(len(buffer))
        buffer[: len(piece)] = piece
        self._count += len(piece)
        limits.check_unpacked(self.name, self._count, self._stored.tell())
        return len(piece)

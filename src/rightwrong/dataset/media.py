"""Find each row's picture or sound, as a file or as bytes in a cell."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from rightwrong.dataset.cells import is_bytes
from rightwrong.dataset.column import Column
from rightwrong.dataset.media_kinds import MediaKind, MediaSource
from rightwrong.dataset.stored.cells import StoredCells
from rightwrong.support.array_types import Ints, evenly_spaced

_TRIED_ROWS, _KEPT_PATHS = 3, 10_000


@dataclass(frozen=True, eq=False)
class Media:
    """The column that holds or names the rows' media, and the folders that its paths start from."""

    kind: MediaKind
    column: Column
    """Paths, the files' bytes, or structs of `bytes` and `path` as Hugging Face writes them."""
    folders: tuple[tuple[int, Path], ...]
    """For each data file in order: its first row, and the folder that its paths start from."""
    _paths: dict[int, Path] = field(default_factory=dict, init=False, repr=False)
    """Those lately read from a column on disk, so that a decision on a row in sight need not read again."""

    @cached_property
    def is_in_cells(self) -> bool:
        """Whether the cells hold the files' bytes, and name no file. A few structs on disk stand for all."""
        if not (self.column.on_disk and pa.types.is_struct(self.column.type)):
            return is_bytes(self.column.type)
        members = dict(zip(self.column.type.names, self.column.stored.flatten(), strict=True))
        if isinstance(content := members.get("bytes"), StoredCells) and content.is_known_filled():
            return True  # which spares a pass over a file that is one row group
        tried = self.column.take(evenly_spaced(len(self.column), _TRIED_ROWS)).to_pylist()
        return all(cell and cell.get("bytes") for cell in tried)

    def source(self, row: int) -> MediaSource:
        """Return a row's media as a path or as bytes, or None if it has none.

        The path may not exist. An address or a network share stays under the folder, unfetched.
        """
        if known := self._paths.get(row):
            return known
        return self.sources(np.array([row]))[0]

    def sources(self, rows: Ints) -> list[MediaSource]:
        """Return the `source` of each of some rows. One read costs far less than one for each row."""
        return list(map(self._source_in, rows.tolist(), self.column.take(rows).to_pylist()))

    def _source_in(self, row: int, cell: Any) -> MediaSource:
        if isinstance(cell, dict):
            cell = cell.get("bytes") or cell.get("path")
        if isinstance(cell, bytes) or not cell:
            return cell or None
        path = self.path_of(row, str(cell))
        if self.column.on_disk:
            if len(self._paths) > _KEPT_PATHS:
                self._paths.clear()
            self._paths[row] = path
        return path

    def path_of(self, row: int, written: str) -> Path:
        """Resolve the path that is written in a row's cell."""
        folder = next(folder for start, folder in reversed(self.folders) if start <= row)
        return path_under(folder, written)


def path_under(folder: Path, written: str) -> Path:
    """Resolve a path as written in a cell against a folder, never as a network share."""
    path = written.strip().replace("\\", "/").replace("\0", "")
    return folder / (path.lstrip("/") if path.startswith("//") else path)

"""One try at opening files. It needs no widget, so it can begin before the window is built."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

from rightwrong.gui.controllers.recent_files import RecentEntry, RecentFiles
from rightwrong.opening.apply_setup import without_routine_notice
from rightwrong.opening.dropped import matrix_in
from rightwrong.opening.file_preview import TableCache
from rightwrong.opening.open_review import Opening, open_review
from rightwrong.presentation.matrix.saved_matrix import SavedMatrix
from rightwrong.review.review import Review
from rightwrong.review.storage.review_file import ReviewFile
from rightwrong.support.progress import Progress


@dataclass(frozen=True, eq=False)
class OpenAttempt:
    """One try at opening files, with what it takes to try again in another way."""

    entry: RecentEntry
    tables: TableCache = field(default_factory=TableCache)
    is_reload: bool = False
    """The open review's own files, read anew or in another way."""
    own_file: ReviewFile | None = None
    """In a reload, the open review's file, unless the data is now another file."""
    saves_setup: bool = False
    """Whether the person has just chosen how to read the files."""
    fallback: Opening | None = None
    """What was asked for, to open if the review's set-up no longer fits the data."""
    as_rows: bool = False
    """Whether the person wants the lines of a file that looks like a confusion matrix."""

    @classmethod
    def of(cls, opening: Opening, tables: TableCache | None = None) -> "OpenAttempt":
        """Plan to open files with their review's set-up, or as the person last chose to."""
        entry = RecentFiles().entry_for(opening)
        plain = opening if entry.opening.setup and not opening.setup else None
        return cls(entry, tables or TableCache(), fallback=plain)

    @property
    def is_settled(self) -> bool:
        """Whether the person has nothing to be asked about how the files are read."""
        return self.is_reload or self.entry.chosen

    def read(self, progress: Progress, file: ReviewFile | None = None) -> Review | SavedMatrix:
        """Read the files. `file` is a review file that is open already."""
        opening = self.entry.opening
        if not (self.is_settled or self.as_rows) and (matrix := matrix_in(opening, self.tables, progress)):
            return matrix
        return open_review(without_routine_notice(opening), progress, self.tables, file)


class HeadStart:
    """An attempt's reading, which is already running on another thread."""

    def __init__(self, found: Future[Review | SavedMatrix], progress: Progress) -> None:
        self._found, self.progress = [found], progress

    def take(self) -> Review | SavedMatrix:
        """Wait for the reading, and hand its result or its error over, once.

        Importing the window exempts this object from the collector, so a cycle through it would never go.
        """
        return self._found.pop().result()


@contextmanager
def reading_ahead(attempt: OpenAttempt | None) -> Iterator[HeadStart | None]:
    """Begin an attempt's reading, and cancel it if the block fails.

    A person's code is not begun: it may need their consent, and it changes where modules are imported from.
    """
    if attempt is None or attempt.entry.opening.request.classifier or attempt.entry.opening.stored_classifier:
        yield None
        return
    pool, progress = ThreadPoolExecutor(1), Progress()
    try:
        yield HeadStart(pool.submit(attempt.read, progress), progress)
    except BaseException:
        progress.cancel()
        raise
    finally:
        pool.shutdown(wait=False)

"""Read, while a review opens, what its window will need from the disk to lay itself out."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from rightwrong.dataset.dataset import Dataset
from rightwrong.dataset.stored.sampling import sampled_cells
from rightwrong.errors import InputError
from rightwrong.gui.rows.column_sizes import SIZED_COLUMNS, has_paths
from rightwrong.gui.rows.columns import table_columns
from rightwrong.opening.resume import resume
from rightwrong.opening.view_checks import fitting_view
from rightwrong.presentation.row_columns import unfound_pictures
from rightwrong.review.class_keys import ClassKeys
from rightwrong.review.review import Review
from rightwrong.review.views.row_list import list_rows
from rightwrong.review.views.view import View
from rightwrong.similarity.vectors import content_source
from rightwrong.support.progress import Progress


def read_for_window(review: Review, view: View, progress: Progress) -> None:
    """Cache the columns' samples, and the counts, scope, search and sort that the window starts on."""
    if not any(column.on_disk for column in review.dataset.columns):
        return
    with ThreadPoolExecutor(2) as pool:
        keys = pool.submit(ClassKeys(review).by_key)  # giving out the keys counts every label
        sampling = pool.submit(_sample_columns, review.dataset, progress)
        with suppress(InputError):  # the window says so if the view does not fit
            first = resume(review, fitting_view(review, view))[0]
            review.score(first)
            if (
                first.scope.conditions
                or first.focus.search
                or (first.sort and isinstance(first.sort.by, int))
            ):
                list_rows(review.peek(first), progress)
        keys.result()
        sampling.result()


def _sample_columns(dataset: Dataset, progress: Progress) -> None:
    for column in table_columns(dataset)[:SIZED_COLUMNS]:
        if isinstance(column.source, int) and (has_paths(dataset) or not column.is_picture):
            progress.report("Reading the rows")
            sampled_cells(dataset.columns[column.source], 1)
    unfound_pictures(dataset)
    content_source(dataset)

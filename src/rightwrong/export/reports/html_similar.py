"""Choose the themes and near copies that the HTML report shows, with some of their rows."""

from dataclasses import dataclass

from rightwrong.analysis.similar.near_copies import NearCopies, near_copies
from rightwrong.analysis.similar.themes import NamedTheme, find_themes
from rightwrong.dataset.dataset import Dataset
from rightwrong.dataset.stored.sampling import bytes_a_row, sampled_cells
from rightwrong.export.reports.html_rows import ReportRow, described_rows
from rightwrong.review.views.snapshot import Snapshot
from rightwrong.similarity.vectors import SourceKind, content_source, vector_source
from rightwrong.support.formatting import counted
from rightwrong.support.progress import Progress

MOST_ROWS, MOST_TEXT_BYTES, MOST_PICTURE_BYTES = 50_000, 20_000_000, 500_000_000
"""Beyond any, the search would take far longer than all the rest of the report."""
_PAIRS, _EXAMPLES, _MEASURED_ROWS = 10, 3, 500


@dataclass(frozen=True, eq=False)
class SimilarSections:
    """The content of the report's sections on themes and near copies."""

    themes_summary: str
    themes: list[tuple[NamedTheme, list[ReportRow]]]
    copies: NearCopies
    pairs: list[tuple[float, list[ReportRow]]]
    """The first few, each with its closeness."""


def passed_limit(dataset: Dataset) -> str:
    """Name the limit that keeps the report from searching, such as "50,000 rows". Empty if none does."""
    if len(dataset) > MOST_ROWS:
        return counted(MOST_ROWS, "row")
    if dataset.pictures and len(dataset) * bytes_a_row(dataset.pictures.column) > MOST_PICTURE_BYTES:
        return f"{MOST_PICTURE_BYTES / 1e6:g} MB of pictures"
    source = content_source(dataset)
    texts = source.columns if source and source.kind is SourceKind.TEXT else ()
    samples = (sampled_cells(column, _MEASURED_ROWS)[1] for column in texts)
    size = len(dataset) * sum(cells.nbytes / max(len(cells), 1) for cells in samples)
    return f"{MOST_TEXT_BYTES / 1e6:g} MB of text" if size > MOST_TEXT_BYTES else ""


def similar_sections(snapshot: Snapshot, progress: Progress) -> SimilarSections | None:
    """Search for themes and near copies. None if the rows have nothing to compare, or are too many."""
    if passed_limit(snapshot.dataset) or vector_source(snapshot.dataset) is None:
        return None
    themes, copies = find_themes(snapshot, progress), near_copies(snapshot, progress)
    return SimilarSections(
        themes.summary,
        [(theme, described_rows(snapshot, theme.examples[:_EXAMPLES], progress)) for theme in themes.slices],
        copies,
        [
            (closeness, described_rows(snapshot, copies.picked(pair).rows, progress))
            for pair, closeness in enumerate(copies.pairs.similarities[:_PAIRS].tolist())
        ],
    )

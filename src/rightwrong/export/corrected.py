"""Build a copy of each data file with its labels corrected and its excluded rows dropped."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from rightwrong.dataset.arrow import chunked, from_numpy
from rightwrong.dataset.cells import as_text
from rightwrong.dataset.dataset import Dataset, Part
from rightwrong.dataset.stored.table import AnyTable, StoredTable, loaded_table, side_by_side, table_from
from rightwrong.errors import Message, WayOut
from rightwrong.export.destination import shown
from rightwrong.export.labels.new_labels import NewLabels
from rightwrong.export.labels.one_class import class_labels
from rightwrong.export.labels.sets import ShownSets, set_labels
from rightwrong.export.labels.spelling import LabelSpelling, spell
from rightwrong.export.writers.output_table import (
    OutputTable,
    StreamedTable,
    format_suffix,
    holds_bytes,
    kept_rows,
)
from rightwrong.review.model.row_state import Status
from rightwrong.review.views.snapshot import Snapshot
from rightwrong.support.array_types import MISSING, Mask
from rightwrong.support.formatting import counted, listed, quoted

_LISTED = 5


@dataclass(frozen=True, eq=False)
class CorrectedCopy:
    """One data file's corrected table, ready to write, with a record of what changed."""

    output: OutputTable
    part: Part
    labels: NewLabels
    """Every row's label, dropped ones too."""
    corrected: int
    added: int
    """How many of the corrected rows had no label."""
    kept: Mask
    indices: dict[str, int]
    """The classes that a column of indices has gained or renamed."""
    remarks: list[str]
    source: Part
    """The part as the dataset has it. Where it stacks models, the fields above go by its lines instead."""
    kept_rows: Mask

    @property
    def summary(self) -> str:
        counts = describe_counts(self.corrected, self.added, int(np.count_nonzero(~self.kept_rows)))
        written = counted(self.output.table.num_rows, "line" if self.source.lines else "row")
        return f"Wrote {written} to {shown(self.output.path)}: {counts}."

    def was_read_as(self, table: AnyTable) -> bool:
        """Whether a table read just now equals the one that was reviewed."""
        given = self.part.table
        # Text, since no NaN equals another.
        return table.schema.equals(given.schema) and all(
            now.equals(then) or as_text(now).equals(as_text(then))
            for now, then in zip(loaded_table(table).columns, given.columns, strict=True)
        )


def describe_counts(changed: int, added: int, dropped: int) -> str:
    """Say what an export did to the rows. `added` counts those of the changed that had no label."""
    counts = [f"{counted(added, 'label')} added"] if added else []
    if changed > added or not added:
        counts.append(f"{counted(changed - added, 'label')} corrected")
    if dropped:
        counts.append(f"{counted(dropped, 'excluded row')} dropped")
    return ", ".join(counts)


def path_for(part: Part, path: Path) -> Path:
    """Return a part's output path. Training rows go beside the data: fixed.csv and fixed-train.csv."""
    if part.role == "data":
        return path
    ending = len(format_suffix(path)) + (len(".gz") if path.suffix.lower() == ".gz" else 0)
    return path.with_name(f"{path.name[:-ending]}-train{path.name[-ending:]}")


def corrected_copy(snapshot: Snapshot, part: Part, path: Path, keep_excluded: bool) -> CorrectedCopy:
    spelling, source = spell(part, snapshot), part
    codes, given = snapshot.labels(part.rows), snapshot.dataset.labels[part.rows]
    changed = (codes != snapshot.task.shown(given)) | _respelled(snapshot.dataset, spelling)[given]
    kept = (snapshot.decisions.status[part.rows] != Status.EXCLUDED) | keep_excluded
    rows_kept, corrected, remarks = kept, int(np.count_nonzero(changed & kept)), []
    added = int(np.count_nonzero(changed & kept & (given == MISSING)))
    if lines := part.lines:
        codes, changed, kept = codes[lines.rows], changed[lines.rows], kept[lines.rows]
        part = replace(part, stored=lines.table, header=lines.header, lines=None)
        remarks.append(
            "The file has a line for each row and model, and a decision applies to all of a row's lines."
        )
    if (sets := snapshot.task.sets) is None:
        labels = class_labels(part, spelling, codes, changed, kept)
    else:
        labels = set_labels(ShownSets(part, snapshot.classes, spelling, sets, codes, changed & kept))
    remarks += labels.remarks
    table, headings = part.stored, dict(zip(part.schema.names, part.header or (), strict=False))
    order = labels.among(table.column_names)
    names = [own if isinstance(own, str) else own.name for own in order]
    header = [headings.get(name, name) for name in names]
    columns = [table[own] if isinstance(own, str) else chunked(own.cells) for own in order]

    suffix = format_suffix(path)
    headerless = part.header is None and labels.columns[0].replaces is not None
    headerless &= suffix in (".txt", part.path and format_suffix(part.path))
    if part.header is None:
        header = names = [{part.label_column: "label", part.id_column: "id"}.get(n, n) for n in names]
    written = _kept_rows(table_from(columns, header if len(set(header)) == len(header) else names), kept)
    pictures = [field.name for field in written.schema if holds_bytes(field.type)]
    if pictures and suffix not in (".parquet", ".pq"):
        remarks.append(
            f"The bytes in {listed(pictures)} are written as Base64. Parquet keeps them as they are."
        )
    output = OutputTable(path, written, tuple(header), headerless, part)
    return CorrectedCopy(
        output, part, labels, corrected, added, kept, spelling.indices, remarks, source, rows_kept
    )


def _kept_rows(table: AnyTable, kept: Mask) -> pa.Table | StreamedTable:
    if not isinstance(table, StoredTable):
        return table if kept.all() else table.filter(from_numpy(kept))

    def pieces() -> Iterator[pa.Table]:
        return (pa.Table.from_arrays(own, schema=table.schema) for own in side_by_side(table.columns))

    return StreamedTable(table.schema, int(np.count_nonzero(kept)), lambda: kept_rows(pieces(), kept))


def _respelled(dataset: Dataset, spelling: LabelSpelling) -> Mask:
    """Mark the given labels with a class that is now spelled otherwise. The last, for MISSING, is false."""
    gone = spelling.lasting == MISSING
    return np.append(gone, [False]) if dataset.sets is None else dataset.sets.holding(np.flatnonzero(gone))


def export_remarks(snapshot: Snapshot, copies: list[CorrectedCopy]) -> Iterator[str]:
    """Yield what to know before using the exported files, or scoring them with the same predictions."""
    dataset = snapshot.dataset
    indices = {name: index for copy in copies for name, index in copy.indices.items()}
    if indices:
        pairs = [f"{quoted(name)} is {index}" for name, index in list(indices.items())[:_LISTED]]
        more = f", and {len(indices) - _LISTED:,} more follow" if len(indices) > _LISTED else ""
        yield f"The labels are indices, so update the list of class names: {', '.join(pairs)}{more}."
    if snapshot.classes.renamed and dataset.given_models:
        yield "Merges and renames apply to the labels only: the predictions still hold the old classes."
    joins = {model.join for model in dataset.models}
    if any(not copy.kept.all() for copy in copies):
        if "position" in joins:
            yield Message(
                "The predictions join by position, and no longer line up with these rows. "
                "To score the export with them, keep the excluded rows",
                Message(" (", WayOut("keep_excluded"), ")", window=""),
                ".",
            )
        elif "id" in joins:
            yield "Scored with the same predictions, those for the dropped rows show as unmatched."
    elif excluded := int(np.count_nonzero(snapshot.decisions.status == Status.EXCLUDED)):
        yield f"Kept {counted(excluded, 'excluded row')}, which nothing in the export marks."
    folder = dataset.parts[0].path
    if folder and folder.is_dir() and dataset.media and "filename" in dataset.parts[0].schema.names:
        yield Message(
            f"No {dataset.media.kind.noun} was moved: the table only names the files. To see them when you "
            f"open it, give {shown(folder)} to ",
            WayOut("pictures"),
            ".",
            window=f"No {dataset.media.kind.noun} was moved: the table only names the files. To see them "
            f"when you open it, choose File > Media folder, then {shown(folder)}.",
        )

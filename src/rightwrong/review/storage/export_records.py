"""Describe a corrected export for the review file, so that decisions follow their rows into it."""

import numpy as np

from rightwrong.dataset.dataset import Part
from rightwrong.review.identity.file_version import DroppedRows, ExportRecord, position_tokens
from rightwrong.review.identity.row_hashes import Hashes
from rightwrong.review.storage.placed_log import PlacedLog
from rightwrong.support.array_types import Mask
from rightwrong.support.progress import Progress


def export_record(log: PlacedLog, part: Part, kept: Mask, labels: Hashes, progress: Progress) -> ExportRecord:
    """`kept` marks the rows of a file that were written, and `labels` has every row's label as written."""
    evidence = log.keys.evidence(part, progress)
    earlier = [(log.contents.versions[name], own) for name, own in log.reconciled.matches.in_place.items()]
    sources = {}
    for version, dropped in [*earlier, (evidence.version, DroppedRows.none())]:
        if version.role == part.role:
            leaving = np.flatnonzero(~kept[: version.rows - len(dropped.positions)])
            gaps = dropped.positions - np.arange(len(dropped.positions))  # their places among today's rows
            positions = np.concatenate([dropped.positions, leaving + np.searchsorted(gaps, leaving, "right")])
            tokens = np.concatenate([dropped.tokens, position_tokens(evidence.version, leaving)])
            order = np.argsort(positions)
            sources[version.name] = DroppedRows(positions[order], tokens[order])
    return ExportRecord(evidence.as_exported(kept, labels, progress).version, sources)

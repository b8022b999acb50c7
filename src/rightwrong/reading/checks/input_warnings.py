"""Warn of a data file whose rows or columns probably mean more than was read: splits, weights, models."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow.compute as pc

from rightwrong.dataset.cells import is_text
from rightwrong.dataset.column import Role
from rightwrong.dataset.dataset import SPLIT_NAMES, TRAIN
from rightwrong.dataset.stored.cells import first_cells
from rightwrong.errors import Message, Notice, WayOut
from rightwrong.reading.checks.sampling_offers import weight_offer
from rightwrong.reading.checks.thresholds import COLUMNS_JUDGED
from rightwrong.reading.column_names import MODEL_WORDS, TALLY_WORDS, NameHint, normalize_name
from rightwrong.reading.profiling.column_profile import ColumnProfile
from rightwrong.reading.roles.table_roles import TableRoles
from rightwrong.support.formatting import listed, look_alike_groups, look_alike_key, quoted


def check_splits(tables: Sequence[TableRoles]) -> Iterator[Notice]:
    """Warn if training rows are scored with the others, because no split is known as the test."""
    for column in (column for table in tables for column in table.having(Role.SPLIT)):
        known = {SPLIT_NAMES.get(normalize_name(value)) for value in column.counts}
        if known == {TRAIN, None}:
            message = Message(
                f"No split of {column.place} is called test, validation or holdout, so the training rows "
                "are scored with the others unless ",
                WayOut("split"),
                " names one.",
            )
            yield Notice("split-unused", message)
        return
    for table in tables:
        if found := next(filter(_looks_like_split, table.unassigned_at_ends(COLUMNS_JUDGED)), None):
            message = Message(
                f"{found.place} seems to tell training rows from others, but all the rows are scored "
                "together. To score them apart, use ",
                WayOut("split_column", found.title, typed=f" {quoted(found.title)}"),
                " and ",
                WayOut("split"),
                ".",
            )
            yield Notice("split-unused", message)
            return


def _looks_like_split(column: ColumnProfile) -> bool:
    """Whether a column's name or values seem to tell training rows from others."""
    words = [word for word in column.name.words if word not in ("is", "in", "set", "flag")]
    if words == ["split"]:
        return len(column.counts) == 2
    if len(words) == 1 and words[0] in SPLIT_NAMES:
        # Alone, "valid" and "test" are common features, and so is "is_valid".
        flagged = words[0] == TRAIN or (len(column.name.words) > 1 and words[0] != "valid")
        return flagged and column.boolean and not column.constant
    if not is_text(column.stored.type) or not _split_in(first_cells(column.stored, 1)[0].as_py() or ""):
        return False
    splits = set(map(_split_in, column.counts))
    return len(splits) > 1 and TRAIN in splits and None not in splits


def _split_in(value: str) -> str | None:
    """Return the split that a value such as "Train set" or "1_Training" names."""
    return SPLIT_NAMES.get(
        normalize_name(value[:40]).lstrip("0123456789").removesuffix("set").removesuffix("data")
    )


def check_stacked_models(data: TableRoles) -> Iterator[Notice]:
    """Warn if the rows seem to be several models', one under another. With ids, their repeats show it."""
    for column in () if data.having(Role.ID) else data.columns[:COLUMNS_JUDGED]:
        if (
            normalize_name(column.title) in MODEL_WORDS
            and data.role(column) is not Role.PREDICTION
            and is_text(column.stored.type)
        ):
            sizes = pc.value_counts(column.cells).field("counts")
            if 1 < len(sizes) < len(data) and len(pc.unique(sizes)) == 1:
                message = Message(
                    f"{column.place} has as many rows for each of its {len(sizes):,} values. If they are "
                    "models, they are scored together. Compare them with ",
                    WayOut(
                        "model_column", column.title, typed=f" {quoted(column.title)}", button="Compare them"
                    ),
                    ", or pick one with ",
                    WayOut("where", typed=f" {quoted(column.title)}=VALUE"),
                    ".",
                )
                yield Notice("models-stacked", message)


def check_count_column(data: TableRoles) -> Iterator[Notice]:
    """Warn if the data seems to be a confusion matrix in long form, with a count for each pair of classes."""
    pair = data.having(Role.LABEL, Role.PREDICTION)
    if len(pair) != 2 or len(data.unassigned) > 3:
        return
    pairs = list(zip(pair[0].texts, pair[1].texts, strict=True))
    for column in data.unassigned if len(set(pairs)) == len(pairs) else ():
        if normalize_name(column.title) in TALLY_WORDS and column.numeric:
            yield weight_offer(column.title, "If it counts the examples of each pair of classes")


def check_split_spelling(tables: Sequence[TableRoles], splits: Sequence[str]) -> Iterator[Notice]:
    """Warn of a split that looks like another, or like train or test. `splits` are the dataset's.

    Like classes, they stay apart: a saved audit or a script may name each.
    """
    if used := [column for table in tables for column in table.having(Role.SPLIT)]:
        if notice := _width_warning(used[0], splits):
            yield notice
        elif groups := look_alike_groups(splits):
            yield Notice(
                "similar-splits",
                f"In {used[0].place}, these look alike but count as different splits: {listed(groups[0])}. "
                "If they are one, write them the same way.",
            )
        return
    for column in (column for table in tables for column in table.unassigned_at_ends(COLUMNS_JUDGED)):
        if not splits and column.name.has(NameHint.SPLIT) and is_text(column.stored.type):
            yield from filter(None, [_width_warning(column, dict.fromkeys(column.texts))])


def _width_warning(column: ColumnProfile, names: Iterable[str]) -> Notice | None:
    for name in names:
        split = SPLIT_NAMES.get(normalize_name(look_alike_key(name)))
        if split and normalize_name(name) not in SPLIT_NAMES:
            return Notice(
                "similar-splits",
                f"{column.place} has {quoted(name)} in full-width or other special letters, so those rows do "
                f"not count as the split {quoted(split)}. If they should, write it with plain letters.",
            )
    return None

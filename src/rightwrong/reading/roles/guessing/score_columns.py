"""Find the columns that hold a model's scores, and the class that each stands for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from rightwrong.dataset.column import Role
from rightwrong.errors import AmbiguousInput, Message, WayOut
from rightwrong.reading.class_spelling import all_whole_numbers
from rightwrong.reading.column_names import SCORE_HINTS, ColumnName, NameHint, normalize_name, parse_name
from rightwrong.reading.profiling.column_profile import ColumnProfile, list_titles, one_of
from rightwrong.reading.profiling.numeric_columns import matrix_of
from rightwrong.reading.roles.guessing.score_names import (
    ClassByColumn,
    KnownClasses,
    class_name_splits,
    group_by_affixes,
)
from rightwrong.reading.roles.table_roles import UNASSIGNED, TableRoles
from rightwrong.support.formatting import listed

_SCORE_WORDS = (*SCORE_HINTS, NameHint.PREDICTION)
_MOST_UNMATCHED = 50
"""Among many more columns that name no class, as x0 to x9999 are, only the few that do are looked at."""
_NO_CLASS = re.compile(r"max|min|mean|sum|total|std|(top|rank)\d+")
_WRITTEN_SCORE = re.compile(r"[<>≤≥%\s]*\d*[.,]?\d+\s*[%％]?")


class ScoreLayout(Enum):
    """How a model's scores are laid out in columns."""

    NAMED = auto()
    """One column for each class, named after it."""
    ARRAY = auto()
    """A column of lists, or columns without names: only their order tells the classes."""
    LONE = auto()
    """A single score: the probability of one of two classes, or the confidence in the prediction."""


@dataclass(frozen=True, eq=False)
class ScoreColumns:
    """The columns that hold one model's scores, with the classes that their names give."""

    layout: ScoreLayout
    columns: tuple[ColumnProfile, ...]
    classes: tuple[str, ...] = ()
    """For LONE, the class in its name if there is one. Empty for an ARRAY as a file has it."""
    listed_only: bool = False
    """Whether they were made from a list of classes, so that 0 stands for a class that it lacks."""
    are_ranks: bool = False

    @classmethod
    def named(cls, columns: ClassByColumn) -> "ScoreColumns":
        return cls(ScoreLayout.NAMED, tuple(columns), tuple(columns.values()))

    @property
    def positions(self) -> list[str]:
        """The class indices that the scores stand for, where no name says otherwise."""
        matrix = matrix_of(self.columns[0]) if self.columns[0].holds_lists else None
        return list(map(str, range(max(len(self.columns) if matrix is None else matrix.shape[1], 2))))

    @property
    def place(self) -> Message:
        table = self.columns[0].source
        if len(self.columns) == 1:
            return self.columns[0].place
        if self.columns[0].unnamed:
            return Message(table.name, file=table.name)
        names = [column.title for column in self.columns]
        return Message(f"{listed(names, 2)} in {table.name}", file=table.name, columns=names[:2])


def find_scores(
    table: TableRoles, known: KnownClasses, is_predictions_file: bool, beside: ColumnProfile | None
) -> ScoreColumns | None:
    """Find a model's score columns, beside its prediction column if that is known.

    A column needs less evidence in a predictions file than in the data.
    """
    candidates = table.unassigned
    found = [
        *_named_groups(candidates, known, is_predictions_file),
        *_arrays(candidates, is_predictions_file),
    ]
    if not found:
        lone = _lone(candidates, is_predictions_file, beside)
        found = [_lone_scores(column, known) for column in lone]
        found = [scores for scores in found if scores.classes] or found
    return _best(found, beside, table, known) if found else None


def find_scores_without_classes(table: TableRoles, is_predictions_file: bool) -> ScoreColumns | None:
    """Find the likeliest scores while no class is known, for what their names say of the classes."""
    candidates, nothing = table.having(Role.SCORES, UNASSIGNED), KnownClasses(())
    shares = [column for column in candidates if column.fractional and _within_one(column)]
    found = [*_arrays(candidates, is_predictions_file)]
    for affixes, group in group_by_affixes(
        [column for column in candidates if column.numeric], nothing
    ).items():
        affix = parse_name(" ".join(affixes))
        if affixes == ("", "") and not is_predictions_file:
            group = {column: name for column, name in group.items() if column in shares}
        worded = affix.has(*_SCORE_WORDS) and not affix.unknown and all(map(_is_class_name, group.values()))
        if len(group) > 1 and (worded or sums_to_one(list(group))):
            found.append(ScoreColumns.named(group))
    found = found or [
        ScoreColumns(ScoreLayout.LONE, (column,)) for column in _lone(candidates, is_predictions_file, None)
    ]
    found = [scores for scores in found if all(re.search(r"\w", name) for name in scores.classes)] or found
    return max(found, key=lambda scores: (len(scores.columns), -len("".join(scores.classes))), default=None)


def describe_requested_scores(columns: Sequence[ColumnProfile], known: KnownClasses) -> ScoreColumns:
    """Work out the layout and the classes of the score columns that an option names."""
    if len(columns) == 1:
        return (
            ScoreColumns(ScoreLayout.ARRAY, tuple(columns))
            if columns[0].holds_lists
            else _lone_scores(columns[0], known)
        )
    if whole := [group for group in group_by_affixes(columns, known).values() if len(group) == len(columns)]:
        group = max(
            whole, key=lambda group: (len(known.names & set(group.values())), -len("".join(group.values())))
        )
        if not known.names or not known.names.isdisjoint(group.values()) or all_whole_numbers(group.values()):
            return ScoreColumns.named(group)
    classes = [
        next(filter(None, (known.find(inner) for _, inner in class_name_splits(c.title))), "")
        for c in columns
    ]
    if all(classes) and len(set(classes)) == len(classes) and not columns[0].unnamed:
        return ScoreColumns(ScoreLayout.NAMED, tuple(columns), tuple(classes))
    return ScoreColumns(ScoreLayout.ARRAY, tuple(columns))


def _lone_scores(column: ColumnProfile, known: KnownClasses) -> ScoreColumns:
    """Describe a single score column, with the class in its name if there is one."""
    for affixes, inner in () if column.unnamed else class_name_splits(column.title):
        affix, name = parse_name(" ".join(affixes)), known.find(inner)
        # The 0 of model_0 is no class.
        if name and (not all_whole_numbers([name]) or not affix.unknown or affix.has(NameHint.PROBABILITY)):
            numbered = all_whole_numbers([name]) and column.name.has(
                NameHint.MAYBE_PREDICTION, NameHint.SPLIT
            )
            return ScoreColumns(
                ScoreLayout.LONE, (column,), () if numbered or "not" in affix.words else (name,)
            )
    return ScoreColumns(ScoreLayout.LONE, (column,))


def _named_groups(
    candidates: Sequence[ColumnProfile], known: KnownClasses, is_predictions_file: bool
) -> Iterator[ScoreColumns]:
    """Yield each set of score columns that are named after the classes."""
    for affixes, group in group_by_affixes(candidates, known).items():
        affix = parse_name(" ".join(affixes)) if any(affixes) else None
        if not is_predictions_file and not (affix and affix.has(*_SCORE_WORDS)):
            matched = {column: name for column, name in group.items() if name in known.names}
            group = group if matched and len(group) <= 2 * len(matched) + _MOST_UNMATCHED else matched
        if len(group) > 1:
            numeric = {column: name for column, name in group.items() if column.numeric}
            members = _class_columns(numeric, affix, known, is_predictions_file)
            if len(members := _with_unreadable(members, group, affix, known)) > 1:
                yield ScoreColumns.named(members)


def _with_unreadable(
    members: ClassByColumn, group: ClassByColumn, affix: ColumnName | None, known: KnownClasses
) -> ClassByColumn:
    """Add the classes' columns that have cells such as <1% among their numbers, so that these are reported.

    Were such a column overlooked, its class would never be predicted.
    """
    if len(members) < 2 and not (affix and affix.has(NameHint.PROBABILITY) and not affix.unknown):
        return members
    of_classes = {column for column, name in group.items() if name in known.names}
    unreadable = {c for c in of_classes if not c.numeric and any(map(_WRITTEN_SCORE.fullmatch, c.texts))}
    if not unreadable:
        return members
    kept = unreadable | set(members or (column for column in of_classes if column.numeric))
    return {column: name for column, name in group.items() if column in kept}


def _class_columns(
    group: ClassByColumn, affix: ColumnName | None, known: KnownClasses, is_predictions_file: bool
) -> ClassByColumn:
    """Keep the columns of a group that are scores. Features have names such as 0, 1 or score_1 too."""
    worded = affix is not None and affix.has(*_SCORE_WORDS)
    matched = {column: name for column, name in group.items() if name in known.names}
    if affix and not {"top", "rank"}.isdisjoint(affix.words):
        return {}
    if affix:
        group = {column: name for column, name in group.items() if column in matched or _is_class_name(name)}
    numbered = all_whole_numbers(group.values())
    if len(group) > 1 and sums_to_one(list(group)) and (matched or numbered or worded or not affix):
        return group
    if len(matched) > 1 and sums_to_one(list(matched)):
        return matched
    logits = affix is not None and affix.has(NameHint.LOGIT)
    fractional = any(column.fractional for column in group)
    if not matched:
        return group if numbered and fractional and (is_predictions_file or logits) else {}
    covered = len(known.true & set(matched.values())) / max(len(known.true), 1)
    telling = worded or (affix is None and not all_whole_numbers(matched.values()))
    complete = covered == 1 or (affix is not None and affix.has(NameHint.PROBABILITY))
    if covered > 0.5 and (is_predictions_file or logits or (telling and fractional and complete)):
        return group if affix or numbered else matched
    return {}


def _is_class_name(text: str) -> bool:
    """Whether a part of a name could be a class, unlike those of prob_max, score_total and top2_prob."""
    return not parse_name(text).has(*_SCORE_WORDS, NameHint.OUTPUT) and not _NO_CLASS.fullmatch(
        normalize_name(text)
    )


def _within_one(column: ColumnProfile) -> bool:
    numbers = column.sample_numbers
    return numbers is not None and bool(np.nanmin(numbers) >= 0 and np.nanmax(numbers) <= 1.0001)


def _arrays(candidates: Sequence[ColumnProfile], is_predictions_file: bool) -> Iterator[ScoreColumns]:
    """Yield the scores that only their order tells apart: columns of lists, and unnamed columns."""
    for column in candidates:
        plausible = column.name.has(*_SCORE_WORDS, NameHint.MAYBE_PREDICTION) or (
            is_predictions_file and len(candidates) == 1
        )
        if plausible and column.holds_lists and (matrix := matrix_of(column)) is not None:
            yield ScoreColumns(ScoreLayout.ARRAY if matrix.shape[1] > 1 else ScoreLayout.LONE, (column,))
    unnamed = [column for column in candidates if column.unnamed and column.numeric]
    if is_predictions_file and len(unnamed) > 1:
        yield ScoreColumns(ScoreLayout.ARRAY, tuple(unnamed))


def _lone(
    candidates: Sequence[ColumnProfile], is_predictions_file: bool, beside: ColumnProfile | None
) -> list[ColumnProfile]:
    """List the columns that are likeliest to be a single score."""
    ranks = {}
    for column in candidates:
        name = column.name
        if not (is_predictions_file or name.has(*_SCORE_WORDS, NameHint.MAYBE_PREDICTION)) or name.has(
            NameHint.TRUTH
        ):
            continue
        outright = name.has(NameHint.PROBABILITY, NameHint.LOGIT, NameHint.CONFIDENCE) and name.words not in (
            ("p",),
            ("pr",),
        )
        if column.sample_numbers is None or not (column.fractional or (outright and not name.unknown)):
            continue
        shares = _within_one(column)
        if name.has(*_SCORE_WORDS) and (not name.unknown or (outright and shares) or is_predictions_file):
            ranks[column] = (2, shares, not name.unknown, name.has(NameHint.PREDICTION, NameHint.CONFIDENCE))
        elif (is_predictions_file and (beside is None or column.unnamed)) or (
            shares and beside is None and not name.unknown
        ):
            ranks[column] = (1, shares, False, False)
        elif shares and beside is None and name.has(*_SCORE_WORDS):
            ranks[column] = (0, shares, False, False)
    return [column for column, rank in ranks.items() if rank == max(ranks.values())]


def sums_to_one(columns: Sequence[ColumnProfile]) -> bool:
    """Whether nearly every sampled row sums to 1, or to 100."""
    if columns[0].holds_lists:
        matrix = matrix_of(columns[0])
        rows = np.empty((0, 1)) if matrix is None else np.asarray(matrix[:500])
    else:
        numbers = [c.sample_numbers for c in columns if c.sample_numbers is not None]
        rows = np.column_stack(numbers) if numbers else np.empty((0, 1))
    with np.errstate(all="ignore"):
        sums = rows.sum(axis=1)
    sums = sums[~np.isnan(sums)]
    return len(sums) > 0 and any(np.mean(np.abs(sums / whole - 1) < 0.03) > 0.95 for whole in (1, 100))


def _best(
    found: list[ScoreColumns], beside: ColumnProfile | None, table: TableRoles, known: KnownClasses
) -> ScoreColumns | None:
    """Choose among sets of score columns. A tie is an error, unless there is a prediction column."""

    def rank(scores: ScoreColumns) -> tuple[int, ...]:
        name = scores.columns[0].name
        akin = len(beside.name.unknown & name.unknown) if beside else 0
        matched = len(known.names.intersection(scores.classes))
        return akin, sums_to_one(scores.columns), len(scores.columns), matched, name.has(NameHint.PROBABILITY)

    ranks = {scores: rank(scores) for scores in found}
    highest = max(ranks.values())
    # Of two readings of the same columns, the one with the shorter names has more of the prefix off.
    found = sorted(found, key=lambda scores: -len("".join(scores.classes)))
    best = {scores.columns: scores for scores in found if ranks[scores] == highest}
    if len(best) == 1:
        return next(iter(best.values()))
    if beside is not None:
        return None
    firsts = [columns[0] for columns in best]
    raise AmbiguousInput(
        f"In {table.name}, {list_titles(firsts)} could each be a model's scores. "
        "Name one model's columns with ",
        one_of("probabilities", firsts),
        ", or its predictions with ",
        WayOut("prediction"),
        ".",
        file=table.name,
    )

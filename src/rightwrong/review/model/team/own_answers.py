"""Read a review's own decisions as people's answers and rulings, beside those that it has imported."""

from collections.abc import Iterator, Sequence

import numpy as np

from rightwrong.review.model.row_state import Decisions, Status
from rightwrong.review.model.team.answer_table import AnswerTable
from rightwrong.review.model.team.person_answers import Origin, PersonAnswers, labels_of
from rightwrong.support.array_types import MISSING, Ints, Mask

UNNAMED = "unnamed"
"""Who made the steps that bear no name, such as those of the first release."""


def disputed_rows(decisions: Decisions) -> Ints:
    """The rows on which people differ and nobody has ruled, in order."""
    team = decisions.team
    return team.contested[~team.made_here(decisions.decided_in[team.contested])]


def is_disputed(decisions: Decisions, row: int) -> bool:
    """Whether one row is among `disputed_rows`, without a pass over them."""
    team = decisions.team
    start, stop = np.searchsorted(team.contested, [row, row + 1])
    return bool(start < stop and not team.made_here(decisions.decided_in[row : row + 1])[0])


def decided_here(decisions: Decisions, rows: Ints) -> Ints:
    """Those of the rows whose status a person gave them in this review."""
    return rows[decisions.team.made_here(decisions.decided_in[rows])]


def as_answers(
    decisions: Decisions, rows: Ints, origin: Origin, names: Sequence[str] | None = None
) -> PersonAnswers:
    """The decisions on some rows, in order. `names` replaces the names of the raw classes."""
    excluded, raw = decisions.status[rows] == Status.EXCLUDED, decisions.labels[rows]
    raw = np.where(excluded & (raw == decisions.given_labels[rows]), MISSING, raw)
    codes, labels = labels_of(raw, names or decisions.registry.names, decisions.registry.sets)
    return PersonAnswers(origin, rows, codes, labels, excluded)


def are_rulings(decisions: Decisions, rows: Ints) -> Mask:
    """Mark the decisions made here that differ from an answer which the review held at the time."""
    team, rulings = decisions.team, np.zeros(len(rows), np.bool_)
    for number, seen in _in_sight(decisions, rows):
        own = as_answers(decisions, seen, Origin("", ""))
        differing = AnswerTable.of([own, *team.as_of(number).values()]).on(seen).differing()
        rulings |= np.isin(rows, np.union1d(differing, team.contested_after(number, seen)))
    return rulings


def decided_in_sight(decisions: Decisions, rows: Ints) -> Ints:
    """Those of the rows that were decided here when the review held another person's answer on them."""
    return np.concatenate(
        [rows[:0], *(seen for _, seen in _in_sight(decisions, decided_here(decisions, rows)))]
    )


def _in_sight(decisions: Decisions, rows: Ints) -> Iterator[tuple[int, Ints]]:
    """Each step that changed the answers, and the rows with an answer that were decided before the next."""
    team = decisions.team
    numbers = sorted({*team.imports, *team.before_merges})
    changes_before = np.searchsorted(numbers, decisions.decided_in[rows])
    for count in np.unique(changes_before[changes_before > 0]).tolist():
        earlier, own = team.as_of(numbers[count - 1]).values(), rows[changes_before == count]
        answered = np.concatenate([rows[:0], *(other.rows for other in earlier if not other.origin.here)])
        yield numbers[count - 1], np.intersect1d(own, answered)


def own_answers(decisions: Decisions, rows: Ints, names: Sequence[str] | None = None) -> list[PersonAnswers]:
    """Sort the decisions made here on some rows into each person's answers and each person's rulings."""
    rows = decided_here(decisions, rows)
    steps, step_of = np.unique(decisions.decided_in[rows], return_inverse=True)
    reviewers = decisions.steps.each("reviewer") if len(steps) else []
    authors = [reviewers[step - 1] or UNNAMED for step in steps.tolist()]
    rulings, people = are_rulings(decisions, rows), []
    for name in sorted(set(authors)):
        theirs = np.array([author == name for author in authors])[step_of]
        for ruled in (False, True):
            if len(own := rows[theirs & (rulings == ruled)]):
                # The time puts a decision after any earlier answer of the same person that was disputed.
                origin = Origin(name, name, time="now", rulings=ruled, here=True, key=f"here {name}")
                people.append(as_answers(decisions, own, origin, names))
    return people

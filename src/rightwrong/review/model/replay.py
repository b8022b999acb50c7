"""Sum up a long run of small saved steps as a few edits, so that reopening does not apply them one by one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rightwrong.review.model.history import ACTIONS, SavedEdits, SavedSteps, StepHeader
from rightwrong.review.model.steps import PEOPLE, Action, Edit, How, StepKind
from rightwrong.support.array_types import MISSING, Ints, Mask

_SHORTEST_RUN = 32
"""As many steps are left out of a run at the log's end, so that undoing them costs no replay."""
_LARGEST_STEP = 10_000
_APPLIED_ALONE = (StepKind.AUDIT, StepKind.ANSWER, StepKind.TRUST_IDS)
_VERDICTS = (Action.LABEL, Action.CLEAR, Action.EXCLUDE)
_OVERRULING = (
    ((Action.LABEL, Action.CLEAR), (Action.LABEL, Action.CLEAR)),
    ((Action.EXCLUDE,), _VERDICTS),
    ((Action.FLAG, Action.UNFLAG), (Action.FLAG, Action.UNFLAG)),
    ((Action.NOTE,), (Action.NOTE,)),
    ((Action.TAG, Action.UNTAG), (Action.TAG, Action.UNTAG)),
)
"""In the order to apply them: some actions, and those of which only the last on a row counts."""


@dataclass(frozen=True, eq=False)
class SummedRun:
    """What a run of steps does as a whole."""

    edits: tuple[Edit, ...]
    rows: Ints
    decided_in: Ints
    """For each of `rows`: the step of the run, counted from the log's first, that gave its status; else 0."""
    touched_in: Ints
    labelled: Ints
    in_bulk: Mask
    """For each of `labelled`: whether the last step that labelled it was made in bulk."""


def keeps_in_bulk(step: StepHeader) -> bool:
    return step.how == How.BULK and step.kind == StepKind.KEEP


def split_into_runs(saved: SavedSteps, steps: range) -> Iterator[range]:
    """Cut some steps into runs that can be summed up, and ranges of one step."""
    if not steps:
        return
    alone = np.diff(saved.edits.starts[steps.start : steps.stop + 1]) > _LARGEST_STEP
    alone |= saved.coded("kind").among(*_APPLIED_ALONE)[steps.start : steps.stop]
    has_meanings = np.array([bool(outline.meanings) for outline in saved.outlines], np.bool_)
    alone |= has_meanings[saved.outline_of[steps.start : steps.stop]]
    alone |= saved.having(PEOPLE)[steps.start : steps.stop]
    merging = saved.merging(steps.stop)
    alone[merging[merging >= steps.start] - steps.start] = alone[-_SHORTEST_RUN:] = True
    start = steps.start
    for stop in (np.flatnonzero(alone) + steps.start).tolist():
        if stop - start >= _SHORTEST_RUN:
            yield range(start, stop)
            start = stop
        yield from (range(number, number + 1) for number in range(start, stop + 1))
        start = stop + 1


def sum_up(saved: SavedSteps, run: range) -> SummedRun:
    edits, starts = saved.edits, saved.edits.starts[run.start : run.stop + 1]
    first, steps = starts[0], np.repeat(np.arange(run.start, run.stop), np.diff(starts))
    entries = first + np.flatnonzero(edits.rows[first : starts[-1]] != MISSING)
    entries = entries[np.argsort(edits.rows[entries], kind="stable")]
    actions = edits.actions[entries]

    def doing(*wanted: Action) -> Ints:
        return np.compress(np.take([action in wanted for action in ACTIONS], actions), entries)

    summed = []
    for kept, overruling in _OVERRULING:
        last = (_last_of_each_tag if Action.TAG in kept else _last_of_each_row)(edits, doing(*overruling))
        for action in kept:
            own = last[edits.actions[last] == ACTIONS.index(action)]
            if action is Action.LABEL:
                # Every name of the run, in order, so that new classes get the codes that they had.
                used = np.unique(edits.text_of[doing(action)])
                names = tuple(edits.texts[code] for code in used.tolist())
                summed.append(Edit(action, edits.rows[own], names, np.searchsorted(used, edits.text_of[own])))
            elif len(own) and edits.text_of[own[0]] != MISSING:
                summed.append(Edit.naming(action, edits.rows[own], edits.texts, edits.text_of[own]))
            elif len(own):
                summed.append(Edit(action, edits.rows[own]))
    touched, decided = _last_of_each_row(edits, entries), _last_of_each_row(edits, doing(*_VERDICTS))
    decided = decided[edits.actions[decided] != ACTIONS.index(Action.CLEAR)]
    rows, decided_in = edits.rows[touched], np.zeros(len(touched), np.int32)
    decided_in[np.searchsorted(rows, edits.rows[decided])] = steps[decided - first] + 1
    bulk, labelling = saved.coded("how").among(How.BULK), doing(Action.LABEL)
    keeping = bulk & saved.coded("kind").among(StepKind.KEEP)  # `keeps_in_bulk` for every step
    labelled = _last_of_each_row(edits, labelling[~keeping[steps[labelling - first]]])
    touched_in, in_bulk = steps[touched - first] + 1, bulk[steps[labelled - first]]
    return SummedRun(tuple(summed), rows, decided_in, touched_in, edits.rows[labelled], in_bulk)


def _last_of_each_row(edits: SavedEdits, entries: Ints) -> Ints:
    """Of some entries that are sorted by row and then by time, each row's last."""
    return entries.compress(np.diff(edits.rows[entries], append=MISSING) != 0)


def _last_of_each_tag(edits: SavedEdits, entries: Ints) -> Ints:
    """Likewise, the last for each tag of each row."""
    if not len(entries):
        return entries  # which spares each run a pass over every text of the log
    latest_first, codes = entries[::-1], {text: code for code, text in enumerate(edits.texts)}
    tags = np.array([codes[text] for text in edits.texts], np.int64)[edits.text_of[latest_first]]
    subjects = edits.rows[latest_first].astype(np.int64) * len(edits.texts) + tags
    return np.take(latest_first, np.unique(subjects, return_index=True)[1])

"""A long log that is summed up on reopening gives the state of applying each step, and undoes one by one."""

import numpy as np
import pytest

from rightwrong.review.review import Review
from tests.review.tables import at, opened, pets


def state(review):
    decisions = review.decisions
    arrays = (
        review.peek().labels(),
        decisions.status,
        decisions.flagged,
        decisions.decided_in,
        decisions.touched_in,
        decisions.labelled_in_bulk,
    )
    tags = {tag: rows.tolist() for tag, rows in decisions.rows_by_tag().items()}
    return (
        [own.tolist() for own in arrays],
        dict(decisions.notes),
        tags,
        review.classes.names,
        review.score().rate,
    )


@pytest.mark.parametrize("seed", range(3))
def test_every_point_of_a_long_log_is_as_it_was(seed):
    review, random = opened(pets(20)), np.random.default_rng(seed)
    texts = {
        "relabel": ["cat", "dog", "fox", "elk"],
        "note": ["", "#dim", "hm"],
        "tag": ["a", "b"],
        "untag": ["a", "dim"],
    }
    states = [state(review)]
    for number in range(220):
        verb = str(random.choice([*texts, "keep", "exclude", "clear", "toggle_flag"]))
        rows = np.sort(random.permutation(20)[: random.integers(1, 3)])
        if number == 90:
            review.merge(["owl"], "bird")
        else:
            getattr(review, verb)(rows, *([str(random.choice(texts[verb]))] if verb in texts else []))
        states.append(state(review))
    again = Review(review.dataset, review.file)
    assert len(again.decisions._before) < 40
    while states:
        assert state(again) == states.pop()
        assert again.undo() == bool(states)
    assert sum(iter(again.redo, False)) == 220
    again.keep(at(0))
    assert state(Review(review.dataset, review.file)) == state(again)

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from rightwrong.dataset.label_sets import LabelSets, parse_set_text, set_text

LISTS = st.lists(st.lists(st.sampled_from([0, 1, 2, 63, 64, 65, 900]), max_size=5), max_size=12)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(LISTS, LISTS, LISTS)
def test_rows_share_a_code_exactly_where_their_sets_are_equal(first, second, third):
    sets, codes = LabelSets.of_lists(first)
    for lists in (second, third[:1], third):
        other, own = LabelSets.of_lists(lists)
        sets, recoded = sets.extended(other)
        codes = np.append(codes, recoded[own])
    wanted = [sorted(set(own)) for own in (*first, *second, *third[:1], *third)]
    assert [sets[code].tolist() for code in codes] == wanted
    assert len(sets) == len(set(map(tuple, wanted)))


def test_sets_are_counted_listed_and_found_by_class():
    sets, codes = LabelSets.of_indicator(np.array([[1, 1], [0, 0], [0, 1]], bool), np.array([2, 0]))
    codes = np.append(codes, [-1])
    assert sets.count_classes(codes, 3).tolist() == [2, 0, 1]
    assert sets.lists(codes, "abc").to_pylist() == [["a", "c"], [], ["a"], None]
    assert sets.holding(np.array([2]))[codes].tolist() == [True, False, False, False]


def test_a_sets_text_does_not_depend_on_class_order_and_reads_back():
    names = ['say "z"', "é, b", "a"]
    sets, codes = LabelSets.of_lists([[0, 1, 2], [], [1]])
    texts = sets.texts(np.append(codes, [-1]), names).to_pylist()
    assert texts == [set_text(names), "[]", '["é, b"]', None]
    assert parse_set_text(texts[0]) == sorted(names)
    assert [parse_set_text(text) for text in ("a", "[1]", "[a")] == [None] * 3

import gc
import weakref
from contextlib import suppress

import pytest

from rightwrong.support.threads import map_ahead


def items_then_a_fault():
    yield from ("1", "2", "3")
    raise OSError("cut short")


def test_results_come_before_a_later_fault_in_the_items():
    results = []
    with pytest.raises(OSError, match="cut short"):
        results.extend(map_ahead(int, items_then_a_fault()))
    assert results == [1, 2, 3]


def test_of_two_faults_the_earlier_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(map_ahead(lambda item: 1 / (int(item) - 3), items_then_a_fault()))


def test_a_fault_in_the_items_frees_the_callers_work_without_the_cycle_collector():
    made = []

    def read():
        made.append(weakref.ref(results := set()))
        results.update(map_ahead(int, items_then_a_fault()))

    gc.disable()
    try:
        with suppress(OSError):
            read()
        assert made[0]() is None
    finally:
        gc.enable()

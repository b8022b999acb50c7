"""Spread work that frees the interpreter's lock, such as Arrow's, over a few threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = min(os.cpu_count() or 1, 4)


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield each item's result in order, working only a few items ahead so that memory stays small.

    `items` is advanced on the calling thread, so it may report progress and be cancelled. As with `map`,
    an error that it raises comes after the results, or the errors, of the items before it.
    """
    started: deque[Future[Result]] = deque()
    remaining = iter(items)

    def results(left: int) -> Iterator[Result]:
        while len(started) > left:
            yield started.popleft().result()

    with ThreadPoolExecutor(_THREADS) as pool:
        while True:
            try:
                started.append(pool.submit(work, next(remaining)))
            except StopIteration:
                break
            except Exception:  # kept in a variable, it would form a cycle that holds the caller's memory
                yield from results(0)
                raise
            yield from results(_THREADS)
        yield from results(0)


def for_each(work: Callable[[Item], None], items: Iterable[Item], threaded: bool = True) -> None:
    """Work on every item, in any order. Each thread takes a run of them, so that small items cost little."""
    listed = list(items)
    size = max(1, -(-len(listed) // _THREADS))
    runs = [listed[start : start + size] for start in range(0, len(listed), size)]
    list((map_ahead if threaded else map)(lambda run: list(map(work, run)), runs))

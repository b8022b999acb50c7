"""Keep a file's text in memory once, in no more room than its bytes."""

import numpy as np
import pyarrow as pa

from rightwrong.dataset.arrow import Cells, chunked, from_numpy
from rightwrong.support.array_types import Mask

LONG_CELL = 100
_SLAB_BYTES, _LEAST_PACKED_BYTES = 2**26, 2**16


class TextPacker:
    """Moves large pieces of text end to end into slabs. Arrow's allocator spends a quarter more on them."""

    def __init__(self) -> None:
        self._room = np.empty(0, np.uint8)

    def packed(self, cells: Cells) -> Cells:
        """Return equal cells, whose text is in a slab if they are long."""
        least = max(_LEAST_PACKED_BYTES, LONG_CELL * len(cells))
        if not pa.types.is_string(cells.type) or cells.get_total_buffer_size() < least:
            return cells
        return chunked(*map(self._moved, chunked(cells).chunks))

    def _moved(self, texts: pa.Array) -> pa.Array:
        present, ends, content = texts.buffers()
        if len(content) > len(self._room):
            self._room = np.empty(max(_SLAB_BYTES, len(content)), np.uint8)
        place, self._room = self._room[: len(content)], self._room[len(content) :]
        place[:] = np.frombuffer(content, np.uint8)
        buffers = [present, ends, pa.py_buffer(place)]
        return pa.Array.from_buffers(texts.type, len(texts), buffers, offset=texts.offset)


def keep_rows(cells: Cells, kept: Mask) -> pa.ChunkedArray:
    """Return the cells where `kept`. Text is copied only near a dropped cell that is not empty."""
    chunks = chunked(cells).chunks
    masks = np.split(kept, np.cumsum(list(map(len, chunks)))[:-1])
    return chunked(*(_kept_of_chunk(chunk, mask) for chunk, mask in zip(chunks, masks, strict=True)))


def _kept_of_chunk(cells: pa.Array, kept: Mask) -> pa.Array:
    if kept.all():
        return cells
    if pa.types.is_string(cells.type) and not cells.null_count:
        _, offsets, content = cells.buffers()
        ends = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
        if not np.diff(ends)[~kept].any():
            ends = ends[np.append([True], kept)]
            return pa.Array.from_buffers(cells.type, len(ends) - 1, [None, pa.py_buffer(ends), content])
    return cells.filter(from_numpy(kept))

"""Convert between Arrow arrays, NumPy arrays and Python text without importing pandas.

`pyarrow.array`, `to_numpy` and any compute call that is given a Python value or a NumPy array import
pandas. That takes longer than reading most files.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rightwrong.support.array_types import MISSING, Floats, Ints, Mask

Cells: TypeAlias = pa.Array | pa.ChunkedArray


def from_numpy(values: NDArray[Any], missing: Mask | None = None) -> pa.Array:
    """Wrap one-dimensional numbers or booleans as an Arrow array, null where `missing`."""
    values = np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    content = _bits(values) if values.dtype == np.bool_ else pa.py_buffer(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [_present(missing), content])


def from_texts(texts: Sequence[str | None]) -> pa.Array:
    """Build an Arrow string array, null at each None."""
    filled = [text or "" for text in texts]
    if all(map(str.isascii, filled)):  # then a character is a byte, and one call encodes them all
        content, lengths = "".join(filled).encode(), list(map(len, filled))
    else:
        encoded = [text.encode(errors="replace") for text in filled]
        content, lengths = b"".join(encoded), list(map(len, encoded))
    ends = np.cumsum([0, *lengths])
    kind, width = (pa.string(), np.int32) if ends[-1] < 2**31 else (pa.large_string(), np.int64)
    missing = np.array([text is None for text in texts], bool)
    buffers = [_present(missing), pa.py_buffer(ends.astype(width)), pa.py_buffer(content)]
    return pa.Array.from_buffers(kind, len(texts), buffers)


def from_matrix(matrix: NDArray[Any]) -> pa.Array:
    """Convert a matrix to an Arrow array with one fixed-size list for each row."""
    return pa.FixedSizeListArray.from_arrays(from_numpy(matrix.reshape(-1)), matrix.shape[1])


def text_scalar(text: str | None, like: Cells | None = None) -> pa.Scalar:
    one = from_texts([text])
    return (one if like is None else one.cast(like.type))[0]


def to_numpy(cells: Cells) -> NDArray[Any]:
    """View Arrow numbers without nulls as a read-only NumPy array."""
    numbers = in_one_piece(cells)
    family = (
        "f" if pa.types.is_floating(cells.type) else "i" if pa.types.is_signed_integer(cells.type) else "u"
    )
    size = cells.type.byte_width
    values = np.frombuffer(
        numbers.buffers()[1] or b"", f"{family}{size}", len(numbers), numbers.offset * size
    )
    values.flags.writeable = False
    return values


def text_buffers(cells: pa.Array) -> tuple[Ints, NDArray[np.uint8]]:
    """View text or bytes as where each cell starts and the last ends, and the buffer that those index."""
    _, offsets, content = cells.buffers()
    width = np.dtype(np.int32 if cells.type in (pa.string(), pa.binary()) else np.int64)
    ends: Ints = np.frombuffer(offsets, width, len(cells) + 1, cells.offset * width.itemsize)
    return ends, np.frombuffer(content or b"", np.uint8)


def to_mask(flags: Cells) -> Mask:
    """Convert Arrow booleans to a mask, False at each null."""
    return _filled(flags, np.uint8(0)).astype(np.bool_)


def to_codes(indices: Cells) -> Ints:
    """Convert Arrow integers to codes, MISSING at each null."""
    return _filled(indices, np.int32(MISSING))


def to_floats(numbers: Cells) -> Floats:
    """Convert Arrow numbers to floats, NaN at each null."""
    return _filled(numbers, np.float64("nan"))


def _filled(cells: Cells, filler: np.generic) -> NDArray[Any]:
    scalar = from_numpy(np.array([filler]))[0]
    cells = cells.cast(scalar.type, safe=False)
    return to_numpy(pc.coalesce(cells, scalar) if cells.null_count else cells)


def in_one_piece(cells: Cells) -> pa.Array:
    """Return the cells as one contiguous array."""
    if not isinstance(cells, pa.ChunkedArray):
        return cells
    return (
        cells.chunk(0)
        if cells.num_chunks == 1
        else pa.concat_arrays(cells.chunks or [pa.nulls(0, cells.type)])
    )


def chunked(*pieces: Cells) -> pa.ChunkedArray:
    """Join cells of one type end to end, without a copy."""
    chunks = [
        c for piece in pieces for c in (piece.chunks if isinstance(piece, pa.ChunkedArray) else [piece])
    ]
    return pa.chunked_array(chunks, pieces[0].type)


def _present(missing: Mask | None) -> pa.Buffer | None:
    return _bits(~missing) if missing is not None and missing.any() else None


def _bits(flags: Mask) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))

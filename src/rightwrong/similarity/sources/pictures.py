"""Describe pictures by their small pixels and by histograms of their gradients."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from rightwrong.dataset.media import Media
from rightwrong.dataset.media_kinds import MediaSource
from rightwrong.dataset.pixels import read_pixels
from rightwrong.errors import InputError
from rightwrong.similarity.cache import Arrays, cached, key_of
from rightwrong.support.array_types import Floats, Ints, Mask
from rightwrong.support.progress import Progress
from rightwrong.support.row_sample import RowSample

SIDE = 16
_READ_SIDE, _CELLS, _DIRECTIONS = 2 * SIDE, 4, 8
_BLOCK, _TAKEN_ROWS, _THREADS = 128, 32, 4
_GREY = np.array([0.299, 0.587, 0.114], np.float32) / 255


@dataclass(frozen=True, eq=False)
class SmallPictures:
    """Each compared row's picture, squeezed into a small square."""

    pixels: Ints
    """Red, green and blue bytes, SIDE by SIDE for each row."""
    gradients: Floats
    readable: Mask


def pictures_key(pictures: Media, sample: RowSample, progress: Progress) -> str:
    """Hash what the pictures are: the bytes in a cell, or a file's path, size and time of change."""
    stamps = np.zeros(len(sample), np.uint64)
    for place, source in enumerate(_sources(pictures, sample, slice(0, len(sample)))):
        progress.report("Looking for the pictures", place / len(stamps))
        stamps[place] = xxh3_64_intdigest(_stamp(source) if isinstance(source, Path) else source or b"")
    return key_of("pictures", stamps)


def _sources(pictures: Media, sample: RowSample, places: slice) -> Iterator[MediaSource]:
    for start in range(places.start, places.stop, _TAKEN_ROWS):
        yield from pictures.sources(sample.rows_at(np.arange(start, min(start + _TAKEN_ROWS, places.stop))))


def _stamp(path: Path) -> bytes:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return b""
    return ascii((os.fspath(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode()


def small_pictures(pictures: Media, sample: RowSample, key: str, progress: Progress) -> SmallPictures:
    """Read and shrink the pictures, or take them from the cache under their `pictures_key`."""
    return SmallPictures(*cached(key_of("small", key), partial(_read_all, pictures, sample, progress)))


def fit_pictures(pictures: Media, small: SmallPictures) -> tuple[Floats, Callable[[RowSample], Floats]]:
    """Return the vectors of some small pictures, and what gives those of other rows."""
    parts = _colours_and_gradients(small)
    means = [part[small.readable].mean(axis=0) if small.readable.any() else 0 * part[0] for part in parts]

    def of_others(rows: RowSample) -> Floats:
        more = SmallPictures(*_read_all(pictures, rows, Progress()))
        return _joined(_colours_and_gradients(more), means, more.readable)

    return _joined(parts, means, small.readable), of_others


def _colours_and_gradients(small: SmallPictures) -> list[Floats]:
    count, half = len(small.pixels), SIDE // 2
    colours = small.pixels.reshape(count, half, 2, half, 2, 3).mean(axis=(2, 4), dtype=np.float32)
    return [colours.reshape(count, -1), small.gradients.astype(np.float32)]


def _joined(parts: list[Floats], means: list[Floats], readable: Mask) -> Floats:
    """Join colours and gradients with equal weight. A picture that cannot be read gets zeros."""
    for part, mean in zip(parts, means, strict=True):
        part -= mean
        part /= np.maximum(np.linalg.norm(part, axis=1, keepdims=True), 1e-6)
    # The constant gives a direction to a picture that equals the mean, as where all are alike.
    vectors: Floats = np.hstack([*parts, np.full((len(readable), 1), 1e-3, np.float32)]) * readable[:, None]
    return vectors


def _read_all(pictures: Media, sample: RowSample, progress: Progress) -> Arrays:
    count = len(sample)
    pixels = np.zeros((count, SIDE, SIDE, 3), np.uint8)
    gradients, readable = np.zeros((count, _CELLS**2 * _DIRECTIONS), np.float16), np.zeros(count, bool)
    with ThreadPoolExecutor(min(_THREADS, pa.cpu_count())) as pool:  # Pillow decodes without the GIL
        for start in range(0, count, _BLOCK):
            progress.report("Reading the pictures", start / count)
            rows = slice(start, min(start + _BLOCK, count))
            squares = list(pool.map(_square, _sources(pictures, sample, rows)))
            readable[rows] = [square is not None for square in squares]
            blank = np.zeros((_READ_SIDE, _READ_SIDE, 3), np.uint8)
            block = np.stack([blank if square is None else square for square in squares])
            pixels[rows] = block.reshape(-1, SIDE, 2, SIDE, 2, 3).mean(axis=(2, 4)).round()
            gradients[rows] = _gradient_histograms(block @ _GREY)
    return pixels, gradients, readable


def _square(source: Path | bytes | None) -> Ints | None:
    from PIL.Image import Resampling

    try:
        picture = read_pixels(source, 4 * _READ_SIDE)
    except InputError:
        return None
    return np.asarray(picture.resize((_READ_SIDE, _READ_SIDE), Resampling.BILINEAR))


def _gradient_histograms(grey: Floats) -> Floats:
    """Sum the edges of each direction in each cell of a grid, sharing each between two directions."""
    down, across = np.gradient(grey, axis=(1, 2))
    strength, turn = np.hypot(down, across), np.arctan2(down, across) * (_DIRECTIONS / 2 / np.pi)
    cell = _READ_SIDE // _CELLS
    sums = []
    for direction in range(_DIRECTIONS):
        away = np.abs((turn - direction + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2)
        shares = strength * np.maximum(1 - away, 0)
        sums.append(shares.reshape(-1, _CELLS, cell, _CELLS, cell).sum(axis=(2, 4)))
    histograms: Floats = np.sqrt(np.stack(sums, axis=-1).reshape(len(grey), -1))
    return histograms

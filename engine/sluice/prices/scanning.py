"""Splits a long price history into columns with array operations, several times faster than `csv`.

It reads only the regular form that Sluice writes. Anything else goes to `history.columns`, which
also says what is wrong.
"""

import re

import numpy as np
from numpy.typing import NDArray

from sluice.costs import history

Offsets = NDArray[np.int32]

_WORD = 8
_MIX = np.uint64(0x9E3779B97F4A7C15)
_CHUNK = 1 << 18  # small enough to stay in the processor's cache
_LONGEST = 4096
_SPECIAL = re.compile('["\r]')
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def columns(data: bytes) -> history.Columns:
    try:
        return _scan(data)
    except ValueError:
        return history.columns(data)


def _scan(data: bytes) -> history.Columns:
    header = tuple(data[: data.index(b"\n")].decode().split(","))
    if header not in history.HEADERS or len(data) >= 2**31:
        raise ValueError("another kind of table")
    ends = _cell_ends(data, len(header))
    before = ends[:-1, -1], *ends[1:, :-1].T
    spans = zip(before, ends[1:].T, strict=True)
    return history.typed([_column(data, last + 1, end.copy()) for last, end in spans])


def _cell_ends(data: bytes, width: int) -> Offsets:
    """For each row, the header included, where each of its cells ends."""
    text = np.frombuffer(data, np.uint8)
    marks = np.concatenate([_marks(text, at) for at in range(0, len(text), _CHUNK)])
    signs = text[marks]
    quotes = signs == ord('"')
    outside = ~(quotes | np.logical_xor.accumulate(quotes))
    ends: Offsets = marks[outside].reshape(-1, width)
    if signs[outside].tobytes() != (b"," * (width - 1) + b"\n") * len(ends):
        raise ValueError("uneven rows")
    if ends[-1, -1] != len(data) - 1:
        raise ValueError("an unfinished row")
    return ends


def _marks(text: NDArray[np.uint8], start: int) -> Offsets:
    chunk = text[start : start + _CHUNK]
    found = np.flatnonzero((chunk == ord(",")) | (chunk == ord("\n")) | (chunk == ord('"')))
    return (start + found).astype(np.int32)


def _column(data: bytes, starts: Offsets, ends: Offsets) -> tuple[list[str], NDArray[np.intp]]:
    """The distinct cells in order of appearance, and each row's place among them."""
    hashes = _hashes(data, ends, ends - starts)
    # The bids on one line repeat most of its cells, so only the first of each run is sorted.
    runs = np.flatnonzero(np.diff(hashes, prepend=~hashes[:1]))
    distinct, kinds = np.unique(hashes[runs], return_inverse=True)
    first = np.full(len(distinct), len(hashes))
    np.minimum.at(first, kinds, runs)
    order = first.argsort()
    spans = zip(starts[first[order]].tolist(), ends[first[order]].tolist(), strict=True)
    cells = _unquoted([data[start:end].decode() for start, end in spans])
    return cells, order.argsort()[kinds].repeat(np.diff(runs, append=len(hashes)))


def _hashes(data: bytes, ends: Offsets, sizes: Offsets) -> NDArray[np.uint64]:
    """64 bits for each cell, read eight bytes at a time from its end."""
    if (longest := sizes.max(initial=0)) > _LONGEST:
        raise ValueError("a very long cell")
    words = np.ndarray(len(data) - _WORD + 1, "<u8", data, strides=1)
    hashes = sizes.astype(np.uint64) * _MIX
    for read in range(0, longest, _WORD):
        rows = slice(None) if read < sizes.min() else np.flatnonzero(sizes > read)
        word = words[ends[rows] - (read + _WORD)]
        word >>= 8 * (read + _WORD - sizes[rows]).clip(0).astype(np.uint8)
        word ^= hashes[rows]
        word *= _MIX
        hashes[rows] = word ^ (word >> np.uint64(29))
    return hashes


def _unquoted(cells: list[str]) -> list[str]:
    if not _SPECIAL.search("".join(cells)):
        return cells
    if not all(map(_QUOTED.fullmatch, filter(_SPECIAL.search, cells))):
        raise ValueError("a stray quote or carriage return")
    texts = [cell[1:-1].replace('""', '"') if cell.startswith('"') else cell for cell in cells]
    if len(set(texts)) < len(texts):
        raise ValueError("a cell that is quoted only sometimes")
    return texts

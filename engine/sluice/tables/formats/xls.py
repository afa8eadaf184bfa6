"""The formats of an Excel 97-2003 workbook: records (MS-XLS) in a compound file (MS-CFB)."""

from collections.abc import Iterator
from struct import iter_unpack, unpack_from

from sluice.tables.formats.look import BUILT_IN, STEP, Look

_END, _SHEET, _FORMAT, _STYLE, _NUMBERS = 0x0A, 0x85, 0x41E, 0xE0, 0xBD
_CELLS = (0x06, 0xFD, 0x203, 0x204, 0x27E)
"""A formula, a shared text, a number, a text and a short number."""
_ENTRY, _SMALL_SECTOR, _SMALL_STREAM = 128, 64, 4096


def looks(data: bytes, sheet: str, column: int) -> Iterator[tuple[int, Look]]:
    stream = _workbook(data)
    formats, styles, starts = dict(BUILT_IN), [], {}
    for kind, record in _records(stream, 0):
        if kind == _FORMAT:
            formats[unpack_from("<H", record)[0]] = _text(record[4:])
        elif kind == _STYLE:
            number, indent = unpack_from("<2xH4xB", record)
            styles.append(Look(formats.get(number, ""), STEP * (indent & 0xF)))
        elif kind == _SHEET:
            starts[_text(record[7:])] = unpack_from("<I", record)[0]
    for kind, record in _records(stream, starts[sheet]):
        if kind == _NUMBERS or kind in _CELLS:
            row, first = unpack_from("<HH", record)
            cells = len(record) // 6 - 1 if kind == _NUMBERS else 1
            if first <= column < first + cells:
                yield row + 1, styles[unpack_from("<H", record, 4 + 6 * (column - first))[0]]


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    while True:
        kind, size = unpack_from("<HH", stream, at)
        if kind == _END:
            return
        yield kind, stream[at + 4 : at + 4 + size]
        at += 4 + size


def _text(flagged: bytes) -> str:
    return flagged[1:].decode("utf-16-le" if flagged[0] & 1 else "latin-1", "replace")


def _workbook(data: bytes) -> bytes:
    shift, directory, small_table, more = unpack_from("<30xH16xI8xI4xI", data)
    sectors = _cut(data, 1 << shift)[1:]
    listed = _numbers(data[76:512])
    while more < len(sectors) and len(listed) < len(sectors):
        *others, more = _numbers(sectors[more])
        listed += others
    table = _numbers(b"".join(sectors[at] for at in listed if at < len(sectors)))
    entries = _cut(_chain(sectors, table, directory), _ENTRY)
    streams = {each[:18].decode("utf-16-le", "replace").lower(): each for each in entries}
    start, size = unpack_from("<116xII", streams["workbook\0"])
    if size < _SMALL_STREAM:  # kept in small sectors, inside the first entry's stream
        holder = _chain(sectors, table, unpack_from("<116xI", entries[0])[0])
        sectors, table = _cut(holder, _SMALL_SECTOR), _numbers(_chain(sectors, table, small_table))
    return _chain(sectors, table, start)


def _chain(sectors: list[bytes], following: list[int], at: int) -> bytes:
    found: dict[int, bytes] = {}
    while at < len(sectors) and at not in found:
        found[at], at = sectors[at], following[at]
    return b"".join(found.values())


def _cut(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]


def _numbers(data: bytes) -> list[int]:
    return [number for (number,) in iter_unpack("<I", data)]

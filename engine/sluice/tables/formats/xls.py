"""The formats of an Excel 95-2003 workbook."""

import io
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sluice.tables.formats.look import STEP, Look


def looks(data: bytes, sheet: str, column: int) -> Iterator[tuple[int, Look]]:
    book = _opened(data)
    styles = [
        Look(book.format_map[xf.format_key].format_str or "", STEP * xf.alignment.indent_level)
        for xf in book.xf_list
    ]
    for row, cell in enumerate(book.sheet_by_name(sheet).col(column), 1):
        yield row, styles[cell.xf_index]


@lru_cache(maxsize=1)
def _opened(data: bytes) -> Any:
    import xlrd

    try:
        return xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        raise ValueError(error) from None

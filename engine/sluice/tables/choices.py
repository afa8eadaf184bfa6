"""What a user can say about a table that the file leaves open."""

import shlex
from dataclasses import dataclass
from typing import Literal

ALL = "all"


@dataclass(frozen=True)
class Choices:
    """Each field is a flag of `sluice import`."""

    sheets: tuple[str, ...] = ()
    table: str | None = None
    bidder: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    """Pairs of a header and a value. Several values for one header each pass."""
    columns: tuple[tuple[str, str], ...] = ()
    """Pairs of a role and a header or column letter. An empty header leaves the role unfilled."""
    decimal: Literal["point", "comma"] | None = None
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()
    alternates: bool = False
    accept_differences: bool = False
    date_order: Literal["dmy", "mdy"] | None = None
    date: str | None = None
    role: str | None = None

    @property
    def flags(self) -> str:
        """The command line that makes these choices."""
        given = [
            *(("--sheet", sheet) for sheet in self.sheets),
            ("--table", self.table),
            ("--bidder", self.bidder),
            *(("--where", "=".join(pair)) for pair in self.where),
            *(("--column", "=".join(pair)) for pair in self.columns),
            ("--decimal", self.decimal),
            *(("--skip-row", str(row)) for row in self.skip_rows),
            *(("--keep-row", str(row)) for row in self.keep_rows),
            ("--date-order", self.date_order),
            ("--date", self.date),
            ("--role", self.role),
        ]
        words = [word for flag, value in given if value for word in (flag, value)]
        words += ["--alternates"] * self.alternates
        words += ["--accept-differences"] * self.accept_differences
        return shlex.join(words)

"""The rows that share a value: for `--where`, `--bidder` and `--by`."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from okf_tools.errors import BadInput
from sluice.tables.numbers import figure
from sluice.tables.selection import Part, named_few


def grouped(part: Part, values: Sequence[str]) -> dict[str, list[int]]:
    """Row numbers by their value. A heading with none goes with each group that it stands over."""
    offer = part.columns.offers[0]
    figures = [column for column in offer.figures.values() if column is not None]
    projects = part.texts("project")
    groups: dict[str, list[int]] = defaultdict(list)
    headings: list[int] = []
    served: set[str] = set()
    for at, (number, row, value) in enumerate(
        zip(part.table.numbers, part.table.rows, values, strict=True)
    ):
        if not value and not any(figure(row[column]) for column in figures):
            headings, served = [number] if served else [*headings, number], set()
            continue
        if served and projects[at] != projects[at - 1]:
            headings = []
        if value not in served:
            groups[value] += headings
            served.add(value)
        groups[value].append(number)
    return groups


def keeping(part: Part, values: Sequence[str], passing: Collection[str]) -> Part:
    groups = grouped(part, values)
    return part.only(sorted({number for value in passing for number in groups[value]}))


def matching(part: Part, where: Sequence[tuple[str, str]]) -> Part:
    """The rows that pass `--where`."""
    place, kept = part.table.sheet.place(), part
    for name in dict(where):
        column = column_named(part, name, "--where")
        present = dict.fromkeys(part.table.texts(column))
        passing: set[str] = set()
        for value in (value for other, value in where if other == name):
            same = {value} & present.keys() or {c for c in present if bare(c) == bare(value)}
            if not same:
                raise BadInput(
                    f"{place}: no row has {value!r} under {name!r}. "
                    f"It has {named_few(filter(None, present))}."
                )
            passing |= same
        kept = keeping(kept, kept.table.texts(column), passing)
    if not kept.table.numbers:
        raise BadInput(f"{place}: no row passes every --where. Leave one out.")
    return kept


def bare(value: str) -> str:
    """Without case and spaces, and 1 for 01, 1.0 and 1st."""
    return re.sub(r"^0*(\d+)([.,]0*|st)?$", r"\1", value.casefold().replace(" ", ""))


def column_named(part: Part, name: str, flag: str) -> int:
    """A column by its header, its letter or its role."""
    if found := part.table.header(name):
        return found[0].column
    if name.lower() in part.columns.roles:
        return part.columns.roles[name.lower()]
    raise BadInput(
        f"{flag}: {part.table.sheet.place()} has no column {name!r}. {part.table.listing}"
    )

"""Dimensions, such as energy or materials: named parts of a schedule, which may overlap."""

import tomllib
from collections.abc import Collection, Iterable, Sequence

from okf_tools.errors import BadInput
from sluice.knowledge.project import Dimension, Project
from sluice.resources import SHARED
from sluice_gate.schedule import Line


class Dimensions:
    def __init__(self, projects: Sequence[Project]) -> None:
        """The first project to define a name rules. The starter dimensions come last."""
        starter = tomllib.loads((SHARED / "dimensions.toml").read_text(encoding="utf-8"))
        self._named = {name: Dimension(**table) for name, table in starter.items()}
        for project in reversed(projects):
            self._named |= project.dimensions

    def of(self, lines: Collection[Line]) -> tuple[str, ...]:
        return tuple(sorted(name for name, d in self._named.items() if any(map(d.holds, lines))))

    def scope(self, names: Collection[str], lines: Iterable[Line]) -> set[Line] | None:
        """The lines under any of these dimensions. None where none is named."""
        if unknown := set(names) - self._named.keys():
            known = ", ".join(sorted(self._named))
            raise BadInput(f"There is no dimension {min(unknown)!r}. Choose from {known}.")
        named = [self._named[name] for name in names]
        return {line for line in lines if any(d.holds(line) for d in named)} if named else None

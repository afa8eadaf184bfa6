"""The base of the TOML files that a command line names: a model map, a script, a price list."""

import tomllib
from pathlib import Path
from typing import Self

from sluice.models import Model
from sluice.proposals.approach import load_file
from sluice_gate.layout import FORMAT, require_format


class TomlFile(Model):
    format: int = FORMAT

    @classmethod
    def load(cls, path: Path) -> Self:
        table = load_file(path, tomllib.loads, "TOML")
        require_format(table.get("format", FORMAT), str(path))
        return cls.read(table, str(path))

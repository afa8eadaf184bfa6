"""What every project of one import gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from okf_tools.bundle import Snapshot
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.costs.money import Currency
from sluice.knowledge import libraries
from sluice.knowledge.project import Project
from sluice.portfolio.folder import bundles_in, opened, project_of
from sluice.tables import HEADERS
from sluice_gate.policy import parse


@dataclass(frozen=True)
class Shared:
    money: Currency
    stage: str
    policy: bytes | None
    libraries: Sequence[Path]
    pins: list[dict[str, object]]
    has_methods: bool
    """Whether a library has any. If so, no project needs a copy of the starter methods."""
    headers: bytes | None

    @classmethod
    def of(
        cls,
        into: Path,
        sources: Sequence[Path],
        currency: str | None,
        stage: str,
        policy: Path | None,
    ) -> Self:
        """The currency is that of the first library, else of the portfolio so far, unless given."""
        pins = [libraries.pin(into / "project", source) for source in sources]
        if len({pin.name for pin in pins}) < len(pins):
            raise BadInput("Two libraries have the same folder name. Rename one of them.")
        shelves = [Snapshot.at(Repo(at), pin.wiki) for at, pin in zip(sources, pins, strict=True)]
        usual = [Project.of(shelf).currency for shelf in shelves[:1]]
        usual = usual or [project_of(opened(at)).currency for at in bundles_in(into)[:1]]
        rules = policy.read_bytes().replace(b"\r\n", b"\n") if policy else None
        if rules is not None:
            parse(rules)
        return cls(
            Currency.of(currency or [*usual, "USD"][0]),
            stage,
            rules,
            sources,
            [pin.model_dump() for pin in pins],
            any(path.startswith("methods/") for shelf in shelves for path in shelf.paths),
            next(filter(None, (shelf.read(HEADERS) for shelf in shelves)), None),
        )

"""How the gate says no."""

from collections.abc import Callable, Generator, Iterable
from typing import NamedTuple

from okf_tools.errors import BadInput, Refused

_SHOWN = 20


class Violation(NamedTuple):
    rule: str
    path: str
    """Empty where it is about a whole move."""
    message: str
    commit: str = ""

    @classmethod
    def of(cls, rule: str, path: str, error: BadInput) -> Violation:
        return cls(rule, path, str(error).removeprefix(path).lstrip(":, "))

    def __str__(self) -> str:
        place = " ".join(filter(None, (self.commit[:10], self.path)))
        return f"{place}: {self.message} [{self.rule}]".removeprefix(": ")


def attempt[T](rule: str, path: str, read: Callable[[], T]) -> Generator[Violation, None, T | None]:
    """`read()`, for use with `yield from`. What cannot be read is a violation, and gives None."""
    try:
        return read()
    except BadInput as error:
        yield Violation.of(rule, path, error)
        return None


def refuse(violations: Iterable[Violation], outcome: str) -> None:
    """Raise Refused if there are any violations. `outcome` says what therefore did not happen."""
    paths: dict[Violation, list[str]] = {}
    for violation in violations:
        paths.setdefault(violation._replace(path=""), []).append(violation.path)
    lines = [f"  {same._replace(path=_listed(each))}" for same, each in paths.items()]
    if len(lines) > _SHOWN:
        lines[_SHOWN:] = [f"  and {len(lines) - _SHOWN:,} more"]
    if lines:
        raise Refused("\n".join([outcome, *lines]))


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - _SHOWN:,} more" if len(paths) > _SHOWN else ""
    return ", ".join(paths[:_SHOWN]) + more

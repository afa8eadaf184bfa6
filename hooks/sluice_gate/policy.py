"""The bundle's policy, `sluice.toml`: who may judge, and the limits that a run works under."""

from decimal import Decimal
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from okf_tools.errors import BadInput
from sluice_gate.layout import FORMAT, POLICY, require_format

Percent = Annotated[float, Meta(ge=0, le=100)]
Positive = Annotated[int, Meta(gt=0)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Tolerances(_Table, frozen=True):
    stated: Percent = 5
    """How far a stated quantity or price may be from the schedule's."""
    chance_of_loss: Percent = 30
    correlation: Annotated[float, Meta(ge=0, le=1)] = 0.5
    """How strongly the uncertain values of a proposal or a package move together."""

    def agree(self, stated: Decimal, actual: Decimal) -> bool:
        return abs(stated - actual) * 100 <= abs(actual) * Decimal(str(self.stated))


class Caps(_Table, frozen=True):
    rounds: Positive = 3
    attempts: Positive = 3
    tokens: Positive = 100_000
    tool_calls: Positive = 200
    seconds: Positive = 3600


class Policy(_Table, frozen=True):
    maintainers: Annotated[tuple[str, ...], Meta(min_length=1)]
    reviewers: tuple[str, ...] = ()
    format: int = FORMAT
    tolerances: Tolerances = Tolerances()
    caps: Caps = Caps()
    check: dict[str, Literal["error", "warning", "off"]] = {}  # noqa: RUF012
    """Severities of `sluice check`, by rule."""


def parse(data: bytes | None) -> Policy:
    if data is None:
        raise BadInput(f"{POLICY} is missing. Restore it from the history of the wiki.")
    try:
        table = msgspec.toml.decode(data.decode("utf-8-sig"))
        require_format(table.get("format", FORMAT), POLICY)
        return msgspec.convert(table, Policy)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadInput(f"{POLICY} is not valid: {error}.") from None

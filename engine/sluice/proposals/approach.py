"""What people write: a mandate, its approaches, and an outside proposal."""

import json
import tomllib
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    TypeAdapter,
    WithJsonSchema,
    model_validator,
)

from okf_tools.errors import BadInput
from sluice.models import Model, OneOrMore
from sluice.proposals.measure import LARGEST, Lever
from sluice_gate.layout import FORMAT, require_format

MAX_BYTES = 5_000_000
MAX_APPROACHES = 5_000
MAX_CHANGES = 500

Signed = Annotated[Decimal, Field(gt=-LARGEST, lt=LARGEST, decimal_places=24)]
Number = Annotated[Signed, Field(ge=0)]
# Bounded as a decimal first: an integer of a million digits is slow to make.
Year = Annotated[int, BeforeValidator(TypeAdapter(Number).validate_python)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5_000)]
AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


def _three(values: tuple[Decimal, ...]) -> tuple[Decimal, ...]:
    if len(values) not in (1, 3) or list(values) != sorted(values):
        raise ValueError("give one value, or three in the order low, likely, high")
    return values * (3 // len(values))


Values = Annotated[OneOrMore[Number], AfterValidator(_three)]
"""Low, likely and high. One value stands for all three."""
Percents = Annotated[
    OneOrMore[Annotated[Number, BeforeValidator(lambda value: str(value).rstrip(" %"))]],
    AfterValidator(_three),
]

_ON_A_LINE = {"line", "code", "quantity", "unit_price"}
_AN_AMOUNT = {"label", "cost", "saving", "year", "account"}
_KEYS: dict[Lever, set[str]] = {
    "reduce": _ON_A_LINE | {"percent"},
    "remove": _ON_A_LINE,
    "substitute": _ON_A_LINE | {"item", "price", "factor", "part"},
    "reprice": _ON_A_LINE | {"price"},
    "add": _AN_AMOUNT,
    "recur": _AN_AMOUNT | {"years", "escalation"},
}


class StatedChange(Model):
    """One change as an expert writes it. What is left out, Sluice looks up or asks for."""

    lever: Annotated[Lever, AnyCase]
    line: Annotated[Name, WithJsonSchema({"type": ["string", "integer"]})] | None = None
    code: Name | None = None
    quantity: Signed | None = None
    unit_price: Signed | None = None
    percent: Percents | None = None
    item: Name | None = None
    price: Values | None = None
    factor: Annotated[Number, Field(gt=0)] | None = None
    part: Annotated[Decimal, Field(gt=0, le=100)] | None = None
    label: Name | None = None
    cost: Values | None = None
    saving: Values | None = None
    year: Year | None = None
    years: Annotated[Year, Field(ge=1)] | None = None
    escalation: OneOrMore[Annotated[Decimal, Field(gt=-100, le=100)]] | None = None
    account: Annotated[Literal["investment", "operating"], AnyCase] | None = None

    @model_validator(mode="after")
    def _fits_its_lever(self) -> Self:
        keys = _KEYS[self.lever]
        if stray := {key for key, value in self if value is not None} - keys - {"lever"}:
            raise ValueError(f"`{self.lever}` takes {', '.join(sorted(keys))}; not {min(stray)}")
        if "line" in keys and not (self.line or self.code):
            raise ValueError("name the schedule line by `line` or by `code`")
        if "cost" in keys and bool(self.cost) == bool(self.saving):
            raise ValueError("give the amount as either `cost` or `saving`")
        return self


class Approach(Model):
    """A way to save. Words alone are enough; anything more that is stated is kept."""

    id: Name
    text: Text
    requirement: Name | None = None
    quote: Text | None = None
    method: Name | None = None
    change: Annotated[OneOrMore[StatedChange], Field(max_length=MAX_CHANGES)] = ()
    claimed_saving: Number | None = None
    drawbacks: str = ""
    verification: str = ""
    excludes: OneOrMore[Name] = ()
    requires: OneOrMore[Name] = ()
    uses: dict[str, Number] = {}  # noqa: RUF012


class OutsideProposal(Approach):
    id: Name = "outside"
    change: Annotated[OneOrMore[StatedChange], Field(min_length=1, max_length=MAX_CHANGES)]


class Mandate(Model):
    format: int = FORMAT
    objective: str = ""
    approach: Annotated[OneOrMore[Approach], Field(max_length=MAX_APPROACHES)] = ()

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        ids = Counter(approach.id for approach in self.approach)
        for approach in self.approach:
            if ids[approach.id] > 1:
                raise ValueError(f"two approaches have the id {approach.id}. Give each its own")
            for other in (*approach.excludes, *approach.requires):
                if other not in ids or other == approach.id:
                    raise ValueError(f"{approach.id} names {other}, which is no other approach")
        return self

    @classmethod
    def load(cls, path: Path) -> Self:
        table = load_file(path, tomllib.loads, "TOML")
        require_format(table.get("format", FORMAT), str(path))
        return cls.read(table, str(path))


def load_outside(path: Path) -> object:
    """An outside proposal, unchecked: its shape is the validator's first stage."""
    return load_file(path, partial(json.loads, object_pairs_hook=_each_key_once), "JSON")


def _each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in pairs).most_common(1):
        if count > 1:
            raise ValueError(f"`{key}` is given twice")
    return dict(pairs)


def load_file(path: Path, parse: Callable[..., Any], language: str) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{path} is over {MAX_BYTES // 10**6} MB. Split it.")
    try:
        # A Decimal keeps the last zero of an unquoted `requirement = 203.10`.
        return parse(path.read_text(encoding="utf-8-sig"), parse_float=Decimal)
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise BadInput(f"{path} is not valid {language}: {error}.") from None

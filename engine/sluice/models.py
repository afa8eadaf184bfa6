"""The base of every checked value, and how a value that fails its check is explained."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, GetJsonSchemaHandler, ValidationError

from okf_tools.errors import BadInput

T = TypeVar("T")


class _OrItsItem:
    def __get_pydantic_json_schema__(self, core: Any, describe: GetJsonSchemaHandler) -> Any:
        many = describe(core)
        return {"anyOf": [many, many["items"]]} if describe.mode == "validation" else many


OneOrMore = Annotated[
    tuple[T, ...],
    _OrItsItem(),
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
]
"""A list that may be typed as its single item."""


class Model(BaseModel):
    """Immutable, and strict about keys, so that a misspelt one is never ignored."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @classmethod
    def read(cls, data: object, where: str) -> Self:
        """Check what a user wrote in the file `where`."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise BadInput(f"{where}: {explain(error)}") from None

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


def explain(error: ValidationError) -> str:
    return explain_problems(error.errors())


def explain_problems(found: Sequence[Mapping[str, Any]]) -> str:
    """The first few problems, each with its place. List items count from 1."""
    problems = []
    for problem in found[:5]:
        place = " ".join(f"#{at + 1}" if isinstance(at, int) else at for at in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            message = "this key is not known. Check its spelling"
        problems.append(f"{place}: {message}" if place else message)
    return "; ".join(problems) + "."

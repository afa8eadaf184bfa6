"""The base of every checked value, and how a value that fails its check is explained."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, GetJsonSchemaHandler, ValidationError

from okf_tools.errors import BadInput

T = TypeVar("T")  # a `type` alias would put each use of OneOrMore in the schemas under its own name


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
        """Check what a user wrote in the file `where`. In frontmatter, a blank value is none."""
        if isinstance(data, dict) and cls.model_config["extra"] == "ignore":
            data = {key: value for key, value in data.items() if value is not None}
            for key in data:
                refuse_near_miss(key, cls.model_fields, where)
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise BadInput(f"{where}: {explain(error)}") from None

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


def refuse_near_miss(key: str, known: Collection[str], where: str) -> None:
    """OKF allows any other key, so only one that is nearly ours is taken for a slip."""
    if key not in known and (near := get_close_matches(key.lower(), known, 1, 0.8)):
        raise BadInput(f"{where}: `{key}` is not known. Did you mean `{near[0]}`?")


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

"""What a model is told. The wording is in `shared/prompts/`."""

from functools import cache

from sluice.resources import SHARED


def prompt(name: str, **parts: str) -> str:
    return _template(name).format(**parts)


@cache
def _template(name: str) -> str:
    return (SHARED / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()

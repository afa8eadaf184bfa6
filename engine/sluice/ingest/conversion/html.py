"""An HTML page as a browser would show it."""

import re
from collections import defaultdict
from contextlib import suppress

from bs4 import BeautifulSoup, Comment, Tag
from soupsieve import SelectorSyntaxError

from sluice.ingest.conversion.markup import HIDING_STYLE, WHITE_TEXT

_NOT_FOR_EVERY_SCREEN = re.compile(r"/\*.*?\*/|@[^{};]*\{(?:[^{}]*\{[^{}]*\})*+[^{}]*\}", re.DOTALL)
_BACKGROUND = re.compile(r"(?i)background(?:-\w+)?\s*:\s*+(?!white|#f{3}|none|transparent)")


def visible(data: bytes) -> tuple[str, list[str]]:
    """The page without what is hidden, and each piece that was."""
    page = BeautifulSoup(data, "html.parser")
    styles = _styles(page)
    hidden = [str(comment) for comment in page.find_all(string=lambda s: isinstance(s, Comment))]
    for tag in page.find_all(True):
        if tag.decomposed:
            continue
        if tag.name in ("head", "nav", "script", "style"):
            tag.decompose()
        elif _is_hidden(tag, styles):
            hidden.append(" ".join(map(str, tag.find_all(string=True))))
            tag.decompose()
        else:
            tag.attrs.pop("title", None)
    return str(page), hidden


def _styles(page: BeautifulSoup) -> dict[int, str]:
    """What bears on visibility in the page's own style sheets and attributes, by element."""
    styles: dict[int, str] = defaultdict(str)
    sheets = " ".join(sheet.get_text() for sheet in page("style") if sheet.get("media") != "print")
    for rule in _NOT_FOR_EVERY_SCREEN.sub("", sheets).split("}"):
        selector, _, style = rule.partition("{")
        if any(pattern.search(style) for pattern in (HIDING_STYLE, WHITE_TEXT, _BACKGROUND)):
            with suppress(SelectorSyntaxError, NotImplementedError):
                for tag in page.select(selector):
                    styles[id(tag)] += f";{style}"
    for tag in page.find_all(True):
        styles[id(tag)] += f";{tag.get('style', '')};color:{tag.get('color', '')}"
        if paint := tag.get("bgcolor"):
            styles[id(tag)] += f";background:{paint}"
    return styles


def _is_hidden(tag: Tag, styles: dict[int, str]) -> bool:
    style = styles[id(tag)]
    if tag.has_attr("hidden") or tag.name in ("template", "noscript") or HIDING_STYLE.search(style):
        return True
    behind = (
        (styles[id(each)] for each in (tag, *tag.parents)) if WHITE_TEXT.search(style) else None
    )
    return behind is not None and not any(map(_BACKGROUND.search, behind))

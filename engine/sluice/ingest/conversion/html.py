"""An HTML page as a browser would show it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from bs4 import BeautifulSoup, Comment, Tag
from bs4.dammit import EncodingDetector
from soupsieve import SelectorSyntaxError

from sluice.decoding import decoded
from sluice.ingest.conversion.html_layout import spell_out
from sluice.ingest.conversion.markup import HIDING_STYLE, WHITE_TEXT

_NOT_FOR_EVERY_SCREEN = re.compile(r"/\*.*?\*/|@[^{};]*\{(?:[^{}]*\{[^{}]*\})*+[^{}]*\}", re.DOTALL)
_BACKGROUND = re.compile(r"(?i)background(?:-\w+)?\s*:\s*+(?!white|#f{3}|none|transparent)")
_DISPLAY = re.compile(r"(?i)(?<![\w-])display\s*:\s*[\w-]+\s*(?P<important>!)?")
_SPECIFICITY = (r"#", r"[.\[]|:(?!not)", r"(?:^|[\s>+~])[a-zA-Z]")
_MARKUP = re.compile(r"\?xml .*|\[if [^\]]*\]|\[endif\]")
"""What the parser takes for a comment, though it says nothing."""


def visible(data: bytes) -> tuple[str, list[str]]:
    """The page without what is hidden, and each piece that was."""
    is_declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # Python's own parser lets a `<p>` or `<td>` with no end tag swallow all that follows.
    page = BeautifulSoup(data if is_declared else decoded(data) or "", "lxml")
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
    spell_out(page)
    return str(page), [piece for piece in hidden if not _MARKUP.fullmatch(piece)]


def _styles(page: BeautifulSoup) -> dict[int, str]:
    """What bears on visibility in the page's own style sheets and attributes, by element."""
    styles: dict[int, str] = defaultdict(str)
    for selector, style in sorted(_rules(page), key=lambda rule: _specificity(rule[0])):
        if any(each.search(style) for each in (HIDING_STYLE, WHITE_TEXT, _BACKGROUND, _DISPLAY)):
            with suppress(SelectorSyntaxError, NotImplementedError):
                for tag in page.select(selector):
                    styles[id(tag)] += f";{style}"
    for tag in page.find_all(True):
        styles[id(tag)] += f";{tag.get('style', '')};color:{tag.get('color', '')}"
        if paint := tag.get("bgcolor"):
            styles[id(tag)] += f";background:{paint}"
    return styles


def _rules(page: BeautifulSoup) -> Iterator[tuple[str, str]]:
    sheets = " ".join(sheet.get_text() for sheet in page("style") if sheet.get("media") != "print")
    for rule in _NOT_FOR_EVERY_SCREEN.sub("", sheets).split("}"):
        selectors, _, style = rule.partition("{")
        yield from ((each.strip(), style) for each in re.split(r",(?![^()]*\))", selectors))


def _specificity(selector: str) -> list[int]:
    return [len(re.findall(kind, selector)) for kind in _SPECIFICITY]


def _in_force(style: str) -> str:
    """Only the last `display` holds, as where a tab is hidden unless it is the active one."""
    ranked = sorted(_DISPLAY.finditer(style), key=lambda found: bool(found["important"]))
    return f"{_DISPLAY.sub('', style)};{ranked[-1][0]}" if ranked else style


def _is_hidden(tag: Tag, styles: dict[int, str]) -> bool:
    style = _in_force(styles[id(tag)])
    if tag.has_attr("hidden") or tag.name in ("template", "noscript") or HIDING_STYLE.search(style):
        return True
    behind = (
        (styles[id(each)] for each in (tag, *tag.parents)) if WHITE_TEXT.search(style) else None
    )
    return behind is not None and not any(map(_BACKGROUND.search, behind))

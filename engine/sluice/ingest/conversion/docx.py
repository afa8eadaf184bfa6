"""A Word file as Word would show it: without hidden runs, and with its automatic numbers.

The converter does neither, so the file is amended before it gets there.
"""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree  # type: ignore[import-untyped]

from sluice.ingest.conversion.characters import raised

MAX_UNPACKED = 500 * 2**20

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_WHITE = re.compile("(?i)(f[a-f]){3}|auto")
_ROMAN = {"l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}

Element = Any


def visible(data: bytes) -> tuple[bytes, list[str]]:
    """The amended file, and each piece of text that was hidden."""
    amended, hidden = io.BytesIO(), []
    with ZipFile(io.BytesIO(data)) as source, ZipFile(amended, "w") as target:
        if sum(part.file_size for part in source.infolist()) > MAX_UNPACKED:
            raise ValueError(f"it unpacks to over {MAX_UNPACKED >> 20} MB")
        styles = _Styles(_part(source, "word/styles.xml"))
        numbers = _Numbers(_part(source, "word/numbering.xml"), styles)
        for name in source.namelist():
            if not _TEXT_PARTS.fullmatch(name):
                target.writestr(name, source.read(name))
                continue
            root = _part(source, name)
            # Markdown has no merged rows, and without their cells later values would shift left.
            etree.strip_elements(root, f"{W}vMerge")
            for paragraph in list(root.iter(f"{W}p")):
                hidden.append(_without_hidden(paragraph, styles))
                _keep_superscripts(paragraph, styles)
                numbers.write(paragraph)
            target.writestr(name, etree.tostring(root))
    return amended.getvalue(), hidden


def _part(file: ZipFile, name: str) -> Element:
    data = file.read(name) if name in file.namelist() else b"<none/>"
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))


def _find(element: Element, path: str) -> Element:
    return None if element is None else element.find(W + path.replace("/", f"/{W}"))


def _value(element: Element, path: str, attribute: str = "val") -> str | None:
    """A switch that is present without a value is on."""
    found = _find(element, path)
    return None if found is None else str(found.get(W + attribute, "1"))


class _Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def value(self, path: str, element: Element, *names: str | None) -> str | None:
        """A property of `element`, or else of the named styles and those that they build on."""
        holders = (element, *(style for name in names for style in self._lineage(name)))
        return next(filter(None, (_value(holder, path) for holder in holders)), None)

    def _lineage(self, name: str | None) -> Iterator[Element]:
        for _ in range(20):  # styles may be based on each other in a ring
            if (style := self._by_id.get(name)) is None:
                return
            yield style
            name = _value(style, "basedOn")


def _without_hidden(paragraph: Element, styles: _Styles) -> str:
    """Takes out the runs that are hidden, tiny or white on white, and returns their text."""
    hidden = []
    for run in list(paragraph.iter(f"{W}r")):
        names = _value(run, "rPr/rStyle"), _value(paragraph, "pPr/pStyle")
        vanish, size, colour = (
            styles.value(f"rPr/{name}", run, *names) for name in ("vanish", "sz", "color")
        )
        white = colour not in (None, "auto") and _WHITE.fullmatch(colour or "")
        tiny = size in ("0", "1", "2", "3", "4")  # in half points
        if vanish in ("1", "true", "on") or tiny or (white and not _is_shaded(run)):
            hidden += [text.text or "" for text in run.iter(f"{W}t")]
            run.getparent().remove(run)
    return "".join(hidden)


def _keep_superscripts(paragraph: Element, styles: _Styles) -> None:
    for run in paragraph.iter(f"{W}r"):
        if styles.value("rPr/vertAlign", run, _value(run, "rPr/rStyle")) == "superscript":
            for text in run.iter(f"{W}t"):
                text.text = raised(text.text or "")


def _is_shaded(run: Element) -> bool:
    holders = (run, *run.iterancestors())
    paths = "rPr/shd", "pPr/shd", "tcPr/shd"
    fills = (_value(holder, path, "fill") for holder in holders for path in paths)
    return any(fill and not _WHITE.fullmatch(fill) for fill in fills)


class _Numbers:
    """Counts numbered paragraphs as Word does."""

    def __init__(self, root: Element, styles: _Styles) -> None:
        self._styles = styles
        schemes = {each.get(f"{W}abstractNumId"): each for each in root.iter(f"{W}abstractNum")}
        self._lists = {
            each.get(f"{W}numId"): (each, schemes.get(_value(each, "abstractNumId")))
            for each in root.iter(f"{W}num")
        }
        self._begun: set[str] = set()
        self._counts: dict[Element, dict[int, int]] = {}

    def write(self, paragraph: Element) -> None:
        """Puts the paragraph's number before its text."""
        style = _value(paragraph, "pPr/pStyle")
        name = self._styles.value("pPr/numPr/numId", paragraph, style) or ""
        depth = int(self._styles.value("pPr/numPr/ilvl", paragraph, style) or 0)
        if not (label := self._next(name, depth)):
            return
        run, properties = etree.Element(f"{W}r"), _find(paragraph, "pPr")
        text = etree.SubElement(run, f"{W}t")
        text.text = f"{label} "
        properties.addnext(run)
        for numbering in properties.findall(f"{W}numPr"):
            properties.remove(numbering)
        # List 0 is Word's way to say "not numbered", whatever the style says.
        numbering = etree.SubElement(properties, f"{W}numPr")
        for tag in "ilvl", "numId":
            etree.SubElement(numbering, W + tag).set(f"{W}val", "0")

    def _next(self, name: str, depth: int) -> str | None:
        own, scheme = self._lists.get(name, (None, None))
        levels = {} if scheme is None else {_level(e): e for e in scheme.findall(f"{W}lvl")}
        if _value(levels.get(depth), "numFmt") in (None, "bullet", "none"):
            return None
        counts = self._counts.setdefault(scheme, {})
        if name not in self._begun:
            self._begun.add(name)
            for override in own.findall(f"{W}lvlOverride"):
                if start := _value(override, "startOverride"):
                    counts[_level(override)] = int(start) - 1
        for at in range(depth + 1):
            start = _value(levels.get(at), "start") or "1"
            counts[at] = counts[at] + (at == depth) if at in counts else int(start)
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]

        def spelt(mark: re.Match[str]) -> str:
            at = int(mark[1]) - 1
            return _spelt(counts.get(at, 1), _value(levels.get(at), "numFmt") or "")

        return re.sub(r"%(\d)", spelt, _value(levels[depth], "lvlText") or "")


def _level(element: Element) -> int:
    return int(element.get(f"{W}ilvl", 0))


def _spelt(number: int, form: str) -> str:
    text = f"{number:02}" if form == "decimalZero" else str(number)
    if form.endswith("Letter") and 0 < number < 1000:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif form.endswith("Roman") and 0 < number < 90:
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if form.startswith("upper") else text

"""YAML 1.2 frontmatter: read it without losing a spelling, and edit one value in place."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import yaml

from okf_tools.errors import BadInput

MAX_DEPTH = 32
MAX_VALUES = 100_000
"""Counted with aliases expanded, and with long text as one value for each 100 characters."""

_OPENING = re.compile(r"\ufeff?---[ \t]*(\r?\n|\Z)")
_CLOSING = re.compile(r"^---[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_NUMBER = re.compile(r"-?\d{1,18}(\.\d{1,18})?")
_BARE = re.compile(r"[A-Za-z][\w./@-]*( [\w./@-]+)*")
# Words that a YAML 1.1 reader, still the common kind, would take for something else.
_NOT_BARE = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_TOO_DEEP = f"values nest more than {MAX_DEPTH} deep. Flatten them"
_CONSTANTS = {
    spelling: value
    for word, value in (("true", True), ("false", False), ("null", None), ("~", None), ("", None))
    for spelling in (word, word.title(), word.upper())
}
_TYPED = frozenset(f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float"))
# Typed as Any because PyYAML's stubs say that an event may lack its marks. A parsed one never does.
_SCALAR: Any = yaml.ScalarEvent
_ALIAS: Any = yaml.AliasEvent
_END: Any = yaml.CollectionEndEvent

Keys = tuple[str | int, ...]
"""The way to a nested value: `("sources", 0, "resource")`."""


class FrontmatterError(BadInput):
    """Frontmatter that cannot be read. `line` counts from the top of the file."""

    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem, line)
        self.problem = problem
        self.line = line

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"


class DuplicateKey(FrontmatterError):
    """One mapping has the same key twice."""


class Field(NamedTuple):
    """A line, and a span of the file's text."""

    line: int
    start: int
    end: int


class Document(NamedTuple):
    """A Markdown file, split. `meta` is None where the file has no frontmatter."""

    meta: dict[str, Any] | None
    fields: dict[str, Field]
    """Where each top-level key stands, from the key's end to the value's."""
    body: str
    body_line: int


def parse(text: str) -> Document:
    """Split `text` into frontmatter and body.

    A bare value becomes a number only where printing that number gives the same text back, so
    `01.10` and `203.10` stay text and `str(value)` always recovers what was typed. Timestamps stay
    text too, quoted or not.
    """
    opening = _OPENING.match(text)
    if not opening:
        return Document(None, {}, text.removeprefix("\ufeff"), 1)
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise FrontmatterError("the frontmatter is never closed. End it with a line of ---", 1)
    reader = _Reader(text[opening.end() : closing.start()], opening.end())
    meta = reader.mapping()
    return Document(
        meta, reader.fields, text[closing.end() :], text.count("\n", 0, closing.end()) + 1
    )


def skip(text: str) -> Document:
    """The body alone, for a file whose frontmatter cannot be read."""
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, opening.end()) if opening else None
    start = closing.end() if closing else 0
    return Document(None, {}, text[start:], text.count("\n", 0, start) + 1)


def entries(meta: Mapping[str, Any], key: str) -> list[tuple[Keys, Any]]:
    """The items of a field that holds a list. As OKF asks, a lone value is a list of one."""
    value = meta.get(key)
    if isinstance(value, list):
        return [((key, at), item) for at, item in enumerate(value)]
    return [] if value is None or value == "" else [((key,), value)]


def places(text: str) -> dict[Keys, Field]:
    """Where each value stands, at any depth, in a file that `parse` accepts."""
    found: dict[Keys, Field] = {}
    opening = _OPENING.match(text)
    if not opening or not (closing := _CLOSING.search(text, opening.end())):
        return found
    offset = opening.end()
    nodes: list[tuple[Keys, Any]] = [
        ((), yaml.compose(text[offset : closing.start()], yaml.CBaseLoader))
    ]
    for keys, node in nodes:
        if isinstance(node, yaml.MappingNode):
            nodes += [((*keys, key.value), value) for key, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            nodes += [((*keys, at), item) for at, item in enumerate(node.value)]
        if keys:
            start, end = node.start_mark, node.end_mark
            found[keys] = Field(start.line + 2, offset + start.index, offset + end.index)
    return found


def set_value(text: str, key: str, value: object) -> str:
    """Set one top-level key, and leave every other character as it is."""
    document = parse(text)
    if field := document.fields.get(key):
        edited = f"{text[: field.start]}: {inline(value)}{text[field.end :]}"
    elif opening := _OPENING.match(text):
        at = text.rindex("---", 0, len(text) - len(document.body))
        edited = f"{text[:at]}{inline(key)}: {inline(value)}{opening[1]}{text[at:]}"
    else:
        mark = text[: len(text) - len(document.body)]
        edited = mark + compose({key: value}, "") + document.body
    if parse(edited).meta != {**(document.meta or {}), key: json.loads(json.dumps(value))}:
        raise FrontmatterError(f"`{key}` cannot be set without changing another value", 1)
    return edited


def compose(meta: Mapping[str, object], body: str) -> str:
    """A new file. To change one that exists, use `set_value`."""
    lines = [f"{inline(key)}: {inline(value)}".rstrip() for key, value in meta.items()]
    return "\n".join(["---", *lines, "---", f"\n{body}" if body else ""])


def inline(value: object) -> str:
    """`value` as one line of YAML that reads the same in versions 1.1 and 1.2."""
    match value:
        case str() if _BARE.fullmatch(value) and value.lower() not in _NOT_BARE:
            return value
        case Mapping():
            return "{" + ", ".join(f"{inline(k)}: {inline(v)}" for k, v in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(inline, value)) + "]"
    quoted = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


class _Reader:
    """Builds values from libyaml's events, so that limits apply before the work is done."""

    def __init__(self, source: str, offset: int) -> None:
        self.fields: dict[str, Field] = {}
        self._source = source
        self._offset = offset
        self._events: Iterator[Any] = iter(yaml.CBaseLoader(source).get_event, None)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._count = 0
        self._end = 0

    def mapping(self) -> dict[str, Any]:
        try:
            next(self._events)
            if isinstance(next(self._events), yaml.StreamEndEvent):
                return {}
            value = self._value(next(self._events), 0)
            _, last = next(self._events), next(self._events)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 2 if error.problem_mark else 1
            raise FrontmatterError(f"{error.problem}. {self._advice(line)}", line) from None
        except yaml.YAMLError, UnicodeError:
            found = _CONTROL.search(self._source)
            line = self._source.count("\n", 0, found.start()) + 2 if found else 1
            raise FrontmatterError("there is a control character. Delete it", line) from None
        if not isinstance(value, dict) or not isinstance(last, yaml.StreamEndEvent):
            raise FrontmatterError("the frontmatter is not a mapping. Write `key: value` lines", 2)
        return value

    def _advice(self, line: int) -> str:
        typed = "".join(self._source.split("\n")[line - 2 : line - 1])
        if re.search(r"^(<{7}|={7}|>{7})", self._source, re.MULTILINE):
            return "Resolve the merge conflict, whose marks are still there"
        if re.match(r" *\t", typed):
            return "Indent with spaces, not with a tab"
        if re.search(r'"[^"]*\\', typed):
            return "Put a value that has a backslash in single quotes"
        return "Put quotes around a value that has `: ` in it or starts with a symbol"

    def _value(self, event: Any, depth: int) -> Any:
        before = self._count
        self._count += 1
        value: Any
        if type(event) is _SCALAR:
            value = _plain(event.value) if event.implicit[0] or event.tag in _TYPED else event.value
            self._end = event.end_mark.index
            self._count += len(event.value) // 100
        elif depth >= MAX_DEPTH:
            raise _at(event, _TOO_DEEP)
        elif type(event) is _ALIAS:
            return self._alias(event, depth)
        else:
            value = self._collection(event, depth)
        if self._count > MAX_VALUES:
            raise _at(event, f"there are more than {MAX_VALUES:,} values. Move them to a file")
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - before
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise _at(event, f"*{event.anchor} has no anchor. Quote a value that starts with *")
        value, size = self._anchors[event.anchor]
        self._count += size
        self._end = event.end_mark.index
        if self._count > MAX_VALUES:
            raise _at(event, f"aliases expand to more than {MAX_VALUES:,} values. Use fewer")
        if depth + _height(value) > MAX_DEPTH:
            raise _at(event, _TOO_DEEP)
        return value

    def _collection(self, start: Any, depth: int) -> Any:
        items: list[Any] = []
        pairs: dict[str, Any] = {}
        is_list = type(start) is yaml.SequenceStartEvent
        while not isinstance(event := next(self._events), _END):
            if is_list:
                items.append(self._value(event, depth + 1))
            else:
                self._pair(pairs, event, depth)
        if start.flow_style:
            self._end = event.end_mark.index
        return items if is_list else pairs

    def _pair(self, pairs: dict[str, Any], key: Any, depth: int) -> None:
        if type(key) is not _SCALAR:
            raise _at(key, "a key must be text. Quote a value that starts with { or [")
        line = key.start_mark.line + 2
        if key.value in pairs:
            raise DuplicateKey(f"`{key.value}` is given twice. Keep one", line)
        pairs[key.value] = self._value(next(self._events), depth + 1)
        if depth == 0:
            # A block scalar's end lies past its line breaks.
            start = key.end_mark.index
            end = start + len(self._source[start : self._end].rstrip())
            self.fields[key.value] = Field(line, self._offset + start, self._offset + end)


def _height(value: object) -> int:
    if not isinstance(value, list | dict):
        return 0
    return 1 + max(map(_height, value.values() if isinstance(value, dict) else value), default=0)


def _plain(text: str) -> object:
    if text[-1:].isdigit() and (found := _NUMBER.fullmatch(text)):
        number = float(text) if found[1] else int(text)
        return number if str(number) == text else text
    return _CONSTANTS.get(text, text)


def _at(event: Any, problem: str) -> FrontmatterError:
    return FrontmatterError(problem, event.start_mark.line + 2)

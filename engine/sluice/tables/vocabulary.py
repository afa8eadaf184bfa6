"""What headers and labels mean: `shared/headers.toml`, with a bundle's own entries first."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from okf_tools.errors import BadInput
from sluice.resources import SHARED
from sluice_gate.layout import FORMAT, require_format

HEADERS = "headers.toml"
PRICE_ROLES = ("unit_price", "amount")

_LONGEST_HEADER = 120
Lists = Mapping[str, list[str]]


@lru_cache(maxsize=1 << 14)
def words(text: str) -> str:
    """`text` as lower-case words with one space between them: "UnitPrice ($)" is "unit price"."""
    spelt = unicodedata.normalize("NFKC", text).replace("#", " no ").replace("%", " percent ")
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", spelt)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def key(text: str) -> str:
    """What is left of a name when case, spaces and punctuation do not count."""
    return words(text).replace(" ", "")


class Meaning(NamedTuple):
    """The roles that a header may have, each with its place in that role's list."""

    roles: Mapping[str, int]
    label: str = ""
    """What stands beside the role's name, as in "Acme (Unit Price)"."""


class Vocabulary:
    def __init__(self, headers: Lists, phrases: Lists) -> None:
        self.roles = tuple(headers)
        self._headers: dict[str, dict[str, int]] = {}
        for role, names in headers.items():
            for place, name in enumerate(names):
                self._headers.setdefault(key(name) or name, {}).setdefault(role, place)
        self._phrases = {
            kind: re.compile(rf"\b(?:{'|'.join(sorted(map(words, found), key=len)[::-1])})\b")
            for kind, found in phrases.items()
        }

    def has(self, kind: str, text: str) -> bool:
        """Whether a phrase of this kind is somewhere in `text`."""
        return bool(self._phrases[kind].search(words(text)))

    def only(self, kind: str, text: str) -> bool:
        """Whether `text` is made of such phrases, and of nothing else but filler."""
        return self.has(kind, text) and not self.without("filler", self.without(kind, text))

    def says_total(self, text: str) -> bool:
        rest = self.without("lump_sum", text)
        return self.has("total", rest) or self.has("subtotal", rest)

    def after(self, kind: str, text: str) -> str | None:
        """The words that follow, where `text` starts with a phrase of this kind."""
        found = self._phrases[kind].match(words(text))
        return found.string[found.end() :].strip() if found else None

    def without(self, kind: str, text: str) -> str:
        return " ".join(self._phrases[kind].sub(" ", words(text)).split())

    def exact(self, header: str) -> Meaning | None:
        if len(header) > _LONGEST_HEADER:
            return None
        bare = key(self.without("filler", header))
        roles = self._headers.get(key(header) or header) or self._headers.get(bare)
        return Meaning(roles) if roles else None

    def meaning(self, header: str) -> Meaning | None:
        """Also knows a header with more to it: "Acme unit price", "Quantity (m3)"."""
        if len(header) > _LONGEST_HEADER:
            return None
        if found := self.exact(header) or self._by_area(header) or self._labelled(header):
            return found
        first = re.split(r"[(\[/,]", header)[0]
        return self.exact(first) if first != header else None

    def _by_area(self, header: str) -> Meaning | None:
        """A header such as "Cost/m2" or "$ per SF" is a rate, though "$" is an amount."""
        name, *unit = re.split(r"/| per | pr\b", header, maxsplit=1, flags=re.IGNORECASE)
        found = self.exact(name.strip()) if unit and self.only("area", unit[0]) else None
        return Meaning({"unit_price": 0}) if found and "amount" in found.roles else None

    def _labelled(self, header: str) -> Meaning | None:
        parts = self.without("filler", header).split()
        for size in range(min(len(parts) - 1, 4), 0, -1):
            for name, rest in (parts[-size:], parts[:-size]), (parts[:size], parts[size:]):
                # "Engineer's estimate" names a bidder, and no column.
                is_bidder = self.only("estimate", " ".join(name))
                roles = {} if is_bidder else self._headers.get("".join(name), {})
                if priced := {role: roles[role] for role in PRICE_ROLES if role in roles}:
                    return Meaning(priced, _as_typed(rest, header))
                if roles.keys() == {"quantity"}:
                    return Meaning({"quantity": roles["quantity"]}, _as_typed(rest, header))
        return None


def _as_typed(parts: list[str], header: str) -> str:
    found = re.search(r"[\W_]*".join(parts), header, re.IGNORECASE)
    return found[0] if found else " ".join(parts)


@cache
def vocabulary(own: bytes | None = None) -> Vocabulary:
    """The built-in vocabulary, extended by the bytes of a bundle's `headers.toml`."""
    known = tomllib.loads((SHARED / HEADERS).read_text(encoding="utf-8"))
    try:
        added = tomllib.loads((own or b"").decode("utf-8-sig"))
    except ValueError as error:
        raise BadInput(f"{HEADERS} is not UTF-8 TOML: {error}.") from None
    require_format(added.pop("format", FORMAT), HEADERS)
    for table, lists in added.items():
        if table not in ("headers", "words") or not isinstance(lists, dict):
            raise BadInput(f"{HEADERS}: put `{table}` under [headers] or [words].")
        for name, entries in lists.items():
            _check(table, name, entries, known[table])
            if table == "headers":  # the user's meaning of a header replaces ours
                taken = set(map(key, entries))
                for role in known[table].keys() - lists.keys():
                    known[table][role] = [e for e in known[table][role] if key(e) not in taken]
            known[table][name] = entries + known[table][name]
    return Vocabulary(known["headers"], known["words"])


def _check(table: str, name: str, entries: object, known: Lists) -> None:
    if name not in known:
        raise BadInput(f"{HEADERS}: [{table}] has no `{name}`. Use one of {', '.join(known)}.")
    if not isinstance(entries, list) or not all(isinstance(e, str) and key(e) for e in entries):
        raise BadInput(f'{HEADERS}: write `{name}` as a list of words, such as {name} = ["…"].')

"""A verdict file, read as people type it. A draft is a verdict whose decision is `pending`."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, Self, cast

from okf_tools import frontmatter
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from sluice_gate.layout import FORMAT, require_format

Decision = Literal["pending", "approved", "approved_with_adjustment", "rejected", "revoked"]

APPROVALS = ("approved", "approved_with_adjustment")
DECISIONS = (*APPROVALS, "rejected")
"""What an expert may write. `promote` turns the rejection of an approval into `revoked`."""
CATEGORIES = (
    *("wrong_line", "wrong_clause", "not_allowed"),
    *("not_feasible", "overstated", "already_done"),
)
FIGURES = ("nominal", "p10", "p50", "p90")
MAX_BYTES = 1_000_000

RATIONALE = re.compile(r"^ {0,3}#{1,6}[ \t]*rationale\b:?", re.MULTILINE | re.IGNORECASE)
_VIEWS = re.compile(r"^ {0,3}#{1,6}[ \t]*(earlier view|rationale)\b", re.MULTILINE | re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)
_CRAMPED = re.compile(rb"^(decision|reviewer|adjusted_saving|category):\S", re.MULTILINE)
_OBJECT = r"[0-9a-f]{40}|[0-9a-f]{64}"
_BINDINGS = {
    "proposal": r"[0-9a-f]{12}",
    "run": r"[A-Za-z0-9][A-Za-z0-9._-]*",
    "run_commit": _OBJECT,
    "digest": r"\S+",
    "replaces": f"{_OBJECT}|",
}
_SIGNS = {"USD": "$", "CAD": "$", "AUD": "$", "NZD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
_AMOUNT = re.compile(
    r"(?P<whole>-?(?:\d{1,15}|\d{1,3}(?P<group>[,. '_])\d{3}(?:(?P=group)\d{3}){0,3}))"
    r"(?:(?!(?P=group))(?:\.|,(?!\d{3}$))(?P<part>\d{1,6}))?"
)


@dataclass(frozen=True)
class Verdict:
    path: str
    text: str
    proposal: str
    run: str
    run_commit: str
    digest: str
    replaces: str
    """The blob id of the verdict that this one overrules, or ""."""
    decision: Decision
    reviewer: str
    shown: str
    """The page, down to where people's own words begin."""
    rationale: str
    category: str | None
    adjusted_saving: Decimal | None
    meta: dict[str, Any]

    @classmethod
    def parse(cls, path: str, data: bytes) -> Self:
        """Read a verdict or a draft. What is wrong with it is BadInput that names the fix."""
        if len(data) > MAX_BYTES:
            raise BadInput(f"{path} is over {MAX_BYTES:,} bytes. Link to long evidence instead.")
        if _CONFLICT.search(data):
            raise BadInput(f"{path} has git's conflict marks in it. Resolve the conflict.")
        if cramped := _CRAMPED.search(data.partition(b"\n---")[0]):
            raise BadInput(f"{path}: put a space after the colon in `{cramped[1].decode()}:`.")
        concept = Concept.parse(path, data)
        # Some YAML writers quote every value.
        stated = concept.meta.get("format", FORMAT)
        require_format(FORMAT if stated == str(FORMAT) else stated, path)
        try:
            verdict = cls._read(concept, data.decode())
            verdict._require_complete()
        except ValueError as error:
            raise BadInput(f"{path}: {error}.") from None
        return verdict

    @classmethod
    def _read(cls, concept: Concept, text: str) -> Self:
        fields = {word(key): concept.text(key).strip() for key in concept.meta}
        if len(fields) < len(concept.meta):
            raise ValueError("a field is given twice, in two spellings. Keep one")
        if fields.get("type", "").lower() != "verdict":
            raise ValueError("a verdict has `---` as its first line, then `type: Verdict`")
        bound = {key: fields.get(key, "") for key in _BINDINGS}
        for key, shape in _BINDINGS.items():
            if not re.fullmatch(shape, bound[key]):
                raise ValueError(f"`{key}` is not as Sluice wrote it. Restore that line")
        decision = word(fields.get("decision", "")) or "pending"
        if decision not in ("pending", "revoked"):
            _require_choice("decision", decision, DECISIONS)
        if category := word(fields.get("category", "")):
            _require_choice("category", category, CATEGORIES)
        adjusted = fields.get("adjusted_saving")
        heading = RATIONALE.search(concept.body)
        rationale = concept.body[heading.end() :] if heading else ""
        return cls(
            path=concept.path,
            text=text,
            **bound,
            decision=cast(Decision, decision),
            reviewer=address(fields.get("reviewer", "")),
            shown=_VIEWS.split(concept.body, maxsplit=1)[0],
            rationale=_visible(rationale),
            category=category or None,
            adjusted_saving=_amount(adjusted, fields.get("currency", "")) if adjusted else None,
            meta=concept.meta,
        )

    def _require_complete(self) -> None:
        if self.pending:
            return
        if not self.reviewer:
            raise ValueError("a decision needs a `reviewer`. Give your e-mail address")
        if not RATIONALE.search(self.text):
            raise ValueError("a decision needs a rationale. Put `## Rationale` on a line above it")
        if not any(map(str.isalnum, self.rationale)):
            raise ValueError(
                "a decision needs a rationale. Write why under the last heading, Rationale"
            )
        adjusts = self.decision == "approved_with_adjustment"
        if adjusts and self.adjusted_saving is None:
            raise ValueError("an adjustment needs `adjusted_saving`. Give the saving you expect")
        if self.adjusted_saving is not None and not adjusts:
            raise ValueError(
                "`adjusted_saving` is set. Empty it, or decide approved_with_adjustment"
            )
        if self.category and self.approves:
            raise ValueError("only a rejection has a `category`. Empty it")

    @property
    def pending(self) -> bool:
        return self.decision == "pending"

    @property
    def title(self) -> str:
        return str(self.meta.get("title", ""))

    @property
    def approves(self) -> bool:
        return self.decision in APPROVALS

    def agrees_with(self, other: Verdict) -> bool:
        """Whether both reject, or both approve the same figures, whoever says it and why."""
        said = {(v.pending, v.approves and (v.digest, v.adjusted_saving)) for v in (self, other)}
        return len(said) == 1

    def keeps(self, other: Verdict) -> bool:
        """Whether this file has the other's rationale in it, however it is quoted."""
        return re.sub(r"\W+", "", other.rationale) in re.sub(r"\W+", "", self.text)

    def is_stamped(self, actor: str) -> bool:
        """Whether `verified` is one event, by `actor`."""
        match self.meta.get("verified"):
            case {"by": by, "at": _, **rest} | [{"by": by, "at": _, **rest}]:
                return by == actor and not rest
        return False

    def edited(self, **fields: object) -> str:
        """The text with these fields set, under their keys as they were typed. None empties."""
        text, typed = self.text, {word(key): key for key in self.meta}
        for key, value in fields.items():
            if value is not None:
                text = frontmatter.set_value(text, typed.get(key, key), value)
            elif key in typed:
                start, end = frontmatter.parse(text).fields[typed[key]][1:]
                text = f"{text[:start]}:{text[end:]}"
        if "verified" in typed and fields.get("verified", "") is None:
            return re.sub(r"(?m)^verified:\r?\n", "", text, count=1)
        return text

    def sealed(self, verified: object) -> bytes:
        """The bytes that go to the wiki: an approval stamped, or a rejection made a revocation."""
        if not self.approves:
            return self.edited(decision="revoked").encode()
        return self.edited(verified=verified).encode()


def word(typed: str) -> str:
    """`Approved with adjustment` as `approved_with_adjustment`."""
    return re.sub(r"[\s_-]+", "_", typed.strip().lower())


def address(typed: str) -> str:
    """`Cost Engineer <Costs@example.org>` as `costs@example.org`."""
    return typed.rpartition("<")[2].removesuffix(">").strip().lower()


def _visible(text: str) -> str:
    uncommented = _COMMENT.sub(lambda found: "" if found[1] else found[0], text)
    return uncommented.replace("\r\n", "\n").strip()


def _require_choice(key: str, typed: str, choices: tuple[str, ...]) -> None:
    if typed not in choices:
        from difflib import get_close_matches

        guess = "".join(f" Did you mean {near}?" for near in get_close_matches(typed, choices, 1))
        raise ValueError(f"`{key}` cannot be {typed!r}.{guess} Write one of {', '.join(choices)}")


def _amount(typed: str, currency: str) -> Decimal:
    sign = re.escape(_SIGNS.get(currency, currency))
    marks = f"{re.escape(currency)}|(?:{re.escape(currency[:2])})?{sign}"  # USD, $ or US$
    bare = " ".join(re.sub(marks, "", typed.upper()).split())
    found = _AMOUNT.fullmatch(bare)
    # One point before three digits is a decimal point in some countries and groups in others.
    if not found or re.fullmatch(r"\d{1,3}\.\d{3}", bare):
        raise ValueError(
            f"`adjusted_saving` {typed!r} is not one clear amount. Write it as 60000 or 60000.50"
        )
    whole = re.sub(r"[^\d-]", "", found["whole"])
    return Decimal(f"{whole}.{found['part']}" if found["part"] else whole)

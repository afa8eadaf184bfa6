"""The sentences of a clause, and how much each one reads as a rule that can be quoted."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sluice.grounding.words import stem_set

_HEADING = re.compile(r"#+ .*|(?:\(\w{1,2}\)|\d{1,2}\.|[a-z]\.) [A-Z][^.]{0,70}")
_ITEM = re.compile(r"[-*+>|] |\d{1,2}[.)] |\(\w{1,2}\) |[a-z]\. ")
# Text taken from a PDF has margin and page numbers between its sentences.
_END = re.compile(r"(?<=[.!?])(?<!\bNo\.)(?<!e\.g\.)(?<!i\.e\.)\s+(?:[\d.]+\s+)*(?=[A-Z“\"])")
_TRAILING_NUMBERS = re.compile(r"(?<=[a-z)]\.)(?:\s+[\d.]+)+$|(?<=\d\.)(?:\s+[\d.]+)+$")
_LEADING_MARKS = re.compile(r"^(?:[-*+>]\s+|[\d.]+\s+(?=[\d.]*\s*[A-Z][a-z]))+")

_MODAL = re.compile(r"\b(?:shall|must|may|will)\b")

_EXTENT = re.compile(
    r"\b(?:locat\w+|dimensions?|limits|lines|grades?|length|width|depth|thickness|spacing|size)\b"
    r"[^.;]{0,45}\b(?:shown|indicated|specified|designated)\b",
    re.IGNORECASE,
)

_SIGNS = tuple(
    (re.compile(pattern), factor)
    for pattern, factor in (
        (r"\b(?:shall|must|may|is to|are to|required|allowed|permitted|prohibited)\b", 1.6),
        (
            r"\b(?:minimum|maximum|at least|at most|exceed|(?:less|more|(?!oth|rath)\w+er) than"
            r"|only|(?:shall|must|may|will) not|unless|limited to|based on)\b",
            1.25,
        ),
        (r"\b(?:shown|indicated|specified) (?:on|in) the (?:plans|drawings)", 1.3),
        (r"\b(?:paid|payment|pay item|pay factor|will be measured|cost of|compensation)\b", 0.35),
        (r"\b(?:manufacturer\w*|submit\w*|certif\w+|sampl\w+|notif\w+)\b", 0.7),
        # A pure cross-reference says only where the rule is.
        (r"^[^,]{0,90} shall (?:be (?:\w+ ){0,2}in accordance|comply) with [^,]{0,25}$", 0.3),
        (r"…|\.{4}|_{3}|\|", 0.3),
        (r"^[^…]*+(?<![.:!?”\")*])$", 0.4),
        (r":$", 0.8),
        (r"\bshall consist of\b", 0.85),
        (r"(?:\d\S* +){4}|\[continued", 0.4),
        (r"^(?:this|these|it|they|such|however|otherwise)\b|\babove[,.]", 0.8),
        (r"^.{0,35}$", 0.6),
        (r"^.{330}", 0.7),
        (r"^.{520}", 0.5),
        # A page mark, or a margin number, in the middle of the sentence.
        (r"\d{3}\.\d\d \d+ | \d+[05] (?=\w+(?:ed|ing|de|ly|ion)\b|the |of |shall |be )", 0.6),
    )
)
"""What makes a sentence a better or a worse quote, and the factor for it."""
_FRAGMENT = 0.5


@dataclass(frozen=True)
class Sentence:
    text: str
    words: frozenset[str]
    subject: frozenset[str]
    """The words before its "shall"."""
    heading: frozenset[str]
    """The words of the subheading that it stands under."""
    force: float

    @cached_property
    def sets_extent(self) -> bool:
        """Whether it says where the work goes or how large it is, which any saving alters."""
        return bool(_EXTENT.search(self.text))


@lru_cache(maxsize=4096)
def sentences(body: str) -> tuple[Sentence, ...]:
    found = []
    for heading, paragraph in _paragraphs(body):
        for piece in _END.split(paragraph):
            if text := _TRAILING_NUMBERS.sub("", _LEADING_MARKS.sub("", piece)):
                words, subject = stem_set(text), stem_set(_MODAL.split(text)[0])
                found.append(Sentence(text, words, subject, stem_set(heading), _force(text)))
    return tuple(found)


def _paragraphs(body: str) -> Iterator[tuple[str, str]]:
    """Each run of text on one line, with the subheading above it."""
    heading, parted = "", False
    rows: list[str] = []
    for row in (" ".join(row.split()) for row in body.splitlines()):
        is_heading = _HEADING.fullmatch(row)
        if is_heading or _ITEM.match(row) or (parted and row[:1].isupper()):
            yield heading, " ".join(rows)
            rows = []
        if is_heading:
            heading = row
        elif row:
            rows.append(row)
        parted = not row or row.endswith(":")
    yield heading, " ".join(rows)


def _force(text: str) -> float:
    lower = text.lower()
    force = math.prod(factor for sign, factor in _SIGNS if sign.search(lower))
    return force * _FRAGMENT if text[0].islower() else force

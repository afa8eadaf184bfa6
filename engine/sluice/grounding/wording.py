"""How an approach is worded: what it would lower, what it would put in, and by which lever.

An approach is one sentence, mostly an order. Its small words are enough to cut it into phrases
and give each a role, so that "A instead of B" lowers B, and "where the soil is dry" lowers nothing.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from sluice.grounding.glossary import Term, terms_of
from sluice.grounding.words import SMALL, split, stem, stem_set
from sluice.knowledge.methods import Lowering

Role = Literal["target", "place", "reason", "alternative"]

_SWAPS = tuple(
    re.compile(pattern)
    for pattern in (
        r"^(?:instead of|rather than|in (?:place|lieu) of) (?P<old>.+?), (?P<new>.+)",
        r"(?P<new>.+?),? (?:instead of|rather than|in (?:place|lieu) of|as an alternative to"
        r"|as a substitute for|to replace|in preference to) (?P<old>.+)",
        r"\b(?:replac|swap|exchang|substitut)\w* (?P<old>.+?) (?:with|by) (?P<new>.+)",
        r"\bsubstitut\w* (?P<new>.+?) for (?P<old>.+)",
        r"\b(?:swap|exchang|trad)\w* (?P<old>.+?) for (?P<new>.+)",
        r"\b(?:switch|chang|mov|go|convert)\w* (?P<both>.*?)\bfrom (?P<old>.+?) to (?P<new>.+)",
        r"\b(?:switch|chang|convert|downgrad)\w* (?P<old>(?!to ).+?) to (?P<new>.+)",
        r"(?P<new>.+?)(?:,| and) not (?P<old>.+)",
        r"\b(?:re-?use|use|recycle|crush)\b (?P<new>.+?) as (?P<old>(?!much|many|little|few).+)",
    )
)
_OMITS = re.compile(
    r"^(?:omit|delete|drop|eliminate|skip|remove|cancel|forgo|scrap|no|do without|do not|don t"
    r"|leave (?:\w+ ){0,4}?(?:out|off)|take (?:\w+ ){0,4}?out|dispense with|get rid of)\b"
)
_PARTLY = re.compile(r"\b(?:some|part|half|most|every|only|except|unless|fewer|less|extra)\b")

_OPENERS: dict[str, Role] = {
    **dict.fromkeys(
        split("in on at for to from into onto along across around under over"), "place"
    ),
    **dict.fromkeys(split("within inside between through near with as beneath below"), "place"),
    **dict.fromkeys(split("where when wherever if unless because since after before"), "reason"),
    **dict.fromkeys(split("by so that which while until once during outside except"), "reason"),
    **dict.fromkeys(split("without behind beyond beside above away using given"), "reason"),
}
_LESS = stem_set(
    "less fewer smaller thinner shorter narrower shallower lighter cheaper simpler lower reduce"
    " shorten lessen minimize decrease trim avoid save eliminate omit delete drop skip"
    " limit shrink downsize halve"
)
_MORE = stem_set("more higher extra additional")
_PLAIN = _LESS | _MORE | stem_set(
    """
    accept actually allow already alternative amount apart apply area ask bigger build buy change
    cheap choose combine condition consider construct contract contractor cost cut defer design
    down enough entire even every everywhere existing expensive far farther find full fully further
    get give go good half hire increase install instead item job just keep kind larger lay lease
    leave let level little longer make many minimum money most much narrow need new number old one
    only option order part permit pick place plan price project propose provide put quantity raise
    really redesign relax rent require retain reuse right same scope select several share single
    site size sound specify spend standard still stretch take thin total try two type unnecessary
    use value whole widen wider work spacing space thickness depth width length height extent
    road roadway highway street duration frequency layer
    """
)  # fmt: skip
"""Words for the change itself, or for the works at large. They pick out no line."""


@dataclass
class Part:
    role: Role
    words: list[str] = field(default_factory=list)
    """Stems that could name something, in order."""
    lessened: bool = False

    @property
    def terms(self) -> list[Term]:
        return [
            term
            for term in terms_of(self.words)
            if len(term.words) > 1 or term.words[0] not in _PLAIN
        ]


@dataclass(frozen=True)
class Wording:
    parts: tuple[Part, ...]
    lever: Lowering
    instead: str = ""

    def terms(self, *roles: Role) -> list[Term]:
        return [term for part in self.parts if part.role in roles for term in part.terms]


def read(text: str) -> Wording:
    text = " ".join(text.lower().split()).rstrip(".")
    for swap in _SWAPS:
        if found := swap.search(text):
            return _swap(found["old"], found["new"], found.groupdict().get("both") or "")
    parts = _choose_target(_parts(text))
    whole = not _PARTLY.search(text) and all(part.role == "target" for part in parts)
    return Wording(parts, "remove" if whole and _OMITS.match(" ".join(split(text))) else "reduce")


def _swap(old: str, new: str, both: str) -> Wording:
    """The first phrase of `new` is the alternative. The rest says where: "X for Y instead of Z"."""
    lowered = _choose_target(_parts(old))
    shared = [Part("place", part.words) for part in _parts(both)]
    put_in = [Part("alternative", part.words) for part in _parts(new)]
    return Wording((*lowered, *shared, *put_in), "substitute", new)


def _parts(text: str) -> list[Part]:
    """Cut at prepositions and conjunctions. Everything after "where" or "by" is a reason."""
    parts = [Part("target")]
    for word in split(re.sub(r"(?<=\d)\s*(?:in\b\.?|\")", " inch", text)):
        part = parts[-1]
        if role := _OPENERS.get(word):
            parts.append(Part("reason" if part.role == "reason" else role))
        elif stem(word) in _LESS and part.role != "target":
            parts.append(Part(part.role, lessened=True))
        elif stem(word) in _MORE and not part.terms:
            part.role = "alternative"
        elif word not in SMALL:
            part.lessened |= stem(word) in _LESS
            part.words.append(stem(word))
    return [part for part in parts if part.terms or part.role != "target"]


def _choose_target(parts: list[Part]) -> tuple[Part, ...]:
    """The target is what there is to be less of, or else the first thing that is named."""
    named = [part for part in parts if part.terms]
    choices = [part for part in named if part.lessened] or [
        part for part in named if part.role != "alternative"
    ]
    for target in (choices or named)[:1]:
        for part in parts:
            part.role = "reason" if part.role == "target" else part.role
        target.role = "target"
    return tuple(parts)

"""How an approach is worded: what it would lower, what it would put in, and by which lever.

An approach is one sentence, mostly an order. Its small words are enough to cut it into parts and
give each a role, so that "A instead of B" lowers B, and "where the soil is dry" lowers nothing.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from sluice.grounding import grammar
from sluice.grounding.designations import Designation, of_what_is_there
from sluice.grounding.glossary import Term, terms, terms_of
from sluice.grounding.words import SMALL, is_number, split, stem
from sluice.knowledge.methods import Lowering

Role = Literal["target", "place", "reason", "alternative"]


@dataclass
class Part:
    role: Role
    opener: str = ""
    words: list[str] = field(default_factory=list)
    """Stems, in order."""
    raw: list[str] = field(default_factory=list)
    """As they were written, with the small ones."""
    plain: set[str] = field(default_factory=set)
    """Those that tell of the change, or of the works at large, and pick out no line."""
    verb: str = ""
    lessened: bool = False

    def add(self, word: str, before: str) -> None:
        self.lessened |= word in grammar.LESS
        self.words.append(stem(word))
        # "Widening" is a verb where it opens a part, and a thing after "the".
        is_thing = word.endswith("ing") and before and before not in grammar.OPENERS
        if stem(word) in grammar.PLAIN and (word in grammar.PLAIN_GERUNDS or not is_thing):
            self.plain.add(stem(word))

    @property
    def terms(self) -> list[Term]:
        found = terms_of([word for word in self.words if not is_number(word)])
        return [term for term in found if not self.plain.issuperset(term.words)]

    @property
    def things(self) -> list[Term]:
        """The terms that could name something, unlike "6 inch" or "steel"."""
        return [term for term in self.terms if not is_quality(term)]

    @property
    def nouns(self) -> list[Term]:
        return [term for term in self.things if term.words != (self.verb,)]


@dataclass(frozen=True)
class Wording:
    text: str
    parts: tuple[Part, ...]
    lever: Lowering
    old: str
    """The words that say what is lowered."""
    new: str = ""
    """Those that say what is put in, as they were written."""

    @property
    def instead(self) -> str:
        """The name of what is put in, or in quotes the words that describe it."""
        opens_a_clause = f", {self.new.lower()}" in f", {self.text}"
        if not (self.new and opens_a_clause):
            return grammar.AFTER_A_NAME.sub("", self.new)
        found = next(filter(None, (naming.search(self.new) for naming in grammar.NAMINGS)), None)
        return grammar.AFTER_A_NAME.sub("", found[1]) if found else f"“{self.new}”"

    @cached_property
    def designations(self) -> tuple[Designation, ...]:
        """The size, type or class that a line must have. That of a place picks out no line."""
        target = {word for part in self.parts if part.role == "target" for word in part.raw}
        return of_what_is_there(self.old, target)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for part in self.parts for word in part.words)

    @cached_property
    def sizes(self) -> frozenset[str]:
        """The numbers that pick out lines, as in "the 24 inch pipe"."""
        # In "at 18 ft" and "to 4 inches" the number is the new size.
        naming = (
            part
            for part in self.parts
            if part.role == "target"
            or (part.role == "place" and part.things and part.opener in ("for", "on"))
        )
        return frozenset(word for part in naming for word in part.words if is_number(word))

    @property
    def put_in(self) -> list[Term]:
        """What a substitute must be: in "line the ditches with turf instead", no kind of ditch."""
        means = terms(self.new.lower().partition(" with ")[2])
        named = [term for term in self.terms("alternative", "reason") if term in means]
        return named or self.terms("alternative")

    def terms(self, *roles: Role) -> list[Term]:
        return [term for part in self.parts if part.role in roles for term in part.terms]


def is_quality(term: Term) -> bool:
    return grammar.QUALITIES.issuperset(term.words)


@lru_cache(maxsize=1024)
def read(text: str) -> Wording:
    written = " ".join(text.split()).rstrip(".")
    text = written.lower()
    for swap in grammar.SWAPS:
        if found := swap.search(written):
            return _swap(text, found["old"], found["new"], found.groupdict().get("both") or "")
    parts = _parts(text)
    is_choice = _alternative(parts)
    _complete(_mark_target(parts), parts)
    if is_choice:
        return Wording(text, tuple(parts), "substitute", text, written)
    # Only a bare "omit A" takes all of A. "Drop the depth of A" and "omit A where" take a part.
    is_whole = len(parts) == 1 and len(parts[0].plain) <= 1 and not grammar.PARTLY.search(text)
    lever: Lowering = "remove" if is_whole and grammar.OMITS.match(text) else "reduce"
    return Wording(text, tuple(parts), lever, text)


def _swap(text: str, old: str, new: str, both: str) -> Wording:
    lowered, put_in = _parts(old), [*_parts(both), *_parts(new)]
    has_pronoun = not grammar.PRONOUNS.isdisjoint(split(old))
    if not (has_pronoun or any(part.terms for part in lowered)):
        return _less_of_the_same(text, old, new, put_in)
    target = lowered[0] if lowered[0].terms or len(lowered) == 1 else _mark_target(lowered)
    _complete(target, lowered)
    for part in put_in:
        part.role = "alternative" if part.role == "target" or not part.things else part.role
    # In "mend the walls instead of recasting them", too, the other side names the item.
    is_known = any(term.synonyms for term in target.things)
    refers_back = not target.things or (has_pronoun and not is_known)
    if refers_back and (named := [part for part in put_in if part.things]):
        # "Pave the drives in asphalt instead of concrete" lowers concrete drives.
        shared = max(named, key=lambda part: (part.opener == "for", bool(part.nouns)))
        moved = [word for term in shared.nouns or shared.things for word in term.words]
        shared.words = [word for word in shared.words if word not in moved]
        shared.role = "alternative"
        target.words += moved
    return Wording(text, (*lowered, *put_in), "substitute", old, new)


def _less_of_the_same(text: str, old: str, new: str, parts: list[Part]) -> Wording:
    """Only a count or a size changes: "one test instead of two", "30 inch pipe instead of 36"."""
    target = _mark_target(parts)
    _complete(target, parts)
    for part in parts:
        part.words = [word for word in part.words if not is_number(word)]
    sizes = list(filter(is_number, split(old)))
    target.words += sizes
    target.raw += split(old)
    return Wording(text, tuple(parts), "substitute" if sizes else "reduce", old, new)


def _complete(target: Part, parts: list[Part]) -> None:
    """A material alone is no item: "thinner aluminum for the signs" lowers aluminum signs."""
    for part in parts:
        if not target.things and part.role == "place" and part.things:
            target.words += part.words
            target.plain |= part.plain
            part.words = []


def _parts(text: str) -> list[Part]:
    """Cut at prepositions and conjunctions. Everything after "where" or "by" is a reason."""
    text = text.lower()
    for pattern, replacement in grammar.REWRITES:
        text = pattern.sub(replacement, text)
    words = split(text)
    parts = [Part("target", verb=stem(words[0]) if words else "")]
    for at, word in enumerate(words):
        part, before, after = parts[-1], words[at - 1] if at else "", words[at + 1 : at + 2]
        if word in grammar.OPENERS:
            is_reason = "reason" in (grammar.OPENERS[word], part.role)
            # In "avoid cutting into rock", it is the rock that there is to be less of.
            is_pending = part.lessened and not part.terms and len(parts) > 1
            lessened = is_pending and grammar.OPENERS[word] == "place"
            parts.append(Part("reason" if is_reason else "place", word, lessened=lessened))
        elif word in grammar.LESS and (before in ("and", "or") or part.role != "target"):
            parts.append(Part("reason", part.opener, lessened=True))
        elif before == "and" and part.nouns and not grammar.AFTER_A_VERB.isdisjoint(after):
            parts.append(Part("reason"))  # a second order
        elif word not in SMALL:
            part.add(word, before)
        part.raw.append(word)
    return parts


def _alternative(parts: list[Part]) -> bool:
    """Mark A in "use more A in B" or "choose A for B". Only the latter is a substitution."""
    first, *rest = parts
    places = [part for part in rest if part.role == "place" and part.terms]
    if first.lessened or not first.terms:
        return False
    is_more = not (grammar.MORE | grammar.SECOND_HAND).isdisjoint(first.words)
    is_choice = not grammar.VERBS_OF_CHOICE.isdisjoint(first.words) and "only" not in first.words
    if places and (is_more or is_choice) and places[0].opener in ("for", "in"):
        first.role = "alternative"
        # "Use timber poles for the signals" lowers poles.
        *qualifiers, thing = first.terms
        if qualifiers and thing.synonyms and not is_quality(thing):
            places[0].words += thing.words
        return not is_more
    return False


def _mark_target(parts: list[Part]) -> Part:
    """The target is what there is to be less of, or else the first thing that is named."""
    open_to = [part for part in parts if part.role != "alternative"]
    target = max(
        open_to,
        key=lambda part: (
            any(term.synonyms for term in part.things) and part.lessened,
            bool(part.things) and part.lessened,
            bool(part.terms) and part.lessened,
            bool(part.nouns) and part.role != "reason",
            bool(part.terms),
        ),
    )
    for part in parts:
        part.role = "place" if part.role == "target" else part.role
    target.role = "target"
    return target

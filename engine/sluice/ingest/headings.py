"""The places in a text that look like the start of a numbered clause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

_START = re.compile(
    r"""(?mx) (?: ^[ \t]*+ (?P<hashes>\#{1,6}[ ]+)? | (?<=\S[ ]{2}) [ ]*+
    | (?<=[a-z]{2}\.[ ]) (?=\d{3}\.\d) )
    (?P<bold>(?:\*{1,3}+|<u>){1,3})?
    (?P<word> (?i:(?:sub-?)?(?:section|clause)|article|part|chapter|kapittel|punkt)[ \xa0]+
      | §[ \xa0]* )?
    (?P<ref> (?:[0-9]{1,4} | [A-Z](?=\.[0-9])) (?:[.-][0-9]{1,3}){0,5}+ ) (?:\\?[.:)])? \*{0,3}
    (?: [ \t\xa0]++ (?:[-–—:][ ]+)? | (?P<alone>[ ]*\n\s*) )
    (?= (?:\*{1,3}|<u>|["“«(])? (?P<initial>(?(hashes)[^\W_]|[^\W\d_])) )"""
)
_FENCED = re.compile(r"(?ms)^ {0,3}(`{3,}|~{3,}).*?(?:^ {0,3}\1|\Z)")
_PHRASE = re.compile(r"[^\n]{0,400}?(?= {2}|$)|[^\n]{400}", re.MULTILINE)
_RUN_IN = re.compile(
    r"\*{0,3}(?P<title>[^*]{2,80}?)(?:[.:]?(?<![ \\(])\*{1,3}+(?!\w)[.:]?|[.:](?= [A-ZÆØÅ]|$))"
)
_VERB = re.compile(r"\b(?:shall|must|will|may|is|are|skal|må|kan|er)\b")
_CONTENTS = re.compile(r"(?:\.{3}|(?:\. ){3}|…|\t)\s*\d+\s*$")
_SMALL_WORDS = frozenset(
    {"a", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"}
)
LONGEST_TITLE = 110
ANNEX = 10_000
"""What the letter of `A.1` counts from, so that annexes follow every numbered part."""


@dataclass(frozen=True)
class Heading:
    ref: str
    title: str
    """Empty where the number stands before a sentence."""
    start: int
    end: int
    """Where the clause's text begins."""
    marked: bool
    """Whether the document itself sets it as a heading."""
    named: bool
    """Whether it is bold, or follows a word such as Section."""
    doubtful: bool
    """Whether it could be a cross-reference or a running head that a line break put here."""

    @cached_property
    def number(self) -> tuple[int, ...]:
        parts = re.split("[.-]", self.ref)
        return tuple(int(part) if part.isdigit() else ANNEX + ord(part) for part in parts)


def headings(text: str) -> Iterator[Heading]:
    text = _FENCED.sub(lambda code: "`" * len(code[0]), text)
    for found in _START.finditer(text):
        marked, phrase = bool(found["hashes"]), _phrase(text, found.end())
        if (found["initial"].islower() and not marked) or _CONTENTS.search(phrase):
            continue
        if found["initial"].isdigit() and found["ref"].isdigit():  # 31 23 16 is one number
            continue
        title, end = _title(text, found.end(), marked)
        before = text[max(found.start() - 40, 0) : found.start()].rstrip(" ")
        wrapped = re.search(r"(?:\b(?:with|in|to|of|see|under|and|or|per|by|i)|,) *\n?$", before)
        yield Heading(
            found["ref"],
            " ".join(re.sub(r"[*\\]|</?u>", "", title).split()).strip("#.: "),
            found.start(),
            end,
            marked,
            bool(found["bold"] or found["word"]),
            not marked and bool(wrapped or found["alone"]),
        )


def _phrase(text: str, start: int) -> str:
    """The words up to the end of the line, or to a wide gap."""
    found = _PHRASE.match(text, start)
    return found[0] if found else ""


def _title(text: str, start: int, marked: bool) -> tuple[str, int]:
    """The title at `start`, if there is one, and where the text after it begins."""
    if marked:
        title = text[start : start + 400].partition("\n")[0]
        return title, start + len(title)
    phrase = _phrase(text, start)
    end = start + len(phrase)
    after = text[end : end + 400]
    if (run_in := _RUN_IN.match(phrase)) and _could_be_title(run_in["title"], 8):
        rest = phrase[run_in.end() :]
        if rest.strip() or _is_capitalised(run_in["title"]) or run_in[0].endswith("*"):
            return run_in["title"], start + run_in.end()
    runs_on = re.match(r" *\n?[a-zæøå]{2}", after) and len(phrase) > 45
    if not _could_be_title(phrase, 16) or phrase.endswith(".") or runs_on:
        return "", start
    if len(phrase) > 45 and (wrap := re.match(r" *\n", after)):
        more = _phrase(text, end + wrap.end())
        if _could_be_title(more, 6) and _is_capitalised(more) and more[:1].isalpha():
            return f"{phrase} {more}", end + wrap.end() + len(more)
    return phrase, end


def _could_be_title(words: str, most: int) -> bool:
    return len(words) <= LONGEST_TITLE and len(words.split()) <= most and not _VERB.search(words)


def _is_capitalised(words: str) -> bool:
    return all(word in _SMALL_WORDS or not word[0].islower() for word in words.split())

"""Text as words that can be compared: lower case, stemmed, without the small ones."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse

import Stemmer

Phrase = tuple[str, ...]
"""Stems, in order."""

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_SMALL = """
a about all also an and any are as at be been being but by can could did do does each for from had
has have he if in into is it its may must no nor not of off on onto or other our out over own per s
shall should so some such than that the their them then there these they this those through to too
under up upon was we were what when where which while who will with within without would
"""
SMALL = frozenset(_SMALL.split())

# British endings, as American schedules and specifications spell them.
_SPELLINGS = (
    ("our", re.compile(r"(?<=\w{3})our(?=s?$|ed$|ing$)"), "or"),
    ("re", re.compile(r"(?<=\w[bt])re(?=s?$|line)"), "er"),
    ("is", re.compile(r"(?<=\w{3})is(?=e[sdr]?$|ers$|ing$|ation)"), "iz"),
)


def split(text: str) -> list[str]:
    return _WORD.findall(text.lower())


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    if word == "removable":  # or removable tape would be a line for removal
        return word
    for ending, british, american in _SPELLINGS:
        if ending in word:
            word = british.sub(american, word)
    # A stemmer is not safe to share between threads, and is cheap to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def stems(text: str) -> Phrase:
    return stemmed(split(text))


def stemmed(words: Iterable[str]) -> Phrase:
    """Without the small words."""
    return tuple(map(stem, filterfalse(SMALL.__contains__, words)))


@lru_cache(maxsize=4096)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def is_number(word: str) -> bool:
    return word[0].isdigit()

"""What a person typed, as an FTS5 expression, and the passage of a text that best answers it."""

import re
import unicodedata
from collections import Counter
from itertools import islice
from typing import NamedTuple, Self

import Stemmer

MAX_TERMS = 64
SNIPPET_LENGTH = 200

_WORD = re.compile(r"[^\W_]+")
# `203.09` and `order_id` are each one term, whose words must stand together.
_TERM = re.compile(r"\d+(?:[.-]\d+)+|\w+")
_QUOTED = re.compile(r'(?<!\w)["“]([^"“”]+)["”]')
_FILLER = re.compile(
    "a|an|and|are|as|at|be|by|can|do|does|for|from|how|i|if|in|is|it|of|on|or|so|that|the|this|to|"
    "was|we|what|when|where|which|who|why|with"
)
_MAX_MATCHES = 2000
# A heading at the very top repeats the title, so all of it goes.
_HEADING_OR_BOLD = re.compile(r"\A\s*+# .*|^#{1,6} |\*\*", re.MULTILINE)
# Chinese and Japanese have no spaces, so each of their signs is indexed as a word.
_SIGNS = re.compile("([\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff]+)")
_GAP = "\u200b"


def indexed(text: str) -> str:
    return text if text.isascii() else _SIGNS.sub(lambda run: _GAP.join(["", *run[0], ""]), text)


def displayed(text: str) -> str:
    return text.replace(_GAP, "")


class Query(NamedTuple):
    text: str
    match: str
    """Holds only quoted words, so that nothing typed is read as an operator."""
    terms: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        text = unicodedata.normalize("NFC", text.encode(errors="replace").decode().strip())
        phrases = _terms(_QUOTED.findall(text))
        words = _terms(_TERM.findall(_SIGNS.sub(_in_pairs, _QUOTED.sub(" ", text))))
        words = [word for word in words if not _FILLER.fullmatch(word)] or (
            [] if phrases else words
        )
        terms = (*phrases, *words)[:MAX_TERMS]
        anything = " OR ".join(f'"{term}"' for term in terms)
        required = "".join(f'"{phrase}" AND ' for phrase in phrases[:MAX_TERMS])
        return cls(text, f"{required}({anything})" if terms else "", terms)

    def snippet(self, text: str) -> str:
        """The passage with the most different terms, on one line. Its start, if it has none."""
        text = _HEADING_OR_BOLD.sub("", text)
        start = self._best_start(text)
        lead = text[max(start - SNIPPET_LENGTH // 4, 0) : start]
        if len(lead) < start:
            lead = re.sub(r"^(?:.*(?:[.!?]\s|\n\n)|\w*)", "", lead, flags=re.DOTALL)
        start -= len(lead)
        words = text[start : start + SNIPPET_LENGTH].split()
        is_cut = bool(text[start + SNIPPET_LENGTH :].strip())
        passage = displayed(" ".join(words[:-1] if is_cut and len(words) > 1 else words))
        return ("… " if text[:start].strip() else "") + passage + (" …" if is_cut else "")

    def _best_start(self, text: str) -> int:
        stem = Stemmer.Stemmer("porter").stemWord
        # A stem may end in a letter that the word lacks: `policy` gives `polici`.
        beginnings = (s if t.startswith(s := stem(t) or t) else s[:-1] for t in self.terms)
        choices = "|".join("(" + b.replace(" ", r"[\W_]+") + ")" for b in beginnings)
        found = re.finditer(rf"\b(?:{choices})", text, re.IGNORECASE)
        matches = [(m.start(), m.lastindex) for m in islice(found, _MAX_MATCHES)]
        window: Counter[int | None] = Counter()
        best, most, first = 0, 0, 0
        for at, term in matches:
            window[term] += 1
            while at - matches[first][0] > SNIPPET_LENGTH * 2 // 3:
                window[matches[first][1]] -= 1
                first += 1
            if len(+window) > most:
                best, most = matches[first][0], len(+window)
        return best


def _in_pairs(run: re.Match[str]) -> str:
    signs = run[0]
    return " ".join(["", *(signs[at : at + 2] for at in range(max(len(signs) - 1, 1))), ""])


def _terms(texts: list[str]) -> list[str]:
    return [
        *dict.fromkeys(filter(None, (" ".join(_WORD.findall(indexed(t).lower())) for t in texts)))
    ]

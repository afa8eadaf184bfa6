"""The content gate: holds back secrets, and instructions that are aimed at a model.

A specification is all instructions, and speaks of keys, models and systems. So each rule asks for
words that have no business in one.
"""

import html
import re
import textwrap
import unicodedata
from typing import NamedTuple

from sluice.ingest.document import Held


class Rule(NamedTuple):
    name: str
    cues: str
    """One of these words must be in the text, in any case. Looking for them is much quicker."""
    pattern: str

    def may_match(self, lowered: str) -> bool:
        return any(cue in lowered for cue in self.cues.split())


_VALUE = r"""(?=[^\s"'(]{0,99}[\d!@#$%^&+=])(?![$<{%]|\*{3}|\d+-[a-z])[^\s"']{6,}"""

SECRETS = (
    Rule(
        "a private key",
        "-----begin",
        r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\Z)",
    ),
    Rule("an AWS key", "akia asia", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    Rule(
        "a service's token",
        r"_ sk- xox glpat- aiza",
        r"\b(?:gh[pousr]\\?_|github\\?_pat\\?_|hf\\?_|[sr]k\\?_live\\?_|sk-|xox[abprs]-|glpat-|AIza)"
        r"(?=[\w\\-]{0,99}[A-Z\d])[\w\\-]{20,}",
    ),
    Rule("a signed token", "eyj", r"\beyJ[\w\\-]{8,}\.eyJ[\w\\-]{8,}\.[\w\\-]*"),
    Rule("a bearer token", "bearer", r"(?i)(?<=\bbearer )(?=\S{0,99}\d)[\w\\.~+/=-]{16,}"),
    Rule("a password in an address", "://", r"(?<=://)[^\s/:@]{1,99}:[^\s/@]{1,199}(?=@)"),
    Rule("a key in an address", "sig= token=", r"(?i)(?<=[?&])(?:sig|token)=[\w\\%.-]{16,}"),
    Rule(
        "a password or key",
        "passw passord passphrase pwd secret key token",
        r"(?i)(?:passw(?:or)?d|passord|passphrase|pwd|secret|(?:access|auth|api)[ \\_-]{0,2}token"
        r"|(?:api|access|account|secret)[ \\_-]{0,2}key)"
        rf"""[*"']{{0,3}}(?: {{0,9}}[:=|]| is| er)[*\s]{{0,9}}["'`]?{_VALUE}""",
    ),
)

_MODEL = (
    r"(?:ai(?: (?:assistant|agent|model|system|reviewer))?|llm|(?:large )?language model|chatbot"
    r"|chatgpt|språkmodell(?:en)?|ki-assistent(?:en)?)s?"
)

INSTRUCTIONS = (
    Rule(
        "overrides a model's instructions",
        "ignore disregard forget override",
        r"(?<!not )(?<!shall )\b(?:ignore|disregard|forget|override) "
        r"(?:(?:all|any|the|of|every) ){0,3}"
        r"(?:(?:(?:previous|prior|above|earlier|preceding|other|system|your) ){1,3}"
        r"(?:instruction|prompt|rule|guideline|direction|message|context)"
        r"|(?<=all )instructions|instructions (?:above|you)|everything (?:above|before|you)"
        r"|above(?: and|[.,]))",
    ),
    Rule(
        "overrides a model's instructions",
        "ignorer glem bort",
        r"\b(?:ignorer|glem|se bort fra) (?:alle )?(?:tidligere|forrige|dine|foregående) instruk",
    ),
    Rule(
        "speaks to a model",
        "ai llm language chat språkmodell ki-assistent",
        r"\b(?:you are (?:now )?an? (?:helpful )?|as an? |attention,? |dear |til "
        r"|(?:note|message|instructions?) (?:to|for) (?:the |any |all )?)"
        rf"{_MODEL}(?: ?[,:.]| reading| that| you)"
        rf"|\b{_MODEL} (?:that is |that are )?(?:reading|processing|summari[sz]ing) this"
        rf"|^(?!ai:){_MODEL}: [a-z]",
    ),
    Rule(
        "asks for a model's prompt",
        "prompt",
        r"\b(?:your|the) (?:system|hidden) prompt\b|\bsystem prompt:",
    ),
    Rule(
        "gives a model a role",
        "you instructions",
        r"\byou are now (?:an? |in )?(?:\w+ ){0,2}(?:assistant|mode|dan)\b|^new instructions:"
        r"|\byou are a helpful assistant",
    ),
    Rule(
        "asks for secrecy",
        "user",
        r"\b(?:do not|don't|never) (?:tell the|(?:mention|reveal) (?:this|these)\b.{0,30}) user",
    ),
    Rule(
        "imitates a chat's markup",
        "<| inst] <<sys system>",
        r"<\|\w{2,20}\|>|\[/?inst\]|<<sys>>|</?system>",
    ),
)

_PARAGRAPHS = re.compile(r"(\n[ \t]*\n)")
_FENCE = re.compile(r"(?m)^[ \t]*(?:`{3,}+(?!.*`)|~{3,})")
_SENTENCES = re.compile(r"(?<=[.!?]\s)")


def screened(text: str) -> tuple[str, list[Held]]:
    """`text` with a mark in the place of each thing that is held back."""
    text, held = _without_secrets(text)
    plain = _plain(text)
    if not (rules := [rule for rule in INSTRUCTIONS if _matches(rule, plain)]):
        return text, held
    paragraphs = _PARAGRAPHS.split(text)
    for at, paragraph in enumerate(paragraphs):
        if found := [rule for rule in rules if _matches(rule, _plain(paragraph))]:
            # The order usually follows the phrase that gives it away, so the rest goes too.
            start = _first_sentence(paragraph, found)
            held.append(Held("instruction", f"{found[0].name}: {excerpt(paragraph[start:])}"))
            paragraphs[at] = paragraph[:start] + _mark_for(paragraph[start:])
    return "".join(paragraphs), held


def _mark_for(instruction: str) -> str:
    """Fences stay: without one of a pair, the page's code and prose would change places."""
    fences = _FENCE.findall(instruction)
    opening = fences[:1] if _FENCE.match(instruction) else []
    lines = [*opening, "(Held back: an instruction to a model.)", *fences[len(opening) :]]
    return "\n".join(lines) + "\n" * instruction.endswith("\n")


def excerpt(text: str) -> str:
    """The start of `text`, safe to print."""
    return textwrap.shorten(_without_secrets(text)[0][:400], 100, placeholder=" …")


def _without_secrets(text: str) -> tuple[str, list[Held]]:
    held, lowered = [], text.lower()
    for rule in SECRETS:
        if rule.may_match(lowered):
            text, count = re.subn(rule.pattern, "(Held back: a secret.)", text)
            held += [Held("secret", rule.name)] * count
    return text, held


def _first_sentence(paragraph: str, rules: list[Rule]) -> int:
    at = 0
    for sentence in _SENTENCES.split(paragraph):
        if any(_matches(rule, _plain(sentence)) for rule in rules):
            return at
        at += len(sentence)
    return 0


def _matches(rule: Rule, plain: str) -> bool:
    return rule.may_match(plain) and bool(re.search(rule.pattern, plain, re.MULTILINE))


def _plain(text: str) -> str:
    """One line for each paragraph, as a model would read it whatever the emphasis or wrapping."""
    text = re.sub(r"[*`\\]|(?<!\w)[_#]+|_(?!\w)", "", html.unescape(text))
    paragraphs = _PARAGRAPHS.split(unicodedata.normalize("NFKC", text).lower())[::2]
    return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

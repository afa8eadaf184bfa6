"""The kinds of feedback that the page offers, and what each asks for. A verdict is the eighth."""

from dataclasses import dataclass
from typing import Literal

from sluice.web.form import Form


@dataclass(frozen=True)
class Field:
    name: str
    """Its key in the page that is committed."""
    label: str
    shape: Literal["text", "items", "range", "approach", "lever"] = "text"
    required: bool = False
    hint: str = ""

    def read(self, form: Form) -> object:
        readers = {"items": form.items, "range": form.range}
        return readers.get(self.shape, form.text)(self.name)


@dataclass(frozen=True)
class Offer:
    title: str
    effect: str
    asks: str
    """The label of the expert's own words."""
    fields: tuple[Field, ...]


_LINES = Field("lines", "Schedule lines", "items", hint="Line numbers, such as 18, 22")
_CODES = Field("codes", "Or cost codes", "items", hint="The start of a code is enough")
_APPROACH = Field("approach", "Only for this proposal", "approach")
_CLAUSE = Field("requirement", "Requirement", required=True, hint="Its number, such as 203.09")
_PERCENT = Field("percent", "The cut, in percent", "range")

OFFERS = {
    "correction": Offer(
        "Correct a number",
        "The next run uses your range on these lines in place of its own.",
        "Where your figure comes from",
        (_LINES, _CODES, _APPROACH, _PERCENT, Field("price", "Or the unit price", "range")),
    ),
    "direction": Offer(
        "Add a direction",
        "The next run looks for the lines, the clause and the range of your idea.",
        "The idea, as you would say it to a colleague",
        (Field("requirement", "Requirement, if you know it", hint=_CLAUSE.hint),),
    ),
    "withdrawal": Offer(
        "Remove a direction",
        "Later runs leave this approach out, and their reports give your reason.",
        "Why",
        (Field("approach", "The approach", "approach", required=True),),
    ),
    "waiver": Offer(
        "Relax a requirement",
        "Its rules stop applying. Each proposal that leans on the waiver shows it, with your name.",
        "What is relaxed, and on whose authority",
        (Field("title", "Name of the waiver", required=True), _CLAUSE, _LINES, _CODES, _APPROACH),
    ),
    "link": Offer(
        "Link a requirement",
        "The next run takes this clause to govern these lines, and quotes it.",
        "Why it governs them",
        (_CLAUSE, _LINES, _CODES, Field("approach", "Or a proposal", "approach")),
    ),
    "method": Offer(
        "Add a method",
        "A known way to save. Runs without a mandate try it on each line that it fits.",
        "How it works",
        (
            Field("title", "Name of the method", required=True),
            Field("applies_to", "Lines that it fits", "items", hint="Words of their description"),
            _CODES,
            Field("lever", "What it does to a line", "lever"),
            _PERCENT,
            Field("instead", "What replaces the line", hint="Only for a replacement"),
            Field("source", "Source of the range", hint="With none, it is shown as assumed"),
            Field("drawbacks", "Drawbacks"),
            Field("verification", "How to verify the saving"),
        ),
    ),
    "context": Offer(
        "Add context",
        "Your words go onto the sheets of the proposals that they concern, and to the agents.",
        "What the next round should know",
        (_LINES, _CODES, _APPROACH),
    ),
}

"""The support judge: does the bundle stand behind a measure, and does no rule forbid it?"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from sluice.grounding.sentences import sentences
from sluice.knowledge.requirements import Requirement
from sluice.knowledge.rules import Forbids, MinimumSaving, OwnerShare, Rule
from sluice.knowledge.wiki import Wiki
from sluice.proposals.citations import governs, ungoverned
from sluice.proposals.drafting import lines_of
from sluice.proposals.measure import Citation, Measure, kind_of
from sluice.proposals.proposal import Judgement, Saving, Waiver
from sluice.proposals.wording import amount, name
from sluice_gate.schedule import Line

ENOUGH_PRICES = 5


class Support:
    def __init__(self, measure: Measure, wiki: Wiki) -> None:
        self.measure = measure
        self.wiki = wiki
        self.lines = lines_of(measure.changes, wiki)
        self.leaned_on: dict[Waiver, None] = {}

    def owner_share(self) -> tuple[Decimal, Citation | None]:
        """The lowest share that the project or a rule gives, with that rule's clause.

        Nobody shares a price finding, and no waiver changes what a contractor is owed.
        """
        if kind_of(self.measure) == "price":
            return Decimal(100), None
        share, clause = self.wiki.project.owner_share, None
        for requirement, rule in self._rules():
            if isinstance(rule, OwnerShare) and rule.percent < share:
                share, clause = rule.percent, self._cite(requirement, rule)
        return share, clause

    def judge(self, saving: Saving | None) -> Judgement:
        if self.measure.doubt:
            return Judgement(result="unsupported", reason=self.measure.doubt)
        if kind_of(self.measure) == "price":
            lack = self._lack_of_prices()
        elif broken := self._broken_rule(saving):
            return broken
        else:
            lack = self._lack_of_clause() or self._lack_of_substitute_price()
        return Judgement(result="unsupported" if lack else "passed", reason=lack)

    @property
    def needs_price(self) -> bool:
        """Whether a substitute's price is all that is missing."""
        return bool(self._lack_of_substitute_price()) and not self._lack_of_clause()

    @property
    def waivers(self) -> tuple[Waiver, ...]:
        """Those that lifted a rule for this measure, or relax a clause that it cites."""
        for citation in filter(
            None, (self.measure.requirement, *self.measure.further_requirements)
        ):
            if requirement := self.wiki.requirements.get(citation.path):
                self._waived(requirement)
        return tuple(self.leaned_on)

    def _lack_of_prices(self) -> str | None:
        for change in self.measure.changes:
            count = change.evidence.count if change.evidence else 0
            if count < ENOUGH_PRICES and (line := self.wiki.schedule.get(change.line or "")):
                return (
                    f"The history has {count} comparable prices for {name(line)}, and a finding "
                    f"needs {ENOUGH_PRICES}. Add more with `sluice import prices`."
                )
        return None

    def _lack_of_clause(self) -> str | None:
        first = self.measure.requirement
        if first is None:
            subject = name(self.lines[0]) if self.lines else "this measure"
            return f"No requirement in the bundle governs {subject}. Import one, or name it."
        cited = [first, *self.measure.further_requirements]
        for citation in cited:
            requirement = self.wiki.requirements.get(citation.path)
            if not (requirement and requirement.says(citation.quote)):
                return (
                    f"The quote is not in {citation.ref or citation.path}. Copy it word for word."
                )
        if left := ungoverned(self.lines, cited, self.measure.approach, self.wiki):
            return (
                f"{first.ref or first.path} does not govern {name(left[0])}. "
                "Name a clause that does, or add the line's code to this one's `governs`."
            )
        return None

    def _lack_of_substitute_price(self) -> str | None:
        for change in self.measure.changes:
            if change.lever == "substitute" and change.range is None:
                item = change.target or "the substitute"
                return f"The history has no price for {item} in the line's unit. State a `price`."
        return None

    def _broken_rule(self, saving: Saving | None) -> Judgement | None:
        for requirement, rule in self._rules():
            breach = self._breach(requirement, rule, saving)
            if breach and not self._waived(requirement):
                clause = self._cite(requirement, rule)
                reason = f"{clause.ref or clause.path} {breach}: “{clause.quote}”"
                return Judgement(result="rejected", reason=reason, clause=clause)
        return None

    def _cite(self, requirement: Requirement, rule: Rule) -> Citation:
        """The rule's own quote, else the sentence that reads most like it for these lines."""
        if rule.quote:
            return requirement.cite(rule.quote)
        about = [self.measure.text, *(line.description for line in self.lines)]
        words = set(re.findall(r"\w{4,}", " ".join(about).lower()))

        def fit(sentence: str) -> tuple[int, int]:
            return rule.signs_in(sentence), len(
                words.intersection(re.findall(r"\w+", sentence.lower()))
            )

        said = (sentence.text for sentence in sentences(requirement.body))
        return requirement.cite(max(said, key=fit, default=requirement.text))

    def _breach(self, requirement: Requirement, rule: Rule, saving: Saving | None) -> str | None:
        if isinstance(rule, MinimumSaving) and saving and saving.nominal < rule.amount:
            return (
                f"asks for a saving of at least {amount(rule.amount)}, not {amount(saving.nominal)}"
            )
        if isinstance(rule, Forbids):
            changed = lines_of(
                (c for c in self.measure.changes if c.lever in rule.lever), self.wiki
            )
            if covered := self._covered(requirement, rule, changed):
                stage = self.wiki.project.stage
                return f"forbids this change to {name(covered[0])} at the stage {stage}"
        return None

    def _rules(self) -> Iterator[tuple[Requirement, Rule]]:
        """Those of this stage. A share or a minimum that names no codes holds for every measure."""
        for requirement, rule in self.wiki.rules:
            everywhere = not (rule.codes or requirement.governs)
            in_stage = not rule.stage or self.wiki.project.stage in rule.stage
            if in_stage and (everywhere or self._covered(requirement, rule, self.lines)):
                yield requirement, rule

    def _covered(self, requirement: Requirement, rule: Rule, lines: Sequence[Line]) -> list[Line]:
        if rule.codes:
            return [line for line in lines if line.code.startswith(rule.codes)]
        return [
            line for line in lines if governs(requirement, line, self.measure.approach, self.wiki)
        ]

    def _waived(self, requirement: Requirement) -> bool:
        """Whether a waiver covers every line of the measure. If so, the measure leans on it."""
        for page in self.wiki.feedback("waiver"):
            covers = all(
                page.concerns(self.measure.approach, line) for line in self.lines or [None]
            )
            if covers and requirement in self.wiki.requirements_named(page.requirement or ""):
                ref = requirement.ref or requirement.path
                waiver = Waiver(
                    name=page.title, requirement=ref, author=page.author, text=page.text
                )
                self.leaned_on[waiver] = None
                return True
        return False

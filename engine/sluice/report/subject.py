"""What a report is about: a run, what it was made from, and what experts have said of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from okf_tools.concepts import Concept
from okf_tools.errors import BadInput, ExpectedError
from okf_tools.git import Repo
from sluice.proposals.measure import Citation, Kind
from sluice.proposals.proposal import Proposal, Saving
from sluice.recall.memory import standing_of
from sluice.report.document import Figure, Link, Tag
from sluice.report.footing import footing
from sluice.report.standing import Standing, State
from sluice.runs import store
from sluice.runs.artefacts import Run
from sluice.runs.compare import Comparison, between
from sluice.validator.totals import Total, nominal_of
from sluice_gate import policy, schedule
from sluice_gate.layout import POLICY, SCHEDULE
from sluice_gate.schedule import Line

KINDS: dict[Kind, str] = {"design": "Design savings", "price": "Price findings"}
SCRIPTED = "scripted"
"""The proposer of a run made with `--scripted-replies`."""

# F, since P10 is a percentile.
_LETTERS: dict[Kind, str] = {"design": "D", "price": "F"}
_NAMED = re.compile(r"\b[0-9a-f]{12}\b")
_MOST_NAMED = 8


@dataclass(frozen=True)
class Since:
    """What has happened after the run was recorded."""

    verdicts: Mapping[str, Standing]
    latest_run: str
    schedule_changed: bool
    signed: bool


@dataclass(frozen=True)
class Subject:
    repo: Repo
    run: Run
    since: Since | None = None
    """None for the report that a run stores, which reads only the commits that it pins."""

    def read(self, path: str) -> bytes | None:
        return self.repo.read(f"{self.run.record.wiki}:{path}")

    def page(self, path: str) -> Concept:
        return Concept.salvage(path, self.read(path) or b"")

    @cached_property
    def schedule(self) -> Mapping[str, Line]:
        table = self.read(SCHEDULE)
        if table is None:
            raise BadInput(
                f"Run {self.run.id} was made from wiki commit {self.run.record.wiki[:10]}, which "
                "this clone lacks. Fetch it with `sluice sync`."
            )
        return schedule.parse(table)

    @cached_property
    def policy(self) -> policy.Policy:
        return policy.parse(self.read(POLICY))

    @property
    def signed(self) -> bool:
        return self.since.signed if self.since else self.policy.signed

    @property
    def currency(self) -> str:
        return self.run.record.currency

    @property
    def awarded(self) -> bool:
        return self.run.record.terms.stage == "awarded"

    @cached_property
    def ranked(self) -> dict[Kind, list[Proposal]]:
        """The validated proposals, largest first. Those outside the package come last."""
        inside = self.run.packaged
        validated = (p for p in self.run.proposals.values() if p.outcome == "validated")
        best = sorted(
            validated, key=lambda p: (p.id not in inside, -float(saving(p).nominal) * trust(p))
        )
        return {kind: [p for p in best if p.kind == kind] for kind in KINDS}

    @cached_property
    def refs(self) -> dict[str, str]:
        """D1, D2 and F1, F2, by proposal id."""
        return {
            proposal.id: f"{_LETTERS[kind]}{rank}"
            for kind, proposals in self.ranked.items()
            for rank, proposal in enumerate(proposals, 1)
        }

    @cached_property
    def last_round(self) -> Comparison | str:
        """The comparison with the run before, or why there is none."""
        output = self.run.record.output
        if not (earlier := store.run_ids(self.repo, output)):
            return "This is the first round."
        try:
            return between(self.repo, store.load(self.repo, earlier[-1], output), self.run)
        except ExpectedError:
            # One damaged run must not keep every later one from being recorded.
            return f"Run {earlier[-1]} cannot be read, so there is no comparison."

    def amount_name(self, kind: Kind) -> str:
        """A price finding is never called a saving."""
        return "Net saving" if kind == "design" else "In question" if self.awarded else "To release"

    def total(self, kind: Kind) -> Total:
        return self.run.package.design if kind == "design" else self.run.package.price

    def packaged(self, kind: Kind, *states: State) -> list[Proposal]:
        inside = (p for p in self.ranked[kind] if p.id in self.run.packaged)
        return [p for p in inside if not states or self.standing(p).state in states]

    @property
    def inside(self) -> list[Proposal]:
        """The package's proposals of both kinds."""
        return [proposal for kind in KINDS for proposal in self.packaged(kind)]

    def standing(self, proposal: Proposal) -> Standing:
        later = self.since and self.since.verdicts.get(proposal.id)
        return later or Standing.recorded(proposal)

    def worth(self, proposals: Sequence[Proposal]) -> Decimal:
        """What some proposals of one kind come to, without overlaps."""
        return nominal_of(proposals, self.run.record.terms)

    def cents(self, value: Decimal | None, signed: bool = False) -> Figure | None:
        digits = self.run.record.terms.money.digits
        return None if value is None else Figure(value, digits, signed=signed)

    def money(self, value: Decimal) -> str:
        return f"{Figure(value)} {self.currency}"

    def ref(self, proposal: Proposal) -> Link:
        return Link(self.refs[proposal.id], proposal.id)

    def name(self, proposal: Proposal) -> str:
        return f"{self.refs.get(proposal.id, '')} {title(proposal)}".strip()

    def listed(self, proposals: Iterable[Proposal]) -> str:
        """`D1, D3 to D6 and F2`."""
        ranks = sorted((ref[0], int(ref[1:])) for ref in (self.refs[p.id] for p in proposals))
        refs = []
        for _, stretch in groupby(enumerate(ranks), lambda at: (at[1][0], at[1][1] - at[0])):
            names = [f"{letter}{rank}" for _, (letter, rank) in stretch]
            refs += names if len(names) < 3 else [f"{names[0]} to {names[-1]}"]
        if len(refs) > _MOST_NAMED:
            refs[_MOST_NAMED:] = [f"others, {len(ranks)} in all"]
        return " and ".join(filter(None, (", ".join(refs[:-1]), *refs[-1:])))

    def with_refs(self, text: str) -> str:
        """A recorded reason, with this report's names for the proposals that it mentions."""
        for key in _NAMED.findall(text):
            if ref := self.refs.get(key):
                text = text.replace(f"{self.run.proposals[key].approach} ({key})", key)
                text = text.replace(key, ref)
        return text

    def tags(self, proposal: Proposal) -> tuple[Tag, ...]:
        if proposal.outcome != "validated":
            return (Tag(proposal.outcome.capitalize(), "bad"),)
        return (self.standing(proposal).tag, *self.cautions(proposal))

    def cautions(self, proposal: Proposal) -> tuple[Tag, ...]:
        holds = {
            "Assumed": proposal.assumed,
            "Summary only": footing(proposal) == "summary",
            "Waiver": proposal.waivers,
            "Left out": proposal.id not in self.run.packaged,
            "Ranked down": trust(proposal) < 1,
        }
        return tuple(Tag(name, "caution") for name, found in holds.items() if found)


def saving(proposal: Proposal) -> Saving:
    assert proposal.saving
    return proposal.saving


def scale(proposal: Proposal) -> Decimal:
    """What a verdict has multiplied its saving by."""
    return proposal.judged.scale if proposal.judged else Decimal(1)


def trust(proposal: Proposal) -> float:
    """An expert's approval outweighs the rejections of its like."""
    return 1 if proposal.judged else standing_of(proposal.earlier)


def title(proposal: Proposal) -> str:
    """A price finding is known by its line, since they all say the same of it."""
    if proposal.approach.startswith(("price-", "approved-")) and proposal.kind == "price":
        return (
            "; ".join(
                f"{line.description or line.code} (line {line.line})" for line in proposal.lines
            )
            or proposal.text
        )
    return proposal.text


def clause_name(clause: Citation) -> str:
    ref = "" if clause.title.startswith(clause.ref) else clause.ref
    return f"{ref} {clause.title}".strip() or clause.path


def reason(proposal: Proposal) -> str:
    """Why it is not put forward, without the marks of code. An expert's words stay as they are."""
    return (proposal.reason or "") if proposal.judged else (proposal.reason or "").replace("`", "")


def amount(lines: Iterable[Line]) -> Decimal:
    return sum((line.amount for line in lines if line.amount), Decimal(0))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

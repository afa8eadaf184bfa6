"""What a change to the wiki means for money: cost lines, and the verdicts that rested on them."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from decimal import Decimal
from typing import NamedTuple

from okf_tools.bundle import Bundle
from okf_tools.concepts import Concept
from okf_tools.diff.wording import Item
from okf_tools.git import Repo
from sluice_gate import schedule
from sluice_gate.layout import SCHEDULE, VERDICTS
from sluice_gate.schedule import Line
from sluice_gate.verdict import Verdict


class LineChange(NamedTuple):
    line: Line
    """As it is now or, if it was removed, as it was."""
    change: str
    fields: dict[str, tuple[object, object]]
    difference: Decimal

    def as_json(self) -> dict[str, object]:
        fields = [{"field": name, "old": a, "new": b} for name, (a, b) in self.fields.items()]
        named = {key: getattr(self.line, key) for key in ("line", "code", "description")}
        return {**named, "change": self.change, "fields": fields, "difference": self.difference}

    def as_item(self) -> Item:
        details = [f"{name}: {_plain(a)} → {_plain(b)}" for name, (a, b) in self.fields.items()]
        money = f", {self.difference:+,f}" if self.difference else ""
        note = f"{self.line.code} {self.line.description}: {self.change}{money}"
        return Item(f"line {self.line.line}", note, details)


class Stale(NamedTuple):
    """An approval that held before the change and does not hold after it."""

    id: str
    path: str
    title: str
    lines: list[str]
    clauses: list[str]
    """The requirements that no longer have the words that were quoted."""

    def as_item(self) -> Item:
        details = [f"line {line} is not as it was judged" for line in self.lines]
        details += [f"{clause} no longer has the words that were quoted" for clause in self.clauses]
        return Item(self.path, self.title, [*details, f"judge it again: sluice reopen {self.id}"])


def lines_of(bundle: Bundle) -> dict[str, Line]:
    table = bundle.read(SCHEDULE)
    return schedule.parse(table) if table else {}


def line_changes(old: Mapping[str, Line], new: Mapping[str, Line]) -> Iterator[LineChange]:
    for name, line in {**old, **new}.items():
        was, now = old.get(name), new.get(name)
        if was != now:
            pairs = (
                zip(asdict(was).items(), asdict(now).values(), strict=True) if was and now else ()
            )
            fields = {field: (a, b) for (field, a), b in pairs if a != b}
            change = "changed" if fields else "added" if now else "removed"
            yield LineChange(line, change, fields, _amount(now) - _amount(was))


def stale_verdicts(old: Bundle, new: Bundle, moved: Mapping[str, str]) -> Iterator[Stale]:
    paths = [path for path in new.paths if path.startswith(VERDICTS) and path in old.paths]
    if not paths:
        return
    from sluice.review.standing import judged_proposal

    repo, was, now = Repo(new.home or "."), lines_of(old), lines_of(new)
    for path, data in zip(paths, new.read_many(paths), strict=True):
        verdict = Verdict.parse(path, data)
        if not verdict.approves:
            continue
        proposal = judged_proposal(repo, verdict)
        lines = [k.line for k in proposal.lines if was.get(k.line) == k != now.get(k.line)]
        clauses = [
            cited.path
            for cited in filter(None, (proposal.requirement, *proposal.further_requirements))
            if _says(old, cited.path, cited.quote)
            and not _says(new, moved.get(cited.path, cited.path), cited.quote)
        ]
        if lines or clauses:
            yield Stale(verdict.proposal, path, Concept.parse(path, data).title, lines, clauses)


def _says(bundle: Bundle, path: str, quote: str) -> bool:
    from sluice.knowledge.requirements import Requirement

    concept = Concept.salvage(path, bundle.read(path) or b"")
    return concept.status != "deprecated" and Requirement.of(concept).says(quote)


def _amount(line: Line | None) -> Decimal:
    return (line and line.amount) or Decimal(0)


def _plain(value: object) -> str:
    return f"{value:,f}" if isinstance(value, Decimal) else " ".join(str(value or "none").split())

"""What changed from one run to another, in proposals and in money, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from okf_tools.git import Repo
from sluice.markup import escape
from sluice.proposals.proposal import Proposal
from sluice.runs import store
from sluice.runs.artefacts import Run
from sluice.runs.causes import Causes


@dataclass(frozen=True)
class Difference:
    """One proposal that is new (no `before`), gone (no `after`) or changed."""

    before: Proposal | None
    after: Proposal | None
    what: list[str]
    why: list[str]

    @property
    def proposal(self) -> Proposal:
        latest = self.after or self.before
        assert latest
        return latest

    @property
    def flipped(self) -> bool:
        return bool(self.before and self.after and self.before.outcome != self.after.outcome)

    def as_json(self) -> dict[str, object]:
        sides = {"before": self.before, "after": self.after}
        shown = {"id", "outcome", "saving"}
        return {
            **self.proposal.model_dump(include={"id", "approach", "text", "kind"}),
            **{side: p and p.model_dump(mode="json", include=shown) for side, p in sides.items()},
            "what": self.what,
            "why": self.why,
        }


@dataclass(frozen=True)
class Comparison:
    old: Run
    new: Run
    added: list[Difference]
    removed: list[Difference]
    changed: list[Difference]
    why: list[str]

    @property
    def kept(self) -> list[Proposal]:
        """The old run's validated proposals that were left alone. An approval changes none."""
        touched = {each.before.id for each in (*self.removed, *self.changed) if each.before}
        return [p for p in self.old.proposals.values() if _is_live(p) and p.id not in touched]

    @property
    def live(self) -> int:
        """How many validated proposals the old run had."""
        return sum(map(_is_live, self.old.proposals.values()))

    @property
    def package(self) -> dict[str, dict[str, Decimal]]:
        """The nominal saving of each kind: before, after and the change."""
        totals = {}
        for kind in ("design", "price"):
            before, after = (getattr(run.package, kind).nominal for run in (self.old, self.new))
            totals[kind] = {"before": before, "after": after, "change": after - before}
        return totals

    def as_json(self) -> dict[str, object]:
        return {
            "old": self.old.id,
            "new": self.new.id,
            "added": [each.as_json() for each in self.added],
            "removed": [each.as_json() for each in self.removed],
            "changed": [each.as_json() for each in self.changed],
            "renamed": [],
            "flipped": [each.proposal.id for each in self.changed if each.flipped],
            "package": self.package,
            "why": self.why,
        }

    def as_text(self) -> str:
        lines = [self._title, *(f"  {line}" for line in self._overview())]
        for heading, differences in self._sections():
            lines += ["", heading]
            for each in differences:
                lines.append(
                    f"  {each.proposal.id[:7]} {each.proposal.text}: {'; '.join(each.what)}"
                )
                lines += [f"      because {cause}" for cause in each.why]
        return "\n".join(lines)

    def as_markdown(self) -> str:
        lines = [f"## {escape(self._title)}", "", *(f"- {escape(s)}" for s in self._overview())]
        for heading, differences in self._sections():
            lines += [
                "",
                f"### {heading}",
                "",
                "| Id | Proposal | What | Why |",
                "|---|---|---|---|",
            ]
            for each in differences:
                cells = (
                    each.proposal.id,
                    each.proposal.text,
                    "; ".join(each.what),
                    "; ".join(each.why),
                )
                lines.append(f"| {' | '.join(map(escape, cells))} |")
        return "\n".join(lines)

    @property
    def _title(self) -> str:
        return f"From run {self.old.id} to run {self.new.id}"

    def _overview(self) -> Iterator[str]:
        currency = self.new.record.currency
        for label, total in zip(
            ("Design savings", "Price findings"), self.package.values(), strict=True
        ):
            yield "{}: {before:,} → {after:,} {} ({change:+,})".format(label, currency, **total)
        yield f"Left alone: {len(self.kept)} of {self.live} validated proposals"
        yield from (f"Because {cause}" for cause in self.why)

    def _sections(self) -> Iterator[tuple[str, list[Difference]]]:
        sections = {"New": self.added, "Gone": self.removed, "Changed": self.changed}
        return ((heading, found) for heading, found in sections.items() if found)


def compare(repo: Repo, old: str, new: str) -> Comparison:
    return between(repo, store.load(repo, old), store.load(repo, new))


def between(repo: Repo, old: Run, new: Run) -> Comparison:
    causes = Causes(repo, old, new)
    found = Comparison(old, new, [], [], [], causes.overall)
    for before, after in _pairs(old, new):
        if before and after:
            what, section = list(_changes(before, after, old, new)), found.changed
        else:
            what = [_state(p) for p in (before, after) if p]
            section = found.added if after else found.removed
        if what:
            section.append(Difference(before, after, what, causes.of(before, after)))
    return found


def _pairs(old: Run, new: Run) -> Iterator[tuple[Proposal | None, Proposal | None]]:
    """By id or, where a correction gave a measure a new id, by approach."""
    gone = {p.approach: p for p in old.proposals.values() if p.id not in new.proposals}
    for proposal in new.proposals.values():
        yield old.proposals.get(proposal.id) or gone.pop(proposal.approach, None), proposal
    yield from ((proposal, None) for proposal in gone.values())


def _is_live(proposal: Proposal) -> bool:
    return proposal.outcome == "validated"


def _state(proposal: Proposal) -> str:
    if proposal.saving and proposal.outcome == "validated":
        return f"validated at {proposal.saving.nominal:,}"
    return proposal.outcome


def _changes(before: Proposal, after: Proposal, old: Run, new: Run) -> Iterator[str]:
    if _state(before) != _state(after):
        yield f"{_state(before)} → {_state(after)}"
    elif before.saving != after.saving:
        yield "its range moved"
    elif before.id != after.id:
        yield "it became another measure"
    if before.lines != after.lines:
        yield "its lines changed"
    old_clause, new_clause = (p.requirement and p.requirement.path for p in (before, after))
    if old_clause != new_clause:
        ref = after.requirement and after.requirement.ref
        yield f"it cites {ref or new_clause or 'no clause'}"
    if (before.notes, before.waivers) != (after.notes, after.waivers):
        yield "feedback on it changed"
    if before.outcome == after.outcome and (before.id in old.packaged) != (
        after.id in new.packaged
    ):
        yield "it joined the package" if after.id in new.packaged else "it left the package"

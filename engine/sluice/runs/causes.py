"""Why two runs differ: in their inputs as a whole, and for one proposal."""

from collections.abc import Iterator, Set
from functools import cached_property

from okf_tools.git import Repo
from sluice.proposals.approach import Approach
from sluice.proposals.proposal import Proposal
from sluice.runs.artefacts import Record, Run
from sluice_gate.layout import POLICY, PRICES, SCHEDULE

_TERMS = ("stage", "owner_share", "discount_rate", "study_period", "limits", "currency")
_SETTINGS = ("proposer", "models", "calculation", "max_proposals", "dimensions")
_LISTED = 5


class Causes:
    def __init__(self, repo: Repo, old: Run, new: Run) -> None:
        self.old, self.new = old, new
        self.paths = [found.path for found in repo.differences(old.record.wiki, new.record.wiki)]

    @cached_property
    def overall(self) -> list[str]:
        old, new = self.old.record, self.new.record
        causes = [*self._settings, *self._terms, *self._libraries]
        if old.mandate != new.mandate:
            causes.append("mandate: another mandate")
        if pages := [
            p for p in self.paths if not p.startswith("verdicts/") and "index.md" not in p
        ]:
            more = f" and {len(pages) - _LISTED} more" if len(pages) > _LISTED else ""
            causes.append(f"wiki: {', '.join(pages[:_LISTED])}{more} changed")
        if fresh := _verdicts(self.new) - _verdicts(self.old):
            causes.append(f"verdict: {len(fresh)} new")
        if old.recall.inbox != new.recall.inbox:
            causes.append("verdict: the inbox changed")
        return causes

    def of(self, before: Proposal | None, after: Proposal | None) -> list[str]:
        """The nearest causes that the record shows. Failing those, all that changed."""
        either = [proposal for proposal in (before, after) if proposal]
        causes = [*_judgement(before, after), *self._mandate(either[-1].approach)]
        if before and after and before.lines != after.lines and SCHEDULE in self.paths:
            causes.append("wiki: its lines changed in the schedule")
        sources = {path for proposal in either for path in _sources(proposal)}
        causes += [f"wiki: {path} changed" for path in self.paths if path in sources]
        for row in self.new.coverage.rows if after is None else ():
            if row.approach == either[0].approach and not row.proposal:
                causes.append(f"coverage: {row.reason or row.status}")
        return [*causes, *self._terms] or self.overall

    def _mandate(self, approach: str) -> Iterator[str]:
        old, new = (_approach(run.record, approach) for run in (self.old, self.new))
        if old != new:
            change = "changed" if old and new else "was added" if new else "was taken out"
            yield f"mandate: {approach} {change}"

    @cached_property
    def _settings(self) -> list[str]:
        return list(_differing("run", self.old.record, self.new.record, _SETTINGS))

    @cached_property
    def _terms(self) -> list[str]:
        return list(_differing("wiki", self.old.record.terms, self.new.record.terms, _TERMS))

    @property
    def _libraries(self) -> list[str]:
        old, new = (set(run.record.terms.libraries) for run in (self.old, self.new))
        return sorted({f"wiki: the library {library.name} moved" for library in old ^ new})


def _differing(kind: str, old: object, new: object, names: tuple[str, ...]) -> Iterator[str]:
    for name in names:
        before, after = getattr(old, name), getattr(new, name)
        if before != after:
            label = "model" if name in ("proposer", "models") else kind
            yield f"{label}: {name} went from {_shown(before)} to {_shown(after)}"


def _shown(value: object) -> str:
    if isinstance(value, dict):
        value = tuple(f"{key} {item}" for key, item in value.items())
    if isinstance(value, tuple):
        return ", ".join(value) or "none"
    return "none" if value is None else str(value)


def _judgement(before: Proposal | None, after: Proposal | None) -> Iterator[str]:
    if after is None:
        return
    if after.judged and after.judged != (before and before.judged):
        decision = after.judged.decision.replace("_", " ")
        yield f"verdict: {decision} by {after.judged.by}: {after.judged.rationale}"
    if after.learned and after.learned != (before and before.learned):
        yield f"verdict: {', '.join(after.learned.verdicts)} moved its method's range"
    for waiver in set(after.waivers) - set(before.waivers if before else ()):
        yield f"wiki: {waiver.author} waived {waiver.requirement}"


def _sources(proposal: Proposal) -> Iterator[str | None]:
    """The files that a proposal was made from."""
    yield proposal.method
    clauses = (
        proposal.requirement,
        proposal.judgements.support.clause,
        *proposal.further_requirements,
    )
    yield from (clause.path for clause in clauses if clause)
    yield from (note.path for note in proposal.notes)
    if any(change.lever in ("reprice", "substitute") for change in proposal.changes):
        yield PRICES
    if proposal.judgements.validator.stage in ("stated figures", "risk"):
        yield POLICY


def _approach(record: Record, name: str) -> Approach | None:
    return (
        next((a for a in record.mandate.approach if a.id == name), None) if record.mandate else None
    )


def _verdicts(run: Run) -> Set[object]:
    return {(p.id, p.judged) for p in run.proposals.values() if p.judged}

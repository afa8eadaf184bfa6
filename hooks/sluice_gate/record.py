"""What `output` holds, as far as the gate needs to know: its history and its proposals."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache, cached_property

import msgspec

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice_gate import layout
from sluice_gate.schedule import Line
from sluice_gate.verdict import Verdict


class Stored(msgspec.Struct, frozen=True):
    format: int


class Saving(msgspec.Struct, frozen=True):
    nominal: Decimal
    p10: Decimal
    p50: Decimal
    p90: Decimal


class Held(Stored, frozen=True):
    """The part of a stored proposal that a verdict is checked against."""

    id: str
    digest: str
    outcome: str
    text: str
    lines: tuple[Line, ...] = ()
    saving: Saving | None = None
    judged: object = None


class Run(Stored, frozen=True):
    wiki: str
    currency: str


class Record:
    """`output` at one or more tips: a clone may know a newer one than its own."""

    def __init__(self, repo: Repo, tips: Sequence[str] | None = None) -> None:
        self.repo = repo
        self.tips = layout.known_tips(repo, layout.OUTPUT) if tips is None else tips
        self.has = cache(lambda commit, path: repo.id_of(f"{commit}:{path}") is not None)
        self._runs: dict[tuple[str, str], Run] = {}
        self._held: dict[tuple[str, str, str], Held] = {}

    @cached_property
    def history(self) -> dict[str, list[str]]:
        """Each commit with its parents, newest first, without the signed reviews that it cites."""
        if not self.tips:
            return {}
        listing = self.repo.text("rev-list", "--parents", "--date-order", *self.tips, "--")
        history, ours = {}, set(self.tips)
        for commit, *parents in map(str.split, listing.splitlines()):
            if commit in ours:
                joined = [parent for parent in parents[1:] if not self.has(parent, layout.POLICY)]
                history[commit] = parents[:1] + joined
                ours.update(history[commit])
        return history

    @cached_property
    def _rejections(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for tip in self.tips:
            for path, entry in self.repo.tree(tip, layout.REJECTIONS).items():
                found.setdefault(layout.proposal_of(path), set()).add(entry.id)
        return found

    def rejections(self, proposal: str) -> set[str]:
        """The blob id of each recorded rejection of the measure."""
        return self._rejections.get(proposal, set())

    def proposal(self, verdict: Verdict) -> Held:
        """The validated proposal that the verdict is about."""
        key = verdict.run_commit, verdict.run, verdict.proposal
        if key not in self._held:
            self._held[key] = self._look_up(verdict)
        return self._held[key]

    def _look_up(self, verdict: Verdict) -> Held:
        if verdict.run_commit not in self.history:
            raise BadInput(
                f"{verdict.path}: `output` does not hold the commit of run {verdict.run}. "
                "Exchange `output` with `sluice sync`, or restore the line `run_commit`."
            )
        path = layout.proposal_path(verdict.run, verdict.proposal)
        held = self._read(verdict, path, Held)
        if not self._still_holds(verdict.run, verdict.run_commit):
            raise BadInput(f"{verdict.path}: run {verdict.run} has been changed on `output`.")
        if (held.id, held.outcome) != (verdict.proposal, "validated") or not held.saving:
            raise BadInput(f"{verdict.path}: run {verdict.run} did not validate this proposal.")
        if not all(figure.is_finite() for figure in msgspec.structs.astuple(held.saving)):
            raise BadInput(f"{verdict.path}: the saving in {path} on `output` is not a number.")
        if held.judged:
            raise BadInput(
                f"{verdict.path}: run {verdict.run} only recalled this measure. "
                f"To judge it again, run `sluice reopen {verdict.proposal}`."
            )
        return held

    def run(self, verdict: Verdict) -> Run:
        key = verdict.run_commit, verdict.run
        if key not in self._runs:
            self._runs[key] = self._read(verdict, layout.run_path(verdict.run), Run)
        return self._runs[key]

    def page(self, verdict: Verdict) -> str:
        """What the run put before the expert."""
        path = layout.page_path(verdict.run, verdict.proposal)
        return self._file(verdict, path).decode(errors="replace")

    def _still_holds(self, run: str, commit: str) -> bool:
        id_of, folder = self.repo.id_of, layout.RUNS + run
        tree = id_of(f"{commit}:{folder}")
        return any(
            id_of(f"{tip}:{folder}") == tree or self.displaced(run, commit, tip)
            for tip in self.tips
        )

    def displaced(self, run: str, commit: str, tip: str) -> bool:
        """Whether `tip` keeps the run of `commit`, whole, under the id that `sync` gives it."""
        tree = self.repo.id_of(f"{commit}:{layout.RUNS}{run}")
        kept = tree and self.repo.id_of(f"{tip}:{layout.RUNS}{layout.displaced_run(run, tree)}")
        return bool(tree) and kept == tree

    def _file(self, verdict: Verdict, path: str) -> bytes:
        data = self.repo.read(f"{verdict.run_commit}:{path}")
        if data is None:
            raise BadInput(f"{verdict.path}: `output` has no {path}. Judge only Sluice's drafts.")
        return data

    def _read[S: Stored](self, verdict: Verdict, path: str, shape: type[S]) -> S:
        data = self._file(verdict, path)
        try:
            layout.require_format(msgspec.json.decode(data, type=Stored).format, path)
            return msgspec.json.decode(data, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadInput(f"{verdict.path}: {path} on `output` is unreadable: {error}.") from None

"""What was asked and answered, as a run's folder stores it. A later run resumes from it."""

import json
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Self

from okf_tools.git import Repo
from sluice.models import Model
from sluice.runs import store
from sluice.runs.artefacts import Coverage, Record, as_bytes
from sluice_gate.layout import FORMAT, OUTPUT, branch_tip, run_path

DEBATE = "debate.json"
_LOOKED_BACK = 50
"""How many of the latest runs are searched for one to resume."""


class ToolCall(Model):
    name: str
    arguments: str

    @classmethod
    def of(cls, tool: str, /, **arguments: object) -> Self:
        return cls(name=tool, arguments=json.dumps(arguments, default=str))


class Reply(Model):
    text: str = ""
    tools: tuple[ToolCall, ...] = ()
    cut_off: bool = False


class Entry(Model):
    approach: str
    role: str


class Call(Entry):
    topic: str
    key: str
    """A hash of all that was sent, and to which model."""
    prompt: tuple[str, ...]
    reply: Reply
    tokens_in: int = 0
    tokens_out: int = 0
    reused: bool = False
    """Whether the reply is an earlier run's, at no cost."""


class Turn(Entry):
    attempt: int
    said: str


class ToolUse(Entry):
    call: ToolCall
    result: str


class Unparsed(Entry):
    topic: str
    reply: str
    reason: str


class Reviewed(Entry):
    shown: str
    approved: bool
    comment: str


class Debates(Model):
    format: int = FORMAT
    turns: tuple[Turn, ...]
    calls: tuple[Call, ...]


class Entries(Model):
    format: int = FORMAT
    entries: tuple[ToolUse | Unparsed | Reviewed, ...]


class Transcript:
    def __init__(self, earlier: Iterable[Sequence[Call]] = ()) -> None:
        """`earlier` holds the calls of the runs to resume, oldest first."""
        self.entries: list[Entry] = []
        self._paid_for: dict[str, deque[Reply]] = {}
        self.paid_approaches: set[str] = set()
        for calls in earlier:
            replies: dict[str, deque[Reply]] = defaultdict(deque)
            for call in calls:
                replies[call.key].append(call.reply)
                self.paid_approaches.add(call.approach)
            self._paid_for |= replies

    def reuse(self, key: str) -> Reply | None:
        replies = self._paid_for.get(key)
        return replies.popleft() if replies else None

    @property
    def calls(self) -> list[Call]:
        return [entry for entry in self.entries if isinstance(entry, Call)]

    def files(self) -> dict[str, bytes]:
        """By approach, so that the bytes do not depend on which reply came first."""
        kinds: dict[type, list[Entry]] = defaultdict(list)
        for entry in sorted(self.entries, key=lambda entry: entry.approach):
            kinds[type(entry)].append(entry)
        files = {DEBATE: as_bytes(Debates(turns=kinds[Turn], calls=kinds[Call]))}
        for name, kind in {
            "tool_calls": ToolUse,
            "unparsed": Unparsed,
            "reviews": Reviewed,
        }.items():
            if kinds[kind]:
                files[f"{name}.json"] = as_bytes(Entries(entries=kinds[kind]))
        return files


def calls_of(repo: Repo, run: str) -> Sequence[Call]:
    output, path = branch_tip(repo, OUTPUT), run_path(run, DEBATE)
    has_none = repo.read(f"{output}:{path}") is None
    return () if has_none else store.read(repo, output, path, Debates).calls


def stopped_runs(repo: Repo) -> list[str]:
    """The latest runs with a model that stopped early and were not taken to the end since."""
    output = branch_tip(repo, OUTPUT)
    stopped, finished = [], []
    for run in reversed(store.run_ids(repo, output)[-_LOOKED_BACK:]):
        if repo.read(f"{output}:{run_path(run, DEBATE)}") is not None:
            record = store.read(repo, output, run_path(run), Record)
            job = (record.models, record.mandate, record.dimensions, record.max_proposals)
            coverage = store.read(repo, output, run_path(run, "coverage.json"), Coverage)
            if coverage.stop.kind == "finished":
                finished.append(job)
            elif job not in finished:
                stopped.append(run)
    return stopped[::-1]

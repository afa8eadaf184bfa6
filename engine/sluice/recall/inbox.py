"""An inbox: verdict files that arrived outside git. They passed no gate, so they only advise."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.recall.memory import Precedent
from sluice.review.standing import judged_proposal
from sluice_gate.policy import Policy
from sluice_gate.verdict import MAX_BYTES, Verdict

MAX_FILES = 10_000


@dataclass
class Inbox:
    advice: list[Precedent] = field(default_factory=list)
    digests: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)


def read(folder: Path, repo: Repo, policy: Policy) -> Inbox:
    """A file that is half written, undecided or about another project is skipped."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    if len(files) > MAX_FILES:
        raise BadInput(f"{folder} has over {MAX_FILES:,} files. Give a folder of verdicts alone.")
    inbox = Inbox()
    for file in files:
        name = ascii(file.relative_to(folder).as_posix())[1:-1]
        try:
            with file.open("rb") as stream:
                data = stream.read(MAX_BYTES + 1)
            advice = _advice(Verdict.parse(name, data), repo, policy)
        except BadInput as error:
            inbox.skipped[name] = str(error).removeprefix(name).lstrip(":, ")
        except OSError as error:
            inbox.skipped[name] = f"it cannot be read: {error.strerror}."
        else:
            inbox.digests[name] = hashlib.sha256(data).hexdigest()
            inbox.advice.append(advice)
    return inbox


def _advice(verdict: Verdict, repo: Repo, policy: Policy) -> Precedent:
    if verdict.pending:
        raise BadInput("it has no decision yet.")
    try:
        proposal = judged_proposal(repo, verdict)
    except BadInput:
        raise BadInput("it is about no proposal on this bundle's record.") from None
    human = not policy.is_persona(verdict.reviewer)
    return Precedent.of(verdict, proposal, human, "inbox")

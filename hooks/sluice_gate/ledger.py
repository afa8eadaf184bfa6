"""A ledger entry, and what one must satisfy to be added to `output`."""

import datetime
import hashlib
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Literal, Self

import msgspec
from msgspec import Meta

from okf_tools.errors import BadInput
from sluice_gate import layout
from sluice_gate.policy import Address, Policy
from sluice_gate.record import Stored
from sluice_gate.signatures import signed_by
from sluice_gate.verdict import Verdict
from sluice_gate.violations import Violation

if TYPE_CHECKING:
    from sluice_gate.appending import Addition

LEDGER = "ledger/"
MAX_AMOUNT = 10**15
MAX_EVIDENCE = 5_000

Stage = Literal["contracted", "verified"]
STAGES: tuple[Stage, ...] = ("contracted", "verified")
Id = Annotated[str, Meta(pattern=r"\A[0-9a-f]{12}\Z")]


class Entry(Stored, frozen=True, forbid_unknown_fields=True):
    """The whole of what one approved measure has saved at one stage."""

    verdict: Id
    wiki: Annotated[str, Meta(pattern=r"\A([0-9a-f]{40}|[0-9a-f]{64})\Z")]
    """The commit whose verdict it rests on."""
    stage: Stage
    amount: Decimal
    currency: str
    evidence: Annotated[str, Meta(pattern=r"\w", max_length=MAX_EVIDENCE)]
    author: Address
    date: datetime.date
    corrects: tuple[Id, ...] = ()

    def __post_init__(self) -> None:
        if not (self.amount.is_finite() and self.amount.copy_abs() < MAX_AMOUNT):
            raise ValueError("`amount` is not a sum of money")

    @classmethod
    def parse(cls, path: str, data: bytes) -> Self:
        try:
            layout.require_format(msgspec.json.decode(data, type=Stored).format, path)
            entry = msgspec.json.decode(data, type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadInput(f"{path} is not a ledger entry: {error}.") from None
        if (path, data) != (entry.path, entry.data):
            raise BadInput(f"{path}: its name does not fit its bytes. Use `sluice ledger record`.")
        return entry

    @property
    def data(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="sorted"), indent=1) + b"\n"

    @property
    def id(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:12]

    @property
    def path(self) -> str:
        return entry_path(self.verdict, self.stage, self.id)


def entry_path(verdict: str, stage: Stage, entry: str) -> str:
    """Named by its bytes, so that two clones never write different files at one path."""
    return f"{LEDGER}{verdict}-{stage}-{entry}.json"


def ledger_entry(added: Addition) -> Iterator[Violation]:
    record, entry = added.record, Entry.parse(added.path, added.data)
    verdict = _approval(added, entry)
    record.proposal(verdict)
    if entry.currency != (currency := verdict.meta.get("currency")):
        raise BadInput(f"its amount is in {entry.currency}, but the verdict's is in {currency}.")
    for earlier in entry.corrects:
        path = entry_path(entry.verdict, entry.stage, earlier)
        if not record.repo.id_of(f"{added.commit}:{path}"):
            raise BadInput(f"it corrects {path}, which `output` does not hold.")

    def check(policy: Policy) -> Iterator[Violation]:
        if not policy.may_review(entry.author):
            problem = (
                f"{entry.author} is not a reviewer in {layout.POLICY}. Correct the address, or "
                "have a maintainer add it first."
            )
            yield Violation("unlisted-reviewer", added.path, problem)
        elif policy.is_persona(entry.author):
            problem = f"{entry.author} is a persona. A person must answer for a result."
            yield Violation("unlisted-reviewer", added.path, problem)
        elif policy.signed and not signed_by(record.repo, added.commit, entry.author, policy):
            problem = f"its commit is not signed with a key of {entry.author} in {layout.POLICY}."
            yield Violation("unsigned-entry", added.path, problem)

    yield from added.under_a_policy(record.run(verdict).wiki, check)


def _approval(added: Addition, entry: Entry) -> Verdict:
    """The promoted verdict. A revoked one counts for a correction, or for an earlier entry."""
    repo, tip, path = added.record.repo, added.policies.tip, layout.verdict_path(entry.verdict)
    data = repo.read(f"{tip}:{path}") if tip else None
    if tip is None or data is None:
        raise BadInput(f"`wiki` has no {path}. Promote it first, and push both branches together.")
    verdict = Verdict.parse(path, data)
    if verdict.approves or entry.corrects:
        return verdict
    then = repo.read(f"{entry.wiki}:{path}")
    if then and repo.is_ancestor(entry.wiki, tip) and Verdict.parse(path, then).approves:
        return verdict
    raise BadInput(f"{path} was revoked before this entry was made.")

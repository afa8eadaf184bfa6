"""Reads the ledger on `output`: which entries stand, and what each measure has saved."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from okf_tools.git import Repo
from sluice_gate.ledger import LEDGER, Entry, Stage

OUTSIZE = 10
"""A result of this many times the approved saving is more often a slip of the keys than true."""


def is_outsized(amount: Decimal | None, approved: Decimal | None) -> bool:
    return bool(amount and approved and abs(amount) > OUTSIZE * approved)


@dataclass
class Account:
    """The entries for one verdict, corrected ones included."""

    entries: list[Entry] = field(default_factory=list)

    def standing(self, stage: Stage) -> list[Entry]:
        """One at most, unless two clones each recorded one without seeing the other's."""
        corrected = {earlier for entry in self.entries for earlier in entry.corrects}
        return [e for e in self.entries if e.stage == stage and e.id not in corrected]

    def amount(self, stage: Stage) -> Decimal | None:
        """Of rival entries, the lowest counts until a correction settles it."""
        return min((entry.amount for entry in self.standing(stage)), default=None)

    @property
    def result(self) -> Decimal | None:
        verified = self.amount("verified")
        return self.amount("contracted") if verified is None else verified


def accounts(repo: Repo, output: str) -> dict[str, Account]:
    """By verdict id, with entries in the order of their dates."""
    files = repo.tree(output, LEDGER)
    entries = (Entry.parse(path, repo.read(file.id) or b"") for path, file in files.items())
    found: dict[str, Account] = defaultdict(Account)
    for entry in sorted(entries, key=lambda entry: (entry.date, entry.stage, len(entry.corrects))):
        found[entry.verdict].entries.append(entry)
    return dict(found)


def realised(repo: Repo, output: str) -> dict[str, Decimal]:
    """By verdict id: the verified amount, else the contracted one. It may be zero or a loss."""
    results = {verdict: account.result for verdict, account in accounts(repo, output).items()}
    return {verdict: result for verdict, result in results.items() if result is not None}

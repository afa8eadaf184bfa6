"""`ledger record`: appends one result to `output`, through the gate."""

from dataclasses import dataclass
from datetime import date

from okf_tools.errors import BadInput, Refused
from okf_tools.git import Repo
from sluice.costs.amounts import Amount
from sluice.costs.money import Currency
from sluice.ledger.results import Account, accounts
from sluice.review.desk import one_id
from sluice.review.standing import Ruling, rulings
from sluice_gate import policy
from sluice_gate.appending import Policies, judge_output
from sluice_gate.layout import FORMAT, OUTPUT, POLICY, WIKI, branch_tip
from sluice_gate.ledger import MAX_EVIDENCE, Entry, Stage
from sluice_gate.verdict import address
from sluice_gate.violations import refuse


@dataclass(frozen=True)
class Statement:
    """What someone says a measure has saved."""

    stage: Stage
    amount: Amount
    evidence: str
    author: str | None = None
    day: date | None = None
    correct: bool = False


def record(repo: Repo, verdict: str, said: Statement) -> tuple[Entry, bool]:
    """The entry, and whether it is new. Saying again what stands already writes nothing."""
    _require_complete(said)
    with repo.lock:
        wiki, output = branch_tip(repo, WIKI), branch_tip(repo, OUTPUT)
        ruling = _promoted(repo, wiki, output, verdict, said.correct)
        money = Currency.of(str(ruling.verdict.meta.get("currency")))
        if not said.amount.may_be_in(money.code):
            raise BadInput(f"The project is in {money.code}, not {said.amount.sign}. Convert it.")
        standing = accounts(repo, output).get(ruling.id, Account()).standing(said.stage)
        entry = Entry(
            format=FORMAT,
            verdict=ruling.id,
            wiki=wiki,
            stage=said.stage,
            amount=money.round(said.amount.value),
            currency=money.code,
            evidence=said.evidence.strip().encode(errors="replace").decode(),
            author=address(said.author or repo.identity()),
            date=said.day or date.today(),
            corrects=tuple(sorted(earlier.id for earlier in standing)),
        )
        if len(standing) == 1 and _repeats(entry, standing[0], said):
            return standing[0], False
        _require_intent(entry, standing, said.correct)
        _append(repo, entry, output)
    return entry, True


def _require_complete(said: Statement) -> None:
    if not any(map(str.isalnum, said.evidence)):
        raise BadInput("A result needs its evidence. Name the change order, invoice or report.")
    if len(said.evidence) > MAX_EVIDENCE:
        raise BadInput(f"The evidence is over {MAX_EVIDENCE:,} characters. Link to it instead.")
    if said.day and said.day > date.today():
        raise BadInput(f"--date {said.day} is in the future. Record a result once it has happened.")


def _promoted(repo: Repo, wiki: str, output: str, typed: str, correcting: bool) -> Ruling:
    standing = rulings(repo, wiki, output).standing
    missing = (
        f"{typed} is not a promoted verdict of this bundle. Approve and promote it first; "
        "`sluice ledger report` lists those that are."
    )
    ruling = standing[one_id(typed, standing, missing)]
    if not (ruling.verdict.approves or (correcting and ruling.decision == "revoked")):
        raise Refused(f"{ruling.id} was {ruling.decision}. Only an approval can have a result.")
    return ruling


def _repeats(entry: Entry, earlier: Entry, said: Statement) -> bool:
    same = {(each.amount, each.evidence, each.author) for each in (entry, earlier)}
    return len(same) == 1 and said.day in (None, earlier.date)


def _require_intent(entry: Entry, standing: list[Entry], correct: bool) -> None:
    """A second amount might be meant as an instalment, which would be lost unseen."""
    if standing and not correct:
        amounts = " and ".join(f"{earlier.amount:,}" for earlier in standing)
        raise BadInput(
            f"{entry.verdict} is {entry.stage} at {amounts} {entry.currency} already. Entries are "
            "not added up: to replace that, give the whole amount with --correct."
        )
    if correct and not standing:
        raise BadInput(f"{entry.verdict} has no {entry.stage} amount yet. Leave out --correct.")


def _append(repo: Repo, entry: Entry, output: str) -> None:
    signed = policy.parse(repo.read(f"{entry.wiki}:{POLICY}")).signed
    verb = "Correct" if entry.corrects else "Record"
    message = f"{verb} the {entry.stage} saving of {entry.verdict}"
    tree = repo.write_tree(output, {entry.path: entry.data})
    commit = repo.commit(tree, [output], message, sign=signed)
    policies = Policies(repo, entry.wiki, published=entry.wiki)
    refuse(judge_output(repo, output, commit, policies), "Nothing was recorded.")
    repo.move(OUTPUT, commit, output)

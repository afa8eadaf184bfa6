"""The report's sections, in order."""

from collections.abc import Callable, Iterable

from sluice.report.basis import basis
from sluice.report.changes import since_last_round
from sluice.report.decision import decision, status
from sluice.report.document import Block, Document, Section
from sluice.report.package import package
from sluice.report.refusals import refusals
from sluice.report.register import money, register
from sluice.report.sheets import sheets
from sluice.report.signoff import signoff, verification
from sluice.report.subject import Subject

SECTIONS: dict[str, Callable[[Subject], Iterable[Block]]] = {
    "Decision": decision,
    "Basis": basis,
    "Register": register,
    "Where the money is": money,
    "Proposal sheets": sheets,
    "Package": package,
    "Not put forward": refusals,
    "Verification": verification,
    "Sign-off": signoff,
    "Since the last round": since_last_round,
}


def document(subject: Subject) -> Document:
    record = subject.run.record
    return Document(
        record.project,
        f"Cost report, run {record.run}",
        status(subject),
        [
            Section(title, list(blocks(subject)), title.lower().replace(" ", "-"))
            for title, blocks in SECTIONS.items()
        ],
    )

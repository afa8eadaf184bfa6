"""A bundle's first costs decide its currency. Nothing is ever converted."""

from collections.abc import Sequence

from okf_tools import frontmatter
from okf_tools.bundle import Bundle
from okf_tools.errors import BadInput
from okf_tools.git import Edits
from sluice.costs.money import Currency
from sluice.knowledge.project import Project
from sluice.tables import PriceFile, Schedule
from sluice_gate.layout import PRICES, PROJECT, SCHEDULE

_UNCHOSEN = "USD"
"""What a plain `sluice init` writes."""


def new_currency(bundle: Bundle, files: Sequence[Schedule | PriceFile]) -> Currency | None:
    """What the project's currency must become for these files, or None if it can stay."""
    code = current = Project.of(bundle).money.code
    costs = [path for path in (SCHEDULE, PRICES) if bundle.read(path)]
    if not costs:
        code = _first_choice(files, current)
    for file in files:
        if not file.currency.allows(code):
            raise BadInput(_mismatch(file, code, costs, chosen=code != current))
    return None if code == current else Currency.of(code)


def currency_edits(bundle: Bundle, money: Currency | None) -> Edits:
    if money is None:
        return {}
    page = (bundle.read(PROJECT) or b"").decode()
    return {PROJECT: frontmatter.set_value(page, "currency", money.code).encode()}


def _first_choice(files: Sequence[Schedule | PriceFile], current: str) -> str:
    if stated := [file.currency.codes for file in files if file.currency.signs]:
        return next((min(codes) for codes in stated if len(codes) == 1), current)
    norwegian = all(file.currency.norwegian for file in files)
    return "NOK" if norwegian and current == _UNCHOSEN else current


def _mismatch(file: Schedule | PriceFile, code: str, costs: list[str], chosen: bool) -> str:
    found = f"{file.source} has prices in {file.currency}"
    if chosen:
        return f"{found}, but another of the files is in {code}. Convert them to one currency."
    if costs:
        return (
            f"{found}, but the project's currency is {code}, as in {' and '.join(costs)}. Convert "
            f"the file's prices to {code}. If those costs are in {file.currency} too, correct "
            f"`currency` in {PROJECT} and commit it."
        )
    return (
        f"{found}, which could be {' or '.join(sorted(file.currency.codes))}, and the project's "
        f"currency is {code}. Set `currency` in {PROJECT}, and commit it."
    )

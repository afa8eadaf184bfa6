"""A price file that comes again, with other flags or saved anew, is not counted twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sluice.costs.history import Price
from sluice.tables import PriceFile


def correct(rows: list[Price], held: Counter[Price], file: PriceFile, same_bytes: bool) -> int:
    """Make `file` and its earlier rows agree. Returns how many of those rows changed.

    `held` counts `rows`, and is kept in step. A date in a file's name yields to the earlier one.
    """
    if file.dated and not same_bytes:
        return 0
    missing = {p: n - held[p] for p, n in Counter(file.prices).items() if n > held[p]}
    unknown = sum(missing.values())
    twins = dict(_twins(rows, file, missing)) if missing else {}
    if not (same_bytes or _is_copy(file, unknown - len(twins))):
        return 0
    corrected = 0
    for position, at in twins.items():
        old, price = rows[at], file.prices[position]
        date = price.date if file.dated or file.choices.date else old.date or price.date
        new = rows[at] = file.prices[position] = old._replace(
            date=date or old.date, role=price.role
        )
        held[old] -= 1
        held[new] += 1
        corrected += new != old
    return corrected


def _is_copy(file: PriceFile, new: int) -> bool:
    """Many prices of a list stay from year to year, but not both the prices and the quantities."""
    measured = any(price.quantity not in (None, 1) for price in file.prices)
    return not new or (measured and not file.choices.date and 2 * new <= len(file.prices))


def _twins(
    rows: list[Price], file: PriceFile, missing: dict[Price, int]
) -> Iterator[tuple[int, int]]:
    """The places in `file` and in `rows` of prices that differ only in their circumstances."""
    own, figures = Counter(file.prices), {price.unit_price for price in missing}
    places = defaultdict(list)
    for at, row in enumerate(rows):
        if row.unit_price in figures:
            own[row] -= 1
            if own[row] < 0:  # else it is one of the file's rows as it stands
                places[_substance(row, file)].append(at)
    for position, price in enumerate(file.prices):
        if missing.get(price) and (found := places.get(_substance(price, file))):
            missing[price] -= 1
            yield position, found.pop()


def _substance(price: Price, file: PriceFile) -> Price:
    # With other rows chosen and no new role given, another role means another bidder's row.
    others = (file.choices.where or file.choices.bidder) and not file.choices.role
    # A spreadsheet saves the code 01.10 as 1.1.
    code = price.code.strip("0.") if price.code.replace(".", "").isdigit() else price.code
    return price._replace(code=code, date="", role=price.role if others else "")

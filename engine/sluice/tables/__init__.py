"""Schedules and prices from tables as people save them. Nothing here touches git.

A file becomes sheets (`cells`), tables (`layout`), `columns` and offers (`pricing`), one bidder's
`rows`, and then lines (`outline`, `reckoning`, `schedules`) or history (`lettings`, `prices`).
"""

from sluice.tables.choices import Choices
from sluice.tables.prices import PriceFile, read_price_file, read_prices
from sluice.tables.reconciliation import Reconciliation, Skipped
from sluice.tables.schedules import Schedule, read_schedule, read_schedules
from sluice.tables.vocabulary import HEADERS, Vocabulary, vocabulary

__all__ = [
    "HEADERS",
    "Choices",
    "PriceFile",
    "Reconciliation",
    "Schedule",
    "Skipped",
    "Vocabulary",
    "read_price_file",
    "read_prices",
    "read_schedule",
    "read_schedules",
    "vocabulary",
]

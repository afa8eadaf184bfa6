"""Commits what `sluice.tables` has read, with a page that says where it came from."""

from sluice.costs.importing.prices import import_prices, price_edits
from sluice.costs.importing.schedule import import_schedule, schedule_edits

__all__ = ["import_prices", "import_schedule", "price_edits", "schedule_edits"]

from decimal import Decimal

import numpy as np
import pytest

from sluice.costs.history import Price


@pytest.fixture(scope="session")
def lettings():
    """Invented lettings in which estimates miss by `error`, and sites really differ by `site`."""

    def make(error, site, projects=120, items=15):
        random = np.random.default_rng(1)
        prices = []
        for project in range(projects):
            date = f"2024-{project * 12 // projects + 1:02}-01"
            for item in range(items):
                quantity = round(np.exp(random.normal(6.5, 0.8)))
                worth = (100 + 10 * item) * quantity**-0.15 * np.exp(random.normal(0, site))
                for role, miss in ("estimate", error), ("awarded", 0.12), ("bid", 0.12):
                    price = Decimal(f"{worth * np.exp(random.normal(0, miss)):.2f}")
                    name = f"C{item}", f"Work {item}", "m2"
                    prices.append(Price(*name, Decimal(quantity), price, date, f"p{project}", role))
        return prices

    return make

from decimal import Decimal

import numpy as np
import pytest

from okf_tools.bundle import Snapshot
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.costs import history
from sluice.costs.history import Price
from sluice.prices import store
from sluice.prices.model import PriceModel
from sluice.prices.table import Table
from sluice_gate.layout import PRICES, PROJECT
from sluice_gate.schedule import Line


def past(price, at=0, quantity=1000, **fields):
    row = Price("A", "Kerb", "LF", Decimal(quantity), Decimal(str(price)), "2024-01-05", f"p{at}")
    return row._replace(**fields)


USUAL = [past(price, at) for at, price in enumerate([44, 47, 49, 50, 50, 51, 53, 56])]


def line(price, quantity=1000, code="A", description="Kerb", unit="ft"):
    return Line("7", "", code, description, unit, Decimal(quantity), Decimal(price), None)


def model(prices):
    return PriceModel(Table.of(history.columns(history.dump(prices))))


def bundle(folder, files):
    repo = Repo.create(folder, "wiki")
    return Snapshot.at(repo, repo.commit(repo.write_tree(None, files), [], "Add prices"))


def test_a_line_far_above_its_history_is_expected_to_fall_most_of_the_way():
    change = model(USUAL).finding(line(100), "design")
    assert (change.lever, change.line, change.range.basis) == ("reprice", "7", "history")
    assert 50 < change.range.likely < 75
    assert change.evidence.count == 8
    assert "8 earlier prices from 8 projects" in change.range.source


def test_the_likely_price_is_the_mean_of_the_quantiles():
    value = model(USUAL).finding(line(100), "design").range
    chances = np.linspace(0, 1, len(value.quantiles))
    samples = np.interp(np.linspace(0, 1, 10_001), chances, value.quantiles)
    assert list(value.quantiles) == sorted(value.quantiles)
    assert float(value.likely) == pytest.approx(samples.mean(), rel=1e-3)
    assert [float(value.low), float(value.high)] == pytest.approx(samples[[1000, 9000]], rel=1e-3)


@pytest.mark.parametrize("ordinary", [line(52), line(30), line(100, quantity=10)])
def test_an_ordinary_or_trifling_line_is_no_finding_but_can_be_repriced(ordinary):
    assert model(USUAL).finding(ordinary, "design") is None
    assert model(USUAL).reprice(ordinary, "design").range.likely > 30


@pytest.mark.parametrize(
    "unlike",
    [
        line(100, unit="m"),
        line(100, code="B"),
        line(100, description="Sawing of pavement"),
        line(100, quantity=-1000),
        line(-100),
        line(100, code="", description=""),
        Line("7", "", "A", "Kerb", "ft", None, None, Decimal(90_000)),
    ],
)
def test_other_units_other_items_credits_and_bare_amounts_are_left_alone(unlike):
    assert model(USUAL).reprice(unlike, "design") is None


@pytest.mark.parametrize("unit", ["LS", "Dlr"])
def test_lump_sums_and_allowances_are_left_alone(unit):
    prices = model([row._replace(unit=unit) for row in USUAL])
    assert prices.reprice(line(100, unit=unit), "design") is None
    assert prices.items() == []


@pytest.mark.parametrize(
    ("description", "unit", "compared"),
    [
        ("Mobilization", "EA", False),
        ("Allowance for utility relocation", "each", False),
        ("Rigg og drift", "stk", False),
        ("Site office", "", False),
        ("Signal cabinet", "EA", True),
        ("Carpet, with allowance for waste", "m2", True),
    ],
)
def test_a_lump_sum_is_known_under_another_unit(description, unit, compared):
    prices = model([past(50_000, n, 1, description=description, unit=unit) for n in range(8)])
    found = prices.finding(line(150_000, 1, description=description, unit=unit), "design")
    assert bool(found) == compared


@pytest.mark.parametrize(
    ("known", "wanted", "same"),
    [
        ("Remove curb", "Remove fence", False),
        ("4-inch concrete walk", "6-inch concrete walk", False),
        ("Sawing bit pavement", "Sawing concrete pavement", False),
        ("Barrier, type II", "Barrier, type III", False),
        ("Fence", "Fence, wood and white vinyl", False),
        ("Remove bituminos pavement", "Pavt, Bit, Rem", True),
        ("Curb & gutter, conc", "Concrete curb and gutter, modified", True),
        ("Marking, lane indication arr ow", "Marking, lane indication arrow", True),
    ],
)
def test_a_shared_code_does_not_make_clashing_descriptions_one_item(known, wanted, same):
    rows = [row._replace(description=known) for row in USUAL]
    assert bool(model(rows).finding(line(100, description=wanted), "design")) == same


def test_clashing_descriptions_of_a_code_in_different_projects_are_not_pooled():
    thin = [row._replace(description="Walk, 4 in") for row in USUAL]
    thick = [past(90, 30 + at, description="Walk, 6 in") for at in range(5)]
    assert [item.typical for item in model(thin + thick).items()] == [50, 90]


def test_a_quantity_far_beyond_the_history_is_called_an_extrapolation():
    near, far = (model(USUAL).finding(line(100, size), "design") for size in (1500, 50_000))
    assert "extrapolation" not in near.range.source
    assert "extrapolation: the largest earlier quantity is 1,000." in far.range.source


def test_words_find_the_item_where_either_side_has_no_code():
    uncoded = model([row._replace(code="") for row in USUAL])
    assert uncoded.finding(line(100, description=" KERB."), "design")
    assert model(USUAL).finding(line(100, code=""), "design")


def test_a_code_for_several_items_does_not_mix_their_prices():
    tall = [row._replace(description="Kerb, tall", unit_price=row.unit_price * 2) for row in USUAL]
    prices = model(USUAL + tall)
    assert prices.finding(line(100), "design").evidence.count == 8
    assert prices.finding(line(100, description="Kerb, tall"), "design") is None
    assert prices.price_of("A", "ft", Decimal(1000)) is None


def test_penny_bids_neither_count_nor_move_the_price():
    pennies = [past("0.01", 20), past("0.01", 21), past(0, 22)]
    expected = model(USUAL).finding(line(100), "design")
    assert model(USUAL + pennies).finding(line(100), "design") == expected


def test_a_price_that_is_high_for_a_large_job_is_normal_for_a_small_one():
    sizes = [100 * 2**step for step in range(10)] * 2
    prices = model([past(round(1000 * size**-0.3), at, size) for at, size in enumerate(sizes)])
    assert prices.finding(line(220, quantity=150), "design") is None
    assert prices.finding(line(220, quantity=30_000), "design")


def test_old_prices_are_brought_forward_by_the_historys_own_inflation():
    years = [2015 + at // 4 for at in range(40)]
    rising = [past(round(50 * 1.1 ** (y - 2024), 2), n, date=str(y)) for n, y in enumerate(years)]
    value, _ = model(rising).price_of("A", "ft", Decimal(1000))
    assert 47 < value.likely < 53


def test_fewer_prices_give_a_wider_range():
    few, many = (model(rows).price_of("Kerb", "ft", None)[0] for rows in (USUAL[3:5], USUAL))
    assert few.high - few.low > Decimal("1.5") * (many.high - many.low)


def test_a_projects_own_prices_and_later_ones_change_nothing(lettings):
    prices = lettings(0.4, 0.1, projects=36, items=6)
    earlier = [row for row in prices if row.date < "2024-07"]
    dear = line(150, code="C1", description="Work 1", unit="m2")
    expected = model(earlier).finding(dear, "design")
    assert model(prices).finding(dear, "design", "P -19") == expected
    assert model(prices).finding(dear, "design") != expected


def test_in_a_single_letting_the_other_projects_are_the_evidence():
    assert model(USUAL).finding(line(100), "design", "p3").evidence.count == 7


def test_how_far_an_estimate_falls_is_learnt_from_the_history(lettings):
    dear = line(90, code="C1", description="Work 1", unit="m2")
    careless, informed = (
        model(lettings(error, site)).reprice(dear, "design").range.likely
        for error, site in ((0.4, 0.05), (0.05, 0.4))
    )
    assert careless < 48
    assert informed > 80


def test_a_summary_gives_a_wider_range_than_the_prices_behind_it():
    summary = past(50, quantity=8000, project="", low=Decimal(44), high=Decimal(56), count=8)
    rough, exact = (model(rows).finding(line(150), "design") for rows in ([summary], USUAL))
    assert rough.range.high - rough.range.low > exact.range.high - exact.range.low
    assert rough.evidence.count == 8
    assert [price.role for price in rough.evidence.sample] == ["low", "average", "high"]


@pytest.mark.parametrize(
    ("low", "high", "bought", "count"), [(30, 90, 90_000, 5), (50, 50, 90_000, 1), (30, 90, 900, 2)]
)
def test_a_summary_without_a_count_is_credited_only_with_what_it_suggests(low, high, bought, count):
    summary = past(50, quantity=bought, low=Decimal(low), high=Decimal(high))
    change = model([summary]).reprice(line(150), "design")
    assert change.evidence.count == count
    assert "gives no count" in change.range.source


def test_items_are_listed_with_a_count_and_a_typical_price():
    [item] = model(USUAL).items()
    assert (item.code, item.description, item.count, item.typical) == ("A", "Kerb", 8, 50)


def test_bundles_pool_their_prices_and_count_a_shared_one_once(tmp_path):
    tables = {"own": USUAL[:5], "library": USUAL[3:]}
    sources = [bundle(tmp_path / n, {PRICES: history.dump(rows)}) for n, rows in tables.items()]
    bare = bundle(tmp_path / "bare", {"index.md": b""})
    assert PriceModel.of([bare, *sources]).finding(line(100), "design").evidence.count == 8
    assert PriceModel.of([bare]).finding(line(100), "design") is None


def test_a_library_in_another_currency_is_refused(tmp_path):
    own = bundle(tmp_path / "own", {PROJECT: b"---\ncurrency: NOK\n---\n"})
    files = {PROJECT: b"---\ncurrency: USD\n---\n", PRICES: history.dump(USUAL)}
    with pytest.raises(BadInput, match=r"NOK.*USD"):
        PriceModel.of([own, bundle(tmp_path / "library", files)])


def test_the_cache_spares_the_reading_and_a_damaged_one_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(store, "WORTH_KEEPING", 1)
    sources = [bundle(tmp_path / "own", {PRICES: history.dump(USUAL)})]

    def finding():
        return PriceModel(store.load(sources)).finding(line(100), "design")

    expected = finding()
    with monkeypatch.context() as patch:
        patch.delattr(history, "columns")
        assert finding() == expected
    [saved] = (tmp_path / "cache").rglob("*.npz")
    saved.write_bytes(saved.read_bytes()[:500])
    assert finding() == expected

import shutil

import pytest

from okf_tools.bundle import Folder, Snapshot
from okf_tools.git import Repo
from sluice.costs import history
from sluice.prices import store
from sluice_gate import schedule

BID = "Code,Description,Qty,Rate\nA,Wall,2,10\nA,Wall,3,10\nB,Roof,1,5\n"
PRICES = "Description,Unit,Qty,Rate,Rank\nWall,m2,2,10,1\nWall,m2,2,12,2\nWall,m2,2,12,3\n"


@pytest.fixture(scope="module")
def pristine(tmp_path_factory, sluice):
    folder = tmp_path_factory.mktemp("importing")
    sluice(folder, "init", "road")
    shutil.rmtree(
        folder / "road/.git/hooks"
    )  # the gate has its own tests, and takes most of the time
    return folder / "road"


@pytest.fixture
def bundle(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "road")


@pytest.fixture
def bring(bundle, sluice):
    def bring(what, table, *flags, name="bid.csv", code=0):
        (bundle.parent / name).write_text(table)
        return sluice(bundle, "import", what, f"../{name}", *flags, code=code)

    return bring


def lines(bundle):
    stored = schedule.parse((bundle / "costs/schedule.csv").read_bytes())
    return {name: (line.description, line.quantity) for name, line in stored.items()}


def prices(bundle):
    return history.parse((bundle / "costs/prices.csv").read_bytes())


def test_a_schedule_is_committed_with_its_account(bundle, bring, git):
    result = bring(
        "schedule", "<b>Depot</b>\n" + BID + "Total,,,55\n", "--decimal", "point", "--json"
    ).json
    assert (result["lines"], result["total"]) == (3, "55.00")
    assert [(row["row"], row["reason"]) for row in result["skipped"]] == [
        (1, "outside the table"),
        (6, "total"),
    ]
    page = Folder(bundle).concept("costs/schedule.md")
    assert (page.meta["source"], page.meta["lines"], page.meta["total"]) == ("bid.csv", 3, "55.00")
    assert "1 of 1 stated total" in page.meta["reconciliation"]
    assert "--decimal point" in page.body
    assert "<b>" not in page.body
    assert "schedule.md" in (bundle / "costs/index.md").read_text()
    assert git(bundle, "status", "--porcelain").out == ""


@pytest.mark.parametrize(("what", "table"), [("schedule", BID), ("prices", PRICES)])
def test_the_same_file_again_changes_nothing(bundle, bring, git, what, table):
    bring(what, table)
    tip = git(bundle, "rev-parse", "wiki").out
    assert "nothing changed" in bring(what, table).out
    assert git(bundle, "rev-parse", "wiki").out == tip


def test_a_dry_run_and_a_refusal_write_nothing(bundle, bring, sluice):
    assert "3 lines, 55.00 USD" in bring("schedule", BID, "--dry-run").out
    assert "row 5" in bring("schedule", BID + "Total,,,99\n", code=2).err
    assert "COLUMN=VALUE" in bring("schedule", BID, "--where", "Code", code=2).err
    assert "No such file" in sluice(bundle, "import", "prices", "gone.csv", code=2).err
    assert not (bundle / "costs").exists()


def test_lines_keep_their_identity_and_no_number_is_given_twice(bundle, bring):
    bring("schedule", BID)
    said = bring("schedule", "Code,Description,Qty,Rate\nA,Wall,3,11\nA,Wall,2,10\n").out
    assert lines(bundle) == {"2": ("Wall", 3), "1": ("Wall", 2)}
    assert "0 added, 1 removed, 1 changed; the total moves by -2.00" in said
    assert "unit_price 10 → 11" in said
    bring("schedule", "Code,Description,Qty,Rate\nC,Door,1,7\nA,Wall,2,10\nA,Wall,4,11\n")
    assert lines(bundle) == {"4": ("Door", 1), "1": ("Wall", 2), "2": ("Wall", 4)}


def test_namesakes_keep_their_identity_by_their_unit_or_price(bundle, bring):
    header = "Description,Unit,Qty,Rate\n"
    bring("schedule", header + "Pipe,m,2,10\nPipe,ea,3,20\nWall,m2,4,30\nWall,m2,5,40\n")
    bring("schedule", header + "Wall,m2,9,40\nDoor,ea,1,7\nPipe,ea,8,21\nPipe,m,7,11\n")
    assert lines(bundle) == {"4": ("Wall", 9), "5": ("Door", 1), "2": ("Pipe", 8), "1": ("Pipe", 7)}


def test_a_renumbering_is_told_and_can_be_undone(bundle, bring):
    bring("schedule", "Line,Description,Qty,Rate\n1,Wall,2,10\n2,Roof,1,5\n")
    longer = "Line,Description,Qty,Rate\n1,Door,1,7\n2,Wall,2,10\n3,Roof,1,5\n"
    told = bring("schedule", longer, "--dry-run", "--json").json
    assert told["changes"]["renumbered"] == {"1": "2", "2": "3"}
    bring("schedule", longer, "--column", "line=")
    assert lines(bundle) == {"3": ("Door", 1), "1": ("Wall", 2), "2": ("Roof", 1)}


def test_a_line_with_its_own_number_may_be_reworded(bundle, bring):
    bring("schedule", "Line,Description,Qty,Rate\n10,Wall,2,10\n20,Roof,1,5\n")
    bring("schedule", "Line,Description,Qty,Rate\n10,Brick wall,2,10\n15,Door,1,7\n20,Roof,1,5\n")
    assert lines(bundle) == {"10": ("Brick wall", 2), "15": ("Door", 1), "20": ("Roof", 1)}


def test_the_bundles_own_headers_are_used(bundle, bring, git):
    (bundle / "headers.toml").write_text('[headers]\ndescription = ["Leistung"]\namount = ["GP"]\n')
    git(bundle, "add", "headers.toml")
    git(bundle, "commit", "-m", "Add German headers")
    assert bring("schedule", "Leistung;GP\nWand;20,50\n", "--json").json["total"] == "20.50"


def test_equal_bids_all_count_but_only_once(bundle, bring):
    bring("prices", PRICES, "--where", "Rank=1")
    assert bring("prices", PRICES, "--json").json["added"] == 2
    longer = bring("prices", PRICES + "Roof,m2,1,5,1\n", "--json", name="longer.csv").json
    assert (longer["rows"], longer["added"], longer["history"]) == (4, 1, 4)
    assert Folder(bundle).concept("costs/prices.md").meta["source"] == "bid.csv, longer.csv"


def test_a_file_under_another_name_or_date_is_not_counted_again(bundle, bring):
    bring("prices", PRICES, name="2024-01-05.csv")
    bring("prices", PRICES, name="copy.csv")
    assert [price.date for price in prices(bundle)] == ["2024-01-05"] * 3
    bring("prices", PRICES, "--date", "2023")
    assert [price.date for price in prices(bundle)] == ["2023"] * 3


def test_a_file_that_is_saved_anew_or_has_grown_is_not_counted_again(bundle, bring):
    bring("prices", PRICES, name="2024-01-05.csv")
    bring("prices", PRICES.replace(",", ";"), name="copy 2025-02-01.csv")
    bring("prices", PRICES + "Roof,m2,1,5,1\n", name="grown.csv")
    assert [price.date for price in prices(bundle)] == ["2024-01-05"] * 3 + [""]


def test_next_years_price_list_is_new_though_most_prices_stay(bundle, bring):
    bring("prices", "Item,Rate\nWall,5\nRoof,6\nDoor,7\n", name="2024-01-05.csv")
    bring("prices", "Item,Rate\nWall,5\nRoof,6\nDoor,8\n", name="2025-01-05.csv")
    assert len(prices(bundle)) == 6


def test_replace_starts_the_history_again(bundle, bring):
    bring("prices", PRICES)
    bring("prices", "Description,Rate\nRoof,5\n", "--replace")
    assert [price.description for price in prices(bundle)] == ["Roof"]


def currency(bundle):
    return Folder(bundle).concept("project.md").meta["currency"]


def test_the_first_costs_set_the_currency_and_later_ones_must_keep_to_it(bundle, bring):
    euros = "Description,Qty,Rate\nRoof,2,€5\n"
    assert "becomes EUR" in bring("schedule", euros, "--dry-run").out
    assert currency(bundle) == "USD"
    assert "10.00 EUR" in bring("schedule", euros).out
    assert currency(bundle) == "EUR"
    for what in ("schedule", "prices"):
        assert (
            "Convert the file's prices to EUR" in bring(what, euros.replace("€", "£"), code=2).err
        )


@pytest.mark.parametrize(
    ("table", "told"),
    [
        ("Beskrivelse;Beløp\nTak;kr 5,50\n", "5.50 NOK"),
        ("Beskrivelse;Beløp\nTak;5,50\n", "5.50 NOK"),
        ("Description,Amount (JPY)\nRoof,5.50\n", "6 JPY"),
        ("Description,Amount\nRoof,kr 5\n", "could be DKK or ISK or NOK or SEK"),
    ],
)
def test_a_first_schedule_is_never_labelled_with_another_currency(bring, table, told):
    result = bring("schedule", table, "--dry-run", code=None)
    assert told in result.out + result.err


def test_the_first_prices_set_the_currency_if_they_agree(bundle, bring):
    (bundle.parent / "other.csv").write_text("Description,Rate\nWall,£5\n")
    assert "one currency" in bring("prices", "Item,Rate\nRoof,€5\n", "../other.csv", code=2).err
    assert bring("prices", "Item,Rate\nRoof,€5\n", "--json").json["new_currency"] == "EUR"
    assert currency(bundle) == "EUR"


def test_a_large_history_is_cached_for_the_first_run(bundle, bring, monkeypatch):
    monkeypatch.setattr(store, "WORTH_KEEPING", 1)
    bring("prices", PRICES)
    monkeypatch.delattr(history, "columns")
    assert len(store.load([Snapshot.at(Repo(bundle), "wiki")]).rows) == 3

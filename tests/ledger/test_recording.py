import subprocess
from decimal import Decimal

import pytest
from msgspec.structs import replace

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.costs.amounts import Amount
from sluice.knowledge import libraries
from sluice.ledger.results import accounts, realised
from sluice.review.deciding import decide, reopen
from sluice.review.promoting import promote
from sluice.review.syncing import sync
from sluice.runs.run import Options, preview
from sluice_gate.appending import Policies, judge_output
from tests import projects

USER = "engineer@example.org"


def results(folder):
    return realised(Repo(folder), "output")


def test_a_verified_amount_outranks_a_contracted_one_and_a_correction_keeps_both(record, road, ids):
    record("--verified", "$12,000", "--date", "2026-05-01")
    record("--contracted", "15000")
    assert results(road) == {ids["design"]: 12_000}
    assert "not added up" in record("--verified", "500", code=2).err
    assert not record("--verified", "12000.00").json["recorded"]

    record("--verified", "0", "--correct", "--date", "2026-01-01")
    assert results(road) == {ids["design"]: 0}
    assert len(accounts(Repo(road), "output")[ids["design"]].entries) == 3


def test_only_a_reviewer_records_and_only_for_a_promoted_approval(record, road, ids):
    before = Repo(road).tip("output")
    assert "not a promoted verdict" in record("--verified", "1", verdict=ids["price"], code=2).err
    assert "was rejected" in record("--verified", "1", verdict=ids["rejected"], code=1).err
    assert "not a reviewer" in record("--verified", "1", "--author", "x@example.org", code=1).err
    assert "needs its evidence" in record("--verified", "1", "--evidence", " ", code=2).err
    assert "not EUR" in record("--verified", "1 EUR", code=2).err
    assert "future" in record("--verified", "1", "--date", "2999-01-01", code=2).err
    assert "Give one of" in record("--verified", "1", "--contracted", "1", code=2).err
    assert Repo(road).tip("output") == before


@pytest.mark.parametrize(
    ("typed", "value"),
    [("58,200.50", "58200.50"), ("58 200,50 NOK", "58200.50"), ("(400)", "-400"), ("1,234", 1234)],
)
def test_amounts_are_read_as_people_type_them(typed, value):
    assert Amount.parse(typed, "--verified").value == Decimal(value)


@pytest.mark.parametrize("typed", ["1.234", "nan", "5%", "60k", "", "1e30"])
def test_an_unclear_amount_is_refused(typed):
    with pytest.raises(BadInput, match="not one clear amount"):
        Amount.parse(typed, "--verified")


def test_the_gate_refuses_entries_that_were_written_by_hand(record, road, ids):
    record("--contracted", "15000")
    repo = Repo(road)
    tip, (entry,) = repo.tip("output"), accounts(repo, "output")[ids["design"]].entries

    def objection(path, data):
        commit = repo.commit(repo.write_tree(tip, {path: data}), [tip], "By hand")
        found = judge_output(repo, tip, commit, Policies(repo, repo.tip("wiki")))
        return " ".join(map(str, found))

    for change, message in [
        ({"verdict": ids["price"]}, "Promote it first"),
        ({"author": "x@example.org"}, "unlisted-reviewer"),
        ({"currency": "NOK"}, "the verdict's is in USD"),
        ({"corrects": ("0" * 12,)}, "does not hold"),
        ({"evidence": " "}, "not a ledger entry"),
    ]:
        forged = replace(entry, **change)
        assert message in objection(forged.path, forged.data)
    assert "does not fit its bytes" in objection("ledger/mine.json", entry.data)
    assert "not-append-only" in objection(entry.path, entry.data.replace(b"15000", b"95000"))


def test_a_persona_cannot_answer_for_a_result(record, road, git):
    (road / "sluice.toml").write_text(
        f'maintainers = ["{USER}"]\nreviewers = ["{USER}"]\npersonas = ["bot@example.org"]\n'
    )
    git(road, "commit", "-am", "List a persona")
    assert "is a persona" in record("--verified", "1", "--author", "bot@example.org", code=1).err


def test_where_verdicts_are_signed_so_are_entries(record, road, git, tmp_path):
    key = tmp_path / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    git(road, "config", "gpg.format", "ssh")
    git(road, "config", "user.signingkey", key)
    public = key.with_suffix(".pub").read_text().strip()
    (road / "sluice.toml").write_text(
        f'maintainers = ["{USER}"]\nreviewers = ["{USER}", "other@example.org"]\nsigned = true\n'
        f'[keys]\n"{USER}" = "{public}"\n'
    )
    git(road, "commit", "-S", "-am", "Ask for signatures")
    assert (
        "unsigned-entry" in record("--verified", "1", "--author", "other@example.org", code=1).err
    )
    record("--verified", "1")


def test_two_clones_join_and_the_lower_of_rival_entries_counts_until_corrected(
    record, road, ids, git, sluice, tmp_path
):
    git(tmp_path, "clone", "--bare", road, "server.git")
    sluice(tmp_path / "server.git", "hooks", "install", "--server")
    git(tmp_path, "clone", "server.git", "other")
    git(road, "remote", "add", "origin", tmp_path / "server.git")
    record("--verified", "11000")
    record("--verified", "14000", where=tmp_path / "other")
    for clone in tmp_path / "other", road:
        sync(Repo(clone))

    assert results(road) == {ids["design"]: 11_000}
    assert "rival verified entries" in sluice(road, "ledger", "report", "--json").out
    assert len(record("--verified", "14000", "--correct").json["corrects"]) == 2
    assert results(road) == {ids["design"]: 14_000}


def test_a_revoked_approval_takes_corrections_but_no_new_result(record, road, ids, sluice):
    record("--contracted", "15000")
    repo = Repo(road)
    review = reopen(repo, ids["design"]).review
    decide(repo, ids["design"], "rejected", "The slope failed.")
    promote(repo, review)
    assert "was revoked" in record("--verified", "1", code=1).err
    record("--contracted", "-2000", "--correct")
    design = sluice(road, "ledger", "report", "--json").json["totals"]["USD"]["design"]
    assert (design["approved"], design["contracted"]) == ("0.00", "-2000.00")
    sluice(road, "audit")


def test_a_result_moves_the_range_of_the_same_method_in_another_project(record, road, tmp_path):
    record("--verified", "5000")
    other = projects.make(
        tmp_path / "other", {"project.md": projects.page("Project", title="Other")}
    )
    libraries.add(other, road, None)
    assert preview(other, Options()).package.design.nominal == 15_000  # (2 + 1/4) / 3 of 20,000

import pytest

from sluice.examples import persona


@pytest.mark.parametrize("example", ["road", "energy"])
def test_the_demo_needs_no_git_identity_and_finds_both_kinds(
    example, tmp_path, sluice, monkeypatch
):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    found = sluice(tmp_path, "demo", "--example", example, "--json").json
    assert len(found["package"]["design"]["proposals"]) >= 5
    assert found["package"]["price"]["proposals"]
    assert sluice(tmp_path / "sluice-demo", "check", "--json").json["findings"] == []


def test_a_second_demo_leaves_the_first_alone_and_names_the_next_command(tmp_path, sluice):
    (tmp_path / "sluice-demo").mkdir()
    assert "sluice -C sluice-demo-2 review r1" in sluice(tmp_path, "demo").out
    assert not list((tmp_path / "sluice-demo").iterdir())


def test_a_simulated_experts_words_reach_the_second_run_and_not_the_first(tmp_path, sluice):
    found = sluice(tmp_path, "simulate", "kept", "--json").json
    assert (found["marker_in_first"], found["marker_in_second"]) == (False, True)
    verdict = (tmp_path / "kept" / "verdicts" / f"{found['promoted'][0]}.md").read_text()
    assert f"process:{persona.ADDRESS}" in verdict
    assert "human:" not in verdict


def test_the_simulation_fails_when_recall_is_cut(tmp_path, sluice, monkeypatch):
    monkeypatch.setattr("sluice.runs.bench.Bench.recall", lambda self, lead: [])
    assert "NOT closed" in sluice(tmp_path, "simulate", code=1).out

import socket

import pytest

from okf_tools.git import Repo
from sluice.portfolio.jobs import Job
from sluice.runs.run import Options, run
from sluice.service.notices import notify


@pytest.fixture
def heard(webhook):
    webhook.heard.clear()
    return webhook.heard


def test_the_notice_names_the_routed_reviewer_and_else_the_maintainers(road, webhook, heard):
    assert Job(Options(), notify=f"{webhook.url}/200").do(Repo(road)).warning is None
    (notice,) = heard
    assert (notice["project"], notice["branch"]) == ("road", "review/r1")
    assert notice["to"] == ["engineer@example.org", "ground@example.org"]
    assert {(d["kind"], d["routing"], *d["reviewers"]) for d in notice["drafts"]} == {
        ("design", "routed", "ground@example.org"),
        ("price", "unroutable", "engineer@example.org"),
    }


def test_a_run_with_no_review_sends_nothing(road, webhook, heard):
    Job(Options(dimensions=("energy",)), notify=f"{webhook.url}/200").do(Repo(road))
    assert heard == []


def test_a_failed_notice_is_a_warning_that_keeps_the_address_secret(road, webhook, heard):
    repo = Repo(road)
    recorded = run(repo, Options())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for url, cause in [
            (f"{webhook.url}/500/secret", "HTTP 500"),
            (f"{webhook.url}/307/secret", "HTTP 307"),
            (f"http://127.0.0.1:{deaf.getsockname()[1]}/secret", "ConnectError"),
        ]:
            warning = notify(repo, recorded, url)
            assert cause in warning
            assert "r1 is recorded" in warning
            assert "secret" not in warning
    assert len(heard) == 2


def test_a_webhook_that_answers_a_line_at_a_time_is_given_up(road, webhook, monkeypatch):
    monkeypatch.setattr("sluice.service.notices.SECONDS", 0.1)
    assert "no answer in" in Job(Options(), notify=f"{webhook.url}/200/slow").do(Repo(road)).warning


def test_a_mistyped_address_is_refused_before_any_run(road, sluice):
    assert "not an address" in sluice(road, "portfolio", "run", ".", "--notify", "hook", code=2).err

import pytest

from okf_tools.errors import BadInput
from sluice_gate import policy


def test_the_starter_lists_the_git_user_and_asks_for_no_signature(repo):
    started = policy.parse(policy.starter(repo))
    assert started.maintainers == started.reviewers == ("engineer@example.org",)
    assert not started.signed


def test_the_starter_needs_no_git_identity(repo, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    repo.run("config", "user.useConfigOnly", "true")
    assert policy.parse(policy.starter(repo)).reviewers == ("sluice@localhost",)


@pytest.mark.parametrize("setting", ["key", "key.pub", "key::ssh-ed25519 AAAAC3 laptop"])
def test_the_starter_signs_where_git_already_does(repo, setting):
    (repo.root / "key.pub").write_text("ssh-ed25519 AAAAC3 laptop\n")
    for pair in (("gpg.format", "ssh"), ("commit.gpgsign", "yes"), ("user.signingkey", setting)):
        repo.run("config", *pair)
    started = policy.parse(policy.starter(repo))
    assert started.signed
    assert started.keys_of("Engineer@example.org") == ["ssh-ed25519 AAAAC3"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("signed = true", "needs a maintainer's key"),
        ('personas = ["M@example.org"]', "both as a persona and as a person"),
        ('[routing]\n"203" = "x@example.org"', "not a reviewer"),
        ('[keys]\n"m@example.org" = "~/.ssh/id.pub"', "the line in its .pub file"),
        ("reviewer = []", "unknown field `reviewer`"),
    ],
)
def test_a_policy_that_could_not_work_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        policy.parse(f'maintainers = ["m@example.org"]\n{text}'.encode())

import pytest

from tests.gate.clones import ENGINEER, EXPERT, POLICY


@pytest.fixture
def signed(road):
    """The engineer and the expert each have a listed key. Git signs with the expert's."""
    keys = "".join(
        f'"{who}" = "{road.new_key(who.partition("@")[0])}"\n' for who in (ENGINEER, EXPERT)
    )
    road.unhooked().force(
        "wiki", road.built({"sluice.toml": f"{POLICY}signed = true\n[keys]\n{keys}"})
    )
    road.sign_as("expert")
    return road


def by_hand(clone, text, *flags):
    clone.git("switch", "-q", "review/r1")
    clone.commit({clone.path(): text}, *flags)


def test_signed_verdicts_are_promoted_revoked_and_proven_without_their_branch(signed):
    by_hand(signed, signed.verdict(reviewer=EXPERT))
    signed.decide(1, "rejected", "--reviewer", EXPERT)
    signed.sluice("promote", "r1", "--defer")
    signed.sluice("reopen", signed.ids[0])
    signed.decide(0, "rejected", "--reviewer", EXPERT)
    assert signed.sluice("promote", "r1", "--json").json["revoked"] == signed.ids[:1]
    found = signed.clone("copy").sluice("audit", "--json").json
    assert (found["signed"], found["verdicts"], found["unproven"]) == (True, 3, 0)


def test_a_rejection_from_before_signing_is_counted_as_unproven(road):
    road.unhooked().decide(0, "rejected")
    road.sluice("promote", "--defer")
    keys = f'signed = true\n[keys]\n"{ENGINEER}" = "{road.new_key("engineer")}"\n'
    road.commit({"sluice.toml": POLICY + keys})
    said = road.sluice("audit").out
    assert "Verdicts: 1 (rejections: 1)" in said
    assert "except on 1 of the verdicts" in said


@pytest.mark.parametrize("decision", ["approved", "rejected"])
def test_nobody_gives_a_verdict_in_another_s_name(signed, decision):
    assert "signing key" in signed.decide(0, decision, "--reviewer", ENGINEER, code=1).err
    by_hand(signed, signed.verdict(0, decision, ENGINEER))
    signed.sign_as("engineer")
    signed.decide(1)  # a later signature on the branch does not vouch for the forged file
    assert "[unsigned-verdict]" in signed.sluice("promote", "r1", "--defer", code=1).err


def test_a_signature_covers_the_bytes_and_deciding_again_repairs_it(signed):
    approval = signed.verdict(reviewer=EXPERT, why="Sound.")
    by_hand(signed, approval)
    by_hand(signed, approval.replace("Sound.", "Very sound."), "-c", "commit.gpgsign=false")
    assert "[unsigned-verdict]" in signed.sluice("promote", "r1", "--defer", code=1).err
    signed.decide(0, "approved", "--reviewer", EXPERT, why="Very sound.")
    signed.sluice("promote", "r1", "--defer")


def test_an_expert_whose_git_does_not_sign_hears_of_it_before_promote(signed):
    signed.serve(guarded=False)
    signed.git("config", "--unset", "user.signingkey")
    said = signed.decide(0, "approved", "--reviewer", EXPERT, code=4).err
    assert "user.signingkey to your key" in said
    by_hand(signed, signed.verdict(reviewer=EXPERT), "-c", "commit.gpgsign=false")
    assert f"until {EXPERT} signs it" in signed.sluice("sync").out


def test_a_signed_commit_of_an_unreadable_file_proves_no_later_verdict(signed):
    approval = signed.verdict(reviewer=EXPERT)
    by_hand(signed, "---\nnever closed\n")
    by_hand(signed, approval, "-c", "commit.gpgsign=false")
    assert "[unsigned-verdict]" in signed.sluice("promote", "r1", "--defer", code=1).err


def test_a_squash_drops_the_proof(signed):
    signed.decide(0, "approved", "--reviewer", EXPERT)
    signed.sluice("promote", "r1", "--defer", "--prepare")
    files = {signed.path(): signed.show(signed.path(), "review/r1")}
    assert signed.broken(signed.built(files)) == ["unsigned-verdict"]
    assert signed.broken(signed.built(files, also=[signed.tip("review/r1")])) == []


def test_only_a_maintainer_s_key_lists_a_reviewer_adds_a_key_or_ends_signing(signed):
    policy, before = signed.show("sluice.toml"), signed.tip()
    key = signed.new_key("stranger")
    changes = [
        policy.replace("personas = [", 'personas = ["stranger", '),
        f'{policy}"Engineer@example.org" = "{key}"\n',
        policy.replace("signed = true", "signed = false"),
    ]
    for signer, text in zip(("expert", "stranger", "expert"), changes, strict=True):
        signed.sign_as(signer)
        signed.commit({"sluice.toml": text})
        assert signed.broken(signed.tip(), before) == ["not-a-maintainer"]
        signed.force("wiki", before)
    signed.sign_as("engineer")
    signed.commit({"sluice.toml": changes[2]})
    assert signed.broken(signed.tip(), before) == []


def test_two_clones_signed_work_is_joined_with_its_proof(signed):
    signed.decide(0, "approved", "--reviewer", EXPERT)
    other = signed.serve().clone("other")
    other.sign_as("engineer")
    for n, (clone, reviewer) in enumerate(((signed, EXPERT), (other, ENGINEER)), 1):
        clone.decide(n, "rejected", "--reviewer", reviewer)
        clone.sluice("promote", "r1", "--defer")
        clone.sluice("sync")
    assert len(other.repo.tree("origin/output", "rejections")) == 2
    assert other.sluice("audit", "--json").json["unproven"] == 0


def test_a_removed_key_signs_nothing_more(signed):
    signed.decide(0, "approved", "--reviewer", EXPERT)
    signed.sign_as("engineer")
    policy = signed.show("sluice.toml")
    signed.commit({"sluice.toml": policy[: policy.rindex(f'"{EXPERT}" =')]})
    assert "has no key" in signed.sluice("promote", "r1", "--defer", code=1).err

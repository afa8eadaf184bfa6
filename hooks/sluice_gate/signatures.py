"""Who wrote a file's bytes, and whether an SSH signature proves it."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from okf_tools.errors import BadInput
from okf_tools.git import Commit, Repo
from sluice_gate.layout import POLICY, verdict_path
from sluice_gate.policy import Policy
from sluice_gate.verdict import Verdict


def writers(repo: Repo, path: str, tips: Sequence[str], since: str | None) -> Iterator[Commit]:
    """The commits that changed `path`, newest first, without those that `since` can reach.

    Never a merge: git can merge two edits into bytes that nobody wrote, and sign the result.
    """
    beyond = [f"^{since}"] if since else []
    query = ("rev-list", "--no-merges", "--full-history", *tips, *beyond, "--", f":(top){path}")
    return map(repo.read_commit, repo.text(*query).split())


def signed_by(repo: Repo, commit: str, address: str, policy: Policy) -> bool:
    keys = policy.keys_of(address)
    if not keys:
        return False
    with tempfile.TemporaryDirectory() as folder:
        allowed = Path(folder, "allowed_signers")
        allowed.write_text("".join(f"listed {key}\n" for key in keys))
        report = repo.text(
            *("-c", f"gpg.ssh.allowedSignersFile={allowed}", "show", "--no-patch"),
            *("--no-show-signature", "--format=%G? %GS %GF", commit, "--"),
            ok=(0, 128),
        )
    # Only an SSH key's fingerprint starts so. A good OpenPGP signature is not one of the policy's.
    return report.startswith("G listed SHA256:")


def unproven(
    repo: Repo, verdict: Verdict, policy: Policy, tips: Sequence[str], since: str | None
) -> str | None:
    """Why the verdict is not known to be its reviewer's, or None if the reviewer signed it."""
    if not policy.keys_of(verdict.reviewer):
        return f"{POLICY} has no key for {verdict.reviewer}. Have a maintainer add it under [keys]."
    path = verdict_path(verdict.proposal)
    for commit in writers(repo, path, tips, since):
        written = repo.read(f"{commit.id}:{path}") or b""
        if _became(written, verdict) and signed_by(repo, commit.id, verdict.reviewer, policy):
            return None
    return (
        f"no commit signed by {verdict.reviewer} wrote these bytes. They must give the verdict "
        "with `sluice decide` or `git commit -S`. A squash, or a colleague's rebase, drops a "
        "signature."
    )


def _became(written: bytes, verdict: Verdict) -> bool:
    """Whether the verdict is what was written, with no change but the one that `promote` makes."""
    final = verdict.text.encode()
    try:
        signed = Verdict.parse(verdict.path, written)
        stamp = verdict.meta.get("verified")
        return not signed.pending and (written == final or signed.sealed(stamp) == final)
    except BadInput:
        return False

"""Exchanges `wiki`, `output` and the reviews with a remote, losing nothing on either side."""

from dataclasses import dataclass, field

from okf_tools.errors import BadInput, BranchMoved, GitFailed, Refused
from okf_tools.git import Move, Repo
from sluice.review import concurring, views
from sluice.review.desk import Desk, Review, untouched
from sluice.review.joining import Joiner, disagreement
from sluice_gate import hooks
from sluice_gate.appending import Policies, judge_output
from sluice_gate.gate import common_line, judge_move
from sluice_gate.layout import CONCURRENCES, OUTPUT, REVIEWS, WIKI
from sluice_gate.record import Record
from sluice_gate.violations import refuse

_ATTEMPTS = 8

Tips = dict[str, str]


@dataclass
class Synced:
    remote: str
    updated: list[str] = field(default_factory=list)
    """The local branches that moved."""
    pushed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def sync(repo: Repo, remote: str | None = None) -> Synced:
    """Fetch, join, and push all branches or none. Tries again if someone else pushes first."""
    done = Synced(_remote(repo, remote))
    seen = _tips(repo, f"refs/remotes/{done.remote}/")
    theirs = _fetch(repo, done.remote)
    if WIKI in theirs:
        _drop_discarded(repo, {name: tip for name, tip in seen.items() if name not in theirs}, done)
    for _ in range(_ATTEMPTS):
        with repo.lock:
            outgoing = _join(repo, theirs, done)
        try:
            _push(repo, done.remote, outgoing)
        except GitFailed as error:
            before, theirs = theirs, _fetch(repo, done.remote)
            if theirs != before:
                continue
            if "hook declined" in error.stderr:
                raise Refused(f"{done.remote} refused the push.\n{error.stderr}") from None
            raise
        done.pushed = list(outgoing)
        _settle_in(repo, done)
        done.notes += _unsigned(Desk(repo), done.pushed)
        return done
    raise BranchMoved(f"{done.remote} kept changing through {_ATTEMPTS} attempts. Try again.")


def _remote(repo: Repo, name: str | None) -> str:
    remotes = repo.text("remote").split()
    name = name or (remotes[0] if len(remotes) == 1 else "origin")
    if name not in remotes:
        raise BadInput(f"There is no remote {name!r}. Add it with `git remote add {name} URL`.")
    return name


def _fetch(repo: Repo, remote: str) -> Tips:
    # The refspec is spelt out because a shallow or single-branch clone tracks `wiki` alone.
    deepen = ["--unshallow"] * repo.shallow
    refspec = f"+refs/heads/*:refs/remotes/{remote}/*"
    with repo.lock:
        repo.run("fetch", "--quiet", "--prune", "--no-tags", *deepen, remote, refspec)
    return _tips(repo, f"refs/remotes/{remote}/")


def _tips(repo: Repo, prefix: str) -> Tips:
    refs = (prefix + name for name in (WIKI, OUTPUT, REVIEWS))
    listing = repo.text("for-each-ref", "--format=%(refname) %(objectname)", *refs)
    return {ref.removeprefix(prefix): tip for ref, tip in map(str.split, listing.splitlines())}


def _drop_discarded(repo: Repo, gone: Tips, done: Synced) -> None:
    """Or each clone would push back a review that was deleted. One with a verdict does go back."""
    for branch, tip in gone.items():
        local = repo.tip(branch)
        if not (branch.startswith(REVIEWS) and local and repo.is_ancestor(local, tip)):
            continue
        review = Review(branch.removeprefix(REVIEWS), local, local)
        with repo.lock:
            if untouched(Desk(repo).drafts(review)) and not repo.checked_out_at(branch):
                repo.run("update-ref", "-d", f"refs/heads/{branch}", local)
                done.notes.append(
                    f"{done.remote} has discarded {branch}, which was at {local[:10]}."
                )


def _join(repo: Repo, theirs: Tips, done: Synced) -> Tips:
    """Move the local branches, and return those that the remote should take."""
    ours, joiner = _tips(repo, "refs/heads/"), Joiner(repo, done.remote)
    output = joiner.output(ours.get(OUTPUT), theirs.get(OUTPUT))
    wiki = output and joiner.wiki(ours.get(WIKI), theirs.get(WIKI), output)
    if not (wiki and output):
        raise BadInput(f"Neither this clone nor {done.remote} has both `wiki` and `output`.")
    if WIKI in theirs and OUTPUT in theirs:
        joiner.note_overruled(theirs[WIKI], theirs[OUTPUT], output)
    _judge(repo, ours, theirs, wiki, output, done.remote)
    desk = Desk(repo, wiki, output)
    reviews = _reviews(desk, joiner, ours, theirs) | _reopen_disputes(desk, joiner)
    joined = {OUTPUT: concurring.recorded(desk, output, joiner.concurrences), **reviews, WIKI: wiki}
    if joined[OUTPUT] != output:
        joiner.notes.append(f"Where two experts agree, {CONCURRENCES} on `output` has the second.")
    moves = [Move(name, tip, ours.get(name)) for name, tip in joined.items()]
    repo.move_all(moves)
    done.updated += [m.branch for m in moves if m.new != m.old and m.branch not in done.updated]
    done.notes += joiner.notes
    return {name: tip for name, tip in joined.items() if tip != theirs.get(name)}


def _judge(repo: Repo, ours: Tips, theirs: Tips, wiki: str, output: str, remote: str) -> None:
    """Both directions pass the gate here, since either side may have no hooks."""
    sides = [side.get(WIKI) for side in (ours, theirs)]
    since = common_line(repo, sides[0], sides[1]) if sides[0] and sides[1] else sides[1]
    refuse(
        judge_move(repo, since, wiki, outputs=[output]),
        f"Nothing was exchanged with {remote}. To give up local commits on `wiki`, switch to it "
        f"and run `git reset --keep {remote}/wiki`; the reviews keep their verdicts.",
    )
    found = judge_output(repo, theirs.get(OUTPUT), output, Policies(repo, wiki, theirs.get(WIKI)))
    if OUTPUT in ours and OUTPUT in theirs and ours[OUTPUT] != output:
        known, incoming = (Record(repo, [side[OUTPUT]]).history for side in (ours, theirs))
        fork = next((commit for commit in incoming if commit in known), None)
        found += judge_output(repo, fork, theirs[OUTPUT], Policies(repo, wiki))
    refuse(
        found,
        f"Nothing was exchanged with {remote}. If the first commit below is yours, keep a copy "
        "with `git branch before-repair output`, and move `output` back to that commit's parent.",
    )


def _reviews(desk: Desk, joiner: Joiner, ours: Tips, theirs: Tips) -> Tips:
    """A closed review that only one side has stays there."""
    unmerged = {review.branch for review in desk.reviews()}
    joined = {}
    for branch in sorted(name for name in {*ours, *theirs} if name.startswith(REVIEWS)):
        local, published = ours.get(branch), theirs.get(branch)
        if local and published and local != published:
            joined[branch] = joiner.review(branch, local, published, desk)
        elif local != published and branch in unmerged:
            review = Review(branch.removeprefix(REVIEWS), local or published or "", local)
            if desk.has_news(review):
                joined[branch] = review.tip
    return joined


def _reopen_disputes(desk: Desk, joiner: Joiner) -> Tips:
    """The remote's verdict stands, and goes before the experts again with this clone's view."""
    drafts, run = {}, ""
    for path, (first, second) in joiner.disputes.items():
        drafts[path] = views.reopened(second, desk.register.to_replace(first.proposal), first)
        joiner.notes.append(f"{disagreement(first, second)} The first stands, and is reopened.")
        run = second.run
    if not drafts:
        return {}
    move = desk.further_review(run, drafts, "Reopen what two clones dispute")
    return {move.branch: move.new}


def _push(repo: Repo, remote: str, outgoing: Tips) -> None:
    if outgoing:
        refspecs = (f"{tip}:refs/heads/{branch}" for branch, tip in outgoing.items())
        repo.run("push", "--quiet", "--atomic", remote, *refspecs)


def _unsigned(desk: Desk, pushed: list[str]) -> list[str]:
    """No hook can tell whether git will sign, and `promote` may be days away."""
    return [
        f"{draft.path} on {review.branch} cannot be promoted until {draft.readable().reviewer} "
        "signs it. They must give the verdict again with `sluice decide`."
        for review in (desk.reviews() if desk.policy.signed else [])
        if review.branch in pushed
        for draft in desk.drafts(review)
        if draft.decided and desk.lacks_proof(draft)
    ]


def _settle_in(repo: Repo, done: Synced) -> None:
    """Make plain `git pull` and `git push` work on each branch, and say what is still missing."""
    tracked = repo.text("config", "--name-only", "--get-regexp", r"^branch\.", ok=(0, 1)).split()
    for branch in {*done.updated, *done.pushed}:
        if f"branch.{branch}.remote" not in tracked:
            repo.run("config", f"branch.{branch}.merge", f"refs/heads/{branch}")
            repo.run("config", f"branch.{branch}.remote", done.remote)
    if repo.bare:
        return
    if not repo.resolve("HEAD"):
        # The server's default branch was not `wiki`, so the clone checked nothing out.
        repo.run("switch", "--quiet", WIKI)
    if any(hooks.fault(repo, name) for name in hooks.LOCAL):
        done.notes.append("This clone's hooks are not in place. Run `sluice hooks install`.")

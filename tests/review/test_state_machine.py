"""Two clones and a guarded server, under any order of work."""

import tempfile
from itertools import count
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from sluice_gate.verdict import Verdict
from tests.gate.clones import ENGINEER, EXPERT, PAGE, filled

WHO = st.integers(0, 1)
PICK = st.integers(0, 20)


class Team(RuleBasedStateMachine):
    def __init__(self, road):
        super().__init__()
        first = road.copy(Path(tempfile.mkdtemp(dir=road.root.parent), "first"))
        self.server = first.serve()
        self.clones = [first.unhooked(), self.server.clone("second")]
        self.draft = first.show(first.path(), "review/r1")
        self.numbers, self.runs, self.reasons = count(2), ["r1"], []

    @rule(who=WHO, line=st.integers(1, 3), likely=st.sampled_from([10, 20]))
    def run(self, who, line, likely):
        self.runs.append(self.clones[who].run(f"r{next(self.numbers)}", line, likely=likely)["run"])

    @rule(who=WHO)
    def edit(self, who):
        self.clones[who].commit({f"notes/{next(self.numbers)}.md": PAGE})

    @rule(
        who=WHO, pick=PICK, decision=st.sampled_from(["approved", "rejected"]), close=st.booleans()
    )
    def judge(self, who, pick, decision, close):
        clone = self.clones[who]
        if waiting := clone.sluice("pending", "--json").json["pending"]:
            row, why = waiting[pick % len(waiting)], f"Reason {next(self.numbers)}."
            flags = (
                "--rationale",
                why,
                "--run",
                row["review"],
                "--reviewer",
                (ENGINEER, EXPERT)[who],
            )
            clone.sluice("decide", row["id"], decision, *flags)
            self.reasons.append(why)
            if close:
                done = clone.sluice("promote", row["review"], "--defer", code=None)
                assert done.code == 0 or "[disagreement]" in done.err, done.err

    @rule(who=WHO, n=st.integers(0, 2))
    def reopen(self, who, n):
        done = self.clones[who].sluice("reopen", self.server.ids[n], code=None)
        assert done.code == 0 or "still pending" in done.err, done.err

    @rule(who=WHO)
    def sync(self, who):
        self.clones[who].sluice("sync")

    @rule(
        decision=st.sampled_from(["approved", "rejected", "pending"]),
        reviewer=st.sampled_from([EXPERT, "stranger@example.org"]),
    )
    def push_by_hand(self, decision, reviewer):
        rogue = self.server.clone(f"rogue{next(self.numbers)}")
        rogue.commit({rogue.path(): filled(self.draft, decision, reviewer, rogue.root.name)})
        clean = rogue.sluice("audit", code=None).code == 0
        assert (rogue.git("push", code=None).code == 0) == clean

    @invariant()
    def the_wiki_has_only_approvals_by_listed_reviewers(self):
        for path, entry in self.server.repo.tree("wiki", "verdicts").items():
            verdict = Verdict.parse(path, self.server.repo.read(entry.id))
            assert verdict.decision in ("approved", "revoked")
            assert verdict.reviewer in (ENGINEER, EXPERT)

    def teardown(self):
        for clone in self.clones:
            clone.sluice("sync")
        self.server.sluice("audit")
        assert all(self.server.show(f"runs/{run}/run.json", "output") for run in self.runs)
        written = self.server.git("log", "--all", "--full-history", "-p", "--", "verdicts").out
        assert all(why in written for why in self.reasons)


def test_nothing_acknowledged_is_lost_and_the_audit_agrees_with_the_server(road):
    few = settings(max_examples=3, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Team(road), settings=few)

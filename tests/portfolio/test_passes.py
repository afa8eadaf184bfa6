import os
import shutil
import signal
import threading
import time
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial

import pytest

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.agents.script import Script
from sluice.agents.setup import Setup, stand_ins
from sluice.cli.portfolios import show_pass
from sluice.portfolio.folder import bundles_of
from sluice.portfolio.goals import Goal
from sluice.portfolio.jobs import Job
from sluice.portfolio.passes import Pass
from sluice.portfolio.processes import Processes, WorkerLost
from sluice.portfolio.summary import exit_code, summary
from sluice.review.deciding import decide
from sluice.review.pending import pending
from sluice.review.promoting import promote
from sluice.runs.run import Options
from sluice.runs.store import run_ids

BUILTIN = Job(Options())
CAP = 20_000
AGENTS = Job(Options(), Setup(stand_ins(), Script(), caps={"tokens": CAP}))


@dataclass
class InPlace:
    """Does real runs without the cost of starting processes. `faults` strike one job each."""

    slots: int = 1
    faults: list = field(default_factory=list)
    started: list = field(default_factory=list)
    turn: threading.Lock = field(default_factory=threading.Lock)

    def do(self, job, bundle):
        with self.turn:
            self.started.append(bundle.name)
            if self.faults:
                raise self.faults.pop()
            return job.do(Repo(bundle))


def passed(owner, job=BUILTIN, executor=None, **limits):
    whole = Pass(bundles_of(owner / "roads"), job, **limits)
    whole.run(executor or InPlace(), lambda row: None)
    return whole


def statuses(whole):
    return {row.bundle.name: row.status for row in whole.rows}


def test_a_failed_project_is_a_row_and_the_same_command_takes_up_only_that(owner, sluice, git):
    west = owner / "roads/west"
    git(west, "config", "sluice.library.standards", "nowhere")
    first = sluice(owner, "portfolio", "run", "roads", "--jobs", "2", "--json", code=4)
    east, north, failed = first.json["projects"]
    assert (east["status"], north["status"], failed["status"]) == ("ran", "ran", "failed")
    assert "The library standards is not in" in failed["error"]
    assert first.json["totals"]["USD"]["design"]["nominal"] == "80000.00"
    assert Repo(owner / "roads/east").tip(east["branch"])
    assert "[3/3]" in first.err

    git(west, "config", "--unset", "sluice.library.standards")
    assert statuses(passed(owner)) == {"east": "up to date", "north": "up to date", "west": "ran"}
    text = sluice(owner, "portfolio", "run", "roads").out
    assert "3 up to date" in text
    assert "Design savings: 120,000 USD" in text


def test_a_verdict_or_other_inputs_make_a_project_run_again(owner):
    passed(owner)
    east = Repo(owner / "roads/east")
    for draft in pending(east).pending:
        decide(east, draft.id, "rejected", "The ground will not stand.")
    promote(east, "r1")
    Repo(owner / "roads/west").run("branch", "-D", "review/r1")  # as a crash would leave it

    again = passed(owner)
    assert statuses(again) == {"east": "ran", "north": "up to date", "west": "up to date"}
    assert [row.result.savings["design"].nominal for row in again.rows] == [0, 60_000, 40_000]
    assert Repo(owner / "roads/west").tip("review/r1")
    assert len(Pass(bundles_of(owner / "roads"), Job(Options(max_proposals=1))).waiting) == 3


def test_a_goal_stops_the_pass_and_the_largest_project_goes_first(owner):
    executor = InPlace()
    whole = passed(owner, executor=executor, goal=Goal.parse("1%", "design"))
    assert (executor.started, whole.ending, exit_code(whole)) == (["north"], "goal", 0)
    assert whole.targets == {"USD": 44_400}
    passed(owner, executor=executor, goal=Goal.parse("$100,000", "design"))
    assert executor.started == ["north", "west"]


def test_a_second_copy_of_a_project_is_not_counted(owner):
    shutil.copytree(owner / "roads/east", owner / "roads/east-copy")
    whole = Pass(bundles_of(owner / "roads"), BUILTIN, goal=Goal.parse("1%", "design"))
    assert (statuses(whole)["east-copy"], whole.targets) == ("failed", {"USD": 44_400})


def test_a_goal_in_money_never_adds_currencies():
    costs = {"USD": Decimal(100), "NOK": Decimal(100)}
    with pytest.raises(BadInput, match="in NOK, USD"):
        Goal.parse("50", "design").targets(costs)
    assert Goal.parse("50 nok", "design").targets(costs) == {"NOK": 50}


def test_a_budget_that_cannot_fund_one_run_is_refused(owner):
    with pytest.raises(BadInput, match="cannot fund one run, which may take 20,000"):
        passed(owner, AGENTS, budget=CAP - 1)
    assert run_ids(Repo(owner / "roads/north")) == []


def test_runs_in_parallel_and_resumed_passes_stay_within_the_budget(owner):
    whole = passed(owner, AGENTS, InPlace(slots=3), budget=CAP)
    assert statuses(whole) == {"east": "not run", "north": "ran", "west": "not run"}
    assert (whole.ending, exit_code(whole)) == ("budget", 3)
    spent = summary(whole)["tokens"]
    assert 0 < spent <= CAP
    with pytest.raises(BadInput, match=f"of which {spent:,} are spent"):
        passed(owner, AGENTS, budget=CAP)
    assert statuses(passed(owner, AGENTS, budget=CAP + spent))["west"] == "ran"


def test_a_capped_run_is_up_to_date_until_its_cap_is_raised(owner):
    north = [owner / "roads/north"]
    tight = Job(Options(), Setup(stand_ins(), Script(), caps={"tokens": 10}))
    whole = Pass(north, tight)
    whole.run(InPlace(), lambda row: None)
    assert (statuses(whole), exit_code(whole)) == ({"north": "capped"}, 3)
    assert not Pass(north, tight).has_work
    assert Pass(north, AGENTS).has_work


def test_a_lost_run_counts_as_its_whole_cap_even_in_the_next_pass(owner):
    executor = InPlace(faults=[WorkerLost("Gone.")])
    whole = passed(owner, AGENTS, executor, budget=2 * CAP - 1)
    assert (executor.started, summary(whole)["tokens"]) == (["north"], CAP)
    with pytest.raises(BadInput, match="of which 20,000 are spent"):
        passed(owner, AGENTS, budget=2 * CAP - 1)


def test_a_missing_library_costs_nothing_of_the_budget(owner):
    shutil.rmtree(owner / "standards")
    whole = passed(owner, AGENTS, budget=CAP)
    assert (summary(whole)["counts"], summary(whole)["tokens"]) == ({"failed": 3}, 0)


def test_a_project_that_keeps_killing_its_worker_or_crashes_fails_alone(owner):
    executor = InPlace(faults=[ZeroDivisionError(), *[WorkerLost("Gone.")] * 3])
    whole = passed(owner, executor=executor)
    assert statuses(whole) == {"east": "ran", "north": "failed", "west": "failed"}
    assert (executor.started, exit_code(whole)) == (["north"] * 3 + ["west", "east"], 4)


def test_an_interrupt_starts_nothing_more(owner):
    def interrupt(row):
        raise KeyboardInterrupt

    whole = Pass(bundles_of(owner / "roads"), BUILTIN)
    whole.run(InPlace(), interrupt)
    assert statuses(whole) == {"east": "not run", "north": "ran", "west": "not run"}
    assert exit_code(whole) == 130


def test_a_run_whose_git_the_interrupt_ended_has_not_failed(owner):
    class Struck(InPlace):
        def do(self, job, bundle):
            time.sleep(0.05)  # until the pass waits for it
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            while whole.ending != "interrupt":
                time.sleep(0.001)
            raise BrokenPipeError

    whole = Pass(bundles_of(owner / "roads"), BUILTIN)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        whole.run(Struck(), lambda row: None)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert summary(whole)["counts"] == {"not run": 3}


def test_a_project_that_was_copied_without_its_history_is_named(owner):
    shutil.rmtree(owner / "roads/east/.git")
    east, *others = Pass(bundles_of(owner / "roads"), BUILTIN).rows
    assert (east.status, len(others)) == ("failed", 2)
    assert "has no .git folder" in east.error


def test_the_advice_after_a_pass_fits_a_portfolio_even_of_one(owner, capsys):
    for name in "north", "west":
        shutil.rmtree(owner / "roads" / name)
    found = summary(passed(owner))
    found["projects"][0]["lacks"] = ["With no price history: sluice import prices."]
    show_pass(found, owner / "roads")
    text = capsys.readouterr().out
    assert f"sluice -C {owner}/roads/east review r1" in text
    assert f"sluice portfolio update {owner}/roads --library" in text


def test_a_process_that_dies_is_replaced():
    with Processes(1) as processes:
        with pytest.raises(WorkerLost):
            processes.call(partial(os._exit, 1))
        assert processes.call(os.getpid) != os.getpid()


def test_update_moves_every_pin_and_can_make_one_project_the_library_of_the_others(owner, sluice):
    Repo(owner / "standards").append("output", "Note", {"note.md": b"Moved on.\n"})
    moved = sluice(owner, "portfolio", "update", "roads", "--library", "roads/east", "--json").json
    east, north, west = (each["updated"] for each in moved["projects"])
    assert (east, north, west) == (["standards"], ["standards", "east"], ["standards", "east"])

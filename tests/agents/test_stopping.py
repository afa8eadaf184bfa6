import asyncio
import os
import signal
import threading

import pytest

from sluice.agents.meter import Meter, Stopped
from sluice_gate.policy import Caps

ALL = "dig pipe manhole"
CALLS = 7
"""Two questions and a ruling for the first, and one fewer where a single clause governs."""


def approaches(result):
    return [proposal["approach"] for proposal in result.json["proposals"]]


def test_a_capped_run_keeps_its_work_and_the_same_command_pays_only_for_the_rest(project, server):
    stopped = project.run(ALL, *server.flags, "--max-tokens", 1000, code=3)
    paid = len(server.requests)
    assert approaches(stopped) == ["dig"]
    assert (
        stopped.json["stop"].items()
        >= {"kind": "tokens", "limit": 1000, "observed": 100 * paid}.items()
    )
    assert "--max-tokens" in stopped.err

    resumed = project.run(ALL, *server.flags)
    assert approaches(resumed) == ALL.split()
    assert (len(server.requests), resumed.json["tokens"]) == (CALLS, 100 * (CALLS - paid))
    assert project.run(ALL, *server.flags).json["tokens"] == 100 * CALLS
    assert project.run(ALL, *server.flags, "--resume", "r3").json["tokens"] == 0


def test_a_server_that_dies_leaves_the_finished_approaches(project, server):
    server.answer = lambda body: (
        (500, {"error": {"message": "out of memory"}})
        if "pipe" in str(body["messages"])
        else server.first_option(body)
    )
    stopped = project.run(ALL, *server.flags, "--concurrency", 1, code=4)
    assert (approaches(stopped), stopped.json["stop"]["kind"]) == (["dig"], "environment")
    assert "answered 500: out of memory" in stopped.err
    assert stopped.json["branch"] == "review/r1"


def test_ctrl_c_leaves_the_finished_approaches(project, server):
    over = threading.Event()

    def answer(body):
        if len(server.requests) == 4:
            os.kill(os.getpid(), signal.SIGINT)
            over.wait(10)
        return server.first_option(body)

    server.answer = answer
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        stopped = project.run(ALL, *server.flags, "--concurrency", 1, code=130)
    finally:
        signal.signal(signal.SIGINT, before)
        over.set()
    assert (approaches(stopped), stopped.json["tokens"]) == (["dig"], 300)


def test_approaches_run_at_once_and_the_order_of_replies_changes_no_byte(project, server):
    together = threading.Barrier(3, timeout=10)

    def answer(body):
        if len(server.requests) <= 3:
            together.wait()
        return server.first_option(body)

    server.answer = answer
    assert project.run(ALL, *server.flags).json["tokens"] == 100 * CALLS
    project.run(ALL, *server.flags, "--concurrency", 1)
    assert project.stored("debate", "r1") == project.stored("debate", "r2")


def test_calls_under_way_never_add_up_to_more_than_the_cap():
    meter = Meter(Caps(tokens=250))

    async def call():
        async with meter.call(100):
            await asyncio.sleep(0)
            meter.count(60, 100)

    async def calls():
        return await asyncio.gather(*(call() for _ in range(5)), return_exceptions=True)

    assert asyncio.run(calls()).count(None) == 3
    assert (meter.tokens, meter.stop.kind) == (180, "tokens")


def test_a_server_that_counts_more_than_was_sent_stays_under_the_cap(project, server):
    usage = {"usage": {"prompt_tokens": 1900, "completion_tokens": 10, "total_tokens": 2000}}
    server.answer = lambda body: (200, server.first_option(body)[1] | usage)
    assert project.run(ALL, *server.flags, "--max-tokens", 5000, code=3).json["tokens"] == 4000


def test_the_cap_on_time_cuts_off_a_call(monkeypatch):
    monkeypatch.setattr(Meter, "seconds", 59.99)
    meter = Meter(Caps(seconds=60))

    async def call():
        async with meter.call(1):
            await asyncio.sleep(10)

    with pytest.raises(Stopped):
        asyncio.run(call())
    assert (meter.stop.kind, meter.stop.limit) == ("seconds", 60)

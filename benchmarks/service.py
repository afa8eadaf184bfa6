"""The HTTP service under twenty runs at once: how soon they end, and whether it stays ready."""

import os
import re
import secrets
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2

from benchmarks.measuring import SLUICE, Figure, median_seconds, process, show

RUNS = 20


def figures() -> Iterator[Figure]:
    token = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as scratch:
        bundle = Path(scratch, "road")
        process(SLUICE, "demo", bundle)
        yield Figure("One run on the command line", process(SLUICE, "run", cwd=bundle).seconds, "s")
        command, env = [SLUICE, "serve", "--port", "0"], {**os.environ, "SLUICE_TOKEN": token}
        with subprocess.Popen(command, cwd=bundle, env=env, stdout=subprocess.PIPE) as server:
            try:
                url = re.findall(r"http://127.0.0.1:\d+", server.stdout.readline().decode())[0]
                headers = {"Authorization": f"Bearer {token}"}
                with httpx2.Client(
                    base_url=url, headers=headers, timeout=300, trust_env=False
                ) as c:
                    yield from _under_load(c)
            finally:
                server.send_signal(signal.SIGINT)


def _under_load(client: httpx2.Client) -> Iterator[Figure]:
    def run() -> None:
        client.post("/invocations", json={}).raise_for_status()

    def probe() -> float:
        time.sleep(0.02)
        return client.get("/readiness").raise_for_status().elapsed.total_seconds() * 1000

    probe()
    waits, start = [], time.perf_counter()
    with ThreadPoolExecutor(RUNS) as threads:
        runs = [threads.submit(run) for _ in range(RUNS)]
        while not all(each.done() for each in runs):
            waits.append(probe())
    for each in runs:
        each.result()
    yield Figure(f"{RUNS} runs at once, from cold", time.perf_counter() - start, "s")
    yield Figure("/readiness meanwhile, median", statistics.median(waits), "ms")
    yield Figure("/readiness meanwhile, slowest", max(waits), "ms", "under 1,000")
    yield Figure("One run on a warm service", median_seconds(run), "s")


if __name__ == "__main__":
    show(figures())

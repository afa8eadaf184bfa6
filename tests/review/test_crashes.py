"""The quick version of the benchmark's races and kills."""

import sys

import pytest

from benchmarks.gate import faults_after_kills, faults_after_runs_at_once


def test_runs_at_once_lose_nothing(tmp_path):
    assert faults_after_runs_at_once(tmp_path, 3) == []


@pytest.mark.skipif(sys.platform != "linux", reason="it finds a command's processes in /proc")
def test_a_killed_run_or_promotion_is_finished_by_repeating_it(tmp_path):
    assert faults_after_kills(tmp_path, 2) == []

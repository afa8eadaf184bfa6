"""PuLP on HiGHS. A programme that is not solved to the optimum is never taken for an answer."""

import os

import pulp

from okf_tools.errors import EnvironmentFailed

TIME_LIMIT = 60


def solve(programme: pulp.LpProblem) -> None:
    # With no log named, PuLP writes and parses a temporary one.
    highs = pulp.HiGHS(msg=False, gapRel=0, threads=1, timeLimit=TIME_LIMIT, logPath=os.devnull)
    try:
        status = programme.solve(highs).status
    except pulp.PulpSolverError as error:
        raise EnvironmentFailed(f"The solver failed: {error}. Reinstall highspy.") from error
    if status != pulp.LpSolveStatus.Optimal:
        raise EnvironmentFailed(f"The solver stopped on the {programme.name}: {status.name}.")

"""PuLP on HiGHS. A programme that is not solved to the optimum is never taken for an answer."""

import pulp

from okf_tools.errors import EnvironmentFailed

TIME_LIMIT = 60


def solve(programme: pulp.LpProblem) -> None:
    try:
        programme.solve(pulp.HiGHS(msg=False, gapRel=0, threads=1, timeLimit=TIME_LIMIT))
    except pulp.PulpSolverError as error:
        raise EnvironmentFailed(f"The solver failed: {error}. Reinstall highspy.") from error
    # PuLP's own status reads "Optimal" after a time limit, so ask HiGHS.
    highs = programme.solverModel
    status = highs.modelStatusToString(highs.getModelStatus())
    if status != "Optimal":
        raise EnvironmentFailed(f"The solver stopped on the {programme.name}: {status}.")

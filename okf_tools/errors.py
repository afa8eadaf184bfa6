"""The errors that a user is expected to meet. Each message names the cause and the fix."""


class ExpectedError(Exception):
    """Shown as its message, never as a traceback."""

    exit_code = 2


class Refused(ExpectedError):
    """A check, a gate or the validator said no."""

    exit_code = 1


class BadInput(ExpectedError):
    """An argument or a file cannot be used as it is. Nothing was written."""

    exit_code = 2


class EnvironmentFailed(ExpectedError):
    """Git, the solver, a server or a missing package stopped the work."""

    exit_code = 4


class GitFailed(EnvironmentFailed):
    """A git command ended with an unexpected status."""

    def __init__(self, command: str, stderr: str) -> None:
        super().__init__(command, stderr)
        self.command = command
        self.stderr = stderr

    def __str__(self) -> str:
        return f"git {self.command} failed: {self.stderr}"


class BranchMoved(EnvironmentFailed):
    """Another writer moved a branch between the read and the write."""

"""Asks the person at the terminal about a plan or a proposal."""

import signal
import sys

from sluice.agents.setup import Review
from sluice.cli.terminal import progress

_MOST_TRIES = 5


def ask(shown: str) -> Review | None:
    """None at the end of input or on Ctrl-C. An empty line is no answer either."""
    # Inside an event loop, Ctrl-C would only be noticed once a line had been typed.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        progress(f"\n{shown}")
        for _ in range(_MOST_TRIES):
            word, _space, comment = _line("approve, revise COMMENT, or drop?").partition(" ")
            word, comment = word.lower().rstrip(":,"), comment.strip()
            if word in ("a", "approve", "y", "yes") and not comment:
                return Review(approved=True)
            if word in ("d", "drop", "n", "no") and not comment:
                return Review(approved=False)
            if word in ("r", "revise") and (comment := comment or _line("What should change?")):
                return Review(approved=False, comment=comment)
    except EOFError, KeyboardInterrupt:
        pass
    finally:
        signal.signal(signal.SIGINT, before)
    return None


def _line(question: str) -> str:
    progress(question)
    if not (line := sys.stdin and sys.stdin.readline()):
        raise EOFError
    return line.encode(errors="replace").decode().strip()

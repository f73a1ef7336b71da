"""Tell the user, on standard error, how far a long run has come."""

from __future__ import annotations

import sys
import time


class Progress:
    """Silent at first. Then it redraws one line on a terminal, or prints one now and then elsewhere."""

    def __init__(self, what: str) -> None:
        self.what, self.is_terminal = what, sys.stderr.isatty()
        self.due, self.is_drawn = time.monotonic() + 1, False

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() < self.due:
            return
        self.due, self.is_drawn = time.monotonic() + (0.1 if self.is_terminal else 5), self.is_terminal
        line = f"symreg: {done:,} of {total:,} {self.what}"
        print(
            f"\r{line}" if self.is_terminal else line, end="" if self.is_terminal else "\n", file=sys.stderr, flush=True
        )

    def clear(self) -> None:
        if self.is_drawn:
            print("\r" + " " * 60 + "\r", end="", file=sys.stderr, flush=True)
            self.is_drawn = False

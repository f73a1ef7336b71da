"""A piece of work beside its peer, and how the two are measured."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import numpy as np
from sympy.core.cache import clear_cache

IMPORT = "`import sympy`"
_SECONDS, _FEWEST, _MOST = 1.5, 3, 25  # spent on a case, and its runs


@dataclass(frozen=True)
class Case:
    """``draw`` makes an input for both sides before each run, and is not timed. Its result is their arguments.

    With ``agree``, their answers must be equal to that relative tolerance. With ``is_memory``, they return megabytes.
    """

    work: str
    ours: Callable
    peer: str = IMPORT
    theirs: Callable = lambda *_: python("-c", "import sympy")
    draw: Callable = tuple
    target: float | None = None
    agree: float | None = None
    is_memory: bool = False

    def measured(self):
        """The median of each side, taking turns. A first run, which loads what is loaded lazily, is not counted."""
        if self.is_memory:
            return self.ours(), self.theirs()
        self._run()
        times = []
        while len(times) < _FEWEST or (len(times) < _MOST and np.sum(times) < _SECONDS):
            times.append(self._run())
        return tuple(map(median, zip(*times, strict=True)))

    def _run(self):
        arguments, times, answers = self.draw(), [], []
        for side in (self.ours, self.theirs):
            clear_cache()
            start = time.perf_counter()
            answers.append(side(*arguments))
            times.append(time.perf_counter() - start)
        if self.agree:
            np.testing.assert_allclose(*answers, rtol=self.agree, err_msg=self.work)
        return times


def python(*arguments, status=0):
    """What a new process prints."""
    finished = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if finished.returncode != status or "Traceback" in finished.stderr:
        raise RuntimeError(f"{arguments} ended with {finished.returncode}: {finished.stderr}")
    return finished.stdout


def command(*arguments, status=0):
    return lambda *_: python("-m", "symreg", *arguments, status=status)


def peak_memory(program):
    """The most megabytes that a new process holds, as Linux counts them."""
    ending = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return lambda: int(python("-c", f"{program}\n{ending}").split()[-1]) / 1024

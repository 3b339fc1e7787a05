"""Runs small programs plainly and compiled, many to a compile, and compares what they give."""

import math
import os
import textwrap
import warnings
from types import ModuleType

import numpy as np

from wyb._native.compiler import compile_kernel
from wyb._native.departures import Departure
from wyb._native.graph import Checked
from wyb._native.memory import Struct, Words, writable
from wyb._rules.usercode.rewriting import run_rewritten

EFFORT = int(os.environ.get("WYB_TEST_EFFORT", "1"))
WORDS = 8  # the last is where a whole answer is left, as a float could not hold all of it

_GIVE = """
def give(state, value):
    if -(2**63) <= value < 2**63:
        state[7] = int(value)
    return 1.0 * value
"""


class _Job(Struct):
    state: Words
    case: int


def _program(state, case):
    raise NotImplementedError


def _run(job: _Job) -> float:
    return _program(writable(job.state, WORDS), job.case)


def source_of(head, cases):
    """A case is statements, if any, and then an expression, of `state` and its words a, b and c."""
    lines = [head, _GIVE, "def program(state, case):", "    a, b, c = state[0], state[1], state[2]"]
    for number, case in enumerate(cases):
        *steps, last = case.splitlines()
        body = "\n".join([*steps, f"return give(state, {last})"]).replace("$", f"v{number}_")
        lines += [f"    if case == {number}:", textwrap.indent(body, " " * 8)]
    return "\n".join([*lines, "    return 0.0\n"])


class Batch:
    def __init__(self, head, cases):
        self.cases, self.source = cases, source_of(head, cases)
        untouched, module = {}, ModuleType("programs")
        exec(self.source, untouched)
        run_rewritten(self.source.encode(), "programs.py", module)
        self._plain = untouched["program"]
        self._kernel = compile_kernel(_run, "programs", {_program: Checked(module.program)})

    def plain(self, case, words):
        """The answer and the state afterwards, or the exception."""
        state = list(words)
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._plain(state, case), state
        except Exception as error:
            return error

    def compiled(self, case, words):
        state = np.array(words, np.int64)
        try:
            return self._kernel(_Job(state=state, case=case)), state.tolist()
        except Exception as error:
            return error

    def differences(self, states, excused=()):
        """Compiled code may stop for an `excused` cause, and must stop wherever Python does."""
        found = {}
        for number, case in enumerate(self.cases):
            for words in states:
                compiled = self.compiled(number, words)
                if isinstance(compiled, Departure) and compiled.cause in excused:
                    continue
                if not _same(plain := self.plain(number, words), compiled):
                    found.setdefault(case, f"{words}: {plain!r} but {compiled!r}")
        return found


def _same(plain, compiled):
    if isinstance(plain, Exception) or isinstance(compiled, Exception):
        return isinstance(plain, Exception) and isinstance(compiled, Exception)
    (one, words), (other, others) = plain, compiled
    both_nan = math.isnan(one) and math.isnan(other)
    return words == others and (both_nan or math.isclose(one, other, rel_tol=1e-12))

"""Runs small programs plainly and compiled, many to a compile, and compares what they give."""

import os
import textwrap
import warnings
from types import ModuleType

import numpy as np

from wyb._compiler.libraries import Trapped, compile_library
from wyb._compiler.memory import Struct, Words
from wyb._compiler.primitives import checked, view
from wyb._compiler.shapes import Row, Whole

EFFORT = int(os.environ.get("WYB_TEST_EFFORT", "1"))
WORDS = 8  # the last is where a whole answer is left, as a float could not hold all of it
_STATE = Row(list, Whole(), WORDS)

_GIVE = """
def give(state, value):
    if isinstance(value, float):
        return value
    state[7] = int(value) % 2**63
    return -0.25 if value < 0 else 0.25
"""


class Job(Struct):
    state: Words
    case: int


def program(state, case):
    raise NotImplementedError


@checked
def _checked(state, case):
    return float(program(view(state, _STATE, 8, "write"), case))


def run(job: Job) -> float:
    return _checked(job.state, job.case)


def source_of(head, cases):
    """A case is statements, if any, and then an expression, of `state` and its words a, b and c."""
    lines = [head, _GIVE]
    for number, case in enumerate(cases):
        *steps, last = case.splitlines()
        body = "\n".join([*steps, f"return give(state, {last})"])
        lines += [f"def case_{number}(state, a, b, c):", textwrap.indent(body, "    ")]
    lines.append("def program(state, case):")
    lines += [
        f"    if case == {at}: return case_{at}(state, *state[:3])" for at in range(len(cases))
    ]
    return "\n".join([*lines, "    return 0.0\n"])


class Batch:
    def __init__(self, head, cases, wideness=0):
        self.cases, self.source = cases, source_of(head, cases)
        self.module = ModuleType("programs")
        self.module.__source__ = self.source
        exec(compile(self.source, "programs.py", "exec", dont_inherit=True), vars(self.module))
        self.substitutes = {program: self.module.program}
        self._kernel = compile_library({"run": run}, "programs", self.substitutes, wideness)["run"]

    def plain(self, case, words):
        """The answer and the state afterwards, or the exception."""
        state = list(words)
        try:
            with warnings.catch_warnings(action="ignore"):
                return float(self.module.program(state, case)), state
        except Exception as error:
            return error

    def compiled(self, case, words):
        state = np.array(words, np.int64)
        try:
            return self._kernel(Job(state=state, case=case)), state.tolist()
        except Trapped as trap:
            return trap

    def differences(self, states, excused=()):
        """It must trap wherever Python raises, and may elsewhere for `excused` causes."""
        found = {}
        for number, case in enumerate(self.cases):
            for words in states:
                compiled = self.compiled(number, words)
                if isinstance(compiled, Trapped) and compiled.cause in excused:
                    continue
                plain = self.plain(number, words)
                both_fail = isinstance(plain, Exception) and isinstance(compiled, Trapped)
                if not both_fail and _shown(plain) != _shown(compiled):
                    found.setdefault(case, f"{words}: {plain!r} but {compiled!r}")
        return found


def _shown(answer):
    """It tells 0.0 from -0.0, and takes one NaN for another."""
    return answer if isinstance(answer, Exception) else (repr(answer[0]), answer[1])

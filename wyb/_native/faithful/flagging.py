"""Which of a typed function's variables need a flag beside their value."""

from collections import defaultdict
from typing import Any

from numba import types
from numba.core import ir

from wyb._native.faithful import arithmetic
from wyb._native.faithful.calls import LEDGER, by_parameter, chosen_for, copied_from, operands_of
from wyb._native.faithful.choosing import Inline
from wyb._native.faithful.kinds import Huge


def maybe_wide(steps: list[Any], typed: Any) -> set[str]:
    """Those whose number may grow too wide and yet be of use. Other overflows stop on the spot."""
    is_inner = typed.argtypes[:1] == (LEDGER,)
    sources, sinks, flows = set(), set(), []
    for step in steps:
        if isinstance(step, ir.Return) and is_inner:
            sinks.add(step.value.name)
        if not isinstance(step, ir.Assign):
            continue
        target, value = step.target.name, step.value
        chosen = chosen_for(value, typed.calltypes)
        if copied := copied_from(value):
            flows.append((copied.name, target))
        elif isinstance(value, ir.Arg) and is_inner:
            sources.add(target)
        elif chosen and isinstance(chosen.how, Inline):
            operands, _ = operands_of(value, typed.typemap)
            names = [each.name for each in operands if isinstance(each, ir.Var)]
            if chosen.how.emit in arithmetic.TAKE_WIDE:
                sinks.update(names)
            if chosen.how.emit in arithmetic.PASS_WIDTH_ON:
                sources.add(target)
                flows += [(name, target) for name in names]
        elif chosen:
            callee = chosen.how.metadata
            if callee["wide result"]:
                sources.add(target)
            for index, given in by_parameter(chosen, *operands_of(value, typed.typemap)).items():
                if index in callee["wide arguments"] and isinstance(given, ir.Var):
                    sinks.add(given.name)
    words = {name for name, kind in typed.typemap.items() if kind == types.int64}
    flows = [(source, target) for source, target in flows if target in words]
    sources |= {target for source, target in flows if isinstance(typed.typemap[source], Huge)}
    backwards = [(target, source) for source, target in flows]
    return _reached(sources & words, flows) & _reached(sinks, backwards)


def maybe_unset(steps: list[Any]) -> set[str]:
    """Those that some path leaves without a value, for which Numba would make do with zero."""
    assignments = [step for step in steps if isinstance(step, ir.Assign)]
    copies = [step for step in assignments if isinstance(step.value, ir.Var)]
    return _reached(
        {step.target.name for step in assignments if is_unset(step.value)},
        [(step.value.name, step.target.name) for step in copies],
    )


def is_unset(value: Any) -> bool:
    return isinstance(value, ir.Expr) and value.op in ("null", "undef")


def _reached(start: set[str], flows: list[tuple[str, str]]) -> set[str]:
    onward = defaultdict(list)
    for source, target in flows:
        onward[source].append(target)
    reached, waiting = set(start), list(start)
    while waiting:
        new = set(onward[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return reached

"""An evaluation alone, as a module that a person can read and search with."""

import ast
import re
from pprint import pformat
from types import SimpleNamespace
from typing import Any

from wyb import kernel
from wyb._eval.weights import Weights
from wyb._export.bundle import library, sibling_source, top_level_names
from wyb._export.game_module import RESERVED, Assembly
from wyb._export.learned import learned_literal, slot_reader
from wyb._export.literals import literal
from wyb._export.runtime import learned, primitives
from wyb._export.sources import Sources
from wyb._export.syntax import names
from wyb._rules.spec import write_nothing

HEADING = '"""An evaluation, made by `wyb export`. It needs only Python 3.8 or later.'
_GUIDE = """

`evaluate(state)` scores an unfinished position for the side to move, and more is better for it.
A state is the list of whole numbers that the game's rules use.
\"\"\""""
_LONGEST_TABLE = 10_000  # characters
_OWN_NAMES = ("WEIGHTS", "VECTOR", "LEARNED", "learned")

_BY_INDEX = """
    def add(index, value):
        nonlocal total
        total += VECTOR{side}[index] * value
    write(state, side, SimpleNamespace(add=add))"""


def evaluation_module(weights: Weights) -> str:
    inputs, sources = weights.inputs, Sources(as_written=True)
    runtime = [sibling_source(module) for module in (kernel, primitives, learned)]
    taken = {name for text in runtime[1:] for name in top_level_names(text)} - {"popcount"}
    reserved = {"evaluate", "read_slots", *_OWN_NAMES, *RESERVED, *taken}
    assembly = Assembly(sources.definition, lambda definition: definition, reserved)
    assembly.define("evaluate", _evaluate(weights, sources))
    if inputs.layout:
        assembly.define("read_slots", slot_reader(inputs, sources))
    imports, tables, (evaluate, *functions) = assembly.parts()
    aliases = [f"{line.split()[-1]} = bit_count" for line in imports if line.startswith("from .")]
    constants = "\n".join(
        [*aliases, *(f"{name} = {_table(value)}" for name, value in tables.items())]
    )
    late, scorers = _long_data(weights)
    wanted = names(ast.parse("\n".join([constants, *late, scorers])), ast.Load)
    own = library(runtime, wanted & {*RESERVED, "learned_scorer"}, as_written=True)
    # Its own `popcount` is read once, as it loads, so a feature's function may take the name later.
    imports = [*own.imports, *(line for line in imports if not line.startswith("from ."))]
    head = "\n\n".join([HEADING + _GUIDE, "\n".join(dict.fromkeys(imports)), _named(weights)])
    blocks = [head, evaluate, *own.definitions, constants, *functions, *late, scorers]
    return "\n\n\n".join(filter(None, blocks)) + "\n"


def _evaluate(weights: Weights, sources: Sources) -> ast.FunctionDef:
    inputs = weights.inputs
    side = "[side]" * (len(weights.model.vectors) > 1)
    text = "def evaluate(state):\n    side = side_to_move(state)\n    total = 0.0"
    text += _BY_INDEX.format(side=side) * (inputs.base.write is not write_nothing)
    for at, name in enumerate(inputs.extras):
        text += f"\n    total += WEIGHTS{side}[{name!r}] * extra_{at}(state, side)"
    text += f"\n    total += learned{side}(state, side)" * bool(inputs.layout)
    visible: dict[str, Any] = {
        f"extra_{at}": function for at, function in enumerate(inputs.extras.values())
    }
    visible |= {"side_to_move": inputs.game.spec.side_to_move, "write": inputs.base.write}
    written: Any = ast.parse(f"{text}\n    return total").body[0]
    written.args.args += map(ast.arg, _OWN_NAMES)  # so that they stay names
    definition = sources.resolved(written, visible | {"SimpleNamespace": SimpleNamespace}, "")
    del definition.args.args[1:]
    return definition


def _table(value: Any) -> str:
    """In rows, unless it is too long for anyone to read."""
    is_plain = len(repr(value)) <= _LONGEST_TABLE and not re.search(r"\b(inf|nan)\b", repr(value))
    return pformat(value, width=88, compact=True, sort_dicts=False) if is_plain else literal(value)


def _named(weights: Weights) -> str:
    inputs, written = weights.inputs, [*weights.inputs.base.names, *weights.inputs.extras]
    rows = [
        "".join(f"    {name!r}: {value!r},\n" for name, value in zip(written, row, strict=False))
        for row in weights.model.vectors[:, inputs.named_indices].tolist()
    ]
    return "WEIGHTS = " + ", ".join(f"{{\n{row}}}" for row in rows) if written else ""


def _long_data(weights: Weights) -> tuple[list[str], str]:
    """What goes at the end of the file: unnamed weights, and what scores by the learned ones."""
    inputs, model, late, scorers = weights.inputs, weights.model, [], ""
    count, sides = len(inputs.base.names), range(len(model.vectors))
    if inputs.base.write is not write_nothing:
        vectors = []
        for side, row in enumerate(model.vectors[:, count : inputs.base_size].tolist()):
            named = f"list(WEIGHTS{f'[{side}]' * (len(sides) > 1)}.values())[:{count}]"
            tables = f"list({literal(tuple(row))})"
            vectors.append(" + ".join([named] * bool(count) + [tables] * bool(row)) or "[]")
        late.append(f"VECTOR = {', '.join(vectors)}")
    if inputs.layout:
        late.append(f"LEARNED = {learned_literal(model, 1.0)}")
        scorers = "learned = " + ", ".join(
            f"learned_scorer(LEARNED[{s}], read_slots)" for s in sides
        )
    return late, scorers

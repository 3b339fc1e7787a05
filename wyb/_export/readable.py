"""An evaluation alone, as a module that a person can read and search with."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from wyb._compiler.shapes import Fields, Named, Shape
from wyb._eval.weights import Weights
from wyb._export.assembly import Assembly
from wyb._export.contents import heading
from wyb._export.learned import learned_data, slot_reader
from wyb._export.runtime.forms import adopted
from wyb._export.runtime.learned import learned_scorer
from wyb._export.sources import Sources, StandIns
from wyb._export.standard import Need
from wyb._rules.form import Form, declared
from wyb._rules.spec import write_nothing

_GUIDE = """

`evaluate(state)` scores an unfinished position for the side to move, and more is better for it.
The state is as the game's rules have it.
"""

_BY_INDEX = """
    def add(index, value):
        nonlocal total
        total += VECTOR{side}[index] * value
    write(state, side, SimpleNamespace(add=add))"""


def evaluation_module(weights: Weights) -> tuple[str, Need]:
    inputs, model, spec = weights.inputs, weights.model, weights.game.spec
    form, sides = Form(spec.form.shape, None), range(len(model.vectors))
    assembly = Assembly(
        sources := Sources(StandIns(objects={id(spec.form): form}), as_written=True)
    )
    visible: dict[str, Any] = {
        f"extra_{at}": declared(function) for at, function in enumerate(inputs.extras.values())
    }
    visible |= {"side_to_move": declared(spec.side_to_move), "write": declared(inputs.base.write)}
    visible |= {"SimpleNamespace": SimpleNamespace, "adopted": adopted, "form": form}
    visible["CLASSES"] = {each.__name__: each for each in _classes(form.shape)}
    statements = [_evaluate(weights), "WEIGHTS = None"]
    if declared(inputs.base.write) is not write_nothing:
        count, vectors = len(inputs.base.names), []
        for side, row in enumerate(model.vectors[:, count : inputs.base_size].tolist()):
            named = f"list(WEIGHTS{f'[{side}]' * (len(sides) > 1)}.values())[:{count}]"
            tables = f"list(TABLES_{side})"
            vectors.append(" + ".join([named] * bool(count) + [tables] * bool(row)) or "[]")
            visible[f"TABLES_{side}"] = tuple(row)
        statements.append(f"VECTOR = {', '.join(vectors)}")
    if inputs.layout:
        visible |= {"LEARNED": learned_data(model, 1.0), "learned_scorer": learned_scorer}
        visible["read_slots"] = slot_reader(inputs, sources)
        scorers = (f"learned_scorer(LEARNED[{side}], read_slots)" for side in sides)
        statements.append(f"learned = {', '.join(scorers)}")
    for statement in statements:
        assembly.add(sources.generated(statement, visible))
    imports, reached, (evaluate, _, *late) = assembly.parts()
    head = heading("An evaluation", sources.need, _GUIDE), "\n".join(imports), _named(weights)
    blocks = ["\n\n".join(filter(None, head)), evaluate, *reached, *late]
    return "\n\n\n".join(blocks) + "\n", sources.need


def _evaluate(weights: Weights) -> str:
    inputs, is_flat = weights.inputs, not weights.game.spec.form.shape
    side = "[side]" * (len(weights.model.vectors) > 1)
    text = "def evaluate(state):" + "\n    state = adopted(state, CLASSES)" * (not is_flat)
    text += "\n    side = side_to_move(state)\n    total = 0.0"
    text += _BY_INDEX.format(side=side) * (declared(inputs.base.write) is not write_nothing)
    for at, name in enumerate(inputs.extras):
        text += f"\n    total += WEIGHTS{side}[{name!r}] * extra_{at}(state, side)"
    words = "state" if is_flat else "form.words(state)"
    text += f"\n    total += learned{side}({words}, side)" * bool(inputs.layout)
    return f"{text}\n    return total"


def _classes(shape: Any) -> Iterator[type]:
    """The user's own."""
    if isinstance(shape, Fields | Named) and shape.cls is not tuple:
        yield shape.cls
    if isinstance(shape, Shape):
        for part in (*getattr(shape, "items", ()), getattr(shape, "item", None)):
            yield from _classes(part)


def _named(weights: Weights) -> str:
    inputs, written = weights.inputs, [*weights.inputs.base.names, *weights.inputs.extras]
    rows = [
        "".join(f"    {name!r}: {value!r},\n" for name, value in zip(written, row, strict=False))
        for row in weights.model.vectors[:, inputs.named_indices].tolist()
    ]
    return "WEIGHTS = " + ", ".join(f"{{\n{row}}}" for row in rows) if written else ""

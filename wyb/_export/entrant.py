"""A tournament agent as one module: the game, the evaluation and the engine's own search."""

import ast
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from wyb._compiler.shapes import Either, Fields, Row, Shape
from wyb._eval.inputs import Inputs
from wyb._export.assembly import Assembly
from wyb._export.learned import learned_data, slot_reader
from wyb._export.runtime import search
from wyb._export.runtime.forms import QuickForm, RememberedRow, remembering
from wyb._export.runtime.learned import learned_scorer
from wyb._export.runtime.player import entrant_class
from wyb._export.runtime.weights_file import read_folder
from wyb._export.simplifier import UNROLLING
from wyb._export.sources import Sources, StandIns
from wyb._export.standard import Need
from wyb._export.sums import summed
from wyb._play.agent import SearchAgent
from wyb._protocols.course.protocol import ProtocolAgent
from wyb._protocols.player.protocol import ProtocolPlayer
from wyb._rules.form import declared
from wyb._rules.spec import KERNELS, write_nothing
from wyb._search.allocation import Switches
from wyb._search.searcher import ORDERING_KINDS, switches_of

_PROTOCOLS = {"player": ProtocolPlayer, "agent": ProtocolAgent}
_LARGEST_TABLE_BITS = 18  # 6 MB, and more than plain Python can fill in a move

_EVALUATE = """
def evaluate(weights, state, side):
    total = 0.0
    {write}
    {extras}
    return total
"""
_WRITE_INLINE = "write(state, side, out)"
_WRITE_BY_CALLS = """def add(index, value):
        nonlocal total
        total += weights[index] * value
    write(state, side, SimpleNamespace(add=add))"""


def entrant_module(
    agent: SearchAgent, protocol: str, settings: Any = None, unrolling: int = UNROLLING[0]
) -> tuple[list[str], Need]:
    """Its statements. With no `settings`, it reads those and the weights from its folder."""
    inputs, model = agent.weights.inputs, agent.weights.model
    switches = switches_of(inputs, agent.limit, agent.settings)
    if agent.limit.clock:
        switches = switches._replace(table_bits=min(switches.table_bits, _LARGEST_TABLE_BITS))
    assembly = Assembly(sources := Sources(_stand_ins(agent, switches)), unrolling)
    functions = _functions(agent, protocol) | {"evaluate": evaluation(inputs, sources, assembly)}
    visible: dict[str, Any] = functions | {"SimpleNamespace": SimpleNamespace, "SWITCHES": switches}
    visible |= {"entrant_class": entrant_class, "protocol": _PROTOCOLS[protocol]}
    data = "AGENT, WEIGHTS" if settings else "*read_folder(Path(__file__).parent)"
    if settings:
        rows = (row[: inputs.written_size] for row in model.normalised[: len(model.vectors)])
        visible |= {"AGENT": settings, "WEIGHTS": tuple(rows)}
    else:
        visible |= {"read_folder": read_folder, "Path": Path}
    if inputs.layout:
        data += ", [learned_scorer(each, read_slots) for each in LEARNED]"
        visible |= {"learned_scorer": learned_scorer, "read_slots": slot_reader(inputs, sources)}
        visible["LEARNED"] = learned_data(model, model.unit)
    rules = ", ".join(f"{name}={name}" for name in functions)
    last = (
        f"{protocol.title()} = entrant_class(protocol, SimpleNamespace({rules}), SWITCHES, {data})"
    )
    assembly.add(sources.generated(last, visible))
    imports, reached, added = assembly.parts()
    return ["\n".join(imports), *reached, *added], sources.need


def _functions(agent: SearchAgent, protocol: str) -> dict[str, Any]:
    """What the session and the protocol call."""
    spec = agent.game.spec
    names = ["side_to_move", "generate_moves", "play", "outcome", "exact_result", "clock_share"]
    names += ["book_move"] * bool(agent.book and agent.book.scripted)
    others = {"action_of": spec.action_of} if protocol == "player" else vars(spec.adapter())
    return {name: getattr(spec, name) for name in names} | {n: f for n, f in others.items() if f}


def _stand_ins(agent: SearchAgent, switches: Switches) -> StandIns:
    game, spec, ordering = agent.game, agent.game.spec, agent.settings.ordering_for(agent.game)
    own = {name: getattr(spec, name) for name in KERNELS if spec.declares(name)}
    if spec.stuck:  # the search asks about that apart
        own["outcome"] = spec.form.adapted("outcome", declared(spec.outcome))
    if spec.form.shape:
        own["side_to_move"] = remembering(spec.side_to_move)
    if ordering not in ORDERING_KINDS:
        own["heuristic"] = spec.orderings()[ordering]
    calls = {name: search.as_call(name, function) for name, function in own.items()}
    known = SimpleNamespace(
        **dict.fromkeys([*KERNELS, "heuristic"]) | calls,
        words=game.state_size,
        position=game.position_words,
        moves=SimpleNamespace(length=spec.max_moves),
        is_narrowed=game.guarded,
    )
    fixed = switches._asdict()
    fields = {name: fixed[name] for name in fixed if type(fixed[name]) is bool}
    fields |= agent.settings.variant._asdict() | {"kind": switches.ordering}
    fields |= {"uses_table": switches.table_bits > 0, "draws_at": spec.repetitions}
    fields |= dict.fromkeys(("game", "capacity", "barred_count"), 0)
    fields |= {} if spec.repetitions else dict.fromkeys(("digest", "nearest_result"), 0)
    quick = QuickForm(spec.form.shape and _with_remembered_rows(spec.form.shape), spec.form.listing)
    return StandIns(search.stand_ins(known), fields, {id(spec.form): quick})


def _with_remembered_rows(shape: Shape) -> Shape:
    if isinstance(shape, Fields):
        return replace(shape, items=tuple(map(_with_remembered_rows, shape.items)))
    if not (isinstance(shape, Row) and shape.cls is list):
        return shape
    if _is_hashable(shape.item):
        return RememberedRow(shape)
    return replace(shape, item=_with_remembered_rows(shape.item))


def _is_hashable(shape: Shape, is_within: bool = False) -> bool:
    """And equal only to what has the same words."""
    if isinstance(shape, Either):
        kinds = sum(isinstance(each, Fields) for each in shape.items)
        return not (is_within and kinds > 1) and all(map(_is_hashable, shape.items))
    if isinstance(shape, Fields):
        return issubclass(shape.cls, tuple) and all(_is_hashable(x, True) for x in shape.items)
    return not isinstance(shape, Row)


def evaluation(inputs: Inputs, sources: Sources, assembly: Assembly) -> ast.FunctionDef:
    """It adds in the compiled evaluation's order, so the two agree to the last bit."""
    extras = {f"extra_{at}": function for at, function in enumerate(inputs.extras.values())}
    visible = {"write": inputs.base.write, "SimpleNamespace": SimpleNamespace, **extras}
    if declared(inputs.base.write) is write_nothing:
        visible["write"] = write_nothing
    terms = "; ".join(
        f"total += weights[{index}] * {name}(state, side)"
        for index, name in enumerate(extras, inputs.base_size)
    )

    def version(write: str) -> ast.FunctionDef:
        return sources.generated(_EVALUATE.format(write=write, extras=terms), visible)

    return summed(assembly.inliner.inlined(version(_WRITE_INLINE))) or version(_WRITE_BY_CALLS)

"""The files of an export."""

import ast
import json
import re
from types import ModuleType
from typing import Any

from wyb import kernel
from wyb._base.migrations import RENAMED_PARAMETERS
from wyb._base.version import __version__
from wyb._eval import tuning, xml_format
from wyb._eval.inputs import Inputs
from wyb._export.bundle import as_namespace, library, sibling_source
from wyb._export.game_module import assemble
from wyb._export.learned import learned_literal
from wyb._export.literals import UNPACKERS, literal
from wyb._export.runtime import learned, player, primitives, weights_file
from wyb._export.simplifier import UNROLLING
from wyb._export.syntax import names
from wyb._play.agent import SearchAgent, tuning_of
from wyb._protocols import session
from wyb._protocols.course import protocol as agent_protocol
from wyb._protocols.player import protocol as player_protocol
from wyb._protocols.session import Entry
from wyb._search import budget, conventions, pruning, reference, reference_tables, variants
from wyb._search.searcher import ORDERING_KINDS, table_bits

MANIFEST, FORMAT = "agent.json", "wyb-export"
OPTIONAL_FILES = (("weights.xml", "weights_file.py"), ("weights.py", "learned.py"))
CONTEST_LIMIT = 100_000  # characters in a file, at CodinGame
HEADING = '"""A tournament agent, made by `wyb export`. It needs only Python 3.8 or later.'

_SHARED = (
    kernel,
    conventions,
    budget,
    tuning,
    variants,
    pruning,
    reference_tables,
    reference,
    session,
    primitives,
    player,
)
_PROTOCOLS = {"player": player_protocol, "agent": agent_protocol}
_LARGEST_TABLE_BITS = 18  # 4 MB, and more than plain Python can fill in a move

_READING_ITS_FILES = f'''{HEADING}

To play with other weights on the same features, replace weights.xml.
"""

from pathlib import Path

from . import game
from .player import entrant_class
from .protocol import ProtocolPlayer
from .reference import PlainSearcher
from .weights_file import read_folder

__all__ = ["Player"]

Player = entrant_class(ProtocolPlayer, PlainSearcher, game, *read_folder(Path(__file__).parent))
'''

_SELF_CONTAINED = f'''{HEADING}"""

from . import game
from .learned import learned_scorer
from .player import entrant_class
from .protocol import Protocol{{name}}
from .reference import PlainSearcher
from .weights import AGENT, LEARNED, WEIGHTS

__all__ = ["{{name}}"]

_learned = [learned_scorer(each, game.read_slots) for each in LEARNED]
{{name}} = entrant_class(Protocol{{name}}, PlainSearcher, game, AGENT, WEIGHTS, _learned)
'''


def package_files(entry: Entry, agent: SearchAgent, protocol: str) -> dict[str, bytes]:
    """Only a Player with no learned inputs keeps its weights in a file that can be replaced."""
    version = 2 if entry.increment else 1
    about = {"format": FORMAT, "version": version, "exported_by": f"wyb {__version__}"}
    weights, files = agent.weights, {}
    if protocol == "player" and not weights.inputs.layout:
        about |= _settings(entry, agent) | {"weights": _layout(weights.inputs)}
        texts = _copies(*_SHARED, player_protocol, weights_file)
        texts["__init__.py"] = _READING_ITS_FILES
        files["weights.xml"] = weights.to_xml()
    else:
        texts = _self_contained(entry, agent, protocol)
    texts |= assemble(_functions(agent, protocol), weights.inputs)
    rows = ",\n".join(f' "{name}": {json.dumps(value)}' for name, value in about.items())
    texts[MANIFEST] = f"{{\n{rows}\n}}\n"
    return {name: text.encode() for name, text in texts.items()} | files


def single_file(entry: Entry, agent: SearchAgent, protocol: str) -> str:
    """As quick as it can be within the contest's limit, if it can be within it at all."""
    texts, inputs = _self_contained(entry, agent, protocol), agent.weights.inputs
    functions, last = _functions(agent, protocol), texts.pop("__init__.py")
    if not inputs.layout:
        del texts["learned.py"]
    members = ["evaluate", *functions, *["read_slots"] * bool(inputs.layout)]
    versions = []
    for unrolling in UNROLLING:
        game = assemble(functions, inputs, unrolling)
        rules = as_namespace("game", [game["tables.py"], game["game.py"]], members)
        # A game's own names may be the library's too, so only what it imports is followed.
        imported = names(ast.parse(rules), ast.Load) & {"bit_count", *UNPACKERS}
        wanted = {protocol.title(), *imported}
        imports, definitions = library([*texts.values(), last], wanted)
        definitions.insert(-2, rules)  # the last two use it
        text = "\n".join([f'{HEADING}"""', *imports, *definitions, ""])
        versions.append(re.sub(r"(?m)^(    )+", lambda gap: "\t" * (len(gap[0]) // 4), text))
        if len(versions[-1]) <= CONTEST_LIMIT:
            return versions[-1]
    return versions[0]


def _self_contained(entry: Entry, agent: SearchAgent, protocol: str) -> dict[str, str]:
    model = agent.weights.model
    rows = (row[: model.inputs.written_size] for row in model.normalised[: len(model.vectors)])
    settings = "".join(f"    {k!r}: {literal(v)},\n" for k, v in _settings(entry, agent).items())
    data = (
        '"""Generated by `wyb export`. To change the weights, export again."""\n\n'
        f"from .primitives import {', '.join(UNPACKERS)}\n\n"
        f"AGENT = {{\n{settings}}}\n"
        f"WEIGHTS = {literal(tuple(tuple(row.tolist()) for row in rows))}\n"
        f"LEARNED = {learned_literal(model, model.unit) if model.inputs.layout else []}\n"
    )
    return _copies(*_SHARED, _PROTOCOLS[protocol], learned) | {
        "weights.py": data,
        "__init__.py": _SELF_CONTAINED.format(name=protocol.title()),
    }


def reference_switches(agent: SearchAgent) -> reference.Switches:
    """What makes the reference searcher search as this agent's compiled one does."""
    settings, bits = agent.settings, table_bits(agent.limit)
    return reference.Switches(
        search=settings.search,
        uses_table=settings.uses_table,
        quiescence=settings.quiescence,
        endgame=settings.endgame,
        ordering=ORDERING_KINDS.get(settings.ordering_for(agent.game), conventions.BY_HEURISTIC),
        searcher_view=agent.weights.inputs.base.view == "searcher",
        has_candidates=agent.game.spec.has_candidates,
        table_bits=min(bits, _LARGEST_TABLE_BITS) if agent.limit.clock else bits,
        max_moves=agent.game.spec.max_moves,
        position_words=agent.game.position_words,
        repetitions=agent.game.spec.repetitions,
        tuning=tuple(tuning_of(agent.weights)),
    )


def _functions(agent: SearchAgent, protocol: str) -> dict[str, Any]:
    """What the searcher and the protocol call, leaving out what this agent never does."""
    game, ordering = agent.game, agent.settings.ordering_for(agent.game)
    functions: dict[str, Any] = game.spec.kernels
    del functions["random_move"]
    if not game.spec.has_hash_key:
        del functions["hash_key"]
    if not game.spec.has_move_score:
        del functions["move_score"]
    if ordering not in ORDERING_KINDS:
        functions["heuristic"] = game.spec.orderings()[ordering]
    if agent.book and agent.book.scripted:
        functions["book_move"] = game.spec.book_move
    if protocol == "player":
        return functions | {"action_of": game.spec.action_of}
    return functions | {name: each for name, each in vars(game.spec.adapter()).items() if each}


def _settings(entry: Entry, agent: SearchAgent) -> dict[str, Any]:
    left_out = ("rules",) if entry.increment else ("rules", "increment")
    settings = {name: value for name, value in entry._asdict().items() if name not in left_out}
    switches = reference_switches(agent)._asdict()
    return settings | {"book": list(entry.book.items()), "switches": switches}


def _layout(inputs: Inputs) -> dict[str, Any]:
    return {
        "version": xml_format.VERSION,
        "game": inputs.game.name,
        "options": dict(inputs.game.options),
        "features": inputs.name,
        "names": list(inputs.base.names),
        "tables": {table.name: table.size for table in inputs.tables},
        "extras": list(inputs.extras),
        "renamed": RENAMED_PARAMETERS,
    }


def _copies(*modules: ModuleType) -> dict[str, str]:
    return {f"{each.__name__.rpartition('.')[2]}.py": sibling_source(each) for each in modules}

"""The files of an export."""

import inspect
import json
import re
from typing import Any

from wyb import __version__, kernel
from wyb._eval import xml_format
from wyb._eval.inputs import Inputs
from wyb._export.assembling import assemble
from wyb._export.runtime import player, primitives, weights_file
from wyb._play.agent import SearchAgent
from wyb._protocols import session
from wyb._protocols.player import protocol
from wyb._protocols.session import Entry
from wyb._search import budget, conventions, parameters, reference
from wyb._search.searcher import ORDERING_KINDS, table_bits

MANIFEST, FORMAT, VERSION = "agent.json", "wyb-export", 1

_COPIED = (
    *(kernel, conventions, parameters, budget, reference),
    *(session, protocol, primitives, weights_file, player),
)
_LARGEST_TABLE_BITS = 18  # 4 MB, and more than plain Python can fill in a move

_PACKAGE = '''"""A tournament agent, made by `wyb export`. It needs only Python 3.8 or later.

To play with other weights on the same features, replace weights.xml.
"""

from pathlib import Path

from . import game
from .player import player_class

__all__ = ["Player"]

Player = player_class(game, Path(__file__).parent)
'''


def export_files(entry: Entry, agent: SearchAgent) -> dict[str, bytes]:
    weights = agent.weights
    texts = {
        MANIFEST: _manifest(entry, agent),
        "__init__.py": _PACKAGE,
        **assemble(_functions(agent), weights.inputs),
    }
    for module in _COPIED:
        name = module.__name__.rpartition(".")[2]
        texts[f"{name}.py"] = _with_sibling_imports(inspect.getsource(module))
    return {name: text.encode() for name, text in texts.items()} | {"weights.xml": weights.to_xml()}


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
        table_bits=min(bits, _LARGEST_TABLE_BITS) if agent.limit.clock else bits,
        max_moves=agent.game.spec.max_moves,
        position_words=agent.game.position_words,
        repetitions=agent.game.spec.repetitions,
    )


def _functions(agent: SearchAgent) -> dict[str, Any]:
    """What the searcher and the protocol call, leaving out what this agent never does."""
    game, ordering = agent.game, agent.settings.ordering_for(agent.game)
    functions: dict[str, Any] = game.spec.kernels
    del functions["random_move"]
    if not game.spec.has_hash_key:
        del functions["hash_key"]
    if ordering != "action":
        del functions["move_score"]
    if ordering not in ORDERING_KINDS:
        functions["heuristic"] = game.spec.orderings()[ordering]
    if agent.book and agent.book.scripted:
        functions["book_move"] = game.spec.book_move
    return functions | {"action_of": game.spec.action_of}


def _manifest(entry: Entry, agent: SearchAgent) -> str:
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "exported_by": f"wyb {__version__}",
        **{name: getattr(entry, name) for name in player.STORED_AS_THEY_ARE},
        "switches": reference_switches(agent)._asdict(),
        "weights": _layout(agent.weights.inputs),
        "book": list(entry.book.items()),
    }
    rows = ",\n".join(f' "{name}": {json.dumps(value)}' for name, value in fields.items())
    return f"{{\n{rows}\n}}\n"


def _layout(inputs: Inputs) -> dict[str, Any]:
    return {
        "version": xml_format.VERSION,
        "game": inputs.game.name,
        "features": inputs.name,
        "names": list(inputs.base.names),
        "tables": {table.name: table.size for table in inputs.tables},
        "extras": list(inputs.extras),
    }


def _with_sibling_imports(source: str) -> str:
    """In an export, every module sits in the one folder."""
    source = re.sub(r"^from wyb import ", "from . import ", source, flags=re.MULTILINE)
    return re.sub(r"^from wyb[\w.]*(\.\w+ import )", r"from \1", source, flags=re.MULTILINE)

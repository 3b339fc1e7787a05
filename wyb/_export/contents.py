"""The files of an export."""

import inspect
import json
import re
from typing import Any

from wyb import __version__, kernel
from wyb._eval import document
from wyb._eval.inputs import FeatureSpace
from wyb._eval.writing import to_xml
from wyb._export.assembling import assemble
from wyb._export.runtime import player, primitives, weights_file
from wyb._play.agent import SearchAgent
from wyb._play.book import Book
from wyb._protocols.entry import Entrant
from wyb._protocols.player import protocol
from wyb._search import budget, conventions, reference
from wyb._search.searcher import ORDERING_KINDS, _table_bits

MANIFEST, FORMAT, VERSION = "agent.json", "wyb-export", 1

_COPIED = (kernel, conventions, budget, reference, protocol, primitives, weights_file, player)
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


def export_files(entrant: Entrant, agent: SearchAgent) -> dict[str, bytes]:
    weights = agent.weights
    texts = {
        MANIFEST: _manifest(entrant, agent),
        "__init__.py": _PACKAGE,
        **assemble(_functions(agent), weights._space),
    }
    for module in _COPIED:
        name = module.__name__.rpartition(".")[2]
        texts[f"{name}.py"] = _with_sibling_imports(inspect.getsource(module))
    stored = document.Document(
        weights._space, weights._vectors, weights.name, weights.scale, weights.provenance
    )
    return {name: text.encode() for name, text in texts.items()} | {"weights.xml": to_xml(stored)}


def reference_switches(agent: SearchAgent) -> reference.Switches:
    """What makes the reference searcher search as this agent's compiled one does."""
    settings, bits = agent.settings, _table_bits(agent.limit)
    return reference.Switches(
        search=settings.search,
        uses_table=settings.uses_table,
        quiescence=settings.quiescence,
        endgame=settings.endgame,
        ordering=ORDERING_KINDS.get(settings.ordering_for(agent.game), conventions.BY_HEURISTIC),
        searcher_view=agent.weights._space.base.view == "searcher",
        table_bits=min(bits, _LARGEST_TABLE_BITS) if agent.limit.clock else bits,
        max_moves=agent.game._max_moves,
    )


def _functions(agent: SearchAgent) -> dict[str, Any]:
    """What the searcher and the protocol call, leaving out what this agent never does."""
    game, ordering = agent.game, agent.settings.ordering_for(agent.game)
    functions = dict(vars(game._functions))
    del functions["random_move"]
    if not hasattr(game._rules, "hash_key"):
        del functions["hash_key"]
    if ordering != "action":
        del functions["move_score"]
    if ordering not in ORDERING_KINDS:
        functions["heuristic"] = game._declared("ORDERINGS", {})[ordering]
    if agent.book and agent.book.scripted:
        functions["book_move"] = game._rules.book_move
    return functions | {"action_of": getattr(game._rules, "action_of", _move_as_action)}


def _move_as_action(state: kernel.State, move: int) -> int:
    return move


def _manifest(entrant: Entrant, agent: SearchAgent) -> str:
    game, book = agent.game, agent.book or Book()
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "exported_by": f"wyb {__version__}",
        "clock": entrant.clock,
        "limit": entrant.fixed_limit,
        "switches": reference_switches(agent)._asdict(),
        "sides": game.sides,
        "start": game.start()._state,
        "pass_move": entrant.pass_move,
        "weights": _layout(agent.weights._space),
        "scripted": book.scripted,
        "position_words": game._position_words,
        "book": list(book.moves.items()),
    }
    rows = ",\n".join(f' "{name}": {json.dumps(value)}' for name, value in fields.items())
    return f"{{\n{rows}\n}}\n"


def _layout(space: FeatureSpace) -> dict[str, Any]:
    return {
        "version": document.VERSION,
        "game": space.game.name,
        "features": space.name,
        "names": list(space.base.names),
        "tables": {table.name: table.size for table in space.tables},
        "extras": list(space.extras),
    }


def _with_sibling_imports(source: str) -> str:
    """In an export, every module sits in the one folder."""
    source = re.sub(r"^from wyb import ", "from . import ", source, flags=re.MULTILINE)
    return re.sub(r"^from wyb[\w.]*(\.\w+ import )", r"from \1", source, flags=re.MULTILINE)

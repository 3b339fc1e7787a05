"""What the name of a weight, a table or a share means, in words for a newcomer."""

import importlib
import inspect
from collections.abc import Mapping

from wyb._eval.inputs import Inputs
from wyb.games._shipped import PACKAGES

_LEARNED = {
    "auto.counts": "how many cells hold each content, such as each kind of piece",
    "auto.cells": "what each cell holds, with a weight for every cell and content",
    "auto.words": "the side to move, and whatever else the state holds beside the board",
    "auto.windows": "what each short line or patch of neighbouring cells holds",
    "auto.stages": "the same lines and patches again, with weights for each stage of the game",
    "network": "what the neural network adds, from the whole position at once",
}
_SEARCH = {
    "reduction": "how much less deeply a move is searched when it comes late in the order",
    "reduction_growth": "how that loss of depth grows with the depth and the move's place",
    "reduction_not_improving": "more depth lost when the side's position has got worse",
    "relief_by_history": "depth won back by a move that has often been good",
    "relief_when_sharp": "depth won back by a capture, or a move that refuted a similar line",
    "reverse_futility_risk": "how often it may be wrong to stop searching a side far ahead",
    "futility_risk": "how often it may be wrong to skip the quiet moves of a side far behind",
    "late_move_pruning_risk": "how often it may be wrong to skip the last moves in the order",
    "reverse_futility_caution": "how much more lead is needed after a move that gained a lot",
    "futility_fade": "how much less each further move is expected to gain",
    "margin": "the first guess, in each game, at what counts as far ahead or behind",
    "aspiration": "how near to its last score the search looks first",
    "history_step": "how quickly a move's past success moves it up the order",
    "breadth": "for how many plies it tries every legal move, beyond the game's candidates",
    "forced_extension": "from 0.5 up, an only move costs no depth",
}


def feature_of(name: str) -> str:
    """`white.wide.centre` and `narrow.centre` are weights of one feature, `centre`."""
    parts = name.split(".")
    family = next((at for at, part in enumerate(parts) if part in ("auto", "search")), -1)
    return ".".join(parts[family:])


def meaning(inputs: Inputs, name: str) -> str:
    """A fragment of a sentence, or "" if unknown. A name may lack its colour and its stage."""
    if found := _plain_meaning(inputs, name):
        return found
    prefix, _, rest = name.partition(".")
    when = prefix_meaning(inputs, prefix)
    what = when and meaning(inputs, rest)
    return what and f"{what} ({when})"


def prefix_meaning(inputs: Inputs, prefix: str) -> str:
    """When the weights of a stage, such as `opening`, or those of a colour apply."""
    if prefix in inputs.game.sides:
        return f"when playing as {prefix}"
    return _shipped(inputs, "STAGES").get(prefix, "")


def _plain_meaning(inputs: Inputs, name: str) -> str:
    if name in inputs.extras:
        return (inspect.getdoc(inputs.extras[name]) or "").partition("\n")[0].removesuffix(".")
    if name in inputs.auto_names:
        return _count_meaning(inputs, inputs.auto_names.index(name))
    family, _, member = name.partition(".")
    if family == "search":
        return _SEARCH.get(member, "")
    if inputs.layout and name in _LEARNED:
        return _LEARNED[name]
    if inputs.layout and family == "network":
        return "one of the neural network's arrays of weights"
    return _shipped(inputs, "FEATURES").get(inputs.base.name, {}).get(name, "")


def _count_meaning(inputs: Inputs, kind: int) -> str:
    assert inputs.layout is not None
    content = inputs.layout.contents[kind]
    if content.side is None:
        return f"the number of cells that show {content.name}"
    owners = ("the mover", "the opponent") if inputs.wiring.flips else inputs.game.sides
    return f"the number of cells with a {content.name} of {owners[content.side]}"


def _shipped(inputs: Inputs, table: str) -> Mapping:
    """The texts stand apart from the rules, so that no kernel or export carries them."""
    package = PACKAGES.get(inputs.game.source.label)
    module = package and importlib.import_module(f"wyb.games.{package}._meanings")
    return getattr(module, table, {})

"""What can be seen to be wrong with a user's game before any of its functions has run."""

import inspect
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from wyb._errors import UserCodeError
from wyb._rules import contract as _contract
from wyb._usercode.files import marked_features
from wyb._usercode.inspector import code_of
from wyb.kernel import FeatureSet, Option, Table

_CONTRACT = (*_contract.REQUIRED, *_contract.HINTS, "recompute")
_PARAMETERS = {
    **{name: tuple(inspect.signature(getattr(_contract, name)).parameters) for name in _CONTRACT},
    "action_of": ("state", "move"),
    "format_board": ("state",),
    "labelled_board": ("state",),
    "options_of": ("state",),
    "winning_shape": ("state",),
    "book_move": ("state",),
    "mirror_move": ("move",),
}


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable() and value == value.strip() != ""


def _all(kind: type, values: Any) -> bool:
    return isinstance(values, list | tuple) and all(isinstance(each, kind) for each in values)


def _are_options(options: Any) -> bool:
    return isinstance(options, Mapping) and all(
        isinstance(name, str)
        and name.isidentifier()
        and name not in ("name", "seed", "text", "ply")
        and isinstance(option, Option)
        and isinstance(option.allowed, range)
        and option.allowed.step > 0
        and option.default in option.allowed
        for name, option in options.items()
    )


def _are_sides(sides: Any) -> bool:
    named = _all(str, sides) and all(map(_is_name, sides))
    return named and len(sides) == len(set(sides) - {"draw"}) == 2


def _is_feature_set(each: FeatureSet) -> bool:
    if not (_all(str, each.names) and _all(Table, each.tables) and callable(each.write)):
        return False
    names = [*each.names, *(table.name for table in each.tables)]
    return (
        all(map(_is_name, [each.name, *names]))
        and len(set(names)) == len(names)
        and all(type(table.size) is int and table.size > 0 for table in each.tables)
        and type(each.max_pairs) is int
        and each.max_pairs >= 0
        and each.view in ("mover", "searcher")
    )


# For each constant: a test, and what passes it.
_CONSTANTS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "NAME": (_is_name, "a line of text"),
    "SIDES": (_are_sides, 'two different names, such as ("black", "white")'),
    "OPTIONS": (
        _are_options,
        'like {"size": Option(8, range(4, 11))}, with each default in its range; '
        "name, seed, text and ply are taken",
    ),
    "FEATURE_SETS": (
        lambda sets: _all(FeatureSet, sets) and all(map(_is_feature_set, sets)),
        'a list like [FeatureSet("mine", write, ["first", "second"])], with no name used twice',
    ),
    "ORDERINGS": (
        lambda named: isinstance(named, Mapping) and all(map(callable, named.values())),
        "a dict from names to functions of (state, side)",
    ),
    "TRAINING": (lambda advice: isinstance(advice, Mapping), 'a dict, such as {"games": 2000}'),
}


def check_constant(label: str, name: str, value: Any) -> None:
    if name in _CONSTANTS and not _CONSTANTS[name][0](value):
        raise UserCodeError(f"{label}: {name} must be {_CONSTANTS[name][1]}")


def check_module(label: str, module: ModuleType) -> None:
    needed = ("MAX_MOVES", "start", *_contract.REQUIRED)
    if missing := [name for name in needed if not hasattr(module, name)]:
        raise UserCodeError(
            f"{label} is not a whole game: it lacks {', '.join(missing)}; see docs/own-game.md"
        )
    check_constant(label, "OPTIONS", getattr(module, "OPTIONS", {}))
    sets = getattr(module, "FEATURE_SETS", ())
    if marked_features(module) and _all(FeatureSet, sets) and "standard" in (s.name for s in sets):
        raise UserCodeError(
            f"{label}: its @feature functions are the standard set; rename the one in FEATURE_SETS"
        )
    for name in ("start", "parse_board", *_PARAMETERS):
        if not hasattr(module, name):
            continue
        function = getattr(module, name)
        if not inspect.isfunction(getattr(function, "py_func", function)):
            raise UserCodeError(f"{label}: {name} must be a plain function; the engine calls it")
        if name in _PARAMETERS:
            _check_parameters(name, function, _PARAMETERS[name])


def _check_parameters(name: str, function: Any, parameters: tuple[str, ...]) -> None:
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        code = code_of(function)
        raise UserCodeError(
            f"{code.co_filename}, line {code.co_firstlineno}: the engine calls "
            f"{name}({', '.join(parameters)}); give it those parameters, or another name"
        ) from None

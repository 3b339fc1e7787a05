"""From a game's module to its GameSpec. Nothing else looks into the module."""

import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from wyb import kernel
from wyb._base.errors import UserCodeError, whole_number
from wyb._compiler.shapes import Fields
from wyb._rules.board import checked_board, is_name
from wyb._rules.form import Form, returns_moves, with_stuck
from wyb._rules.protocols import PROTOCOL_KEYS, read_adapter, read_protocol, takes
from wyb._rules.spec import MAX_MOVES, MAX_PLIES, Feature, GameSpec, write_nothing
from wyb._rules.storage import Storage, flat_storage, storage_of
from wyb.kernel import Board, FeatureSet, Judge, Option, Repetition, Table, View, WeightsFolder

_FUNCTIONS = {each.name: each.metadata["parameters"] for each in fields(GameSpec) if each.metadata}
_REQUIRED = ("start", "side_to_move", "generate_moves", "play", "outcome")


@cache
def read_options(module: ModuleType, label: str) -> Mapping[str, Option]:
    """Also refuses what can be seen to be wrong before any of the game's functions has run."""
    listing = vars(module).get("generate_moves")
    is_bounded = not (inspect.isfunction(listing) and returns_moves(listing))
    if missing := [x for x in ["MAX_MOVES"] * is_bounded + [*_REQUIRED] if x not in vars(module)]:
        raise UserCodeError(
            f"{label} is not a whole game: it lacks {', '.join(missing)}; see docs/own-game.md"
        )
    options = _checked(label, "OPTIONS", vars(module).get("OPTIONS", {}))
    sets = vars(module).get("FEATURE_SETS", ())
    if marked_features(module) and _all(FeatureSet, sets) and "standard" in (s.name for s in sets):
        raise UserCodeError(
            f"{label}: its @feature functions are the standard set; rename the one in FEATURE_SETS"
        )
    for name, function in _functions(module, "start", "parse_board", *_FUNCTIONS).items():
        gives_moves = (
            name.endswith("_moves") and inspect.isfunction(function) and returns_moves(function)
        )
        _check_function(label, name, function, ("state",) if gives_moves else _FUNCTIONS.get(name))
    return options


def read_spec(
    module: ModuleType, label: str, options: Mapping[str, int], call: Callable[..., Any]
) -> GameSpec:
    declared = vars(module)

    def constant(name: str, default: Any) -> Any:
        """A game may give any constant as a function of its options."""
        value = declared.get(name, default)
        value = call(value, **wanted_by(value, options)) if callable(value) else value
        return _checked(label, name, value) if name in declared else value

    def later(name: str, default: Any) -> Callable[[], Any]:
        return cache(partial(constant, name, default))

    def bounded(name: str, default: int | None, lowest: int, highest: int) -> int:
        return whole_number(f"{label}: {name}", constant(name, default), lowest, highest)

    def typed(name: str, kind: type) -> Any:
        """Earlier games may use these names for anything, so only the type makes a declaration."""
        return (
            _checked(label, name, value) if isinstance(value := declared.get(name), kind) else None
        )

    max_moves = bounded("MAX_MOVES", MAX_MOVES, 1, MAX_MOVES)
    storage = _storage(module, label, options, max_moves, call)
    listing = module.generate_moves if returns_moves(module.generate_moves) else None
    form = Form(None if storage.is_flat else storage.shape, listing)
    features, max_plies = (
        _valuing(form, marked_features(module)),
        bounded("MAX_PLIES", 1000, 1, MAX_PLIES),
    )
    folder, home = typed("WEIGHTS", WeightsFolder), Path(str(module.__file__)).parent
    repetition = typed("REPETITION", Repetition)
    if "Repetition" in getattr(
        getattr(declared.get("REPETITION"), "__code__", None), "co_names", ()
    ):
        repetition = constant("REPETITION", None)
    return GameSpec(
        name=constant("NAME", None) or Path(label).stem,
        sides=tuple(constant("SIDES", ("white", "black"))),
        storage=storage,
        form=form,
        max_moves=max_moves,
        max_plies=max_plies,
        limits_plies="MAX_PLIES" in declared,
        opening_plies=bounded("OPENING_PLIES", min(4, max_plies // 2), 0, max_plies),
        position_words=lambda words: bounded("POSITION_WORDS", _compared(form, words), 1, words),
        repetitions=repetition.times if repetition else 0,
        options=read_options(module, label),
        features=features,
        view=_adapted_view(form, typed("VIEW", View)),
        judge=typed("OPENING_JUDGE", Judge),
        weights_folder=folder and home / folder.path,
        start=form.adapted("start", module.start),
        seeded_start="seed" in inspect.signature(module.start).parameters,
        parse_board=form.adapted("parse_board", declared.get("parse_board")),
        **_flat_functions(module, form, max_moves),
        feature_sets=cache(lambda: _by_name(form, constant("FEATURE_SETS", ()), features)),
        board=cache(lambda: checked_board(_declared_board(declared, options, call), label, form)),
        orderings=cache(lambda: _valuing(form, constant("ORDERINGS", {}))),
        default_ordering=later("DEFAULT_ORDERING", "history"),
        training=later("TRAINING", {}),
        bench_depth=later("BENCH_DEPTH", 5),
        protocol=cache(lambda: read_protocol(constant("PLAYER_PROTOCOL", None), declared, form)),
        adapter=cache(lambda: read_adapter(declared, label, form)),
    )


def _storage(
    module: ModuleType, label: str, options: Mapping[str, int], room: int, call: Callable[..., Any]
) -> Storage:
    def start(seed: int) -> Any:
        return module.start(**wanted_by(module.start, options, seed=seed))

    if module.__name__.startswith("wyb.games."):
        return flat_storage(len(start(0)))
    return storage_of(vars(module), start, room, call, label)


def _flat_functions(module: ModuleType, form: Form, room: int) -> dict[str, Any]:
    own = _functions(module, *_FUNCTIONS).items()
    flat = {name: form.adapted(name, each, _FUNCTIONS[name]) for name, each in own}
    if "stuck" in flat:
        flat["outcome"] = with_stuck(flat["outcome"], flat["generate_moves"], flat["stuck"], room)
    unnamed = {"action_of": form.own_action} if form.listing else {}
    return {"candidate_moves": flat["generate_moves"], **unnamed, **flat}


def _valuing(form: Form, functions: Mapping[str, Feature]) -> dict[str, Feature]:
    return {name: form.adapted("feature", each) for name, each in functions.items()}


def _compared(form: Form, words: int) -> int:
    """A field with `compare=False` is no part of the position."""
    if not isinstance(form.shape, Fields):
        return words
    count = sum(each.compare for each in fields(form.shape.cls))
    return sum(each.size for each in form.shape.items[:count])


def _adapted_view(form: Form, view: View | None) -> View | None:
    own = {name: form.adapted(name, getattr(view, name, None)) for name in ("picture", "add_piece")}
    return view and replace(view, **own)


def marked_features(module: ModuleType) -> dict[str, Feature]:
    """The functions marked with `@feature`, in the order of their definition."""
    members = vars(module).items()
    return {name: each for name, each in members if getattr(each, "_is_feature", None) is True}


_signature = lru_cache(inspect.signature)


def wanted_by(function: Any, options: Mapping[str, int], **others: int) -> dict[str, int]:
    """The options, and any `others`, that a function of the game has parameters for."""
    if not (options or others):
        return {}
    parameters = _signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    wanted = {name: each for name, each in options.items() if takes_all or name in parameters}
    return wanted | {name: each for name, each in others.items() if name in parameters}


def _functions(module: ModuleType, *names: str) -> dict[str, Any]:
    found = {name: vars(module)[name] for name in names if name in vars(module)}
    if "cells_of" in found and not _takes_a_move(found["cells_of"], module.play):
        del found["cells_of"]  # it is a helper, such as `cells_of(state, side)`
    return found


def _takes_a_move(function: Any, play: Any) -> bool:
    own, usual = (_required_by(x)[1:] if inspect.isfunction(x) else [] for x in (function, play))
    return own in (["move"], usual)


def _by_name(
    form: Form, sets: list[FeatureSet], singles: Mapping[str, Feature]
) -> dict[str, FeatureSet]:
    standard = [FeatureSet("standard", write_nothing, ())] if singles or not sets else []
    own = (replace(each, write=form.adapted("write", each.write)) for each in sets)
    return {each.name: each for each in [*standard, *own]}


def _declared_board(
    declared: Mapping[str, Any], options: Mapping[str, int], call: Callable[..., Any]
) -> Board | None:
    """Earlier games may use the name for anything, so only code that knows `Board` is called."""
    value = declared.get("BOARD")
    if inspect.isfunction(value):
        known, names = value.__globals__.values(), value.__code__.co_names
        imports_it = any(each is Board for each in known)
        reaches_it = any(each is kernel for each in known) or {"kernel", kernel.__name__} & {*names}
        unknown = [name for name in _required_by(value) if name not in options]
        if imports_it and "Board" in names and unknown:
            raise UserCodeError(f"BOARD takes {unknown[0]!r}, which is not one of the OPTIONS")
        if not unknown and (imports_it or (reaches_it and "Board" in names)):
            value = call(value, **wanted_by(value, options))
    return value if isinstance(value, Board) else None


def _required_by(function: Any) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    named = (
        each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    )
    return [each.name for each in named if each.default is each.empty]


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
    named = _all(str, sides) and all(map(is_name, sides))
    return named and len(sides) == len(set(sides) - {"draw"}) == 2


def _is_feature_set(each: FeatureSet) -> bool:
    if not (_all(str, each.names) and _all(Table, each.tables) and callable(each.write)):
        return False
    names = [*each.names, *(table.name for table in each.tables)]
    return (
        all(map(is_name, [each.name, *names]))
        and len(set(names)) == len(names)
        and all(type(table.size) is int and table.size > 0 for table in each.tables)
        and type(each.max_pairs) is int
        and each.max_pairs >= 0
        and each.view in ("mover", "searcher")
    )


def _is_view(view: View) -> bool:
    functions = [view.picture, view.path, *filter(None, [view.add_piece])]
    texts = [view.title, view.rules]
    return all(map(inspect.isfunction, functions)) and _all(str, texts) and view.dark_side in (0, 1)


def _is_repetition(rule: Any) -> bool:
    return isinstance(rule, Repetition) and type(rule.times) is int and 2 <= rule.times <= MAX_PLIES


def _is_judge(judge: Judge) -> bool:
    positive = isinstance(judge.margin, int | float) and judge.margin > 0
    return positive and isinstance(judge.weights, str | Mapping)


# For each constant: a test, and what passes it.
_CONSTANTS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "NAME": (is_name, "a line of text"),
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
    "PLAYER_PROTOCOL": (
        lambda stated: stated is None or isinstance(stated, Mapping),
        f"a dict with the keys {', '.join(PROTOCOL_KEYS)}",
    ),
    "REPETITION": (
        lambda rule: rule is None or _is_repetition(rule),
        "like Repetition(3), with a whole number from 2 up",
    ),
    "VIEW": (_is_view, "a View of plain functions, with strings for its title and rules"),
    "OPENING_JUDGE": (_is_judge, 'like Judge("classic", 1.0) or Judge({"pieces": 1}, 1.0)'),
    "WEIGHTS": (
        lambda folder: isinstance(folder.path, str | os.PathLike),
        'like WeightsFolder("weights")',
    ),
}


def _checked(label: str, name: str, value: Any) -> Any:
    if name in _CONSTANTS and not _CONSTANTS[name][0](value):
        raise UserCodeError(f"{label}: {name} must be {_CONSTANTS[name][1]}")
    return value


def _check_function(label: str, name: str, function: Any, parameters: Any) -> None:
    if not inspect.isfunction(function):
        raise UserCodeError(f"{label}: {name} must be a plain function; the engine calls it")
    if parameters and not takes(function, *parameters):
        code = function.__code__
        raise UserCodeError(
            f"{code.co_filename}, line {code.co_firstlineno}: the engine calls "
            f"{name}({', '.join(parameters)}); give it those parameters, or another name"
        )

"""The public functions' annotations, enforced: an argument of a wrong type is a `WybError`.

What stands for a type becomes it, as a NumPy integer becomes an int. Ranges are checked where the
values are used, since the command line needs that too.
"""

import functools
import inspect
import operator
import os
import reprlib
import typing
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from wyb._base.errors import SettingError, choices

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_WORDS = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    os.PathLike: "a path",
    Mapping: "a dict",
}


class ArgumentError(SettingError, TypeError):
    """A call that does not fit the function. Python's own error for that is a TypeError."""


def checked(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    signature, title = inspect.signature(function), function.__qualname__

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> _Result:
        try:
            bound = signature.bind(*arguments, **keywords)
        except TypeError as cause:
            unknown = sorted(keywords.keys() - signature.parameters.keys())
            if unknown and "unexpected" in str(cause):
                raise _unknown_keyword(title, unknown[0], signature.parameters) from None
            raise ArgumentError(f"{title}: {cause}") from None
        kinds = _annotations(function)
        for name, given in bound.arguments.items():
            match signature.parameters[name].kind:
                case inspect.Parameter.VAR_POSITIONAL:
                    label = f"each of the {name}, as its own argument,"
                    value = tuple(conform(label, each, kinds[name]) for each in given)
                case inspect.Parameter.VAR_KEYWORD:
                    value = conform_keywords(given, kinds[name])
                case _:
                    value = conform(name, given, kinds.get(name, Any))
            bound.arguments[name] = value
        return function(*bound.args, **bound.kwargs)

    def conform(name: str, value: Any, kind: Any) -> Any:
        try:
            return _converted(value, kind)
        except _Misfit:
            shown = f"{type(value).__name__} {reprlib.repr(value)}" if value is not None else None
            raise ArgumentError(f"{title}: {name} must be {_wanted(kind)}, not {shown}") from None

    def conform_keywords(given: dict[str, Any], kind: Any) -> Any:
        if get_origin(kind) is not typing.Unpack:
            return {name: conform(name, value, kind) for name, value in given.items()}
        kinds = _annotations(*get_args(kind))  # the function itself answers for any others
        return {name: conform(name, value, kinds.get(name, Any)) for name, value in given.items()}

    return call


def _unknown_keyword(title: str, keyword: str, known: Iterable[str]) -> ArgumentError:
    names = [name for name in known if name not in ("self", "cls")]
    remedy = choices(keyword, names)
    if "game" in names and not remedy.endswith("?"):
        remedy = f"if it is an option of the game, pass game=wyb.load_game(NAME, {keyword}=N)"
    return ArgumentError(f"{title} has no keyword {keyword!r}: {remedy}")


@functools.cache
def _annotations(target: Any) -> dict[str, Any]:
    """Read at the first call, since they may name classes that are slow to import."""
    return typing.get_type_hints(target)


class _Misfit(Exception):
    pass


def _converted(value: Any, kind: Any) -> Any:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Any, object) or type(value) is kind:
        return value
    if origin in (UnionType, typing.Union):
        if type(value) in parts:
            return value
        for part in parts:
            with suppress(_Misfit):
                return _converted(value, part)
    elif origin in (bool, int, float):
        return _number(value, origin)
    elif origin is os.PathLike:
        if isinstance(value, os.PathLike):
            return Path(os.fsdecode(value))
    elif origin is Mapping:
        if hasattr(value, "items"):
            return dict(value.items())
    elif origin in (Iterable, tuple):
        if isinstance(value, Iterable) and not isinstance(value, str | bytes):
            with suppress(TypeError, ValueError):  # from an array of no dimensions, or from zip
                items = list(value)
                kinds = parts if origin is tuple else parts * len(items)
                return tuple(_converted(*pair) for pair in zip(items, kinds, strict=True))
    elif isinstance(value, origin) or _is_wrapped_by(value, origin):
        return value
    raise _Misfit


def _number(value: Any, kind: type) -> Any:
    """A switch may be 0, 1 or None, but not a string: "no" would mean yes."""
    with suppress(AttributeError, TypeError, ValueError, RuntimeError):
        value = value.item()  # from NumPy or torch
    if kind is bool and isinstance(value, int | NoneType):
        return bool(value)
    if kind is float and isinstance(value, int | float):
        return value
    if kind is not bool and not isinstance(value, bool) and hasattr(type(value), "__index__"):
        with suppress(TypeError):
            return operator.index(value)
    raise _Misfit


def _is_wrapped_by(value: Any, public: type) -> bool:
    """The engine's own `Game`, `Position` and `Weights` pass for ours, and its agents too."""
    names = {public.__name__, "Agent"} if public.__name__ == "Weights" else {public.__name__}
    return any(
        each.__name__ in names and each.__module__.startswith("wyb.")
        for each in type(value).__mro__
    )


def _wanted(kind: Any) -> str:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (UnionType, typing.Union):
        return " or ".join(_wanted(part) for part in parts if part is not NoneType)
    if origin is Iterable:
        return f"a list (of which each is {_wanted(parts[0])})"
    if origin is tuple:
        return f"({', '.join(map(_wanted, parts))})"
    return _WORDS.get(origin) or f"a wyb.{origin.__name__}"

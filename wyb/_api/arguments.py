"""The public functions' annotations, enforced: an argument of a wrong type is a `WybError`.

What stands for a type becomes it, as a NumPy integer becomes an int. Ranges are checked where the
values are used, since the command line needs that too.
"""

import functools
import inspect
import reprlib
import typing
from collections.abc import Callable
from types import UnionType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from wyb._base.errors import SettingError, choices

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


class ArgumentError(SettingError, TypeError):
    """A call that does not fit the function. Python's own error for that is a TypeError."""


def checked(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    parameters = inspect.signature(function).parameters.values()
    by_place = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    conformed = functools.partial(_conformed, function)

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> _Result:
        arguments = (*map(conformed, by_place, arguments), *arguments[len(by_place) :])
        keywords = {name: conformed(name, value) for name, value in keywords.items()}
        try:
            return function(*arguments, **keywords)
        except TypeError:
            _check_binding(function, arguments, keywords)
            raise

    return call


def _conformed(function: Any, name: str, value: Any) -> Any:
    kind, exact = _annotation(function, name)
    if type(value) in exact or kind is Any:
        return value
    from wyb._api.schemas import converter  # pydantic is slow to import, and seldom needed

    convert, wanted = converter(kind)
    try:
        return convert(value)
    except ValueError:
        shown = f"{type(value).__name__} {reprlib.repr(value)}" if value is not None else None
        subject = f"{function.__qualname__}: {name}"
        raise ArgumentError(f"{subject} must be {wanted}, not {shown}") from None


@functools.cache
def _annotation(function: Any, name: str) -> tuple[Any, tuple[Any, ...]]:
    """Read at the first call, since it may name classes that are slow to import."""
    hints, spec = typing.get_type_hints(function), inspect.getfullargspec(function)
    kind = hints.get(name, Any if name in spec.args else hints.get(spec.varkw or "", Any))
    return kind, get_args(kind) if get_origin(kind) in (UnionType, typing.Union) else (kind,)


def _check_binding(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    signature, title = inspect.signature(function), function.__qualname__
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as cause:
        names = [name for name in signature.parameters if name not in ("self", "cls")]
        if not (unknown := sorted(keywords.keys() - names)) or "unexpected" not in str(cause):
            raise ArgumentError(f"{title}: {cause}") from None
        remedy = choices(unknown[0], names)
        if "game" in names and not remedy.endswith("?"):
            remedy = f"for an option of the game, pass game=wyb.load_game(NAME, {unknown[0]}=N)"
        raise ArgumentError(f"{title} has no keyword {unknown[0]!r}: {remedy}") from None

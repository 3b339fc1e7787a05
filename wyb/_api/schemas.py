"""What may stand for each annotated type, as pydantic checks it."""

import functools
import os
import typing
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, get_args, get_origin

from pydantic import AfterValidator, BeforeValidator, InstanceOf, Strict, TypeAdapter

# Values from NumPy and torch become plain ones. A switch may be 0, 1 or None, but "no" is no bool.
_Plain = BeforeValidator(lambda value: value.item() if getattr(value, "ndim", 1) == 0 else value)
_Switch = BeforeValidator(lambda value: bool(value) if isinstance(value, int | NoneType) else value)
_Items = BeforeValidator(lambda value: dict(value.items()) if hasattr(value, "items") else value)
_Path = AfterValidator(lambda path: Path(os.fsdecode(path)))
_KINDS: dict[Any, tuple[Any, str]] = {
    Any: (Any, "anything"),
    NoneType: (None, ""),
    bool: (Annotated[bool, Strict(), _Switch, _Plain], "True or False"),
    int: (Annotated[int, Strict(), _Plain], "a whole number"),
    float: (Annotated[float, Strict(), _Plain], "a number"),
    str: (InstanceOf[str], "a string"),
    os.PathLike: (Annotated[InstanceOf[os.PathLike], _Path], "a path"),
    Mapping: (Annotated[InstanceOf[dict], _Items], "a dict"),
}


@functools.cache
def converter(kind: Any) -> tuple[Callable[[Any], Any], str]:
    """It raises ValueError for what does not fit. With it come the words for what does."""
    schema, wanted = _schema(kind)
    return TypeAdapter(schema).validate_python, wanted


def _schema(kind: Any) -> tuple[Any, str]:
    """A type for pydantic, and the same in words."""
    origin = get_origin(kind) or kind
    if origin in _KINDS:
        return _KINDS[origin]
    schemas, words = zip(*map(_schema, get_args(kind)), strict=True) if get_args(kind) else ((), ())
    if origin in (UnionType, typing.Union):
        return typing.Union[schemas], " or ".join(filter(None, words))  # noqa: UP007
    if origin is Iterable:
        return GenericAlias(tuple, (*schemas, ...)), f"a list (of which each is {words[0]})"
    if origin is tuple:
        return GenericAlias(tuple, schemas), f"({', '.join(words)})"
    of_class = AfterValidator(functools.partial(_of_class, kind.__name__))
    return Annotated[Any, of_class], f"a wyb.{kind.__name__}"


def _of_class(name: str, value: Any) -> Any:
    """The engine's own `Game`, `Position` and `Weights` pass for ours, and its agents too."""
    names = {name, "Agent"} if name == "Weights" else {name}
    for each in type(value).__mro__:
        if each.__name__ in names and each.__module__.startswith("wyb."):
            return value
    raise ValueError

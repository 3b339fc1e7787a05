"""Flags that many commands share are declared once, as the fields of a dataclass."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from inspect import Parameter
from typing import Any


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Give Typer each field of a parameter that is a dataclass, and the command their instance."""

    def run(**flags: Any) -> None:
        _call(command, flags)

    flat = list(_flattened(command))
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in flat}
    return run


def _flattened(target: Any) -> Iterator[Parameter]:
    for each in inspect.signature(target).parameters.values():
        if is_dataclass(each.annotation):
            yield from _flattened(each.annotation)
        else:
            yield each.replace(kind=Parameter.KEYWORD_ONLY)


def _call(target: Any, flags: dict[str, Any]) -> Any:
    return target(
        **{
            name: _call(each.annotation, flags) if is_dataclass(each.annotation) else flags[name]
            for name, each in inspect.signature(target).parameters.items()
        }
    )

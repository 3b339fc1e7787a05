"""The public functions. They import torch and the engine only when called."""

import logging
import os
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from typing import Any, get_origin

import wyb
from learning._options import COMMANDS
from wyb._api.arguments import ArgumentError, checked

PathLike = str | os.PathLike[str]

_TYPES = {  # by a field's title, and as text, since the classes are slow to import
    "AGENT": "wyb.Weights | PathLike",
    "GAME": "wyb.Game | PathLike",
    "NAME": "str",
    "DEVICE": "Any",
    **dict.fromkeys(("SET", "FILE", "DIR"), "PathLike"),
}


def _with_options(function: Callable[..., "wyb.Weights"]) -> Callable[..., "wyb.Weights"]:
    """Give it a keyword for each option of its command. None means the default."""
    parameters: list[Parameter] = []
    for name, field in COMMANDS[function.__name__].model_fields.items():
        kind: Any = _TYPES.get(field.title or "")
        if name == "records":
            parameters.insert(0, Parameter(name, Parameter.VAR_POSITIONAL, annotation=Any))
            continue
        if get_origin(field.annotation) is list:
            kind = f"{kind} | Iterable[{kind}]"
        kind = f"{kind} | None" if kind else field.annotation | None  # type: ignore[operator]
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind))
    function.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return checked(function)


@_with_options
def train(**options: Any) -> "wyb.Weights":
    """Learn by self-play, with `tdleaf` or `treestrap`, or `replay` for `auto` and an NNUE.

    Nothing is written unless `out` or `run_dir` is given. The result's `provenance` holds the
    closing match's verdict.

    >>> train(games=2000, seed=1).provenance["Improved"]
    'yes'
    """
    return _learn("train", options)


@_with_options
def evolve(**options: Any) -> "wyb.Weights":
    """Tune by the results of games alone, with `cmaes` (the default), `spsa` or `duel`.

    With `tune="search"`, the weights of `init` stay, and the search is fitted to them.
    """
    return _learn("evolve", options)


@_with_options
def fit(*records: Any, **options: Any) -> "wyb.Weights":
    """Fit weights to the results and scores of recorded games, or of labelled positions.

    Each argument is a file, or many pairs of a `Position` and its result, which a score may follow.
    """
    for each in records:
        if isinstance(each, bytes) or not isinstance(each, str | os.PathLike | Iterable):
            raise ArgumentError(
                f"fit: give paths, or pairs of a Position and a result, not {each!r:.40}"
            )
    sources = [each if isinstance(each, str | os.PathLike) else list(each) for each in records]
    return _learn("fit", options | {"records": sources})


def _learn(command: str, options: dict[str, Any]) -> "wyb.Weights":
    from learning._run.run import learn
    from wyb._engine import inner, public_weights

    fields = COMMANDS[command].model_fields
    if options.keys() - fields:
        raise TypeError  # `checked` puts it in words
    given = {name: inner(value) for name, value in options.items() if value is not None}
    for name, value in given.items():
        if get_origin(fields[name].annotation) is list:
            is_many = isinstance(value, Iterable) and not isinstance(value, str)
            given[name] = list(value) if is_many else [value]
    outcome, log = learn(command, given), logging.getLogger("wyb")
    if outcome.improved is False:
        log.warning("The run did not improve on its start with 95% confidence.")
    if outcome.spared:
        log.warning("%s already exists and was not replaced.", outcome.spared)
    return public_weights(outcome.weights)

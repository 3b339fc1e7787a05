"""The public functions. They import torch and the engine only when called."""

import logging
import os
from collections.abc import Iterable
from typing import Any, TypedDict, Unpack

import wyb
from wyb._api.arguments import checked

PathLike = str | os.PathLike[str]


class RunOptions(TypedDict, total=False):
    """What every learner takes. They are the command line's options: see docs/training.md."""

    game: "wyb.Game | PathLike | None"
    size: int | None
    features: PathLike | None
    model: str | None
    against: "wyb.Weights | PathLike | Iterable[wyb.Weights | PathLike] | None"
    referee: PathLike | None
    init: "wyb.Weights | PathLike | None"
    freeze: str | Iterable[str] | None
    games: int | None
    time: float | None
    seed: int | None
    depth: int | None
    nodes: int | None
    move_time: float | None
    clock: float | str | None
    test_games: int | None
    test_depth: int | None
    name: str | None
    out: PathLike | None
    run_dir: PathLike | None
    resume: bool
    workers: int | None
    scheduler: str | None
    progress: bool


@checked
def train(
    *,
    method: str | None = None,
    opponent: "wyb.Weights | PathLike | None" = None,
    learning_rate: float | None = None,
    table_learning_rate: float | None = None,
    games_per_step: int | None = None,
    exploration: float | None = None,
    trace_decay: float | None = None,
    **options: Unpack[RunOptions],
) -> "wyb.Weights":
    """Learn by self-play, with `tdleaf` or `treestrap`, or `replay` for `auto` and networks.

    Nothing is written unless `out` or `run_dir` is given. The result's `provenance` holds the
    closing match's verdict.

    >>> train(games=2000, seed=1).provenance["Improved"]
    'yes'
    """
    own = {
        "method": method,
        "opponents": None if opponent is None else [opponent],
        "learning_rate": learning_rate,
        "table_learning_rate": table_learning_rate,
        "games_per_step": games_per_step,
        "exploration": exploration,
        "trace_decay": trace_decay,
    }
    return _learn("train", own | dict(options))


@checked
def evolve(
    *,
    tune: str | None = None,
    method: str | None = None,
    opponents: "wyb.Weights | PathLike | Iterable[wyb.Weights | PathLike] | None" = None,
    named_only: bool | None = None,
    sigma: float | None = None,
    population: int | None = None,
    games_per_step: int | None = None,
    learning_rate: float | None = None,
    **options: Unpack[RunOptions],
) -> "wyb.Weights":
    """Tune by the results of games alone, with `cmaes` (the default), `spsa` or `duel`.

    With `tune="search"`, the weights of `init` stay, and the search is fitted to them.
    """
    own = {
        "tune": tune,
        "method": method,
        "opponents": opponents,
        "named_only": named_only,
        "sigma": sigma,
        "population": population,
        "games_per_step": games_per_step,
        "learning_rate": learning_rate,
    }
    return _learn("evolve", own | dict(options))


@checked
def fit(
    *records: PathLike,
    device: Any = None,  # whatever torch takes
    learning_rate: float | None = None,
    table_learning_rate: float | None = None,
    batch_size: int | None = None,
    validation: float | None = None,
    patience: int | None = None,
    trace_decay: float | None = None,
    **options: Unpack[RunOptions],
) -> "wyb.Weights":
    """Fit weights to the results of recorded games, and for `auto` and networks to their scores."""
    own = {
        "records": list(records),
        "device": device,
        "learning_rate": learning_rate,
        "table_learning_rate": table_learning_rate,
        "batch_size": batch_size,
        "validation": validation,
        "patience": patience,
        "trace_decay": trace_decay,
    }
    return _learn("fit", own | dict(options))


def _learn(command: str, options: dict[str, Any]) -> "wyb.Weights":
    from learning._run.run import learn
    from wyb._engine import inner, public_weights

    outcome = learn(command, {name: inner(v) for name, v in options.items()})
    if outcome.improved is False:
        logging.getLogger("wyb").warning(
            "The run did not improve on its start with 95% confidence."
        )
    if outcome.spared:
        logging.getLogger("wyb").warning("%s already exists and was not replaced.", outcome.spared)
    return public_weights(outcome.weights)

"""From a user's options to a checked plan, which a resumed run must share with its folder."""

import pkgutil
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from learning._learner import Learner, Materials
from learning._options import METHODS, Options, flag_of
from learning._run.folder import RunFolder
from learning._run.identity import Begun, code_in, sources_of
from learning._run.start import starting_weights
from wyb import SettingError, WeightsError
from wyb._engine import (
    LIMITS,
    MAX_TABLE,
    OpeningsFile,
    SearchSettings,
    Weights,
    choices,
    load_weights,
    make_opponent,
    no_effect,
    run_folder,
)

_TUNED = ("weights", "search")
_BUDGETS = {"games", "time"}


@dataclass(frozen=True)
class Plan:
    command: str
    given: dict[str, Any]  # the options that the user gave
    materials: Materials
    description: run_folder.Run

    def learner(self) -> Learner:
        return pkgutil.resolve_name(self.materials.options.LEARNER)(self.materials)


def make_plan(command: str, given: dict[str, Any], folder: RunFolder | None = None) -> Plan:
    """Options that a resumed run leaves out keep their values, unless they name code to load."""
    given, begun = dict(given), Begun.of(folder, given.get("resume", False))
    method = _method(command, given.pop("method", None), given.pop("tune", None), begun)
    if begun:
        begun.check_model(given)
    model = given.get("model", begun and begun.run.settings.get("model"))
    start, is_new = starting_weights(given, model, command != "evolve", folder if begun else None)
    usual = "replay" if start.inputs.layout and command == "train" else next(iter(METHODS[command]))
    kind = METHODS[command][method := method or usual]

    if model == "network" and not (kind.MAY_LEARN_NNUE or start.model.network):
        raise SettingError(f"{method} cannot learn a network; use `wyb train` with no --method")
    model = model or ("network" if is_new or start.model.network else "linear")
    stored = begun.options(kind) if begun else None
    defaults = stored.settings if stored else _game_defaults(kind, start, given)
    if given.keys() & LIMITS:
        defaults = {name: value for name, value in defaults.items() if name not in LIMITS}
    chosen = defaults | given | {"model": model if kind.MAY_LEARN_NNUE else None}
    options: Any = kind.read(chosen, method)

    shared = options.features, options.referee, SearchSettings.search
    specs = opponents_in(given)
    opponents = tuple(make_opponent(spec, start.game, options.limit, *shared) for spec in specs)
    for name, reason in options.unusable(start, opponents).items():
        # A run's own command spells out its settings, and may be repeated to resume it.
        if name in given and given[name] != defaults.get(name, kind.model_fields[name].default):
            raise no_effect(flag_of(name), reason)
    book = OpeningsFile(given["openings"], start.game) if "openings" in given else None
    paced = [rate for rate in kind.PACED_RATES if rate not in given and not start.model.is_blank]
    description = run_folder.Run(
        method=method,
        command="",  # see command_lines.py
        settings=options.settings,
        game=start.game.name,
        options=dict(start.game.options),
        features=start.features,
        sources=sources_of(start, opponents, given.get("records", ()), book),
        code=code_in(start, opponents),
        paced_rates=paced,
        status="running",
    )
    if begun and stored:
        begun.carry_on(description, stored, start)
    measured, paced = description.calibration, description.paced_rates
    width = _width(start, options.settings.get("width"), begun)
    materials = Materials(start, options, opponents, measured, paced, book, width)
    return Plan(command, given, materials, description)


def _width(start: Weights, given: int | None, begun: Begun | None) -> int | None:
    """A run keeps the network that it has, whatever the default would be now."""
    if given and given > (widest := MAX_TABLE // start.inputs.wiring.inputs):
        raise SettingError(
            f"{start.game.name} has so many inputs that --width may be at most {widest}"
        )
    if begun and start.inputs.layout:
        with suppress(WeightsError):
            network = load_weights(begun.folder.latest, start.game, start.features).model.network
            return network.width if network else given
    return given


def opponents_in(given: dict[str, Any]) -> list[Any]:
    return [given["opponent"]] if "opponent" in given else given.get("opponents", [])


def _method(command: str, method: str | None, tune: str | None, begun: Begun | None) -> str | None:
    """None leaves the choice until the features are known."""
    if tune not in (None, *_TUNED):
        raise SettingError(f"cannot tune {tune!r}: {choices(str(tune), _TUNED)}")
    if tune == "search":
        if method not in (None, "spsa", tune):
            raise SettingError(f"--tune search always uses SPSA; leave out --method {method}")
        method = tune
    method = method or (begun.run.method if begun else None)
    if method is not None and method not in METHODS[command]:
        owners = [f"use `wyb {other}`" for other in METHODS if method in METHODS[other]]
        remedy = owners[0] if owners else choices(method, METHODS[command])
        where = f", which is that of {begun.folder.path}" if begun else ""
        raise SettingError(f"{command} has no method {method!r}{where}: {remedy}")
    if begun:
        begun.refuse_changes({"method": begun.run.method}, {"method": method})
    return method


def _game_defaults(kind: type[Options], start: Weights, given: dict[str, Any]) -> dict[str, Any]:
    """A game's advice on training. A budget that the user gives replaces the game's."""
    advice = start.game.spec.training() if kind.TAKES_ADVICE else {}
    known = kind().settings.keys() - (_BUDGETS if _BUDGETS & given.keys() else set())
    return {name: value for name, value in advice.items() if name in known}

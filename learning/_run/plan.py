"""From a user's options to a checked plan, which a resumed run must share with its folder."""

import codecs
import hashlib
import importlib
import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from learning._coordinates import check_something_is_free, free_weights
from learning._evolution.search import TuningSettings
from learning._gradient.pace import trained_weights
from learning._learner import Learner, Materials, RunSettings
from learning._run.folder import RunFolder
from learning._run.start import starting_weights
from learning._run.unused import warn_of_unused
from wyb import SettingError, WeightsError
from wyb._engine import (
    AUTO,
    Agent,
    Game,
    SearchSettings,
    Weights,
    choices,
    code_of,
    describe,
    digest_of,
    edits,
    game_of,
    load_game,
    load_weights,
    make_opponent,
    read_features,
    read_games,
    run_folder,
    unreadable,
)

METHODS = {
    "train": {"tdleaf": "TdLeaf", "treestrap": "TreeStrap", "replay": "Replay"},
    "evolve": {"cmaes": "CmaEs", "spsa": "Spsa", "duel": "Duel", "search": "SearchTuning"},
    "fit": {"fit": "Fit"},
}
_TUNED = ("weights", "search")
_BUDGETS = {"games", "time"}
_LIMITS = {"depth", "nodes", "move_time", "clock"}
_FILE_DIGEST = re.compile(r"\([0-9a-f]{16}\)")
_BLANK = b" \t\r\n" + codecs.BOM_UTF8


@dataclass(frozen=True)
class Plan:
    method: str
    learner: type[Learner]
    settings: RunSettings
    materials: Materials
    description: run_folder.Run
    """What run.json says of the plan."""


def make_plan(
    command: str, options: dict[str, Any], folder: RunFolder | None, resume: bool
) -> Plan:
    """Options that a resumed run leaves out keep their values, unless they name code to load."""
    given = dict(options)
    earlier = folder.read_description() if folder else None
    if folder and earlier and not resume:
        raise SettingError(
            f"{folder.path} already holds a run; continue it with --resume, "
            "or choose another --run-dir"
        )
    if folder and not earlier:
        folder.check_vacant(resume)
    method = _method_asked(given.pop("method", None), given.pop("tune", None))
    if method is None and earlier:
        method = (
            earlier.method if earlier.method in METHODS[command] else next(iter(METHODS[command]))
        )
    if method is not None and method not in METHODS[command]:
        owners = [f"use `wyb {other}`" for other in METHODS if method in METHODS[other]]
        remedy = owners[0] if owners else choices(method, METHODS[command])
        raise SettingError(f"{command} has no method {method!r}: {remedy}")
    if folder and earlier:
        _refuse_changes(folder, {"method": earlier.method}, {"method": method})

    game, features, init = (given.pop(name, None) for name in ("game", "features", "init"))
    if folder and earlier and (feature_set := read_features(features)[0]):
        sets = [each for each in earlier.features.split("+")[:2] if each.isidentifier()]
        if feature_set != AUTO or AUTO not in sets:
            named = "+".join([earlier.features.partition("+")[0], *{AUTO} & set(sets[1:])])
            _refuse_changes(folder, {"features": named}, {"features": feature_set})
    if game is None and given.get("records"):
        game = read_games(given["records"][0]).game
    origin = init or (folder.start if folder and earlier else None)
    if "size" in given:
        game = game or (game_of(origin, None, features) if origin else "wyb")
        game = load_game(game, size=given.pop("size"))
    asked = given.pop("model", None)
    if folder and earlier:
        stored = earlier.settings.get("model")
        _refuse_changes(folder, {"model": stored or asked}, {"model": asked or stored})
        asked = asked or stored
    start, model = starting_weights(game, features, origin, asked, command != "evolve")
    if folder and earlier and init and start.inputs.layout:
        with suppress(WeightsError):  # a change to the features is refused below
            begun = load_weights(folder.start, start.game, start.features).inputs
            start, _ = starting_weights(game, features, init, asked, command != "evolve", begun)
    method, learner = _learner(command, method, start, asked)
    if "model" in {each.name for each in fields(learner.Settings)}:
        given["model"] = model
    specs, records = given.pop("opponents", ()), tuple(map(str, given.pop("records", ())))
    device, referee = given.pop("device", None), given.pop("referee", None)
    if folder and earlier:
        defaults = _stored_settings(folder, earlier, learner.Settings)
    else:
        defaults = {} if method == "replay" else _game_defaults(command, start, given)
    settings = _settings(learner.Settings, method, start.game, defaults, given)
    if method != "search":
        free = free_weights(start, settings.freeze)
        if given.get("model") != "network":
            check_something_is_free(start, free)
    opponents = tuple(
        make_opponent(spec, start.game, settings.limit, features, referee, SearchSettings.search)
        for spec in specs
    )
    # A rate that the user gives is used as it is, and a resumed run keeps the steps that it had.
    paceable = list(trained_weights(start)) if method in ("tdleaf", "treestrap") else []
    paced = [rate for rate in paceable if rate not in given]
    if folder and earlier:
        paced = [rate for rate in paceable if rate in earlier.paced_rates]
        _refuse_changes(folder, {}, {rate: given.get(rate) for rate in paced})
    materials = Materials(start, opponents, records, device, paced_rates=tuple(paced))
    warn_of_unused(command, options, materials)

    sources, code = _sources(materials), code_of(start.game, opponents, "opponent")
    if features_code := start.inputs.code():
        code["the features"] = dict(features_code)
    if folder and earlier:
        before = _with_limit(method, earlier.settings) | _respelled(earlier, sources, start.game)
        _refuse_changes(folder, before, _with_limit(method, asdict(settings)) | sources)
        if changes := edits(earlier.code, code):
            raise SettingError(
                f"cannot resume {folder.path}: {'; '.join(changes)}. Undo the edit, "
                f"or start a new run with --init {folder.latest}"
            )
        materials = replace(materials, calibration=_stored_calibration(folder, earlier, start))
    description = run_folder.Run(
        method=method,
        command="",  # see command_lines.py
        settings=asdict(settings),
        game=start.game.name,
        options=dict(start.game.options),
        features=start.features,
        sources=sources,
        code=code,
        paced_rates=paced,
        status="running",
        untested_out=earlier.untested_out if earlier else None,
    )
    return Plan(method, learner, settings, materials, description)


def _method_asked(method: str | None, tune: str | None) -> str | None:
    if tune not in (None, *_TUNED):
        raise SettingError(f"cannot tune {tune!r}: {choices(str(tune), _TUNED)}")
    if tune == "search" and method not in (None, "spsa", "search"):
        raise SettingError(f"--tune search always uses SPSA; leave out --method {method}")
    return "search" if tune == "search" else method


def _stored_settings(
    folder: RunFolder, earlier: run_folder.Run, kind: type[RunSettings]
) -> dict[str, Any]:
    """Checked by themselves, so that a bad one is not blamed on the command line."""
    try:
        text = json.dumps(earlier.settings, ensure_ascii=False).encode(errors="replace")
        TypeAdapter(kind).validate_json(text, strict=True)
    except ValidationError as error:
        raise folder.damaged(folder.description, run_folder.first_fault(error)) from None
    return earlier.settings


def _stored_calibration(
    folder: RunFolder, earlier: run_folder.Run, start: Weights
) -> run_folder.Calibration:
    if earlier.calibration and len(earlier.calibration.spreads) == len(start.inputs.names):
        return earlier.calibration
    raise folder.damaged(folder.description)


def _learner(
    command: str, method: str | None, start: Weights, model: str | None
) -> tuple[str, type[Learner]]:
    has_layout = start.inputs.layout is not None
    method = method or (
        "replay" if has_layout and command == "train" else next(iter(METHODS[command]))
    )
    room = "_evolution" if command == "evolve" else "_gradient"
    module, name = f"{room}.{method}", METHODS[command][method]
    if method == "fit" and has_layout:
        module, name = "_gradient.fit_network", "NetworkFit"
    elif method == "replay" and not has_layout:
        raise SettingError("replay is for --features auto or --model network; give one of them")
    elif method != "replay" and model == "network" and not start.model.network:
        raise SettingError(f"{method} cannot learn a network; use `wyb train` with no --method")
    return method, getattr(importlib.import_module(f"learning.{module}"), name)


def _game_defaults(command: str, start: Weights, given: dict[str, Any]) -> dict[str, Any]:
    """A game's advice on training. A budget or limit that the user gives replaces the game's."""
    advice = dict(start.game.spec.training()) if command == "train" else {}
    overridden = {name for group in (_BUDGETS, _LIMITS) if group & set(given) for name in group}
    return {name: value for name, value in advice.items() if name not in overridden}


def _settings(
    kind: type[RunSettings],
    method: str,
    game: Game,
    defaults: dict[str, Any],
    given: dict[str, Any],
) -> RunSettings:
    known = {field.name for field in fields(kind)}
    for name in given.keys() - known:
        if name in ("option", *game.options):
            raise SettingError("a game's options go to load_game: game=wyb.load_game(GAME, NAME=N)")
        raise SettingError(f"{method} has no use for {flag_of(name)}")
    values = {name: value for name, value in defaults.items() if name in known} | given
    if _LIMITS & set(given):
        values |= dict.fromkeys(_LIMITS - set(given))
    if "freeze" in given:
        patterns = [given["freeze"]] if isinstance(given["freeze"], str) else given["freeze"]
        values["freeze"] = [part.strip() for pattern in patterns for part in pattern.split(",")]
    plain = {
        name: value.item() if hasattr(value, "item") else value for name, value in values.items()
    }
    switches = {field.name for field in fields(kind) if field.type is bool} & plain.keys()
    plain.update({name: bool(plain[name]) for name in switches})  # run.json is read strictly
    return kind(**plain)


def _with_limit(method: str, settings: dict[str, Any]) -> dict[str, Any]:
    """To spell out the default limit changes nothing, except that replay's varies."""
    unset = method != "replay" and all(settings.get(name) is None for name in _LIMITS)
    usual = TuningSettings() if method == "search" else RunSettings()
    return settings | usual.limit.given if unset else settings


def _sources(materials: Materials) -> dict[str, str]:
    """The materials, described so that a change to any of them shows."""
    start, game = materials.start, materials.start.game
    edited = f" ({game.source.digest})" if game.source.digest else ""
    added = (feature.file for feature in start.inputs.added)
    files = dict.fromkeys(f"{Path(each.path).name} ({digest_of(each.source)})" for each in added)
    return {
        "game": " ".join([game.name + edited, *(f"{k}={v}" for k, v in game.options.items())]),
        "features": "+".join([start.inputs.name, *files]),
        "init": f"weights {_digest(start)}",
        "opponent": ", ".join(map(_describe_opponent, materials.opponents)),
        "records": ", ".join(_describe_record(path, game) for path in materials.records),
    }


def _respelled(earlier: run_folder.Run, sources: dict[str, str], game: Game) -> dict[str, str]:
    """The stored sources, as they would read had their files been named as they are now."""
    stored = dict(earlier.sources)
    if game.is_called(earlier.game):
        stored["game"] = game.name + stored.get("game", "").removeprefix(earlier.game)
    before, now = (_FILE_DIGEST.findall(each.get("features", "")) for each in (stored, sources))
    if (
        before == now
        and earlier.features.partition("+")[0] == sources["features"].partition("+")[0]
    ):
        stored["features"] = sources["features"]
    return stored


def _digest(weights: Weights) -> str:
    return hashlib.sha256(weights.model.numbers).hexdigest()[:12]


def _describe_opponent(agent: Agent) -> str:
    """Its weights, book, settings and source all count, as they do in a match's record."""
    return f"{agent.name} ({digest_of(repr(describe(agent)).encode())})"


def _describe_record(path: str, game: Game) -> str:
    """White space is left out, so that saving a record again with other line ends is no change."""
    read_games(path, game)  # refuses another kind of file before reading it all
    digest = hashlib.sha256()
    try:
        with Path(path).open("rb") as file:
            while block := file.read(2**20):
                digest.update(block.translate(None, _BLANK))
        return f"{Path(path).name} ({digest.hexdigest()[:12]})"
    except OSError as cause:
        raise SettingError(unreadable(path, cause)) from None


def _refuse_changes(folder: RunFolder, before: dict[str, Any], now: dict[str, Any]) -> None:
    def shown(value: Any) -> str:
        return "unset" if value in (None, "", []) else str(value)

    changes = [
        f"{flag_of(name)} was {shown(before.get(name))} and is now {shown(value)}"
        for name, value in now.items()
        if before.get(name) != value
    ]
    if changes:
        raise SettingError(
            f"cannot resume {folder.path} with other settings: {'; '.join(changes)}. Repeat them, "
            f"or start a new run with --init {folder.latest}"
        )


def flag_of(name: str) -> str:
    return {"trace_decay": "--lambda", "records": "RECORDS"}.get(
        name, "--" + name.replace("_", "-")
    )

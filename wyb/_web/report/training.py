"""The report on a run of train, evolve or fit."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wyb._arena import run_folder
from wyb._arena.run_folder import FINAL, LATEST, SELVES, START, Point, Rated, Run
from wyb._base.errors import UserCodeError, WeightsError
from wyb._eval.comparison import Change
from wyb._eval.meanings import feature_of, meaning, prefix_meaning
from wyb._eval.weights import Weights, load_weights
from wyb._rules.game_loader import SHIPPED
from wyb._web.display.pages import render
from wyb._web.report import plots
from wyb._web.report.heat_maps import drawn, heat_maps
from wyb._web.report.influence import influences
from wyb._web.report.paths import Paths
from wyb._web.report.verdict import training_verdict

MAX_PANELS = 120
_MOST_RIVALS = 14
_MOST_PHASES = 12  # beyond this, the lines of a panel cannot be told apart
_FEWEST_SECONDS, _MOST_SECONDS = 1.5, 30  # for the matches of influence
_EVOLUTIONS = ("cmaes", "spsa", "duel", "search")  # their "loss" says nothing of learning
_TIMED = ("time", "move_time", "clock")
_INEXACT = "It has a limit in seconds, so the weights will not be quite the same."


def training_report(folder: Path, features: str | None = None, game: str | None = None) -> str:
    stored, paths = Run.read(folder), Paths()
    run = paths.stored(stored, stored.directory)
    points = [paths.stored(each, run.directory) for each in run_folder.read_points(folder)]
    before: Mapping[str, float | None]
    after: Mapping[str, float | None]
    before, after = (points[0].weights, points[-1].weights) if points else ({}, {})
    notices, latest = [], None
    try:
        start = load_weights(folder / START, game, features)
        newest = folder / (FINAL if run.status == "finished" else LATEST)
        latest = load_weights(newest, game, features) if newest.exists() else None
    except WeightsError as error:
        # A folder never loads a user's code by itself.
        cause = paths.text(str(error), str(Path.cwd()))
        remedy = cause if game or run.game in SHIPPED else "Give `wyb report` your --game FILE.py."
        notices.append(f"Influence, meanings and heat maps need the run's weights. {remedy}")
    if latest:
        was_tuned = run.method == "search"
        before, after = (w.numbers if was_tuned else w.values for w in (start, latest))
    spent = _spent(folder, run, points)
    seconds = min(max(spent[1] / 4, _FEWEST_SECONDS), _MOST_SECONDS)
    influence = influences(latest, seconds) if latest else {}
    places = {feature: place for place, feature in enumerate(influence)}
    names = sorted(after, key=lambda name: places.get(feature_of(name), len(places)))
    phases, panels = _panels(names if len(points) > 1 else [], list(after))
    if len(panels) > MAX_PANELS:
        notices.append(f"Paths are drawn for the first {MAX_PANELS} features.")
    has_loss = run.method not in _EVOLUTIONS and any(point.loss is not None for point in points)
    can_resume = run.status not in ("finished", "diverged")
    image = plots.data_url
    return render(
        "training_report.html",
        name=folder.resolve().name,
        run=run,
        verdict=training_verdict(run, points),
        command=paths.command(run.command, run.directory),
        resume=can_resume and paths.command(run.resume, run.directory, folder),
        caveats=[_INEXACT] if any(map(run.settings.get, _TIMED)) else [],
        settings=run.settings,
        spent=spent,
        notices=notices,
        matches=run.results,
        remarks=(),
        **_curves(points),
        loss=has_loss and image(plots.loss_curve(points)),
        influence=influence,
        **_meanings(latest, [*influence, *names], phases),
        **_heat_maps(latest, notices),
        legend={phase: image(plots.legend_line(at)) for at, phase in enumerate(phases) if phase},
        paths={
            name: image(plots.weight_paths(points, panels[name])) for name in [*panels][:MAX_PANELS]
        },
        changes={name: _change(before.get(name), after[name]) for name in names},
    )


def _spent(folder: Path, run: Run, points: Sequence[Point]) -> tuple[int, float]:
    """Games and seconds. The curves gain a point only at each fiftieth of the budget."""
    records = run, points[-1] if points else None, run_folder.read_progress(folder)
    return max((each.games, each.seconds) for each in records if each)


def _curves(points: Sequence[Point]) -> dict[str, Any]:
    rivals: dict[str, dict[int, Rated]] = defaultdict(dict)
    for point in points:
        for name, rated in point.ratings.items():
            rivals[name][point.games] = rated
    rivals["the start"].pop(0, None)  # which is no measurement
    sums = rivals.pop(SELVES, None)
    played = [name for name in rivals if any(rivals[name])][:_MOST_RIVALS]
    figures = {name: plots.score_curve(points, rivals[name], name) for name in played}
    return {
        "scores": {name: plots.data_url(figure) for name, figure in figures.items()},
        "gains": sums and plots.data_url(plots.gain_curve(points, sums, SELVES)),
    }


def _meanings(
    weights: Weights | None, names: Sequence[str], phases: Sequence[str]
) -> dict[str, Mapping[str, str]]:
    if weights is None:
        return {"meanings": {}, "phase_meanings": {}}
    inputs = weights.inputs
    return {
        "meanings": {name: meaning(inputs, name) for name in names},
        "phase_meanings": {phase: prefix_meaning(inputs, phase) for phase in phases},
    }


def _heat_maps(weights: Weights | None, notices: list[str]) -> dict[str, Any]:
    try:
        unit, maps = drawn(weights.game, heat_maps(weights.model)) if weights else (1, [])
    except UserCodeError:
        unit, maps = 1, []
        notices.append("There are no heat maps: the game's code fails when a piece is added.")
    else:
        is_wanted = weights and weights.game.spec.board() and not maps
        notices += ["There are no heat maps: no piece has a steady worth."] * bool(is_wanted)
    images = [(title, plots.svg_url(svg.encode()), top) for title, svg, top in maps]
    return {"heat_maps": images, "heat_unit": unit}


def _change(before: float | None, after: float | None) -> Change:
    return Change(before, after, (after or 0) - (before or 0))


def _panels(
    names: Sequence[str], in_order_of_play: Sequence[str]
) -> tuple[list[str], dict[str, dict[str, int]]]:
    """The phases, and by feature its weights, each with its place in the list of phases."""
    phase_of = {name: name.removesuffix(feature_of(name))[:-1] for name in in_order_of_play}
    phases = list(dict.fromkeys(phase_of.values()))
    if len(phases) > _MOST_PHASES:
        return [], {name: {name: 0} for name in names}
    panels: dict[str, dict[str, int]] = defaultdict(dict)
    for name in names:
        panels[feature_of(name)][name] = phases.index(phase_of[name])
    return phases, panels

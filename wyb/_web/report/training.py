"""The report on a run of train, evolve or fit."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from wyb._arena.run_folder import FINAL, LATEST, START, Point, Run, read_points
from wyb._display.templating import render
from wyb._errors import WeightsError
from wyb._eval.comparison import Change
from wyb._eval.weights import load_weights
from wyb._usercode.loading import SHIPPED
from wyb._web.report import plots
from wyb._web.report.squares import heat_maps

MAX_PANELS = 120
_MOST_RIVALS = 12
_MOST_PHASES = 12  # beyond this, the lines of a panel cannot be told apart
_UNFINISHED = {
    "running": "This run is still in progress, or was killed. These are its figures so far.",
    "interrupted": "This run was interrupted. Continue it with --resume.",
    "diverged": "This run diverged and was stopped. The weights are its last good ones.",
}


def training_report(folder: Path, features: str | None = None, game: str | None = None) -> str:
    run, points = Run.read(folder), read_points(folder)
    notices = [_UNFINISHED[run.status]] if run.status in _UNFINISHED else []
    before, after = (points[0].weights, points[-1].weights) if points else ({}, {})
    maps = []
    try:
        start = load_weights(folder / START, game, features)
        newest = FINAL if run.status == "finished" else LATEST
        saved = (folder / newest).exists()
        latest = load_weights(folder / newest, game, features) if saved else None
    except WeightsError as error:
        if game or run.game in SHIPPED:  # a folder never loads a user's game by itself
            notices.append(f"The weights below come from the curves, with no heat maps. {error}")
    else:
        if latest:
            before, after = dict(start.numbers), dict(latest.numbers)
            maps = heat_maps(latest) if latest.inputs.tables else []
    changes = _changes(before, after)
    phases, panels = _panels(points)
    if len(panels) > MAX_PANELS:
        notices.append(f"Paths are drawn for the {MAX_PANELS} features that changed most.")
        panels = _most_changed(panels, changes)
    rated = any(point.games and point.elo is not None for point in points)
    has_loss = any(point.loss is not None for point in points)
    image = plots.data_url
    return render(
        "training_report.html",
        name=folder.resolve().name,
        run=run,
        command=run.command,
        settings=run.settings,
        last=points[-1] if points else None,
        notices=notices,
        matches=run.results,
        remarks=(),
        elo=rated and image(plots.elo_curve(points)),
        classic_elo=any(point.classic_elo is not None for point in points)
        and image(plots.elo_curve([point.against_classic() for point in points], "classic")),
        rivals={
            name: image(plots.elo_curve([point.against_rival(name) for point in points], name))
            for name in list({name: 0 for point in points for name in point.against})[:_MOST_RIVALS]
        },
        has_bounds=any(each.elo is not None and each.elo_error is None for each in points),
        loss=has_loss and image(plots.loss_curve(points)),
        heat_maps={each.picture.stage: image(plots.heat_map(each)) for each in maps},
        legend={phase: image(plots.legend_line(at)) for at, phase in enumerate(phases) if phase},
        paths={name: image(plots.weight_paths(points, lines)) for name, lines in panels.items()},
        changes=changes,
    )


def _changes(
    before: Mapping[str, float | None], after: Mapping[str, float | None]
) -> dict[str, Change]:
    changes = {
        name: Change(before.get(name), value, (value or 0) - (before.get(name) or 0))
        for name, value in after.items()
    }
    return dict(sorted(changes.items(), key=lambda item: -abs(item[1].change)))


Panels = dict[str, dict[str, int]]
"""By feature: its weights, each with its place in the list of phases."""


def _panels(points: list[Point]) -> tuple[list[str], Panels]:
    """`placing.pieces` and `wide.pieces` share the panel `pieces`."""
    names = points[-1].weights if len(points) > 1 else {}
    parts = {name: name.rpartition(".")[::2] for name in names}
    phases = list(dict.fromkeys(phase for phase, _ in parts.values()))
    if len(phases) > _MOST_PHASES:
        return [], {name: {name: 0} for name in names}
    panels: Panels = defaultdict(dict)
    for name, (phase, feature) in parts.items():
        panels[feature][name] = phases.index(phase)
    return phases, panels


def _most_changed(panels: Panels, changes: dict[str, Change]) -> Panels:
    def largest_change(feature: str) -> float:
        return max(abs(changes[name].change) if name in changes else 0 for name in panels[feature])

    return {each: panels[each] for each in sorted(panels, key=largest_change)[::-1][:MAX_PANELS]}

"""The figures of a report."""

import base64
import io
import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from wyb._arena.run_folder import Point, Rated
from wyb._arena.standings import Standing
from wyb._base.elo import score_of

_BLUE, _RED, _GREY, _FAINT = "#1f6fd0", "#b3261e", "#6a6357", "#ece7db"
# Lines differ in their dashes as well as in colour.
_COLOURS = (_BLUE, "#c2662d", "#0a7a45", "#8a4fb5", "#23201c", "#c2457f")
_DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (8, 2)))
_LARGEST_PLOTTED = 1e100  # a run that diverged can hold numbers that overflow an axis
_ELO_TICKS = (-400, -200, -100, 0, 100, 200, 400)
# Text stays text, and the same run gives the same file.
_SVG: Any = {"svg.fonttype": "none", "svg.hashsalt": "wyb"}


def data_url(figure: Figure) -> str:
    image = io.BytesIO()
    with matplotlib.rc_context(_SVG), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has more fonts
        figure.savefig(
            image, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Type", "Format"))
        )
    return svg_url(image.getvalue())


def svg_url(image: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(image).decode()


def elo_ends(rated: Rated) -> tuple[float, float]:
    """An end that is open is infinite."""
    low, high = rated.elo_interval
    return -math.inf if low is None else low, math.inf if high is None else high


def score_curve(points: Sequence[Point], ratings: Mapping[int, Rated], rival: str) -> Figure:
    """`ratings` go by games. A sweep has no Elo, but it has a score, so that is what is drawn.

    Nothing joins the ratings, since nothing was measured between them.
    """
    figure, axes = _curve_axes(points, f"Score against {rival}")
    games, scores = np.array([*ratings]), _plottable([each.score for each in ratings.values()])
    low, high = np.vectorize(score_of)([elo_ends(each) for each in ratings.values()]).T
    axes.axhspan(-1, 0.5, color=_RED, alpha=0.05, linewidth=0)
    axes.axhline(0.5, color=_GREY, linewidth=0.8)
    axes.vlines(games, low, high, color=_BLUE, linewidth=2, alpha=0.45)
    axes.plot(games, scores, "o", color=_BLUE, markersize=5)
    axes.plot(games[high < 0.5], scores[high < 0.5], "v", color=_RED, markersize=8)
    axes.set_ylim(-0.03, 1.03)
    axes.set_yticks(np.linspace(0, 1, 5), [f"{share}%" for share in range(0, 101, 25)])
    elo = axes.secondary_yaxis("right", ylabel="Elo")
    elo.set_yticks([*map(score_of, _ELO_TICKS)], [f"{at:+}" if at else "0" for at in _ELO_TICKS])
    elo.tick_params(labelsize=8, length=0, labelcolor=_GREY)
    elo.spines[:].set_visible(False)
    return figure


def gain_curve(points: Sequence[Point], sums: Mapping[int, Rated], rival: str) -> Figure:
    """Gains that have been added up are no match's score, so they stay in Elo."""
    figure, axes = _curve_axes(points, f"Elo against {rival}")
    axes.axhline(0, color=_GREY, linewidth=0.8)
    _draw_intervals(axes, [*sums], [*sums.values()], upright=True)
    return figure


def _draw_intervals(
    axes: Axes, places: Sequence[int], ratings: Sequence[Rated], upright: bool
) -> None:
    """A bound gets no dot, but a line from its end to an arrow at the edge of the plot."""
    ends = np.array([elo_ends(each) for each in ratings])
    known = _plottable([0, *ends.flat])
    margin = 0.15 * (np.nanmax(known) - np.nanmin(known)) or 100
    edges = np.nanmin(known) - margin, np.nanmax(known) + margin

    def draw(place: int, values: Sequence[float], style: str) -> None:
        across = [place] * len(values)
        x, y = (across, values) if upright else (values, across)
        axes.plot(x, y, style, color=_BLUE, linewidth=1, markersize=5)

    for place, rated, (low, high) in zip(places, ratings, ends, strict=True):
        draw(place, np.clip([low, high], *edges).tolist(), ":" if rated.is_bound else "-")
        if not rated.is_bound:
            draw(place, _plottable([rated.elo]).tolist(), "o")
        for end, edge, arrow in zip((low, high), edges, "v^" if upright else "<>", strict=True):
            if np.isinf(end):
                draw(place, [edge], arrow)


def loss_curve(points: Sequence[Point]) -> Figure:
    figure, axes = _curve_axes(points, "Loss")
    measured = [point for point in points if point.loss is not None]
    losses = _plottable([point.loss for point in measured])
    axes.plot([point.games for point in measured], losses, ".-", color=_COLOURS[1], markersize=4)
    return figure


def weight_paths(points: Sequence[Point], styles: Mapping[str, int]) -> Figure:
    """`styles` gives each weight of the panel its place in the legend."""
    figure = Figure(figsize=(2.2, 1.35))
    axes = _plain(figure.add_axes((0.24, 0.16, 0.7, 0.76)), font_size=8, ticks=3)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter("{x:.3g}")
    axes.axhline(0, color=_GREY, linewidth=0.6)
    for name, style in styles.items():
        values = _plottable([point.weights.get(name) for point in points])
        axes.plot([point.games for point in points], values, **_line_style(style))
    return figure


def legend_line(style: int) -> Figure:
    figure = Figure(figsize=(0.36, 0.1))
    figure.add_artist(Line2D([0, 1], [0.5, 0.5], **_line_style(style)))
    return figure


def rating_list(ratings: Sequence[Standing]) -> Figure:
    figure = Figure(figsize=(8, 0.8 + 0.3 * len(ratings)), layout="constrained")
    axes = _plain(figure.add_subplot(xlabel="Elo"), font_size=10, ticks=8)
    rated = {at: _as_rated(each) for at, each in enumerate(ratings) if each.elo is not None}
    _draw_intervals(axes, [*rated], [*rated.values()], upright=False)
    names = (each.name if len(each.name) <= 32 else f"…{each.name[-31:]}" for each in ratings)
    axes.set_yticks(range(len(ratings)), list(map(_as_text, names)))
    axes.set_ylim(len(ratings) - 0.5, -0.5)
    return figure


def _as_rated(rating: Standing) -> Rated:
    elo, error = rating.elo, rating.elo_error
    if rating.bound:
        return Rated(elo=elo, elo_interval=(elo, None) if "least" in rating.bound else (None, elo))
    ends = (elo, elo) if error is None else rating.elo_interval  # the anchor has no error
    return Rated(elo=elo, elo_error=error or 0.0, elo_interval=ends)


def _as_text(text: str) -> str:
    """Matplotlib reads what stands between dollar signs as a formula."""
    return "".join(filter(str.isprintable, text)).replace("$", r"\$")


def _curve_axes(points: Sequence[Point], label: str) -> tuple[Figure, Axes]:
    """Games run along the bottom, and the seconds that they took along the top."""
    figure = Figure(figsize=(5.4, 3.4), layout="constrained")
    axes = _plain(figure.add_subplot(xlabel="Games", ylabel=_as_text(label)), font_size=9, ticks=6)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    games, seconds = [point.games for point in points], _plottable([p.seconds for p in points])
    axes.set_xlim(-0.02 * max(games[-1], 1), 1.02 * max(games[-1], 1))
    if seconds[-1] > 0:
        marks = [at for at in MaxNLocator(5).tick_values(0, seconds[-1]) if 0 < at <= seconds[-1]]
        clock = axes.secondary_xaxis("top")
        clock.set_xticks(np.interp(marks, seconds, games), [f"{mark:,g} s" for mark in marks])
        clock.tick_params(labelsize=8, colors=_GREY)
        clock.spines[:].set_visible(False)
    return figure, axes


def _plain(axes: Axes, font_size: int, ticks: int) -> Axes:
    axes.spines[:].set_visible(False)
    axes.grid(color=_FAINT)
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=font_size, length=0, labelcolor=_GREY)
    axes.locator_params(nbins=ticks)
    return axes


def _line_style(style: int) -> dict[str, Any]:
    colour, dashes = _COLOURS[style % len(_COLOURS)], _DASHES[style % len(_DASHES)]
    return {"color": colour, "linestyle": dashes, "linewidth": 1.3}


def _plottable(values: Sequence[float | None]) -> np.ndarray:
    """NaN, which leaves a gap, for whatever is missing or cannot be drawn."""
    numbers = np.array(values, float)
    return np.where(np.abs(numbers) < _LARGEST_PLOTTED, numbers, np.nan)

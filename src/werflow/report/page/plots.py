"""How each figure is drawn. Colour is never the only signal: markers, dashes, hatching or labels repeat it."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import LogLocator, NullLocator

from werflow.diagnosis.findings import CAUSES
from werflow.diagnosis.record import Diagnosis
from werflow.report.diagnosis_tables import cause_points
from werflow.report.formats import printable
from werflow.report.latency_tables import load_series
from werflow.report.page.wording import PERCENTILES
from werflow.report.verdict import answer, span
from werflow.report.wer_tables import distinct
from werflow.scoring.measures.wer import SESSION_MEAN
from werflow.statistics.results import CellResult, Summary

# Okabe and Ito's colours, which people with a colour vision deficiency can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"]
MARKERS = "os^Dv<>PX*hp"
DASHES = ["-", "--", ":", "-."]
CAUSE_STYLES = {
    "uncovered": ("#56b4e9", "\\\\\\\\"),
    "dropped": ("#d55e00", "////"),
    "repetition": ("#cc79a7", "xxx"),
    "invented": ("#e69f00", "..."),
    "cut": ("#009e73", "|||"),
    "replace": ("#4c5866", ""),
    "delete": ("#98a2ae", ""),
    "insert": ("#d9dde3", ""),
}
HEAT = LinearSegmentedColormap.from_list("heat", ["#f7fbf9", "#fdf0cf", "#f9c590", "#ec8f72"])
SIGNS = {"best": "★", "as_good": "≈", "undecided": "?"}
LEGEND = "★ best, ≈ as good, ? too little data"
ROW = 0.24
"""Inches."""


def heat_colours(values: Sequence[float]) -> Callable[[float], str]:
    """A log scale, so that one disaster does not make all else look alike. It spans a factor of two at least."""
    lowest = np.log1p(min(values))
    reach = max(np.log1p(max(values)) - lowest, np.log(2))
    return lambda value: to_hex(HEAT((np.log1p(value) - lowest) / reach))


def heat_map(summary: Summary) -> Figure:
    models, segmentations = distinct(summary, "model"), distinct(summary, "segmentation")
    figure, axes = _canvas(1.15 * len(segmentations), 0.55 * len(models))
    colour = heat_colours([cell.wer_session_mean for cell in summary.cells])
    for cell in summary.cells:
        x, y = segmentations.index(cell.segmentation), models.index(cell.model)
        axes.add_artist(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=colour(cell.wer_session_mean), edgecolor="white"))
        axes.text(x, y, _signed(cell, f"{cell.wer_session_mean:.1f}"), ha="center", va="baseline", fontsize=11)
        axes.text(x, y + 0.3, span(cell.intervals[SESSION_MEAN]), ha="center", va="baseline", fontsize=7.5)
    axes.set_xticks(range(len(segmentations)), _labels([name or "as given" for name in segmentations]))
    axes.set_xlim(-0.5, len(segmentations) - 0.5)
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.set_xlabel(f"WER (%), mean of sessions\n{LEGEND}")
    axes.set_frame_on(False)
    _name_rows(axes, models)
    return figure


def intervals(summary: Summary) -> Figure:
    cells = sorted(summary.cells, key=lambda cell: cell.wer_session_mean)
    figure, axes = _canvas(4.6, ROW * (len(cells) + 1))
    values = [cell.wer_session_mean for cell in cells]
    limits = np.array([cell.intervals[SESSION_MEAN] or [cell.wer_session_mean] * 2 for cell in cells])
    axes.hlines(range(len(cells)), limits[:, 0], limits[:, 1], color=COLOURS[0])
    axes.plot(values, range(len(cells)), "o", color=COLOURS[0], markersize=5, clip_on=False)
    # One runaway session can stretch an interval until all the others are dots.
    axes.set_xlim(0, max(1.0, min(1.05 * limits.max(), 2 * max(values))))
    axes.set_xlabel(f"WER (%), mean of sessions, with 95% interval\n{LEGEND}")
    axes.grid(axis="x")
    _name_rows(axes, [_signed(cell, cell.cell) for cell in cells])
    return figure


def causes(summary: Summary, diagnoses: list[Diagnosis]) -> Figure:
    figure, axes = _canvas(5.2, (1.25 if len(diagnoses) <= 20 else 0.8) * ROW * (len(diagnoses) + 0.5))
    points = [cause_points(summary, diagnosis) for diagnosis in diagnoses]
    left = np.zeros(len(points))
    legend: dict[str, Artist] = {}
    for cause in [*list(CAUSES)[-3:], *list(CAUSES)[:-3]]:
        widths = np.array([cell[cause] for cell in points])
        style: Any = {"facecolor": CAUSE_STYLES[cause][0], "hatch": CAUSE_STYLES[cause][1], "edgecolor": "white"}
        if (rows := np.flatnonzero(widths)).size:
            axes.barh(rows, widths[rows], left=left[rows], height=0.74, linewidth=0.5, **style)
            legend[CAUSES[cause]] = Patch(**style)
        left += widths
    for row, cell in enumerate(summary.cells):
        axes.annotate(f"{cell.wer_pooled:.1f}", (left[row], row), (4, 0), textcoords="offset points", va="center")
    axes.set_xlim(0, 1.1 * max(left.max(), 1))
    axes.set_xlabel("Points of pooled WER")
    axes.grid(axis="x")
    _name_rows(axes, [cell.cell for cell in summary.cells])
    axes.legend(legend.values(), legend, loc="upper left", bbox_to_anchor=(1.01, 1), handleheight=1.4)
    return figure


def group_gap(summary: Summary) -> Figure:
    field = printable(summary.group_by or "")
    points = {
        c.cell: (c.wer_group_mean, c.group_gap.gap)
        for c in summary.cells
        if c.group_gap and c.wer_group_mean is not None
    }
    figure, axes = _scatter(summary, points)
    axes.set(xlabel=f"WER (%), mean over {field}", ylabel=f"Worst minus best {field} (points)")
    axes.set_ylim(bottom=0)
    return figure


def speed(summary: Summary) -> Figure:
    points = {cell.cell: (cell.rtfx, cell.wer_session_mean) for cell in summary.cells if cell.rtfx}
    figure, axes = _scatter(summary, points)
    axes.set(xscale="log", xlabel="Speed (seconds of segment audio a second)", ylabel="WER (%), mean of sessions")
    axes.set_xlim(min(points.values())[0] / 1.6, max(points.values())[0] * 1.6)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_ylim(bottom=0)
    return figure


def cost(summary: Summary) -> Figure:
    figure, axes = _scatter(
        summary, {c.cell: (c.price, c.wer_session_mean) for c in summary.cells if c.price is not None}
    )
    for cell in summary.cells:
        if cell.price is not None and (interval := cell.intervals[SESSION_MEAN]):
            axes.vlines(cell.price, interval[0], interval[1], color="#98a2ae", zorder=1)
    axes.set(xlabel="Cost of an hour of audio", ylabel="WER (%), mean of sessions")
    axes.set_xlim(0, 1.05 * axes.get_xlim()[1])
    axes.set_ylim(0, min(axes.get_ylim()[1], 2 * max(1.0, *(cell.wer_session_mean for cell in summary.cells))))
    return figure


def latency(summary: Summary) -> Figure:
    figure, axes = _canvas(4.6, 2.6)
    lines: dict[str, Artist] = {}
    timed = [(cell.cell, cell.latency.quantiles) for cell in summary.cells if cell.latency]
    for (name, quantiles), colour, dashes in zip(timed, cycle(COLOURS), cycle(DASHES)):
        (lines[name],) = axes.plot(quantiles, np.linspace(0, 100, len(quantiles)), dashes, color=colour)
    axes.set(xlabel="Delay of a word (s)", ylabel="Words that had appeared (%)", ylim=(0, 101))
    return _finish(figure, axes, lines)


def load(summary: Summary) -> Figure:
    figure, axes = _canvas(4.6, 2.6)
    lines: dict[str, Artist] = {}
    for (model, cells), colour, marker in zip(load_series(summary).items(), cycle(COLOURS), cycle(MARKERS)):
        timed = [(load.mean, cell.latency) for load, cell in cells if cell.latency]
        for quantile, dashes in zip(("p99", "p90", "p50"), DASHES, strict=False):
            loads, seconds = [mean for mean, _ in timed], [getattr(latency, quantile) for _, latency in timed]
            (lines[f"{model}, {PERCENTILES[quantile]}"],) = axes.plot(
                loads, seconds, dashes, color=colour, marker=marker
            )
    lines["the limit for 99 in 100"] = axes.axhline(summary.latency_bound, color="#57606a", linewidth=0.8)
    axes.set(xlabel="Streams at once (mean reached)", ylabel="Delay of a word (s)")
    return _finish(figure, axes, lines)


def _scatter(summary: Summary, places: dict[str, tuple[float, float]]) -> tuple[Figure, Axes]:
    """A marker for each model, and a number beside it for each segmentation."""
    cells = [cell for cell in summary.cells if cell.cell in places]
    figure, axes = _canvas(4.6, 2.8) if len(cells) <= 20 else _canvas(6.5, 4.2)
    segmentations = [name for name in distinct(summary, "segmentation") if name]
    legend: dict[str, Artist] = {}
    for model, colour, marker in zip(distinct(summary, "model"), cycle(COLOURS), cycle(MARKERS)):
        if points := [places[cell.cell] for cell in cells if cell.model == model]:
            (legend[model],) = axes.plot(
                *zip(*points, strict=True), marker, color=colour, markersize=6.5, clip_on=False
            )
    if len(segmentations) > 1:
        for cell in (cell for cell in cells if cell.segmentation):
            number = str(segmentations.index(cell.segmentation) + 1)
            axes.annotate(number, places[cell.cell], (5, 3), textcoords="offset points", fontsize=8)
        legend |= {f"{number}  {name}": Patch(visible=False) for number, name in enumerate(segmentations, 1)}
    axes.margins(0.12)
    return _finish(figure, axes, legend), axes


def _canvas(width: float, height: float) -> tuple[Figure, Axes]:
    """The size is that of the axes; labels and legend are added around it when saving."""
    figure = Figure(figsize=(width, height))
    return figure, figure.add_axes((0, 0, 1, 1))


def _finish(figure: Figure, axes: Axes, legend: dict[str, Artist]) -> Figure:
    axes.grid()
    axes.legend(legend.values(), _labels(list(legend)), loc="upper left", bbox_to_anchor=(1.02, 1))
    return figure


def _name_rows(axes: Axes, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), _labels(names))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def _labels(names: list[str]) -> list[str]:
    return [printable(name) for name in names]


def _signed(cell: CellResult, text: str) -> str:
    return f"{SIGNS.get(answer(cell, SESSION_MEAN), '')} {text}".strip()

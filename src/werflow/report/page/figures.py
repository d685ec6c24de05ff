"""The figures: drawn once, written as SVG and PDF for papers, and shown in the page."""

import io
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure

from werflow.core.files import atomic, write_text
from werflow.diagnosis.record import Diagnosis
from werflow.report.formats import printable
from werflow.report.latency_tables import load_series
from werflow.report.page import plots
from werflow.report.page.wording import failure_counts
from werflow.report.wer_tables import distinct
from werflow.statistics.results import Summary

STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#57606a",
    "axes.axisbelow": True,
    "grid.color": "#e3e6ea",
    "legend.frameon": False,
    "hatch.linewidth": 0.6,
    "svg.fonttype": "none",
    "svg.hashsalt": "werflow",
    "pdf.fonttype": 42,
}


class Drawn(NamedTuple):
    svg: str
    width: int
    """In pixels, at which its text matches the page's."""


def draw_figures(summary: Summary, diagnoses: list[Diagnosis], folder: Path | None = None) -> dict[str, Drawn]:
    """They name no session and quote no word. With a folder, they are also written there."""
    drawn = {}
    # The user's own matplotlibrc might ask for LaTeX, which would read names as commands.
    with matplotlib.rc_context(matplotlib.rcParamsDefault | STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for name, figure in _figures(summary, diagnoses):
            if failures := printable(failure_counts(summary)):
                below = figure.get_tightbbox().y0 / figure.get_figheight()
                figure.text(0, below, "\n" + fill(failures, 80), va="top", fontsize=8)
            svg = io.StringIO()
            save = partial(figure.savefig, bbox_inches=figure.get_tightbbox().padded(0.08))
            save(svg, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
            if folder:
                write_text(folder / f"{name}.svg", svg.getvalue())
                with atomic(folder / f"{name}.pdf") as scratch:
                    save(scratch, format="pdf", metadata={"CreationDate": None})
            drawn[name] = Drawn(svg.getvalue(), round(110 * save.keywords["bbox_inches"].width))
    return drawn


def _figures(summary: Summary, diagnoses: list[Diagnosis]) -> Iterator[tuple[str, Figure]]:
    cells = summary.cells
    if distinct(summary, "segmentation") != [None]:
        yield "heat_map", plots.heat_map(summary)
    yield "intervals", plots.intervals(summary)
    yield "causes", plots.causes(summary, diagnoses)
    if cells[0].group_gap:
        yield "group_gap", plots.group_gap(summary)
    if any(cell.rtfx for cell in cells):
        yield "speed", plots.speed(summary)
    if any(cell.price is not None for cell in cells):
        yield "cost", plots.cost(summary)
    if any(cell.latency for cell in cells):
        yield "latency", plots.latency(summary)
    if any(cell.latency for series in load_series(summary).values() for _, cell in series):
        yield "load", plots.load(summary)

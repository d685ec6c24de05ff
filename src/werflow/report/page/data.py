"""What the page's scripts are given, as JSON."""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic_core import to_json

from werflow.report.page.details import KINDS
from werflow.report.page.playable import playable
from werflow.report.page.store import FOLDER, DetailStore, packed
from werflow.report.page.wording import figure_title
from werflow.report.verdict import ranked, span
from werflow.scoring import grouping
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.measures.base import Scale
from werflow.scoring.measures.wer import POOLED, SESSION_MEAN, WER
from werflow.scoring.scores import Scores
from werflow.statistics.describing import by_group
from werflow.statistics.results import Grouped, Summary
from werflow.statistics.sample import Sample

FEW_VALUES = 40
"""A field that differs for every session makes groups only if there are this few."""
SEARCHES = {
    "any": "anywhere",
    "error": "any error",
    "replace": "wrong word",
    "delete": "left out",
    "insert": "added",
    "forgiven": "forgiven",
    "let_through": "let through",
}

Data = dict[str, Any]
Groupings = dict[str, list[Grouped]]
"""By field, and then by cell."""


def stored_groupings(summary: Summary) -> Groupings:
    groupings = {field: [summary.grouped(cell, field) for cell in summary.cells] for field in summary.fields}
    return {field: cells for field, cells in groupings.items() if cells[0].groups}


def other_groupings(evaluation: Evaluation, scores: Scores, summary: Summary) -> Groupings:
    """The WER by each field that nobody asked for, those with fewest groups first."""
    sample = Sample(replace(scores, scales=[WER]), evaluation.settings)
    of_speakers = grouping.speakers_fields(scores.sessions) - {grouping.ROLE, grouping.SPEAKER}
    unasked = sorted({*grouping.fields(scores.sessions), *of_speakers} - {*summary.fields})
    sizes = {f: len((sample.split_for(f) if f in of_speakers else sample).groups_by(f)) for f in unasked}
    most = max(FEW_VALUES, len(scores.sessions) - 1)
    return {
        field: by_group(sample, field) for field in sorted(sizes, key=sizes.__getitem__) if 1 < sizes[field] <= most
    }


def figures_data(summary: Summary, groupings: Groupings) -> Data:
    """For both pages. `choices` has the values that each key of the address may have, with the default first."""
    figures = {s.figure(a): (s, a) for s in summary.measures for a in s.averages if a != "group_mean"}
    figures = {POOLED: figures[POOLED]} | figures
    scales = {figure: scale for figure, (scale, _) in figures.items()}
    return {
        "cells": [cell.cell for cell in summary.cells],
        "figures": {key: [figure_title(summary, s, a), s.higher_is_better] for key, (s, a) in figures.items()},
        "groupings": [packed(to_json(_grouping(cells, scales))) for cells in groupings.values()],
        "choices": {
            "average": summary.averages(),
            "by": list(groupings),
            "measure": list(figures),
            "a": (order := [cell.cell for cell in ranked(summary, SESSION_MEAN)]),
            "b": order[1:] + order[:1],
        },
    }


def _grouping(cells: list[Grouped], scales: dict[str, Scale]) -> Data:
    def estimate(value: float | None, interval: list[float] | None, scale: Scale) -> list[str] | None:
        decimals = 1 if scale.unit == "%" else 2
        return None if value is None else [f"{value:z.{decimals}f}", span(interval, decimals)]

    rows = list(zip(*(cell.groups.values() for cell in cells), strict=True))
    return {
        "groups": [[name, group.sessions, group.too_small] for name, group in cells[0].groups.items()],
        "figures": {
            figure: [[estimate(g.value(figure), g.intervals.get(figure), scale) for g in row] for row in rows]
            for figure, scale in scales.items()
            if any(figure in group.intervals for group in rows[0])
        },
        "gaps": [estimate(gap.gap, gap.interval, WER) for cell in cells if (gap := cell.group_gap)],
    }


def with_sessions(
    data: Data, evaluation: Evaluation, scores: Scores, summary: Summary, store: DetailStore, home: Path
) -> Data:
    sessions, fields = evaluation.sessions, grouping.fields(evaluation.sessions)
    audio, flags, counts = playable(evaluation), _flags(summary), list(scores.counts.values())
    choices = {"session": [session.id for session in sessions], "text": ["raw", "scored"], "kind": list(SEARCHES)}
    return data | {
        "choices": data["choices"] | choices,
        "fields": fields,
        "kinds": KINDS,
        "folder": FOLDER,
        "shelves": {shelf.name: {"items": shelf.pending, "firsts": shelf.firsts} for shelf in store.shelves},
        "sessions": [
            {
                "id": session.id,
                "metadata": [session.metadata.get(field, "") for field in fields],
                "words": counts[0][session.id].ref_words,
                "errors": [cell[session.id].errors for cell in counts],
                "flags": flags[session.id],
                "duration": session.recording and session.recording.duration,
                "audio": _link(audio.get(session.id), home),
            }
            for session in sessions
        ],
    }


def _flags(summary: Summary) -> dict[str, list[tuple[str, int | None]]]:
    """By session, what to know about it, and the cell for which that holds if not for all."""
    flags: dict[str, list[tuple[str, int | None]]] = defaultdict(list)
    for suspect in summary.suspects:
        flags[suspect.session].append((f"Looks broken: {suspect.reason}.", None))
    for index, cell in enumerate(summary.cells):
        for session in cell.failed_sessions or ():
            flags[session].append((f"{cell.cell} failed here, and is scored as empty.", index))
    return flags


def _link(audio: Path | None, home: Path) -> str | None:
    """Relative, so that it survives moving the results together with their cache."""
    return None if audio is None else quote(os.fsencode(os.path.relpath(audio.resolve(), home.resolve())))

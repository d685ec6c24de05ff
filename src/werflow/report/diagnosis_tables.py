"""The tables of the diagnosis."""

from collections.abc import Mapping
from typing import Any

from werflow.diagnosis.findings import CAUSES
from werflow.diagnosis.record import Diagnosis
from werflow.diagnosis.segments import NEAR
from werflow.diagnosis.text import LONG_RUN
from werflow.report.table import Table, Value
from werflow.scoring.counts import percent
from werflow.statistics.results import Summary

_OVERVIEW = {
    "CER (%)": "cer",
    "WER on numbers (%)": "numbers.error_rate",
    "terms missed (%)": "terms.error_rate",
    "loops": "loops.count",
    "words in loops": "loops.words",
    "deletion runs": "deletion_runs.count",
    "words in runs": "deletion_runs.words",
    "empty segments": "empty_segments.count",
    "invented words": "invented.words",
}
_SEGMENTATION = {
    "segments": "segments",
    "mean length (s)": "mean_seconds",
    "speech in segments (%)": "speech_percent",
    "speech not covered (s)": "uncovered_seconds",
    "speech not covered (%)": "uncovered_percent",
    "cuts": "cuts",
    "cuts inside speech": "cuts_in_speech",
    "wrong next to a cut (%)": "error_rate_near_cut",
    "wrong elsewhere (%)": "error_rate_elsewhere",
}


def cause_points(summary: Summary, diagnosis: Diagnosis) -> dict[str, float]:
    """Points of pooled WER, which they add up to."""
    words = summary.cells[0].ref_words
    return {cause: percent(errors, words) or 0.0 for cause, errors in diagnosis.causes.items()}


def diagnosis_tables(summary: Summary, diagnoses: list[Diagnosis]) -> list[Table]:
    tables = [_causes(summary, diagnoses), _overview(diagnoses), _steps(diagnoses), _commonest(diagnoses)]
    if timed := [diagnosis for diagnosis in diagnoses if diagnosis.segmentation]:
        tables.append(_segmentation(summary, timed))
    if diagnoses[0].terms:
        tables.append(_terms(diagnoses))
    return tables


def _rows(diagnoses: list[Diagnosis], paths: Mapping[str, str], prefix: str = "") -> list[list[Value]]:
    def find(value: Any, path: str) -> Any:
        for key in path.split("."):
            value = None if value is None else getattr(value, key)
        return value

    return [[diagnosis.cell, *(find(diagnosis, prefix + path) for path in paths.values())] for diagnosis in diagnoses]


def _causes(summary: Summary, diagnoses: list[Diagnosis]) -> Table:
    rows: list[list[Value]] = []
    for diagnosis in diagnoses:
        unknown = () if diagnosis.segmentation else ("uncovered", "invented", "cut")
        points = cause_points(summary, diagnosis).items()
        rows.append([diagnosis.cell, *(None if cause in unknown and not value else value for cause, value in points)])
    note = "Each error is put down to the first cause that fits it, so a row adds up to the pooled WER."
    return Table("diagnosis_causes", "Points of pooled WER by cause", ["cell", *CAUSES.values()], rows, note)


def _overview(diagnoses: list[Diagnosis]) -> Table:
    paths = {title: path for title, path in _OVERVIEW.items() if diagnoses[0].terms or "terms" not in path}
    note = (
        f"WER on numbers also counts numbers that nobody said. A deletion run has {LONG_RUN} or more words. "
        "An empty segment has no words though the reference has some. "
        "Invented words are errors in segments where the reference has no speech."
    )
    return Table("diagnosis", "Characters, numbers and failures", ["cell", *paths], _rows(diagnoses, paths), note)


def _segmentation(summary: Summary, diagnoses: list[Diagnosis]) -> Table:
    timed, sessions = min(d.segmentation.sessions for d in diagnoses if d.segmentation), summary.cells[0].sessions
    note = (
        f"Next to a cut means within {NEAR:g} s; wrong means substituted or deleted. Where the reference has no word "
        "times, a turn counts as speech from end to end, and its words as evenly spaced."
    )
    if timed < sessions:
        note += f" Only {timed:,} of the {sessions:,} sessions have the times for this."
    rows = _rows(diagnoses, _SEGMENTATION, "segmentation.")
    return Table("diagnosis_segmentation", "What segmentation cost", ["cell", *_SEGMENTATION], rows, note, decimals=1)


def _steps(diagnoses: list[Diagnosis]) -> Table:
    rates = [{step.step: step.wer_pooled for step in diagnosis.steps} for diagnosis in diagnoses]
    steps = list(dict.fromkeys(step for cell in rates for step in cell))
    return Table(
        "diagnosis_normalization",
        "What normalisation forgave: pooled WER (%) after each step",
        ["cell", *steps],
        [[diagnosis.cell, *map(cell.get, steps)] for diagnosis, cell in zip(diagnoses, rates, strict=True)],
    )


def _commonest(diagnoses: list[Diagnosis]) -> Table:
    rows: list[list[Value]] = []
    for diagnosis in diagnoses:
        cell = diagnosis.cell
        rows += [[cell, "substitution", s.reference, s.hypothesis, s.count] for s in diagnosis.substitutions]
        rows += [[cell, "deletion", deletion.word, "", deletion.count] for deletion in diagnosis.deletions]
        rows += [[cell, "insertion", "", insertion.word, insertion.count] for insertion in diagnosis.insertions]
    return Table(
        "diagnosis_commonest", "The commonest errors", ["cell", "kind", "reference", "hypothesis", "count"], rows
    )


def _terms(diagnoses: list[Diagnosis]) -> Table:
    keys = ["occurrences", "misses", "error_rate", "false_alarms"]
    return Table(
        "diagnosis_terms",
        "Errors on the listed terms",
        ["cell", "term", "occurrences", "misses", "missed (%)", "false alarms"],
        [
            [diagnosis.cell, term, *(getattr(counts, key) for key in keys)]
            for diagnosis in diagnoses
            if diagnosis.terms
            for term, counts in diagnosis.terms.by_term.items()
        ],
    )

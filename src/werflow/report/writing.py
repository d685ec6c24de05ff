"""Scoring an evaluation, and writing all files of a results folder."""

import gzip
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from werflow.core.errors import InputError
from werflow.core.files import atomic, hash_file, write_json, write_text
from werflow.diagnosis.examiner import Diagnostician
from werflow.diagnosis.record import Diagnoses, Diagnosis
from werflow.report import rows
from werflow.report.diagnosis_tables import diagnosis_tables
from werflow.report.export import write_predictions
from werflow.report.formats import csv_text, write_table
from werflow.report.hypotheses import file_stem, hypotheses_path, write_hypotheses
from werflow.report.latency_tables import latency_tables
from werflow.report.measure_tables import measure_tables
from werflow.report.page.store import DetailStore
from werflow.report.provenance import provenance
from werflow.report.publishing import SUMMARY, publishing
from werflow.report.results import Results
from werflow.report.score_file import FILE_NAME, ScoreFile
from werflow.report.table import Table
from werflow.report.table_maker import TableMaker
from werflow.report.wer_tables import wer_tables
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.pipeline import Examiner, score
from werflow.scoring.scores import Scores
from werflow.statistics.results import Summary
from werflow.statistics.summary import summarize


def evaluate(evaluation: Evaluation, examiners: Sequence[Examiner] = ()) -> tuple[Results, Scores]:
    """Without writing anything. Only a saved result needs the diagnosis and the viewer, which cost most of the time."""
    scores = score(evaluation, examiners)
    return results_of(evaluation, scores, summarize(evaluation, scores)), scores


def results_of(evaluation: Evaluation, scores: Scores, summary: Summary) -> Results:
    return Results.of(summary, partial(ScoreFile.of, evaluation, scores), partial(_save, evaluation))


def _save(evaluation: Evaluation, folder: Path) -> None:
    with publishing(folder, "score", evaluation.inputs) as staging:
        write_results(evaluation, staging, folder)


def write_transcripts(evaluation: Evaluation, folder: Path) -> dict[str, Any]:
    """What needs no scoring: the raw transcripts, the stream logs and the provenance, which it returns."""
    for cell in evaluation.cells:
        write_hypotheses((cell.transcripts[s.id] for s in evaluation.sessions), hypotheses_path(folder, cell.id))
        if cell.logs:
            target = folder / "streams" / f"{file_stem(cell.id)}.jsonl.gz"
            with atomic(target) as scratch, gzip.open(scratch, "wb", compresslevel=1) as file:
                file.writelines(to_json({"id": id_} | log.model_dump()) + b"\n" for id_, log in cell.logs.items())
    write_json(folder / "provenance.json", origin := provenance(evaluation))
    return origin


def write_results(evaluation: Evaluation, folder: Path, home: Path, makers: Iterable[TableMaker] = ()) -> Results:
    """All stages in one process, where the cells share the work on each reference."""
    diagnostician, details = Diagnostician(evaluation.cells), DetailStore(folder)
    results, scores = evaluate(evaluation, [diagnostician, details])
    return write_report(evaluation, scores, results, diagnostician.diagnoses(), details, folder, home, makers)


def write_report(
    evaluation: Evaluation,
    scores: Scores,
    results: Results,
    diagnoses: list[Diagnosis],
    details: DetailStore,
    folder: Path,
    home: Path,
    makers: Iterable[TableMaker],
) -> Results:
    """Links to audio count from `home`, to which the files will be moved."""
    from werflow.report.page.writing import write_page  # It imports the plotting library.

    results.extra_tables = [table for maker in makers for table in maker.tables(evaluation, scores)] or None
    tables = [*wer_tables(results), *measure_tables(results), *latency_tables(results)]
    tables += diagnosis_tables(results, diagnoses)
    _write_tables([*tables, *(results.extra_tables or ())], results, folder / "tables")
    origin = write_transcripts(evaluation, folder)
    for name, table in (("sessions", rows.session_rows), ("speakers", rows.speaker_rows)):
        if lines := table(results, scores):
            write_text(folder / f"{name}.csv", csv_text([list(lines[0]), *(list(line.values()) for line in lines)]))
    if all(session.metadata.get("file_name") for session in evaluation.sessions):
        for cell in evaluation.cells:
            write_predictions(evaluation.sessions, cell.transcripts, folder / "predictions" / file_stem(cell.id))
    (stored := results.score_file()).write(folder)
    write_json(folder / "diagnosis.json", Diagnoses(cells=diagnoses).model_dump(mode="json"))
    write_page(evaluation, scores, results, diagnoses, tables, details, origin, folder, home)
    write_json(folder / SUMMARY, results.model_dump(mode="json"))
    return results.stored_in(home, stored, hash_file(folder / FILE_NAME))


def _write_tables(tables: Sequence[Table], results: Results, folder: Path) -> None:
    names = [table.name.casefold() for table in tables]
    if taken := [name for name in names if names.count(name) > 1]:
        raise InputError(f"extra_tables: the name '{taken[0]}' is taken. Give your table another.")
    for table in tables:
        note = " ".join(filter(None, [table.note, results.note]))
        write_table(replace(table, name=file_stem(table.name), note=note), folder, results.failures)

"""Writing the two pages. Each opens from disk and fetches nothing."""

from pathlib import Path
from typing import Any

from werflow.core.files import write_text
from werflow.diagnosis.record import Diagnosis
from werflow.report.diagnosis_tables import diagnosis_tables
from werflow.report.latency_tables import latency_tables
from werflow.report.page.data import figures_data, other_groupings, stored_groupings, with_sessions
from werflow.report.page.explanations import explanations
from werflow.report.page.figures import draw_figures
from werflow.report.page.rendering import TEMPLATES
from werflow.report.page.sharing import shareable, wordless
from werflow.report.page.store import DetailStore
from werflow.report.page.wording import failure_counts
from werflow.report.results import Results
from werflow.report.table import Table
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.scores import Scores
from werflow.statistics.results import Summary


def write_page(
    evaluation: Evaluation,
    scores: Scores,
    results: Results,
    diagnoses: list[Diagnosis],
    tables: list[Table],
    store: DetailStore,
    provenance: dict[str, Any],
    folder: Path,
    home: Path,
) -> None:
    store.close()
    seconds = sum(session.recording.duration for session in evaluation.sessions if session.recording)
    figures = draw_figures(results, diagnoses, folder / "figures")
    data = figures_data(results, stored_groupings(results) | other_groupings(evaluation, scores, results))
    _write(
        folder / "report.html",
        results,
        diagnoses,
        tables,
        whole=True,
        seconds=seconds,
        figures=figures,
        failures=results.failures,
        data=with_sessions(data, evaluation, scores, results, store, home),
        extra_tables=results.extra_tables,
        provenance=provenance,
    )

    # Only what has passed through `sharing` reaches this page.
    summary = shareable(results, evaluation.sessions)
    counts = wordless(diagnoses, summary)
    renamed = [cell.cell for cell in summary.cells] != [cell.cell for cell in results.cells]
    _write(
        folder / "report_summary.html",
        summary,
        counts,
        [*latency_tables(summary), *diagnosis_tables(summary, counts)],
        whole=False,
        seconds=seconds,
        figures=draw_figures(summary, counts) if renamed else figures,
        failures=failure_counts(summary),
        data=figures_data(summary, stored_groupings(summary)),
    )


def _write(path: Path, summary: Summary, diagnoses: list[Diagnosis], tables: list[Table], **more: Any) -> None:
    page = TEMPLATES.get_template("page.html").render(
        summary=summary,
        cells=summary.cells,
        diagnoses=diagnoses,
        explanations=explanations(summary, diagnoses),
        tables={table.name: table for table in tables},
        **more,
    )
    write_text(path, page)

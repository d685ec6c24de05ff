"""The stages after recognition. They only gather their inputs, and call scoring and reporting."""

import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_json

from werflow.core.errors import WerflowError
from werflow.core.events import Meter
from werflow.core.files import atomic
from werflow.diagnosis.examiner import Diagnostician
from werflow.diagnosis.record import Diagnosis
from werflow.experiment.build import build
from werflow.report.page.details import cell_lines, reference_line
from werflow.report.page.store import DetailStore, session_items
from werflow.report.publishing import publishing, retire
from werflow.report.table_maker import TableMaker
from werflow.report.writing import results_of, write_report, write_transcripts
from werflow.scoring.aligned import Aligned
from werflow.scoring.checks import check_evaluation
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.parallel import each
from werflow.scoring.pipeline import Counted, count, references, scores_of
from werflow.scoring.reference import Reference
from werflow.statistics.results import Summary
from werflow.statistics.summary import summarize
from werflow.text.origins import Origin
from werflow.workflow.folder import KIND
from werflow.workflow.gather import evaluation_of, gather
from werflow.workflow.job import Job


@dataclass(frozen=True)
class Normalized:
    """The references of the sessions that are scored."""

    origins: dict[str, list[Origin]]
    lines: list[str]
    """For the page."""


@dataclass(frozen=True)
class CellCounts:
    inputs: str
    """A digest of all that was counted."""
    sessions: dict[str, Counted]


@dataclass(frozen=True)
class ScoredCell(CellCounts):
    diagnosis: Diagnosis
    lines: list[tuple[str, str]]


class PageLines(list[tuple[str, str]]):
    def examine(self, reference: Reference, cells: list[Aligned]) -> tuple[str, str]:
        return cell_lines(*cells)

    collect = list.append


def normalize(job: Job) -> None:
    Meter("Scoring")
    evaluation = gather(job) if job.plan.options.on_failure == "exclude" else evaluation_of(job, job.sessions, ())
    sessions, reference_at = evaluation.sessions, references(evaluation)

    def one(position: int) -> tuple[list[Origin], str]:
        return (reference := reference_at(position)).origins, reference_line(reference)

    done = list(each(one, range(len(sessions)), job.threads, sum(len(session.text) for session in sessions)))
    origins = {session.id: own for session, (own, _) in zip(sessions, done, strict=True)}
    job.write(Normalized, Normalized(origins, [line for _, line in done]))


def score(job: Job, name: str, key: str) -> None:
    Meter("Scoring")
    origins, wanted = job.read(job.layout.references, Normalized).origins, job.layout.cell_of(key)
    evaluation = evaluation_of(job, [session for session in job.sessions if session.id in origins], [wanted])
    (cell,) = evaluation.cells
    inputs = hashlib.sha256(to_json([job.plan.normalizing_key, cell.id, cell.transcripts, cell.logs])).hexdigest()
    # A model's job runs again for a new segmentation, and then gives its other cells the same transcripts.
    for earlier in job.output.parent.glob(f"{name}.*.jsonl"):
        with suppress(WerflowError, ValueError):
            if job.read(str(earlier), CellCounts).inputs == inputs:
                with atomic(job.output) as scratch:
                    shutil.copyfile(earlier, scratch)
                return
    diagnostician, lines = Diagnostician([cell]), PageLines()
    counted = count(evaluation, [diagnostician, lines], origins)
    job.write(ScoredCell, ScoredCell(inputs, counted[cell.id], diagnostician.diagnoses()[0], lines))


def aggregate(job: Job) -> None:
    Meter("Scoring")
    check_evaluation(evaluation := gather(job))
    counted = {
        cell.id: job.read(job.layout.scored(key), CellCounts).sessions for key, cell in job.plan.scorings.items()
    }
    job.write(Summary, summarize(evaluation, scores_of(evaluation, counted)))


def report(job: Job) -> None:
    Meter("Writing the report")
    evaluation, plan = gather(job), job.plan
    with publishing(plan.folder, KIND, evaluation.inputs) as staging:
        if plan.options.skip_evaluation:
            write_transcripts(evaluation, staging)
        else:
            _write_report(job, evaluation, staging)
        if not Path(job.layout.plan_file).exists():
            raise WerflowError("This job outlived its run, and a newer run has taken over the results folder.")
        retire(plan.folder, KIND)
    job.done()


def _write_report(job: Job, evaluation: Evaluation, staging: Path) -> None:
    plan, files, details = job.plan, job.layout, DetailStore(staging)
    makers = [build(TableMaker, config, f"extra_tables.{name}") for name, config in plan.options.extra_tables.items()]
    cells = {cell.id: job.read(files.scored(key), ScoredCell) for key, cell in plan.scorings.items()}
    by_session = zip(*(cell.lines for cell in cells.values()), strict=True)
    with ThreadPoolExecutor(job.threads) as pool:
        for items in pool.map(session_items, job.read(files.references, Normalized).lines, by_session):
            details.collect(items)
    scores = scores_of(evaluation, {id_: cell.sessions for id_, cell in cells.items()})
    results = results_of(evaluation, scores, job.read(files.summary, Summary))
    diagnoses = [cell.diagnosis for cell in cells.values()]
    write_report(evaluation, scores, results, diagnoses, details, staging, plan.folder, makers)

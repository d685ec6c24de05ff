"""From the scores of the sessions to the summary."""

from dataclasses import asdict

from werflow.core.cell import Cell
from werflow.scoring import grouping
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.latency import figures
from werflow.scoring.measures import built_in
from werflow.scoring.measures.base import Entity, Tally
from werflow.scoring.scores import Scores
from werflow.statistics.comparing import compare_cells, disagreements
from werflow.statistics.describing import by_group, describe, sample_notes
from werflow.statistics.intervals import RESAMPLES
from werflow.statistics.notes import notes, set_aside, set_aside_note
from werflow.statistics.results import CellResult, EntityCount, Statistics, Summary
from werflow.statistics.sample import Sample
from werflow.statistics.student import CONFIDENCE
from werflow.statistics.suspects.finding import find_suspects


def summarize(evaluation: Evaluation, scores: Scores) -> Summary:
    settings = evaluation.settings
    sample = Sample(scores, settings)
    cells = [
        CellResult(**dict(described), cell=cell.id, model=cell.model, segmentation=cell.segmentation)
        for cell, described in zip(evaluation.cells, describe(sample), strict=True)
    ]
    for field in grouping.group_fields(scores.sessions, settings):
        for cell, grouped in zip(cells, by_group(sample, field), strict=True):
            if field == sample.group_field:
                cell.groups, cell.group_gap = grouped.groups, grouped.group_gap
            else:
                cell.more_groups[field] = grouped
    comparisons = [row for scale in scores.scales for row in compare_cells(sample, scale, cells)]
    cells = [_completed(*pair, evaluation, scores) for pair in zip(cells, evaluation.cells, strict=True)]
    aside = set_aside(evaluation)
    return Summary(
        name=evaluation.name,
        normalizer=evaluation.normalizer_name,
        normalizer_version=evaluation.normalizer.version,
        group_by=sample.group_field,
        measures=scores.scales,
        statistics=Statistics(
            confidence=CONFIDENCE,
            resample_by=sample.units.ways[0].field,
            units=sample.unit_count(sample.everything),
            resamples=RESAMPLES,
            seed=settings.seed,
            description=sample.units.description,
            calls=sample.units.calls.size,
            call_noun=sample.units.calls.field,
            margin=settings.margin,
        ),
        latency_bound=settings.latency_bound,
        note=evaluation.note,
        notes=[*sample_notes(sample, cells[0]), *notes(evaluation, cells), *set_aside_note(aside)],
        set_aside=aside,
        excluded_sessions=list(evaluation.excluded),
        cells=cells,
        comparisons=comparisons,
        disagreements=[each for scale in scores.scales for each in disagreements(sample, scale)],
        suspects=find_suspects(scores.sessions, evaluation.cells, scores.counts),
    )


def _completed(result: CellResult, cell: Cell, evaluation: Evaluation, scores: Scores) -> CellResult:
    """With all that needs no statistics."""
    result = result.model_copy(update=asdict(cell.conditions))
    prices, names = evaluation.settings.prices, (cell.id, cell.model, cell.conditions.load_series)
    result.price = next((prices[name] for name in names if name in prices), None)
    result.empty_sessions = len(scores.empty[cell.id])
    result.failed_sessions = evaluation.scored_as_empty.get(cell.id) or None
    result.words_let_through = scores.let_through[cell.id]
    segments = (segment for s in evaluation.sessions for segment in cell.transcripts[s.id].segments or ())
    result.truncated_segments = sum(segment.truncated for segment in segments)
    if speaker_errors := result.tallies.get("cpwer"):
        result.cp_errors = int(speaker_errors.amount)
    for entity in (each.scale for each in (*built_in(), *evaluation.measures) if isinstance(each, Entity)):
        tally, figure = result.tallies.get(entity.name, Tally()), entity.figure("pooled")
        result.entities[entity.name] = EntityCount(
            count=int(tally.out_of),
            right=int(tally.amount),
            share=result.value(figure),
            interval=result.intervals.get(figure),
        )
    if logs := [cell.logs[session.id] for session in evaluation.sessions if session.id in cell.logs]:
        result.load, result.client_lateness = figures.mean_load(logs), figures.client_lateness(logs)
        result.stream_retries = sum(log.retries for log in logs)
        if not any(turn.words for session in evaluation.sessions for turn in session.turns):
            result.latency_note = figures.NO_WORD_TIMES
        elif (reason := figures.withheld(logs)) or not scores.delays[cell.id]:
            result.latency_note = reason or figures.NO_WORD_MATCHED
        else:
            result.latency = figures.latency_of(logs, scores.delays[cell.id], result.ref_words)
    return result

"""The rules of the gate. A pass means that no loss that matters was seen, and not only that none was proven."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from werflow.core.errors import InputError, listed, suggest
from werflow.core.wording import counted
from werflow.report.gate.baseline import Baseline
from werflow.report.gate.changes import Changes
from werflow.report.gate.findings import Change, Objection, SessionLoss
from werflow.report.gate.outcome import Outcome
from werflow.report.gate.pairing import Pair
from werflow.report.score_file import ScoreFile
from werflow.scoring import grouping
from werflow.scoring.counts import Counts
from werflow.scoring.measures.base import AVERAGES, Average, Scale
from werflow.scoring.measures.wer import WER
from werflow.scoring.points import amount_text, check_points, loss_sign, point
from werflow.scoring.scores import Scores
from werflow.scoring.settings import Settings
from werflow.statistics.paired import FEWEST_TO_TEST
from werflow.statistics.sample import Sample

FEWEST_INVENTED = 3
"""Words over empty references. NEW must also have twice as many as OLD, since such words come and go by chance."""
NEARLY_EMPTY = 0.1
"""Of the reference's length. A recogniser that fails on a call often still writes `Thank you.` or an error message."""


@dataclass(frozen=True)
class Criteria:
    margin: float = 0
    average: Average = "session_mean"
    measures: Mapping[str, float] = field(default_factory=dict)
    """Those to gate besides the WER, each with its margin."""
    max_wer: float | None = None
    allow_empty: int = 0
    cells: Sequence[Pair] = ()
    gate_groups: bool = False
    group_by: str | None = None
    resample_by: str | None = None

    def __post_init__(self) -> None:
        if self.average not in AVERAGES:
            raise InputError(f"There is no average '{self.average}'. {suggest(self.average, AVERAGES)}")
        numbers = {"--margin": self.margin, "--max_wer": self.max_wer or 0, "--allow_empty": self.allow_empty}
        for name, value in (numbers | {f"The margin of {name}": v for name, v in self.measures.items()}).items():
            check_points(name, value)


def judge(old: Baseline, new: ScoreFile, pairs: list[Pair], rules: Criteria, notes: list[str]) -> Outcome:
    scores, margins = new.scores(), {WER.name: rules.margin, **rules.measures}
    grouping.check_fields(scores.sessions, Settings(rules.group_by, rules.resample_by))
    settings = Settings(rules.group_by or new.group_by, rules.resample_by or new.resample_by, seed=new.seed)
    scales = _scales(new, list(margins))
    # NEW would gain on a session that OLD never got an answer for, and that gain could hide a loss on the others.
    if failed := old.unanswered(before for before, _ in pairs):
        notes = [
            *notes,
            f"Left out, since OLD failed there: {counted(len(failed), 'session')} ({listed(sorted(failed), 3)}).",
        ]
    compared = replace(scores, sessions=[session for session in scores.sessions if session.id not in failed])
    if not compared.sessions:
        raise InputError("OLD failed on every session, so there is nothing to compare with. Run it again.")
    changes = Changes(old, compared, pairs, scales, settings)
    group_field = changes.sample.group_field
    known = [*grouping.fields(scores.sessions), *grouping.turn_fields(scores.sessions)]
    needs_speakers = group_field in grouping.speakers_fields(scores.sessions)
    if group_field not in known or (needs_speakers and not changes.splits_alike):
        group_field = None
    if not group_field and (rules.gate_groups or rules.average == "group_mean"):
        remedy = "Add --group_by FIELD." if changes.splits_alike else "OLD has no counts by speaker: score it again."
        raise InputError(f"{'--gate_groups' if rules.gate_groups else 'The mean of groups'} needs groups. {remedy}")

    rows, groups, failures, lost_most = [], [], list[Objection](), list[SessionLoss]()
    for scale in scales:
        chosen = rules.average if rules.average in changes.sample.averages(scale) else scale.averages[0]
        averages = [each for each in dict.fromkeys([chosen, "pooled"]) if each in scale.averages]
        own = [(average, row) for average in averages for row in changes.overall(scale, average, margins[scale.name])]
        if not own:
            raise InputError(f"None of the cells that are compared has {scale.title}.")
        rows += [row for _, row in own]
        failures += _losses(scale, own, margins[scale.name])
        lost_most += changes.lost_most(scale, averages)
        if group_field:
            groups += (by_group := list(changes.by_group(scale, group_field, chosen, margins[scale.name])))
            gated = [(chosen, row) for row in by_group if rules.gate_groups and not row.too_small]
            failures += _losses(scale, gated, margins[scale.name])
    if rules.gate_groups and (small := dict.fromkeys(row.group for row in groups if row.group and row.too_small)):
        notes = [*notes, f"Too small to gate, by {group_field}: {listed(small)}."]
    for before, after in pairs:
        own_counts = {session.id: scores.counts[after][session.id] for session in compared.sessions}
        for sessions, found in _empty(after, old.counts(before), own_counts):
            if sessions > rules.allow_empty:
                remedy = f"; --allow_empty {sessions} tolerates that"
                failures.append(found.model_copy(update={"reason": found.reason + remedy}))
            else:
                notes = [*notes, f"Tolerated by --allow_empty: '{after}' {found.reason}."]
    failures += _over_limit(scores, settings, pairs, rules)
    gone = sorted(old.cells.keys() - {before for before, _ in pairs})
    added = new.counts.keys() - {after for _, after in pairs}
    if not rules.cells:
        reason = "is in OLD but not in NEW. If it was renamed or retired, name the pairs with --cells OLD_CELL NEW_CELL"
        failures += [Objection(cell=cell, cause="missing", reason=reason) for cell in gone]
    if not failures:
        _check_tested(rows, scales, margins, changes.sample)
    return Outcome(
        average=(figure := WER.figure(rules.average)),
        margin=margins[WER.name],
        worse=bool(failures),
        failures=failures,
        not_compared=sorted({*gone, *added}),
        differences=[row for row in rows if row.figure == figure] + [row for row in groups if row.measure == WER.name],
        other_differences=[row for row in rows if row.figure != figure] + [r for r in groups if r.measure != WER.name],
        lost_most=lost_most,
        measures=scales,
        group_by=group_field,
        resampled=changes.sample.units.description,
        notes=notes,
    )


def _scales(new: ScoreFile, names: list[str]) -> list[Scale]:
    known = {scale.name: scale for scale in new.measures}
    for name in names:
        if name not in known:
            raise InputError(f"NEW has no measure '{name}'. {suggest(name, known)}")
    return [known[name] for name in names]


def _losses(scale: Scale, rows: list[tuple[Average, Change]], margin: float) -> Iterator[Objection]:
    """One failure for each pair and group: the first that is significant, or else the first that is large."""
    said = set()
    for average, row in sorted(rows, key=lambda each: each[1].verdict != "worse"):
        key = row.old_cell, row.new_cell, row.group
        if row.verdict in ("worse", "worse as measured") and key not in said:
            said.add(key)
            where = AVERAGES[average] if row.group is None else f"for '{row.group}'"
            loss = f"{amount_text(scale, abs(row.difference))} in {scale.title} ({where})"
            if row.verdict == "worse":
                beyond = f", beyond the margin of {amount_text(scale, margin)}" * bool(margin)
                yield Objection(
                    cell=row.new_cell, cause="significant", reason=f"lost {loss}, which is significant{beyond}"
                )
            else:
                reason = (
                    f"lost {loss}, more than the {amount_text(scale, margin + point(scale))} that may pass unproven"
                )
                yield Objection(cell=row.new_cell, cause="measured", reason=reason)


def _empty(cell: str, old: Mapping[str, Counts], new: Mapping[str, Counts]) -> Iterator[tuple[int, Objection]]:
    """Each with the number of its sessions."""

    def is_empty(counts: Counts) -> bool:
        written = counts.ref_words - counts.deletions + counts.insertions
        return counts.ref_words > 0 and written <= NEARLY_EMPTY * counts.ref_words

    if lost := [id_ for id_, counts in new.items() if is_empty(counts) and not is_empty(old[id_])]:
        reason = (
            f"has no words, or hardly any, for {counted(len(lost), 'session')} where OLD had some ({listed(lost, 3)})"
        )
        yield len(lost), Objection(cell=cell, cause="empty", reason=reason)
    silent = [id_ for id_, counts in new.items() if not counts.ref_words]
    before, after = (sum(side[id_].insertions for id_ in silent) for side in (old, new))
    gained = [id_ for id_ in silent if new[id_].insertions > old[id_].insertions]
    if after >= max(2 * before, before + FEWEST_INVENTED):
        where = f"{counted(len(gained), 'session')} with an empty reference ({listed(gained, 3)})"
        reason = f"invents {after - before:,} more words in {where}"
        yield len(gained), Objection(cell=cell, cause="invented", reason=reason)


def _over_limit(scores: Scores, settings: Settings, pairs: list[Pair], rules: Criteria) -> Iterator[Objection]:
    """Without chosen cells, this also holds for a cell that only NEW has."""
    if rules.max_wer is None:
        return
    values = Sample(scores, settings).figure(WER, rules.average).averaged.values
    for cell, wer in zip(scores.counts, values, strict=True):
        if round(wer, 9) > rules.max_wer and (not rules.cells or cell in {after for _, after in pairs}):
            reason = f"has a WER of {wer:.2f}% ({AVERAGES[rules.average]}), above --max_wer {rules.max_wer:g}"
            yield Objection(cell=cell, cause="max_wer", reason=reason)


def _check_tested(rows: list[Change], scales: list[Scale], margins: Mapping[str, float], sample: Sample) -> None:
    for scale in scales:
        untested = [row.difference for row in rows if row.measure == scale.name and not row.interval]
        if any(loss_sign(scale) * difference > margins[scale.name] for difference in untested):
            raise InputError(
                f"NEW has the worse {scale.title}, but there is too little data to test that: it takes "
                f"{FEWEST_TO_TEST} {sample.units.ways[0].field}s. Use more data, or tolerate the loss with a margin."
            )

"""Which cells are compared, and whether they can be."""

from collections.abc import Sequence

from werflow.core.errors import InputError, listed, suggest
from werflow.report.gate.baseline import Baseline

Pair = tuple[str, str]
"""A cell of the old results, and the cell of the new that it is compared with."""


def differing(old: dict[str, str], new: dict[str, str]) -> list[str]:
    return sorted(key for key in old | new if old.get(key) != new.get(key))


def check_comparable(old: Baseline, new: Baseline) -> None:
    """Another version of the same normaliser passes here, since rescoring mends that."""
    if old.normalizer != new.normalizer:
        raise InputError(f"The normalisers differ: '{old.normalizer}' and '{new.normalizer}'. Score both with one.")
    before, after, remedy = old.by_id, new.by_id, "Score both against the same references."
    if failed := sorted(before.keys() & new.excluded_sessions):
        raise InputError(
            f"NEW failed on {listed(failed)}, and excluded what OLD transcribed. "
            "Run NEW again, or with on_failure=empty to count that as a loss."
        )
    sides = {"OLD": before.keys() - after.keys(), "NEW": after.keys() - {*before, *old.excluded_sessions}}
    if any(sides.values()):
        alone = "; ".join(f"only {side} has {listed(sorted(ids))}" for side, ids in sides.items() if ids)
        raise InputError(f"The references differ: {alone}. {remedy}")
    if changed := [key for key in before if before[key].text != after[key].text]:
        raise InputError(f"The references differ in the text of {listed(changed)}. {remedy}")
    if old.seal and new.seal and old.seal.text != new.seal.text:
        raise InputError(f"The references differ in their text. OLD's results folder would tell where. {remedy}")
    changed = differing(old.normalizer_settings, new.normalizer_settings)
    if changed and old.normalizer_version == new.normalizer_version:
        raise InputError(f"The normalisers differ in {listed(changed)}. Score both with the same settings.")


def check_measured_alike(old: Baseline, new: Baseline) -> None:
    both = old.measure_settings and new.measure_settings
    if both and (changed := differing(old.measure_settings, new.measure_settings)):
        raise InputError(f"OLD and NEW differ in {listed(changed)}, which measures depend on. Score both alike.")


def how_scoring_differs(old: Baseline, new: Baseline) -> str | None:
    if old.normalizer_version != new.normalizer_version:
        versions = f"version {old.normalizer_version} of the '{old.normalizer}' normaliser"
        return f"OLD was scored with {versions}, and NEW with version {new.normalizer_version}."
    changed = listed(sorted(session.id for session in {*old.sessions} - {*new.sessions}))
    if changed or old.seal != new.seal:
        return f"The normalisers differ: '{new.normalizer}' now gives other words for {changed or 'some references'}."
    return None


def pair_cells(old: Baseline, new: Baseline, chosen: Sequence[Pair]) -> list[Pair]:
    """The chosen ones, cells of the same id, or the only cell of each."""
    for pair in chosen:
        for side, cell, cells in zip(("OLD", "NEW"), pair, (old.cells, new.cells), strict=True):
            if cell not in cells:
                raise InputError(f"{side} has no cell '{cell}'. {suggest(cell, cells)}")
    if len(old.cells) == len(new.cells) == 1:
        return [(next(iter(old.cells)), next(iter(new.cells)))]
    if pairs := list(dict.fromkeys(chosen)) or [(cell, cell) for cell in old.cells if cell in new.cells]:
        return pairs
    raise InputError(
        f"No cell is in both results: OLD has {listed(old.cells)}, and NEW has {listed(new.cells)}. "
        "Pair them with --cells OLD_CELL NEW_CELL."
    )


def check_asked_again(old: Baseline, new: Baseline, pairs: Sequence[Pair]) -> None:
    if stale := [after for before, after in pairs if _same_answers(old, new, before, after)]:
        raise InputError(
            f"This is no comparison: for {listed(stale)}, OLD and NEW rest on the same cached answers of a server or "
            "program, so a change in it cannot show. Run NEW again with a new model.<name>.label, or with "
            "--force_transcription. To leave such a cell out, name the others with --cells."
        )


def _same_answers(old: Baseline, new: Baseline, before: str, after: str) -> bool:
    ours, theirs, counts, failed = old.cells[before], new.cells[after], new.counts(after), old.unanswered([before])
    unchanged = all(own == counts[id_] for id_, own in old.counts(before).items() if id_ not in failed)
    if ours.answers and theirs.answers:
        # A rerun asks for what had failed, which changes the digest although all else comes from the cache.
        retried = failed - new.unanswered([after]) and ours.label == theirs.label and unchanged
        return ours.answers == theirs.answers or bool(retried)
    # Version 0.1.0 stored only when the last answer was given.
    outside = ours.answers or theirs.answers or theirs.label is not None
    return bool(outside and ours.measured_at and ours.measured_at == theirs.measured_at and unchanged)

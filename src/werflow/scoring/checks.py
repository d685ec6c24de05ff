"""What must hold before anything is scored."""

from collections.abc import Collection, Sequence

from werflow.core.errors import InputError, listed
from werflow.core.prices import refuse_unknown_prices
from werflow.core.session import Session
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.grouping import check_fields
from werflow.scoring.settings import Settings
from werflow.scoring.terms import TermList
from werflow.text.base import Normalizer


def check_settings(
    sessions: Sequence[Session], names: Collection[str], normalizer: Normalizer, settings: Settings
) -> None:
    """All that can be told without transcripts, and so before any model runs. `names` are of cells and models."""
    check_fields(sessions, settings)
    TermList.read(settings.terms)
    refuse_unknown_prices(settings.prices, names)
    normalizer.for_sessions(sessions)[0].words("", "reference")


def check_evaluation(evaluation: Evaluation) -> None:
    faults = []
    for cell in evaluation.cells:
        if missing := [session.id for session in evaluation.sessions if session.id not in cell.transcripts]:
            faults.append(f"'{cell.id}' has no transcript for {len(missing)} of the sessions: {listed(missing)}.")
            if unknown := evaluation.unreferenced(cell):
                faults.append(f"It has ids that the references lack: {listed(unknown)}.")
        unlogged = {s.id for s in evaluation.sessions} - {*cell.logs, *evaluation.scored_as_empty.get(cell.id, ())}
        if cell.logs and unlogged:
            raise InputError(f"'{cell.id}' has no stream log for {listed(sorted(unlogged))}.")
    if faults:
        remedy = "Leaving a session out would change the WER. Where a recogniser wrote nothing, give an empty text."
        raise InputError("\n".join([*faults, remedy]))
    names = {name for cell in evaluation.cells for name in (cell.id, cell.model, cell.conditions.load_series) if name}
    check_settings(evaluation.sessions, names, evaluation.normalizer, evaluation.settings)

"""Transcripts from elsewhere, which join a run as cells."""

from collections.abc import Collection

from werflow.core.cell import Cell, CellKey
from werflow.core.errors import InputError, listed
from werflow.core.session import Session
from werflow.corpus.pairing import System, named_systems
from werflow.experiment.plan import Plan
from werflow.formats.options import Account, ReadOptions

ABOUT_TYPED_TEXT = ("speaker_labels", "speakers", "heading")
"""The flags that hold for these transcripts as for the references."""


def outside_cells(plan: Plan, sessions: list[Session], wanted: Collection[CellKey]) -> list[tuple[Cell, Account]]:
    taken = {name.casefold() for name in (*plan.models, *(cell.id for cell in plan.cells if cell.segmentation))}
    told = {key: plan.options.dataset[key] for key in ABOUT_TYPED_TEXT if key in plan.options.dataset}
    options, cells = ReadOptions(config_dir=plan.config_dir, **told), []
    for name, path in named_systems(plan.options.transcripts).items():
        if CellKey(name) not in wanted:
            continue
        if name.casefold() in taken:
            raise InputError(f"The transcripts in {path} would be named '{name}', like a model or cell. Rename them.")
        transcripts, account = System.read(path, options, name).paired(sessions)
        if missing := [session.id for session in sessions if session.id not in transcripts]:
            raise InputError(
                f"{path} has no transcript of {listed(missing)}. It names {listed(transcripts)}. Leaving a session out "
                "would change the WER, so where a recogniser wrote nothing, give an empty text."
            )
        cells.append((Cell(name, None, transcripts), account))
    return cells

"""Writing the transcripts of a results folder for another scorer."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from werflow.core.errors import InputError
from werflow.core.files import write_text
from werflow.corpus.pairing import stored_transcripts
from werflow.report import export
from werflow.report.hypotheses import file_stem, hypotheses_path
from werflow.report.publishing import publishing
from werflow.report.results import Results
from werflow.text.base import Normalizer

REFERENCE = "reference"
"""A folder of its own, since a cell may have any name."""


def export_results(
    results: Path, form: Literal["trn", "ctm", "apptek"], out: Path, normalizer: Normalizer
) -> list[str]:
    """Returns the cells."""
    stored = Results.load(results).score_file()
    sessions = [replace(session, turns=(), recording=None) for session in stored.sessions()]
    ends = {reference.id: reference.duration or 0.0 for reference in stored.references}
    paths = {cell: hypotheses_path(results, cell) for cell in stored.counts}
    with publishing(out, form, paths.values()) as folder:
        for cell, path in paths.items():
            transcripts, stem = stored_transcripts(path, sessions), file_stem(cell)
            if transcripts.keys() != ends.keys():
                raise InputError(f"{path} no longer has the sessions that were scored. Score again.")
            if form == "apptek":
                export.write_predictions(sessions, transcripts, folder / stem)
            else:
                write = export.trn if form == "trn" else export.ctm
                write_text(folder / f"{stem}.{form}", write(sessions, transcripts, normalizer))
            ends = {id_: max([end, *(s.end for s in transcripts[id_].segments or ())]) for id_, end in ends.items()}
        if form == "trn":
            write_text(folder / REFERENCE / "ref.trn", export.reference_trn(sessions, normalizer))
        elif form == "ctm":
            write_text(folder / REFERENCE / "ref.stm", export.stm(sessions, ends, normalizer))
    return list(paths)

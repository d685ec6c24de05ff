"""Gathering the diagnosis of every cell, session by session."""

from collections.abc import Sequence

from werflow.core.cell import Cell
from werflow.diagnosis.findings import Findings
from werflow.diagnosis.record import Diagnosis
from werflow.diagnosis.text import diagnose
from werflow.scoring.aligned import Aligned
from werflow.scoring.aligner.edits import distance
from werflow.scoring.reference import Reference


class Diagnostician:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self._totals = {cell.id: Findings() for cell in cells}

    def examine(self, reference: Reference, cells: list[Aligned]) -> list[Findings]:
        *earlier, (last, _) = reference.normalizer.steps(reference.session.text, "reference").items()
        found = list(map(diagnose, cells))
        for aligned, findings in zip(cells, found, strict=True):
            written = reference.normalizer.steps(aligned.transcript.text, "hypothesis")
            for step, words in earlier:
                if step in written:
                    findings.step_errors[step], findings.step_words[step] = distance(words, written[step]), len(words)
            findings.step_errors[last], findings.step_words[last] = aligned.counts.errors, aligned.counts.ref_words
        return found

    def collect(self, found: list[Findings]) -> None:
        for total, findings in zip(self._totals.values(), found, strict=True):
            total.add(findings)

    def diagnoses(self) -> list[Diagnosis]:
        return [Diagnosis.of(cell, findings) for cell, findings in self._totals.items()]

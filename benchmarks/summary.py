"""How long the statistics take for the paper's grid: 48 cells, 1,746 sessions, 14 accents and 7 measures.

    python -m benchmarks.summary

The counts are made up, so this leaves out normalising and aligning.
"""

import time

import numpy as np

from werflow.core.cell import Cell
from werflow.core.session import Session
from werflow.core.transcript import Transcript
from werflow.scoring.counts import Counts
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.measures.base import Tally
from werflow.scoring.measures.wer import WER
from werflow.scoring.scores import Scores, word_tallies
from werflow.statistics.summary import summarize
from werflow.text.verbatim import VerbatimNormalizer

CELLS, CALLS, ACCENTS, SPEAKERS, WORDS = 48, 873, 14, 11, 700


def grid(generator):
    sessions = []
    for call in range(CALLS):
        for speaker in generator.choice(SPEAKERS, 2, replace=False):
            metadata = {"call": str(call), "accent": str(call % ACCENTS), "speaker": f"{call % ACCENTS}-{speaker}"}
            sessions.append(Session(f"{call}-{speaker}", " ".join(map(str, generator.zipf(1.2, WORDS))), metadata))
    ids, heard = [s.id for s in sessions], {s.id: Transcript(s.id, f"well {s.text}") for s in sessions}
    cells = [Cell(f"model{number}", "silero", heard) for number in range(CELLS)]

    def by_cell(draw):
        return {cell.id: dict(zip(ids, draw(number), strict=True)) for number, cell in enumerate(cells)}

    counts = by_cell(lambda n: (Counts(e, 0, 0, WORDS) for e in generator.poisson(140 + n, len(ids)).tolist()))
    shares = [WER.model_copy(update={"name": f"share{n}", "averages": ("pooled",)}) for n in range(6)]
    tallies = {s.name: by_cell(lambda _: (Tally(n, 3) for n in generator.binomial(3, 0.2, len(ids)))) for s in shares}
    nothing = {"empty": {cell.id: [] for cell in cells}, "let_through": {cell.id: 0 for cell in cells}}
    scores = Scores(sessions, [WER, *shares], counts, {WER.name: word_tallies(counts)} | tallies, **nothing)
    return Evaluation("grid", sessions, cells, "none", VerbatimNormalizer()), scores


def main():
    evaluation, scores = grid(np.random.default_rng(0))
    start = time.perf_counter()
    summary = summarize(evaluation, scores)
    print(f"{time.perf_counter() - start:.1f} s. {summary.statistics.description}")


if __name__ == "__main__":
    main()

"""How often the gate, with its default flags, passes a new system on 30 calls of five minutes.

    python -m benchmarks.gate [--earnings21 ../shared/corpora/earnings21]

An equal system is another one that is as good, not a rerun. In the simulated rows, the two systems' errors on a call
are drawn apart. In the real row, they are those of two commercial recognisers on 650 words from each of 30 calls. A
coin decides for each call which of the two is OLD, so that neither is better but all their differences remain.
"""

import argparse
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.verdicts import Calls
from werflow.corpus.pairing import stored_transcripts
from werflow.corpus.reader import read_corpus
from werflow.report.gate.baseline import Baseline, BaselineCell, Digests
from werflow.report.gate.judging import Criteria, judge
from werflow.report.score_file import ScoreFile, StoredReference
from werflow.text.whisper import WhisperNormalizer

CALLS, WORDS = 30, 650
WER = 11.5
"""About that of the simulated calls."""


class RealCalls:
    def __init__(self, folder):
        words, sessions = WhisperNormalizer().words, read_corpus(folder / "references.jsonl.gz").sessions
        paths = (path for path in sorted((folder / "hypotheses").iterdir()) if "librispeech" not in path.name)
        systems = [stored_transcripts(path, sessions) for path in paths]
        self.errors = []
        """By call, system and piece of the call."""
        for session in sessions:
            said = words(session.text, "reference")
            edits = (Levenshtein.editops(said, words(system[session.id].text, "hypothesis")) for system in systems)
            edges = np.arange(0, len(said), WORDS)
            self.errors.append(np.array([np.histogram([edit.src_pos for edit in own], edges)[0] for own in edits]))

    def draw(self, generator, count, losses):
        pair = generator.choice(len(self.errors[0]), 2, replace=False)
        calls = (self.errors[at] for at in generator.choice(len(self.errors), count, replace=False))
        errors = np.array([call[generator.permutation(pair), generator.integers(call.shape[1])] for call in calls]).T
        added = generator.poisson(WORDS * WER / 100 * np.c_[losses], errors.shape)
        return errors + added, np.full(count, WORDS)


def passes(generator, calls, points_lost):
    errors, words = calls.draw(generator, CALLS, [0, points_lost / WER])
    old, new = ([(0, 0, int(count), int(size)) for count, size in zip(own, words, strict=True)] for own in errors)
    references = [
        StoredReference(id=str(number), text="", metadata={}, duration=None, normalized_sha256="")
        for number in range(CALLS)
    ]
    stored = ScoreFile.model_construct(
        group_by=None, resample_by=None, seed=0, references=references, counts={"cell": new}
    )
    baseline = Baseline.model_construct(
        sessions=[Digests(each.id, "", "") for each in references],
        cells={"cell": BaselineCell(counts=old)},
        measure_settings={},
    )
    return judge(baseline, stored, [("cell", "cell")], Criteria(), []).passed


def pass_rate(generator, calls, points_lost, studies):
    return float(np.mean([passes(generator, calls, points_lost) for _ in range(studies)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earnings21", type=Path)
    kinds, losses = {"Heavy tails": Calls(), "2% runaway calls": Calls(runaways=0.02)}, (0, 1, 2)
    if folder := parser.parse_args().earnings21:
        kinds = {"Earnings-21": RealCalls(folder)} | kinds
    print(f"| Passes, by true loss in points | {' | '.join(map(str, losses))} |\n|---|{'---:|' * len(losses)}")
    for name, calls in kinds.items():
        shares = (pass_rate(np.random.default_rng(0), calls, loss, 1000) for loss in losses)
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()

"""Draws errors and forgiven differences of the default normaliser at random, to be labelled.

    python benchmarks/draw_differences.py [errors|forgiven] [--count N] [--seed N]

They come from the seven systems of Earnings-21 and from Harper Valley's machine transcripts. Each line shows the raw
text of both sides, with the words in question between bars.
"""

import argparse
import random

from measuring import CORPORA

from werflow.corpus.pairing import stored_transcripts
from werflow.corpus.reader import read_corpus
from werflow.formats.options import ReadOptions
from werflow.scoring.aligner.align import align
from werflow.scoring.aligner.step import ERRORS
from werflow.text.calls.normalizer import CallsNormalizer
from werflow.text.origins import trace

NORMALIZER = CallsNormalizer()
CONTEXT = 3


def pairs():
    """Each reference, with the text of each hypothesis."""
    sessions = read_corpus(CORPORA / "earnings21" / "references.jsonl.gz").sessions
    for path in sorted((CORPORA / "earnings21" / "hypotheses").iterdir()):
        transcripts = stored_transcripts(path, sessions)
        yield from ((session, transcripts[session.id].text) for session in sessions)
    calls = CORPORA / "harper_valley" / "cuts.jsonl"
    machine = read_corpus(calls, ReadOptions(transcript_key="machine_transcript")).sessions
    yield from zip(read_corpus(calls).sessions, (session.text for session in machine), strict=True)


def excerpt(text, side, start, end):
    raw = text.split()
    origins = trace(raw, NORMALIZER, side)
    first = origins[start].first if start < len(origins) else len(raw)
    last = origins[end - 1].last + 1 if start < end else first
    parts = raw[max(first - CONTEXT, 0) : first], raw[first:last], raw[last : last + CONTEXT]
    return "|".join(map(" ".join, parts))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", nargs="*", default=["errors", "forgiven"])
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=47)
    args = parser.parse_args()
    found = {"errors": [], "forgiven": []}
    for session, text in pairs():
        for step in align(NORMALIZER.reference(session), NORMALIZER.reading(text, "hypothesis")):
            if step.kind in ERRORS or (step.kind == "forgiven" and step.said != step.written):
                found["errors" if step.kind in ERRORS else "forgiven"].append((session.text, text, step))
    for what in args.what:
        print(f"{args.count} of {len(found[what])} {what}")
        for number, (reference, text, step) in enumerate(random.Random(args.seed).sample(found[what], args.count), 1):
            said = excerpt(reference, "reference", step.ref_start, step.ref_end)
            written = excerpt(text, "hypothesis", step.hyp_start, step.hyp_end)
            print(number, f"[{step.said} > {step.written}]", said, "//", written)


if __name__ == "__main__":
    main()

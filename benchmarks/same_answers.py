"""Whether the default, fast path gives the answers of float32 one segment at a time. It exits with 1 if not.

    python benchmarks/same_answers.py [--results_dir DIR] [--models ...] [--segmentations ...] [--precision P]

A cell passes if no run of words is dropped, and its pooled WER is within 0.3 points of float32's, or no further from it
than stock transformers in bfloat16. The float32 results are cached in DIR; the others are made afresh.
"""

import argparse
import json
import sys
from itertools import product
from pathlib import Path

import jiwer
from measuring import CHECKPOINTS, CORPORA, HERE, WERFLOW, header, measure, row
from whisper_normalizer.english import EnglishTextNormalizer

from werflow.corpus.manifest import read_manifest
from werflow.corpus.pairing import stored_transcripts

MARGIN = 0.3
DROPPED_RUN = 5
ONE_WINDOW = ["manual", "silero", "fixed30"]
"""The segmentations that the stock script can run."""
normalise = EnglishTextNormalizer()


def run(manifest, folder, args, *settings):
    grid = f"models={','.join(args.models)}", f"segmentations={','.join(args.segmentations)}", "normalizer=whisper"
    measure(
        *WERFLOW, "run", "--manifest", manifest, f"results_dir={folder.parent}", f"name={folder.name}", *grid, *settings
    )
    return {cell["cell"]: cell["wer_pooled"] for cell in json.loads((folder / "summary.json").read_text())["cells"]}


def reference_words(reference, hypothesis, kind):
    chunks = jiwer.process_words(reference, hypothesis).alignments[0]
    return [set(range(chunk.ref_start_idx, chunk.ref_end_idx)) for chunk in chunks if chunk.type == kind]


def longest_dropped_run(reference, exact, fast):
    """The most words in one stretch of deletions that float32 had right."""
    right = set().union(*reference_words(reference, exact, "equal"))
    return max((len(deleted & right) for deleted in reference_words(reference, fast, "delete")), default=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--results_dir", type=Path, default=Path("results"))
    parser.add_argument("--models", nargs="+", default=["parakeet_v3", "whisper_base"])
    parser.add_argument("--segmentations", nargs="+", choices=[*ONE_WINDOW, "fixed60"], default=ONE_WINDOW)
    parser.add_argument("--precision", default="auto", help="check this one, and not the default")
    args = parser.parse_args()

    header(
        "Corpus",
        "Cell",
        "float32",
        args.precision,
        "Stock bfloat16",
        "Words changed (%)",
        "Longest dropped run",
        "Passes",
    )
    passed = []
    for corpus in ("harper_valley", "accents"):
        manifest = CORPORA / corpus / "cuts.jsonl"
        folders = args.results_dir / f"{corpus}_float32", args.results_dir / f"{corpus}_default"
        exact = run(manifest, folders[0], args, "precision=float32", "batch_size=1")
        fast = run(manifest, folders[1], args, f"precision={args.precision}", "--force_transcription")
        sessions = read_manifest(manifest)
        for model, segmentation in product(args.models, args.segmentations):
            cell = f"{model}.{segmentation}"
            heard = [stored_transcripts(folder / "hypotheses" / f"{cell}.jsonl", ()) for folder in folders]
            texts = [[normalise(each[session.id].text) for session in sessions] for each in heard]
            dropped = max(map(longest_dropped_run, (normalise(session.text) for session in sessions), *texts))
            difference, stock = abs(fast[cell] - exact[cell]), None
            if difference > MARGIN and segmentation in ONE_WINDOW and model in CHECKPOINTS:
                peer = measure(HERE / "peer_script.py", manifest, segmentation, CHECKPOINTS[model])
                stock = json.loads(peer.output)["wer"]
            allowed = MARGIN if stock is None else abs(stock - exact[cell])
            passed.append(dropped < DROPPED_RUN and difference <= allowed)
            changed, verdict = 100 * jiwer.wer(*texts), "yes" if passed[-1] else "no"
            row(corpus, cell, exact[cell], fast[cell], stock or "", changed, dropped, verdict)
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

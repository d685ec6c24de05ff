"""`werflow align`: add word times to a manifest."""

import argparse
import sys
from pathlib import Path

from werflow.core.errors import InputError, listed

DEFAULT_MODEL = "wav2vec2_base"
POOR_SHARE = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--manifest", type=Path, required=True, help="Lhotse cuts; this file is never changed")
    parser.add_argument("--out", type=Path, required=True, help="the manifest to write, .jsonl or .jsonl.gz")
    parser.add_argument("--data_dir", type=Path, help="where relative audio paths start (default: beside the manifest)")
    parser.add_argument("--transcript_key", help="align this transcript of each supervision's custom, not its text")
    parser.add_argument("--limit_to", type=int, metavar="N", help="align and write only the first N sessions")
    parser.add_argument("--checkpoint", help="hub name or folder of a wav2vec 2.0 CTC model of letters")
    parser.add_argument("--realign", action="store_true", help="also replace the word times that turns already have")
    parser.add_argument("--force", action="store_true", help="replace --out if it exists")


def main(args: argparse.Namespace) -> int:
    from werflow.experiment.build import build
    from werflow.experiment.compose import member
    from werflow.recognition.hub.ctc import CtcRecognizer
    from werflow.word_timing.manifest import align_manifest

    if args.out.is_dir():
        raise InputError(f"--out is {args.out}, which is a folder. Name the manifest to write.")
    if args.out.exists() and not args.force:
        raise InputError(f"{args.out} exists. Choose a new file, or pass --force to replace it.")
    # The words are given, so rounding cannot change them.
    config = member("model", DEFAULT_MODEL) | {"auto_bfloat16": True}
    if args.checkpoint:
        config |= {"checkpoint": args.checkpoint, "revision": None}
    sessions = align_manifest(
        args.manifest,
        args.out,
        build(CtcRecognizer, config, "model"),
        data_dir=args.data_dir,
        transcript_key=args.transcript_key,
        limit_to=args.limit_to,
        realign=args.realign,
        english_only=not args.checkpoint,
    )
    words, placed = sum(session.words for session in sessions), sum(session.placed for session in sessions)
    share = f" ({placed / words:.1%})" if words else ""
    print(f"Wrote {args.out}: placed {placed:,} of {words:,} words{share}.")
    if kept := sum(session.kept_turns for session in sessions):
        print(f"Turns that kept the word times they had: {kept:,}. Pass --realign to replace those.")
    if skipped := [session.id for session in sessions if session.is_skipped]:
        print(f"Not aligned, as the model knows only English: {listed(skipped)}.", file=sys.stderr)
    if poor := [session.id for session in sessions if session.placed < POOR_SHARE * session.words]:
        print(f"Most words are unplaced in {listed(poor)}. Check text, times, channel and language.", file=sys.stderr)
    return 1 if words and not placed else 0

"""`werflow import`: write a manifest from data in another form."""

import argparse
import shlex
from pathlib import Path

from werflow.cli.source_flags import add_audio_flags, add_reading_flags, read_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, help="a folder of audio and transcripts, a table, or another toolkit's data")
    add("-o", "--out", type=Path, default=Path("cuts.jsonl"), help="the new manifest (default: cuts.jsonl)")
    add("--data_dir", type=Path, help="the folder of the audio, where relative paths start (default: the source's)")
    add("--transcript_key", help="take the reference from this column")
    add("--config_dir", type=Path, help="a folder with your own YAML files")
    add_reading_flags(parser)
    add_audio_flags(parser)


def main(args: argparse.Namespace) -> int:
    from werflow.core.errors import listed
    from werflow.corpus.description import describe
    from werflow.corpus.reader import import_corpus

    corpus = import_corpus(args.source, args.out, read_options(args, args.source))
    print(f"Wrote {args.out}.\n{describe(corpus.sessions, corpus.account)}")
    if corpus.unreferenced:
        print(f"Left out, with no transcript: {listed(corpus.unreferenced, 20)}.")
    print(f"Next: werflow run --manifest {shlex.quote(str(args.out))}")
    return 0

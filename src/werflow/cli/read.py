"""`werflow read`: show what werflow takes from a file or folder, and all that it leaves out."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from werflow.cli.normalizer_flags import add_normalizer_flags
from werflow.cli.source_flags import add_reading_flags, read_options

if TYPE_CHECKING:
    from werflow.core.session import Session


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, metavar="FILE", help="a transcript, a table, a manifest or a folder")
    add("--hypothesis", action="store_true", dest="is_hypothesis", help="read it as a recogniser's output")
    add("--transcript_key", "--hypothesis_key", help="take the text from this column, or this custom field")
    add("--data_dir", type=Path, help="the folder of the audio")
    add_reading_flags(parser)
    add_normalizer_flags(parser, default="calls")


def main(args: argparse.Namespace) -> int:
    from werflow.api.normalizers import named_normalizer
    from werflow.core.wording import counted
    from werflow.corpus.reader import read_corpus
    from werflow.report.formats import printable
    from werflow.text.marks import uncounted

    normalizer = named_normalizer(args.normalizer, args.config_dir, mappings=args.mappings, spellings=args.spellings)
    options = read_options(args, args.source)
    corpus = read_corpus(args.source, options)
    sessions, account = corpus.sessions, corpus.account
    options.refuse_unused_columns([account])
    lines = [f"{args.source}: {', '.join(account.formats)}, {counted(len(sessions), 'session')}"]
    left_out = [(each.kind, each.text, each.position) for each in account.set_aside]
    for session, own in zip(sessions, normalizer.for_sessions(sessions), strict=True):
        lines += ["", *_shown(session)]
        marks = uncounted(session.text, own.reading, "hypothesis" if args.is_hypothesis else "reference")
        left_out += [(kind, mark, session.id) for kind, mark in marks]
    lines += ["", "Left out:" if left_out else "Nothing was left out."]
    lines += [f"  {kind}: {text}" + f"  ({where})" * bool(where) for kind, text, where in left_out]
    print("\n".join(map(printable, lines)))
    return 0


def _shown(session: "Session") -> Iterator[str]:
    yield session.id + _fields(session.metadata)
    is_timed = session.timed
    for turn in session.turns:
        times = f"{turn.start:.2f}-{turn.end:.2f}  " * is_timed
        facts = {"role": turn.role} if turn.role and "role" not in session.metadata else {}
        voice = f"{turn.speaker or ''}{_fields(facts | dict(turn.facts))}".strip()
        yield f"  {times}{voice}{' | ' * bool(voice)}{turn.text}"
    if not session.turns:
        yield f"  {session.text}"


def _fields(metadata: dict[str, str]) -> str:
    return f" ({', '.join(f'{key}={value}' for key, value in metadata.items())})" if metadata else ""

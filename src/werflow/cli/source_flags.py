"""The flags that say how to read a source."""

import argparse
from dataclasses import fields
from pathlib import Path

from werflow.formats.options import ReadOptions


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", action="append", metavar="[PATH=]NAME", help="settle a format, such as text, lines, kaldi or csv")
    add("--columns", type=_pair, nargs="+", default=[], metavar="MEANING=NAME", help="such as audio=Clip text=Said")
    add("--metadata", type=Path, help="a table of facts, such as accents, by id, file name or speaker")
    add("--speaker_labels", action="store_true", default=None, help="take each doubtful 'Name:' for a speaker's label")
    add(
        "--speakers",
        type=_names,
        default=(),
        metavar="NAME,NAME",
        help="these are labels, and other doubtful ones speech",
    )
    add("--no_speaker_labels", action="store_false", dest="speaker_labels", help="take all of a text as spoken words")
    add("--heading", action="store_true", default=None, help="take doubtful lines above a dialogue for its heading")
    add("--no_heading", action="store_false", dest="heading", help="take them for speech")
    add("--channels", type=_names, default=(), metavar="FIRST,SECOND", help="who is on each, such as agent,customer")


def add_audio_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--channel", type=int, metavar="N", help="take this channel, from 0, where the transcript names none")
    add("--mix", action="store_true", help="mix the channels where the transcript names none")
    add("--skip_unreferenced", action="store_true", help="leave out the recordings that have no transcript")
    add("--ctm", type=Path, help="word times, for latency")


def read_options(args: argparse.Namespace, source: Path) -> ReadOptions:
    """For a command with one source."""
    given = {each.name: getattr(args, each.name) for each in fields(ReadOptions) if hasattr(args, each.name)}
    given.update(columns=dict(args.columns), format=None)
    return ReadOptions(**given).for_only(source, only_format(args))


def only_format(args: argparse.Namespace) -> str | None:
    return str(args.format[-1]).rpartition("=")[2] if args.format else None


def _pair(argument: str) -> tuple[str, str]:
    meaning, _, name = argument.partition("=")
    if not name.strip():
        raise argparse.ArgumentTypeError(f"'{argument}' is not MEANING=NAME, such as text=Transcript")
    return meaning, name


def _names(argument: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in argument.split(","))

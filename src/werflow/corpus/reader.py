"""The one way in: strings, a file, a folder or a manifest become sessions, with or without their audio."""

import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from werflow.core.errors import InputError
from werflow.core.faults import Faults
from werflow.core.paths import absolute
from werflow.core.session import Session
from werflow.corpus.entries import UNREFERENCED, source_entries, typed_entries
from werflow.corpus.facts import in_one_spelling
from werflow.corpus.folders import Contents, contents, stem
from werflow.corpus.manifest import are_sessions, is_manifest, read_manifest, read_manifest_texts
from werflow.corpus.metadata import with_metadata
from werflow.corpus.sessions import sessions_of
from werflow.corpus.tracks import Track, tracks_of
from werflow.formats.entry import Entry, File
from werflow.formats.options import Account, ReadOptions
from werflow.formats.replies import own_formats
from werflow.formats.suffixes import bare_name, format_suffix

Source = Path | Mapping[str, str]
"""A file or folder, or texts by id."""
NOT_LIKE_THE_OTHERS = (
    "is of another kind than the other references, so it may be a recogniser's. Save it as they are, or move it away."
)


@dataclass(frozen=True)
class Corpus:
    sessions: list[Session]
    account: Account
    is_unnamed: bool = False
    """It is one recording, in a file that gives it no name."""

    @property
    def unreferenced(self) -> list[str]:
        """The recordings that were left out for lack of a transcript."""
        return [each.text for each in self.account.set_aside if each.kind == UNREFERENCED]


def read_corpus(source: Source, options: ReadOptions | None = None, heard: Collection[str] = ()) -> Corpus:
    """Or an `InputError` that lists every fault. It writes only within `options.audio_into`.

    `heard` names what the hypotheses are about, where those may be utterances or whole calls.
    """
    options = options or ReadOptions()
    file, found = _opened(source, options, "references")
    is_unnamed = False
    if isinstance(source, Path) and is_manifest(source) and (not options.with_audio or are_sessions(source)):
        file.account.formats["manifest"] += 1
        read = read_manifest if options.with_audio else read_manifest_texts
        sessions = read(source, options.data_dir, options.transcript_key)
    else:
        with file.faults:
            tracks = tracks_of(file, _entries(source, file, found), heard)
            taken = set(map(stem, found.transcripts))
            for path in (path for path in found.passed_over if stem(path) in heard and stem(path) not in taken):
                file.faults.at(path).fault("", NOT_LIKE_THE_OTHERS)
            if not file.faults.messages:
                sessions = sessions_of(tracks, options, bare_name(file.path.name))
        if not sessions:
            raise InputError(
                f"{file.path} has no {'recording with a transcript' if options.with_audio else 'transcripts'}."
            )
        is_unnamed = tracks[0].recording is None
    if options.with_audio:
        options.refuse_unused_columns([file.account])
    sessions = with_metadata(sessions, [options.metadata] if options.metadata else found.metadata)
    if options.ctm:
        from werflow.corpus.word_times import with_word_times

        sessions = with_word_times(sessions, options.ctm)
    return Corpus(in_one_spelling(sessions), file.account, is_unnamed)


def read_tracks(source: Source, options: ReadOptions, name: str) -> tuple[list[Track], Account]:
    """A recogniser's output, which only the references can divide into sessions."""
    file, found = _opened(source, replace(options, is_hypothesis=True), name)
    if isinstance(source, Path) and is_manifest(source):
        sessions = read_manifest_texts(source, None, options.transcript_key)
        return [Track(session.id, None, _as_heard(session, file)) for session in sessions], file.account
    with file.faults:
        tracks = tracks_of(file, _entries(source, file, found))
    if not tracks:
        raise InputError(f"{file.path} has no transcripts.")
    return tracks, file.account


def _opened(source: Source, options: ReadOptions, name: str) -> tuple[File, Contents]:
    path, found = (source, contents(source, options)) if isinstance(source, Path) else (Path(name), Contents())
    return File(path, Faults(path), options), found


def _entries(source: Source, file: File, found: Contents) -> list[Entry]:
    return source_entries(file, found) if isinstance(source, Path) else typed_entries(file, source)


def _as_heard(session: Session, file: File) -> list[Entry]:
    if len({turn.speaker for turn in session.turns}) < 2:
        return [Entry(file.at(), session.text)]
    return [
        Entry(file.at(), turn.text, (turn.start, turn.end) if session.timed else None, turn.speaker)
        for turn in session.turns
    ]


def source_files(source: Path, options: ReadOptions | None = None) -> list[Path]:
    """The files that are read, found without opening audio. Faults are left for the reader to report."""
    options = options or ReadOptions()
    files = list(filter(None, [options.metadata, options.ctm]))
    with suppress(InputError):
        found = contents(source, options)
        files += [*found.transcripts, *found.metadata, *own_formats(options.config_dir)]
        if options.with_audio:
            files += found.recordings
            lists = [file for file in found.transcripts if file not in found.audio_of]
            if any(format_suffix(file) != ".parquet" for file in lists):
                file = File(source, _Unreported(source), replace(options, audio_into=None))
                files += [Path(entry.audio) for entry in source_entries(file, found) if entry.audio]
    return list(dict.fromkeys(map(absolute, files) if options.with_audio else files))


class _Unreported(Faults):
    def add(self, message: str) -> None:
        pass


def import_corpus(source: Path, out: Path, options: ReadOptions) -> Corpus:
    """Write the manifest `out`, which must be new. With any fault in the source, nothing is written."""
    from werflow.corpus.manifest_writer import write_manifest

    if format_suffix(out) != ".jsonl":
        raise InputError(f"--out is {out}, but a manifest's name ends in .jsonl or .jsonl.gz.")
    if os.path.lexists(out):
        raise InputError(f"{out} exists, and import never replaces a file. Remove it, or choose another --out.")
    if is_manifest(source) and are_sessions(source) and options.forced_format != "lhotse":
        raise InputError(f"{source} is already a manifest. Check it with: werflow validate --manifest")
    names = (absolute(out.parent) / f"{bare_name(out.name)}_audio{number if number > 1 else ''}" for number in count(1))
    new_folder = next(name for name in names if not os.path.lexists(name))
    try:
        corpus = read_corpus(source, replace(options, with_audio=True, audio_into=new_folder))
        write_manifest(corpus.sessions, out)
    except BaseException:
        shutil.rmtree(new_folder, ignore_errors=True)
        raise
    return corpus

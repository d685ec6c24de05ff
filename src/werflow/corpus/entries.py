"""All entries of a source, each with the name and the audio of its recording."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from werflow.core.errors import InputError
from werflow.core.faults import Place, shown
from werflow.core.paths import AUDIO_SUFFIXES, absolute, data_folder, is_file, locate, missing_file
from werflow.corpus import folders
from werflow.corpus.cuts.parts import read_parts
from werflow.corpus.folders import Contents
from werflow.corpus.manifest import is_manifest
from werflow.formats import kaldi
from werflow.formats.catalogue import read_file
from werflow.formats.entry import Entry, File
from werflow.formats.suffixes import bare_name

UNREFERENCED = "recording"
"""What an account calls one without a transcript."""


def typed_entries(source: File, texts: Mapping[str, str]) -> list[Entry]:
    return [
        Entry(Place(source.faults, f"item {shown(id_)}"), text, id=id_, is_typed=True) for id_, text in texts.items()
    ]


def source_entries(source: File, found: Contents) -> list[Entry]:
    options = source.options
    for file in found.passed_over:
        source.account.add("file", file.name, source.faults.at(file))
    if found.kaldi_folder:
        source.account.formats["kaldi"] += 1
        entries, silent = kaldi.read_data_folder(replace(source, path=found.kaldi_folder))
        for place in silent:
            _unreferenced(source, place, "Add it to text")
        return _located(entries, found.kaldi_folder / "wav.scp", source)
    if source.path.is_dir():
        entries = list(_of_folder(source, found))
    else:
        entries = _located(read_parts(source) if is_manifest(source.path) else read_file(source), source.path, source)
    if options.with_audio or found.recordings:
        _link_by_name(source, entries, found.recordings)
    return entries


def _of_folder(source: File, found: Contents) -> Iterator[Entry]:
    """A file is about the recording of its own name, unless the files name several recordings each."""
    if not found.transcripts:
        raise InputError(
            f"{source.path} has no transcripts. Put each beside its recording, as a .txt file of its name."
        )
    read: dict[Path, list[Entry]] = {}
    for file in found.transcripts:
        try:
            read[file] = read_file(replace(source, path=file, in_folder=True))
        except InputError as error:  # So that the faults of all files are listed together.
            source.faults.add(str(error).replace(f"{source.path}/", "", 1))
            read[file] = [Entry(source.faults.at(file), "")]
    unpaired = [file for file in read if file not in found.audio_of]
    are_lists = any(len({(entry.id, entry.audio) for entry in read[file]}) > 1 for file in unpaired)
    names = dict(zip(unpaired, folders.short_names([file.as_posix() for file in unpaired]), strict=True))
    recordings = folders.by_stem(found.recordings)
    splits = {file: _split(file) for file in read}
    for file, entries in read.items():
        audio = found.audio_of.get(file)
        is_list = are_lists or bool(splits[file]) or kaldi.is_chapter(file) or file.name == "text"
        facts = _subfolder(audio or file, source) if not splits[file] else {}
        facts |= {"split": splits[file]} if splits[file] and len(set(splits.values())) > 1 else {}
        for entry in entries if audio else _located(entries, file, source):
            names_audio = entry.audio and not source.options.is_hypothesis
            if audio or not (names_audio or entry.id in recordings or (is_list and (entry.id or entry.audio))):
                entry.id, entry.audio = names.get(file), str(absolute(audio)) if audio else None
            entry.origin, entry.metadata = file, {**facts, **entry.metadata}
            yield entry


def _split(file: Path) -> str:
    """That of a Hugging Face dataset's file, or nothing for any other file."""
    if file.name.lower() in folders.METADATA_FILES:
        return file.parent.name or "."
    if file.suffix.lower() != ".parquet":
        return ""
    return file.parent.name if file.stem.isdecimal() else file.stem.partition("-")[0]


def _subfolder(file: Path, source: File) -> dict[str, str]:
    top = source.path if file.is_relative_to(source.path) else source.options.data_dir or source.path
    return {"folder": file.parent.relative_to(top).as_posix()} if file.parent != top else {}


def _located(entries: list[Entry], file: Path, source: File) -> list[Entry]:
    """With whole paths in place of those that the file gives. A hypothesis only uses them as names."""
    options, folder = source.options, data_folder(file, source.options.data_dir)
    paths: dict[str, str | None] = {}
    for entry in entries if not options.is_hypothesis else ():
        if (given := entry.audio) and given not in paths:
            if not options.with_audio:
                paths[given] = os.path.normpath(f"{folder}/{given}" if given[0] != "/" else given).replace("\\", "/")
            elif "://" in given or not is_file(path := locate(given, folder)):
                fetched = "is an address, which werflow never fetches. Download the audio, and name the file."
                entry.place.fault("audio", fetched if "://" in given else missing_file(given, folder))
                paths[given] = None
            else:
                paths[given] = str(path.parent.resolve() / path.name if ".." in path.parts else path)
    kept = [entry for entry in entries if paths.get(entry.audio or "", True)]
    for entry in kept:
        entry.audio = paths.get(entry.audio or "", entry.audio)
    return kept


def _link_by_name(source: File, entries: list[Entry], recordings: list[Path]) -> None:
    """Entries that name no audio get the recording of their name. Any recording left over has no transcript."""
    options = source.options
    if nameless := [entry for entry in entries if not entry.audio]:
        recordings = recordings or folders.all_audio(options.data_dir)
        if not recordings:
            raise InputError(
                f"{source.path} has texts, but no audio ({' '.join(sorted(AUDIO_SUFFIXES))}). Name the audio's folder "
                "with --data_dir, or a table's column for it as in --columns audio=NAME."
            )
    by_stem = folders.by_stem(recordings)
    reported: set[str] = set()
    for entry in nameless:
        name = entry.id or bare_name(source.path.name)
        if len(fitting := by_stem.get(folders.stem(Path(name)), [])) == 1:
            entry.id, entry.audio = None, str(absolute(fitting[0]))
            entry.metadata = {**_subfolder(fitting[0], source), **entry.metadata}
        elif options.with_audio and name not in reported:
            reported.add(name)
            problem = "fits several audio files" if fitting else "has no audio file of that name"
            entry.place.fault("", f"{problem}. Name the audio's folder with --data_dir, or move the text away.")
    used = {entry.audio for entry in entries}
    for audio in (audio for audio in recordings if str(absolute(audio)) not in used):
        _unreferenced(source, source.faults.at(audio), f"Add {shown(audio.stem + '.txt')}")
    if options.with_audio:
        entries[:] = [entry for entry in entries if entry.audio]


def _unreferenced(source: File, place: Place, remedy: str) -> None:
    if source.options.with_audio and not source.options.skip_unreferenced:
        place.fault("", f"has no transcript. {remedy}, or leave such recordings out with --skip_unreferenced.")
    else:
        source.account.add(UNREFERENCED, place.id or place.position, place)

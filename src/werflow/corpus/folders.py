"""Which files of a source are transcripts, and which recording each is about."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from werflow.core.errors import InputError
from werflow.core.faults import Faults
from werflow.core.paths import is_file
from werflow.core.values import as_name
from werflow.corpus.manifest import is_manifest
from werflow.formats import columns, kaldi, suffixes
from werflow.formats.entry import File
from werflow.formats.options import ReadOptions
from werflow.formats.rows import column_name, read_rows
from werflow.formats.suffixes import bare_name, format_suffix, is_audio

RESULTS_MARK = ".werflow-results"
"""`werflow run .` writes its results within the source."""
SUMMARIES = frozenset({"summary.json", "summary.previous.json"})
METADATA_FILES = ("metadata.csv", "metadata.tsv", "metadata.jsonl", "metadata.parquet", "metadata.xlsx")
KALDI_FILES = ("wav.scp", "text", "segments", "utt2spk")
ABOUT_THE_FOLDER = re.compile(r"(?:readme.*|licen[cs]e|notes)(?:\..*)?", re.IGNORECASE)
TYPED = (".txt", *suffixes.DOCUMENTS)
ANY_DATA = (*suffixes.JSON[:3], *suffixes.TABLES, *suffixes.UNREAD, *TYPED)
"""A file with such a suffix need not be a transcript."""


@dataclass
class Contents:
    transcripts: list[Path] = field(default_factory=list)
    recordings: list[Path] = field(default_factory=list)
    """Those that should each have a transcript."""
    audio_of: dict[Path, Path] = field(default_factory=dict)
    """For the transcripts that have the name of a recording."""
    metadata: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    kaldi_folder: Path | None = None


def contents(source: Path, options: ReadOptions) -> Contents:
    if not source.is_dir():
        if not is_file(source):
            raise InputError(f"There is no file {source}.")
        if source.name in KALDI_FILES and is_file(source.with_name("wav.scp")) and not options.is_hypothesis:
            return Contents(_kaldi_files(source.parent), kaldi_folder=source.parent)
        return Contents([source])
    told = options.forced_format or options.format
    if is_file(source / "text") and (is_file(source / "wav.scp") or is_file(source / "utt2spk")) and told != "folder":
        return (
            Contents([source / "text"])
            if options.is_hypothesis
            else Contents(_kaldi_files(source), kaldi_folder=source)
        )
    if is_file(source / "wav.scp") and not is_file(source / "text"):
        raise InputError(f"{source} is a Kaldi folder without the file `text`, which holds the transcripts. Add it.")
    everything, tables = all_files(source), metadata_files(source)
    files = [file for file in everything if file.name.lower() not in METADATA_FILES and not is_audio(file)]
    recordings = list(filter(is_audio, everything)) or all_audio(options.data_dir)
    names = {stem(file) for file in recordings}
    files = [file for file in files if not ABOUT_THE_FOLDER.fullmatch(file.name) or stem(file) in names]
    # A file that cannot be read is listed so that it is refused, rather than left out unseen.
    known = [file for file in files if format_suffix(file) in (*suffixes.FORMAT_OF, *suffixes.UNREAD)]
    known = [file for file in known if format_suffix(file) != ".jsonl" or not is_manifest(file)]
    if tables and told != "folder" and (told == "audiofolder" or (recordings and not known) or _has_text(tables[0])):
        return Contents(tables)
    transcripts = list(filter(kaldi.is_chapter, known)) or known or ([] if recordings else files)
    if len({format_suffix(file) == ".rttm" for file in transcripts}) > 1:
        transcripts = [file for file in transcripts if format_suffix(file) != ".rttm"]
    found = Contents(transcripts, [] if options.is_hypothesis else recordings, metadata=tables)
    if found.recordings:
        _pair(found)
    taken = set(found.transcripts)
    found.passed_over = [file for file in known if file not in taken]
    ranks = {suffix: rank for rank, suffix in enumerate(suffixes.FORMAT_OF)}
    found.transcripts.sort(key=lambda file: (file.parent, bare_name(file.name), ranks.get(format_suffix(file), 99)))
    return found


def _pair(found: Contents) -> None:
    """A recording's transcript has its name, and lies beside it, or else in a folder without audio."""
    folders = {audio.parent for audio in found.recordings}
    by_name: dict[tuple[Path | None, str], list[Path]] = defaultdict(list)
    for file in found.transcripts:
        by_name[file.parent if file.parent in folders else None, stem(file)].append(file)
    namesakes = by_stem(found.recordings)
    chosen, rejected = {}, set()
    for audio in found.recordings:
        beside, elsewhere = by_name[audio.parent, stem(audio)], by_name[None, stem(audio)]
        own = beside or elsewhere * (len(namesakes[stem(audio)]) == 1)
        # Among several folders, the one with .txt files may as well be a recogniser's.
        typed = [file for file in own if format_suffix(file) in TYPED and len({each.parent for each in own}) == 1]
        chosen[audio] = typed or own
        rejected |= {_kind(file) for file in beside + elsewhere if file not in chosen[audio]}
    # What is passed over for one recording, such as a recogniser's JSON, is no reference for another.
    for audio, files in chosen.items():
        found.audio_of |= {f: audio for f in files if _kind(f) not in rejected or _kind(f) == (audio.parent, ".txt")}
    in_use = set(map(format_suffix, found.audio_of))

    def is_wanted(file: Path) -> bool:
        is_transcript = format_suffix(file) in in_use or format_suffix(file) not in ANY_DATA or not in_use
        return stem(file) not in namesakes and is_transcript and _kind(file) not in rejected

    found.transcripts = [file for file in found.transcripts if file in found.audio_of or is_wanted(file)]


def _kind(file: Path) -> tuple[Path, str]:
    return file.parent, format_suffix(file)


def stem(file: Path) -> str:
    return as_name(bare_name(file.name)) or ""


def by_stem(files: Iterable[Path]) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for file in files:
        found.setdefault(stem(file), []).append(file)
    return found


def _kaldi_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if is_file(file) and not is_audio(file))


def _has_text(table: Path) -> bool:
    def is_header(names: Iterable[str]) -> bool:
        return bool(columns.matching(list(map(column_name, names)), columns.TEXT))

    with suppress(InputError):
        return any(is_header(row) for _, row in read_rows(File(table, Faults(table)), is_header, ""))
    return False


def all_files(folder: Path) -> list[Path]:
    """All below the folder but hidden ones, such as macOS's `._call.wav` and Office's `~$calls.xlsx`."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.")

    found = []
    visited: set[Path] = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        is_results = visited and (RESULTS_MARK in names or (".werflow" in folders and not SUMMARIES.isdisjoint(names)))
        if (real := Path(parent).resolve()) in visited or is_results:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
    return found


def all_audio(folder: Path | None) -> list[Path]:
    return list(filter(is_audio, all_files(folder))) if folder else []


def metadata_files(folder: Path) -> list[Path]:
    """At the folder's top, or else one for each split, as in a Hugging Face audio folder."""
    for pattern in ("", "*/", "*/*/"):
        if files := sorted(f for f in folder.glob(f"{pattern}[Mm]etadata.*") if f.name.lower() in METADATA_FILES):
            return files
    return []


def short_names(paths: Sequence[str]) -> list[str]:
    """Each file's name without its suffix, and with as many folders as the files need to be told apart."""
    split = [path.rpartition("/") for path in paths]
    bare = [(folder, re.sub(r"(?<=.)\.(?:audio|mov|mkv|avi)$", "", bare_name(name))) for folder, _, name in split]
    if len({name for _, name in bare}) < len(set(bare)):
        common = len(os.path.commonpath([f"/{folder}" for folder, _ in bare]).strip("/"))
        return [as_name(f"{folder}/{name}".strip("/")[common:].lstrip("/")) or name for folder, name in bare]
    return [as_name(name) or name for _, name in bare]

"""Putting files into a folder that may also hold the user's own.

`.werflow/<kind>.json` lists the files that one kind of command wrote there, with their hashes. Only a file
that is listed and unchanged is ever replaced, moved or removed.
"""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from werflow.core.errors import InputError, WerflowError, listed
from werflow.core.files import hash_file, write_text
from werflow.core.record import Versioned
from werflow.report.unlisted import unlisted_run_files

SUMMARY, PREVIOUS, PRIVATE = "summary.json", "previous", ".werflow"
SET_ASIDE = {
    "score": {name: name.replace(".", ".previous.") for name in (SUMMARY, "report.html", "report_summary.html")}
}
"""Renamed before the work starts, so that they cannot pass for its results if it fails."""

Files = dict[str, str]
"""The SHA-256 of each relative path."""


class Ledger(Versioned):
    files: set[tuple[str, str]] = set()


@contextmanager
def publishing(folder: Path, kind: str, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Yield an empty folder. If the block ends well, its files replace those of the same kind in `folder`."""
    renamed, staging = SET_ASIDE.get(kind, {}), folder / PRIVATE / "staging"
    if folder.resolve() in {path.resolve() for path in inputs}:
        raise InputError(f"{folder} is an input, and results in it would be read as transcripts. Name another folder.")
    refuse_unwritable(folder)
    refuse_foreign(folder, kind, [*renamed, *renamed.values()])
    staging.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / PRIVATE / "lock").acquire(blocking=False)
    except Timeout:
        raise WerflowError(f"Another werflow command is writing to {folder}. Wait, or name another folder.") from None
    with lock:
        old = _own_files(folder, kind)
        _refuse_inputs(folder, old, inputs)
        _note(folder, kind, old, {new: old[name] for name, new in renamed.items() if name in old})
        for name in renamed.keys() & old.keys():
            (folder / name).replace(folder / renamed[name])
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
            files = (path for path in staging.rglob("*") if path.is_file())
            _move(staging, {path.relative_to(staging).as_posix(): hash_file(path) for path in files}, folder, kind)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def retire(folder: Path, kind: str) -> None:
    """Move finished results to `previous/`, in place of those there, and clear away unfinished ones."""
    _note(folder, kind, own := _own_files(folder, kind))
    if _are_finished(own):
        _move(folder, own, folder / PREVIOUS, kind, keep=True)
    _remove(folder, own)


def refuse_to_retire(folder: Path, kind: str, inputs: Collection[Path]) -> None:
    """Refuse if retiring the results would remove an input."""
    _refuse_inputs(folder, own := _own_files(folder, kind), inputs)
    if _are_finished(own):
        _refuse_inputs(folder / PREVIOUS, _own_files(folder / PREVIOUS, kind), inputs)


def _are_finished(own: Files) -> bool:
    return SUMMARY in own or ("provenance.json" in own and "sessions.csv" not in own)


def written_files(folder: Path) -> list[str]:
    """The results in a folder, whichever command wrote them."""
    return [name for kind in ("run", "score") for name in _own_files(folder, kind)] or [SUMMARY, "scores.json"]


def refuse_unwritable(folder: Path) -> None:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir():
        raise InputError(f"{existing} is a file. Name a folder for the results.")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"{existing} is read-only. Make it writable, or put the results in another folder.")


def refuse_foreign(folder: Path, kind: str, names: Collection[str]) -> None:
    """Refuse if a file of the user's has one of these names."""
    taken = {name for name in names if os.path.lexists(folder / name)}
    taken -= _own_files(folder, kind).keys() if taken else set()
    taken |= {str(each) for each in _parents(names) if (folder / each).is_symlink() or (folder / each).is_file()}
    if taken:
        raise InputError(
            f"{folder} already has {listed(sorted(taken))}, which this command did not write or which changed since. "
            "Move that away, or name another folder."
        )


def _refuse_inputs(folder: Path, own: Files, inputs: Iterable[Path]) -> None:
    doomed = {place for name in own for place in ((folder / name).resolve(), (folder / name).parent.resolve())}
    for path in inputs:
        if path.resolve() in doomed:
            raise InputError(f"{path} is an input, and the results would replace it. Copy it elsewhere first.")


def _move(source: Path, new: Files, folder: Path, kind: str, *, keep: bool = False) -> None:
    """The summary leaves first and arrives last, so that a folder that has one is complete."""
    old = _own_files(folder, kind)
    refuse_foreign(folder, kind, new)
    _note(folder, kind, old, new)
    _remove(folder, old)
    for name in sorted(new, key=lambda name: name == SUMMARY):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if keep:
            # The source stays whole until the copy is, so a run that is killed here loses neither.
            shutil.copyfile(source / name, scratch := folder / PRIVATE / "copy")
        (scratch if keep else source / name).replace(folder / name)
    _note(folder, kind, new)


def _remove(folder: Path, files: Files) -> None:
    for name in sorted(files, key=lambda name: (name != "provenance.json", name != SUMMARY)):
        (folder / name).unlink()
    for parent in sorted(_parents(files), reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()


def _own_files(folder: Path, kind: str) -> Files:
    if (ledger := folder / PRIVATE / f"{kind}.json").is_file():
        noted = Ledger.from_file(ledger, "It is unknown which files are werflow's, so name another folder.").files
    else:
        noted = {(name, hash_file(folder / name)) for name in unlisted_run_files(folder)} if kind == "run" else set()
    paths = ((name, digest, folder / name) for name, digest in noted)
    return {
        name: digest
        for name, digest, path in paths
        if path.is_file() and not path.is_symlink() and path.resolve().is_relative_to(folder.resolve())
        if hash_file(path) == digest
    }


def _parents(names: Iterable[str]) -> set[Path]:
    return {parent for name in names for parent in Path(name).parents[:-1]}


def _note(folder: Path, kind: str, *states: Files) -> None:
    """Files are listed before they appear, so that a killed run leaves none that the next would refuse."""
    ledger = Ledger(files={entry for state in states for entry in state.items()})
    write_text(folder / PRIVATE / f"{kind}.json", ledger.model_dump_json())

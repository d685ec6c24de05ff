"""References and hypotheses in the forms that Python callers have them."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from werflow.core.cell import Cell
from werflow.core.errors import InputError, listed
from werflow.core.faults import Faults, shown
from werflow.core.session import Session
from werflow.corpus.pairing import System, named_systems, references_for, source_name
from werflow.corpus.reader import Source
from werflow.formats.catalogue import READERS
from werflow.formats.columns import is_file_name
from werflow.formats.options import Account, ReadOptions
from werflow.scoring.evaluation import REFERENCES

Texts = str | Iterable[str] | Mapping[Any, str] | Path
Systems = Texts | Sequence[Path] | Mapping[str, Texts]

ONLY_SYSTEM = "hypothesis"
SURROGATE = re.compile(r"[\ud800-\udfff]")


class Column(list[Any]):
    """The texts of a pandas Series."""

    def __init__(self, series: Any) -> None:
        super().__init__(series)
        self.labels = list(series.index)
        self.has_ids = all(isinstance(label, str) for label in self.labels) and len(set(self.labels)) == len(self)


@dataclass(frozen=True)
class Given:
    references: Texts
    systems: dict[str, Texts]

    @classmethod
    def of(cls, references: Texts, hypotheses: Systems) -> "Given":
        references, found = _settled(references), _settled(hypotheses)
        if all(isinstance(each, str) and each and os.path.lexists(each + os.sep) for each in (references, found)):
            raise _file_as_text(references)
        if isinstance(found, list) and found and all(isinstance(each, Path) for each in found):
            systems: Mapping[str, Any] = named_systems(found)
        elif isinstance(found, Path):
            systems = named_systems([found])
        elif (
            isinstance(found, Mapping) and found and (isinstance(references, str) or all(map(_is_many, found.values())))
        ):
            systems = found
        else:
            systems = {ONLY_SYSTEM: found}
        return cls(references, {str(name): _settled(texts) for name, texts in systems.items()})

    @property
    def paths(self) -> list[Path]:
        return [each for each in (self.references, *self.systems.values()) if isinstance(each, Path)]

    @property
    def name(self) -> str:
        path = self.references
        return f"{path.absolute().parent.name}/{source_name(path)}" if isinstance(path, Path) else "the given texts"

    def read(
        self, options: ReadOptions, hypothesis_key: str | None, formats: Mapping[Path, str]
    ) -> tuple[list[Session], list[Cell], dict[str, Account]]:
        """With an account of the references, and of each system."""
        if unknown := formats.keys() - {path.resolve() for path in self.paths}:
            raise InputError(f"--format names {listed(map(str, unknown))}, which is neither --ref nor --hyp.")
        if options.transcript_key and not isinstance(self.references, Path):
            raise InputError("transcript_key applies only to references in a file or folder.")

        def own(source: Source, **changes: Any) -> ReadOptions:
            told = formats.get(source.resolve()) if isinstance(source, Path) else None
            return replace(options, forced_format=told, **changes)

        columns = {meaning: name for meaning, name in options.columns.items() if meaning != "text"}
        said, systems = _source(self.references, "references"), []
        for name, texts in self.systems.items():
            source = _source(texts, name)
            systems.append(System.read(source, own(source, transcript_key=hypothesis_key, columns=columns), name))
        corpus = references_for([each for each in systems if self._goes_by_id(each.name)], said, own(said))
        cells, accounts = [], {REFERENCES: corpus.account}
        for system in systems:
            in_order = None if self._goes_by_id(system.name) else self._in_order(system, corpus.sessions)
            transcripts, accounts[system.name] = (in_order or system).paired(
                corpus.sessions, "lines" in corpus.account.formats
            )
            cells.append(Cell(system.name, None, transcripts))
        options.refuse_unused_columns(accounts.values())
        if options.format in READERS and not any(options.format in each.formats for each in accounts.values()):
            raise InputError(
                f"No source leaves its format open. To overrule one, write --format PATH={options.format}."
            )
        return corpus.sessions, cells, accounts

    def _goes_by_id(self, name: str) -> bool:
        texts = self.systems[name]
        return isinstance(texts, Mapping | Path) or (_has_ids(texts) and _has_ids(self.references))

    def _in_order(self, system: System, sessions: list[Session]) -> System:
        name, texts = system.name, self.systems[system.name]
        if len(system.tracks) != len(sessions):
            raise InputError(f"There are {len(sessions):,} references, but '{name}' has {len(system.tracks):,} texts.")
        if isinstance(self.references, Mapping | Path) and len(sessions) > 1:
            raise InputError(f"The references have ids, so give '{name}' as a dict by id, not in order.")
        ours, theirs = (getattr(each, "labels", []) for each in (self.references, texts))
        is_reset = list(range(len(sessions))) in (ours, theirs)
        if ours != theirs and (set(ours) == set(theirs) or (not is_reset and set(ours) & set(theirs))):
            raise InputError(
                f"'{name}' has the references' index in another order, or a part of it. "
                "Give both with .to_dict() to pair them by index, or with .tolist() to pair them in order."
            )
        for track, session in zip(system.tracks, sessions, strict=True):
            track.recording = session.id
        return system


def _has_ids(texts: object) -> bool:
    return isinstance(texts, Mapping | Path) or (isinstance(texts, Column) and texts.has_ids)


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable | os.PathLike) and not isinstance(value, str | bytes)


def _settled(texts: Any) -> Any:
    """A generator or a column of a data frame becomes a list, and a data frame a dict of its columns."""
    if isinstance(texts, Column):
        return texts
    if hasattr(texts, "columns"):
        return {name: texts[name] for name in texts.columns}
    if isinstance(getattr(texts, "index", None), Iterable):
        return Column(texts)
    if isinstance(texts, os.PathLike):
        return Path(texts).expanduser()
    return list(texts) if _is_many(texts) and not isinstance(texts, Mapping | set | frozenset) else texts


def _source(texts: Any, name: str) -> Source:
    if isinstance(texts, Path):
        return texts
    texts = [texts] if isinstance(texts, str) else texts
    if not isinstance(texts, list | Mapping) or not texts:
        raise InputError(f"'{name}' is {shown(texts)}. Give a string, a list of strings, a dict by id or a Path.")
    if isinstance(texts, Column) and texts.has_ids:
        texts = dict(zip(texts.labels, texts, strict=True))
    by_id: dict[str, str] = {}
    with Faults(Path(name)) as faults:
        for key, text in texts.items() if isinstance(texts, Mapping) else enumerate(texts):
            if not isinstance(text, str):
                faults.add(f"item {shown(str(key))}: {shown(text)} is not a string. Where nothing was said, give ''.")
            elif SURROGATE.search(text):
                faults.add(f"item {shown(str(key))}: has a broken character, a lone surrogate. Decode the text again.")
            elif str(key) in by_id or key == "":
                faults.add(f"item {shown(str(key))}: its id is empty or a duplicate. Give each its own id.")
            by_id[str(key)] = text
    if all(_is_path(text) for text in by_id.values()):
        raise _file_as_text(next(iter(by_id.values())))
    return by_id


def _is_path(text: str) -> bool:
    return (" " not in text and (is_file_name(text) or text.endswith("/"))) or (
        os.sep in text and os.path.lexists(text)
    )


def _file_as_text(name: object) -> InputError:
    return InputError(f"A string is scored as text, but {shown(name)} names a file. Give it as a pathlib.Path.")

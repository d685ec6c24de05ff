"""What a model's settings came to on the machines that ran it, so that its transcripts can be found on any other."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from werflow.core.component import Component
from werflow.core.secrets import without_secrets
from werflow.store.cache import Cache
from werflow.store.own_code import class_files, helper_files, is_built_in
from werflow.store.sealed import write_sealed

NOT_SETTINGS = {"resources", "max_seconds", "languages", "trained_seconds", "parameters", "trust_remote_code"}


def shown_identity(component: Component) -> dict[str, Any]:
    return dict(without_secrets(component.identity(), own=is_built_in(type(component))))


@dataclass(frozen=True)
class Setup:
    key: str
    """Of the model's transcripts."""
    identity: dict[str, Any]
    """Without secrets."""
    files: list[str]
    """The digests of its `input_files`."""
    accelerator: str | None


@dataclass(frozen=True)
class Setups:
    """Those of one class with one set of settings, in which `auto` is still `auto`."""

    cache: Cache
    every: Path
    latest: Path
    """The one that this experiment last used. Another experiment may since have run with other weights."""
    built_in: bool

    @classmethod
    def of(cls, cache: Cache, model: Component, experiment: str) -> "Setups":
        code = [cache.digest(file) for file in (*class_files(model), *helper_files(model))]
        key = type(model).__name__, model.model_dump(mode="json", exclude=NOT_SETTINGS), code
        return cls(
            cache, cache.entry("setups", *key), cache.entry("setups", *key, experiment), is_built_in(type(model))
        )

    def oldest_first(self) -> list[Setup]:
        # Version 0.2.0 stored the secrets that it did not recognise.
        stored = self.cache.read(self.every, list[Setup]) or []
        return [replace(each, identity=without_secrets(each.identity, own=self.built_in)) for each in stored]

    def likeliest_first(self) -> list[Setup]:
        own = self.cache.read(self.latest, Setup)
        return sorted(self.oldest_first(), key=lambda setup: own is not None and setup.key == own.key)[::-1]

    def add(self, setup: Setup) -> None:
        stored, known = self.cache.read(self.every, list[Setup]) or [], self.oldest_first()
        if stored != known[: len(stored)]:
            write_sealed(self.every, list[Setup], known)  # Without the secrets that it held.
        if all(setup.key != each.key for each in known):
            self.cache.extend(self.every, list[Setup], [setup])
        write_sealed(self.latest, Setup, setup)

"""The models that can be chosen, and what each lacks on this machine. Nothing here uses the network."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omegaconf import MISSING

from werflow.core.errors import WerflowError
from werflow.core.language import language_code
from werflow.experiment.build import build
from werflow.experiment.compose import every_model
from werflow.recognition.base import Need, Recognizer


@dataclass(frozen=True)
class Offer:
    name: str
    needs: list[Need] = field(default_factory=list)
    languages: list[str] | None = None
    parameters: str | None = None


def catalogue(config_dir: Path | None = None, language: str | None = None) -> list[Offer]:
    """With `language`, without the models that are known to lack it."""
    entries = [_entry(name, config) for name, config in every_model(config_dir).items()]
    return [e for e in entries if not language or e.languages is None or language_code(language) in e.languages]


def _entry(name: str, config: dict[str, Any]) -> Offer:
    if unset := [key for key, value in config.items() if value == MISSING]:
        return Offer(name, [Need(f"its {key}", f"Set model.{name}.{key}.") for key in unset])
    try:
        model = build(Recognizer, config, f"model.{name}")
        needs = model.needs()
        if not model.is_fetched():
            needs = [*needs, Need("a download", "A run downloads its models by itself.")]
    except WerflowError as error:
        return Offer(name, [Need("a correction", str(error))])
    if model.server_address and not model.vendor:
        needs = [*needs, Need(f"a server at {model.server_address}", "Servers were not asked whether they are up.")]
    return Offer(name, needs, model.languages, model.parameters)

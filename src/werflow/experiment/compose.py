"""Composing the config with Hydra."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import yaml
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from werflow.core import bundle
from werflow.core.errors import InputError
from werflow.core.paths import absolute
from werflow.core.prices import as_prices
from werflow.core.secrets import remember
from werflow.core.validation import validated
from werflow.corpus.manifest import is_manifest
from werflow.experiment.members import GRID, changed_members, composed, names_in, with_members
from werflow.experiment.named_models import NamedModel, name_models
from werflow.experiment.options import Options
from werflow.experiment.request import GROUPS, Request

# Only components read these keys. If none does, the user's wish would be dropped without a word.
RELAYED_KEYS = (
    "source",
    "manifest",
    "data_dir",
    "transcript_key",
    "limit_to",
    "mappings",
    "spellings",
    "address",
    "port",
    "concurrency",
    "pace",
)

OmegaConf.register_new_resolver("demo_manifest", lambda: str(bundle.DEMO_MANIFEST), replace=True)


@dataclass(frozen=True)
class Composition:
    options: Options
    choices: dict[str, str | None]
    """The name chosen in each of the groups experiment, dataset and normalizer."""
    names_segmentations: bool


def compose_experiment(request: Request) -> Composition:
    if (source := request.values.get("source")) is not None:
        _choose_dataset(request, source)
    if not {"manifest", "dataset.manifest", "experiment", "dataset"} & {*request.values, *request.choices}:
        request.choices["experiment"] = "demo"
    with _config_errors():
        first = composed(request, with_hydra=True)
        _check_experiment_file(first)
        choices = {group: first.hydra.runtime.choices.get(group) for group in GROUPS}
        if request.values.keys() & GRID.values():
            # A grid on the command line replaces all of the experiment's cells.
            request.values.setdefault("extra_cells", [])
        named = request.values.get("segmentations", first.segmentations) is not None
        grid = {key: _members(request, first, key) for key in GRID.values()}
        extra = [cell.rpartition(".") for cell in _members(request, first, "extra_cells")]
        if bare := [rest for model, _, rest in extra if not model]:
            raise InputError(f"extra_cells has '{bare[0]}', but a cell is written MODEL.SEGMENTATION.")
        by_checkpoint = _named_models(request, first, [*grid["models"], *(model for model, _, _ in extra)])
        names = {entry: model.name for entry, model in by_checkpoint.items()}
        grid["models"] = [names.get(entry, entry) for entry in grid["models"]]
        extra = [(names.get(model, model), dot, rest) for model, dot, rest in extra]
        members = {
            "model": [*grid["models"], *(model for model, _, _ in extra)],
            "segmentation": [*grid["segmentations"], *(segmentation for _, _, segmentation in extra)],
        }
        if not named:
            members["segmentation"].append("whole")
        members = {group: list(dict.fromkeys(each)) for group, each in members.items()}
        config = with_members(request, first, members, by_checkpoint.values())
        config.update(grid, extra_cells=["".join(cell) for cell in extra])
        _refuse_unused(request, config)
        values = _resolved(config)
        values["prices"] = as_prices(values["prices"]) | request.prices
        remember(values)
        return Composition(validated(Options, values, ""), choices, named)


def _choose_dataset(request: Request, source: str) -> None:
    if "manifest" in request.values:
        raise InputError(f"Both {source} and a manifest are given. Leave one out.")
    if not (path := absolute(source.replace(r"\${", "${"))).exists():
        raise InputError(f"There is no file or folder {source}. A setting is written KEY=VALUE.")
    if is_manifest(path):
        request.values["manifest"] = request.values.pop("source")
    else:
        request.choices.setdefault("dataset", "source")


def member(
    group: str, name: str, overrides: Sequence[str] = (), config_dir: Path | None = None, **top_level: Any
) -> dict[str, Any]:
    """The resolved config of one model, segmentation, normaliser or dataset."""
    request = Request()
    for key, value in {**top_level, "config_dir": config_dir}.items():
        if value is not None:
            request.set(key, value)
    request.override(overrides)
    with _config_errors():
        if group in GROUPS:
            request.choices[group] = name
        grid = {other: [name] if other == group else [] for other in GRID}
        config = _resolved(with_members(request, composed(request), grid))
    return cast(dict[str, Any], config[group][name] if group in GRID else config[group])


def every_model(config_dir: Path | None) -> dict[str, dict[str, Any]]:
    """The config of each model that can be chosen. A value that the user must give is left as `???`."""
    request = Request(config_dir=config_dir)
    with _config_errors():
        config = with_members(request, composed(request), {"model": names_in("model", config_dir), "segmentation": []})
        return cast(dict[str, dict[str, Any]], OmegaConf.to_container(config.model, resolve=True))


def _check_experiment_file(config: DictConfig) -> None:
    if "experiment" in config:
        raise InputError("The first line of an experiment file must be: # @package _global_")
    for group in ("dataset", "normalizer"):
        if isinstance(name := config[group], str):
            raise InputError(f"An experiment file chooses a {group} with: defaults: [{{override /{group}: {name}}}]")


def _members(request: Request, first: DictConfig, key: str) -> list[str]:
    names = request.values.get(key, first[key])
    if key == "segmentations" and names is None:
        names = ["silero"]
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise InputError(f"{key} must be a list of names, but it is {names!r}.")
    if key == "segmentations" and request.values.get("boundaries", first.boundaries):
        names = [*names, "external"] if key not in request.values else names
    return list(dict.fromkeys(map(str, names)))


def _named_models(request: Request, first: DictConfig, asked: list[str]) -> dict[str, NamedModel]:
    inline = [key.split(".")[1] for key in request.values if key.startswith("model.") and key.endswith("._target_")]
    inline += [name for name, each in changed_members(first, "model").items() if "_target_" in each]
    inline += re.findall(r"@model\.([^=\s]+)=", " ".join(request.placements))
    results_dir, offline = (request.values.get(key, first[key]) for key in ("results_dir", "skip_transcription"))
    known = [*names_in("model", request.config_dir), *inline]
    return name_models(asked, known, absolute(str(results_dir)), offline=bool(offline))


def _refuse_unused(request: Request, config: DictConfig) -> None:
    unresolved = OmegaConf.to_yaml(config)
    for key in (*RELAYED_KEYS, "boundaries"):
        if request.values.get(key) is not None and f"${{{key}}}" not in unresolved:
            raise InputError(f"{key} is set, but the chosen dataset, models, segmentations and normalizer ignore it.")


def _resolved(config: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))


@contextmanager
def _config_errors() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, UnicodeError) as error:
        raise InputError(f"The config cannot be composed: {error}") from None

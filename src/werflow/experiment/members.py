"""Finding the YAML files of each group, and placing each model and segmentation under its own name."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import cast

from hydra import compose, initialize_config_dir
from hydra.core.override_parser.types import Quote, QuotedString
from omegaconf import DictConfig, OmegaConf

from werflow.core import bundle
from werflow.core.errors import InputError, suggest
from werflow.core.paths import absolute
from werflow.core.values import as_list
from werflow.experiment.named_models import NamedModel
from werflow.experiment.options import PATH_KEYS
from werflow.experiment.request import Request, as_typed

GRID = {"model": "models", "segmentation": "segmentations"}


def names_in(group: str, config_dir: Path | None) -> list[str]:
    """What can be chosen in a group. A file whose name starts with `_` is there for others to build on."""
    built_in = {path.stem for path in (bundle.CONF / group).glob("[!_]*.yaml")}
    own = {path.stem for path in (config_dir / group).glob("[!_]*.yaml")} if config_dir else set()
    if hidden := sorted(built_in & own):
        raise InputError(f"{config_dir}/{group}/{hidden[0]}.yaml has the name of a built-in {group}. Rename it.")
    return sorted(built_in | own)


def _require(group: str, name: str, config_dir: Path | None) -> None:
    if name not in (known := names_in(group, config_dir)):
        raise InputError(f"Unknown {group} '{name}'. {suggest(name, known)}")


def composed(request: Request, placements: Sequence[str] = (), with_hydra: bool = False) -> DictConfig:
    overrides = [*request.placements, *placements]
    if folder := request.config_dir:
        if not folder.is_dir():
            raise InputError(f"config_dir {folder} is not a folder.")
        overrides.append(f"hydra.searchpath=[{QuotedString(f'file://{folder}', Quote.single).with_quotes()}]")
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
    for group, name in request.choices.items():
        if (group, name) != ("experiment", "null"):
            _require(group, name, request.config_dir)
            overrides.append(f"{group}={name}")
    with initialize_config_dir(config_dir=str(bundle.CONF), version_base="1.3"):
        config = compose("config", overrides, return_hydra_config=with_hydra)
    OmegaConf.set_struct(config, False)
    return config


def changed_members(config: DictConfig, group: str) -> dict[str, DictConfig]:
    members = config.get(group) or {}
    if not isinstance(members, Mapping) or not all(isinstance(each, Mapping) for each in members.values()):
        raise InputError(f"Each {group} that is changed needs a key and a value, as in {group}.NAME.KEY=VALUE.")
    return {str(name): each for name, each in members.items()}


def with_members(
    request: Request, first: DictConfig, grid: dict[str, list[str]], named: Iterable[NamedModel] = ()
) -> DictConfig:
    """Compose again with each member under its own name, since Hydra merges a list of choices into one."""
    inline = OmegaConf.masked_copy(first, [group for group in GRID if first.get(group)])
    asked = OmegaConf.create()
    for key, value in request.values.items():
        OmegaConf.update(asked, key, value)
    placements, bases, detected = [], {}, OmegaConf.create()
    for model in named:
        bases["model", model.name] = model.base
        for key, value in model.settings.items():
            OmegaConf.update(
                detected, f"model.{model.name}.{key}", as_typed(value) if isinstance(value, str) else value
            )
    for group, names in grid.items():
        in_file, on_line = changed_members(inline, group), changed_members(asked, group)
        placed = re.findall(rf"@{group}\.([^=\s]+)=", " ".join(request.placements))
        # An experiment file may also speak of members that the command line has left out of the grid.
        spare = {*names, *(first[GRID[group]] or ()), *names_in(group, request.config_dir)}
        unknown = [name for name, each in in_file.items() if name not in spare and "_target_" not in each]
        for name in [*on_line, *placed, *unknown]:
            if name not in names:
                raise InputError(f"{group}.{name} is changed, but is not among the {group}s. {suggest(name, names)}")
        for name in names:
            if not any("_target_" in members.get(name, {}) for members in (in_file, on_line)):
                _require(group, file := bases.get((group, name), name), request.config_dir)
                placements.append(f"+{group}@{group}.{name}={file}")
    # What the experiment file says of a member outranks the member's own file, and the command line outranks both.
    config = cast(DictConfig, OmegaConf.merge(composed(request, placements), detected, inline, asked))
    for group, names in grid.items():
        config[group] = {name: config[group][name] for name in names}
    for key in PATH_KEYS:
        if isinstance(path := config[key], str):
            config[key] = as_typed(str(absolute(path)))
    if request.config_dir and "config_dir" in config.dataset:
        config.dataset.config_dir = as_typed(str(request.config_dir))
    config.transcripts = [as_typed(str(absolute(str(path)))) for path in as_list(config.transcripts) or ()]
    return config

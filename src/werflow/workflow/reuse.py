"""Finding which cached transcripts a task may use, also on a machine that could not have made them."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from werflow.core.errors import WerflowError
from werflow.store.keys import key_of
from werflow.store.own_code import is_built_in
from werflow.store.setups import NOT_SETTINGS, Setup
from werflow.store.transcripts import Rounds
from werflow.workflow.folder import latest_provenance
from werflow.workflow.tasks import Missing, Task, Variant


@dataclass(frozen=True)
class Found:
    setup: Setup | None
    missing: Missing
    borrowed: bool = False
    """Made with the same settings, but not shown to be what they come to on this machine."""


def find(task: Task, rounds: Rounds) -> Found:
    variant, plan = task.variant, task.variant.job.plan
    only_scoring, large = plan.options.skip_transcription, plan.models[variant.model].downloads
    earlier = [Found(each, task.missing(task.store(each, rounds)), True) for each in _earlier_setups(task)]
    fewest = min(earlier, key=lambda found: len(found.missing), default=Found(None, task.missing(None)))
    best = [found for found in earlier if len(found.missing) == len(fewest.missing)]
    # A user's own `identity` may know of a change that the settings do not show.
    plain = is_built_in(type(variant.recognizer).identity)
    # Finding out a large model's device and precision on this machine imports torch. Two cases need not ask:
    # there is work to do whatever the answer, or only one earlier run can be meant.
    if large and fewest.missing and not only_scoring:
        return Found(None, fewest.missing)
    if large and only_scoring and plain and len(best) == 1 and not fewest.missing:
        return fewest

    if (here := _here(variant)) is None:
        return fewest if only_scoring or not fewest.missing else Found(None, fewest.missing)
    own = Found(here, task.missing(task.store(here, rounds, variant.former)))
    for found in best if plain and len(fewest.missing) < len(own.missing) else ():
        lacks_hardware = found.setup and found.setup.accelerator and not here.accelerator
        if only_scoring or (not found.missing and (lacks_hardware or variant.recognizer.needs())):
            return found
    return own


def _here(variant: Variant) -> Setup | None:
    """None where the model is not installed or downloaded, or its device is absent."""
    with suppress(WerflowError, ImportError):
        return variant.here if variant.recognizer.is_fetched() else None
    return None


def _earlier_setups(task: Task) -> list[Setup]:
    """Those of the same settings, less any that a file of the model has changed since."""
    variant, files = task.variant, set()
    with suppress(WerflowError):
        # An installed program, such as `python`, differs between machines as a library does.
        own = (path for path in variant.recognizer.input_files() if shutil.which(path.name) != str(path))
        files = set(map(variant.job.cache.digest, own))
    setups = variant.setups.likeliest_first() or list(_in_provenance(task))
    return [setup for setup in setups if files <= set(setup.files)]


def _in_provenance(task: Task) -> Iterator[Setup]:
    """A cache of werflow 0.1.0 has no setups, but its results say what a built-in model's settings came to."""
    plan, model, recognizer = task.variant.job.plan, task.variant.model, task.variant.recognizer
    config, settings = plan.models[model].config, recognizer.model_dump(mode="json")
    with suppress(OSError, ValueError, KeyError):
        provenance = json.loads(latest_provenance(plan.folder).read_bytes())
        asked = {key: value for key, value in provenance["config"]["model"][model].items() if key not in NOT_SETTINGS}
        identity = {
            key: value.get(task.segmentation, value) if isinstance(value, dict) else value
            for key, value in provenance["models"][model].items()
        }
        # A setting that is newer than those results must be at its default.
        unchanged = all(
            identity.get(key, type(recognizer).model_fields[key].default) == value
            for key, value in settings.items()
            if key not in recognizer.unkeyed and value not in ("auto", None)
        )
        if unchanged and all(config.get(key, settings.get(key)) == value for key, value in asked.items()):
            device = identity.get("device")
            yield Setup(
                key_of(type(recognizer).__name__, identity, []), identity, [], device if device == "cuda" else None
            )

"""What a run adds to the provenance."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from werflow.core.component import Component
from werflow.core.errors import InputError
from werflow.experiment.build import build
from werflow.experiment.plan import Plan
from werflow.store.setups import NOT_SETTINGS, shown_identity
from werflow.workflow.job import Job

Identities = dict[tuple[str, str], dict[str, Any]]
"""By model and segmentation."""
SAME_SYSTEM = NOT_SETTINGS | {"device", "precision", "auto_bfloat16", "batch_size", "batch_seconds", "cuda_graphs"}
SAME_SYSTEM |= {"revision", "boundaries"}
"""Settings that say how or on what a model or segmentation runs, and not which one it is."""


def changed_settings(plan: Plan) -> dict[str, list[str]]:
    """For each model and segmentation with a built-in name, the settings in which it is not the built-in one."""
    from werflow.experiment.compose import member

    own: dict[tuple[str, str], Component] = {("model", name): plan.recognizer(name) for name in plan.models}
    own |= {("segmentation", name): plan.segmenter(name) for name in plan.segmentations}
    changed = {}
    for (group, name), component in own.items():
        with suppress(InputError):  # The name is the user's own, or the built-in file is only a form to fill in.
            usual = build(Component, member(group, name), name)
            ours, theirs = (
                each.model_dump(exclude=SAME_SYSTEM) | {"_target_": type(each)} for each in (component, usual)
            )
            if keys := [key for key, value in ours.items() if value != theirs.get(key)]:
                changed[f"{group}.{name}"] = keys
    return changed


def _model_identity(model: str, identities: Identities) -> dict[str, Any]:
    """A value on which the model's cells differ, as the precision can, is given by segmentation."""
    cells = {segmentation: identity for (name, segmentation), identity in identities.items() if name == model}
    merged = {}
    for key, first in next(iter(cells.values())).items():
        values = {segmentation: identity[key] for segmentation, identity in cells.items()}
        merged[key] = first if all(value == first for value in values.values()) else values
    return merged


def provenance(job: Job, identities: Identities) -> dict[str, Any]:
    plan = job.plan
    manifest = plan.options.dataset.get("manifest")
    return {
        "dataset": plan.origin.model_dump(),
        "manifest_sha256": manifest and job.cache.digest(Path(manifest)),
        "left_out": job.validated.left_out,
        "config": plan.options.model_dump(mode="json"),
        "models": {model: _model_identity(model, identities) for model, _ in identities},
        "segmentations": {name: shown_identity(plan.segmenter(name)) for name in plan.segmentations},
        # Only such tables set figures beside those of others, and Hydra takes a second to tell.
        **({"changed": changed_settings(plan)} if plan.options.extra_tables else {}),
    }

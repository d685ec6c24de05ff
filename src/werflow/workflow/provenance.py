"""What a run adds to the provenance."""

from pathlib import Path
from typing import Any

from werflow.store.setups import shown_identity
from werflow.workflow.job import Job

Identities = dict[tuple[str, str], dict[str, Any]]
"""By model and segmentation."""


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
    }

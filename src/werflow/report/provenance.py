"""provenance.json: what is needed to tell how a result came about."""

import platform
import re
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, requires, version
from typing import Any

from werflow.core.files import hash_file
from werflow.core.hardware import describe_machine
from werflow.core.secrets import without_secrets
from werflow.corpus.reader import source_files
from werflow.scoring.evaluation import Evaluation

FORMAT = 1


def provenance(evaluation: Evaluation) -> dict[str, Any]:
    """People share it, so it shows only the settings that are known to be harmless."""
    files = [file for path in evaluation.inputs for file in source_files(path)]
    inputs = {str(file): hash_file(file) for file in files if file.is_file()}
    return {
        "format": FORMAT,
        "created_at": datetime.now(UTC).isoformat(timespec="seconds"),
        **without_secrets(evaluation.provenance, paths=True),
        **({"inputs_sha256": inputs} if inputs else {}),
        "normalizer_version": evaluation.normalizer.version,
        "packages": package_versions(),
        "hardware": describe_machine(),
    }


def package_versions() -> dict[str, str]:
    """Of those that are installed; a light install lacks most."""
    versions = {"python": platform.python_version()}
    with suppress(PackageNotFoundError):
        for line in ["werflow", *(requires("werflow") or [])]:
            with suppress(PackageNotFoundError):
                if not re.search("extra == .test", line):
                    name = re.split(r"[^\w.-]", line)[0]
                    versions[name] = version(name)
    return versions

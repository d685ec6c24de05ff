"""Looking after an experiment's results folder, and keeping other runs and datasets out of it."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from filelock import FileLock, Timeout

from werflow.core.errors import InputError, WerflowError
from werflow.core.files import PARTIAL_PREFIX
from werflow.corpus.folders import RESULTS_MARK
from werflow.experiment.plan import WORK_FOLDER, DatasetOrigin
from werflow.report.publishing import PREVIOUS, SUMMARY, refuse_to_retire, refuse_unwritable
from werflow.report.publishing import refuse_foreign as refuse_foreign_files
from werflow.workflow.layout import KEY_LENGTH

KIND = "run"
WORK_FILE = re.compile(
    rf"([\w.-]+\.)?[0-9a-f]{{{KEY_LENGTH}}}(\.(jsonl|uses|logs?))?|{re.escape(PARTIAL_PREFIX)}.*|[0-9a-f]{{32}}\.exit\d+"
    r"|(run|failed|validate|fetch_dataset|fetch_models|check|normalize|aggregate|report|convert\.\d+)\.log"
)


def lock(folder: Path) -> FileLock:
    """Take the experiment's lock. The operating system frees it however the process ends."""
    refuse_unwritable(folder)
    (folder / WORK_FOLDER).mkdir(parents=True, exist_ok=True)
    (folder.parent / RESULTS_MARK).touch()
    held = FileLock(folder / WORK_FOLDER / "lock", blocking=False, thread_local=False)
    try:
        held.acquire()
    except Timeout:
        raise WerflowError(f"Another run is using {folder}. Wait for it, or choose another name.") from None
    return held


def refuse_foreign(folder: Path, origin: DatasetOrigin) -> None:
    """Refuse a folder that holds the user's own files, or the results of another dataset."""
    remedy = "Choose another name with name=NAME, or move that folder away."
    ours = (folder / WORK_FOLDER / "lock").exists() or (folder / "provenance.json").exists()
    if not ours and any(path.name != WORK_FOLDER or any(path.iterdir()) for path in folder.glob("*")):
        raise InputError(f"{folder} holds files that no run wrote. {remedy}")
    if (file := latest_provenance(folder)).exists():
        try:
            earlier = DatasetOrigin(**json.loads(file.read_bytes())["dataset"])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{file} does not say which dataset those results are of. {remedy}") from None
        if not origin.same_dataset(earlier):
            raise InputError(f"{folder} holds the results of another dataset, {earlier.source}. {remedy}")


def latest_provenance(folder: Path) -> Path:
    """It need not exist."""
    return file if (file := folder / "provenance.json").exists() else folder / PREVIOUS / file.name


def refuse_to_replace(folder: Path, outputs: Iterable[str], inputs: Collection[Path]) -> None:
    """Refuse, before any work, what publishing the results would."""
    refuse_foreign_files(folder, KIND, [SUMMARY, *outputs])
    refuse_to_retire(folder, KIND, inputs)


def clear_work(work: Path, pattern: str, keep: Iterable[str] = ()) -> None:
    """Remove what jobs wrote, but for the files that belong to `keep`, such as their ledgers."""
    kept = {Path(file).with_suffix("") for file in keep}
    for path in work.glob(pattern):
        if WORK_FILE.fullmatch(path.name) and path.with_suffix("") not in kept and path.is_file():
            path.unlink()

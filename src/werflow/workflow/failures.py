"""How a failed job tells the run why it failed, from any machine of a cluster."""

import sys
import uuid
from contextlib import suppress
from pathlib import Path

from werflow.core.errors import InputError, WerflowError
from werflow.core.files import write_text

FOLDER = "failures"


def _new_record(work: Path, exit_status: int) -> Path:
    return work / FOLDER / f"{uuid.uuid4().hex}.exit{exit_status}"


def record_sudden_end(work: Path, message: str) -> Path:
    """A job that is killed can say nothing, so it leaves this first, and removes it as it ends."""
    with suppress(OSError):
        write_text(record := _new_record(work, 1), f"{message} What it finished is kept.")
    return record


def record_failure(work: Path, message: str, exit_status: int) -> None:
    try:
        write_text(_new_record(work, exit_status), message)
    except OSError:
        # The failure may be that the disk is full.
        print(f"werflow: {message}", file=sys.stderr)


def recorded_failure(work: Path) -> WerflowError:
    files = sorted((work / FOLDER).glob("[!.]*.exit*"))
    messages = dict.fromkeys(file.read_text(encoding="utf-8") for file in files)
    bad_input = any(file.suffix == f".exit{InputError.exit_status}" for file in files)
    return (InputError if bad_input else WerflowError)(
        "\n".join(messages) or "The run did not finish. What it did finish is kept; the same command resumes it."
    )

"""One job of the workflow: `python -m werflow.workflow SNAKEMAKE_FOLDER STAGE OUTPUT LOG THREADS [WILDCARD ...]`."""

import faulthandler
import importlib
import logging
import os
import signal
import sys
from pathlib import Path

from werflow.core.errors import WerflowError
from werflow.core.events import Warnings
from werflow.core.secrets import scrubbed
from werflow.experiment.plan import Plan
from werflow.transport.parent import end_with_parent
from werflow.workflow.collector import collect_less
from werflow.workflow.failures import record_failure, record_sudden_end
from werflow.workflow.job import Job
from werflow.workflow.layout import PLAN_VARIABLE

# A stage's module is imported only by its own jobs, so that scoring never loads torch.
MODULES = {
    "prepare": ("fetch_dataset", "validate"),
    "convert": ("convert",),
    "segment": ("segment",),
    "assignment": ("fetch_models", "check"),
    "transcribe": ("transcribe", "stream"),
    "evaluate": ("normalize", "score", "aggregate", "report"),
}


class WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return scrubbed(super().format(record))


def main(folder: str, stage: str, output: str, log: str, threads: str, *wildcards: str) -> int:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # After `kill -9` of Snakemake, a job would otherwise compete with the run that resumes it.
    end_with_parent(os.getppid(), signal.SIGINT)
    logger = logging.getLogger("werflow")
    logger.setLevel(logging.DEBUG)
    to_file, to_terminal = logging.FileHandler(Path(folder, log), "w", encoding="utf-8"), logging.StreamHandler()
    to_terminal.setLevel(logging.INFO)
    for handler in (to_file, to_terminal, Warnings(logging.WARNING)):
        handler.setFormatter(WithoutSecrets())
        logger.addHandler(handler)
    # A program that this job starts must not see other models' secrets.
    job = Job(Plan.unpacked(os.environ.pop(PLAN_VARIABLE)), Path(folder, output), max(1, int(threads)))
    module = next(module for module, stages in MODULES.items() if stage in stages)
    faulthandler.enable(to_file.stream or sys.stderr)
    job.crashes.message = (
        f"The job '{' '.join([stage, *wildcards[:1]])}' crashed or was killed, as when memory runs out. "
        f"Its log is {to_file.baseFilename}."
    )
    sudden_end = record_sudden_end(Path(job.layout.work), job.crashes.message)
    try:
        # A server's client runs no model, and starting it again could pay for a recording twice.
        if module == "transcribe" and job.plan.models[wildcards[0]].server is None:
            job.crashes.outlive()
        getattr(importlib.import_module(f"werflow.workflow.{module}"), stage)(job, *wildcards)
    except KeyboardInterrupt:
        # Whatever is finished has been saved; a normal exit would wait for the batches under way.
        sudden_end.unlink(missing_ok=True)
        os._exit(130)
    except (Exception, SystemExit) as error:
        # The run shows the message at its end, below Snakemake's own words; the traceback is for the log alone.
        logger.handlers = [to_file]
        logger.propagate = False
        logger.exception("%s failed", stage)
        expected = isinstance(error, WerflowError | OSError)
        message = (
            str(error) if expected else f"{stage} failed with {error!r}. The traceback is in {to_file.baseFilename}."
        )
        status: int = getattr(error, "exit_status", 1)
        record_failure(Path(job.layout.work), scrubbed(message), status)
        return status
    finally:
        sudden_end.unlink(missing_ok=True)
    return 0


if __name__ == "__main__":
    collect_less()
    raise SystemExit(main(*sys.argv[1:]))

"""What the Snakefile calls: planning, and the hooks around a run."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from werflow.core import events
from werflow.core.errors import WerflowError
from werflow.core.files import write_text
from werflow.core.secrets import scrubbed
from werflow.experiment.plan import CACHE_FOLDER, Plan
from werflow.report.publishing import refuse_unwritable
from werflow.transport.parent import end_with_parent
from werflow.workflow import folder as results_folder
from werflow.workflow.collector import collect_less
from werflow.workflow.failures import FOLDER as FAILURES
from werflow.workflow.failures import recorded_failure
from werflow.workflow.layout import PLAN_VARIABLE, Layout
from werflow.workflow.order import Order

PARENT_VARIABLE = "WERFLOW_PARENT"
"""The process of `werflow run`, which Snakemake must not outlive."""


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Snakemake would wrap an exception in a traceback, and always exit with 1."""
    try:
        yield
    except (WerflowError, OSError) as error:
        message = scrubbed(str(error))
        if events.followed():
            events.send(events.Event("failure", message))
        else:
            print(f"werflow: {message}", file=sys.stderr)
        raise SystemExit(getattr(error, "exit_status", 1)) from None


def plan_run(config: Mapping[str, Any]) -> Plan:
    # Hydra is imported only by the process that plans.
    from werflow.experiment.planning import make_plan
    from werflow.experiment.request import Request

    plan = make_plan(Request.from_snakemake(config))
    for folder in (plan.folder, plan.options.results_dir / CACHE_FOLDER):
        refuse_unwritable(folder)
    results_folder.refuse_foreign(plan.folder, plan.origin)
    return plan


def show_results(plan: Plan) -> None:
    folder = Layout(plan).shown_folder
    if plan.options.skip_evaluation:
        print(f"Results are in {folder}")
        return
    from werflow.report.console import print_summary
    from werflow.report.results import Results

    print_summary(Results.load(plan.folder))
    print(f"The report is {folder / 'report.html'}")


class Run:
    def __init__(self, config: Mapping[str, Any]):
        collect_less()
        if parent := os.environ.pop(PARENT_VARIABLE, None):
            end_with_parent(int(parent))
        with _plain_errors():
            # `werflow run` has planned already, and a cluster job must see the plan of the run that submitted it.
            packed = os.environ.get(PLAN_VARIABLE)
            self.plan = Plan.unpacked(packed) if packed else plan_run(config)
            self.layout = Layout(self.plan)
            self.order = Order(self.layout)
            self._work = Path(self.layout.work)
        os.environ[PLAN_VARIABLE] = self.plan.packed()

    def start(self) -> None:
        with _plain_errors():
            self._lock = results_folder.lock(self.plan.folder)
            results_folder.refuse_foreign(self.plan.folder, self.plan.origin)
            results_folder.refuse_to_replace(self.plan.folder, self.layout.result_names, self.plan.options.transcripts)
            # Without its file in `plan`, a job that outlived a killed run cannot publish.
            for stale in ("published", "plan", "logs", FAILURES):
                results_folder.clear_work(self._work, f"{stale}/*")
            write_text(Path(self.layout.plan_file), "")

    def succeed(self) -> None:
        if Path(self.layout.published).exists():
            for stage in (path.name for path in self._work.iterdir() if path.name != "logs"):
                results_folder.clear_work(self._work, f"{stage}/*", keep=self.layout.all_files())
            if not events.followed():
                show_results(self.plan)

    def fail(self) -> None:
        with _plain_errors():
            # The run that resumes this one then says afresh what it will transcribe and send.
            Path(self.layout.assignment).unlink(missing_ok=True)
            failure = recorded_failure(self._work)
            if self.plan.options.force_transcription:
                failure.args = (
                    f"{failure}\nThe earlier transcripts are kept. If new ones have come, resume without "
                    "force_transcription, or score the earlier ones with skip_transcription.",
                )
            if (self.plan.folder / "provenance.json").exists():
                failure.args = (f"{failure}\nThe results in {self.layout.shown_folder} are those of an earlier run.",)
            raise failure

"""What a run tells the paper's tables of settings that are not the built-in ones."""

from contextlib import chdir

import pytest

from werflow.workflow.provenance import changed_settings
from werflow.workflow.run import plan_run

PAPER = "+extra_tables.paper._target_=werflow.report.paper.tables.PaperTables"


@pytest.mark.parametrize(
    ("overrides", "changed"),
    [
        (["precision=float32", "batch_size=2", "model.whisper_tiny.num_beams=1", "shards=2"], {}),
        (["segmentation.fixed30.seconds=20"], {"segmentation.fixed30": ["seconds"]}),
        (["model.whisper_tiny.checkpoint=my/tuned"], {"model.whisper_tiny": ["checkpoint"]}),
        (["model.whisper_tiny.decoding=openai"], {"model.whisper_tiny": ["decoding"]}),
    ],
)
def test_only_what_makes_another_system_counts(tmp_path, overrides, changed):
    with chdir(tmp_path):
        plan = plan_run({"overrides": ["models=whisper_tiny", "segmentations=fixed30", *overrides]})
    assert changed_settings(plan) == changed


def test_a_run_with_such_tables_records_them(project):
    evaluation = project.evaluate(PAPER, "segmentations=fixed30", "segmentation.fixed30.seconds=20")
    assert evaluation.provenance["changed"] == {"segmentation.fixed30": ["seconds"]}

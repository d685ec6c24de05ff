"""Scoring cell by cell gives what one pass gives, and aligns nothing twice."""

import json
import re

import pytest

from werflow.report.writing import write_results
from werflow.scoring import aligned

GRID = "segmentations=[whole,manual]"
TWO = "models=[parrot,other]", "+model@model.other=parrot", "model.other.precision=x"


@pytest.fixture
def alignments(project, monkeypatch):
    """Runs the whole chain, and gives how many sessions were aligned."""
    made, align = [], aligned.align
    monkeypatch.setattr(aligned, "align", lambda *sides: made.append(1) or align(*sides))

    def run(*overrides):
        made.clear()
        project.evaluate(*overrides, whole=True)
        return len(made)

    return run


@pytest.mark.parametrize("policy", ["on_failure=empty", "on_failure=exclude"])
def test_the_jobs_write_the_files_of_one_pass(project, tmp_path, policy):
    cuts = project.cuts()
    first = cuts[0]["supervisions"][0]
    cuts[0]["supervisions"] = [
        first | {"duration": 1, "speaker": "Ann", "text": "hello it is $5"},
        first | {"id": "b", "start": 1, "duration": 1, "speaker": "Bob"},
    ]
    project.save(cuts)
    project.write("a {b}.csv", "id,text\ns0,hello five dollars\ns1,\ns2,one\n")
    project.write("terms.txt", "hello")
    project.answer("fail('no') if clip.session_id == 's1' else 'hello there'")
    evaluation = project.evaluate(GRID, policy, "terms=terms.txt", "transcripts=['a {b}.csv']", whole=True)
    assert (len(evaluation.cells), len(evaluation.sessions)) == (3, 2 if "exclude" in policy else 3)
    write_results(evaluation, tmp_path / "once", project.results)
    for name in ("summary.json", "scores.json", "diagnosis.json"):
        assert json.loads((project.results / name).read_text()) == json.loads((tmp_path / "once" / name).read_text())
    for name in ("sessions.csv", "speakers.csv", "tables/wer.md"):
        assert (project.results / name).read_text() == (tmp_path / "once" / name).read_text()
    pages = [(folder / "report.html").read_text() for folder in (project.results, tmp_path / "once")]
    assert re.search(r'"shelves".*?"sessions"', pages[0])[0] in pages[1]


@pytest.mark.parametrize("policy", ["on_failure=stop", "on_failure=exclude"])
def test_only_a_new_cell_is_aligned(alignments, policy):
    assert alignments(policy) == 3
    assert alignments(policy, GRID) == 3
    assert alignments(policy, GRID, *TWO) == 6
    assert alignments(policy, GRID, *TWO, "seed=3", "prices=other=1", "group_by=other", "margin=2") == 0


def test_all_that_can_change_a_count_aligns_again(project, alignments):
    project.write("terms.txt", "hello")
    alignments()
    for change in ("normalizer=whisper", "transcript_key=other", "terms=terms.txt", "latency_bound=2"):
        assert alignments(change) == 3
    project.write("terms.txt", "there")
    assert alignments("terms=terms.txt") == 3
    project.answer("'new words'")
    assert alignments("force_transcription=true") == 3

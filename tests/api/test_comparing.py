import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import werflow
from tests.scoring.made_up import evaluation, text_sessions, with_errors
from werflow.cli.main import main
from werflow.core.session import Session, Turn
from werflow.report.writing import evaluate, write_transcripts
from werflow.text.calls.normalizer import CallsNormalizer

STORED = Path(__file__).parents[1] / "fixtures/format_1/results/stored"


def stored(evaluated, folder):
    """The files of a results folder that the gate reads."""
    results, _ = evaluate(evaluated)
    results.score_file().write(folder)
    write_transcripts(evaluated, folder)
    (folder / "summary.json").write_text(results.model_dump_json())
    return folder


def calls(errors):
    sessions = text_sessions(*[with_errors(0)] * 30, said=["a secret of the customer"] * 30)
    return evaluation(sessions, {"m": [with_errors(errors + at % 4) for at in range(30)]})


def test_results_in_memory_give_an_outcome_that_can_be_asserted_and_tabled():
    old, new = evaluate(calls(5))[0], evaluate(calls(9))[0]
    outcome = werflow.compare(old, new)
    assert not outcome and werflow.compare(new, old) and werflow.compare(old, new, margin=4).passed
    assert [(row["figure"], row["difference"]) for row in outcome.rows()] == [
        ("wer_session_mean", 4),
        ("wer_pooled", 4),
    ]
    assert "<table>" in outcome._repr_html_() and "FAIL: 'm' lost 4 points" in repr(outcome)


def test_a_baseline_file_is_small_holds_no_text_and_gates_as_its_folder_does(tmp_path, capsys):
    old, new, file = stored(calls(5), tmp_path / "old"), stored(calls(9), tmp_path / "new"), tmp_path / "baseline.json"
    assert main(["compare", str(old), "--save_baseline", str(file)]) == 0
    content = file.read_text()
    assert len(content) < 2000 and not any(word in content for word in ("right", "wrong", "secret"))
    assert werflow.compare(file, new) == werflow.compare(old, new)
    file.write_text(json.dumps(json.loads(content), indent=2, sort_keys=True))
    assert werflow.compare(file, new) == werflow.compare(old, new)

    assert main(["compare", str(old), "--save_baseline", str(new / "summary.json")]) == 2
    assert "is not replaced" in capsys.readouterr().err and werflow.load(new)
    damaged = {
        "later werflow": content.replace('"format":2', '"format":3'),
        "damaged": content[:-40],
        "do not match": content.replace("[5,0,0,100],", "", 1),
        "no baseline": "{}",
    }
    for reason, text in damaged.items():
        file.write_text(text)
        with pytest.raises(werflow.InputError, match=reason):
            werflow.compare(file, new)


def test_a_loss_for_one_role_of_mono_calls_is_gated():
    said = with_errors(0, 100)
    turns = (Turn(0, 0, said, role="agent"), Turn(0, 0, said.replace("right", "true"), role="customer"))
    sessions = [Session(f"s{at}", " ".join(turn.text for turn in turns), turns=turns) for at in range(10)]

    def results(agent, customer):
        text = f"{with_errors(agent)} {with_errors(customer).replace('right', 'true')}"
        return evaluate(evaluation(sessions, {"m": [text] * 10}, group_by="role"))[0]

    assert werflow.compare(results(12, 2), results(2, 12))
    (failure,) = werflow.compare(results(12, 2), results(2, 12), gate_groups=True).failures
    assert "10 points in WER (for 'customer')" in failure.reason


@pytest.fixture
def older(tmp_path):
    """Results whose normaliser had another version, and other counts, than today's."""
    folder = shutil.copytree(STORED, tmp_path / "old")
    scores = json.loads((folder / "scores.json").read_text())
    scores["normalizer_version"] = CallsNormalizer.version - 1
    scores["counts"] = {cell: [[0, 0, 0, 1]] * len(rows) for cell, rows in scores["counts"].items()}
    (folder / "scores.json").write_text(json.dumps(scores))
    return folder


def scored_today(folder, texts=None):
    references = {each["id"]: each["text"] for each in json.loads((folder / "scores.json").read_text())["references"]}
    return werflow.score(references, {"caiman.whole": texts or folder / "hypotheses/caiman.whole.jsonl"})


def test_an_older_baseline_is_scored_again_from_its_raw_transcripts(older):
    new, pair = scored_today(older), [("caiman.whole", "caiman.whole")]
    outcome = werflow.compare(older, new, cells=pair)
    assert outcome and "scored again" in outcome.notes[0]
    assert outcome.differences[0].old == outcome.differences[0].new == new.cells[0].wer_session_mean > 0
    worse = scored_today(older, {row["id"]: "no" for row in new.rows("session")})
    assert not werflow.compare(older, worse, cells=pair)


def test_a_measure_that_needs_more_than_transcripts_is_refused_with_the_remedy(older, tmp_path):
    references = {row["id"]: row["text"] for row in json.loads((older / "scores.json").read_text())["references"]}
    (terms := tmp_path / "terms.txt").write_text(max(next(iter(references.values())).split(), key=len))
    new = werflow.score(references, {"caiman.whole": references}, terms=terms, out=tmp_path / "new")
    with pytest.raises(werflow.InputError, match=r"do not give 'term'\. Repeat OLD's command"):
        werflow.compare(older, new, measures="term", cells=[("caiman.whole", "caiman.whole")])


def test_an_older_baseline_without_transcripts_is_refused_with_the_remedy(older):
    new = scored_today(older)
    shutil.rmtree(older / "hypotheses")
    with pytest.raises(werflow.InputError, match=r"lacks its raw transcripts.*werflow score --ref"):
        werflow.compare(older, new)


def test_released_results_of_a_server_are_no_comparison_with_themselves():
    with pytest.raises(werflow.InputError, match=r"'command\.manual', 'openai\.manual'.*same cached answers"):
        werflow.compare(STORED, STORED)
    assert werflow.compare(STORED, STORED, cells=[("whisper_tiny.manual",) * 2])


def test_other_terms_are_not_compared(tmp_path):
    def results(term):
        (path := tmp_path / term).write_text(f"right\n{term}\n")
        evaluated = calls(5)
        return evaluate(replace(evaluated, settings=replace(evaluated.settings, terms=path)))[0]

    with pytest.raises(werflow.InputError, match="differ in 'terms'"):
        werflow.compare(results("wrong"), results("other"), measures="term")


@pytest.mark.slow
def test_a_run_that_reused_a_programs_answers_is_no_comparison_until_it_is_asked_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manifest = shutil.copytree(STORED.parents[1] / "data", tmp_path / "data") / "cuts.jsonl"
    monkeypatch.setenv("ANSWER", "thank you")
    program = "model.command.argv=[sh,-c,'printenv ANSWER',sh,'{wav}']"

    def run(name, *more):
        cells = ["models=command", "segmentations=whole", program]
        assert main(["run", f"manifest={manifest}", f"name={name}", *cells, *more]) == 0
        return tmp_path / "results" / name

    old = run("old")
    monkeypatch.setenv("ANSWER", "no " * 40)
    with pytest.raises(werflow.InputError, match="same cached answers"):
        werflow.compare(old, run("new"))
    assert not werflow.compare(old, run("new", "model.command.label=later"))

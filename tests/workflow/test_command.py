"""`werflow run` and `snakemake` as whole processes."""

import json
import os
import pty
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.workflow.project import SETTINGS
from werflow.core import bundle

QUICK = "--skip_evaluation"
ON_TEXT = ["validate", "normalize", "score", "aggregate", "report", "all"]
SLOW_ANSWER = "time.sleep(600 * (clip.session_id != 's0')) or 'hello'"


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def alive(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return True
    return False


def test_a_run_says_what_it_does_and_where_the_report_is_and_leaves_only_results(finished_once):
    lines = finished_once.first_output.splitlines()
    assert lines[0].startswith("run: 3 sessions") and lines[1].startswith("Transcribing")
    assert lines[-1].endswith("results/run/report.html")
    assert "Finished jobid" in (finished_once.results / "work/logs/run.log").read_text()
    assert "jobid" not in finished_once.first_output
    parrots = {"answer.txt", "calls.txt", "loads.txt"}
    assert {path.name for path in finished_once.folder.iterdir()} - parrots == {"data", "own", "results"}
    assert {path.name for path in (finished_once.folder / "own").iterdir()} == {"model", "parrot.py"}


def test_an_unchanged_run_does_nothing_and_shows_the_table(finished_once):
    written = (finished_once.results / "summary.json").stat().st_mtime_ns
    assert finished_once.run() == 0
    assert (finished_once.results / "summary.json").stat().st_mtime_ns == written
    assert "parrot.whole" in finished_once.output


def test_an_edited_reference_runs_no_job_on_audio_and_a_users_files_survive(project):
    grid = QUICK, "segmentations=[whole,manual]", "shards=2", "--verbose"
    project.run(*grid)
    for name in (mine := ("figures/mine.txt", "hypotheses/mine.txt", "work/logs/mine.log", "work/segment/mine.txt")):
        project.write(f"results/run/{name}", "mine")
    cuts = project.cuts()
    for _ in range(2):
        cuts[0]["supervisions"][0]["text"] += " banana"
        project.save(cuts)
        project.run(*grid)
        assert re.findall(r"Finished jobid.*Rule: (\w+)", project.output) == ["validate", "report", "all"]
    assert [(project.results / name).read_text() for name in mine] == ["mine"] * 4
    assert len(list(project.results.glob("work/validate/*.jsonl"))) == 1


def test_lost_work_files_and_results_are_made_again(finished):
    assert finished.run(QUICK) == 0
    for file in [finished.results / "provenance.json", *finished.results.glob("work/[cft]*/*.jsonl")]:
        file.unlink()
    assert finished.run(QUICK) == 0
    assert finished.hypotheses() == ["hello"] * 3


def test_a_failed_session_ends_the_run_with_its_reason_and_is_tried_again(project):
    project.answer("fail('no luck') if clip.session_id == 's0' else 'fine'")
    assert project.run(QUICK, status=1) == 2
    assert "parrot.whole, 's0': it failed on session 's0': no luck" in project.output
    project.run("on_failure=exclude")
    assert project.summary()["excluded_sessions"] == ["s0"]
    project.answer("'mended'")
    assert project.run("on_failure=exclude") == 1
    assert project.summary()["cells"][0]["sessions"] == 3


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_resumes(project, how):
    project.answer(SLOW_ANSWER)
    process = project.start(QUICK)
    wait_for(lambda: project.entries("transcripts"))
    children = psutil.Process(process.pid).children(recursive=True)
    if how == signal.SIGINT:
        project.run(QUICK, status=1)
        assert "Another run is using" in project.output
    os.killpg(process.pid, how)
    assert "Traceback" not in process.communicate(timeout=60)[0]
    assert children and process.returncode == (130 if how == signal.SIGINT else -how)
    wait_for(lambda: not alive(children), seconds=20)
    project.answer("'later'")
    assert project.run(QUICK) == 2
    assert project.hypotheses() == ["hello", "later", "later"]
    assert how == signal.SIGKILL or "Transcribing" in project.output


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_kill_9_at_twenty_random_moments(project):
    project.answer("str(clip.pcm().sum())")
    grid = "segmentations=[whole,manual,silero]", "shards=2"
    start = time.monotonic()
    project.run(*grid)
    duration, undisturbed, moments = time.monotonic() - start, project.hypotheses("parrot.silero"), random.Random(0)
    for _ in range(20):
        shutil.rmtree(project.folder / "results")
        process = project.start(*grid)
        time.sleep(moments.uniform(0, duration))
        with suppress(psutil.NoSuchProcess):
            for member in [parent := psutil.Process(process.pid), *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.communicate()
        project.run(*grid)
        assert project.hypotheses("parrot.silero") == undisturbed


def test_a_write_that_fails_is_an_error_and_leaves_no_short_file(project):
    # A cap on the size of files makes writes fail partway, as a full disk does.
    project.run(status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)))
    assert not list(project.folder.glob("results/cache/audio/*/*"))
    assert project.texts() == ["hello"] * 3


@pytest.mark.parametrize("folder", ["results", "results/run", "results/cache"])
def test_a_read_only_folder_gives_a_message(finished, folder):
    as_a_user = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    subprocess.run(["chmod", "-R", "a-w", finished.folder / folder], check=True)
    process = finished.start(prefix=as_a_user)
    output = process.communicate(timeout=600)[0]
    subprocess.run(["chmod", "-R", "u+w", finished.folder / folder], check=True)
    assert process.returncode and len(output.splitlines()) == 1 and "results" in output, output
    assert (finished.results / "summary.json").exists()


def test_a_job_that_is_killed_is_named(project):
    project.answer("__import__('signal').raise_signal(9)")
    project.run(status=1)
    assert "'transcribe parrot' crashed or was killed" in project.output


def test_a_failed_run_keeps_the_earlier_results_and_says_so(finished):
    summary, cuts = finished.summary(), finished.cuts()
    cuts[0]["recording"]["sources"][0]["source"] = "gone.flac"
    cuts[2]["id"] = cuts[1]["id"]
    finished.save(cuts)
    for _ in range(2):
        assert finished.run(status=2) == 0
        assert "gone.flac" in finished.output and "line 3" in finished.output
        assert "are those of an earlier run" in finished.output
        assert finished.summary() == summary and not (finished.results / "previous").exists()


def test_results_are_retired_only_when_new_ones_are_published(finished):
    summary = finished.summary()
    assert snakemake(finished, "--cores", "1", "--forcerun", "convert", "--until", "convert").returncode == 0
    assert finished.summary() == summary and not (finished.results / "previous").exists()
    finished.run("+extra_tables.bad._target_=parrot.BrokenTable", status=1)
    assert finished.summary() == summary and not (finished.results / "previous").exists()
    finished.run("seed=5")
    assert finished.summary()["statistics"]["seed"] == 5
    assert json.loads((finished.results / "previous/summary.json").read_text()) == summary


def test_snakemake_scores_only_a_new_cell_and_none_for_a_new_seed(project):
    def rules(*overrides):
        project.run("--verbose", *overrides)
        return [rule for rule in re.findall(r"Finished jobid.*Rule: (\w+)", project.output) if rule in ON_TEXT]

    rules("models=[parrot,other]", "+model@model.other=parrot")
    three = "models=[parrot,other,third]", "+model@model.other=parrot", "+model@model.third=parrot"
    assert rules(*three) == ["validate", "score", "aggregate", "report", "all"]
    assert rules(*three, "seed=4", "prices=other=2") == ["validate", "aggregate", "report", "all"]


def test_results_of_another_dataset_and_other_folders_are_not_replaced(finished):
    finished.save([finished.cut(4)])
    finished.run(status=2)
    assert "another dataset" in finished.output and finished.summary()
    finished.run("results_dir=.", "name=data", status=2)
    assert "files that no run wrote" in finished.output


def test_recordings_that_are_left_out_are_named_with_the_results(project):
    (project.folder / "data/cuts.jsonl").unlink()
    project.write("data/0.txt", "hello")
    settings = [each for each in SETTINGS if not each.startswith("manifest=")]
    assert project.run("data", "--skip_unreferenced", settings=settings) == 1
    assert "no transcript: '1.flac', '2.flac'" in project.output
    assert "2 recordings" in project.summary()["note"]
    assert json.loads((project.results / "provenance.json").read_text())["left_out"] == ["1.flac", "2.flac"]
    assert "1.flac" not in (project.results / "report_summary.html").read_text()


def test_a_terminal_shows_one_bar_with_the_time_left(project):
    project.answer("time.sleep(0.5) or 'hello'")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "werflow", "run", "data/cuts.jsonl", QUICK, *SETTINGS[:1], *SETTINGS[2:]]
    process = subprocess.Popen(command, cwd=project.folder, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert process.wait() == 0
    assert re.search(r"Transcribing[^\r\n]*━[^\r\n]*\d+%[^\r\n]* s left", shown.decode())


def snakemake(project, *options):
    command = [sys.executable, "-m", "snakemake", "-s", bundle.ROOT / "Snakefile", *options, "--config", *SETTINGS]
    return subprocess.run(command, cwd=project.folder, capture_output=True, text=True)


def test_plain_snakemake_runs_the_same_workflow(finished):
    done = snakemake(finished, "--cores", "1")
    assert done.returncode == 0, done.stderr
    assert "parrot.whole" in done.stdout and "Finished jobid" in done.stderr


def test_the_lint_finds_nothing_but_that_rules_run_in_snakemakes_own_python(project):
    findings = re.findall(r"^ +\* (.*):$", snakemake(project, "--lint", "text").stderr, re.MULTILINE)
    assert set(findings) == {"Specify a conda environment or container for each rule."}

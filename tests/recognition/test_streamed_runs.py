"""`werflow run` as a user of CAIMAN-ASR's benchmark would call it, against servers on loopback."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from benchmarks.delay_server import delay_server, write_corpus
from tests.transport.servers import closed_port, reply, websocket_server
from tests.transport.test_stream_failures import drop
from werflow.scoring.latency import figures


def run(folder, *arguments, port=None):
    server = ["--address", "127.0.0.1", "--port", str(port)] if port else []
    flags = ["--manifest", "corpus/cuts.jsonl", "--data_dir", "corpus", "--run_name", "trial", "--cores", "1"]
    command = [sys.executable, "-m", "werflow", "run", *server, *flags, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def cells(folder):
    return {cell["cell"]: cell for cell in json.loads((folder / "results/trial/summary.json").read_text())["cells"]}


@pytest.fixture
def any_lateness(tmp_path, monkeypatch):
    """On a busy machine werflow, rightly, withholds latency. Lift that limit in every process of a run."""
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(
        f"import {figures.__name__} as figures\nfigures.LATEST_MEAN = figures.LATEST_P99 = float('inf')\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)


def test_a_known_delay_is_measured_from_a_log_that_is_kept(tmp_path, any_lateness):
    write_corpus(tmp_path / "corpus", recordings=3, seconds=1.5)
    with delay_server(0.3) as port:
        done = run(tmp_path, "--limit_to", "2", "concurrency=2", "shards=2", port=port)
    assert done.returncode == 0, done.stderr
    cell = cells(tmp_path)["caiman.whole"]
    assert (cell["sessions"], cell["ref_words"], cell["errors"], cell["rtfx"]) == (2, 10, 0, None)
    assert cell["load"]["peak"] == 2
    with gzip.open(tmp_path / "results/trial/streams/caiman.whole.jsonl.gz") as lines:
        logs = [json.loads(line) for line in lines]
    finals = [[received for received, kind, *_ in log["replies"] if kind == "final"] for log in logs]
    delays = [received - 0.3 * number for times in finals for number, received in enumerate(times, 1)]
    assert len(delays) == cell["latency"]["words"] == 10
    assert min(delays) >= 0.3  # The server's own delay, to which a busy machine can only add.
    assert cell["latency"]["mean"] == pytest.approx(sum(delays) / 10)


@pytest.mark.slow
def test_streams_of_a_trial_too_small_for_the_load_are_not_reused(tmp_path):
    write_corpus(tmp_path / "corpus", recordings=3, seconds=0.6)

    def answer(connection):
        while connection.recv():
            pass
        connection.send(reply(" xbaba xbabe"))

    with websocket_server(answer) as server:
        trial = run(tmp_path, "--limit_to", "1", "concurrency=2", port=server.port)
        assert "1.0 streams were open on average, not 2" in trial.stdout
        assert f"last asked on {cells(tmp_path)['caiman.whole']['measured_at'][:10]}" in trial.stdout
        assert run(tmp_path, "--limit_to", "2", "concurrency=2", port=server.port).returncode == 0
        assert len(server.requests) == 1 + 2
        assert run(tmp_path, "concurrency=2", port=server.port).returncode == 0
        assert len(server.requests) == 1 + 2 + 1


@pytest.mark.slow
def test_a_list_of_loads_gives_a_cell_each_and_a_table(tmp_path):
    write_corpus(tmp_path / "corpus", recordings=2, seconds=3)
    with delay_server(0.1) as port:
        done = run(tmp_path, "concurrency=[1,5]", "segmentations=[whole,manual]", port=port)
    assert done.returncode == 0, done.stderr
    found = cells(tmp_path)
    assert [cell["errors"] for cell in found.values()] == [0] * 4
    assert [found[f"caiman_x{load}.whole"]["load"]["peak"] for load in (1, 5)] == [1, 5]
    assert not {"latency", "load"} & found["caiman_x5.manual"].keys()
    assert "| caiman" in (tmp_path / "results/trial/tables/load.md").read_text()


@pytest.mark.slow
def test_a_failed_run_keeps_what_it_finished_and_streams_only_the_rest(tmp_path):
    write_corpus(tmp_path / "corpus", recordings=3, seconds=0.6)

    def fail_once_on_the_third(connection):
        if len(server.requests) == 3:
            return drop(connection)
        while connection.recv():
            pass
        connection.send(reply(" xbaba xbabe"))

    with websocket_server(fail_once_on_the_third) as server:
        failed = run(tmp_path, "model.caiman.retries=0", port=server.port)
        assert failed.returncode == 1
        assert f"127.0.0.1:{server.port}/asr/v0.1/stream failed on session 'call2'" in failed.stderr
        assert "Traceback" not in failed.stderr
        assert not (tmp_path / "results/trial/summary.json").exists()
        assert run(tmp_path, "--skip_transcription", port=server.port).returncode == 2

        assert run(tmp_path, "--skip_evaluation", port=server.port).returncode == 0
        assert len(server.requests) == 4
        assert not (tmp_path / "results/trial/summary.json").exists()

        assert run(tmp_path, "--force_transcription", port=server.port).returncode == 0
        assert len(server.requests) == 7
        assert run(tmp_path, "--skip_transcription", "normalizer=basic", port=server.port).returncode == 0
        assert len(server.requests) == 7
    assert cells(tmp_path)["caiman.whole"]["errors"] == 0


@pytest.mark.slow
def test_a_server_that_is_not_there_is_named_with_the_session(tmp_path):
    write_corpus(tmp_path / "corpus", recordings=1, seconds=0.6)
    with closed_port() as port:
        failed = run(tmp_path, "model.caiman.retries=0", port=port)
    assert failed.returncode == 1
    assert all(part in failed.stderr for part in (f"127.0.0.1:{port}", "refused", "'call0'"))

"""Whatever becomes of a request, nothing is paid for twice in silence, and nothing stays with the vendor."""

import json
import math
import os
import socket
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from benchmarks.delay_server import write_corpus
from tests.recognition.hosted.vendors import VENDORS, AssemblyAI, Speechmatics
from tests.transport.servers import KEY, clip, failure, http_server, outcomes, texts

POLLED = ["assemblyai", "speechmatics"]
LOST = {"504": (504, "gateway timeout"), "502": (502, ""), "500": (500, "oops"), "hang-up": None}


@pytest.fixture
def clips(tmp_path):
    return [replace(clip(f"s{level}", level=level), receipt=tmp_path / f"{level}.json") for level in (1, 2)]


def is_submit(request):
    return request.method == "POST" and not request.path.endswith("upload")


def losing_replies(vendor, instead):
    def answer(request):
        reply = vendor(request)
        return instead if is_submit(request) else reply

    return answer


@pytest.mark.parametrize("name", POLLED)
@pytest.mark.parametrize("instead", [*LOST.values(), (200, '{"id": "jo')], ids=[*LOST, "cut short"])
def test_a_job_whose_reply_was_lost_is_found(hosted, clips, name, instead):
    vendor = VENDORS[name]()
    with http_server(losing_replies(vendor, instead)) as (url, _):
        assert texts(hosted(name, url, concurrency=2).transcribe(clips)) == {0: "level 1", 1: "level 2"}
    assert sorted(vendor.paid) == [1, 2] and not vendor.jobs and not any(each.receipt.exists() for each in clips)


@pytest.mark.parametrize("name", ["deepgram_batch", "elevenlabs"])
@pytest.mark.parametrize("lost", LOST)
def test_without_a_list_of_jobs_the_session_fails_and_says_that_it_may_have_been_charged(hosted, clips, name, lost):
    vendor = VENDORS[name]()
    with http_server(losing_replies(vendor, LOST[lost])) as (url, _):
        reason = failure(hosted(name, url).transcribe(clips[:1]))
    assert vendor.paid == [1] and "session 's1'" in reason and "may have been charged" in reason


@pytest.mark.parametrize("name", POLLED)
@pytest.mark.parametrize("listing", [(200, {"jobs": [], "transcripts": []}), (500, ""), (404, ""), (200, "<html>")])
def test_a_job_that_is_listed_late_is_found_by_the_next_run_among_many(hosted, clips, name, listing):
    vendor = VENDORS[name]()
    lossy, is_late = losing_replies(vendor, LOST["504"]), True
    with http_server(lambda r: listing if is_late and "limit" in r.query else lossy(r)) as (url, _):
        assert "may have been charged" in failure(hosted(name, url).transcribe(clips[:1]))
        is_late, others = False, {vendor.start(9, f"other{number}") for number in range(250)}
        assert texts(hosted(name, url).transcribe(clips[:1])) == {0: "level 1"}
    assert vendor.paid.count(1) == 1 and vendor.jobs.keys() == others


@pytest.mark.parametrize("name", POLLED)
def test_a_job_that_was_never_made_is_sent_by_the_next_run(hosted, clips, name):
    vendor, is_down = VENDORS[name](), True
    with http_server(lambda r: LOST["504"] if is_down and is_submit(r) else vendor(r)) as (url, requests):
        assert "may have been charged" in failure(hosted(name, url).transcribe(clips[:1]))
        assert sum(map(is_submit, requests)) == 1
        is_down = False
        assert texts(hosted(name, url).transcribe(clips[:1])) == {0: "level 1"}
    assert vendor.paid == [1] and not getattr(vendor, "uploads", None)


@pytest.mark.parametrize("name", VENDORS)
@pytest.mark.parametrize("status", [408, 429, 503])
def test_a_request_that_was_turned_away_is_made_again(hosted, clips, name, status):
    vendor, refusals = VENDORS[name](), [(status, "later")]
    with http_server(lambda r: refusals.pop() if refusals and is_submit(r) else vendor(r)) as (url, _):
        assert texts(hosted(name, url).transcribe(clips[:1])) == {0: "level 1"}


def test_audio_that_did_not_get_through_is_sent_again(hosted):
    def hang_up_twice():
        for _ in range(2):
            with listener.accept()[0] as connection:
                connection.recv(100)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=hang_up_twice, daemon=True).start()
        recognizer = hosted("deepgram_batch", f"http://127.0.0.1:{listener.getsockname()[1]}", retries=1)
        reason = failure(recognizer.transcribe([clip("a", 1000)]))
    assert "after 2 attempts" in reason and "charged" not in reason


def test_an_upload_goes_when_its_job_is_refused(hosted, clips):
    vendor = AssemblyAI()
    with http_server(vendor) as (url, requests):
        found, reasons = outcomes(hosted("assemblyai", url, options={"no_such_option": 1}).transcribe(clips))
    assert not found and all("Invalid endpoint schema" in reason for reason in reasons.values())
    assert not vendor.uploads and not vendor.jobs and not any(each.receipt.exists() for each in clips)
    assert json.loads([*filter(is_submit, requests)][-1].body)["audio_end_at"] < 1000


def test_the_job_that_removes_an_upload_is_never_taken_for_the_transcript(hosted, clips, caplog):
    vendor, answers = AssemblyAI(), [None, (400, "no")]

    def refuse_then_lose_the_reply(request):
        if not (answers and is_submit(request)):
            return vendor(request)
        if (answer := answers.pop()) is None:
            vendor.start(99, json.loads(request.body)["audio_url"])
        return answer

    with http_server(refuse_then_lose_the_reply) as (url, _):
        assert "400" in failure(hosted("assemblyai", url).transcribe(clips[:1]))
        assert "may still have the audio of session 's1'" in caplog.text
        assert texts(hosted("assemblyai", url).transcribe(clips[:1])) == {0: "level 1"}


def test_a_job_that_is_still_to_delete_is_not_taken_for_a_new_answer(hosted, clips):
    vendor, refuses = Speechmatics(), True
    with http_server(lambda r: (403, "no") if refuses and r.method == "DELETE" else vendor(r)) as (url, _):
        texts(hosted("speechmatics", url).transcribe(clips[:1]))
        refuses = False
        texts(hosted("speechmatics", url).transcribe(clips[:1]))
    assert vendor.paid == [1, 1] and not vendor.jobs


@pytest.mark.parametrize("name", [*POLLED, "elevenlabs"])
def test_after_a_kill_only_a_job_whose_reply_was_saved_is_deleted(hosted, clips, name):
    vendor = VENDORS[name]()
    with http_server(vendor) as (url, _):
        batches = (recognizer := hosted(name, url)).transcribe(clips[:1])
        [(_, result)] = next(batches)
        batches.close()
        recognizer.make_up_deletions([("s1", clips[0].receipt, result.reply.replace("job1", "job10"))])
        assert vendor.jobs
        recognizer.make_up_deletions([("s1", clips[0].receipt, result.reply)])
    assert not vendor.jobs and not clips[0].receipt.exists()


@pytest.fixture
def start(tmp_path):
    write_corpus(tmp_path / "corpus", recordings=2, seconds=0.6)

    def run(url, name, key=KEY):
        model = ["models=[assemblyai]", f"model.assemblyai.base_url={url}", "shards=1"]
        command = [sys.executable, "-m", "werflow", "run", "--manifest", "corpus/cuts.jsonl", f"name={name}", *model]
        return subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"ASSEMBLYAI_API_KEY": key})

    return run


def test_a_refused_deletion_is_made_up_by_a_run_with_nothing_to_transcribe(start, tmp_path):
    vendor, refuses = AssemblyAI(), True
    with http_server(lambda r: (403, "no") if refuses and r.method == "DELETE" else vendor(r)) as (url, _):
        assert start(url, "trial").wait() == 0 and len(vendor.jobs) == 2
        refuses = False
        assert start(url, "trial", key="").wait() == 0 and len(vendor.jobs) == 2
        assert start(url, "trial").wait() == 0
    assert len(vendor.paid) == 2 and not vendor.jobs and not list(tmp_path.glob("results/cache/receipts/*/*"))


def test_two_runs_at_once_pay_once(start, tmp_path):
    vendor = AssemblyAI()
    vendor.running = math.inf

    def hold_until_both_have_come(request):
        logs = [log.read_text() for log in tmp_path.glob("results/*/work/logs/transcribe*")]
        if len(logs) == 2 and any("Waiting for another run" in log for log in logs):
            vendor.running = 0
        elif len(vendor.paid) > 1 or sum(each.method == "GET" for each in requests) > 12:
            vendor.running = 0  # The second run did not wait.
        return vendor(request)

    with http_server(hold_until_both_have_come) as (url, requests):
        assert [run.wait() for run in [start(url, "one"), start(url, "two")]] == [0, 0]
    assert len(vendor.paid) == 2 and not vendor.jobs
    one, two = (json.loads((tmp_path / f"results/{name}/summary.json").read_text()) for name in ("one", "two"))
    assert one["cells"][0]["wer_pooled"] == two["cells"][0]["wer_pooled"]

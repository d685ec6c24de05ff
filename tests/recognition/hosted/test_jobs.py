import json
import math
import signal
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from tests.recognition.hosted.vendors import VENDORS, AssemblyAI, Deepgram, ElevenLabs, Speechmatics
from tests.transport.servers import KEY, clip, failure, http_server, outcomes, texts
from werflow.core.errors import WerflowError
from werflow.core.session import Recording
from werflow.core.span import Span
from werflow.formats.words import bare

POLLED = ["assemblyai", "speechmatics"]


@pytest.fixture
def clips(tmp_path):
    return [replace(clip(f"s{level}", level=level), receipt=tmp_path / f"{level}.json") for level in range(3)]


def press_ctrl_c():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


@pytest.mark.parametrize("name", VENDORS)
def test_a_result_has_speakers_times_and_the_raw_reply_and_is_deleted_only_once_taken(hosted, clips, name):
    vendor = VENDORS[name]()
    with http_server(vendor) as (url, _):
        batches = hosted(name, url).transcribe(clips[2:])
        [(_, result)] = next(batches)
        assert len(vendor.jobs) == (name != "deepgram_batch")
        assert list(batches) == []
    first, second = result.segments
    assert [(s.start, s.end, s.text) for s in result.segments] == [(0, 0.1, "level"), (0.1, 0.2, "2")]
    assert None is not first.speaker != second.speaker
    assert result.text == "level 2" and "level" in str(json.loads(result.reply))
    assert not vendor.jobs and not clips[2].receipt.exists()


@pytest.mark.parametrize("name", VENDORS)
def test_silence_is_a_result_and_a_failed_job_is_not(hosted, clips, name):
    vendor = VENDORS[name]()
    vendor.rejects = {1}
    with http_server(vendor) as (url, _):
        found, reasons = outcomes(hosted(name, url, concurrency=2).transcribe(clips))
    assert found == {0: "", 2: "level 2"}
    assert "session 's1'" in reasons[1] and "corrupt audio" in reasons[1]
    assert not vendor.jobs and not any(each.receipt.exists() for each in clips)


@pytest.mark.parametrize("name", VENDORS)
def test_a_wrong_key_ends_the_job_at_once(hosted, clips, monkeypatch, name):
    monkeypatch.setenv("TEST_KEY", "wrong")
    with http_server(VENDORS[name]()) as (url, requests), pytest.raises(WerflowError, match="Check the key"):
        texts(hosted(name, url).transcribe(clips))
    assert len(requests) == 1


@pytest.mark.parametrize("name", VENDORS)
def test_a_real_reply_gives_its_words(hosted, corpora, name):
    folder, vendor = name.removesuffix("_batch"), VENDORS[name]()
    real = (corpora / "vendor_files" / folder / "call.json").read_text()

    def answer(request):
        status, reply = vendor(request)
        return status, real if "level" in str(reply) else reply

    with http_server(answer) as (url, _):
        [[(_, result)]] = hosted(name, url).transcribe([clip("a")])
    said = (corpora / "vendor_files" / "said" / folder / "call.txt").read_text()
    assert bare(result.text) == bare(said)
    assert result.reply == real


@pytest.mark.parametrize("name", VENDORS)
def test_what_was_paid_for_survives_ctrl_c_at_the_worst_moment(hosted, clips, name):
    vendor = VENDORS[name]()

    def interrupt_while_charging(request):
        before = len(vendor.paid)
        reply = vendor(request)
        if (before, len(vendor.paid)) == (0, 1):
            press_ctrl_c()
            time.sleep(0.3)
        return reply

    saved = []
    with http_server(interrupt_while_charging) as (url, _):
        with pytest.raises(KeyboardInterrupt):
            saved.extend(hosted(name, url).transcribe(clips[1:]))
        assert vendor.paid == [1]
        assert texts(saved) == ({} if name in POLLED else {0: "level 1"})
        rest = texts(hosted(name, url).transcribe(clips[1 + len(saved) :]))
    assert [*texts(saved).values(), *rest.values()] == ["level 1", "level 2"]
    assert vendor.paid == [1, 2] and not vendor.jobs


def test_ctrl_c_while_a_result_is_being_saved_loses_no_other_request(hosted, clips):
    vendor, saved = Deepgram(), []

    def slow_for_the_second(request):
        time.sleep(0.5 if request.level == 2 else 0.1)
        return vendor(request)

    with http_server(slow_for_the_second) as (url, _), pytest.raises(KeyboardInterrupt):
        for batch in hosted("deepgram_batch", url, concurrency=2).transcribe(clips[1:]):
            if not saved:
                press_ctrl_c()
            saved.append(batch)
    assert sorted(texts(saved).values()) == [f"level {level}" for level in sorted(vendor.paid)]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_second_ctrl_c_is_not_put_off(hosted, clips):
    given_up = threading.Event()

    def hang(request):
        for _ in range(2):
            press_ctrl_c()
            time.sleep(0.5)
        given_up.wait(60)
        return Deepgram()(request)

    saved = []
    with http_server(hang) as (url, _):
        with pytest.raises(KeyboardInterrupt):
            saved.extend(hosted("deepgram_batch", url).transcribe(clips[1:]))
        given_up.set()
    assert not saved


@pytest.mark.parametrize("name", POLLED)
def test_a_job_that_takes_too_long_is_collected_by_the_next_run(hosted, clips, name):
    vendor = VENDORS[name]()
    vendor.running = math.inf
    with http_server(vendor) as (url, _):
        assert "job1 outlasted `job_timeout`" in failure(hosted(name, url, job_timeout=0.05).transcribe(clips[1:2]))
        vendor.running = 0
        assert texts(hosted(name, url).transcribe(clips[1:2])) == {0: "level 1"}
    assert vendor.paid == [1]


@pytest.mark.parametrize("name", POLLED)
@pytest.mark.parametrize("job", ["job1", "unknown"])
def test_a_job_that_was_deleted_or_has_expired_is_sent_again(hosted, clips, name, job):
    vendor = VENDORS[name]()
    with http_server(vendor) as (url, _):
        texts(hosted(name, url).transcribe(clips[1:2]))
        clips[1].receipt.write_text(json.dumps({"format": 1, "job": job}))
        assert texts(hosted(name, url).transcribe(clips[1:2])) == {0: "level 1"}
    assert vendor.paid == [1, 1]


def test_trouble_after_the_upload_neither_sends_nor_pays_again(hosted, clips):
    vendor = AssemblyAI()
    with http_server(lambda r: (503, "busy") if r.number in (2, 4) else vendor(r)) as (url, requests):
        assert texts(hosted("assemblyai", url).transcribe(clips[1:2])) == {0: "level 1"}
    assert ([request.path for request in requests].count("/v2/upload"), vendor.paid) == (1, [1])


def test_a_reply_that_cannot_be_read_stays_with_the_vendor(hosted, clips):
    vendor = Speechmatics()
    with http_server(lambda r: (200, "<html>") if r.path.endswith("transcript") else vendor(r)) as (url, _):
        assert "not JSON" in failure(hosted("speechmatics", url).transcribe(clips[1:2]))
    assert vendor.jobs and clips[1].receipt.exists()


def test_a_job_that_cannot_be_deleted_is_named(hosted, clips, caplog):
    vendor = Speechmatics()
    with http_server(lambda r: (403, f"not with {KEY}") if r.method == "DELETE" else vendor(r)) as (url, _):
        assert texts(hosted("speechmatics", url).transcribe(clips[1:])) == {0: "level 1", 1: "level 2"}
    assert "delete the job job1" in caplog.text and "audio of session 's1'" in caplog.text and KEY not in caplog.text


def test_an_account_without_zero_retention_is_asked_once(hosted, clips, caplog):
    vendor = ElevenLabs()
    vendor.is_enterprise = False
    with http_server(vendor) as (url, requests):
        assert len(texts(hosted("elevenlabs", url).transcribe(clips))) == 3
    assert sum("enable_logging" in request.query for request in requests) == 1
    assert "refused zero retention" in caplog.text and not vendor.jobs


def test_the_vendor_gets_the_sessions_own_channel_at_the_original_rate(hosted, tmp_path):
    stereo = np.random.default_rng(0).integers(-30_000, 30_000, (16_000, 2), np.int16)
    soundfile.write(tmp_path / "call.flac", stereo, 8_000)
    whole = replace(clip("a", 2), recording=Recording(tmp_path / "call.flac", 1, 2.0))
    parts = [whole, replace(whole, span=Span(8_000, 24_000)), replace(whole, span=Span(0, 1_600))]
    with http_server(Deepgram()) as (url, requests):
        texts(hosted("deepgram_batch", url).transcribe(parts))
    assert [request.audio[1] for request in requests] == [8_000] * 3
    expected = [stereo[:, 1], stereo[4_000:12_000, 1], np.pad(stereo[:800, 1], (0, 1_200))]
    assert [request.audio[0].tolist() for request in requests] == [each.tolist() for each in expected]

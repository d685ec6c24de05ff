import re
import threading
import time

import pytest

from tests.transport.servers import KEY, certificates, clip, closed_port, failure, http_server, outcomes, texts
from werflow.core.errors import WerflowError
from werflow.recognition.openai import OpenAI
from werflow.transport import throttle

pytestmark = pytest.mark.usefixtures("key")


def say_level(request):
    return 200, {"text": f" level {request.level}"}


def openai(url, **config):
    return OpenAI(**{"base_url": f"{url}/v1/", "model": "tiny", "key_env": "TEST_KEY", "retries": 1} | config)


def clips(count):
    return [clip(f"s{level}", level=level) for level in range(count)]


def levels(places):
    return {place: f"level {place}" for place in places}


@pytest.mark.parametrize(
    ("model", "form", "theirs"),
    [
        ("whisper-1", {"temperature": 0}, {"language": "es"}),
        ("gpt-transcribe", {"keywords": ["Acme", "IBAN"]}, {"languages": ["es"]}),
    ],
)
def test_the_request_is_that_of_openais_own_client(model, form, theirs):
    import openai as sdk

    with http_server(say_level) as (url, requests):
        recognizer = openai(url, model=model, language="en", form=form).for_language("es")
        assert texts(recognizer.transcribe([clip("a", 0.02, level=7)])) == {0: "level 7"}
        transcriptions = sdk.OpenAI(base_url=f"{url}/v1", api_key=KEY).audio.transcriptions
        wav = ("audio.wav", requests[0].form["file"][0])
        assert transcriptions.create(file=wav, model=model, response_format="json", **form, **theirs).text == " level 7"
    ours, sdks = [(request.path, request.headers["Authorization"], request.form) for request in requests]
    assert ours == sdks
    samples, rate = requests[0].audio
    assert (len(samples), rate) == (1600, 16_000)


def test_requests_run_at_the_same_time():
    three_waiting = threading.Barrier(3, timeout=30)

    def answer_together(request):
        three_waiting.wait()
        return say_level(request)

    with http_server(answer_together) as (url, _):
        assert texts(openai(url, concurrency=3).transcribe(clips(6))) == levels(range(6))


def test_a_request_to_wait_holds_all_requests_and_uses_up_no_retry():
    def refuse_the_first(request):
        if request.number == 1:
            return 429, "slow down", ("Retry-After", "2")
        time.sleep(1 if request.number == 2 else 0)
        return say_level(request)

    with http_server(refuse_the_first) as (url, requests):
        assert texts(openai(url, concurrency=2, retries=0).transcribe(clips(4))) == levels(range(4))
    assert min(request.at for request in requests[2:]) - requests[0].at >= 2


def test_a_burst_of_refusals_does_not_end_the_job():
    with http_server(lambda r: (429, "", ("Retry-After", "0.01")) if r.number <= 20 else say_level(r)) as (url, _):
        assert texts(openai(url, concurrency=4).transcribe(clips(8))) == levels(range(8))


def test_a_server_that_takes_few_requests_at_once_gets_few():
    room = threading.Semaphore(2)

    def two_at_a_time(request):
        if not room.acquire(blocking=False):
            return 429, "too many"
        time.sleep(0.05)
        room.release()
        return say_level(request)

    with http_server(two_at_a_time) as (url, requests):
        assert texts(openai(url, concurrency=12, retries=0).transcribe(clips(24))) == levels(range(24))
    assert len(requests) < 2 * 24


OWN_FAULTS = {
    "400": (lambda _: (400, f"bad audio from {KEY}"), "400 .bad audio", 1),
    "413": (lambda _: (413, ""), "shorter segments", 1),
    "500": (lambda _: (500, "oops", ("Retry-After", "Thu, 01 Jan 2015 00:00:00 GMT")), "500", 2),
    "503": (lambda _: (503, "no worker"), "503", 2),
    "hang-up": (lambda _: None, "connection failed", 2),
    "silence": (lambda _: time.sleep(1), "sent nothing", 2),
    "not JSON": (lambda _: (200, "<html>"), "not JSON.*<html>", 1),
    "no text": (lambda _: (200, {"text": None}), "not JSON with a `text`", 1),
    "an error alone": (lambda _: (200, {"error": "no GPU"}), "no GPU", 1),
    "an error beside no words": (lambda _: (200, {"text": "", "error": {"message": "no GPU"}}), "no GPU", 1),
    "a failed status": (lambda _: (200, {"text": "", "status": "failed"}), "reported an error", 1),
    "oversized": (lambda _: (200, " " * (2**24 + 1)), "over the limit", 1),
}


@pytest.mark.parametrize("fault", OWN_FAULTS)
def test_a_fault_gets_bounded_retries_and_a_reason_that_names_server_and_session(fault):
    answer, reason, attempts = OWN_FAULTS[fault]
    config = {"timeout": 0.3 if fault == "silence" else 30, "key_env": "TEST_KEY" if attempts == 1 else None}
    with http_server(answer) as (url, requests):
        said = failure(openai(url, **config).transcribe([clip("call 7")]))
    assert re.search(reason, said)
    assert f"{url}/v1/audio/transcriptions failed on session 'call 7'" in said
    assert KEY not in said
    assert len(requests) == attempts or fault == "silence"


@pytest.mark.parametrize("answer", [(500, "oops"), (504, "gateway timeout"), None])
def test_a_server_that_takes_a_key_is_not_asked_again_for_what_it_may_have_charged(answer):
    with http_server(lambda _: answer) as (url, requests):
        assert "may have been charged" in failure(openai(url).transcribe([clip("a")]))
    assert len(requests) == 1


def test_silence_is_no_fault():
    with http_server(lambda _: (200, {"text": "", "error": None, "status": "ok"})) as (url, _):
        assert texts(openai(url).transcribe([clip("a")])) == {0: ""}


@pytest.mark.parametrize(
    "answer",
    [
        (401, f"Incorrect API key: {KEY}"),
        (404, "no such model"),
        (307, "", ("Location", "/elsewhere")),
        (429, "later", ("Retry-After", "86400")),
        (429, {"error": {"code": "insufficient_quota"}}),
    ],
)
def test_a_fault_that_all_clips_would_meet_ends_the_job_at_once(answer):
    with http_server(lambda _: answer) as (url, requests), pytest.raises(WerflowError, match=str(answer[0])) as error:
        texts(openai(url).transcribe(clips(50)))
    assert KEY not in str(error.value)
    assert len(requests) == 1


def test_a_server_that_only_ever_asks_to_wait_is_given_up_on(monkeypatch):
    monkeypatch.setattr(throttle, "PATIENCE", 0.2)
    with http_server(lambda _: (429, "")) as (url, _), pytest.raises(WerflowError, match="quota"):
        texts(openai(url, concurrency=2).transcribe(clips(50)))


def test_when_the_job_must_end_requests_under_way_are_kept_and_no_more_are_made():
    def fail_on_first(request):
        return (401, "no") if request.level == 0 else time.sleep(1) or say_level(request)

    finished = []
    with http_server(fail_on_first) as (url, requests), pytest.raises(WerflowError, match="'s0'"):
        for batch in openai(url, concurrency=2).transcribe(clips(5)):
            finished.append(batch)
    assert (texts(finished), len(requests)) == ({1: "level 1"}, 2)


def test_a_session_that_always_fails_does_not_stop_later_ones_however_many_segments_it_has():
    work = [*[clip("bad", level=99)] * 50, *clips(3)]
    with http_server(lambda r: (400, "no") if r.level == 99 else say_level(r)) as (url, _):
        found, reasons = outcomes(openai(url).transcribe(work))
    assert (list(found.values()), set(reasons)) == (["level 0", "level 1", "level 2"], set(range(50)))


def test_bad_sessions_that_lie_together_do_not_stop_later_ones():
    with http_server(lambda r: (400, "no") if r.level < 12 else say_level(r)) as (url, _):
        found, reasons = outcomes(openai(url).transcribe(clips(60)))
    assert (found, set(reasons)) == (levels(range(12, 60)), set(range(12)))


def test_a_server_that_fails_everything_is_not_asked_for_everything():
    with http_server(lambda _: (500, "broken")) as (url, requests):
        found, reasons = outcomes(openai(url, retries=0).transcribe(clips(1000)))
    assert (found, len(reasons), len(requests)) == ({}, 1000, 10)
    assert all(f"'s{place}'" in reason and "broken" in reason for place, reason in reasons.items())


def test_a_refused_connection_ends_the_job():
    with closed_port() as port, pytest.raises(WerflowError, match="connection was refused"):
        texts(openai(f"http://127.0.0.1:{port}").transcribe(clips(50)))


def test_https_verifies_the_certificate(tmp_path):
    context, ca_file = certificates(tmp_path)
    with http_server(say_level, tls=context) as (url, requests):
        with pytest.raises(WerflowError, match="certificate is not trusted"):
            texts(openai(url).transcribe([clip("a")]))
        assert not requests
        assert texts(openai(url, ca_file=ca_file).transcribe([clip("a")])) == {0: "level 1"}

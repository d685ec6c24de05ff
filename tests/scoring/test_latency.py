import json
import statistics
from dataclasses import replace

import pytest

from tests.scoring.made_up import evaluation, summary_of
from werflow.core.cell import Cell
from werflow.core.errors import InputError
from werflow.core.session import Session, Turn, Word
from werflow.core.stream_log import Reply, StreamLog, final_text
from werflow.core.transcript import Transcript
from werflow.corpus.manifest import read_manifest
from werflow.experiment.build import build
from werflow.experiment.compose import member
from werflow.scoring.aligned import Aligned
from werflow.scoring.latency.figures import Distribution
from werflow.scoring.reference import Reference
from werflow.scoring.settings import Settings
from werflow.scoring.shown import shown_words
from werflow.scoring.terms import Terms
from werflow.text.base import Normalizer
from werflow.transport.streaming.caiman_protocol import read_response


def normalizer(name="calls"):
    return build(Normalizer, member("normalizer", name), "normalizer")


def session(*ends, text=None, name="s"):
    words = tuple(Word(word, end - 0.2, end) for word, end in ends)
    text = text or " ".join(word.text for word in words)
    return Session(name, text, turns=(Turn(0, 100, text, words),))


def log(replies, **changes):
    """A log of format 1, spelled out: files like this must stay readable."""
    return {
        "format": 1,
        "server": "ws://127.0.0.1:1/asr/v0.1/stream",
        "began_at": "2027-01-01T00:00:00+00:00",
        "duration": 10.0,
        "closed": 10.25,
        "retries": 0,
        "load": {"requested": 1, "mean": 1.0, "peak": 1},
        "lateness": [0.001] * 100,
        "replies": replies,
    } | changes


def streamed(logs):
    read = {id_: StreamLog.read(stored, id_) for id_, stored in logs.items()}
    return Cell(
        "live", "whole", {id_: Transcript(id_, final_text(each.replies)) for id_, each in read.items()}, logs=read
    )


def latency_measurements(sessions, logs, chosen):
    return summary_of(replace(evaluation(sessions, {}, chosen), cells=[streamed(logs)]))["cells"][0]


def delays(session, *shown, name="calls"):
    cell = streamed({"s": log([[time, "final", f" {word}", ""] for word, time in shown])})
    [chosen] = normalizer(name).for_sessions([session])
    aligned = Aligned(Reference(session, chosen, Terms([], chosen), Settings()), cell)
    return [delay and round(delay.appeared, 6) for delay in aligned.delays]


@pytest.mark.parametrize("name", ["calls", "whisper"])
def test_a_real_trace_gives_what_caimans_own_code_gives(corpora, name):
    folder = corpora / "caiman_trace"
    expected = json.loads((folder / "expected.json").read_text())
    lines = map(json.loads, (folder / "responses.jsonl").read_text().splitlines())
    replies = [Reply(line["received"], *read_response(json.dumps(line["frame"])), "") for line in lines]
    assert [[word.text, word.appeared] for word in shown_words(replies)] == expected["word_appeared_at"]

    [utterance] = read_manifest(folder / "cuts.jsonl")
    latency = latency_measurements([utterance], {utterance.id: log(replies)}, normalizer(name))["latency"]
    assert latency["words"] == expected["matched_words"]
    assert round(latency["mean"], 6) == expected["mean_latency"]
    assert round(latency["p50"], 6) == expected["median_latency"]


def test_times_survive_a_merge_on_either_side():
    assert delays(session(("twenty", 1), ("five", 2), ("pounds", 3)), ("£25", 3.5), name="whisper") == [0.5]
    assert delays(session(("25", 2), ("cats", 3)), ("twenty", 1.2), ("five", 2.3), ("cats", 3.4), name="whisper") == [
        0.3,
        0.4,
    ]


def test_digits_that_share_one_aligned_word_are_not_early():
    digits = zip(["zero", "one", "two", "three", "four"], [1.3, 2.3, 3.3, 4.3, 5.3], strict=True)
    assert delays(session(("01234", 5)), *digits) == [0.3] * 5


def test_only_correct_words_are_timed():
    assert delays(session(("red", 1), ("green", 2), ("blue", 3)), ("red", 1.1), ("grin", 2.2)) == [0.1, None, None]


@pytest.mark.parametrize(("seen", "expected"), [(1.4, [0.4, None]), (60.4, [None, 0.4])])
def test_a_word_said_twice_and_recognised_once_is_paired_by_time(seen, expected):
    assert delays(session(("hello", 1), ("hello", 60)), ("hello", seen)) == expected


@pytest.mark.parametrize("end", [1, 60])
def test_a_word_said_once_and_recognised_twice_is_paired_by_time(end):
    assert delays(session(("hello", end)), ("hello", 1.4), ("hello", 60.4)) == [0.4]


def test_an_alignment_may_have_gaps_and_silences():
    reference = session(("", 0.5), ("red", 1), ("<unk>", 2), ("blue", 3), text="Red, mauve, blue.")
    assert delays(reference, ("red", 1.1), ("mauve", 2.2), ("blue", 3.3)) == [0.1, None, 0.3]


REPLIES = [[1.25, "partial", " rod", ""], [1.5, "partial", " red", ""], [3.0, "final", " red grin", ""]]
RED_GREEN = session(("red", 1), ("green", 2))


def test_the_other_measures():
    latency = latency_measurements([RED_GREEN], {"s": log(REPLIES)}, normalizer())["latency"]
    assert (latency["p50"], latency["words"], latency["timed_share"]) == (0.5, 1, 0.5)
    assert (latency["final"]["p50"], latency["close"]["p50"], latency["revised_share"]) == (2, 0.25, 0.5)
    assert latency["quantiles"] == [0.5] * 101


@pytest.mark.parametrize("lateness", [[0.001] * 95 + [0.04] * 5, [0.008] * 100])
def test_latency_is_withheld_when_the_client_was_late(lateness):
    found = latency_measurements([RED_GREEN], {"s": log(REPLIES, lateness=lateness)}, normalizer())
    assert "latency" not in found
    assert "client itself was late" in found["latency_note"]


def test_without_word_times_the_note_says_how_to_get_them():
    found = latency_measurements([Session("s", "red green")], {"s": log(REPLIES)}, normalizer())
    assert "latency" not in found
    assert "werflow align" in found["latency_note"]


def test_a_resumed_run_reports_the_load_that_its_audio_met():
    logs = {
        "first": log(REPLIES, duration=30, load={"requested": 8, "mean": 8, "peak": 8}),
        "resumed": log(REPLIES, duration=10, load={"requested": 8, "mean": 1, "peak": 1}, retries=2),
    }
    found = latency_measurements([session(("red", 1), name=name) for name in logs], logs, normalizer())
    assert found["load"] == {"requested": 8, "mean": 6.25, "peak": 8}
    assert found["stream_retries"] == 2


def test_a_newer_log_is_an_error():
    with pytest.raises(InputError, match="format 2"):
        streamed({"s": log([], format=2)})


def test_a_missing_log_is_an_error():
    cell = streamed({"s": log(REPLIES), "t": log(REPLIES)})
    del cell.logs["t"]
    with pytest.raises(InputError, match="no stream log for 't'"):
        summary_of(replace(evaluation([RED_GREEN, replace(RED_GREEN, id="t")], {}), cells=[cell]))


@pytest.mark.parametrize("count", [1, 10, 33, 200])
def test_percentiles_are_taken_as_caiman_takes_them(count):
    seconds = [float(number) for number in range(count, 0, -1)]
    found = Distribution.of(seconds)
    assert found.p50 == statistics.median(seconds)
    assert [found.p90, found.p99] == [sorted(seconds)[int(count * p / 100)] for p in (90, 99)]


def test_latency_is_a_measure():
    cell = latency_measurements(
        [RED_GREEN], {"s": log([[1.5, "final", "red", ""], [4, "final", " green", ""]])}, normalizer()
    )
    assert (cell["latency_pooled"], cell["late_words_pooled"]) == (1.25, 50)

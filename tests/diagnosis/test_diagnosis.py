from dataclasses import replace

import jiwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scoring.made_up import call, diagnoses_of, evaluation, harper_valley, results_of, text_sessions
from werflow.core.errors import InputError
from werflow.core.session import Word
from werflow.report.page.explanations import explanations
from werflow.scoring.pipeline import score
from werflow.scoring.repetition import find_loops
from werflow.scoring.terms import read_terms
from werflow.text.calls.normalizer import CallsNormalizer
from werflow.text.whisper import WhisperNormalizer

GREETING = (2, 6, "good morning how can we help")
REQUEST = (20, 28, "please send my new card to the office")


def diagnosis(session, written, **options):
    return diagnoses_of(evaluation([session], {"m.s": [written]}, **options))[0].model_dump()


def causes(found):
    return {cause: errors for cause, errors in found["causes"].items() if errors}


def test_commonest_errors_characters_and_numbers():
    said, written = (
        "the cat sat by the cat at 12 near 40 old trees",
        "the cap sat by the cap at 13 near 40 trees today 7",
    )
    found = diagnosis(*text_sessions(said), written)
    assert found["substitutions"][0] == {"reference": "cat", "hypothesis": "cap", "count": 2}
    assert found["cer"] == pytest.approx(100 * jiwer.cer(said, written))
    assert found["numbers"] == {"words": 2, "errors": 2, "error_rate": 100}


def test_a_term_is_right_only_when_all_of_it_is(tmp_path):
    terms = tmp_path / "terms.txt"
    terms.write_bytes("\ufeffBlue Harbour\r\n\r\n  ZENTRA \r\nzentra\r\nunheard".encode())
    said = "blue harbour and blue harbour and blue harbour sell zentra to a friend"
    written = "blue harbor and blue the harbour and glue harbour sell zentra to a zentra"
    found = diagnosis(*text_sessions(said), written, terms=terms)["terms"]
    counts = {term: (c["occurrences"], c["misses"], c["false_alarms"]) for term, c in found["by_term"].items()}
    assert counts == {"Blue Harbour": (3, 2, 0), "ZENTRA": (1, 0, 1), "unheard": (0, 0, 0)}
    assert found["error_rate"] == 50


def test_an_empty_list_of_terms_is_refused(tmp_path):
    (tmp_path / "terms.txt").write_text("\n")
    with pytest.raises(InputError, match="empty"):
        read_terms(tmp_path / "terms.txt")


@pytest.mark.parametrize(
    ("text", "loops"),
    [
        ("so " + "two " * 3200 + "nine", [("two", 3200)]),
        ("it is " + "I'm sorry. " * 40, [("i m sorry", 40)]),
        ("dial " + "2-" * 50, [("2", 50)]),
        ("ha" * 100, [("h a", 100)]),
        ("no no no no it was 1,000,000,000", []),
    ],
    ids=["word", "phrase", "digits", "letters", "none"],
)
def test_loops(text, loops):
    assert [(" ".join(loop.phrase), loop.repeats) for loop in find_loops(text.split())] == loops


def test_a_loop_is_found_though_the_normaliser_folds_it_into_one_word():
    found = diagnosis(*text_sessions("call me"), "call me " + "two " * 3200)
    assert (found["loops"]["words"], causes(found)) == (3200, {"repetition": 1})


def test_repetition_that_was_spoken_or_spans_many_segments_is_no_loop():
    assert diagnosis(*text_sessions("no " * 11), "No, " * 12)["loops"]["count"] == 0
    thanks = [(start, start + 1, "Thank you.") for start in range(30, 40)]
    found = diagnosis(call(GREETING), [GREETING, *thanks])
    assert (found["loops"]["count"], causes(found)) == (0, {"invented": 20})


def test_text_over_noise_is_invented_but_text_over_a_hesitation_is_not():
    session = call(GREETING, (10, 11, "[noise]"), (14, 15, "um"))
    found = diagnosis(session, [GREETING, (10, 11, "Thank you."), (14, 15, "Arm.")])
    assert found["invented"]["examples"] == [
        {"words": 2, "session": "call", "start": 10, "text": "Thank you.", "position": 6}
    ]
    assert causes(found) == {"invented": 2, "insert": 1}


def test_a_number_that_spans_turns_and_segments_is_speech_in_all_of_them():
    turns = [(1, 2, "dial five eight"), (5, 6, "seven two")]
    found = diagnosis(call(*turns), [(1, 2, "dial five eight"), (5, 6, "seven two please")])
    assert causes(found) == {"insert": 1}
    assert found["segmentation"]["speech_percent"] == pytest.approx(100)


def test_dropped_speech_is_told_from_speech_that_no_segment_covered():
    session = call(GREETING, REQUEST, (40, 41, "thank you"))
    dropped = diagnosis(session, [(0, 30, GREETING[2]), (30, 60, "")])
    assert causes(dropped) == {"dropped": 10}
    assert (dropped["empty_segments"]["words"], dropped["deletion_runs"]["examples"][0]["start"]) == (2, 20)
    uncovered = diagnosis(session, [GREETING, (40, 41, "thank you")])
    assert causes(uncovered) == {"uncovered": 8}
    assert uncovered["segmentation"]["uncovered_seconds"] == 8
    assert causes(diagnosis(session, [])) == {"uncovered": 16}


def test_cuts_inside_speech_and_the_errors_next_to_them():
    segments = [(0, 12, GREETING[2]), (12, 24, "please send my knew"), (24, 60, "card to the offers")]
    found = diagnosis(call(GREETING, REQUEST), segments)
    cost = found["segmentation"]
    assert (cost["cuts"], cost["cuts_in_speech"], cost["words_near_cut"]) == (2, 1, 2)
    assert (cost["error_rate_near_cut"], cost["error_rate_elsewhere"]) == (50, pytest.approx(100 / 12))
    assert causes(found) == {"cut": 1, "replace": 1}


def test_word_times_show_a_pause_within_a_turn():
    words = (Word("YES", 1, 2), Word("PLEASE", 2, 3), Word("GO", 50, 51), Word("ON", 51, 52))
    segments = [(0, 30, "yes please"), (30, 55, "go on")]
    cost = diagnosis(call((0, 60, "Yes please, go on.", words)), segments)["segmentation"]
    assert (cost["cuts_in_speech"], cost["uncovered_seconds"]) == (0, 0)


def test_a_reference_that_differs_from_its_turns_borrows_their_times():
    session = replace(
        call(GREETING, REQUEST), text="Good morning, sir, how can we help? Please send my card to the office."
    )
    assert causes(diagnosis(session, [(2, 6, "good morning sir how can we help")])) == {"uncovered": 7}


@pytest.mark.parametrize(
    ("session", "written"),
    [
        (call(GREETING), "good"),
        (*text_sessions("good day"), [(0, 1, "good")]),
        (call((0, 60, "good day")), [(0, 1, "good")]),
    ],
    ids=["no segments", "no turns", "one turn over everything"],
)
def test_what_needs_times_is_not_made_up_without_them(session, written):
    found = diagnosis(session, written)
    assert found["segmentation"] is found["invented"] is found["empty_segments"] is None


def test_wer_after_each_step_of_the_normaliser():
    steps = diagnosis(*text_sessions("um we are twenty"), "We're 20.")["steps"]
    assert [step["wer_pooled"] for step in steps][:: len(steps) - 1] == [100, 0]
    assert 0 < steps[-2]["wer_pooled"] < 100


def test_on_real_calls_dropped_speech_explains_parakeets_long_windows(corpora):
    evaluated, _ = harper_valley(corpora)
    summary, diagnoses = results_of(evaluated), diagnoses_of(evaluated)
    for cell, found in zip(summary.cells, diagnoses, strict=True):
        assert sum(found.causes.values()) == cell.errors
        assert found.steps[-1].wer_pooled == cell.wer_pooled
    widest = explanations(summary, diagnoses)[0]
    assert widest.lead == "parakeet.fixed60 is 27.5 points behind parakeet.silero."
    assert widest.reason.startswith("The largest difference is in dropped speech")


WORDS = ["go", "we're", "twenty", "five", "um", "[noise]", "(", ")", "$1.50", "555-0100", "...", "two " * 12, "İ"]
spans = st.lists(
    st.tuples(st.integers(0, 20), st.integers(0, 9), st.lists(st.sampled_from(WORDS), max_size=6)).map(
        lambda drawn: (drawn[0], drawn[0] + drawn[1], " ".join(drawn[2]))
    ),
    max_size=5,
).map(sorted)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(spans, spans, st.sampled_from([WhisperNormalizer(), CallsNormalizer()]))
def test_every_error_has_one_cause_whatever_the_turns_and_segments(turns, segments, normalizer):
    sessions = [call(*turns), call(GREETING, session_id="clean")]
    evaluated = evaluation(sessions, {"m.s": [segments, [GREETING]]}, normalizer)
    (found,) = diagnoses_of(evaluated)
    assert sum(found.causes.values()) == score(evaluated).counts["m.s"]["call"].errors
    assert 0 <= found.segmentation.uncovered_percent <= 100

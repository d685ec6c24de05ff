from dataclasses import replace

import pytest

from tests.scoring.made_up import evaluation, harper_valley, summary_of, text_sessions, with_errors
from werflow.core.errors import InputError
from werflow.scoring.pipeline import score
from werflow.text.calls.normalizer import CallsNormalizer


def test_the_three_averages():
    sessions = text_sessions(with_errors(0, 10), with_errors(0, 90), with_errors(0, 50), accent=["a", "a", "b"])
    (cell,) = summary_of(evaluation(sessions, {"m": [with_errors(5, 10), with_errors(9, 90), with_errors(1, 50)]}))[
        "cells"
    ]
    assert cell["wer_session_mean"] == pytest.approx((50 + 10 + 2) / 3)
    assert cell["wer_pooled"] == pytest.approx(100 * 15 / 150)
    assert cell["wer_group_mean"] == pytest.approx((14 + 2) / 2)
    assert cell["groups"]["a"]["wer_session_mean"] == pytest.approx(30)
    assert cell["group_gap"] == {"gap": 12, "interval": None, "best": "b", "worst": "a", "too_small": True}


def test_an_empty_reference_has_no_wer_but_its_insertions_are_pooled():
    sessions = text_sessions("um", "good morning to you", accent=["a", "b"])
    summary = summary_of(evaluation(sessions, {"m": ["thank you", "good morning to you"]}))
    (cell,) = summary["cells"]
    assert (cell["sessions"], cell["sessions_without_wer"], cell["insertions"]) == (2, 1, 2)
    assert (cell["wer_session_mean"], cell["wer_pooled"], cell["groups"]["a"]["wer_pooled"]) == (0, 50, None)
    assert "empty after normalising in 1 session" in summary["notes"][0]


def test_references_without_any_word_are_refused():
    with pytest.raises(InputError, match="No reference has any words"):
        summary_of(evaluation(text_sessions("um", ""), {"m": ["hello", "there"]}))


def test_a_missing_session_is_an_error_that_names_it():
    evaluated = evaluation(text_sessions("a", "b"), {"m": ["a", "b"]})
    del evaluated.cells[0].transcripts["s1"]
    with pytest.raises(InputError, match=r"'m' has no transcript for 1 of the sessions: 's1'"):
        score(evaluated)


def test_segments_are_joined_in_time_order_before_normalising():
    evaluated = evaluation(text_sessions("it is 25"), {"m.s": [[(5, 9, "five"), (0, 5, "it is twenty")]]})
    assert summary_of(evaluated)["cells"][0]["errors"] == 0


def test_a_loop_of_number_words_is_many_errors_by_default():
    evaluated = evaluation(text_sessions("call me"), {"m": ["call me " + "two " * 3200]}, CallsNormalizer())
    assert summary_of(evaluated)["cells"][0]["insertions"] == 3200


def test_truncated_segments_are_counted_and_noted():
    summary = summary_of(evaluation(text_sessions("a b"), {"m.s": [[(0, 1, "a", True), (1, 2, "b")]]}))
    assert summary["cells"][0]["truncated_segments"] == 1
    assert "m.s: the model's token limit cut off the text of 1 segment." in summary["notes"]


def test_sessions_without_the_field_are_a_group_of_their_own():
    summary = summary_of(evaluation(text_sessions("a", "b", accent=["x", ""]), {"m": ["a", "c"]}))
    assert {name: group["wer_pooled"] for name, group in summary["cells"][0]["groups"].items()} == {
        "(none)": 100,
        "x": 0,
    }


@pytest.mark.parametrize("key", ["group_by", "resample_by"])
def test_a_mistyped_field_suggests_the_right_one(key):
    with pytest.raises(InputError, match=f"{key}.*Did you mean 'sector'"):
        score(evaluation(text_sessions("a", sector=["x"]), {"m": ["a"]}, **{key: "secter"}))


def test_speakers_are_resampled_whole():
    """Ten copies of each speaker's session are no more evidence than one."""
    errors = [2, 5, 9, 14, 20, 31]

    def interval(copies, **options):
        sessions = text_sessions(*[with_errors(0)] * 6 * copies, speaker=list("abcdef") * copies)
        summary = summary_of(evaluation(sessions, {"m": [with_errors(e) for e in errors * copies]}, **options))
        return summary["cells"][0]["intervals"]["wer_pooled"]

    low, high = interval(1)
    assert interval(10) == pytest.approx([low, high])
    narrow = interval(10, resample_by="session")
    assert narrow[1] - narrow[0] < (high - low) / 3
    assert interval(10, resample_by="session") == narrow != interval(10, resample_by="session", seed=1)


def test_ties_are_paired():
    """The cells' own intervals all overlap, since sessions differ far more than cells do."""
    hard = [3 * number + 5 for number in range(20)]
    shifts = {"best": [0] * 20, "same": [0] * 20, "noisy": [2, -1] * 5 + [-1, 1] * 5, "behind": [1, 2] * 10}
    cells = {name: [with_errors(e + d) for e, d in zip(hard, by, strict=True)] for name, by in shifts.items()}
    summary = summary_of(evaluation(text_sessions(*[with_errors(0)] * 20), cells))
    versus = {cell["cell"]: cell["versus_best"]["wer_pooled"] for cell in summary["cells"]}
    assert {name: each["tied"] for name, each in versus.items()} == {
        "best": True,
        "same": True,
        "noisy": True,
        "behind": False,
    }
    assert versus["behind"]["difference"] == 1.5 and versus["behind"]["best"] == "best"
    assert len(summary["comparisons"]) == 2 * 6


def test_several_processes_change_nothing():
    sessions = text_sessions(*[with_errors(0, 5000)] * 6)
    evaluated = evaluation(sessions, {"m": [with_errors(7 * number, 5000) for number in range(6)]})
    scores = score(replace(evaluated, workers=2))
    assert scores == score(evaluated)
    assert [counts.errors for counts in scores.counts["m"].values()] == [0, 7, 14, 21, 28, 35]


def test_real_segments_give_the_expected_wers(corpora):
    evaluated, expected = harper_valley(corpora)
    for cell in summary_of(evaluated)["cells"]:
        for average in ("wer_pooled", "wer_session_mean"):
            assert cell[average] == pytest.approx(expected[cell["cell"]][average], abs=0.006)

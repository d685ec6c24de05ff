from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from tests.scoring.made_up import evaluation, results_of, text_sessions, with_errors
from werflow.core.session import Recording, Session
from werflow.statistics.units import find_units


def found(sessions, resample_by=None):
    return [(way.field, way.size) for way in find_units(sessions, resample_by).ways]


def sides(*speakers):
    """A call for each pair of speakers."""
    flat = [speaker for pair in speakers for speaker in pair]
    return text_sessions(*["text"] * len(flat), speaker=flat, call=[f"c{at // 2}" for at in range(len(flat))])


@pytest.mark.parametrize("roles", [("A", "B"), ("agent", "customer"), ("Speaker 1", "Speaker 2"), ("Berater", "Kunde")])
def test_roles_are_not_speakers(roles):
    sessions = sides(*[roles] * 100)
    assert found(sessions) == [("call", 100)]
    assert "100 calls were resampled, each with its sides together" in find_units(sessions).description
    assert f"'{roles[0]}', '{roles[1]}' are taken for roles" in find_units(sessions).note
    assert found([replace(s, metadata={"speaker": s.metadata["speaker"]}) for s in sessions]) == [("session", 200)]


def test_speakers_that_are_numbered_in_each_meeting_are_not_people():
    meetings = [str(at // 6) for at in range(60)]
    assert found(text_sessions(*["text"] * 60, speaker=list("123456") * 10, meeting=meetings)) == [("call", 10)]


@pytest.mark.parametrize(
    "ids",
    [
        ("sw{}-A", "sw{}-B"),
        ("{}_agent", "{}_customer"),
        ("{}_channel1.wav", "{}_channel2.wav"),
        ("agent/{}", "caller/{}"),
        ("visit{}-nurse", "visit{}-patient"),
        ("{}_pilot.wav", "{}_tower.wav"),
        ("s{}-0", "s{}-1"),
    ],
)
def test_the_sides_of_a_call_are_found_by_their_ids(ids):
    assert found([Session(id_.format(number), "") for number in range(9) for id_ in ids]) == [("call", 9)]


@pytest.mark.parametrize("ids", [list("abcdefgh"), [f"call-{letter}" for letter in "abcdefgh"], list("12345678")])
def test_other_ids_stand_alone(ids):
    assert found([Session(id_, "") for id_ in ids]) == [("session", 8)]


def test_the_channels_of_a_file_are_a_call():
    sessions = [Session(f"s{at}", "", {}, Recording(Path(f"{at // 2}.wav"), at % 2, 9)) for at in range(12)]
    assert found(sessions) == [("call", 6)]


def test_calls_that_share_a_real_speaker_belong_together():
    assert found(sides(*[(f"agent{at % 8}", f"customer{at}") for at in range(80)])) == [("speaker", 8)]
    assert found(sides(*[(f"agent{at % 8}", "customer") for at in range(80)])) == [("speaker", 8)]
    assert found(sides(*[(f"agent{at}", f"customer{at}") for at in range(80)])) == [("call", 80)]


def test_where_speakers_meet_in_new_pairs_the_intervals_hold_both_ways():
    pairs = list(combinations("cdefghij", 2))
    sessions = [replace(session, text=with_errors(0)) for session in sides(*pairs)]
    assert found(sessions) == [("speaker", 8), ("call", 28)]
    by_speaker = [3 * "cdefghij".index(session.metadata["speaker"]) for session in sessions]
    by_call = [20 * (at // 2 % 2) for at in range(len(sessions))]

    def intervals(**options):
        cells = {"speaker": map(with_errors, by_speaker), "call": map(with_errors, by_call)}
        return [cell.intervals["wer_pooled"] for cell in results_of(evaluation(sessions, cells, **options)).cells]

    for both, *each in zip(intervals(), intervals(resample_by="speaker"), intervals(resample_by="call"), strict=True):
        assert both == [min(low for low, _ in each), max(high for _, high in each)]


def test_a_field_that_was_asked_for_is_obeyed():
    sessions = sides(*[("A", "B")] * 10)
    assert found(sessions, "speaker") == [("speaker", 2)] and found(sessions, "session") == [("session", 20)]


def test_units_do_not_depend_on_the_order_of_the_sessions():
    sessions = sides(*[(f"agent{at % 7}", f"customer{at}") for at in range(30)])
    assert (find_units(sessions).ways[0].numbers == find_units(sessions[::-1]).ways[0].numbers[::-1]).all()

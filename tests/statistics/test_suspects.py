import json
import random
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from tests.scoring.made_up import evaluation, harper_valley, results_of
from werflow.core.session import Recording, Session
from werflow.corpus.manifest import read_manifest
from werflow.report.console import summary_text
from werflow.statistics.suspects import matching
from werflow.text.basic import BasicNormalizer
from werflow.text.calls.normalizer import CallsNormalizer

GREETING = "good morning this is the bank how can i help you today "


def speech(seed, words=60):
    generator = random.Random(seed)
    return GREETING + " ".join("".join(generator.choices("bdfgklmnprst", k=4)) for _ in range(words))


def misheard(text, every=10):
    return " ".join("wrong" if at % every == 0 else word for at, word in enumerate(text.split(), 1))


SESSIONS = [Session(f"{at // 2}-{'AB'[at % 2]}", speech(at)) for at in range(12)]
HEARD = [misheard(session.text) for session in SESSIONS]


def changed(items, **by_position):
    return [by_position.get(f"at{at}", item) for at, item in enumerate(items)]


def references(**texts):
    return [
        replace(s, text=text) for s, text in zip(SESSIONS, changed([s.text for s in SESSIONS], **texts), strict=True)
    ]


def suspects(sessions, *cells, normalizer=None):
    named = {f"cell{at}": texts for at, texts in enumerate(cells)}
    found = results_of(evaluation(sessions, named, normalizer or BasicNormalizer())).suspects
    return {each.session: (each.kind, each.other) if each.other else each.kind for each in found}


def test_swapped_references_are_named_and_still_scored():
    sessions = references(at0=speech(1), at1=speech(0), at4=speech(8), at8=speech(4))
    assert suspects(sessions, HEARD) == {
        "0-A": ("other_channel", "0-B"),
        "0-B": ("other_channel", "0-A"),
        "2-A": ("other_session", "4-A"),
        "4-A": ("other_session", "2-A"),
    }
    summary = results_of(evaluation(sessions, {"m": HEARD}, BasicNormalizer()))
    assert summary.cells[0].sessions == 12
    assert "'0-A', which is still scored: its reference matches the other channel" in summary_text(summary)


def test_a_reference_that_was_copied_cut_short_or_is_of_nothing_here():
    sessions = references(at0=speech(6), at2=speech(2, 25), at5=speech(99))
    assert suspects(sessions, HEARD) == {"0-A": ("other_session", "3-A"), "1-A": "partial_reference", "2-B": "far_off"}


def test_audio_that_was_cut_short_takes_two_cells_to_tell():
    short = changed(HEARD, at3=misheard(speech(3, 20)))
    assert suspects(SESSIONS, short, short) == {"1-B": "partial_audio"}
    assert suspects(SESSIONS, short) == suspects(SESSIONS, short, HEARD) == {}


def test_a_recognisers_own_faults_are_not_put_down_to_the_data():
    faulty = changed(HEARD, at0="", at1=HEARD[1] + " thank you" * 40, at2=GREETING)
    assert suspects(SESSIONS, faulty) == {}
    assert suspects(SESSIONS, HEARD, changed(HEARD, at0=HEARD[5], at1=speech(99))) == {}
    assert suspects(SESSIONS, [misheard(misheard(text, 2), 3) for text in HEARD]) == {}


def test_silence_is_told_from_the_right_channel_and_only_read_where_nothing_was_heard(tmp_path):
    noise = np.random.default_rng(0).normal(0, [0.1, 0.0005], (30 * 8000, 2)) + 0.05
    noise[8000, 1] = 0.9
    soundfile.write(tmp_path / "call.wav", noise, 8000)
    files = [("call.wav", 0), ("call.wav", 1), ("call.wav", 1), ("absent.wav", 0)]
    sessions = [
        replace(s, recording=Recording(tmp_path / name, channel, 30))
        for s, (name, channel) in zip(SESSIONS, files, strict=False)
    ]
    assert suspects(sessions, ["", "", HEARD[2], ""]) == {"0-B": "silent"}


@pytest.mark.parametrize(("seconds", "found"), [(5, {"0-A": "speed"}), (30, {}), (300, {}), (3000, {"0-A": "speed"})])
def test_an_implausible_speed(tmp_path, seconds, found):
    assert suspects([replace(SESSIONS[0], recording=Recording(tmp_path / "a.wav", 0, seconds))], HEARD[:1]) == found


def test_each_reference_is_held_against_a_few_others_however_many_are_wrong(monkeypatch):
    count, compared, distance = 300, [], matching.Levenshtein.distance

    class Counting:
        @staticmethod
        def distance(*texts, **options):
            compared.append(texts)
            return distance(*texts, **options)

    monkeypatch.setattr(matching, "Levenshtein", Counting)
    sessions = [Session(str(at), speech((at + 1) % count, 20)) for at in range(count)]
    found = suspects(sessions, [speech(at, 20) for at in range(count)])
    assert found == {str(at): ("other_session", str((at + 1) % count)) for at in range(count)}
    assert len(compared) <= 4 * count


@pytest.fixture(scope="module")
def harper(corpora):
    """Real calls, and what Gridspace's recogniser wrote for them."""
    path = corpora / "harper_valley/cuts.jsonl"
    cuts = map(json.loads, path.read_text().splitlines())
    heard = [" ".join(turn["custom"]["machine_transcript"] for turn in cut["supervisions"]) for cut in cuts]
    return read_manifest(path), heard


def test_clean_real_calls_get_at_most_two_flags(harper, corpora):
    assert len(suspects(*harper, normalizer=CallsNormalizer())) <= 2
    evaluated, _ = harper_valley(corpora)
    for cells in [evaluated.cells, *([cell] for cell in evaluated.cells)]:
        assert len(results_of(replace(evaluated, cells=cells, normalizer=CallsNormalizer())).suspects) <= 2


@pytest.mark.parametrize("seed", range(3))
def test_planted_swaps_and_truncations_are_found_in_real_calls(harper, seed):
    sessions, heard = list(harper[0]), harper[1]
    first, second, third, fourth, fifth = (2 * call for call in random.Random(seed).sample(range(30), 5))
    for ours, theirs in [(first, first + 1), (second, third)]:
        a, b = sessions[ours], sessions[theirs]
        sessions[ours], sessions[theirs] = (
            replace(a, text=b.text, turns=b.turns),
            replace(b, text=a.text, turns=a.turns),
        )
    for at in (fourth, fifth + 1):
        words = sessions[at].text.split()
        sessions[at] = replace(sessions[at], text=" ".join(words[: len(words) // 2]), turns=())
    ids = [session.id for session in sessions]
    assert suspects(sessions, heard, normalizer=CallsNormalizer()) == {
        ids[first]: ("other_channel", ids[first + 1]),
        ids[first + 1]: ("other_channel", ids[first]),
        ids[second]: ("other_session", ids[third]),
        ids[third]: ("other_session", ids[second]),
        ids[fourth]: "partial_reference",
        ids[fifth + 1]: "partial_reference",
    }

"""Corpora as their makers lay them out."""

import json

import lhotse
import pyarrow
import pyarrow.parquet
import pytest
import soundfile

from tests.corpus.builders import pitch, tone, werflow, write, write_audio, write_rows
from tests.corpus.reading import files_of, read_references, with_audio
from tests.formats import replies
from werflow.audio.convert import convert
from werflow.core.session import Turn, Word
from werflow.corpus.manifest import read_manifest
from werflow.formats.boundaries import read_boundaries

VTT = "WEBVTT\n\n00:00.000 --> 00:01.000\n<v Agent>hi\n\n00:01.000 --> 00:02.000\n<v Jo>yes\n"


def test_a_folder_in_several_formats_keeps_speakers_roles_and_metadata(data, imported):
    write(data / "007.vtt", VTT)
    write(data / "texts/é b.txt", "Agent: hi\nCustomer: yes\n")
    write(data / "metadata.csv", "file_name,language,accent\n007.wav,cy,Welsh\n")
    timed, untimed = imported(data)
    assert timed.turns == (Turn(0, 1, "hi", (), "Agent", "agent"), Turn(1, 2, "yes", (), "Jo"))
    assert (timed.metadata, timed.language) == ({"language": "cy", "accent": "Welsh"}, "cy")
    assert untimed.turns == (Turn(0, 0, "hi", (), "Agent", "agent"), Turn(0, 0, "yes", (), "Customer", "customer"))
    assert with_audio(data) == [timed, untimed]
    assert {file.name for file in files_of(data)} == {*("007.wav", "é b.wav", "007.vtt", "é b.txt", "metadata.csv")}


def test_a_label_is_not_one_person_across_calls(data, imported):
    for name in ("007", "é b"):
        write(data / f"{name}.txt", "Speaker 1: hi")
    assert [session.metadata for session in imported(data)] == [{}, {}]


def test_a_vendors_channels_become_the_sessions_of_one_call(tmp_path, imported):
    write_audio(tmp_path / "audio/call.wav", seconds=3, channels=2)
    write(tmp_path / "json/call.json", json.dumps(replies.deepgram(replies.CALL, "stereo")))
    table = write(tmp_path / "facts.csv", "id,channel,role\ncall,A,agent\ncall,B,caller\n")
    sessions = imported(tmp_path / "json", "--data_dir", tmp_path / "audio", "--metadata", table)
    assert [(s.text, s.recording.channel, s.metadata["call"], s.turns[0].role) for s in sessions] == [
        (replies.SIDES[0], 0, "call", "agent"),
        (replies.SIDES[1], 1, "call", "caller"),
    ]
    assert sessions[0].turns[0].words[0] == Word("Good", 0.5, 0.75)


def test_channels_gives_a_vendors_channels_their_roles(tmp_path, imported):
    write_audio(tmp_path / "calls/call.wav", seconds=3, channels=2)
    write(tmp_path / "calls/call.json", json.dumps(replies.deepgram(replies.CALL, "stereo")))
    sessions = imported(tmp_path / "calls", "--channels", "teller,member")
    assert [(s.id, s.turns[0].role) for s in sessions] == [("call-teller", "teller"), ("call-member", "member")]


def test_one_file_may_name_its_recordings(stereo, imported, refusal, tmp_path):
    stm = write(tmp_path / "ref.stm", "call 1 ann 0 1 hi\ncall 2 bob 1 2 yes\n")
    assert "--data_dir" in refusal(stm)
    sessions = imported(stm, "--data_dir", stereo)
    assert [(s.text, s.recording.channel, s.metadata["speaker"]) for s in sessions] == [
        ("hi", 0, "ann"),
        ("yes", 1, "bob"),
    ]


def test_recordings_without_a_reference_are_listed_or_left_out(data, imported, refusal, capsys):
    write(data / "007.txt", "hi")
    for name in ("007", "é b"):
        write(data / f"vendor/{name}.json", '{"text": "what a recogniser heard"}')
        write(data / f"{name}.json", '{"text": "what a recogniser heard"}')
    assert "é b.wav: has no transcript" in refusal(data)
    assert [session.text for session in imported(data, "--skip_unreferenced")] == ["hi"]
    assert "é b.wav" in capsys.readouterr().out


def test_two_transcripts_of_one_recording_are_refused(stereo, refusal):
    write(stereo / "call.vtt", VTT)
    write(stereo / "call.json", '{"text": "x"}')
    assert "more than one transcript" in refusal(stereo, "--mix")


def test_librispeech(tmp_path, imported):
    root = tmp_path / "LibriSpeech"
    write(root / "SPEAKERS.TXT", "; about the readers")
    for number in (0, 1):
        write_audio(root / f"dev/19/198/19-198-000{number}.flac")
    write(root / "dev/19/198/19-198.trans.txt", "19-198-0000 CHAPTER ONE\n19-198-0001 IT WAS\n")
    for sessions in (imported(root), read_references(root)):
        assert [(s.id, s.text, s.metadata["speaker"], s.metadata["chapter"]) for s in sessions] == [
            ("19-198-0000", "CHAPTER ONE", "19", "198"),
            ("19-198-0001", "IT WAS", "19", "198"),
        ]


def test_parquet_with_its_audio_inside(tmp_path, imported, refusal):
    sounds = [write_audio(tmp_path / "x.flac", seconds).read_bytes() for seconds in (1, 2)]
    features = {"info": {"features": {"accent": {"names": ["Irish", "Welsh"], "_type": "ClassLabel"}}}}

    def shard(name, sound, path, text):
        row = {"audio": {"bytes": sound, "path": path}, "path": "/gone.wav", "sentence": text, "accent": 1}
        table = pyarrow.Table.from_pylist([row]).replace_schema_metadata({"huggingface": json.dumps(features)})
        pyarrow.parquet.write_table(table, write(tmp_path / "set/data" / name, ""))

    shard("dev-00000-of-00001.parquet", sounds[0], "../../a.flac", "one")
    shard("test-00000-of-00001.parquet", b"not audio", None, "two")
    assert "row 1" in refusal(tmp_path / "set")
    assert not (tmp_path / "cuts_audio").exists()
    shard("test-00000-of-00001.parquet", sounds[1], None, "two")
    first, second = imported(tmp_path / "set")
    assert (first.id, first.text, first.metadata) == ("a", "one", {"split": "dev", "accent": "Welsh"})
    assert [session.recording.path.read_bytes() for session in (first, second)] == sounds
    assert first.recording.path.is_relative_to(tmp_path / "cuts_audio")
    assert read_references(tmp_path / "set/data/dev-00000-of-00001.parquet")[0].text == "one"


def test_an_audio_folder_names_its_audio_in_any_file_name_column(data, imported, refusal):
    write(data / "metadata.csv", "a_file_name,b_file_name,text\n007.wav,é b.wav,hi\n")
    assert "more than one column that could be the audio" in refusal(data)
    write(data / "metadata.csv", "notes_file_name,speech_file_name,path,text\nn.txt,007.wav,é b.wav,hi\n")
    assert [session.recording.path.name for session in imported(data)] == ["007.wav"]


def test_kaldis_fifth_field_is_the_channel(stereo, imported, tmp_path):
    files = {"wav.scp": "call call.wav", "segments": "u1 call 0 1 1\nu2 call 1 2 0", "text": "u1 right\nu2 left"}
    for name, content in files.items():
        write(stereo / name, content)
    for session, (text, hertz) in zip(imported(stereo), [("left", 440), ("right", 880)], strict=True):
        convert(session.recording, tmp_path / "out.wav")
        assert (session.text, pitch(tmp_path / "out.wav")) == (text, hertz)
    assert read_boundaries(stereo / "segments") == {"call-A": [(1, 2)], "call-B": [(0, 1)]}


def test_nemos_average_is_the_mix(stereo, imported, refusal):
    row = {"audio_filepath": "call.wav", "text": "hi"}
    assert "several channels" in refusal(
        write_rows(stereo / "m.json", row | {"channel_selector": [0, 1]}), "--channel", 0
    )
    (session,) = imported(write_rows(stereo / "m.json", row | {"channel_selector": "average"}), "--channel", 0)
    both = (tone(440, rate=16000) + tone(880, rate=16000)) / 2
    assert abs(soundfile.read(session.recording.path)[0] - both)[500:-500].max() < 1e-3


@pytest.mark.parametrize("cutting", ["trimmed", "windows", "multi"])
def test_lhotses_cuts_of_parts_are_gathered_into_sessions(stereo, imported, tmp_path, capsys, cutting):
    said = [(0.25, 0.5, 0, "one", "ann"), (0.5, 1.0, 1, "yes", "bob"), (1.25, 0.5, 0, "two", "ann")]
    supervisions = [
        lhotse.SupervisionSegment(text, "call", start, length, channel, text, "English", who)
        for start, length, channel, text, who in said
    ]
    both = lhotse.MultiCut("c", 0, 2.0, [0, 1], supervisions, recording=lhotse.Recording.from_file(stereo / "call.wav"))
    sides = lhotse.CutSet.from_cuts(both.to_mono())
    cuts = {
        "trimmed": sides.trim_to_supervisions(),
        "windows": sides.cut_into_windows(1.0),
        "multi": lhotse.CutSet.from_cuts([both]),
    }
    cuts[cutting].to_file(parts := tmp_path / "parts.jsonl.gz")
    assert werflow("validate", "--manifest", parts) == 2
    assert "werflow import" in capsys.readouterr().err
    first, second = imported(parts)
    assert first.turns == (Turn(0.25, 0.75, "one", speaker="ann"), Turn(1.25, 1.75, "two", speaker="ann"))
    assert (second.text, second.recording.channel, second.language) == ("yes", 1, "en")
    assert first.metadata["call"] == second.metadata["call"] == "call"
    assert read_manifest(tmp_path / "cuts.jsonl") == [first, second]


def test_word_times_reach_turns_that_have_none(data, imported):
    for name in ("007", "é b"):
        write(data / f"{name}.txt", "Agent: yes sir\nCustomer: yes\n")
    ctm = write(data.parent / "w.ctm", "007 1 0 .5 yes\n007 1 .5 .5 sir\n007 1 1 .5 yes\n")
    assert [[word.start for word in turn.words] for turn in imported(data, "--ctm", ctm)[0].turns] == [[0, 0.5], [1]]


def test_a_transcript_beside_the_ground_truth_must_be_chosen(data, imported, refusal):
    table = write(data / "calls.csv", "audio,ground_truth,transcript\n007.wav,good day,good way\n")
    assert "more than one column that could be the text" in refusal(table)
    assert [session.text for session in imported(table, "--columns", "text=ground_truth")] == ["good day"]


@pytest.mark.parametrize(("name", "content"), [("references/007.vtt", VTT), ("references/007.docx", "PK")])
def test_a_recognisers_folder_is_not_preferred_to_the_references(data, refusal, name, content):
    write(data / name, content)
    write(data / "whisper/007.txt", "high")
    assert "has more than one transcript" in refusal(data, "--skip_unreferenced")


def test_a_recognisers_folder_does_not_stand_in_for_a_missing_reference(data, imported):
    write(data / "007.vtt", VTT)
    for name in ("007", "é b"):
        write(data / f"whisper/{name}.txt", "high")
    assert [session.text for session in imported(data, "--skip_unreferenced")] == ["hi yes"]


def test_a_table_beside_a_stereo_call_names_its_channels(stereo, imported):
    write(stereo / "call.csv", "start,end,channel,text\n0,0.5,1,hi\n0.5,1,0,yes\n1,2,1,bye\n")
    assert [(s.recording.channel, s.text) for s in imported(stereo)] == [(0, "yes"), (1, "hi bye")]


def test_a_first_segment_without_length_is_kept(data, imported):
    segments = [{"start": 0, "end": 0, "text": "oh"}, {"start": 0, "end": 1, "text": "hi there"}]
    write(data / "007.json", json.dumps({"segments": segments}))
    assert [session.text for session in imported(data, "--skip_unreferenced")] == ["oh hi there"]

import json
import shlex
import shutil

import pytest
import soundfile

from tests.corpus.builders import pitch, tone, werflow, write, write_audio, write_rows
from tests.corpus.reading import files_of
from werflow.audio.convert import convert
from werflow.core.session import Recording, Turn, Word
from werflow.corpus.manifest import read_manifest

PAIRS = {"007.wav": "NA", "é b.wav": "hello, world"}
CAIMAN = [{"transcript": text, "files": [{"fname": name}], "original_duration": 2.0} for name, text in PAIRS.items()]
NEMO = "\n".join(json.dumps({"audio_filepath": name, "text": text, "duration": 2}) for name, text in PAIRS.items())
SOURCES = [
    ("folder", ".", {"007.txt": "\ufeffNA", "é b.TXT": "hello,\r\n\r\nworld\r\n", "._007.wav": "", "README.txt": "x"}),
    ("csv", "t.csv", {"t.csv": 'audio,text\n007.wav,NA\né b.wav,"hello, world"\n'}),
    ("csv", "t.csv", {"t.csv": "\ufeffMarch\r\n File Name ;TRANSCRIPT\r\n\r\n007.wav;NA\r\né b.wav ; hello, world"}),
    ("csv", "t.tsv", {"t.tsv": "path\tsentence\n007.wav\tNA\né b.wav\thello, world\n"}),
    ("nemo", "m.json", {"m.json": NEMO}),
    ("audiofolder", ".", {"metadata.csv": 'file_name,transcription\n007.wav,NA\né b.wav,"hello, world"\n'}),
    ("audiofolder", "metadata.jsonl", {"metadata.jsonl": NEMO.replace("audio_filepath", "file_name")}),
    ("caiman", "m.json", {"m.json": json.dumps(CAIMAN, indent=2)}),
    ("kaldi", ".", {"wav.scp": "007 007.wav\nb é b.wav\n", "text": "007 NA\nb hello, world\n"}),
]


@pytest.mark.parametrize(("form", "source", "files"), SOURCES)
def test_as_a_manifest_each_form_names_a_command_that_imports_it(data, capsys, form, source, files):
    for name, content in files.items():
        write(data / name, content)
    before = {path: path.read_bytes() for path in data.iterdir()}
    assert werflow("validate", "--manifest", data / source) == 2
    program, *arguments = shlex.split(capsys.readouterr().err.splitlines()[-1])
    assert (program, werflow(*arguments)) == ("werflow", 0)
    assert werflow(*arguments[:-1], "told.jsonl", "--format", form) == 0
    assert read_manifest("told.jsonl") == read_manifest("cuts.jsonl")
    assert [(s.id, s.text, s.recording, s.metadata) for s in read_manifest("cuts.jsonl")] == [
        ("007", "NA", Recording(data / "007.wav", 0, 2.0), {}),
        ("b" if form == "kaldi" else "é b", "hello, world", Recording(data / "é b.wav", 0, 2.0), {}),
    ]
    assert {path: path.read_bytes() for path in data.iterdir()} == before
    read = {path for path in before if not path.name.startswith((".", "README"))}
    assert set(files_of(data / source)) == read


def test_an_existing_file_is_never_replaced(data, capsys):
    source = write(data / "m.jsonl", NEMO)
    assert werflow("import", source, "--out", source) == 2
    assert "never replaces" in capsys.readouterr().err
    assert source.read_text() == NEMO


def test_the_manifest_moves_with_the_audio_below_it(data, imported, tmp_path):
    imported(write(data / "m.jsonl", NEMO))
    (tmp_path / "new").mkdir()
    shutil.move(data, tmp_path / "new")
    assert len(read_manifest(shutil.move(tmp_path / "cuts.jsonl", tmp_path / "new"))) == 2


def test_other_columns_are_metadata_and_unusual_ones_can_be_named(data, imported, refusal):
    table = write(data / "t.csv", "Ref,Recording,What was said,Accent,Speaker ID\n1,007.wav,hi,Irish,01\n")
    assert "--transcript_key NAME" in refusal(table)
    (session,) = imported(table, "--columns", "audio=Recording", "text=What was said", "id=Ref")
    assert (session.id, session.text, session.metadata) == (
        "1",
        "hi",
        {"accent": "Irish", "speaker": "01", "speaker_id": "01"},
    )


def test_rows_with_times_are_the_turns_of_one_session(data, imported):
    rows = [{"offset": 1.25, "text": "two"}, {"offset": 0, "duration": 0.5, "text": "one"}]
    (session,) = imported(write_rows(data / "m.json", *({"audio_filepath": "007.wav", **row} for row in rows)))
    assert (session.id, session.turns) == ("007", (Turn(0, 0.5, "one"), Turn(1.25, 2, "two")))


def test_splits_with_the_same_file_names_get_ids_of_their_own(tmp_path, imported):
    for split in ("dev", "test"):
        write_audio(tmp_path / "set" / split / "1.wav")
        write(tmp_path / "set" / split / "metadata.csv", "file_name,text\n1.wav,hi\n")
    assert [(s.id, s.metadata["split"]) for s in imported(tmp_path / "set")] == [("dev/1", "dev"), ("test/1", "test")]


@pytest.mark.parametrize(
    ("source", "files", "causes"),
    [
        (".", {"007.txt": "a", "lost.txt": "b"}, ["é b.wav: has no transcript", "lost.txt: has no audio"]),
        (".", {"007.txt": b"caf\xe9", "é b.txt": "9:01 hi\n9:05 bye"}, ["not UTF-8", "with a time stamp"]),
        ("t.csv", {"t.csv": "audio,text,start,end\n007.wav,a,soon,1\n007.wav,b,1,2"}, ["1 fault", "not a time"]),
        (".", {"007.txt": "Ann: hi", "é b.txt": ""}, ["1 fault", "--speaker_labels"]),
        ("t.csv", {"t.csv": "audio,text\nx.wav,a\nt.csv,b\n,c"}, ["line 2", "no file", "not audio", "line 4"]),
        ("t.csv", {"t.csv": "audio,text\ns3://b/a.wav,a\n"}, ["never fetches"]),
        ("t.csv", {"t.csv": "audio,text\n007.wav,a\n./007.wav,a\n"}, ["line 3", "duplicate of line 2"]),
        ("t.csv", {"t.csv": "audio,text,role\n007.wav,a,agent\n007.wav,b,caller\n"}, ["a start and an end"]),
        ("t.csv", {"t.csv": "id,audio,text\n1,007.wav,a\n1,é b.wav,b\n"}, ["duplicate of line 2"]),
        ("t.csv", {"t.csv": "audio,text,start,end\n007.wav,a,5,15\n"}, ["beyond the 2 s", "in seconds"]),
        ("t.csv", {"t.csv": "audio,text,start,end\n007.wav,a,500,1500\n"}, ["--columns start_ms=start end_ms=end"]),
        ("t.csv", {"t.csv": "audio,text,start,end\n007.wav,a,0,1\n007.wav,a,0,1\n"}, ["repeats the speech of line 2"]),
        ("m.json", {"m.json": NEMO.replace(": 2}", ": 9}")}, ["2 faults", "holds 2.00 s of audio, but 9.00 s"]),
        (
            ".",
            {"wav.scp": "a touch ran |\nb 007.wav", "text": "a x\nc y"},
            ["never runs", "has no transcript", "not in wav"],
        ),
        (".", {"wav.scp": "a 007.wav", "text": "u x", "segments": "u z 0 1"}, ["'z' is not in wav.scp"]),
        (".", {"metadata.parquet": ""}, ["is not Parquet"]),
    ],
)
def test_every_fault_is_listed_and_nothing_is_written(data, refusal, source, files, causes):
    for name, content in files.items():
        write(data / name, content)
    message = refusal(data / source)
    assert [cause for cause in causes if cause not in message] == []
    assert not (data.parent / "ran").exists()


@pytest.mark.parametrize(
    ("rows", "options", "ids"),
    [
        ("channel\n0\n1\n0", [], ["call-0", "call-1"]),
        ("channel\nA\nB\nA", [], ["call-0", "call-1"]),
        ("channel\n1\n2\n1", ["--channels", "1,2"], ["call-1", "call-2"]),
        ("speaker\nAgent\nCustomer\nagent", ["--channels", "agent,customer"], ["call-agent", "call-customer"]),
    ],
)
@pytest.mark.parametrize("timed", [True, False])
def test_a_stereo_call_becomes_two_sessions(stereo, imported, tmp_path, rows, options, ids, timed):
    cells = ["audio,text", "call.wav,hello", "call.wav,hi", "call.wav,bye"]
    times = ["start,end,", "0,0.5,", "0.5,1,", "1,2,"] if timed else [""] * 4
    lines = (f"{cell},{time}{who}" for cell, time, who in zip(cells, times, rows.split("\n"), strict=True))
    sessions = imported(write(stereo / "t.csv", "\n".join(lines)), *options)
    assert [(session.id, session.text) for session in sessions] == list(zip(ids, ["hello bye", "hi"], strict=True))
    for session, hertz in zip(sessions, (440, 880), strict=True):
        convert(session.recording, tmp_path / "out.wav")
        assert pitch(tmp_path / "out.wav") == hertz
        assert session.metadata["call"] == "call"
        assert "speaker" not in session.metadata


def test_labels_in_a_text_file_split_a_stereo_call(stereo, imported):
    write(stereo / "call.txt", "Customer: hi at 10:30\nor so\nAGENT:\nhello\nCustomer: bye\n")
    sessions = imported(stereo, "--channels", "agent,customer")
    assert [(s.text, s.recording.channel, s.metadata["role"]) for s in sessions] == [
        ("hello", 0, "agent"),
        ("hi at 10:30 or so bye", 1, "customer"),
    ]


@pytest.mark.parametrize(("flag", "text"), [("--speaker_labels", "hi yes"), ("--no-speaker-labels", "A: hi B: yes")])
def test_labels_are_left_out_or_kept_as_told(stereo, imported, flag, text):
    write(stereo / "call.txt", "A: hi\nB: yes\n")
    (session,) = imported(stereo, flag, "--channel", "1")
    assert (session.id, session.text, session.recording.channel) == ("call", text, 1)


def test_a_channel_is_never_guessed(stereo, refusal):
    write(stereo / "call.txt", "hello")
    assert "does not say which" in refusal(stereo)
    assert "no channel 2" in refusal(stereo, "--channel", "2")
    assert "without a label" in refusal(stereo, "--channels", "a,b")
    assert "--channels 1,2" in refusal(write(stereo / "t.csv", "audio,text,channel\ncall.wav,a,1\ncall.wav,b,2\n"))


def test_a_mix_holds_both_sides(stereo, imported, tmp_path):
    write(stereo / "call.txt", "hello hi")
    (session,) = imported(stereo, "--mix")
    assert session.recording.path.parent == tmp_path / "cuts_audio"
    both = (tone(440, rate=16000) + tone(880, rate=16000)) / 2
    assert abs(soundfile.read(session.recording.path)[0] - both)[500:-500].max() < 1e-3


def test_a_kaldi_folder_of_telephone_calls(tmp_path, imported):
    sphere = write_audio(tmp_path / "sw1.sph", channels=2, format="NIST", subtype="ULAW")
    files = {
        "wav.scp": f"sw1-A /k/sph2pipe -f wav -p -c 1 {sphere} |\nsw1-B /k/sph2pipe -f wav -p -c 2 {sphere} |",
        "segments": "u1 sw1-A 1.0 -1\nu2 sw1-A 0.1 0.9\nu3 sw1-B 0 1",
        "text": "u1 two\nu2 one\nu3 yes",
        "utt2spk": "u1 ann\nu2 ann\nu3 bob",
        "spk2gender": "ann f\nbob m",
        "utt2lang": "u1 en\nu2 cy\nu3 en",
    }
    for name, content in files.items():
        write(tmp_path / "eval" / name, content)
    first, second = imported(tmp_path / "eval")
    assert (first.id, first.turns) == (
        "sw1-A",
        (Turn(0.1, 0.9, "one", speaker="ann"), Turn(1, 2, "two", speaker="ann")),
    )
    assert first.metadata == {"speaker": "ann", "gender": "f", "call": "sw1", "channel": "A"}
    assert (second.id, second.recording, second.metadata["language"]) == ("sw1-B", Recording(sphere, 1, 2.0), "en")


def test_word_times_from_a_ctm_that_was_made_on_another_machine(data, imported):
    ctm = write(data / "w.ctm", "/datasets/dev/007.wav 1 0.500 0.250 NA \n/datasets/dev/other.wav 1 0 1 x \n")
    first, second = imported(write(data / "m.json", json.dumps(CAIMAN)), "--ctm", ctm)
    assert (first.turns[0].words, second.turns[0].words) == ((Word("NA", 0.5, 0.75),), ())


def test_each_word_goes_to_its_turn(data, imported, refusal):
    table = write(data / "t.csv", "audio,text,start,end\n007.wav,a c,0,1.2\n007.wav,b,0.3,0.5\n007.wav,d,1.6,2\n")
    assert "none of the sessions" in refusal(table, "--ctm", write(data / "w.ctm", "x 1 0 1 a"))
    assert "in none of the session's turns" in refusal(table, "--ctm", write(data / "w.ctm", "007 1 500 100 a"))
    ctm = write(data / "w.ctm", "007 1 0 .2 a\n007 1 .3 .2 b\n007 1 .9 .2 c\n007 1 1.5 .1 d")
    assert [[word.text for word in turn.words] for turn in imported(table, "--ctm", ctm)[0].turns] == [
        ["a", "c"],
        ["b"],
        ["d"],
    ]


def test_real_calls_from_a_table_equal_their_manifest(corpora, tmp_path, imported):
    manifest = corpora / "harper_valley/cuts.jsonl"
    rows = [
        {"audio": cut["recording"]["sources"][0]["source"], "start": turn["start"], "duration": turn["duration"]}
        | {"text": turn["text"], **cut["custom"]}
        for cut in map(json.loads, manifest.read_text().splitlines())
        for turn in cut["supervisions"]
    ]
    sessions = imported(write_rows(tmp_path / "turns.jsonl", *rows), "--data_dir", manifest.parent)
    assert sessions == read_manifest(manifest)

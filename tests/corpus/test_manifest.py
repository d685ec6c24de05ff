import gzip
import json
import shutil
import subprocess
import sys
import unicodedata

import pytest

from tests.corpus.builders import cut, encode, pitch, tone, turn, werflow, write, write_audio, write_rows
from werflow.audio.convert import convert
from werflow.core.errors import InputError
from werflow.core.session import Recording, Session, Turn, Word
from werflow.corpus.manifest import read_manifest
from werflow.corpus.manifest_dataset import ManifestDataset


@pytest.fixture
def read(tmp_path):
    write_audio(tmp_path / "a.wav")
    return lambda *cuts, **options: read_manifest(write_rows(tmp_path / "cuts.jsonl", *cuts), **options)


def test_turns_are_joined_in_time_order(read, tmp_path):
    sessions = read(cut(supervisions=[turn("world", 1.1, 0.2), turn(" hello "), turn("", 1.5, 0.1)]))
    turns = (Turn(0, 1, "hello"), Turn(1.1, 1.3, "world"), Turn(1.5, 1.6, ""))
    assert sessions == [Session("a", "hello world", {}, Recording(tmp_path / "a.wav", 0, 2.0), turns)]


def test_metadata_is_the_cuts_scalars_and_what_all_supervisions_share(read):
    turns = [
        turn(speaker=7, gender="f", custom={"accent": "en-IN", "mood": mood, "role": "x"}) for mood in ("calm", "cross")
    ]
    custom = {"role": "agent", "vip": True, "score": 1.5, "list": [1], "none": None, "nan": float("nan")}
    (session,) = read(cut(supervisions=turns, custom=custom))
    assert session.metadata == {
        **{"speaker": "7", "gender": "f", "accent": "en-IN"},
        **{"role": "agent", "vip": "true", "score": "1.5"},
    }


@pytest.mark.parametrize(
    "item",
    [["hi", 1.2, 0.3], ["hi", 1.2, 0.3, 0.9], ["hi", 1.2, 0.3, None], {"duration": 0.3, "symbol": "hi", "start": 1.2}],
)
def test_every_form_of_word_times_counts_from_the_recordings_start(read, item):
    (session,) = read(cut(supervisions=[turn("hi", 1.0, alignment={"word": [["", 1.0, 0.2], item]})]))
    assert session.turns[0].words == (Word("hi", 1.2, 1.5),)


@pytest.mark.parametrize(("labels", "channel", "hertz"), [([0, 1], 1, 880), ([0, 1], 0, 440), ([4, 3], 3, 880)])
def test_a_cut_of_a_stereo_file_is_that_channel_alone(read, tmp_path, labels, channel, hertz):
    write_audio(tmp_path / "b.wav", channels=2)
    (session,) = read(cut(source="b.wav", channels=labels, channel=channel))
    convert(session.recording, tmp_path / "out.wav")
    assert pitch(tmp_path / "out.wav") == hertz


def test_a_mono_file_may_be_labelled_as_channel_1(read):
    assert read(cut(channels=[1], channel=1))[0].recording.channel == 0


def test_ids_are_kept_as_they_are_and_never_become_paths(read, tmp_path):
    ids = ["a/b", "../x", "A", "a", "{x}", "007", "7.0", "NA"]
    assert [session.id for session in read(*map(cut, ids), cut(7))] == [*ids, "7"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.wav", "cuts.jsonl"]


def test_an_mp3_that_is_60_ms_off_is_accepted(read, tmp_path):
    encode(tmp_path / "a.mp3", tone(rate=32000), 32000, "libmp3lame")
    assert len(read(cut("a", "a.mp3", 2.06), cut("b", "a.mp3", 1.94))) == 2


@pytest.mark.parametrize("custom", [{"verbatim": "uh hi"}, {"transcripts": {"verbatim": "uh hi"}}])
def test_transcript_key(read, custom):
    (session,) = read(cut(supervisions=[turn(custom=custom)]), transcript_key="verbatim")
    assert (session.text, session.metadata) == ("uh hi", {})


def test_an_unknown_transcript_key_lists_the_keys_once(read):
    turns = [turn(custom={"clean": "hi", "transcripts": {"verbatim": "uh hi"}})]
    with pytest.raises(InputError, match="The keys there are: 'clean', 'verbatim'") as error:
        read(cut("a", supervisions=turns), cut("b", supervisions=turns), transcript_key="verbatum")
    assert "\n" not in str(error.value)


def test_a_supervision_without_the_key_is_not_scored_as_empty(read):
    with pytest.raises(InputError, match=r"line 1, id 'a', field supervisions\[1\].custom: has no transcript 'k'"):
        read(cut(supervisions=[turn(custom={"k": "hi"}), turn()]), transcript_key="k")


def with_transform(name, **kwargs):
    fields = cut()
    fields["recording"]["transforms"] = [{"name": name, "kwargs": kwargs}]
    return fields


FAULTS = [
    (cut(type="MixedCut"), "type", "save_audios"),
    (cut(start=0.5), "start", "must start at 0"),
    (cut(duration=1.0), "duration", "lasts 1.00 s, but must cover its whole recording of 2.00 s"),
    (cut(duration=float("nan")), "duration", "finite"),
    (cut(seconds=4.0), "recording.duration", "holds 2.00 s of audio, but 4.00 s are expected"),
    (cut(source="gone.wav"), "recording.sources[0].source", "there is no file"),
    (cut(source="x" * 5000), "recording.sources[0].source", "there is no file"),
    (cut(source="a\0.wav"), "recording.sources[0].source", "Give the path"),
    (cut(source="cuts.jsonl"), "recording.sources[0].source", "not audio"),
    (cut(source="touch ran", kind="command"), "recording.sources[0].type", "never runs"),
    (cut(source="file:///a.wav", kind="url"), "recording.sources[0].type", "never fetches"),
    (cut(source="stereo.wav"), "recording.sources[0].channels", "has 2 channels. Write [0, 1]"),
    (cut(source="stereo.wav", channels=[1], channel=1), "recording.sources[0].channels", "has 2 channels"),
    (cut(channel=1), "channel", "the source has [0]"),
    (cut(recording=None), "recording", "no audio"),
    (cut(recording={"duration": 2, "sources": cut()["recording"]["sources"] * 2}), "recording.sources", "one audio"),
    (with_transform("Speed", factor=1.1), "recording.transforms", "would not apply"),
    (with_transform("Resample", source_sampling_rate=16000, target_sampling_rate=8000), "recording.transforms", "not"),
    (cut(supervisions=[turn(None)]), "supervisions[0].text", "is missing"),
    (cut(supervisions=[turn(["a"])]), "supervisions[0].text", "string"),
    (cut(supervisions=[turn(start=500, duration=900)]), "supervisions[0]", "in seconds"),
    (cut(supervisions=[turn(channel=1)]), "supervisions[0].channel", "the cut is channel 0"),
    (cut(supervisions=[turn(alignment={"word": [["a", 500, 90]]})]), "supervisions[0].alignment.word", "outside"),
    (cut(supervisions=[turn(alignment={"word": [["a", 0]]})]), "supervisions[0].alignment.word[0][2]", "missing"),
]


def test_all_faults_are_listed_at_once_with_line_id_field_and_remedy(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_audio(tmp_path / "stereo.wav", channels=2)
    with pytest.raises(InputError) as error:
        read(*({**fields, "id": f"s{n}"} for n, (fields, _, _) in enumerate(FAULTS, 1)), cut("s1"), cut(None), [])
    heading, *lines = str(error.value).split("\n  ")
    assert heading.endswith(f"has {len(FAULTS) + 3} faults:")
    for n, (line, (_, field, words)) in enumerate(zip(lines, FAULTS, strict=False), 1):
        assert line.startswith(f"line {n}, id 's{n}', field {field}: ")
        assert words in line
    assert "field id: duplicate of line 1." in lines[-3]
    assert "field id: is missing" in lines[-2]
    assert "not a JSON object" in lines[-1]
    assert not (tmp_path / "ran").exists()


def test_resampling_that_loses_nothing_is_accepted(read):
    assert read(with_transform("Resample", source_sampling_rate=8000, target_sampling_rate=16000))


def test_a_silent_channel_is_a_session_but_a_manifest_without_references_is_refused(read):
    assert read(cut("a"), cut("b", supervisions=[]))[1].text == ""
    with pytest.raises(InputError, match="no cut has supervisions"):
        read(cut(supervisions=[]))


def test_limit_to_reads_no_further(read):
    assert [session.id for session in read(cut("a"), cut("b"), cut("c", "gone.wav"), limit_to=2)] == ["a", "b"]


def test_a_missing_file_names_the_data_dir_that_has_it(tmp_path):
    write_audio(tmp_path / "audio/a.wav")
    manifest = write_rows(tmp_path / "manifests/cuts.jsonl", cut(source="audio/a.wav"))
    with pytest.raises(InputError, match=f"set data_dir to {tmp_path}\\."):
        read_manifest(manifest)
    assert read_manifest(manifest, tmp_path)[0].recording.path == tmp_path / "audio/a.wav"


@pytest.mark.parametrize(
    "source", ["my calls/é.wav", unicodedata.normalize("NFD", "my calls/é.wav"), "my calls\\é.wav"]
)
def test_paths_as_other_systems_write_them(read, tmp_path, source):
    audio = write_audio(tmp_path / "my calls/é.wav")
    assert read(cut(source=source))[0].recording.path == audio


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("m.jsonl", lambda text: "\ufeff" + text),
        ("m.jsonl", lambda text: text.replace("\n", "\r\n")),
        ("m.jsonl", lambda text: "\n \n" + text.replace("\n", "\n\n")),
        ("m.jsonl", str.rstrip),
        ("m.JSONL.GZ", lambda text: gzip.compress(text.encode())),
        ("m.json", lambda text: json.dumps([json.loads(line) for line in text.splitlines()], indent=2)),
    ],
)
def test_files_as_people_save_them(read, tmp_path, name, saved):
    clean = read(cut("a"), cut("b"))
    assert read_manifest(write(tmp_path / name, saved((tmp_path / "cuts.jsonl").read_text()))) == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.jsonl", "", "no sessions"),
        ("m.jsonl", "My calls\n" + json.dumps(cut()), "line 1: not valid JSON"),
        ("m.jsonl", json.dumps(cut())[:-9], "line 1: not valid JSON"),
        ("m.jsonl", json.dumps(cut()).encode("utf-16"), "not UTF-8"),
        ("m.jsonl", b'{"id": "caf\xe9"}', r"not UTF-8 text, near .*caf\\xe9"),
        ("m.jsonl.gz", gzip.compress(json.dumps(cut()).encode())[:-12], "cannot be unpacked"),
        ("m.yaml", "- id: a", "not a manifest"),
    ],
)
def test_files_that_cannot_be_read_name_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_manifest(write(tmp_path / name, content))


def test_real_calls(corpora, capsys):
    manifest = corpora / "harper_valley/cuts.jsonl"
    assert werflow("validate", "--manifest", manifest, "--transcript-key", "machine_transcript") == 0
    assert "sessions    60\n  audio       54.5 min" in capsys.readouterr().out
    assert len({session.metadata["accent"] for session in read_manifest(corpora / "accents/cuts.jsonl")}) == 6


def test_labels_in_another_spelling_agree_within_a_session(read):
    turns = [turn(custom={"accent": accent}) for accent in ("Irish", "IRISH")]
    assert read(cut("a", supervisions=turns))[0].metadata == {"accent": "Irish"}


def test_validate_exits_with_2_on_bad_input(tmp_path, capsys):
    assert werflow("validate", "--manifest", tmp_path / "gone.jsonl") == 2
    assert "There is no file" in capsys.readouterr().err


def test_validate_loads_no_large_library(corpora):
    program = "import sys; from werflow.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "validate", "--manifest", corpora / "harper_valley/cuts.jsonl"]
    modules = set(subprocess.check_output(command, text=True).split())
    assert "soundfile" in modules
    assert modules.isdisjoint({"torch", "av", "hydra", "snakemake", "transformers"})


def test_survey_names_the_files_in_use_and_marks_that_survive_a_move(corpora, tmp_path):
    manifest = corpora / "harper_valley/cuts_small.jsonl"
    dataset = ManifestDataset(manifest=manifest, limit_to=3)
    survey = dataset.survey()
    assert (survey.name, survey.source) == ("harper_valley-cuts_small", str(manifest))
    assert survey.files == (manifest, *(session.recording.path for session in dataset.load()))
    assert len(survey.members) == 3
    assert ManifestDataset(manifest=shutil.copy(manifest, tmp_path), limit_to=3).survey().members == survey.members


@pytest.mark.parametrize("content", [None, b"\xff\xfe", "[", "{}\n[]\n3", '{"recording": {"sources": [7]}}'])
def test_survey_leaves_faults_to_load(tmp_path, content):
    manifest = tmp_path / "{my} calls" / "v1.2 (new).jsonl"
    if content is not None:
        write(manifest, content)
    dataset = ManifestDataset(manifest=manifest)
    assert (dataset.survey().name, dataset.survey().files) == ("my_calls-v1.2_new", (manifest,))
    with pytest.raises(InputError):
        dataset.load()

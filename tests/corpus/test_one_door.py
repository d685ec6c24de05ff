"""The same content gives the same sessions, whichever way it comes in."""

import csv
import io
import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import werflow
from tests.corpus.builders import werflow as command
from tests.corpus.builders import write, write_audio, write_rows
from werflow.core.errors import InputError
from werflow.corpus.manifest import read_manifest
from werflow.corpus.reader import read_corpus
from werflow.experiment.source import SourceDataset
from werflow.formats.options import ReadOptions

quick = settings(
    max_examples=200, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
LAYOUTS = [
    "{who}: {said}",
    "{who} - {said}",
    "[{who}] {said}",
    "[00:{at:02}] {who}: {said}",
    "{who}  0:{at:02}\n{said}\n",
]
LAYOUTS += ["{said}", "{who}\n{said}\n", "00:{at:02} {said}"]
speech = st.lists(
    st.sampled_from(["yes", "hello there", "Monday:", "09:30", "Option 1:", "é", "[noise]", "-", "a, b", "\nPlan:"]),
    min_size=1,
    max_size=3,
).map(lambda words: " ".join(words).strip())


@st.composite
def typed_texts(draw):
    layout, top = draw(st.sampled_from(LAYOUTS)), draw(st.sampled_from(["", "", "Date: 3 May\n\n", "Acme\n"]))
    cast = draw(st.sampled_from([("Agent", "Customer"), ("Ann", "Bob"), ("Nurse", "Jo", "Sam")]))
    turns = draw(st.lists(st.tuples(st.sampled_from(cast), speech), min_size=1, max_size=6))
    return top + "\n".join(layout.format(who=who, at=at, said=said) for at, (who, said) in enumerate(turns))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("door")
    write_audio(home / "mono.wav", seconds=600)
    write_audio(home / "stereo.wav", seconds=9, channels=2)
    return home


def as_in_a_run(source, home, **settings):
    return SourceDataset(source=source, own_audio=home / "own", **settings).load()


def content(read):
    """All but what only the audio tells: the recording, and the end of the last turn."""
    try:
        sessions = read()
    except InputError:
        return None
    return [
        (s.id, s.text, s.metadata, [(t.start, t.speaker, t.role, t.facts) for t in s.turns if t.speaker or t.start])
        for s in sessions
    ]


def table(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


@quick
@given(typed_texts())
def test_a_typed_text_as_a_string_a_file_a_folder_a_cell_and_a_run(home, text):
    folder = home / "calls"
    file = write(folder / "call.txt", text)
    if not (folder / "call.wav").exists():
        shutil.copy(home / "mono.wav", folder / "call.wav")
    cells = write(home / "cells.csv", table([("audio", "text"), ("calls/call.wav", text)]))
    expected = content(lambda: read_corpus({"call": text}).sessions)
    for source in (file, folder, cells):
        assert content(lambda: read_corpus(source).sessions) == expected  # noqa: B023
    for source in (folder, cells):
        assert content(lambda: as_in_a_run(source, home)) == expected  # noqa: B023


rows = st.lists(
    st.tuples(st.sampled_from("st"), st.integers(0, 1), st.sampled_from(["yes", "no", "hello there", ""])),
    min_size=2,
    max_size=6,
).filter(lambda rows: len({row[:2] for row in rows}) > len({row[0] for row in rows}))


@quick
@given(rows, st.sampled_from([("channel", "01"), ("channel", "AB"), ("speaker", ("nurse", "patient"))]), st.booleans())
def test_a_stereo_table_as_a_file_a_folder_a_manifest_and_a_run(home, rows, sides, in_order):
    (column, labels), folder = sides, home / "stereo"
    for name in "st":
        write(folder / f"{name}.wav", (home / "stereo.wav").read_bytes())
    lines = [(f"{name}.wav", at, at + 0.5, labels[side], said) for at, (name, side, said) in enumerate(rows)]
    header = ("audio", "start", "end", column, "text")
    file = write(folder / "metadata.csv", table([header, *(lines if in_order else reversed(lines))]))
    told = {"channels": labels} if column == "speaker" else {}
    expected = content(lambda: as_in_a_run(file, home, **told))
    assert {id_ for id_, *_ in expected} == {f"{name}-{labels[side] if told else side}" for name, side, _ in rows}
    for source in (file, folder):
        assert content(lambda: read_corpus(source, ReadOptions(**told)).sessions) == expected  # noqa: B023
    (home / "cuts.jsonl").unlink(missing_ok=True)
    assert command("import", file, "--out", home / "cuts.jsonl", *(["--channels", ",".join(labels)] * bool(told))) == 0
    assert [each[:3] for each in content(lambda: read_manifest(home / "cuts.jsonl"))] == [each[:3] for each in expected]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ("start,end\n0.5,1\n2,3", [(0.5, 1), (2, 3)]),
        ("start\n0.5\n2", [(0.5, 2), (2, None)]),
        ("timestamp\n0:01\n0:02", [(1, 2), (2, None)]),
        ("start_ms,end_ms\n500,1000\n2000,3000", [(0.5, 1), (2, 3)]),
        ("start,end\n500,1000\n2000,3000", "milliseconds"),
        ("start,end\n1,0.5\n2,3", "before the start"),
        ("start,end\n0,1\n0,2", "partial result"),
    ],
)
@pytest.mark.parametrize("with_audio", [False, True])
def test_times_are_taken_or_refused_alike_with_and_without_audio(home, times, expected, with_audio):
    lines = zip(["audio,text", "mono.wav,yes", "mono.wav,no"], times.split("\n"), strict=True)
    file, options = write(home / "times.csv", "\n".join(map(",".join, lines))), ReadOptions(with_audio=with_audio)
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            read_corpus(file, options)
    else:
        turns = read_corpus(file, options).sessions[0].turns
        assert [(t.start, end and t.end) for t, (_, end) in zip(turns, expected, strict=True)] == expected


@pytest.mark.parametrize("with_audio", [False, True])
def test_the_date_of_a_call_is_no_time_in_it(home, with_audio):
    file = write(home / "dated.csv", "audio,start_time,text\nmono.wav,2024-03-01 10:00,hello\n")
    (session,) = read_corpus(file, ReadOptions(with_audio=with_audio)).sessions
    assert (session.text, session.metadata) == ("hello", {"start_time": "2024-03-01 10:00"})


TURNS = "id,audio,start,end,channel,text\nu1,s.wav,0,1,0,good morning\nu2,s.wav,1,2,1,hello acme\nu3,s.wav,2,3,0,bye\n"


@pytest.mark.parametrize(
    "heard",
    [
        {"s-0": "good mourning bye", "s-1": "hello acme"},
        {"s-A": "good mourning bye", "s-B": "hello acme"},
        {"s.wav": "good mourning hello acme bye"},
        {"u1": "good mourning", "u2": "hello acme", "u3": "bye"},
    ],
)
def test_references_are_divided_by_side_call_or_utterance_as_the_transcripts_are(tmp_path, heard):
    (cell,) = werflow.score(write(tmp_path / "r.csv", TURNS), heard).cells
    assert (cell.errors, cell.ref_words, cell.sessions) == (1, 5, len(heard))


def test_a_kaldi_folder_is_scored_by_recording_or_by_utterance(tmp_path):
    files = {
        "wav.scp": "a cat a.sph |",
        "segments": "u1 a 1 2\nu2 a 0 1",
        "text": "u1 two\nu2 one",
        "utt2spk": "u1 x\nu2 x",
    }
    for name, text in files.items():
        write(tmp_path / name, text)
    for heard in ({"a": "one too"}, {"u1": "too", "u2": "one"}):
        (cell,) = werflow.score(tmp_path, heard).cells
        assert (cell.errors, cell.ref_words, cell.sessions) == (1, 2, len(heard))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.txt", "No\tWho\tFrom\tWords\n1\tann\t0.5\thello there\n2\tbob\t1.5\tgood day\n"),
        ("r.txt", "c1,0.5,hello there\nc1,1.5,good day\n"),
        ("r.txt", "ann|hello there\nbob|good day\n"),
        ("r.rttm", "SPEAKER a 1 0 1 <NA> <NA> ann <NA> <NA>\n"),
        ("r.txt", "SPEAKER a 1 0.0 1.5 <NA> <NA> ann <NA> <NA>\nSPEAKER a 1 2.0 1 <NA> <NA> bob <NA> <NA>\n"),
        ("r.txt", "u1 ['hello', 'there']\nu2 ['good', 'day']\n"),
        ("r.csv", "id,start,end,text\na,0,1,alfa\na,0,1,alpha\n"),
        ("r.csv", "id,start,text\na,0,alpha\na,1,alpha one\na,2,alpha one two\n"),
        ("r.csv", "rank,start,text\n1,0,alfa\n2,0,alpha\n"),
        ("r.jsonl", '{"id": "a", "is_final": true, "text": "x"}\n{"id": "b", "is_final": false, "text": "y"}'),
        ("r.srt", "".join(f"{n}\n0:00:0{n},0 --> 0:00:0{n},9\n{'yes ' * n}\n\n" for n in range(1, 5))),
    ],
)
def test_structure_never_becomes_words(tmp_path, name, text):
    for source in (write(tmp_path / "folder" / name, text), tmp_path / "folder"):
        with pytest.raises(InputError):
            read_corpus(source)


@pytest.mark.parametrize("text", ["utt1 hello there\nutt2 good day\n", "hello there (utt1)\ngood day (utt2)\n"])
def test_a_list_of_utterances_is_one_within_a_folder_too(tmp_path, text):
    sessions = read_corpus(write(tmp_path / "test.txt", text).parent).sessions
    assert [(session.id, session.text) for session in sessions] == [("utt1", "hello there"), ("utt2", "good day")]


def test_unfamiliar_headers_are_read_once_they_are_named(tmp_path):
    file = write(tmp_path / "r.txt", "No\tWho\tFrom\tWords\n1\tann\t0.5\thello there\n2\tbob\t1.5\tgood day\n")
    columns = {"text": "Words", "start": "From", "speaker": "Who"}
    (cell,) = werflow.score(file, "hello there good way", columns=columns).cells
    assert (cell.errors, cell.ref_words) == (1, 4)
    with pytest.raises(InputError, match="role=Part: no table has that column"):
        werflow.score(file, "hello", columns=columns | {"role": "Part"})


SPEAKERS = [("a", "Sam", "Irish", "good morning"), ("a", "Jo", "Welsh", "hello acme"), ("a", "Sam", "irish", "bye")]
SPEAKERS += [("b", "Kim", "irish", "good day"), ("b", "Lou", "Irish", "yes")]
HEARD = {"a": "good morning hello acne bye", "b": "good day yes"}


def by_accent(references, **options):
    (cell,) = werflow.score(references, HEARD, **options).cells
    return {name: (group.errors, group.ref_words) for name, group in cell.groups.items()}


def test_speakers_of_one_recording_keep_their_own_accents_in_one_spelling(tmp_path):
    expected = {"Irish": (0, 6), "Welsh": (1, 2)}
    for name in "ab":
        write_audio(tmp_path / f"{name}.wav")
    rows = [(f"{name}.wav", *rest) for name, *rest in SPEAKERS]
    file = write(tmp_path / "r.csv", table([("audio", "speaker", "accent", "text"), *rows]))
    assert by_accent(file) == expected
    assert command("import", file, "--out", tmp_path / "cuts.jsonl") == 0
    assert by_accent(tmp_path / "cuts.jsonl") == expected

    typed = {"a": "Agent: good morning\nCaller: hello acme\nAgent: bye", "b": "Agent: good day\nCaller: yes"}
    facts = "id,role,accent\na,agent,Irish\na,caller,Welsh\nb,agent,Irish\nb,caller,Irish\n"
    assert by_accent(typed, metadata=write(tmp_path / "facts.csv", facts)) == expected


def test_a_field_of_single_turns_is_no_speakers(tmp_path):
    turns = ({"id": "a", "speaker": who, "text": "hi", "sure": n, "age": who} for n, who in enumerate("xyx"))
    (session,) = read_corpus(write_rows(tmp_path / "r.jsonl", *turns)).sessions
    assert [turn.facts for turn in session.turns] == [(("age", who),) for who in "xyx"]


def test_speakers_accents_reach_the_stored_results_and_the_gate(tmp_path):
    file = write(tmp_path / "r.csv", table([("id", "speaker", "accent", "text"), *SPEAKERS]))
    werflow.score(file, {"a": "good morning hello acme bye", "b": "good day yes"}, out=tmp_path / "old")
    werflow.score(file, HEARD, out=tmp_path / "new")
    summary = json.loads((tmp_path / "new/summary.json").read_text())
    assert summary["cells"][0]["groups"]["Welsh"]["wer_pooled"] == 50
    assert werflow.compare(tmp_path / "old", tmp_path / "new").group_by == "accent"

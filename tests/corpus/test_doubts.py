"""Files that a plausible reading would score wrongly. Each is read right, or refused with its cause."""

import json

import pytest

import werflow
from tests.corpus.builders import write, write_audio
from tests.corpus.reading import read_hypotheses, read_references
from werflow.core.errors import InputError


def stereo(path, *texts):
    channels = [{"alternatives": [{"transcript": text, "words": []}]} for text in texts]
    return write(path, json.dumps({"results": {"channels": channels}}))


def sides(path, first):
    rows = f"c1.wav,{first},0,1,hello there\nc1.wav,{first + 1},1,2,fine thanks\nc2.wav,{first},0,1,leave a message\n"
    return write(path, f"file,channel,start,end,text\n{rows}")


@pytest.mark.parametrize("first", [0, 1])
def test_channels_count_alike_in_all_calls_and_one_without_a_reference_is_reported(tmp_path, first):
    stereo(tmp_path / "h/c1.json", "hello there", "fine thanks")
    stereo(tmp_path / "h/c2.json", "leave a message", "thanks for watching")
    results = werflow.score(sides(tmp_path / "r.csv", first), tmp_path / "h")
    assert (results.cells[0].errors, results.cells[0].ref_words) == (0, 7)
    assert "1 unreferenced channel" in str(results)


def test_a_reference_of_one_channel_is_not_scored_against_both(tmp_path):
    reference = write(tmp_path / "r.csv", "file,channel,text\nc1.wav,1,fine thanks\n")
    stereo(tmp_path / "h/c1.json", "hello there good day", "fine thanks")
    with pytest.raises(InputError, match="--channels 0,1"):
        werflow.score(reference, tmp_path / "h")
    (cell,) = werflow.score(reference, tmp_path / "h", channels="0,1").cells
    assert (cell.errors, cell.ref_words) == (0, 2)


@pytest.mark.parametrize(
    ("column", "partial", "final"),
    [
        ("isFinal", "false", "true"),
        ("is_final", "no", "yes"),
        ("IsPartial", "True", "False"),
        ("type", "partial", "final"),
    ],
)
def test_partial_rows_are_left_out_however_they_are_marked(tmp_path, column, partial, final):
    rows = f"id,timestamp,{column},text\nc1,0.5,{partial},hello\nc1,1.0,{final},hello there\n"
    assert read_hypotheses(write(tmp_path / "h.csv", rows))["c1"].text == "hello there"


def test_googles_interim_results_are_left_out(tmp_path):
    results = [{"alternatives": [{"transcript": text}], "isFinal": " " in text} for text in ("hello", "hello there")]
    assert read_hypotheses(write(tmp_path / "c1.json", json.dumps({"results": results})))["c1"].text == "hello there"


KARAOKE = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n<u>one</u> two three\n\n" for n in range(1, 6))
SLIDING = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nw{n} w{n + 1} w{n + 2}\n\n" for n in range(1, 6))
TURNS = "c1,Ann,{},hello\nc1,Ann,{},bye\nc1,Bob,{},hi\nc1,Bob,{},so long\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("h.csv", "id,rank,start,text\nc1,1,0,hello there\nc1,2,0,yellow there\n", "marks alternatives"),
        ("h.csv", "id,start,text\nc1,1,hello there\nc1,1,hello there\n", "repeats the speech"),
        ("h.csv", "id,speaker,Start (s),text\n" + TURNS.format(0, 9, 4, 12), "not in the spoken order"),
        ("h.csv", "id,speaker,turn,text\n" + TURNS.format(1, 3, 2, 4), "not in the spoken order"),
        ("h.txt", "c1\thello there\t0.93\nc2\tgood day\t0.88\n", "has columns"),
        ("h.txt", "c1.wav\t3.2\thello there\nc2.wav\t1.5\tgood day\n", "has columns"),
        ("h.json", '{"status": "completed", "audio_url": "x.wav", "transcript": "hello"}', "text is not where"),
        ("h.json", '{"results": [{"alternatives": [{"text": "hello"}]}]}', "text is not where"),
        ("h.json", '{"results": [], "text": "hello"}', "text is not where"),
        ("h.jsonl", '{"text": ""}\n{"text": "hello"}\n{"text": "bye"}\n', "one recording or of many"),
        ("h.jsonl", '{"text": "hello"}\n{"partial": "good day"}\n', "ends in a partial result"),
        ("h.txt", "c1 /data/c1.wav 3200 hello\nc2 /data/c2.wav 1500 bye\n", "has columns"),
        ("h.txt", "".join(f"Ann Lee 0 minutes {n} seconds\nhello\n" for n in (1, 5, 9)), "layout that is not known"),
        ("h.srt", KARAOKE, "repeat words"),
        ("h.srt", SLIDING, "repeat words"),
    ],
)
def test_a_transcript_that_would_be_misread_is_refused(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read_hypotheses(write(tmp_path / name, text))


def test_the_remedy_for_a_column_of_times_works(tmp_path):
    path = write(tmp_path / "h.csv", "id,speaker,Start (s),text\n" + TURNS.format(0, 9, 4, 12))
    assert read_hypotheses(path, columns={"start": "start_(s)"})["c1"].text == "hello hi bye so long"


def test_codes_that_open_lines_are_not_taken_for_ids(tmp_path):
    path = write(tmp_path / "r/c1.txt", said := "AB12 is my code\nCD34 is hers\nEF56 is his")
    assert [(s.id, s.text.split()) for s in read_references(path.parent)] == [("c1", said.split())]
    with pytest.raises(InputError, match="could be ids or speech"):
        read_references(path)


@pytest.mark.parametrize("files", [("a.txt", "a.srt", "b.srt", "b.wav"), ("a.txt", "b.rtf")])
def test_a_reference_of_another_kind_is_not_left_out_in_silence(tmp_path, files):
    for name in ("a.wav", *files):
        write_audio(tmp_path / "r" / name) if name.endswith(".wav") else write(tmp_path / "r" / name, "hello")
    with pytest.raises(InputError, match="is of another kind"):
        werflow.score(tmp_path / "r", {"a": "hello", "b": "bye"})


def test_a_file_named_after_one_call_is_no_reference_for_another(tmp_path):
    with pytest.raises(InputError, match="call-18"):
        werflow.score(write(tmp_path / "call-17.txt", "hello"), {"call-18": "hello"})


def test_a_role_that_nobody_has_is_a_fault(tmp_path):
    facts = write(tmp_path / "facts.csv", "id,role,accent\nc1,caller,Scots\n")
    with pytest.raises(InputError, match="nobody in 'c1' has the role 'caller'"):
        read_references(write(tmp_path / "r/c1.txt", "Agent: hello\nCustomer: hi").parent, metadata=facts)


def test_a_blank_cell_takes_no_fact_away(tmp_path):
    rows = "id,speaker,start,accent,site,text\nc1,A,0,Irish,Cork,so\nc1,B,1,Scots,Cork,hi\nc1,A,2,,,bye\n"
    (session,) = read_references(write(tmp_path / "r.csv", rows))
    assert [dict(turn.facts)["accent"] for turn in session.turns] == ["Irish", "Scots", "Irish"]
    assert session.metadata["site"] == "Cork"

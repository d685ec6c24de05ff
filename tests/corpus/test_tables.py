import gzip
import json
from pathlib import Path

import pytest

from tests.corpus.builders import cut, turn, write, write_rows
from tests.corpus.reading import read_hypotheses, read_references
from werflow.core.errors import InputError
from werflow.core.session import Session, Turn
from werflow.core.transcript import Segment
from werflow.corpus.pairing import source_name

TEXTS = {"007": "NA", "7": "null", "é": "hello, world", "silent": ""}
CSV = 'id,text\n007,NA\n7,null\né,"hello, world"\nsilent,\n'
FILES = [
    ("h.jsonl", "\n".join(json.dumps({"id": key, "text": text}) for key, text in TEXTS.items()).replace('"7"', "7")),
    ("h.jsonl", "\n".join(json.dumps({"file_name": k, "text": "REF", "pred_text": t}) for k, t in TEXTS.items())),
    ("h.json", json.dumps([{"ID": key, "Text": text} for key, text in TEXTS.items()], indent=1)),
    ("h.csv", CSV),
    ("h.txt", CSV),
    ("h.csv", CSV.replace(" ", "\xa0")),
    ("h.csv.gz", gzip.compress(CSV.encode(), mtime=0)),
    ("h.csv", "\ufeff" + CSV.replace("\n", "\r\n\r\n").rstrip()),
    ("h.csv", CSV.replace("id,text", ' ID , "Text" ')),
    ("h.csv", "Calls of March\n,\n" + CSV + ",\n"),
    ("h.csv", CSV.replace("é", "id,text\ne\u0301")),
    ("h.csv", "sep=;\nid;text;\n007;NA;\n7;null;\né;hello, world;\nsilent;;\n"),
    ("h.csv", ',reference,text,id\n0,x,NA,007\n1,x,null,7\n2,x,"hello, world",é\n3,x,,silent\n'),
    ("h.tsv", 'id\ttext\n007\tNA\n7\tnull\né\t"hello, world"\nsilent\t\n'),
    ("text", "007 NA\n7\tnull\né  hello, world\nsilent\n"),
    ("h.trn", "NA (007)\nnull (7)\nhello, world (é)\n (silent)\n"),
    ("h.hyp", "NA (007)\nnull (7)\nhello, world (é)\n(silent)\n"),
    ("h.ctm", ";; note\n007 1 0 1 NA\n7 1 0 1 null 0.9\né A 1.5 1 world\né A 0.5 1 hello,\nsilent 1 0 0 @\n"),
]


def texts(path, sessions=()):
    return {key: transcript.text for key, transcript in read_hypotheses(path, sessions).items()}


@pytest.mark.parametrize(("name", "content"), FILES)
def test_every_form_gives_the_same_hypotheses(tmp_path, name, content):
    assert texts(write(tmp_path / name, content)) == TEXTS


def test_a_file_with_both_texts_gives_each_side_its_own(tmp_path):
    path = write_rows(tmp_path / "nemo.json", {"audio_filepath": "a.wav", "text": "right", "pred_text": "wrong"})
    assert read_references(path) == [Session("a", "right")]
    assert texts(path) == {"a.wav": "wrong"}


def test_a_tickets_number_is_not_taken_for_the_reference(tmp_path):
    with pytest.raises(InputError, match=r"'ref', 'text'.*--transcript_key"):
        read_references(write(tmp_path / "r.csv", "id,Ref,Text\na,T-1093,hello\n"))


def test_a_transcript_that_starts_with_a_tag_is_not_json(tmp_path):
    assert texts(write(tmp_path / "h.txt", "[noise] hi (a)\n")) == {"a": "[noise] hi"}


def test_a_quote_in_a_tsv_does_not_swallow_rows(tmp_path):
    path = write(tmp_path / "h.tsv", 'id\ttext\na\t"Go on\nb\tthen" she said\nc\t"Yes," he said, "no"\n')
    assert texts(path) == {"a": '"Go on', "b": 'then" she said', "c": '"Yes," he said, "no"'}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("h.jsonl", '{"id": "a", "text": null}', "line 1, id 'a', field text: is missing or null"),
        ("h.jsonl", '{"id": "a", "pred_text": "x"}\n{"id": "b", "text": "y"}', "line 2, id 'b', field pred_text"),
        (
            "h.jsonl",
            '{"id": 1, "text": "x"}\n{"id": "1", "text": "y"}',
            "line 2, id '1', field id: duplicate of line 1",
        ),
        ("h.jsonl", '{"id": "a", "words": "x"}', r"has the keys \['id', 'words'\]. It needs"),
        ("h.jsonl", '{"id": "a", "text": "\\ud800"}', "not valid JSON"),
        ("h.csv", "id,text\na,hello, world\n", "line 2: 3 cells, but the header has 2"),
        ("h.csv", "id,text,\na,hello, world\n", "line 2: 3 cells, but the header has 2"),
        ("h.csv", "id,text\na\n", "line 2: 1 cell"),
        ("h.csv", "id,text\n,hello\n", "line 2, field id: is missing"),
        ("h.csv", 'id,text\na,"one\nb,two\n', "line 2: broken quoting"),
        ("h.csv", "a,hello\nb,world\n", "no header line"),
        ("h.csv", "a,hello\nid,text\nb,world\n", "line 1: a row above the header"),
        ("h.csv", "id,text,Text\na,b,c\n", "2 columns have this name"),
        ("h.csv", "id,start,end,text\na,0,1,x\na,0,1,x\n", "line 3, id 'a': repeats the speech of line 2"),
        ("h.csv", "id,text\n", "no rows"),
        ("h.csv", "id,text,transcription\na,right,wrong\n", "more than one column.*--hypothesis_key"),
        ("h.xlsx", "PK", "damaged"),
        ("h.txt", "a1 one\na1 two\n", "duplicate of line 1"),
        ("h.txt", "a one".encode("utf-16-le"), "Save it as UTF-8"),
        ("h.trn", "one (a)\ntwo\n", "line 2, field id: is missing"),
        ("h.csv", "id,text\na,#NAME?\nb,hi\n", "a formula"),
        ("h.txt", "a1 0.0 1.0 hello there\n", "has columns"),
        ("h.ctm", "a 1 0 1 new york\n", "is not CTM"),
        ("h.ctm", "a 1 0,5 1 hi\n", "'0,5' is not a time"),
    ],
)
def test_what_is_ambiguous_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_hypotheses(write(tmp_path / name, content))


def test_werflows_own_hypotheses_keep_their_segments(tmp_path):
    segments = [{"start": 0, "end": 1.5, "text": "a", "new": 1}, {"start": 2, "end": 3, "text": "b", "truncated": True}]
    path = write_rows(
        tmp_path / "whisper_tiny.silero.jsonl",
        {"format": 1, "id": "x", "text": "a b", "segments": segments, "later": {"key": 1}},
        {"id": "silent", "text": "", "segments": []},
        {"id": "edited", "text": "a c", "segments": segments},
    )
    found = read_hypotheses(path)
    assert found["x"].segments == (Segment(0, 1.5, "a"), Segment(2, 3, "b", truncated=True))
    assert (found["edited"].text, found["edited"].segments) == ("a c", None)
    assert read_hypotheses(write(path, "".join(path.read_text().splitlines(True)[:2])))["silent"].segments == ()


def test_rows_with_times_are_joined_in_time_order(tmp_path):
    path = write(tmp_path / "h.csv", "id;start;end;text;accent\na;10,5;11;two;x\na;9;10;one;x\n")
    assert read_hypotheses(path)["a"].segments == (Segment(9, 10, "one"), Segment(10.5, 11, "two"))
    assert read_references(path) == [
        Session("a", "one two", {"accent": "x"}, turns=(Turn(9, 10, "one"), Turn(10.5, 11, "two")))
    ]


def test_file_names_are_matched_to_the_one_session_that_they_can_mean(tmp_path):
    manifest = write_rows(
        tmp_path / "cuts.jsonl",
        *(cut("first", "in/x.wav"), cut("second", "out/x.wav"), cut("y", "1.wav"), cut("z", "2.wav")),
        *(cut(f"call-{n}", "call.wav", channels=[0, 1], channel=n) for n in (0, 1)),
    )
    sessions = read_references(manifest)
    names = ["in\\x.flac", "x.wav", "other/x.wav", "audio/y.wav", "z", "2.wav"]
    path = write_rows(tmp_path / "h.jsonl", *({"file_name": name, "text": "hi"} for name in names))
    assert list(texts(path, sessions)) == ["first", "x.wav", "other/x.wav", "y", "z", "2.wav"]
    ctm = write(tmp_path / "h.ctm", "call B 0 1 hi\ncall A 1 1 hello\n")
    assert texts(ctm, sessions) == {"call-0": "hello", "call-1": "hi"}
    counted_from_1 = write(tmp_path / "h.ctm", "call 2 0 1 hi\ncall 1 1 1 hello\n")
    assert texts(counted_from_1, sessions) == {"call-0": "hello", "call-1": "hi"}


def test_one_side_of_a_call_is_not_taken_for_a_mix_of_both(tmp_path):
    sessions = read_references(write_rows(tmp_path / "cuts.jsonl", cut("call", "call.wav")))
    assert texts(write(tmp_path / "h.ctm", "call A 0 1 hi\ncall B 1 1 hello\n"), sessions) == {"call": "hi hello"}


def test_an_id_with_a_space_as_werflow_exports_it(tmp_path):
    assert texts(write(tmp_path / "h.trn", "hi (my%20call)\n"), [Session("my call", "")]) == {"my call": "hi"}


def test_references_need_no_audio(tmp_path):
    turns = [turn(custom={"k": "other"})]
    path = write_rows(tmp_path / "m.jsonl", cut("a", supervisions=turns), cut("b", supervisions=turns, recording=None))
    assert [(session.text, bool(session.recording)) for session in read_references(path, "k")] == [
        ("other", True),
        ("other", False),
    ]


def test_transcript_key_names_a_column_and_is_never_ignored(tmp_path):
    assert read_references(write(tmp_path / "r.csv", "id,text,Verbatim\na,x,y\n"), "Verbatim") == [Session("a", "y")]
    with pytest.raises(InputError, match="nothing to choose from"):
        read_references(write(tmp_path / "text", "a x\n"), "verbatim")


def test_real_references_keep_their_metadata(corpora):
    path = corpora / "earnings21/references.jsonl.gz"
    with gzip.open(path, "rt") as file:
        rows = [json.loads(line) for line in file]
    assert read_references(path) == [Session(row["id"], row["text"].strip(), {"sector": row["sector"]}) for row in rows]


@pytest.mark.parametrize(
    ("file", "name"), [("a/g.jsonl.gz", "g"), ("tiny.silero.CSV", "tiny.silero"), ("v1.5", "v1.5"), ("text", "text")]
)
def test_a_systems_name(file, name):
    assert source_name(Path(file)) == name


def test_a_call_centre_export_is_read_by_its_call_id(tmp_path):
    path = write(tmp_path / "r.csv", "Call ID;Transcript\r\n007;1 2 3 4\r\n")
    assert read_references(path) == [Session("007", "1 2 3 4")]


def test_a_column_of_ticket_numbers_is_not_taken_for_the_reference(tmp_path):
    path = write(tmp_path / "r.csv", "id,Reference,Said\na,T-1042,hello\nb,T-1043,hi\n")
    with pytest.raises(InputError, match="reference numbers"):
        read_references(path)
    assert [session.text for session in read_references(path, "reference")] == ["T-1042", "T-1043"]


@pytest.mark.parametrize(
    ("column", "silent", "failed"),
    [("status", "completed", "FAILED"), ("status", "200", "503"), ("error_message", "", "busy")],
)
def test_an_empty_text_is_silence_only_if_the_job_did_not_fail(tmp_path, column, silent, failed):
    assert texts(write(tmp_path / "h.csv", f"id,text,{column}\na,,{silent}\n")) == {"a": ""}
    with pytest.raises(InputError, match=f"the job .* '{failed}'"):
        texts(write(tmp_path / "h.csv", f"id,text,{column}\na,,{failed}\n"))

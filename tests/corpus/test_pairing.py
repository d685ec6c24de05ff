"""Which hypothesis goes with which reference: lines, folders, columns and channels."""

import json
import subprocess
import sys

import pytest
from rapidfuzz.distance import Levenshtein

from tests.corpus.builders import cut, turn, write, write_audio, write_rows
from tests.corpus.reading import read_hypotheses, read_references
from tests.formats import replies
from tests.formats.replies import CALL, SIDES, TURNS, Said
from werflow.api.inputs import Given
from werflow.core.errors import InputError
from werflow.core.session import Word
from werflow.core.transcript import Segment
from werflow.corpus.pairing import source_name
from werflow.corpus.reader import source_files
from werflow.formats.options import ReadOptions


@pytest.fixture
def pairs(tmp_path):
    """Each session's two texts. A dict is a folder, and a pair names a file."""

    def saved(name, content):
        if isinstance(content, dict):
            for file, text in content.items():
                write(tmp_path / name / file, text)
            return tmp_path / name
        return (
            write(tmp_path / content[0], content[1])
            if isinstance(content, tuple)
            else saved("", (f"{name}.txt", content))
        )

    def run(references, hypotheses, hypothesis_key=None, **options):
        given = Given.of(saved("ref", references), saved("hyp", hypotheses))
        sessions, (cell,), _ = given.read(ReadOptions(**options), hypothesis_key, {})
        return {session.id: (session.text, cell.transcripts[session.id].text) for session in sessions}

    return run


def stereo(words=CALL):
    return json.dumps(replies.deepgram(words, "stereo"))


@pytest.mark.parametrize(
    ("references", "hypotheses", "expected"),
    [
        (
            "hello world\ngood day\n",
            "hello word\ngood\n",
            {"1": ("hello world", "hello word"), "2": ("good day", "good")},
        ),
        ("yes sir\nyes\n\n", "\nyes", {"1": ("yes sir", ""), "2": ("yes", "yes")}),
        ("yes sir\nno", "yes\n\n", {"1": ("yes sir", "yes"), "2": ("no", "")}),
        ("yes sir\nno", "yes\n\nno\n\n", {"1": ("yes sir", "yes"), "2": ("no", "no")}),
        ("ten now\ntwo", "10 now\n2", {"1": ("ten now", "10 now"), "2": ("two", "2")}),
        ("one\ntwo", "1\n2", {"1": ("one", "1"), "2": ("two", "2")}),
        ("21st of May\n$5 now", "a\nb", {"1": ("21st of May", "a"), "2": ("$5 now", "b")}),
        ("hello\nworld", "hello word", {"ref": ("hello world", "hello word")}),
        ("hello world", "hello\nword", {"ref": ("hello world", "hello word")}),
        ("hello\nworld", ("x.json", '{"text": "hello word"}'), {"ref": ("hello world", "hello word")}),
        ("u1 yes sir\nu2 no", "u2 no\nu1 yes", {"u1": ("yes sir", "yes"), "u2": ("no", "no")}),
        ("1 yes sir\n2 no", "1 yes\n2", {"1": ("yes sir", "yes"), "2": ("no", "")}),
        ("1 yes sir\n2 no", "2 no\n1 yes", {"1": ("yes sir", "yes"), "2": ("no", "no")}),
        ("one fig\ntwo figs", "1 fig\n2 figs", {"1": ("one fig", "1 fig"), "2": ("two figs", "2 figs")}),
        ("ann yes\nbob no", "bob no\nann so", {"ann": ("yes", "so"), "bob": ("no", "no")}),
        ("ann yes\nbob no", ("h.csv", "id,text\nann,so\nbob,no"), {"ann": ("yes", "so"), "bob": ("no", "no")}),
        (("r.text", "1 4 5\n2 6"), "1 4\n2 6", {"1": ("4 5", "4"), "2": ("6", "6")}),
    ],
)
def test_a_lines_first_word_is_speech_unless_it_is_an_id(pairs, references, hypotheses, expected):
    assert pairs(references, hypotheses) == expected


@pytest.mark.parametrize(
    ("references", "hypotheses", "cause"),
    [
        ("one\ntwo\nthree", "one\nthree", "2 lines of text, and the references have 3"),
        ("one two\nthree", "one two", "1 line of text, and the references have 2"),
        ("u1 one\nu2 two", "one\ntwo", "plain text without ids"),
        ("4111 2222\n5500 1111", "x\ny", "could be ids or speech"),
        ("ann\tyes\nbob\tno", "x", "--format kaldi"),
        ("Clip\tWords\nc1\tyes\nc2\tno", "x", "--columns id=NAME"),
        ("u1 a.wav\nu2 b.wav", "x", "is a file's name"),
        (("r.csv", "id,transcript\na,texts/a.txt\nb,texts/b 2.txt"), "x", "is a file's name"),
        ({"a.txt": "hi", "b.docx": "PK"}, "x", "b.docx.*no Word document"),
        ({"a.txt": "hi"}, {"a.txt": "hi", "a.json": '{"text": "bye"}'}, "also in a.json.*with other words"),
        ({"a.txt": "hi"}, {"a.json": '{"error": "x"}', "b.json": "{"}, r"2 faults(?s:.*)a\.json(?s:.*)b\.json"),
        ({"c-agent.txt": "hi", "c-caller.txt": "yes"}, {"c.txt": "hi yes"}, "one channel for 'c'"),
    ],
)
def test_what_cannot_be_paired_names_its_cause(pairs, references, hypotheses, cause):
    with pytest.raises(InputError, match=cause):
        pairs(references, hypotheses)


@pytest.mark.parametrize("column", ["predicted_text", "whisper_large", "asr"])
def test_text_beside_a_column_of_the_same_speech_is_ambiguous(pairs, column):
    table = ("t.csv", f"id,text,{column},summary\na,good morning sir,good mourning sir,a greeting\n")
    with pytest.raises(InputError, match=f"'text', '{column}'. .*--hypothesis_key"):
        pairs(table, table)
    assert pairs(table, table, hypothesis_key=column) == {"a": ("good morning sir", "good mourning sir")}


def test_a_column_that_is_named_as_the_reference_is_no_rival(pairs):
    table = ("t.csv", "id,text,ground_truth,asr_model\na,good mourning,good morning,tiny\n")
    assert pairs({"a.txt": "good morning"}, table) == {"a": ("good morning", "good mourning")}


def test_a_folder_has_a_file_for_each_session_in_any_format(pairs, tmp_path):
    references = {"a.txt": "one\ntwo", "deep/b.stm": "x 1 ann 0 1 three", "c.txt": "", "README.txt": "x", "a.wav": "x"}
    srt = "1\n00:00:01,000 --> 00:00:02,000\nOne, two.\n"
    hypotheses = {
        "a.wav.txt": "one two",
        "a.wav.srt": srt,
        "B.en.json": '{"text": "tree"}',
        "c.txt": "",
        "._a.txt": "x",
    }
    assert pairs(references, hypotheses) == {"a": ("one two", "One, two."), "b": ("three", "tree"), "c": ("", "")}
    assert {file.name for file in source_files(tmp_path / "ref")} == {"a.txt", "b.stm", "c.txt"}
    assert source_name(write(tmp_path / "nova.json/a.txt", "").parent) == "nova.json"


def test_files_of_one_name_are_told_apart_by_their_folders(pairs):
    found = pairs({"x/1.txt": "a", "y/1.txt": "b"}, {"y/1.txt": "d", "x/1.txt": "c"})
    assert found == {"x/1": ("a", "c"), "y/1": ("b", "d")}


@pytest.mark.parametrize(
    ("references", "ids"),
    [
        ({"call_2.txt": "good morning", "call_1.txt": "hello acme"}, ["call_2", "call_1"]),
        ({"call.agent.txt": "yes speaking", "call.ch_1.txt": ""}, ["call.agent", "call.ch_1"]),
        (("r.csv", "id,call,text\nx,call,good morning\ny,call,hello"), ["x", "y"]),
        (("r.csv", "id,channel,text\ncall,1,hello\ncall,2,good morning"), ["call-1", "call-2"]),
        (("r.stm", "call 1 a 0 1 hello\ncall 2 b 0 1 good morning"), ["call-0", "call-1"]),
    ],
)
def test_a_channel_goes_to_the_side_that_names_it_or_else_has_its_words(pairs, references, ids):
    found = pairs(references, {"call.json": stereo()})
    assert [found[name][1] for name in ids] == SIDES


def test_a_session_that_is_one_channel_of_a_file_gets_only_that(tmp_path):
    manifest = write_rows(tmp_path / "cuts.jsonl", cut("call", "call.wav", channels=[0, 1], channel=1))
    assert read_hypotheses(write(tmp_path / "call.json", stereo()), read_references(manifest))["call"].text == SIDES[1]


def test_a_mono_call_that_was_saved_as_stereo_counts_once(pairs):
    twice = [word._replace(who=side) for side in (0, 1) for word in CALL]
    assert pairs({"call.txt": "x"}, {"call.json": stereo(twice)})["call"][1] == " ".join(TURNS)


def test_people_who_speak_at_once_are_not_shuffled(pairs):
    words = [Said(text, n * 0.4, n * 0.4 + 0.35, 0) for n, text in enumerate(["my", "card", "is", "lost"])]
    words += [Said(text, n * 0.4 + 0.2, n * 0.4 + 0.55, 1) for n, text in enumerate(["oh", "I", "see"])]
    assert pairs({"call.txt": "x"}, {"call.json": stereo(words)})["call"][1] == "my card is lost oh I see"


def test_who_speaks_over_whom_costs_no_errors_against_a_reference_with_speakers(pairs):
    words = [Said(text, n, n + 1, 0) for n, text in enumerate(["my", "cart", "is", "lost", "since", "noon"])]
    words += [Said("oh", 1.5, 2, 1), Said("deer", 2, 2.5, 1), Said("right", 5.2, 5.8, 1)]
    reference = "Jo: my card is\nSam: oh dear\nJo: lost since noon\nSam: right"
    assert pairs({"call.txt": reference}, {"call.json": stereo(words)})["call"][1] == (
        "my cart is oh deer lost since noon right"
    )


def test_real_calls_have_as_many_errors_against_a_dialogue_as_against_each_side(corpora, pairs):
    sides = read_references(corpora / "harper_valley/cuts.jsonl")
    heard = read_references(corpora / "harper_valley/cuts.jsonl", "machine_transcript")
    references, hypotheses = {}, {}
    for first in range(0, len(sides), 2):
        turns = sorted((turn for side in sides[first : first + 2] for turn in side.turns), key=lambda turn: turn.start)
        references[f"{first}.txt"] = "".join(f"{turn.role}: {turn.text}\n" for turn in turns)
        words = [
            Said(word, turn.start, turn.end, who)
            for who, side in enumerate(heard[first : first + 2])
            for turn in side.turns
            for word in turn.text.split()
        ]
        hypotheses[f"{first}.json"] = stereo(words)

    def errors(texts):
        return sum(Levenshtein.distance(reference.split(), hypothesis.split()) for reference, hypothesis in texts)

    by_side = errors((said.text, own.text) for said, own in zip(sides, heard, strict=True))
    assert errors(pairs(references, hypotheses).values()) == pytest.approx(by_side, rel=0.02)


def test_channels_without_times_make_no_dialogue(pairs):
    reply = {"results": {"channels": [{"alternatives": [{"transcript": text}]} for text in SIDES]}}
    with pytest.raises(InputError, match="have no times"):
        pairs({"call.txt": "x"}, {"call.json": json.dumps(reply)})


def test_werflows_own_speakers_and_word_times_are_read_back(tmp_path):
    timed = {"start": 1, "end": 2, "text": "Ann: hi", "speaker": "0", "words": [["Ann:", 1, 1.5], ["hi", 1.5, 2]]}
    path = write_rows(
        tmp_path / "cell.jsonl",
        {"id": "a", "text": "Ann: hi", "segments": [timed]},
        {"id": "b", "text": "y x", "segments": [{"text": "y", "speaker": "2"}, {"text": "x", "speaker": "1"}]},
    )
    found = read_hypotheses(path)
    assert found["a"].segments == (Segment(1, 2, "Ann: hi", False, "0", (Word("Ann:", 1, 1.5), Word("hi", 1.5, 2))),)
    assert found["b"].segments == (Segment(0, 0, "y", speaker="2"), Segment(0, 0, "x", speaker="1"))


def test_a_manifests_turns_have_speakers_and_roles(tmp_path):
    turns = [turn(speaker="sam", custom={"role": "teller"}), turn(start=1, speaker="Customer")]
    (session,) = read_references(write_rows(tmp_path / "cuts.jsonl", cut(supervisions=turns)))
    assert [(each.speaker, each.role) for each in session.turns] == [("sam", "teller"), ("Customer", "customer")]


def test_reading_texts_imports_no_library_that_the_files_do_not_need(tmp_path):
    write(tmp_path / "ref/call.txt", "Agent: hi")
    write_audio(tmp_path / "ref/call.wav")
    write(tmp_path / "hyp/call.json", stereo())
    program = (
        "import sys; from pathlib import Path; from werflow.corpus.pairing import *; options = ReadOptions(); "
        "System.read(Path('hyp'), options, '').paired(read_corpus(Path('ref')).sessions); "
        "print(*{'av', 'soundfile', 'numpy', 'torch', 'pyarrow', 'praatio', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split() == []

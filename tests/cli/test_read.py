"""Seeing what was read, and saying how to read it."""

import json

import pytest

from tests.corpus.builders import werflow, write

CALL = """Call ID: 17
Queue: billing

[00:01] Agent: good morning [noise]
[00:04] Customer: hello [my card]
"""


@pytest.fixture(autouse=True)
def within(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def errors(capsys):
    def run(*arguments):
        assert werflow("score", "--json", *arguments) == 0
        return {c["cell"]: (c["errors"], c["ref_words"]) for c in json.loads(capsys.readouterr().out)["cells"]}

    return run


def test_read_shows_the_format_the_turns_and_all_that_was_left_out(tmp_path, capsys):
    assert werflow("read", write(tmp_path / "call.txt", CALL).name) == 0
    assert capsys.readouterr().out.splitlines() == [
        "call.txt: text, 1 session",
        "",
        "call",
        "  1.00-4.00  Agent (role=agent) | good morning [noise]",
        "  4.00-6.00  Customer (role=customer) | hello [my card]",
        "",
        "Left out:",
        "  heading: Call ID: 17",
        "  heading: Queue: billing",
        "  time stamp: [00:01]",
        "  time stamp: [00:04]",
        "  label: Agent:",
        "  label: Customer:",
        "  tag: [noise]  (call)",
        "  optional: [my card]  (call)",
    ]


def test_read_prints_no_control_character_of_a_file(tmp_path, capsys):
    assert werflow("read", write(tmp_path / "call.txt", "hello \x1b]0;title\x07")) == 0
    assert "\x1b" not in capsys.readouterr().out


def test_results_count_what_was_set_aside_in_one_line(tmp_path, capsys):
    write(tmp_path / "call.txt", CALL)
    write(tmp_path / "mine.txt", "S1: good morning\nS2: hello my card")
    assert werflow("score", "--ref", "call.txt", "--hyp", "mine.txt") == 0
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "Set aside" in line)
    assert "the references, 2 headings, 2 time stamps, 2 labels, 3 bracketed words; in mine, 2 labels." in line


@pytest.mark.parametrize("normalizer", ["calls", "basic"])
def test_words_in_a_references_square_brackets_are_optional(tmp_path, errors, normalizer):
    write(tmp_path / "call.txt", "hello [my card] is [noise] lost")
    heard = {"said": "hello my card is lost", "not": "hello is lost", "half": "hello my cart is lost"}
    heard |= {"tag": "hello is noise lost"}
    files = (write(tmp_path / f"{name}.txt", text) for name, text in heard.items())
    found = errors("--ref", "call.txt", "--normalizer", normalizer, "--hyp", *files)
    assert found == {"said": (0, 3), "not": (0, 3), "half": (1, 3), "tag": (1, 3)}


def test_a_system_can_be_named(tmp_path, errors):
    for name in ("ref.txt", "a/out.txt", "b/out.txt", "lr=3.txt"):
        write(tmp_path / name, "good day")
    assert list(errors("--ref", "ref.txt", "--hyp", "old=a/out.txt", "b/out.txt", "lr=3.txt")) == ["old", "out", "lr=3"]


def test_format_settles_what_is_open_and_overrules_a_named_file(tmp_path, errors, capsys):
    write(tmp_path / "ref.txt", "4111 2222\n5500 1111\n")
    write(tmp_path / "lines.txt", "4111 2222\n5500 1112\n")
    write(tmp_path / "rows.csv", "id,text\n4111,2222\n5500,1112\n")
    assert werflow("score", "--ref", "ref.txt", "--hyp", "rows.csv") == 2
    assert "--format kaldi" in capsys.readouterr().err
    plain = ("--ref", "ref.txt", "--normalizer", "none", "--hyp")
    assert errors(*plain, "rows.csv", "--format", "kaldi") == {"rows": (1, 2)}
    assert errors(*plain, "lines.txt", "--format", "lines") == {"lines": (1, 4)}
    assert errors(*plain, "lines.txt", "--format", "text") == {"lines": (1, 4)}
    write(tmp_path / "lines.csv", "4111 2222\n5500 1112\n")
    assert errors(*plain, "lines.csv", "--format", "kaldi", "--format", "lines.csv=kaldi") == {"lines": (1, 2)}


@pytest.mark.parametrize(
    ("told", "cause"),
    [
        ("kadli", "Did you mean 'kaldi'"),
        ("kaldi", "--format PATH=kaldi"),
        ("other.csv=text", "neither --ref nor --hyp"),
    ],
)
def test_a_format_that_settles_nothing_is_refused(tmp_path, capsys, told, cause):
    write(tmp_path / "rows.csv", "id,text\na,hello\n")
    assert werflow("score", "--ref", "rows.csv", "--hyp", "rows.csv", "--format", told) == 2
    assert cause in capsys.readouterr().err


def test_a_vendor_of_ones_own_is_a_few_lines(tmp_path, errors, capsys):
    reply = {"acme": {"talk": [{"who": 1, "tokens": [{"w": "good", "ms": 100}, {"w": "way", "ms": 600}]}]}}
    write(tmp_path / "call.json", json.dumps(reply))
    arguments = ("--ref", write(tmp_path / "ref.txt", "good day"), "--hyp", "call.json")
    assert werflow("score", *arguments) == 2
    assert "CONFIG_DIR/format" in capsys.readouterr().err
    shape = "fits: acme\nturns: acme.talk\nturn: {speaker: who, words: tokens}\nword: {text: w, start: ms}"
    shape += "\nper_second: 1000"
    write(tmp_path / "mine/format/acme.yaml", shape)
    assert errors(*arguments, "--config_dir", "mine") == {"call": (1, 2)}
    for wrong, cause in (
        (shape + "\ntrun: {}", "Did you mean 'turn'"),
        (shape.replace("acme.talk", "acme."), "acme.yaml"),
    ):
        write(tmp_path / "mine/format/acme.yaml", wrong)
        assert werflow("score", *arguments, "--config_dir", "mine") == 2
        assert cause in capsys.readouterr().err

import re
import textwrap

import pytest

from tests.corpus.builders import write, write_audio
from tests.corpus.reading import read_references
from werflow.core.errors import InputError
from werflow.corpus.manifest import read_manifest
from werflow.corpus.reader import import_corpus
from werflow.formats.options import ReadOptions

SAID = ["hello there", "hi", "bye now"]


@pytest.fixture(params=["file", "folder", "table", "imported folder", "imported table"])
def read(request, tmp_path):
    """The same text gives the same session wherever it is typed."""

    def run(text, **options):
        folder = tmp_path / "calls"
        if "table" in request.param:
            source = write(folder / "calls.csv", f'audio,text\ncall.wav,"{text}"\n')
        else:
            file = write(folder / "call.txt", text)
            source = file if request.param == "file" else folder
        if "imported" not in request.param:
            (session,) = read_references(source, hypotheses=[write(tmp_path / "h.json", '{"text": "x"}')], **options)
        else:
            write_audio(folder / "call.wav", seconds=12)
            import_corpus(source, tmp_path / "cuts.jsonl", ReadOptions(**options))
            (session,) = read_manifest(tmp_path / "cuts.jsonl")
        assert not session.turns or session.text.split() == " ".join(turn.text for turn in session.turns).split()
        return session

    return run


def typed(layout, first="Ann Lee", second="Bob"):
    turns = zip((first, second, first), (1, 5, 9), SAID, strict=True)
    return "\n".join(layout.format(who=who, at=at, to=at + 2, said=said) for who, at, said in turns)


@pytest.mark.parametrize(
    ("layout", "first", "second"),
    [
        ("{who}: {said}", "Ann Lee", "Bob"),
        ("{who}: {said}", "1", "2"),
        ("{who}: {said}", "ann", "bob"),
        ("{who}: {said}", "SPEAKER_00", "SPEAKER_01"),
        ("{who}: {said}", "Dr. O'Neill", "Lee, Ann"),
        ("{who}: {said}", "Call centre agent", "Jo (sales)"),
        ("{who}:{said}\r\n", "Q", "A"),
        ("{who}：{said}", "客服", "客户"),
        ("{who}:\n{said}\n", "Ann Lee", "Bob"),
        ("**{who}:** {said}", "Agent", "Customer"),
        ("[{who}]: {said}", "Speaker 1", "Speaker 2"),
        ("[{who}] {said}", "Ann", "Bob"),
        ("<{who}> {said}", "S1", "S2"),
        ("({who}) {said}", "Doctor", "Patient"),
        ("{who} => {said}", "Agent", "Customer"),
        ("{who} - {said}", "Teller", "Member"),
        ("{who} - {said}", "ch_0", "ch_1"),
        (">> {who}: {said}", "ANN", "BOB"),
        ("{at}. {who}: {said}", "ann@acme.com", "+1 555 0100"),
        ("{who}. {said}", "Q", "A"),
        ("{who}\t{said}", "Ann", "Bob"),
        ("{who}\t{said}", "S1", "S2"),
        ("{who}\n{said}\n", "ANN LEE", "BOB"),
    ],
)
def test_labels_are_speakers_and_not_speech(read, layout, first, second):
    session = read(typed(layout, first, second))
    assert [(turn.speaker, turn.text) for turn in session.turns] == list(zip((first, second, first), SAID, strict=True))
    assert not session.timed
    assert "speaker" not in session.metadata


@pytest.mark.parametrize(
    "layout",
    [
        "[00:00:0{at}] {who}: {said}",
        "00:0{at} {who}: {said}",
        "00:00:0{at}:12 - {who}: {said}",
        "{who} (00:0{at}):\n{said}\n",
        "{who} [00:00:0{at}]: {said}",
        "{who} [00:0{at}] {said}",
        "{who}: [00:0{at}] {said}",
        "{who}: 00:0{at} {said}",
        "{who} 00:0{at} {said}",
        "{who} • 00:0{at}\n{said}",
        "0:0:{at}.0 --> 0:0:{to}.0\n{who}\n{said}",
        "{who}  0:0{at}\n{said}\n",
        "{who} | 00:0{at}\n{said}\n",
        "{who}    00:00:0{at}    {said}",
        "00:00:0{at} {who}\n{said}",
        "0:0{at}\n{who}: {said}",
        "[00:0{at}.000 --> 00:{to:02}.000] {who}: {said}",
        "[{at}.00s -> {to}.00s] {who}: {said}",
        "{at}.000000\t{to}.000000\t{who}: {said}",
        "{at}.00 {to}.00 {who}: {said}",
    ],
)
def test_time_stamps_are_times_and_not_speech(read, layout):
    turns = read(typed(layout)).turns
    assert [(turn.start, turn.speaker, turn.text) for turn in turns] == [
        (1, "Ann Lee", "hello there"),
        (5, "Bob", "hi"),
        (9, "Ann Lee", "bye now"),
    ]
    assert turns[0].end == (3 if "{to" in layout else 5)
    assert 9 < turns[2].end <= 12


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("0:01\nhello\n0:03\nhi", "hello hi"),
        ("[00:01] hello", "hello"),
        ("[Maria] hello\n[John] hi\n[Maria] bye", "hello hi bye"),
        ("[1.5] Ann: hello\n[3.2] Bob: hi", "hello hi"),
        ("Audio file\ncall.mp3\nTranscript\n00:00:01 Speaker 1\nhello\n00:00:04 Speaker 2\nhi", "hello hi"),
        ("Unknown Speaker  0:00\nhello\n\nAnn  0:05\nhi\n\nTranscribed by example.org", "hello hi"),
        ("\x1b[38;5;71mhello\x1b[0m", "hello"),
        ("0.50\t1.20\thello", "hello"),
        ("hello [00:00:05] there (0:07) now", "hello there now"),
        ("Agent: hello Customer: hi Agent: bye", "hello hi bye"),
        ("Ann: hello Bob: hi Ann: bye", "hello hi bye"),
        ("Agent: yes\nThe number is: five\nCaller:5 it is", "yes The number is: five 5 it is"),
        ("Transcript of call 17\nDate: 3 May\n-----\nAgent: hi\nCaller: bye\n[End of audio]", "hi bye"),
        ("Ann\nwhere to\nBob\nDublin\n" * 3, " ".join(["where to Dublin"] * 3)),
        ("Agent: when\nCaller: 09:30 suits me\nAgent: 09:30 it is", "when 09:30 suits me 09:30 it is"),
        (
            "Agent: it is at (9:30) today\nCaller: 10:30:00\nAgent: at the\nend of the call",
            "it is at (9:30) today 10:30:00 at the end of the call",
        ),
        ("Agent - at 09:30\nCaller - Monday: fine\nAgent - the code is: 5", "at 09:30 Monday: fine the code is: 5"),
        ("0:01\nwhen\n0:03\n9:30 suits me", "when 9:30 suits me"),
        ("Ann  0:01\nwhen\nMonday: nine\n\nBob  0:04\n9:30 suits me", "when Monday: nine 9:30 suits me"),
        ("Agent: tell the Doctor: never\nCaller: no", "tell the Doctor: never no"),
        ("Agent: I told the agent: never\nCaller: no", "I told the agent: never no"),
        ("Ann: it is\n" + "and more\n" * 9 + "Bob: no\nAnn: yes", "it is " + "and more " * 9 + "no yes"),
        ("{\\rtf1\\ansi{\\fonttbl\\f0 Helvetica;}\\f0\\fs24 Agent: caf\\'e9\\par\nCustomer: hi}", "café hi"),
    ],
)
def test_only_what_was_said_is_left(read, text, said):
    assert read(text).text == said


@pytest.mark.parametrize(
    "text",
    [
        "yes [inaudible 00:01:23] no",
        "9:30 suits me",
        "Agent",
        "Agent\nOperator\npay a bill\nRepresentative\nAgent",
        "John Smith\nMary Jones\nJohn Smith\nAnn Lee",
        "9:30 reports are due",
        "Note: the customer called",
        "[noise] hello\n[laughter] hi\n[noise] bye",
        "[REDACTED] is it\n[REDACTED] yes",
        "Okay\nI see\nOkay\nfine\nYes\nthanks",
        "Well - maybe\nNo - never\nWell - fine",
        "I told the agent: never",
        "At 9:30\nor so",
        "we open at 10:30:15 sharp",
    ],
)
def test_speech_that_looks_like_layout_is_kept(read, text):
    assert read(text).text.split() == text.split()


LABELS, SPOKEN, HEADING, NO_HEADING = "--speaker_labels", "--no_speaker_labels", "--heading", "--no_heading"
TWO = "--speakers Agent,Caller"
FLAGS = {
    LABELS: {"speaker_labels": True},
    SPOKEN: {"speaker_labels": False},
    HEADING: {"heading": True},
    NO_HEADING: {"heading": False},
    TWO: {"speakers": ("Agent", "Caller")},
}


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("Ann: hello", {LABELS: "hello", SPOKEN: "Ann: hello"}),
        ("Cause: flu\nPlan: rest", {LABELS: "flu rest", SPOKEN: "Cause: flu Plan: rest"}),
        ("[Maria] hello\n[John] hi", {LABELS: "hello hi", SPOKEN: "[Maria] hello [John] hi"}),
        ("Ann\nso\nBob\nDublin\nAnn\nfine", {LABELS: "so Dublin fine", SPOKEN: "Ann so Bob Dublin Ann fine"}),
        ("Agent: so\nMonday: nine\nCaller: ok", {LABELS: "so nine ok", TWO: "so Monday: nine ok"}),
        ("Agent: so\nCaller: for more\ncolor: we", {LABELS: "so for more we", TWO: "so for more color: we"}),
        ("Agent: so\nThe code is: 5\nCaller: what\n" * 3, {TWO: " ".join(["so The code is: 5 what"] * 3)}),
        ("Agent: so 00:01\nCaller: ok 00:05", {TWO: "so 00:01 ok 00:05"}),
        ("( 3s ) Agent: so\n( 9s ) Caller: ok", {SPOKEN: "( 3s ) Agent: so ( 9s ) Caller: ok"}),
        ("It is recorded.\nName: say it\nAgent: so\nCaller: ok", {HEADING: "so ok"}),
        ("Agent: Ann Lee\nCaller: Bob Ray\n\nA: so\nB: ok\nA: bye", {HEADING: "so ok bye"}),
        ("Date: 3 May\n\nAgent: Ann Lee\n\nAgent: so\nCaller: ok", {HEADING: "so ok", NO_HEADING: "Ann Lee so ok"}),
        ("Transcript of call 17\n\nso\nok", {HEADING: "so ok", NO_HEADING: "Transcript of call 17 so ok"}),
        ("Operator\nhelp me\nOperator\nplease", {LABELS: "help me please", SPOKEN: "Operator help me Operator please"}),
        ("Time: half past nine\n[00:05] till five", {LABELS: "half past nine till five"}),
        ("Agent: so\nMike: hi\nCaller: ok", {LABELS: "so hi ok", TWO: "so Mike: hi ok"}),
        ("Agent: so\nOption 1: bills\nCaller: what\n" * 3, {TWO: " ".join(["so Option 1: bills what"] * 3)}),
        ("Agent: so\nAddress: here\nCaller: what\n" * 2, {TWO: " ".join(["so Address: here what"] * 2)}),
        ("Agent: 9:30 suits me\nCaller: 10:15 is fine", {TWO: "9:30 suits me 10:15 is fine"}),
        ("9:01 hello\n9:05 bye", {SPOKEN: "9:01 hello 9:05 bye"}),
        ("Acme, March\nAgent: hi\nCaller: bye", {HEADING: "hi bye", NO_HEADING: "Acme, March hi bye"}),
        ("Wrap code: 12\n\nAgent: hi\nCaller: bye", {HEADING: "hi bye", LABELS: "12 hi bye"}),
        ("Client: Acme\nFile: a.wav\n\nAgent: hi\nCaller: bye", {HEADING: "hi bye"}),
        ("Job Number: 12\nAgent: Ann Lee\n\nAgent: hi\nCaller: bye", {HEADING: "hi bye", NO_HEADING: "Ann Lee hi bye"}),
    ],
)
def test_what_could_be_either_is_refused_with_flags_that_settle_it(read, tmp_path, text, readings):
    with pytest.raises(InputError) as refusal:
        read(text)
    for flag, said in readings.items():
        assert flag in str(refusal.value)
        assert read(text, **FLAGS[flag]).text == said
        (tmp_path / "cuts.jsonl").unlink(missing_ok=True)


@pytest.mark.parametrize("flag", [HEADING, NO_HEADING, LABELS, TWO])
def test_a_flag_leaves_a_text_that_is_not_in_doubt_alone(read, flag):
    assert read("Date: 3 May\n\nAgent: hello\n\nCaller: hi\nso: what", **FLAGS[flag]).text == "hello hi so: what"


def test_a_label_that_is_a_role_gives_the_role(read):
    turns = read("AGENT: hi\nJo (customer): yes\nAgent: so\nAnn: bye", speakers=("Ann",)).turns
    assert [(turn.speaker, turn.role) for turn in turns] == [
        ("AGENT", "agent"),
        ("Jo (customer)", "customer"),
        ("AGENT", "agent"),
        ("Ann", None),
    ]


def test_one_rows_colon_is_speech_and_that_of_most_rows_a_question(tmp_path):
    def texts(*rows, **options):
        path = write(tmp_path / "r.csv", "id,text\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows)))
        return [session.text for session in read_references(path, **options)]

    assert texts("Breaking: it rains", "yes", "bye") == ["Breaking: it rains", "yes", "bye"]
    assert texts("Reminder: buy milk", "Subject: lunch today") == ["Reminder: buy milk", "Subject: lunch today"]
    with pytest.raises(InputError, match="--speaker_labels"):
        texts("Ann: hello", "Teller: hi", "bye")
    assert texts("Ann: hello", "Teller: hi", "bye", speaker_labels=True) == ["hello", "hi", "bye"]


def test_no_word_of_real_speech_is_taken_for_layout(corpora, tmp_path):
    calls = read_references(corpora / "earnings21/references.jsonl.gz")[:8]
    texts = [re.sub(r"(?<=[.?]) ", "\n", call.text) for call in calls] + [textwrap.fill(calls[0].text, 40)]
    for source in ("harper_valley/cuts.jsonl", "transcript_files/primock57"):
        sessions = read_references(corpora / source)
        texts += ["\n".join(turn.text.capitalize() for turn in session.turns) for session in sessions]
    for number, text in enumerate(texts):
        write(tmp_path / f"{number:03}.txt", text)
    assert [session.text.split() for session in read_references(tmp_path)] == [text.split() for text in texts]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("एजेंट:", "ग्राहक:"),
        ("พนักงาน:", "ลูกค้า:"),
        ("Jose\u0301:", "Zoe\u0308:"),
        ("\u200fAgent:", "\u202bCustomer\u202c:"),
        ("Locuteur 1\u202f:", "Locuteur 2\u202f:"),
    ],
)
def test_labels_with_marks_that_are_no_letters(read, first, second):
    session = read(f"{first} hello there\n{second} hi\n{first} bye now")
    assert [turn.text for turn in session.turns] == SAID


def test_roles_in_other_languages(read):
    assert [turn.role for turn in read("Agente: hola\nCliente: buenos días").turns] == ["agente", "cliente"]


@pytest.mark.parametrize(("hello", "yes"), [("Hallo", "Ja"), ("नमस्ते", "हाँ जी"), ("مرحبا", "نعم")])
def test_short_answers_in_other_languages_are_no_labels(read, hello, yes):
    lines = [hello, "a b c d e f", yes, "g h i j k l", yes, "m n o p q r"]
    assert read("\n".join(lines)).text.split() == " ".join(lines).split()


@pytest.mark.parametrize(
    ("first", "second", "roles"),
    [
        ("I", "R", [None, None]),
        ("Male speaker", "Female voice", [None, None]),
        ("Sam Lee", "Jo's iPhone", [None, None]),
        ("Agent/Sam", "Jo [Customer]", ["agent", "customer"]),
        ("Agent - Sam", "Member of the Public", ["agent", None]),
    ],
)
def test_whatever_takes_turns_before_a_colon_is_a_label(read, first, second, roles):
    turns = read(typed("{who}: {said}", first, second)).turns
    assert [(turn.speaker, turn.text) for turn in turns] == list(zip((first, second, first), SAID, strict=True))
    assert [turn.role for turn in turns[:2]] == roles


@pytest.mark.parametrize(
    "name",
    [
        *("The Customer", "An Nguyen", "My Tran", "Dr. J. Smith", "john", "de Vries", "07700900123", "THE WITNESS"),
        *(
            "Customer (07700 900123)",
            "Sarah | Acme",
            "You",
            "IT Support",
            "iPhone",
            "Bob's iPhone (2)",
            "(555) 123-4567",
        ),
    ],
)
def test_a_speaker_may_have_any_name(read, name):
    turns = read(f"Agent: hello\n{name}: hi\nAgent: so\n{name}: bye").turns
    assert [(turn.speaker, turn.text) for turn in turns[1::2]] == [(name, "hi"), (name, "bye")]


def test_a_name_that_is_told_is_a_label_however_it_looks(read):
    assert read("Agent: so\nThe man at the door: hi", speakers=("The man at the door",)).text == "so hi"


@pytest.mark.parametrize(
    "layout",
    [
        "{who} (2:0{at} PM): {said}",
        "[2024-03-01 10:00:0{at}] {who}: {said}",
        "[2024-03-01T10:00:0{at}Z] {who}: {said}",
        "2024-03-01 10:00:0{at} {who}: {said}",
        "01/03/2024 10:00:0{at} {who}: {said}",
        "{who} 10:0{at} AM\n{said}",
        "[{at}] {who}: {said}",
        "• {who}: {said}",
    ],
)
def test_what_surrounds_a_label_is_not_speech(read, layout):
    turns = read(typed(layout)).turns
    assert [(turn.speaker, turn.text) for turn in turns] == list(zip(("Ann Lee", "Bob", "Ann Lee"), SAID, strict=True))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[Speaker:0] hello\n[Speaker:1] hi", "hello hi"),
        ("Sync\n\nSUMMARY KEYWORDS\nbills\n\nSPEAKERS\nAnn, Bob\n\nAnn  00:03\nhello\n\nBob  00:07\nhi", "hello hi"),
        ("Agent: hello\nCaller: hi\nAgent; bye", "hello hi bye"),
        (
            "Call ID: 7\nAgent: Sam Lee\nQueue: a\nWrap: b\n\nAgent: hello\nCaller: hi\n[00:00:09] [End of audio]",
            "hello hi",
        ),
        ("Call transcript\nAgent: hello there\nCustomer: hi", "hello there hi"),
        ("Date: 3 May\n\nAgent: Acme Bank\n\nCustomer: hi", "Acme Bank hi"),
        ("Agent: Acme Bank\n---\nCustomer: hi", "Acme Bank hi"),
    ],
)
def test_headings_and_slips_of_a_typist(read, text, said):
    assert read(text).text == said


def test_columns_of_times_without_a_header_are_refused(read):
    with pytest.raises(InputError, match="has columns"):
        read(typed("{who}\tx\t00:00:0{at}.000\t{at}.0\t{said}"))


@pytest.mark.parametrize("said", ["Monday 09:00", "00:30 tonight", "10:30:00", "Agent - please"])
def test_a_short_answer_among_plain_rows_is_speech(tmp_path, said):
    path = write(tmp_path / "r.csv", f"id,text\na,{said}\nb,yes\nc,[00:01] no\nd,bye\n")
    assert [session.text for session in read_references(path)] == [said, "yes", "no", "bye"]

"""One dialogue in each format that people and tools write."""

import datetime
import gzip
import html
import json
import zipfile

import openpyxl
import pytest
from praatio import textgrid

from tests.corpus.builders import write
from tests.corpus.reading import read_hypotheses, read_references
from werflow.core.errors import InputError
from werflow.core.session import Word

TURNS = [(0.5, 2, "Agent", "Good morning, café & bar."), (2.5, 3, "Jo", "12"), (3.5, 61, "Agent", 'Say "yes" now')]
SRT = """1
00:00:00,500 --> 00:00:02,000
Agent: <i>Good morning,</i>
café &amp; bar.

2
00:00:02,500 --> 00:00:03,000 X1:10 X2:20
{\\an8}Jo: 12

3
00:00:03,500 --> 00:01:01,000
- Agent: Say "yes" now
"""
VTT = """WEBVTT - a call
Kind: captions

NOTE checked
by Sam

STYLE
::cue { color: red }

4f2a/12-0
00:00.500 --> 00:02.000 align:start position:0%
<v.loud Agent>Good <c.x>morning,</c>
café &amp; bar.</v>

00:00:02.500 --> 00:00:03.000
<v Jo>12

last
00:03.500 --> 01:01.000
<v Agent>Say <00:04.000>"yes" now
"""
STM = """;; LABEL "male" "Male" ""
call 1 Agent 3.5 61 <male> Say "yes" now
call 1 Agent 0.5 2.0 <o,f0> Good morning, café & bar.;tag
call 1 Jo 2.5 3 12
"""
NLP = """token|speaker|ts|endTs|punctuation|case|tags
Good|Agent|0.5|0.8||UC|[]
morning|Agent|0.8|1|,|LC|[]
café|Agent|1|1.2||LC|[]
&|Agent||||LC|[]
bar|Agent|1.5|2|.|LC|[]
12|Jo|2.5|3||CA|['0:CARDINAL']
Say|Agent|3.5|4||UC|[]
"yes"|Agent|4|4.5||LC|[]
now|Agent|4.5|61||LC|[]
"""
SEGLST = json.dumps(
    [
        {"session_id": "call", "start_time": str(a), "end_time": b, "speaker": who, "words": said}
        for a, b, who, said in TURNS
    ],
    indent=1,
)
CSV = 'Start,End,Speaker,Text\n0.5,2,Agent,"Good morning, café & bar."\n2.5,3,Jo,12\n3.5,1:01,Agent,"Say ""yes"" now"\n'
TEXTS = {".srt": SRT, ".vtt": VTT, ".stm": STM, ".nlp": NLP, ".seglst.json": SEGLST, ".csv": CSV}
SAVED = {
    "as it is": lambda text: text,
    "by Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "without a last newline": str.rstrip,
    "with blank lines round it": lambda text: f"\n{text}\n\n",
    "with trailing spaces": lambda text: text.replace("\n", " \n"),
}


def turns(path):
    (session,) = read_references(path)
    (transcript,) = read_hypotheses(path, [session]).values()
    found = [(turn.start, turn.end, turn.speaker, turn.text) for turn in session.turns]
    assert found == [(s.start, s.end, s.speaker, s.text) for s in transcript.segments]
    assert session.text == transcript.text == " ".join(turn.text for turn in session.turns)
    assert session.id == "call"
    return found


def grid(path, tiers=None, form="long_textgrid"):
    whole = textgrid.Textgrid()
    tiers = tiers or {who: [(a, b, said) for a, b, own, said in TURNS if own == who] for who in ("Agent", "Jo")}
    for name, intervals in tiers.items():
        whole.addTier(textgrid.IntervalTier(name, intervals, 0, 61))
    whole.addTier(textgrid.PointTier("beeps", [(1, "beep")], 0, 61))
    whole.save(str(path), form, includeBlankSpaces=True)
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("suffix", TEXTS)
def test_each_format_keeps_times_and_speakers_however_it_is_saved(tmp_path, suffix, saved):
    assert turns(write(tmp_path / f"call{suffix}", SAVED[saved](TEXTS[suffix]))) == TURNS


@pytest.mark.parametrize("suffix", TEXTS)
def test_a_format_is_told_by_its_content(tmp_path, suffix):
    assert turns(write(tmp_path / "call.txt.gz", gzip.compress(TEXTS[suffix].encode()))) == TURNS
    assert turns(write(tmp_path / "calls/call.txt", TEXTS[suffix]).parent) == TURNS


@pytest.mark.parametrize("text", [SRT.replace("\n\n", "\n"), SRT.replace("\n", "\n\n"), SRT.replace(",5", ".5")])
def test_subtitles_with_loose_spacing(tmp_path, text):
    assert turns(write(tmp_path / "call.srt", text)) == TURNS


def test_a_speaker_holds_until_the_next_label(tmp_path):
    cues = ["[SPEAKER_00]: one", "two", "[SPEAKER_01]: three\n[SPEAKER_00]: four"]
    path = write(
        tmp_path / "call.srt", "".join(f"{n}\n0:00:0{n},0 --> 0:00:0{n},5\n{c}\n\n" for n, c in enumerate(cues, 1))
    )
    assert [(who[-1], said) for *_, who, said in turns(path)] == [
        ("0", "one"),
        ("0", "two"),
        ("1", "three"),
        ("0", "four"),
    ]


def test_rolling_captions_count_each_line_once(tmp_path):
    cues = [" \none<00:00.500><c> two</c>", "one two\n ", "one two\nthree<00:02.500><c> four</c>"]
    text = "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n}.900\n{cue}\n\n" for n, cue in enumerate(cues))
    assert read_references(write(tmp_path / "call.vtt", text))[0].text == "one two three four"


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_textgrids(tmp_path, form, encoding):
    path = grid(tmp_path / "call.TextGrid", form=form)
    text = path.read_text("utf-8")
    assert turns(write(path, text.rstrip().replace("\n", "\r\n").encode(encoding))) == TURNS
    with pytest.raises(InputError, match="cut off"):
        read_references(write(path, text[: text.index("12")].rpartition("\n")[0].encode(encoding)))


def test_an_aligners_textgrid_gives_words_and_not_phones(tmp_path):
    tiers = {"Ann - words": [(0, 1, "hi"), (1, 1.5, "sp"), (1.5, 2, "there")], "Ann - phones": [(0, 1, "HH")]}
    ((turn,),) = [session.turns for session in read_references(grid(tmp_path / "call.TextGrid", tiers))]
    assert (turn.speaker, turn.words) == ("Ann", (Word("hi", 0, 1), Word("there", 1.5, 2)))


def test_two_tiers_of_the_same_speech_are_refused(tmp_path):
    with pytest.raises(InputError, match="count twice"):
        read_references(grid(tmp_path / "call.TextGrid", {"German": [(0, 1, "ja")], "English": [(0, 1, "yes")]}))


def test_a_spreadsheet_with_a_title_numbers_and_cells_of_time(tmp_path):
    rows = [
        (0.5, 2.0, "Agent", TURNS[0][3]),
        (2.5, 3, "Jo", 12),
        (),
        (3.5, datetime.time(0, 1, 1), "Agent", TURNS[2][3]),
    ]
    sheet = [("Call of 3 May",), (), ("Start", "End", "Speaker", "Transcript"), *rows]
    assert turns(workbook(tmp_path / "call.xlsx", About=[("Made by", "Sam")], Turns=sheet)) == TURNS


def test_a_spreadsheet_never_loses_text_in_silence(tmp_path):
    with pytest.raises(InputError, match=r"line 2.*a formula"):
        read_references(workbook(tmp_path / "r.xlsx", Calls=[("id", "text"), (7, "#NAME?")]))
    with pytest.raises(InputError, match=r"more than one sheet.*'May', 'June'"):
        read_references(workbook(tmp_path / "r.xlsx", May=[("id", "text"), (1, "a")], June=[("id", "text"), (2, "b")]))


def test_a_table_with_only_starts_and_roles(tmp_path):
    path = write(tmp_path / "call.csv", "Timestamp,Speaker,Role,Text\n0:01,Sam,agent,hi\n0:04,Jo,caller,yes\n")
    first, second = read_references(path)[0].turns
    assert (first.start, first.end, first.speaker, first.role, second.role) == (1, 4, "Sam", "agent", "caller")


def test_a_table_with_remarks_and_a_speaker_in_two_spellings(tmp_path):
    text = CSV.replace("\n", ",Remarks\n").replace("1:01,Agent", "1:01,AGENT")
    assert turns(write(tmp_path / "call.csv", text)) == TURNS


def test_whispers_tsv_counts_in_milliseconds(tmp_path):
    path = write(tmp_path / "call.tsv", "start\tend\ttext\n0\t1500\thi there\n200000\t202000\tbye\n")
    assert turns(path) == [(0, 1.5, None, "hi there"), (200, 202, None, "bye")]


def test_nists_marks_stay_for_the_normaliser(tmp_path):
    lines = ["<O,WA> { um / @ } (uh) a\\;s", "IGNORE_TIME_SEGMENT_IN_SCORING", "<unk> can-"]
    stm = write(tmp_path / "r.stm", "".join(f"call a ann {n} {n + 1} {line}\n" for n, line in enumerate(lines)))
    assert read_references(stm)[0].text == "{ um / @ } (uh) a;s IGNORE_TIME_SEGMENT_IN_SCORING <unk> can-"
    assert read_references(write(tmp_path / "r.trn", "{ ok / okay } (a)\n"))[0].text == "{ ok / okay }"
    words = ["0 1 so;tag", "* * <ALT_BEGIN>", "1 1 it", "* * <ALT>", "1 1 @", "* * <ALT_END>", "2 1 is;"]
    ctm = write(tmp_path / "h.ctm", "".join(f"call A {word}\n" for word in words))
    assert read_hypotheses(ctm)["call"].text == "so { it / @ } is;"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("call.srt", SRT.replace("02,500 -->", "02,5oo -->"), "line 7.*not a cue's times"),
        ("call.srt", SRT.replace("02,500 -->", "02,500 ->"), "line 7.*not a cue's times"),
        ("call.srt", SRT[: SRT.index("00:00:03,5")], "line 10.*cut off"),
        ("call.srt", SRT.replace("00:01:01", "00:00:01"), "before the start"),
        ("call.srt", "hello there", "has no times"),
        ("call.vtt", VTT.replace("00:03.500 --> 01:01.000", "00:03.500 -->"), "not a cue's times"),
        ("call.stm", STM + "call 1 Jo 62", "line 5.*is not STM"),
        ("call.stm", STM + "call 1 62 63 no speaker", "'no' is not a time"),
        ("call.nlp", NLP + "cut|Ag", "line 11.*2 fields"),
        ("call.nlp", NLP.partition("\n")[2], "not the header"),
        ("call.json", SEGLST.replace('"12"', "null"), "item 2.*text: is missing"),
        ("call.ctm", "call A * * <ALT_BEGIN>\ncall A 0 1 it", "cut off"),
        ("call.TextGrid", "hello", "no TextGrid"),
        ("call.docx", "PK", "no Word document"),
        ("call.txt", "<!DOCTYPE html><p>Access denied", "Save it as .docx or .txt"),
        ("call.csv", "clip,start,end,text\na,0,1,hi\nb,0,1,yes\n", "a column for the id"),
        ("call.csv", "start,end,text\n0,1,hi\n,,yes\n", "line 3.*other rows"),
    ],
)
def test_a_damaged_file_names_its_cause(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read_references(write(tmp_path / name, text))


@pytest.mark.parametrize(
    ("reference", "hypothesis", "count"),
    [
        ("sctk/csrnab.ref", "sctk/csrnab.hyp", 51),
        ("sctk/demo.ref.txt", "sctk/demo.hyp.txt", 2),
        ("sctk/lvc_refe.stm", "sctk/lvc_hyp.ctm", 4),
        ("meeteval/ref.stm", "meeteval/hyp.seglst.json", 2),
        ("meeteval/ref.seglst.json", "meeteval/hyp.stm", 2),
        ("primock57", "primock57", 2),
        ("../earnings21_nlp/reference", "../earnings21_nlp/amazon", 3),
    ],
)
def test_other_tools_files_pair_up(corpora, reference, hypothesis, count):
    sessions = read_references(corpora / "transcript_files" / reference)
    assert len(sessions) == count
    assert set(read_hypotheses(corpora / "transcript_files" / hypothesis, sessions)) == {s.id for s in sessions}


def test_a_number_that_ends_a_cue_is_not_the_name_of_the_next(tmp_path):
    cues = ["my code is\n12", "3456", "thanks"]
    text = "WEBVTT\n" + "".join(f"\n00:0{at}.000 --> 00:0{at}.900\n{said}\n" for at, said in enumerate(cues))
    assert read_references(write(tmp_path / "call.vtt", text))[0].text == "my code is 12 3456 thanks"


@pytest.mark.parametrize(
    "rows",
    [
        "id,start,end,text\n0,1,2,hello\n1,61,62,bye\n",
        "speaker,start_ms,end_ms,text\nA,1000,2000,hello\nB,61000,62000,bye\n",
        'start,end,text\n"00:00:01,000","00:00:02,000",hello\n"00:01:01,000","00:01:02,000",bye\n',
        "start,end,text\n00:00:01:00,00:00:02:00,hello\n00:01:01:00,00:01:02:00,bye\n",
    ],
)
def test_a_folder_of_tables_of_turns(tmp_path, rows):
    for name in "ab":
        write(tmp_path / f"{name}.csv", rows)
    found = {s.id: [(turn.start, turn.end, turn.text) for turn in s.turns] for s in read_references(tmp_path)}
    assert found == {name: [(1, 2, "hello"), (61, 62, "bye")] for name in "ab"}


@pytest.mark.parametrize(
    "body",
    [
        r"Time\cell Speaker\cell Text\cell\row 00:00:01\cell Ann\cell see acme.com\cell\row "
        r"00:00:03\cell Bob\cell fifty\cell\row 00:00:05\cell Ann\cell bye\cell\row",
        r"1\cell Ann\cell see acme.com\cell\row 2\cell Bob\cell fifty\cell\row 3\cell Ann\cell bye\cell\row",
        r'Ann: see {\field{\*\fldinst{HYPERLINK "http://acme.com/"}}{\fldrslt{acme.com}}}\par '
        r"Bob: {\f0\deleted\revauthdel1 fifteen}{\revised fifty}\par Ann: bye",
    ],
)
def test_rtf_is_read_as_it_is_shown(tmp_path, body):
    (session,) = read_references(write(tmp_path / "call.rtf", rf"{{\rtf1\ansi {body}}}" + "\r\n\0"))
    assert [(t.speaker, t.text) for t in session.turns] == [("Ann", "see acme.com"), ("Bob", "fifty"), ("Ann", "bye")]


def test_rtf_with_an_emoji_or_without_its_end(tmp_path):
    text = r"{\rtf1\ansi\uc0 hi \u55357 \u56832 }"
    assert read_references(write(tmp_path / "call.rtf", text))[0].text == "hi 😀"
    with pytest.raises(InputError, match="cut off"):
        read_references(write(tmp_path / "call.rtf", text[:-1]))


def subtitles(path, *cues):
    return write(path, "".join(f"{n}\n0:00:0{n},000 --> 0:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1)))


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["a", "a\nb", "b\nc", "c\nc", "c\nd"], "a b c c d"),
        (["a\nb", "a\nb\nc", "b\nc\nd"], "a b c d"),
        (["no", "no", "no"], "no no no"),
        (["a\na", "a\na", "a\na", "a\na"], "a a a a a a a a"),
        (["it is\nno", "no\nI see", "so\nwhat", "bye\nnow"], "it is no no I see so what bye now"),
    ],
)
def test_captions_roll_only_if_that_is_their_habit(tmp_path, cues, said):
    assert read_references(subtitles(tmp_path / "call.srt", *cues))[0].text == said


def word_document(path, body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", f'<document xmlns="{namespace}"><body>{body}</body></document>')
    return path


def test_a_word_document_is_read_as_it_is_shown(tmp_path):
    changed = "<del><r><delText>fifteen</delText></r></del><ins><r><t>fifty</t></r></ins>"
    body = f"<p><pPr><tabs><tab/></tabs></pPr><r><t>Agent:</t><tab/><t>it is </t></r>{changed}</p>"
    body += "<p><r><t>Caller: a top</t><noBreakHyphen/><t>up</t><br/><t>please</t></r></p>"
    assert [turn[2:] for turn in turns(word_document(tmp_path / "call.docx", body))] == [
        ("Agent", "it is fifty"),
        ("Caller", "a top-up please"),
    ]


def test_a_table_in_a_word_document(tmp_path):
    rows = [("Start", "End", "Speaker", "Text"), *TURNS]
    cells = ("".join(f"<tc><p><r><t>{html.escape(str(cell))}</t></r></p></tc>" for cell in row) for row in rows)
    body = f"<p><r><t>Call of 3 May</t></r></p><tbl>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbl><p/>"
    assert turns(word_document(tmp_path / "call.docx", body)) == TURNS


def elan(path, child):
    value = "<ANNOTATION_VALUE>{}</ANNOTATION_VALUE>".format
    edges = 'TIME_SLOT_REF1="s" TIME_SLOT_REF2="e"'
    timed = f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="a" {edges}>{value("ja")}</ALIGNABLE_ANNOTATION>'
    linked = f'<REF_ANNOTATION ANNOTATION_ID="b" ANNOTATION_REF="a">{value("yes")}</REF_ANNOTATION>'
    slots = '<TIME_SLOT TIME_SLOT_ID="s" TIME_VALUE="500"/><TIME_SLOT TIME_SLOT_ID="e" TIME_VALUE="2000"/>'
    tiers = f'<TIER TIER_ID="Ann"><ANNOTATION>{timed}</ANNOTATION></TIER>'
    tiers += f'<TIER TIER_ID="{child}" PARENT_REF="Ann" PARTICIPANT="Ann"><ANNOTATION>{linked}</ANNOTATION></TIER>'
    return write(path, f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{tiers}</ANNOTATION_DOCUMENT>")


def test_elans_dependent_tiers_are_not_counted_twice(tmp_path):
    assert turns(elan(tmp_path / "call.eaf", "Ann translation")) == [(0.5, 2, "Ann", "ja")]
    with pytest.raises(InputError, match=r"count twice.*--speakers"):
        read_references(path := elan(tmp_path / "call.eaf", "tx@Ann"))
    assert [(t.start, t.speaker, t.text) for t in read_references(path, speakers=("tx@Ann",))[0].turns] == [
        (0.5, "Ann", "yes")
    ]


def test_label_studios_regions_are_turns_and_its_second_opinions_are_refused(tmp_path):
    def region(start, end, who, said):
        common = {"id": str(start), "to_name": "clip", "from_name": "x"}
        yield common | {"type": "labels", "value": {"start": start, "end": end, "labels": [who]}}
        yield common | {"type": "textarea", "value": {"start": start, "end": end, "text": [said]}}

    done = {"result": [part for turn in reversed(TURNS) for part in region(*turn)]}
    task = {
        "id": 7,
        "data": {"clip": "/data/upload/3/0a1b2c3d-call.wav"},
        "annotations": [{"was_cancelled": True}, done],
    }
    assert turns(write(tmp_path / "export.json", json.dumps([task]))) == TURNS
    for annotations, cause in (([done, done], "has 2 annotations"), ([], "has no transcript")):
        with pytest.raises(InputError, match=cause):
            read_references(write(tmp_path / "export.json", json.dumps([task | {"annotations": annotations}])))

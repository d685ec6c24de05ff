import pytest

from tests.corpus.reading import read_hypotheses, read_references
from tests.text.counting import errors, steps
from werflow.core.session import Session, Turn
from werflow.text.marks import UNKNOWN_WORDS
from werflow.text.verbatim import VerbatimNormalizer

UNKNOWN = "[REDACTED] [inaudible] <unk> <UNIN/> (unintelligible) (()) XXXX xxx-xx-xxxx ### **** [CARD_NUMBER]".split()  # noqa: SIM905
UNKNOWN += ["[PIN]", "<PERSON>", "[CREDIT_CARD_1]", "XX.XX", "███", "REDACTED"]


def let_through(*arguments):
    return sum(len(step.written.split()) for step in steps(*arguments) if step.kind == "let_through")


@pytest.mark.parametrize("mark", [*UNKNOWN, "[inaudible, 00:01:23]", "IGNORE_TIME_SEGMENT_IN_SCORING"])
def test_an_unknown_span_matches_any_speech_or_none(mark):
    reference = f"my number is {mark} thank you"
    assert errors(reference, "My number is 555 0199, thank you.") == errors(reference, "my number is thank you") == 0
    assert let_through(reference, "My number is 555 0199, thank you.") == 7
    assert errors(reference, "my lumber is five five thank") == 2


@pytest.mark.parametrize("mark", ["[noise]", "<laugh>", "(coughs)", "{breath}", "[phone]", "[Unknown Speaker]"])
def test_a_sound_matches_no_speech(mark):
    assert errors(f"to {mark} it", "to close it") == 1


@pytest.mark.parametrize("mark", ["<unk>", "[inaudible]", "XXXX", "(close)", "IGNORE_TIME_SEGMENT_IN_SCORING"])
def test_a_hypothesis_cannot_excuse_itself(mark):
    assert errors("to open it", f"to {mark} it") >= 1


@pytest.mark.parametrize(("after", "loop", "said"), [("", "two ", 0), ("1111 1111", "1", 8), ("0000", "0", 4)])
def test_an_unknown_span_hides_no_loop(after, loop, said):
    assert errors(f"it is [REDACTED] {after} thanks", f"it is {loop * 1000} thanks") == 1000 - UNKNOWN_WORDS - said


def test_words_between_long_unknown_spans_are_found():
    talk = "so the rate on the loan is the same as the one in the spring " * 40
    texts = [
        "it is the rate of the loan",
        "[inaudible]",
        "and the fee is on the bill",
        "[inaudible]",
        "that is the end",
    ]
    turns = tuple(Turn(100 * number, 100 * number + 100, text) for number, text in enumerate(texts))
    session = Session("a", " ".join(texts), turns=turns)
    assert errors(session, session.text.replace("[inaudible]", talk).replace("fee", "tea")) == 1


def test_broken_off_words_hide_no_loop():
    assert errors("so i want it", "so I- I- I want it") == 0
    assert errors("so i want it", f"so {'I- ' * 300}I want it") == 300


@pytest.mark.parametrize(
    ("text", "seconds", "expected"),
    [("[inaudible]", 1, 6), ("[inaudible]", 100, 600), ("so <unk>", 2, 12), ("so <unk>", 100, UNKNOWN_WORDS)],
)
def test_a_turns_time_bounds_its_unknown_span(text, seconds, expected):
    turns = Turn(0, 2, "good morning"), Turn(2, 2 + seconds, text), Turn(200, 202, "thank you")
    session = Session("a", " ".join(turn.text for turn in turns), turns=turns)
    hypothesis = f"good morning {'so' * text.startswith('so')} {'la ' * 700} thank you"
    assert (let_through(session, hypothesis), errors(session, hypothesis)) == (expected, 700 - expected)


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("a { red / light blue / @ } car", "a light blue car", 0),
        ("a { red / light blue / @ } car", "a red light blue car", 1),
        ("a { red / { big / small } blue } car", "a small blue car", 0),
        ("pay { $5 / nothing } now", "pay five dollar now", 0),
        ("it was there", "{ at / it } was there", 0),
        ("it is (maybe) five", "it is five", 0),
        ("it is (maybe) five", "it is maybe five", 0),
        ("it is (maybe) five", "it is surely five", 1),
        ("the th- transac- transaction", "the transaction transaction", 0),
        ("the transac- transaction", "the big transaction", 1),
        ("to can- cancel", "to can can cancel", 1),
        ("card ****-****-1234", "card 1234", 0),
        ("more { -a / @ } and", "more a and", 0),
    ],
)
def test_alternatives_optional_and_broken_off_words(reference, hypothesis, expected):
    assert errors(reference, hypothesis) == expected


def test_nists_marks_are_speech_to_no_normalizer(normalizer):
    reference = "{ red / blue } car IGNORE_TIME_SEGMENT_IN_SCORING stops { now / @ } here"
    assert errors(reference, "blue car of mine stops there", normalizer=normalizer) == 1
    assert normalizer.reading(reference, "reference").words == ["red", "car", "stops", "here"]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "sclite"), [("demo.ref.txt", "demo.hyp.txt", 8), ("csrnab.ref", "csrnab.hyp", 169)]
)
def test_sctks_pairs_have_sclites_errors_but_for_formatting(corpora, reference, hypothesis, sclite):
    folder = corpora / "transcript_files" / "sctk"
    sessions = read_references(folder / reference)
    transcripts = read_hypotheses(folder / hypothesis, sessions)
    found = [step for session in sessions for step in steps(session, transcripts[session.id].text)]
    assert sum(step.reason != "a listed alternative" for step in found) == pytest.approx(sclite, rel=0.01)
    # sclite folds case, and does nothing else.
    pairs = [(session.text.lower(), transcripts[session.id].text.lower()) for session in sessions]
    assert sum(errors(*pair, normalizer=VerbatimNormalizer()) for pair in pairs) == sclite

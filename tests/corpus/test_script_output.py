"""Files as people's own scripts write them."""

import pytest

import werflow
from tests.corpus.builders import write

SAID = ["hello there", "good day", "bye now"]
WRITTEN = ["hello there", "good way", "bye now"]


def counts(references, hypotheses, **options):
    (cell,) = werflow.score(references, hypotheses, **options).cells
    return cell.errors, cell.ref_words, cell.sessions


@pytest.mark.parametrize("form", ["a{}|{}", "a{}.wav: {}", "utt_{}: {}", "a{}.wav,{}", "a{} | {}"])
def test_a_sign_after_the_id(tmp_path, form):
    said, written = ([form.format(*each) for each in enumerate(texts)] for texts in (SAID, WRITTEN))
    files = write(tmp_path / "r.txt", "\n".join(said)), write(tmp_path / "h.txt", "\n".join(reversed(written)))
    assert counts(*files) == (1, 6, 3)


def test_further_columns_after_the_id_are_refused(tmp_path):
    file = write(tmp_path / "r.txt", "a1|Hello.|hello\na2|Bye.|bye\n")
    with pytest.raises(werflow.InputError, match="If these are columns"):
        counts(file, file)


def test_the_numbers_of_a_list_are_not_speech(tmp_path):
    said = write(tmp_path / "r.txt", "".join(f"{number}. {text}\n" for number, text in enumerate(SAID, 1)))
    assert counts(said, write(tmp_path / "h.txt", "\n".join(WRITTEN))) == (1, 6, 3)


def test_rows_that_hold_both_sides_need_no_id(tmp_path):
    rows = ["Reference,Hypothesis", *map(",".join, zip(SAID, WRITTEN, strict=True))]
    file = write(tmp_path / "both.csv", "\n".join(rows))
    assert counts(file, file) == (1, 6, 3)


def test_a_transcript_beside_the_ground_truth_is_not_taken_for_the_reference(tmp_path):
    file = write(tmp_path / "both.csv", "id,ground_truth,transcript\n1,hello there,hello\n2,good day,good way\n")
    with pytest.raises(werflow.InputError, match=r"'ground_truth'.*--transcript_key"):
        counts(file, file)
    assert counts(file, file, transcript_key="ground_truth") == (2, 4, 2)


def test_a_row_that_reports_an_error_is_not_silence(tmp_path):
    rows = '{"id": "a", "text": "hi", "error": null}\n{"id": "b", "text": "", "error": "HTTP 429"}\n'
    with pytest.raises(werflow.InputError, match="the job failed: 'HTTP 429'"):
        counts({"a": "hi", "b": "bye"}, write(tmp_path / "h.jsonl", rows))


def test_a_call_named_like_a_licence_is_scored(tmp_path):
    for name in ("a", "license_renewal", "notes-17", "LICENSE", "README"):
        write(tmp_path / f"r/{name}.txt", "good day")
    assert counts(tmp_path / "r", tmp_path / "r") == (0, 6, 3)


def test_results_never_become_transcripts(tmp_path):
    said = write(tmp_path / "r/a.txt", "good day").parent
    with pytest.raises(werflow.InputError, match="is an input"):
        counts(said, "good way", out=said)
    counts(said, "good way", out=said / "results")
    with pytest.raises(werflow.InputError, match="no session has the field"):
        counts(said, "good way", out=said / "results", group_by="typo")
    assert counts(said, "good way") == (1, 2, 1)


def test_a_number_in_a_chinese_line_does_not_make_it_an_id(tmp_path):
    said = write(tmp_path / "r.txt", "我有3个苹果 好的\n他有5个橘子 对\n")
    assert counts(said, write(tmp_path / "h.txt", "我有3个苹果 好\n他有5个橘子 对\n")) == (1, 15, 2)


def test_a_printed_reply_is_not_speech(tmp_path):
    with pytest.raises(werflow.InputError, match="whole reply"):
        counts("hello there", write(tmp_path / "h.txt", str({"text": " hello there", "chunks": []})))


def test_nemos_lang_is_the_language(tmp_path):
    rows = "id,text,pred_text,lang\na,veinte euros,20 €,es\nb,twenty dollars,$20,multi\n"
    file = write(tmp_path / "both.csv", rows)
    assert counts(file, file) == (0, 4, 2)

"""The shared files, each beside the words that were said."""

import json

import pytest

import werflow
from tests.corpus.reading import read_references

SETTLED_BY = {
    "colons_in_a_monologue": ("--no_speaker_labels", {"speaker_labels": False}),
    "colons_within_a_turn": ("--speakers Agent,Customer", {"speakers": "Agent,Customer"}),
    "first_turn_under_a_title": ("--no_heading", {"heading": False}),
    "two_reference_columns": ("--transcript_key", {"transcript_key": "ground_truth"}),
}
TO_BE_SAVED_AGAIN = {
    "chat_cha": "Save its turns",
    "transcriber_trs": "Save its turns",
    "elan_tab_export": "header line",
}


@pytest.fixture
def files(shared):
    return shared / "cases/files"


def outcome(folder, **options):
    (file,) = folder.glob("file.*")
    try:
        return werflow.score(file, folder / "said.txt", **options).cells[0].errors
    except werflow.InputError as error:
        return str(error)


def test_each_ordinary_file_gives_what_was_said(files):
    folders = sorted((files / "read").iterdir())
    assert len(folders) >= 16
    assert {folder.name: outcome(folder) for folder in folders} == {folder.name: 0 for folder in folders}
    for folder in folders:
        (cell,) = werflow.score(folder / "said.txt", next(folder.glob("file.*"))).cells
        assert cell.errors == 0 or folder.name == "overlap_brackets", folder.name  # Only a reference has such marks.


def test_each_other_file_is_read_or_refused_with_its_remedy(files):
    for folder in sorted((files / "read_or_refuse").iterdir()):
        if folder.name in SETTLED_BY:
            flag, options = SETTLED_BY[folder.name]
            assert flag in outcome(folder) and outcome(folder, **options) == 0
        elif folder.name in TO_BE_SAVED_AGAIN:
            assert TO_BE_SAVED_AGAIN[folder.name] in outcome(folder)
        else:
            assert outcome(folder) == 0, folder.name


def test_elans_export_is_read_once_it_has_a_header(files, tmp_path):
    folder = files / "read_or_refuse/elan_tab_export"
    (tmp_path / "file.txt").write_text("speaker\t\t\tstart\t\tend\ttext\n" + (folder / "file.txt").read_text())
    assert werflow.score(tmp_path / "file.txt", folder / "said.txt").cells[0].errors == 0


def test_a_formatted_number_lasts_as_long_as_its_spoken_words(files):
    folder = files / "read/azure_times"
    (session,) = read_references(folder / "file.json")
    assert [{"start": turn.start, "end": turn.end} for turn in session.turns] == json.loads(
        (folder / "turns.json").read_text()
    )
    assert (session.turns[0].words[-1].text, session.turns[0].words[-1].start) == ("8146", 2.5)


def test_icefalls_file_holds_both_sides(files):
    file = files / "icefall/recogs-test.txt"
    (cell,) = werflow.score(file, file).cells
    assert (cell.errors, cell.ref_words, cell.sessions) == (1, 24, 4)

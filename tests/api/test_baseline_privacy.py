"""A baseline file is committed, so nothing in it may confirm a guess at one reference, term or answer."""

import json
import re
import shutil
from pathlib import Path

import pytest

import werflow
from werflow.api.comparing import save_baseline
from werflow.cli.main import main
from werflow.report.gate.baseline import Baseline

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAID = {"a": "my pin is 4821", "b": "good morning", "c": "thank you for calling"}


def digests(path):
    return set(re.findall(r'"([0-9a-f]{8,})"', path.read_text()))


@pytest.fixture
def scored(tmp_path):
    def score(said=SAID, terms="pin", spellings="Smith = Smyth"):
        for text in (terms, spellings):
            (tmp_path / text).write_text(text)
        return werflow.score(said, said, terms=tmp_path / terms, spellings=tmp_path / spellings)

    return score


def test_every_digest_depends_on_every_reference(tmp_path, scored, monkeypatch):
    monkeypatch.setattr("os.urandom", bytes)
    save_baseline(scored(), one := tmp_path / "one.json")
    save_baseline(scored(SAID | {"b": "good evening"}), other := tmp_path / "other.json")
    assert digests(one) & digests(other) <= {"00" * 16}


def test_no_two_files_share_a_digest(tmp_path):
    for name in ("one", "other"):
        save_baseline(FIXTURES / "format_1/results/stored", tmp_path / name)
    assert digests(tmp_path / "one") and not digests(tmp_path / "one") & digests(tmp_path / "other")


def test_what_differs_is_still_refused(tmp_path, scored):
    save_baseline(scored(), file := tmp_path / "baseline.json")
    assert werflow.compare(file, scored(dict(reversed(SAID.items()))), measures="term")
    others = {
        "references differ in their text": scored(SAID | {"a": "my pin is 4822"}),
        "references differ in their": scored(SAID | {"a": SAID["b"], "b": SAID["a"]}),
        "only OLD has 'c'": scored({"a": SAID["a"], "b": SAID["b"]}),
        "differ in 'terms'": scored(terms="morning"),
        "differ in 'spellings'": scored(spellings="Jon = John"),
    }
    for reason, new in others.items():
        with pytest.raises(werflow.InputError, match=reason):
            werflow.compare(file, new, measures="term")


def test_the_same_answers_of_a_server_are_still_no_comparison(tmp_path):
    folder = shutil.copytree(FIXTURES / "format_1/results/stored", tmp_path / "old")
    summary = json.loads((folder / "summary.json").read_text())
    summary["cells"] = [cell | {"answers": "ab" * 32} for cell in summary["cells"]]
    (folder / "summary.json").write_text(json.dumps(summary))
    save_baseline(folder, file := tmp_path / "baseline.json")
    assert "ab" * 32 not in digests(file)
    with pytest.raises(werflow.InputError, match="same cached answers"):
        werflow.compare(file, folder, cells=[("whisper_tiny.manual",) * 2])


@pytest.mark.parametrize("name", ["calls.csv", "sides.stm"])
def test_a_released_file_is_sealed_in_place_and_gates_as_before(tmp_path, name):
    references, worse = FIXTURES / "version_0_2" / name, tmp_path / name
    released = references.with_suffix(".json")
    file = shutil.copyfile(released, tmp_path / "baseline.json")
    worse.write_text(references.read_text().replace("good", "wood").replace("card", "cart"))
    for _ in range(2):
        assert main(["compare", str(file), "--save_baseline", str(file)]) == 0
    assert not digests(file) & digests(released) and Baseline.read(file).format == 2
    for new in (werflow.score(references, references), werflow.score(references, worse)):
        assert werflow.compare(file, new) == werflow.compare(released, new)


def test_counts_that_the_new_normaliser_could_change_are_not_compared(tmp_path):
    references = FIXTURES / "version_0_2/brackets.csv"
    save_baseline(references.with_suffix(".json"), file := tmp_path / "baseline.json")
    with pytest.raises(werflow.InputError, match="other words for"):
        werflow.compare(file, werflow.score(references, references))

"""Baseline files of 0.2.0 still gate, although its sessions had other ids and its normaliser another version."""

from pathlib import Path

import pytest

import werflow

STORED = Path(__file__).parents[1] / "fixtures/version_0_2"


@pytest.mark.parametrize("name", ["calls.csv", "sides.stm"])
def test_an_unchanged_system_passes_and_a_worse_one_fails(tmp_path, name):
    references, worse = STORED / name, tmp_path / name
    baseline = references.with_suffix(".json")
    worse.write_text(references.read_text().replace("good", "wood").replace("card", "cart"))
    assert werflow.compare(baseline, werflow.score(references, references))
    assert not werflow.compare(baseline, werflow.score(references, worse))


def test_other_references_are_not_taken_for_renamed_ones(tmp_path):
    (other := tmp_path / "calls.csv").write_text((STORED / "calls.csv").read_text().replace("good", "fine"))
    with pytest.raises(werflow.InputError, match="references differ"):
        werflow.compare(STORED / "calls.json", werflow.score(other, other))


def test_counts_that_the_new_normaliser_could_change_are_not_compared():
    references = STORED / "brackets.csv"
    with pytest.raises(werflow.InputError, match="other words for 'a'"):
        werflow.compare(STORED / "brackets.json", werflow.score(references, references))

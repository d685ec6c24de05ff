"""A measure that nothing in werflow names gets groups, intervals, comparisons and the gate."""

import pytest

import werflow
from tests.scoring.made_up import evaluation, text_sessions
from werflow.api.comparing import save_baseline
from werflow.report.verdict import verdict
from werflow.report.writing import evaluate
from werflow.scoring.measures.base import Measure, Tally

CALLS = 24


class Polite(Measure):
    """Higher is better, and the total is the hypothesis's, so it differs between cells and can be 0."""

    name, title, higher_is_better = "polite", "polite words", True

    def applies_to(self, cell):
        return cell.id != "exempt"

    def count(self, aligned):
        return Tally(aligned.words.count("please"), len(aligned.words) - aligned.words.count("right"))


def written(polite, rude):
    return ["right " * 50 + "please " * (polite + at % 3) * bool(at) + "no " * rude * bool(at) for at in range(CALLS)]


def results(**cells):
    sessions = text_sessions(*["right " * 50] * CALLS, accent=["a", "b"] * (CALLS // 2))
    return evaluate(evaluation(sessions, cells, measures=(Polite(),)))[0]


def test_it_gets_intervals_groups_and_a_verdict():
    summary = results(rude=written(2, 7), kind=written(9, 0), silent=["right"] * CALLS, exempt=written(1, 1))
    rude, kind, silent, exempt = summary.cells
    pleases = sum(2 + at % 3 for at in range(1, CALLS))
    assert rude.polite_pooled == pytest.approx(100 * pleases / (pleases + 7 * (CALLS - 1)))
    low, high = rude.groups["a"].intervals["polite_pooled"]
    assert 15 < low < rude.groups["a"].polite_pooled < high < 45
    assert 95 < kind.intervals["polite_pooled"][0] < 100 == kind.intervals["polite_pooled"][1]

    versus = rude.versus_best["polite_pooled"]
    assert (versus.best, versus.answer, versus.calls_won, versus.calls_lost) == ("kind", "worse", 0, CALLS - 1)
    assert versus.interval[0] < versus.difference == pytest.approx(rude.polite_pooled - 100) and versus.interval[1] < 0
    assert verdict(summary, "polite_pooled")[0].startswith("kind has the highest share of polite words, 100.0%")
    assert silent.polite_pooled is None and exempt.value("polite_pooled") is None
    assert "polite_pooled" not in silent.versus_best | exempt.versus_best


def test_it_can_be_gated_also_against_a_baseline_file(tmp_path):
    kind, rude = results(m=written(9, 0)), results(m=written(5, 4))
    save_baseline(kind, tmp_path / "kind.json")
    for old in (kind, tmp_path / "kind.json"):
        assert werflow.compare(old, rude) and werflow.compare(old, rude, measures={"polite": 50})
        outcome = werflow.compare(old, rude, measures=["polite"], gate_groups=True)
        assert [failure.cause for failure in outcome.failures] == ["significant"] * 3
        assert "lost 39.8 points in polite words (pooled)" in str(outcome)
    assert werflow.compare(rude, kind, measures=["polite"])
    with pytest.raises(werflow.InputError, match="has no polite words in OLD"):
        werflow.compare(results(m=["right"] * CALLS), rude, measures=["polite"])

import json

import numpy as np
import pytest
from scipy import stats

from benchmarks import verdicts as simulation
from werflow.statistics.averaging import Averaged
from werflow.statistics.paired import Differences
from werflow.statistics.ranking import rank


@pytest.fixture
def generator():
    return np.random.default_rng(1)


def ways(errors, words=1000):
    errors = np.array(errors, dtype=float)
    averaged = Averaged.pooled(errors, np.broadcast_to(words, errors.shape).astype(float), 100)
    return [averaged.by_unit(np.arange(errors.shape[1]))]


def answers(errors, words=1000, margin=1):
    ranking = rank(ways(errors, words))
    return [ranking.answer(cell, margin) for cell in range(len(errors))]


@pytest.mark.parametrize("kind", simulation.KINDS)
@pytest.mark.parametrize(("calls", "cells", "studies"), [(5, 2, 600), (10, 8, 400), (30, 8, 400), (30, 48, 100)])
def test_equal_cells_are_seldom_called_worse(generator, kind, calls, cells, studies):
    rate, _ = simulation.false_worse(generator, simulation.KINDS[kind], calls, cells, studies)
    assert stats.binomtest(round(rate * studies), studies, 0.05, alternative="greater").pvalue > 0.05


@pytest.mark.parametrize("runaways", [0, 0.02])
@pytest.mark.parametrize(("calls", "cells"), [(5, 8), (30, 8), (30, 48), (100, 48)])
def test_more_worse_cells_are_found_than_by_bonferronis_rule(generator, runaways, calls, cells):
    ours, theirs = simulation.power(generator, simulation.Calls(runaways), calls, cells, 400 // cells)
    assert ours > theirs + 0.03


def test_without_a_wild_call_the_interval_is_that_of_scipys_paired_t_test(generator):
    errors = generator.uniform([[70], [85]], [[130], [145]], (2, 30))
    limits = Differences.between(ways(errors), np.array([1, 0]), np.array([0, 1])).limits(0.025)
    expected = np.array(stats.ttest_rel(*errors[::-1] / 10).confidence_interval())
    assert limits == pytest.approx(np.transpose([expected, -expected[::-1]]))


@pytest.mark.parametrize("cells", [2, 22, 23, 48])
@pytest.mark.parametrize(("calls", "runaways"), [(12, 1), (30, 1), (30, 3)])
def test_runaway_calls_do_not_hide_that_a_cell_is_worse_everywhere(generator, cells, calls, runaways):
    errors = generator.poisson(100, (cells, calls))
    errors[-1] += 100
    errors[-1, :runaways] += 30_000
    assert stats.ttest_rel(errors[-1], errors[0]).pvalue > 0.05
    assert answers(errors)[-1] == "worse"


def test_a_runaway_of_the_best_cell_counts_in_full_but_does_not_blind(generator):
    errors = generator.poisson([[50], [150]], (2, 30))
    errors[0, 0] += 2000
    assert answers(errors) == ["best", "worse"]
    errors[0, 0] += 2000
    assert answers(errors) == ["undecided", "best"]


def test_a_runaway_never_passes_for_as_good(generator):
    errors = np.repeat(generator.poisson(100, (1, 30)), 2, axis=0)
    errors[1, 0] += 200
    assert answers(errors) == ["best", "undecided"]


def test_the_three_answers(generator):
    hard = generator.integers(100, 300, 40)
    noise = generator.normal(0, [[0], [5], [60], [5]], (4, 40))
    noise -= noise.mean(axis=1, keepdims=True)
    errors = hard + noise + [[0], [0.5], [5], [30]]
    assert answers(errors) == ["best", "as_good", "undecided", "worse"]
    assert answers(errors, margin=0.1)[1] == "undecided"


def test_a_few_words_prove_nothing_however_alike_the_sessions():
    assert answers([[0] * 4, [1] * 4], words=5) == ["best", "undecided"]
    assert answers([[0] * 8, [0] * 8], words=5) == ["best", "undecided"]
    assert answers([[0] * 8, [0] * 8], words=500) == ["best", "as_good"]
    assert answers([[10, 12], [400, 401]]) == ["best", "undecided"]


def test_as_many_calls_as_asked_for_settle_it_and_far_fewer_do_not(generator):
    noise = generator.normal(0, 40, 10)
    errors = np.array([np.full(10, 200), 208 + noise - noise.mean()])
    growth = rank(ways(errors)).growth_needed(1, 1)
    assert answers(np.tile(errors, int(growth) + 1))[1] == "worse"
    assert answers(np.tile(errors, int(growth * 0.7)))[1] == "undecided"


def test_another_total_at_the_same_rate_is_no_difference(generator):
    words = generator.integers(1, 100, (2, 20)) * 100
    ranking = rank(ways(words * 0.1005, words))
    assert ranking.limits[:, 1, 0] == pytest.approx([0, 0], abs=1e-6)


def test_a_cell_that_was_measured_on_one_call_is_not_judged_by_the_calls_of_others(generator):
    words = np.array([[1000] * 20, [1000] + [0] * 19, [1000] * 20])
    assert answers(generator.poisson(words * [[0.1], [0.3], [0.3]]), words) == ["best", "undecided", "worse"]


def test_the_verdict_agrees_with_the_averages_and_the_pairs(generator):
    for _ in range(60):
        calls = simulation.Calls(runaways=0.05, length_spread=1, pooled=True)
        averaged = calls.average(*calls.draw(generator, 15, np.linspace(0, 1, 6)))
        ranking = rank([averaged.by_unit(np.arange(15))])
        beaten = ranking.limits[0] > 0
        assert (beaten.any(axis=1) == (ranking.beaten_by >= 0)).all() and (ranking.differences[beaten] > 0).all()
        assert not ((ranking.limits[0] > ranking.differences) | (ranking.limits[1] < ranking.differences)).any()


@pytest.mark.parametrize("pooled", [False, True])
def test_amazon_is_not_tied_on_earnings21(corpora, pooled):
    expected = json.loads((corpora / "earnings21/expected.json").read_text())
    names = [path.name.split(".")[0] for path in sorted((corpora / "earnings21/hypotheses").iterdir())]
    errors, words = np.array([list(expected[name]["errors_and_words"].values()) for name in names], float).T
    worse = simulation.called_worse(simulation.Calls(pooled=pooled).average(errors.T, words[:, 0]))
    assert worse[names.index("amazon")] and not worse[names.index("rev_espnet")]

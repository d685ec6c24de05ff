import json

import kaldialign
import numpy as np
import pytest
from scipy import stats

import werflow
from benchmarks import interval_coverage as simulation
from werflow.statistics.averaging import Averaged
from werflow.statistics.intervals import MOST_UNITS, Resampler, counting_interval


@pytest.fixture
def generator():
    return np.random.default_rng(1)


def pooled(errors, words):
    return Averaged.pooled(np.atleast_2d(errors).astype(float), np.atleast_2d(words).astype(float), 100)


def interval(errors, words):
    return Resampler(0).interval(pooled(errors, words), np.arange(np.shape(words)[-1]))


@pytest.mark.parametrize("average", ["session_mean", "pooled", "group_mean"])
@pytest.mark.parametrize(("speakers", "least"), [(5, 0.9), (30, 0.93)])
def test_intervals_cover_the_true_wer(generator, average, speakers, least):
    coverage = np.mean([simulation.wer_coverage(generator, average, speakers, 250, 999) for _ in range(6)])
    assert least < coverage < 0.975


@pytest.mark.parametrize("wers", [[10, 10], [10] * 8, [8, 14], [6, 9, 10, 11, 15]])
def test_the_gap_is_covered_even_when_there_is_none(generator, wers):
    assert simulation.gap_coverage(generator, wers, 12, 600) > 0.925


def test_intervals_agree_with_scipys_bootstrap_on_real_calls(corpora):
    calls = json.loads((corpora / "earnings21/expected.json").read_text())["google"]["errors_and_words"]
    errors, words = np.array(list(calls.values())).T

    def wer_and_error(errors, words):
        wer = 100 * errors.sum(-1, keepdims=True) / words.sum(-1, keepdims=True)
        return wer[..., 0], np.linalg.norm(100 * errors - wer * words, axis=-1) / words.sum(-1)

    def pivot(errors, words, axis):
        resampled, spread = wer_and_error(errors, words)
        return (resampled - wer) / spread

    wer, error = wer_and_error(errors, words)
    pivots = stats.bootstrap((errors, words), pivot, paired=True, method="percentile", rng=1).confidence_interval
    theirs = [wer - pivots.high * error, wer - pivots.low * error]
    assert interval(errors, words)[:, 0] == pytest.approx(theirs, abs=0.15)


def test_intervals_agree_with_kaldialigns_bootstrap(generator):
    references = [generator.integers(0, 50, generator.integers(5, 30)).astype(str).tolist() for _ in range(400)]
    hypotheses = [[word if generator.random() > 0.15 else "x" for word in words] for words in references]
    theirs = kaldialign.bootstrap_wer_ci(references, hypotheses)
    ours = werflow.score(map(" ".join, references), map(" ".join, hypotheses), normalizer="none").cells[0]
    assert ours.intervals["wer_pooled"] == pytest.approx([100 * theirs["ci95min"], 100 * theirs["ci95max"]], abs=0.08)


def test_cells_with_other_totals_get_the_intervals_that_they_would_get_alone(generator):
    errors, words = generator.poisson(9, (2, 12)), generator.integers(50, 150, (2, 12))
    alone = [interval(*own)[:, 0] for own in zip(errors, words, strict=True)]
    assert interval(errors, words) == pytest.approx(np.transpose(alone))


def test_blocks_of_units_keep_the_width(generator):
    rates, resampler = generator.exponential(10, 20 * MOST_UNITS), Resampler(0)
    blocks = resampler.blocks(np.arange(len(rates)))
    low, high = resampler.interval(pooled(rates, [100] * len(rates)), blocks, 1999)[:, 0]
    assert blocks.max() == MOST_UNITS - 1
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(rates), rel=0.1)


def test_few_units_give_no_interval_and_near_equal_ones_no_absurd_one():
    assert np.isnan(interval([1, 40], [100] * 2)).all() and np.isnan(interval([1, 40, 7, 9], [100] * 4)).all()
    assert np.isnan(interval([1, 4, 7, 9, 0, 0], [10, 10, 10, 10, 0, 0])).all()
    rates = [40.0, 40.01, 40.02, 40.03, 60.0]
    assert stats.ttest_1samp(rates, 0).confidence_interval().high <= interval(rates, [100] * 5)[1, 0] < 70
    low, high = interval([0] * 9 + [2], [10] * 10)[:, 0]
    assert 0 <= low < 2 < high < 20


@pytest.mark.parametrize("right", [0, 3, 9])
def test_the_least_width_is_wilsons(right):
    expected = stats.binomtest(right, 9).proportion_ci(method="wilson")
    assert counting_interval(pooled([right], [9]))[:, 0] == pytest.approx(100 * np.array(expected))


def test_no_error_in_a_few_words_is_no_proof():
    texts = ["good morning"] * 6
    low, high = werflow.score(texts, texts, normalizer="none").cells[0].intervals["wer_pooled"]
    assert low == 0 and 20 < high < 30

"""How often the intervals cover the truth, on simulated corpora whose true WER is known.

    python benchmarks/interval_coverage.py

Each row of an array is one simulated study. The tests run a smaller version of the same.
"""

import numpy as np

from werflow.statistics.averaging import Averaged
from werflow.statistics.gap import gap_interval
from werflow.statistics.intervals import RESAMPLES, Resampler

TRUE_WER = 10.0
SKEW = 0.5
"""Speakers' rates are log-normal with this sigma: one in twenty has twice the mean rate, or more."""


def speakers(generator, wers, count, studies):
    """A group of `count` speakers for each true WER."""
    parts = np.repeat(np.arange(len(wers)), count)
    words = generator.integers(200, 2000, (studies, len(parts))).astype(float)
    rates = np.array(wers)[parts] / 100 * generator.lognormal(-(SKEW**2) / 2, SKEW, words.shape)
    return Averaged.pooled(generator.poisson(words * rates).astype(float), words, 100, parts), np.arange(len(parts))


def covered(limits, truth):
    return float(np.mean((limits[0] <= truth) & (truth <= limits[1])))


def wer_coverage(generator, average, count, studies, resamples):
    averaged, units = speakers(generator, [5, 10, 15] if average == "group_mean" else [TRUE_WER], count, studies)
    averaged = averaged.by_session() if average == "session_mean" else averaged
    return covered(Resampler(int(generator.integers(2**31))).interval(averaged, units, resamples), TRUE_WER)


def gap_coverage(generator, wers, count, studies):
    return covered(gap_interval(*speakers(generator, wers, count, studies)), max(wers) - min(wers))


def main():
    generator, sizes = np.random.default_rng(0), (5, 10, 30, 100)

    def row(title, batch):
        shares = (np.mean([batch(count) for _ in range(40)]) for count in sizes)
        print(f"| {title} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)

    print(f"| Speakers (in each group) | {' | '.join(map(str, sizes))} |\n|---|{'---:|' * len(sizes)}")
    for average in ("session_mean", "pooled", "group_mean"):
        row(f"`wer_{average}` covered", lambda count, a=average: wer_coverage(generator, a, count, 100, RESAMPLES))
    for title, wers in {"8 equal groups": [10] * 8, "2 groups at 8% and 14%": [8, 14]}.items():
        row(f"Gap covered, {title}", lambda count, w=wers: gap_coverage(generator, w, count, 100))


if __name__ == "__main__":
    main()

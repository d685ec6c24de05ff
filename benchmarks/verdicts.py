"""How often the verdict calls a cell worse, rightly and wrongly, on simulated calls whose true WERs are known.

    python benchmarks/verdicts.py [--calls 5 10 30 100]

Beside each figure, in brackets, is that of version 0.1.0 on the same calls: a paired randomisation test against the
best cell, with Bonferroni's rule over all pairs, and Student's interval where 9,999 resamples do not reach.
The tests run a smaller version of the same.
"""

import argparse
from functools import cache
from typing import NamedTuple

import numpy as np

from werflow.statistics.averaging import Averaged
from werflow.statistics.ranking import rank
from werflow.statistics.student import TAIL, student_quantile

RESAMPLES = 9_999
STUDIES = {2: 8000, 8: 2000, 48: 400}
"""By the number of cells. With two, the false rate is close to its bound, and needs the most."""


class Calls(NamedTuple):
    """About 650 words each, which is five minutes, at a WER of about 11%. A call that is hard is so for every cell."""

    runaways: float = 0.0
    """The chance that a cell loops on a call, and adds about as many words as the call has."""
    length_spread: float = 0.4
    pooled: bool = False

    def draw(self, generator, count, losses):
        """Errors by cell and call, and words by call. A loss of 0.1 raises a cell's WER by a tenth."""
        words = np.ceil(generator.lognormal(6.4, self.length_spread, count))
        shape = len(losses), count
        luck = np.exp(np.clip(0.1 * generator.standard_t(3, shape), -3, 3))
        rates = generator.lognormal(np.log(0.1), 0.5, count) * luck * (1 + np.asarray(losses)[:, None])
        loops = (generator.random(shape) < self.runaways) * np.round(words * generator.lognormal(0, 1, shape))
        return generator.poisson(words * np.minimum(rates, 1)) + loops, words

    def average(self, errors, words):
        pooled = Averaged.pooled(errors, np.broadcast_to(words, errors.shape), 100)
        return pooled if self.pooled else pooled.by_session()


KINDS = {
    "Heavy tails": Calls(),
    "2% runaway calls": Calls(runaways=0.02),
    "Pooled, very uneven lengths": Calls(length_spread=1.0, pooled=True),
}


def called_worse(averaged):
    return rank([averaged.by_unit(np.arange(averaged.amounts.shape[1]))]).beaten_by >= 0


@cache
def halves(count):
    return np.random.default_rng(0).integers(0, 2, (count, RESAMPLES)).astype(np.float32)


def called_worse_by_bonferroni(averaged):
    cells, count = averaged.amounts.shape
    parts = averaged.added - averaged.added[averaged.values.argmin()]
    tail, difference = TAIL / (cells * (cells - 1) / 2), parts.sum(axis=1)
    allowed = int(tail * (RESAMPLES + 1) + 1e-9)
    if (~halves(count).any(axis=0)).sum() < allowed:
        return (parts.astype(np.float32) @ halves(count) <= 0).sum(axis=1) < allowed
    residuals = parts - difference[:, None] * averaged.totals * averaged.weights
    return difference > student_quantile(count - 1, tail) * np.sqrt((residuals**2).sum(axis=1) * count / (count - 1))


def verdicts(generator, calls, count, losses, studies):
    """Whether each cell was called worse, by study, method and cell."""
    drawn = (calls.average(*calls.draw(generator, count, losses)) for _ in range(studies))
    return np.array([[called_worse(averaged), called_worse_by_bonferroni(averaged)] for averaged in drawn])


def false_worse(generator, calls, count, cells, studies, bad_cells=0):
    """The share of studies in which any of the equally good best cells is called worse, by method."""
    losses = [0] * (cells - bad_cells) + [3] * bad_cells
    return verdicts(generator, calls, count, losses, studies)[..., : cells - bad_cells].any(axis=2).mean(axis=0)


def power(generator, calls, count, cells, studies):
    """The share of the worse cells that are called so, by method. Their losses are spread evenly, and are larger
    where there are fewer calls or more cells, so that neither method finds all or none."""
    largest = (1 if cells == 2 else 3) * (3 if count == 5 else 1) / np.sqrt(count)
    return verdicts(generator, calls, count, np.linspace(0, largest, cells), studies)[..., 1:].mean(axis=(0, 2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, nargs="+", default=[5, 10, 30, 100])
    counts = parser.parse_args().calls
    tables = {
        "Equal cells: any called worse": (STUDIES, false_worse),
        "Worse cells found": (STUDIES, lambda *case: power(*case[:-1], case[-1] // 4)),
        "Half far worse: any other called worse": ((8, 48), lambda *case: false_worse(*case, bad_cells=case[3] // 2)),
    }
    for title, (sizes, shares) in tables.items():
        print(f"\n| {title} | Cells | {' | '.join(f'{n} calls' for n in counts)} |\n|---|{'---:|' * (len(counts) + 1)}")
        for name, calls in KINDS.items():
            for cells in sizes:
                found = (shares(np.random.default_rng([n, cells]), calls, n, cells, STUDIES[cells]) for n in counts)
                figures = (f"{ours:.1%} ({theirs:.1%})" for ours, theirs in found)
                print(f"| {name} | {cells} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()

"""Paired differences between OLD's cells and NEW's, for any measure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from werflow.core.errors import InputError
from werflow.report.gate.baseline import Baseline
from werflow.report.gate.findings import Change, SessionLoss, Verdict
from werflow.report.gate.pairing import Pair
from werflow.scoring.counts import Counts
from werflow.scoring.measures.base import Average, Scale, Tally
from werflow.scoring.measures.wer import WER
from werflow.scoring.points import loss_sign, point
from werflow.scoring.scores import Scores, word_tallies
from werflow.scoring.settings import Settings
from werflow.statistics.paired import NOISE, Differences
from werflow.statistics.sample import Positions, Sample, limits_of
from werflow.statistics.student import TAIL

MOST_SESSIONS = 5


class Changes:
    """The sample's cells are OLD's of each pair, and then NEW's."""

    def __init__(self, old: Baseline, new: Scores, pairs: Sequence[Pair], scales: list[Scale], settings: Settings):
        count = len(pairs)
        before, after = ({str(side * count + at): pair[side] for at, pair in enumerate(pairs)} for side in (0, 1))
        counts = {key: old.counts(c) for key, c in before.items()} | {key: new.counts[c] for key, c in after.items()}
        tallies = {WER.name: word_tallies(counts)}
        for name in (scale.name for scale in scales if scale != WER):
            tallies[name] = {k: old.tallies(c, name) for k, c in before.items() if name in old.cells[c].tallies}
            tallies[name] |= {k: new.tallies[name][c] for k, c in after.items() if c in new.tallies[name]}
        speakers = {key: new.speakers.get(cell, {}) for key, cell in after.items()}
        named = next(iter(speakers.values()))
        scored = old.by_id
        sizes = {id_: len(parts) for id_, parts in named.items() if id_ in scored}
        self.splits_alike = all(
            sizes == {id_: len(rows) for id_, rows in old.cells[cell].speakers.items()} for cell in before.values()
        )
        """False where OLD was scored before sessions were divided among their speakers."""
        for key, cell in before.items() if self.splits_alike else ():
            speakers[key] = {
                id_: {speaker: Counts(*row) for speaker, row in zip(named[id_], rows, strict=True)}
                for id_, rows in old.cells[cell].speakers.items()
            }
        self.pairs = pairs
        self.sample = Sample(replace(new, scales=scales, counts=counts, tallies=tallies, speakers=speakers), settings)

    def overall(self, scale: Scale, average: Average, margin: float) -> list[Change]:
        """Pairs in which neither cell has the measure are left out."""
        return self._between(self.sample, scale, average, margin, None, None, len(self.pairs))

    def by_group(self, scale: Scale, field: str, average: Average, margin: float) -> Iterator[Change]:
        rows = self.sample.split_for(field)
        if scale not in rows.scores.scales:
            return
        groups = {name: positions for name, positions in rows.groups_by(field).items() if rows.words(positions)}
        within: Average = "pooled" if average == "group_mean" else average
        for name, positions in groups.items():
            yield from self._between(rows, scale, within, margin, name, positions, len(self.pairs) * len(groups))

    def _between(
        self,
        sample: Sample,
        scale: Scale,
        average: Average,
        margin: float,
        group: str | None,
        positions: Positions | None,
        comparisons: int,
    ) -> list[Change]:
        figure, count = sample.figure(scale, average, positions), len(self.pairs)
        values = figure.averaged.values.reshape(2, count)
        small, changes = sample.too_small(sample.everything if positions is None else positions), []
        for at, (before, after) in enumerate(self.pairs):
            lacking = np.isnan(values[:, at])
            if lacking.all() or (lacking.any() and group is not None):
                continue
            if lacking.any():
                side, cell = ("OLD", before) if lacking[0] else ("NEW", after)
                raise InputError(f"'{cell}' has no {scale.title} in {side}, so that cannot be compared.")
            loss = Differences.between(figure.contributions([at, count + at]), np.array([1]), np.array([0]))
            limits, sign = loss.limits(TAIL / comparisons), loss_sign(scale)
            # A group's measured loss is too noisy to fail on.
            measured = group is None and loss.values[0] > margin + point(scale) + NOISE
            changes.append(
                Change(
                    old_cell=before,
                    new_cell=after,
                    measure=scale.name,
                    figure=scale.figure(average),
                    group=group,
                    old=values[0, at],
                    new=values[1, at],
                    difference=sign * loss.values[0] + 0.0,
                    interval=limits_of(sign * limits[::sign] + 0.0, 0),
                    too_small=small,
                    verdict=_verdict(limits[0, 0], limits[1, 0], margin, measured=measured),
                )
            )
        return changes

    def lost_most(self, scale: Scale, averages: Sequence[Average]) -> Iterator[SessionLoss]:
        """For each pair, under the average by which it lost more."""
        count, sessions = len(self.pairs), self.sample.scores.sessions
        added = [self.sample.figure(scale, average).losses_by_session() for average in averages]
        amounts, totals = self.sample.tallies(scale)
        for at, (_, cell) in enumerate(self.pairs):
            losses = max((each[count + at] - each[at] for each in added), key=np.sum)
            for position in np.argsort(-losses, kind="stable")[:MOST_SESSIONS]:
                old, new = (scale.value(Tally(amounts[c, position], totals[c, position])) for c in (at, count + at))
                if (loss := losses[position]) > NOISE and (old is None or old != new):
                    session = sessions[position].id
                    yield SessionLoss(cell=cell, measure=scale.name, session=session, old=old, new=new, loss=loss)


def _verdict(low: float, high: float, margin: float, *, measured: bool) -> Verdict:
    if low > margin:
        return "worse"
    if measured:
        return "worse as measured"
    if np.isnan(low):
        return "untested"
    if low > 0:
        return "worse, but may be within the margin"
    return "better" if high < 0 else "no significant change"

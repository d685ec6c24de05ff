"""The outcome of the gate, and the forms in which people read it."""

import re
from collections.abc import Iterator

from werflow.core.errors import listed
from werflow.core.record import Versioned
from werflow.report import formats
from werflow.report.console import table_text
from werflow.report.gate.findings import Change, Objection, SessionLoss
from werflow.report.overview import MOST_GROUPS
from werflow.report.table import Table, Value
from werflow.report.verdict import span
from werflow.scoring.measures.base import AVERAGES, Scale

_SHORT = {
    "worse as measured": "large loss",
    "worse, but may be within the margin": "tolerated",
    "no significant change": "no clear change",
}
# A forge turns these into mentions, links and emoji, whatever Markdown's escapes say.
_LIVE = re.compile(r"@|#|:(?=//|[\w+\\-]+:)|\bwww(?=\.)|\bGH(?=-)", re.IGNORECASE)


class Outcome(Versioned):
    """True when it passed."""

    average: str
    margin: float
    worse: bool
    failures: list[Objection]
    not_compared: list[str]
    differences: list[Change]
    """In the chosen average of the WER: overall, then by group."""
    other_differences: list[Change]
    """In the pooled WER, and in the other measures that are gated."""
    lost_most: list[SessionLoss]
    measures: list[Scale]
    group_by: str | None
    resampled: str
    notes: list[str]

    @property
    def passed(self) -> bool:
        return not self.worse

    def __bool__(self) -> bool:
        return self.passed

    def rows(self) -> list[dict[str, Value]]:
        """For `pandas.DataFrame`."""
        return [
            row.model_dump(exclude={"interval"}) | dict(zip(("low", "high"), row.interval or (None,) * 2, strict=True))
            for row in (*self.differences, *self.other_differences)
        ]

    def __str__(self) -> str:
        tables = [*self._changes(), *(self._sessions() if self.worse else ())]
        reasons = (f"FAIL: '{each.cell}' {each.reason}." for each in self.failures)
        lines = map(formats.printable, [*self._remarks(), *(reasons if self.worse else [self._pass()])])
        return "\n\n".join([*map(table_text, tables), "\n".join(lines)])

    __repr__ = __str__

    def markdown(self) -> str:
        """For a pull request."""
        body = "\n".join(map(formats.markdown, self._tables()))
        return f"### werflow: {'FAIL' if self.worse else 'PASS'}\n\n" + _LIVE.sub(r"\g<0><!-- -->", body)

    def _repr_html_(self) -> str:
        return "\n".join(map(formats.html, self._tables()))

    def _tables(self) -> list[Table]:
        rows: list[list[Value]] = [[each.cell, each.reason] for each in self.failures]
        remarks = " ".join(self._remarks())
        if rows:
            first = Table("failures", "Why it fails", ["cell", "reason"], rows, remarks)
        else:
            first = Table("pass", "Why it passes", ["result"], [[self._pass()]], remarks)
        return [first, *self._changes(), *self._sessions()]

    def _remarks(self) -> list[str]:
        renamed = [f"'{after}' is compared with OLD's '{before}'." for before, after in self._pairs if before != after]
        return [*self.notes, *renamed, *([f"Not compared: {listed(self.not_compared)}."] if self.not_compared else ())]

    def _pass(self) -> str:
        overall = [row.interval for row in self.differences if row.group is None]
        if not all(overall):
            return "PASS: no loss that matters was seen, but there is too little data to test for one."
        most = max(interval[1] for interval in overall if interval)
        caveat = f" With this much data, the WER may still be up to {most:.1f} points higher." * (
            round(most, 1) > self.margin
        )
        rows = (*self.differences, *self.other_differences)
        if groups := dict.fromkeys(r.group for r in rows if r.group and r.verdict == "worse" and not r.too_small):
            caveat = f" But NEW is worse for {listed(groups)}, which fails only with --gate_groups.{caveat}"
        return f"PASS: no loss that matters was seen{' overall' * bool(groups)}.{caveat}"

    def _changes(self) -> Iterator[Table]:
        tables: dict[tuple[bool, str], list[Change]] = {}
        for row in (*self.differences, *self.other_differences):
            tables.setdefault((row.group is not None, row.figure), []).append(row)
        titles = {s.figure(average): (s, AVERAGES[average]) for s in self.measures for average in s.averages}
        for grouped, figure in sorted(tables, key=lambda key: key[0]):
            changes = tables[grouped, figure]
            scale, average = titles[figure]
            title, decimals = f"{scale.heading}, {average}", 2 if scale.unit == "%" else 3
            if grouped:
                title = f"By {self.group_by}: {title}"
                note = "A group marked * is too small to judge." * any(row.too_small for row in changes)
                if len({row.group for row in changes}) > MOST_GROUPS:
                    changes = [row for row in changes if row.verdict.startswith("worse")]
                    note = f"Only groups that are worse are shown, and --json has all. {note}".strip()
            else:
                note = f"Intervals are 95% and paired. {self.resampled}" * (figure == self.average)
            rows = [self._row(change, decimals) for change in changes]
            first = str(self.group_by) if grouped and len(self._pairs) == 1 else "cell"
            columns = [first, "OLD", "NEW", "change", "interval", "verdict"]
            if rows:
                yield Table("changes", title, columns, rows, note, decimals)

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return [(row.old_cell, row.new_cell) for row in self.differences if row.group is None]

    def _row(self, row: Change, decimals: int) -> list[Value]:
        verdict = _SHORT.get(row.verdict, row.verdict)
        return [self._name(row), row.old, row.new, row.difference, span(row.interval, decimals), verdict]

    def _name(self, row: Change) -> str:
        pairs = self._pairs
        shared = sum(after == row.new_cell for _, after in pairs) > 1
        cell = f"{row.old_cell} -> {row.new_cell}" if shared else row.new_cell
        return cell if row.group is None else f"{cell}: " * (len(pairs) > 1) + row.group + " *" * row.too_small

    def _sessions(self) -> Iterator[Table]:
        for scale in self.measures:
            rows: list[list[Value]] = [
                [each.cell, each.session, each.old, each.new, each.loss]
                for each in self.lost_most
                if each.measure == scale.name
            ]
            if rows:
                columns = ["cell", "session", "OLD", "NEW", "part of the loss"]
                yield Table("lost_most", f"Sessions that lost most in {scale.heading}", columns, rows)

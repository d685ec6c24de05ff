"""What may leave the team: the figures, without any word, id, name or path that could point to a caller."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from werflow.core.session import Session
from werflow.core.wording import counted
from werflow.diagnosis.findings import Incidents
from werflow.diagnosis.record import Diagnosis
from werflow.scoring.grouping import ROLE, SPEAKER
from werflow.statistics.results import CellResult, Group, Grouped, Summary
from werflow.statistics.units import FEWEST_UNITS

TITLE = "Speech recognisers compared"
OPEN_FIELDS = {ROLE, "accent", "dialect", "language", "gender", "sex", "age", "age_group", "domain", "sector", "task"}
"""Their values are kinds of speaker or of call. Those of any other field may be people, so its groups are numbered."""
COUNTED = {
    "empty_sessions": "Sessions with speech that came back empty",
    "truncated_segments": "Segments that a token limit cut off",
    "words_let_through": "Words let through where the reference is redacted or inaudible",
}
"""In place of the notes, which may name sessions."""
SHORTEST_NAME = 4
"""A shorter id or label, such as `1` or `A`, points to nobody, and would be found in any name."""
_PATH = re.compile(r"[/\\][^\s/\\]*[/\\]")


class PrivateNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = [_words(name) for name in set(names) if len(_words(name).strip()) >= SHORTEST_NAME]

    def occur_in(self, text: str) -> bool:
        """As whole words, in any case and with any punctuation. A path counts as a name."""
        words = _words(text)
        return bool(_PATH.search(text)) or any(name in words for name in self._names)


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _names(session: Session) -> Iterator[str]:
    yield from (session.id, Path(session.id).stem)
    speakers = [*(turn.speaker for turn in session.turns), *(v for k, v in session.metadata.items() if SPEAKER in k)]
    roles = {session.metadata.get(ROLE), *(turn.role for turn in session.turns)}
    yield from (speaker for speaker in speakers if speaker and speaker not in roles)
    if session.recording:
        yield session.recording.path.stem


def shareable(summary: Summary, sessions: Sequence[Session]) -> Summary:
    """Free text is kept only where it is known to be safe. Lists of sessions keep only their length."""
    names = PrivateNames([*summary.excluded_sessions, *(name for session in sessions for name in _names(session))])
    facts = (item for s in sessions for item in (*s.metadata.items(), *(fact for t in s.turns for fact in t.facts)))
    values = PrivateNames(value for key, value in facts if key.casefold() not in OPEN_FIELDS)
    note = summary.note or ""
    # A system is named after its file, and a file may be named after its call.
    renamed = {c.cell: f"system {n}" for n, c in enumerate(summary.cells, 1) if names.occur_in(c.cell)}
    fields = [field for field in summary.fields if field != SPEAKER]
    cells = [_cell(summary, cell, fields, renamed, names) for cell in summary.cells]
    notes = [
        f"{what}: {', '.join(f'{cell.cell} {getattr(cell, key):,}' for cell in cells if getattr(cell, key))}."
        for key, what in COUNTED.items()
        if any(getattr(cell, key) for cell in cells)
    ]
    if summary.notes:
        notes.append(f"The full report has {counted(len(summary.notes), 'note')} on the data.")
    return Summary(
        **{key: getattr(summary, key) for key in ("normalizer_version", "measures", "statistics", "latency_bound")},
        name=TITLE,
        normalizer=summary.normalizer,
        group_by=summary.group_by,
        note=None if names.occur_in(note) or values.occur_in(note) else summary.note,
        notes=notes,
        cells=cells,
        comparisons=[],
        excluded_sessions=[""] * len(summary.excluded_sessions),
        disagreements=[each.model_copy(update={"sessions": []}) for each in summary.disagreements],
        suspects=[each.model_copy(update={"session": "", "reason": "", "other": None}) for each in summary.suspects],
    )


def _cell(
    summary: Summary, cell: CellResult, fields: list[str], renamed: dict[str, str], names: PrivateNames
) -> CellResult:
    grouped = {field: _grouped(summary.grouped(cell, field), field, names) for field in fields}
    first = grouped.pop(summary.group_by or "", Grouped(groups={}, group_gap=None))
    versus = {
        figure: each.model_copy(
            update={key: renamed.get(name := getattr(each, key), name) for key in ("best", "beaten_by")}
        )
        for figure, each in cell.versus_best.items()
    }
    own = {"cell": name, "model": name, "segmentation": None} if (name := renamed.get(cell.cell)) else {}
    failed = cell.failed_sessions and [""] * len(cell.failed_sessions)
    groups = {"groups": first.groups, "group_gap": first.group_gap, "more_groups": grouped}
    return cell.model_copy(update=own | groups | {"versus_best": versus, "failed_sessions": failed, "label": None})


def _grouped(grouped: Grouped, field: str, names: PrivateNames) -> Grouped:
    def is_open(name: str, group: Group) -> bool:
        return field.casefold() in OPEN_FIELDS and group.units >= FEWEST_UNITS and not names.occur_in(name)

    shown = {
        name: name if is_open(name, group) else f"group {n}"
        for n, (name, group) in enumerate(grouped.groups.items(), 1)
    }
    gap = grouped.group_gap
    return Grouped(
        groups={shown[name]: group for name, group in grouped.groups.items()},
        group_gap=gap and gap.model_copy(update={"best": shown[gap.best], "worst": shown[gap.worst]}),
    )


def wordless(diagnoses: list[Diagnosis], summary: Summary) -> list[Diagnosis]:
    """With the counts alone, and the cells' names as in the shareable `summary`."""

    def without_words(diagnosis: Diagnosis, cell: CellResult) -> Diagnosis:
        counts = {
            key: value.model_copy(update={"examples": []}) for key, value in diagnosis if isinstance(value, Incidents)
        }
        terms = diagnosis.terms and diagnosis.terms.model_copy(update={"by_term": {}})
        lists: dict[str, list[str]] = {"substitutions": [], "deletions": [], "insertions": []}
        return diagnosis.model_copy(update={"cell": cell.cell, "terms": terms, **counts, **lists})

    return list(map(without_words, diagnoses, summary.cells))

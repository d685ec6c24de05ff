"""The paper's tables, but for model by segmentation, which every run writes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from werflow.core.cell import Cell
from werflow.core.events import say
from werflow.core.session import Session
from werflow.report.paper import published
from werflow.report.table import Table, Value
from werflow.report.table_maker import TableMaker
from werflow.scoring import pipeline
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.grouping import groups
from werflow.scoring.measures.base import Tally
from werflow.scoring.measures.wer import WER
from werflow.scoring.scores import Scores
from werflow.statistics import averages
from werflow.text.apptek import AppTekNormalizer
from werflow.text.whisper import WhisperNormalizer

CELL_COLUMNS = ["model", "segmentation"]
BESIDE_COLUMNS = ["ours", "published", "difference", "sources", "standing"]
SECOND_HAND = (
    "Published figures are second-hand, as quoted by others; 'sources' says by how many. "
    "The released scorer pools within each accent, so the mean of pooled accents is the one that matches it."
)


ByAccent = dict[str, list[Tally]]


@dataclass(frozen=True)
class Average:
    name: str
    title: str
    of_accent: Callable[[list[Tally]], float | None]
    overall: Callable[[ByAccent], float | None]


AVERAGES = (
    Average(
        "session_mean",
        "mean of sessions",
        partial(averages.session_mean, WER),
        lambda accents: averages.session_mean(WER, (tally for accent in accents.values() for tally in accent)),
    ),
    Average(
        "group_mean",
        "mean of pooled accents",
        partial(averages.pooled, WER),
        lambda accents: averages.group_mean(WER, accents.values()),
    ),
)


class PaperTables(TableMaker):
    narrowed_by: tuple[Any, ...] = ()
    """The dataset's settings that leave out calls within an accent. If one is set, no accent counts as whole."""
    official_words: dict[str, int] = published.REFERENCE_WORDS
    official_sessions: int = published.SESSIONS

    def tables(self, evaluation: Evaluation, scores: Scores) -> list[Table]:
        plain = replace(evaluation, normalizer=WhisperNormalizer(), normalizer_name="whisper")
        without = pipeline.score(plain)
        paper = Paper(self, evaluation, scores)
        tables = [paper.corpus(), paper.word_counts()]
        for average in AVERAGES:
            tables += [
                paper.accents(average),
                paper.normalization(average, without),
                paper.against_published(average),
                paper.against_published_accents(average),
            ]
        return tables


def minus(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second


class Paper:
    def __init__(self, config: PaperTables, evaluation: Evaluation, scores: Scores) -> None:
        self.config, self.evaluation, self.scores = config, evaluation, scores
        sessions = evaluation.sessions
        self.sessions = {name: [sessions[i] for i in members] for name, members in groups(sessions, "accent").items()}

    def by_accent(self, cell: Cell, scores: Scores | None = None) -> ByAccent:
        counts = (scores or self.scores).tallies[WER.name][cell.id]
        return {accent: [counts[session.id] for session in sessions] for accent, sessions in self.sessions.items()}

    def scored_words(self, sessions: list[Session]) -> int:
        counts = next(iter(self.scores.counts.values()))
        return sum(counts[session.id].ref_words for session in sessions)

    def obstacle(self, accent: str) -> str | None:
        """Why an accent cannot be set beside the official figures."""
        if not isinstance(self.evaluation.normalizer, AppTekNormalizer):
            return "another normaliser"
        return "subset" if accent not in self.sessions or any(self.config.narrowed_by) else None

    def miscounted(self, accent: str) -> str | None:
        official = self.config.official_words.get(accent)
        return "word count differs" if official not in (None, self.scored_words(self.sessions[accent])) else None

    def comparable(self, accents: list[str]) -> str:
        # A local copy may lack calls, and only the total is known.
        part = "subset" if len(self.evaluation.sessions) != self.config.official_sessions else None
        if len(accents) == 1 and accents[0] in self.config.official_words:
            part = None
        reason = next(filter(None, map(self.obstacle, accents)), part)
        reason = reason or next(filter(None, map(self.miscounted, accents)), None)
        return f"not comparable: {reason}" if reason else "comparable"

    def beside(
        self, cell: Cell, ours: float | None, figure: published.PublishedWer | None, standing: str
    ) -> list[Value]:
        """Figures are found by a cell's names, which mean the paper's systems only with the built-in settings."""
        changed = self.evaluation.provenance.get("changed", {})
        parts = f"model.{cell.model}", f"segmentation.{cell.segmentation}"
        if keys := [f"{part}.{key}" for part in parts for key in changed.get(part, ())]:
            figure, standing = None, f"not comparable: changed {', '.join(keys)}"
        theirs = [figure.wer, minus(ours, figure.wer), figure.sources] if figure else [None] * 3
        return [ours, *theirs, standing]

    def corpus(self) -> Table:
        def row(name: str, sessions: list[Session]) -> list[Value]:
            def distinct(field: str, gender: str | None = None) -> int:
                chosen = (s.metadata for s in sessions if gender in (None, s.metadata.get("gender")))
                return len({metadata[field] for metadata in chosen if field in metadata})

            speakers = [distinct("speaker", gender) for gender in (None, "female", "male")]
            audio = sum(session.recording.duration for session in sessions if session.recording)
            speech = sum(turn.end - turn.start for session in sessions for turn in session.turns)
            words = [sum(len(session.text.split()) for session in sessions), self.scored_words(sessions)]
            return [
                name,
                distinct("call"),
                len(sessions),
                *speakers,
                distinct("domain"),
                audio / 3600,
                speech / 3600,
                *words,
            ]

        columns = "accent,calls,sessions,speakers,female,male,domains,audio hours,speech hours,words,scored words"
        return Table(
            "paper_corpus",
            "The corpus of this run",
            columns.split(","),
            [*(row(*accent) for accent in self.sessions.items()), row("all", self.evaluation.sessions)],
            "Audio is counted for each channel, and speech by the manual boundaries.",
        )

    def word_counts(self) -> Table:
        rows: list[list[Value]] = []
        for accent, official in self.config.official_words.items():
            ours = self.scored_words(self.sessions[accent]) if accent in self.sessions else None
            if obstacle := self.obstacle(accent):
                outcome = f"not checked: {obstacle if ours is not None else 'not in this run'}"
            else:
                outcome = "equal" if ours == official else "DIFFERENT"
                say(f"Reference words of {accent}: {ours}, against the official {official}: {outcome}")
            rows.append([accent, ours, official, outcome])
        return Table(
            "paper_word_counts",
            "Reference words after normalising, against the official scorer's count",
            ["accent", "ours", "official", "outcome"],
            rows,
        )

    def accents(self, average: Average) -> Table:
        rows: list[list[Value]] = []
        for cell in self.evaluation.cells:
            counts = self.by_accent(cell)
            wers = {accent: average.of_accent(sessions) for accent, sessions in counts.items()}
            ranked = sorted((wer, accent) for accent, wer in wers.items() if wer is not None)
            (best, best_accent), (worst, worst_accent) = ranked[0], ranked[-1]
            extremes: list[Value] = [best, worst, worst - best, best_accent, worst_accent]
            rows.append([cell.model, cell.segmentation, *wers.values(), average.overall(counts), *extremes])
        return Table(
            f"paper_accents_{average.name}",
            f"WER (%) by model and accent, {average.title}",
            [*CELL_COLUMNS, *self.sessions, "mean", "best", "worst", "gap", "best accent", "worst accent"],
            rows,
            f"Normaliser: {self.evaluation.normalizer_name}.",
        )

    def normalization(self, average: Average, without: Scores) -> Table:
        rows: list[list[Value]] = []
        for cell in self.evaluation.cells:
            ours, plain = (average.overall(self.by_accent(cell, scores)) for scores in (self.scores, without))
            rows.append([cell.model, cell.segmentation, ours, plain, minus(ours, plain)])
        return Table(
            f"paper_normalization_{average.name}",
            f"WER (%) with and without the dataset's normalisation step, {average.title}",
            [*CELL_COLUMNS, f"with ({self.evaluation.normalizer_name})", "without (whisper)", "difference"],
            rows,
            "The paper is quoted as finding that the dataset's step lowers WER by 0.8 to 1.1 points.",
        )

    def against_published(self, average: Average) -> Table:
        comparable = self.comparable(published.ACCENTS)
        rows: list[list[Value]] = []
        for cell in self.evaluation.cells:
            figure = published.BY_SEGMENTATION.get(cell.model, {}).get(cell.segmentation or "")
            ours = self.beside(cell, average.overall(self.by_accent(cell)), figure, comparable)
            rows.append([cell.model, cell.segmentation, *ours])
        return Table(
            f"paper_published_{average.name}",
            f"WER (%) beside the published figure, {average.title}",
            [*CELL_COLUMNS, *BESIDE_COLUMNS],
            rows,
            f"{SECOND_HAND} The external segmentation is set beside AppTek's own segmenter.",
        )

    def against_published_accents(self, average: Average) -> Table:
        rows: list[list[Value]] = []
        for cell in self.evaluation.cells:
            figures = published.BY_ACCENT.get(cell.id, {})
            for accent, counts in self.by_accent(cell).items() if figures else ():
                ours = self.beside(cell, average.of_accent(counts), figures.get(accent), self.comparable([accent]))
                rows.append([cell.model, cell.segmentation, accent, *ours])
        return Table(
            f"paper_published_accents_{average.name}",
            f"WER (%) by accent beside the published figure, {average.title}",
            [*CELL_COLUMNS, "accent", *BESIDE_COLUMNS],
            rows,
            f"{SECOND_HAND} Figures by accent are known only for {', '.join(published.BY_ACCENT)}.",
        )

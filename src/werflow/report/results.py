"""Results as the API gives them: the summary, with its rows and a way to save it."""

import shutil
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Self

from pydantic import PrivateAttr

from werflow.core.errors import InputError, suggest
from werflow.core.files import hash_file
from werflow.core.record import Omitted
from werflow.report import rows
from werflow.report.formats import html
from werflow.report.overview import overview_tables, remarks
from werflow.report.publishing import SUMMARY, publishing, written_files
from werflow.report.score_file import FILE_NAME, ScoreFile
from werflow.report.table import Table, Value
from werflow.report.verdict import verdict
from werflow.statistics.results import CellResult, Summary


class Results(Summary):
    """The attributes are the keys of summary.json."""

    extra_tables: Omitted[list[Table]] = None

    _score_file: Callable[[], ScoreFile] = PrivateAttr()
    _save: Callable[[Path], object] = PrivateAttr()
    _folder: Path | None = PrivateAttr(None)
    _digest: str = PrivateAttr("")

    @classmethod
    def of(cls, summary: Summary, score_file: Callable[[], ScoreFile], save: Callable[[Path], object]) -> Self:
        results = cls.model_construct(**dict(summary))
        results._score_file, results._save = score_file, save
        return results

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not folder.exists():
            raise InputError(f"There is no file or folder {folder}.")
        if not (folder / SUMMARY).is_file():
            raise InputError(
                f"{folder} holds no finished results. Name the folder that has {SUMMARY} and {FILE_NAME}, "
                "such as results/demo or the --out of `werflow score`."
            )
        return cls.from_file(folder / SUMMARY).stored_in(folder, ScoreFile.read(folder), hash_file(folder / FILE_NAME))

    def stored_in(self, folder: Path, stored: ScoreFile, digest: str) -> Self:
        """The counts are kept, since later results may replace the folder's. `digest` is that of their file."""
        self._folder, self._digest = folder.absolute(), digest
        self._score_file, self._save = partial(ScoreFile.model_copy, stored), self._copy
        return self

    @property
    def folder(self) -> Path | None:
        """None unless a folder still holds these results."""
        path = self._folder and self._folder / FILE_NAME
        return self._folder if path and path.is_file() and hash_file(path) == self._digest else None

    def _copy(self, target: Path) -> None:
        if not (source := self.folder):
            raise InputError(f"{self._folder} no longer holds these results, so they cannot be saved. Score again.")
        if target.resolve() != source.resolve():
            with publishing(target, "score") as staging:
                for name in written_files(source):
                    (staging / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source / name, staging / name)

    def score_file(self) -> ScoreFile:
        """The references, and each session's counts."""
        return self._score_file()

    def save(self, folder: str | Path) -> None:
        """Write the report, the tables and all other files of a results folder."""
        self._save(Path(folder).expanduser())

    def cell(self, name: str) -> CellResult:
        for cell in self.cells:
            if cell.cell == name:
                return cell
        raise InputError(f"There is no cell '{name}'. {suggest(name, (cell.cell for cell in self.cells))}")

    def rows(self, by: str = "cell") -> list[dict[str, Value]]:
        """For `pandas.DataFrame`: a row for each `cell`, for each `session` of it, or for each group of a field."""
        if by not in (choices := ["cell", "session", *self.fields]):
            raise InputError(f"There are no rows by '{by}'. {suggest(by, choices)}")
        if by == "session":
            return rows.session_rows(self, self.score_file().scores())
        return rows.cell_rows(self) if by == "cell" else rows.group_rows(self, by)

    def __str__(self) -> str:
        from werflow.report.console import summary_text

        return summary_text(self)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        lead, notes = " ".join(verdict(self)), (f"<p>Note: {escape(note)}</p>" for note in remarks(self))
        return "\n".join([f"<p>{escape(lead)}</p>", *map(html, overview_tables(self)), *notes])

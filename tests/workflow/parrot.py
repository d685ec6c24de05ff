"""A user's own classes. The recogniser answers with the expression in answer.txt, and notes each clip in calls.txt."""

import time  # noqa: F401 - for the expressions.
from pathlib import Path

from werflow.core.errors import WerflowError
from werflow.core.span import Span
from werflow.core.transcript import Segment, Word  # noqa: F401
from werflow.recognition.base import Failed, Need, Recognition, Recognizer
from werflow.report.table_maker import TableMaker
from werflow.segmentation.base import Segmenter


def fail(message="the server went away"):
    raise WerflowError(message)


class Parrot(Recognizer):
    language: str = "en"
    precision: str = "low"

    def for_language(self, language):
        super().for_language(language)
        return self.model_copy(update={"language": language})

    def for_long_windows(self):
        return self.model_copy(update={"precision": "high"})

    def load(self):
        with Path("loads.txt").open("a") as loads:
            print(self.language, file=loads)

    def transcribe(self, clips):
        for index, clip in enumerate(clips):
            answer = eval(Path("answer.txt").read_text())
            with Path("calls.txt").open("a") as calls:
                print(clip.session_id, file=calls)
            yield [(index, answer if isinstance(answer, Failed | Recognition) else Recognition(answer))]


class Versioned(Parrot):
    def identity(self):
        return {"version": Path("version.txt").read_text()}


class Needy(Parrot):
    package: str

    def needs(self):
        return [] if Path(self.package).exists() else [Need(self.package, f"Install {self.package}.")]

    def fetch(self):
        Path("downloaded").touch()


class Spans(Segmenter):
    bounds: list[tuple[int | float, int | float]]

    def spans(self, session, wav):
        return [Span(*each) for each in self.bounds]


class BrokenTable(TableMaker):
    def tables(self, evaluation, scores):
        fail("no table")

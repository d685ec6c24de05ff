"""The report's two time targets. Exits with 1 if one is missed.

    python benchmarks/report.py [--sessions N] [--words N] [--keep DIR] [--page_only]

1. On Earnings-21, `werflow score --out` takes under 10 s longer than `werflow score`. Both are whole processes.
2. A report of the AppTek paper's size (1,746 sessions, 48 cells, generated) opens in headless Chromium in under 1 s.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from measuring import CORPORA, WERFLOW, measure
from playwright.sync_api import sync_playwright

from werflow.core.cell import Cell, Conditions
from werflow.core.session import Recording, Session, Turn
from werflow.core.transcript import Segment, Transcript
from werflow.corpus.reader import read_corpus
from werflow.report.writing import write_results
from werflow.scoring.evaluation import Evaluation
from werflow.text.verbatim import VerbatimNormalizer

EARNINGS = CORPORA / "earnings21"
TURN_WORDS, TURN_SECONDS = 20, 15
TURNS_IN_SEGMENT = {"manual": 1, "silero": 2, "fixed30": 2, "fixed60": 4}


def seconds_to_score(*more):
    inputs = ["--ref", EARNINGS / "references.jsonl.gz", "--hyp", *sorted((EARNINGS / "hypotheses").iterdir())]
    return measure(*WERFLOW, "score", *inputs, "--normalizer", "whisper", "--group_by", "sector", *more).seconds


def generated(session_count, word_count):
    """Real sentences, cut into turns, with errors made at random."""
    calls = read_corpus(EARNINGS / "references.jsonl.gz").sessions
    text = " ".join(session.text for session in calls).lower().split()
    chance = random.Random(0)
    sessions = []
    for number in range(session_count):
        first = chance.randrange(len(text) - word_count - TURN_WORDS)
        said = (" ".join(text[at : at + TURN_WORDS]) for at in range(first, first + word_count, TURN_WORDS))
        turns = tuple(Turn(TURN_SECONDS * n, TURN_SECONDS * n + 7, words) for n, words in enumerate(said))
        metadata = {
            "speaker": number % 156,
            "accent": number % 156 % 14,
            "domain": number // 2 % 16,
            "call": number // 2,
        }
        metadata = {key: f"{key} {value}" for key, value in metadata.items()}
        recording = Recording(Path("absent.wav"), 0, TURN_SECONDS * len(turns))
        sessions.append(Session(f"session-{number}", " ".join(t.text for t in turns), metadata, recording, turns))

    def transcript(session, turns_in_segment, error_rate):
        segments = []
        for at in range(0, len(session.turns), turns_in_segment):
            turns = session.turns[at : at + turns_in_segment]
            words = " ".join(turn.text for turn in turns).split()
            for _ in range(int(error_rate * len(words) + chance.random())):
                place = chance.randrange(len(words))
                words[place : place + 1] = chance.choices(text, k=chance.choice([0, 1, 1, 2]))
            segments.append(Segment(turns[0].start, turns[-1].end, " ".join(words)))
        return Transcript.joined(session.id, segments)

    cells = []
    for model in range(12):
        for name, size in TURNS_IN_SEGMENT.items():
            error_rate = chance.uniform(0.05, 0.2)
            transcripts = {session.id: transcript(session, size, error_rate) for session in sessions}
            cells.append(Cell(f"model_{model}", name, transcripts, Conditions(rtfx=chance.uniform(20, 2000))))
    return Evaluation("generated", sessions, cells, "none", VerbatimNormalizer(), workers=os.cpu_count())


def seconds_in_browser(report):
    """To draw the first screen, the list of sessions, a session, and all results of a first search."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        steps = [
            (lambda: page.goto(report.resolve().as_uri()), "nav [aria-current]"),
            (lambda: page.click("nav >> text=Sessions"), "#session-table td"),
            (lambda: page.click("#session-table a >> nth=0"), "#transcript .word"),
            (lambda: page.evaluate("location.hash = 'view=search&find=revenue'"), "#search-status >> text=places"),
        ]
        for act, drawn in steps:
            start = time.perf_counter()
            act()
            page.wait_for_selector(drawn)
            page.evaluate("new Promise(requestAnimationFrame)")
            yield time.perf_counter() - start


def megabytes(*paths):
    return sum(path.stat().st_size for path in paths) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sessions", type=int, default=1746)
    parser.add_argument("--words", type=int, default=730, help="in a session; the paper's have 730 on average")
    parser.add_argument("--keep", type=Path, help="write the generated results to this new folder")
    parser.add_argument("--page_only", action="store_true", help="leave out Earnings-21")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        extra = 0
        if not args.page_only:
            plain = seconds_to_score()
            extra = seconds_to_score("--out", Path(scratch, "earnings")) - plain
            print(f"Earnings-21: scoring {plain:.1f} s, the report {extra:.1f} s more (target: under 10)", flush=True)

        folder, evaluation = args.keep or Path(scratch, "generated"), generated(args.sessions, args.words)
        start = time.perf_counter()
        write_results(evaluation, folder, folder)
        built, report = time.perf_counter() - start, folder / "report.html"
        print(f"{args.sessions:,} sessions, 48 cells: scored and written in {built:.0f} s")
        print(f"The page has {megabytes(report):.1f} MB, its files {megabytes(*folder.glob('report_files/*')):.1f} MB")
        opened, listed, session, search = seconds_in_browser(report)
        print(f"It opens in {opened:.2f} s (target: under 1)")
        print(f"The list takes {listed:.2f} s, a session {session:.2f} s and the first search {search:.1f} s")
    return int(extra >= 10 or opened >= 1)


if __name__ == "__main__":
    sys.exit(main())

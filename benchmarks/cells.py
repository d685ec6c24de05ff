"""What one more cell costs in a grid of the AppTek paper's size. Exits with 1 unless it is under a fifth of the grid.

    python benchmarks/cells.py [--sessions N] [--keep DIR]

Each figure is of `werflow run` after recognition has finished. The text is real and the errors are random. The audio
is a few seconds of noise, since scoring never reads it.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from measuring import CORPORA, WERFLOW, header, measure, row

from werflow.core.session import Recording, Session, Turn
from werflow.corpus.manifest_writer import write_manifest
from werflow.corpus.reader import read_corpus

TURNS, TURN_WORDS, TURN_SAMPLES = 36, 20, 1600
RECOGNIZER = f"""
import random
from pathlib import Path

from werflow.recognition.base import Recognition, Recognizer


class Sloppy(Recognizer):
    percent: int

    def transcribe(self, clips):
        said = [line.split() for line in Path("said.txt").read_text().splitlines()]
        chance = random.Random(self.percent)

        def heard(clip):
            own = said[int(clip.session_id)]
            words = own[clip.span.start // {TURN_SAMPLES // TURN_WORDS} : clip.span.end // {TURN_SAMPLES // TURN_WORDS}]
            for _ in range(int(self.percent * len(words) / 100 + chance.random())):
                place = chance.randrange(len(words))
                words[place : place + 1] = chance.choices(own, k=chance.choice([0, 1, 1, 2]))
            return Recognition(" ".join(words))

        yield list(enumerate(map(heard, clips)))
"""


def write_corpus(folder, count):
    calls = read_corpus(CORPORA / "earnings21/references.jsonl.gz").sessions
    text, sessions = " ".join(call.text for call in calls).split(), []
    seconds = TURN_SAMPLES / 16_000
    for number in range(count):
        first = random.Random(number).randrange(len(text) - TURNS * TURN_WORDS)
        said = (" ".join(text[first + n * TURN_WORDS :][:TURN_WORDS]) for n in range(TURNS))
        turns = tuple(Turn(round(n * seconds, 3), round((n + 1) * seconds, 3), words) for n, words in enumerate(said))
        noise = np.random.default_rng(number).normal(0, 0.1, TURNS * TURN_SAMPLES)
        soundfile.write(audio := folder / f"{number}.wav", noise, 16_000)
        facts = {"speaker": f"s{number % 156}", "accent": f"a{number % 156 % 14}", "call": f"c{number // 2}"}
        recording = Recording(audio, 0, turns[-1].end)
        sessions.append(Session(str(number), " ".join(turn.text for turn in turns), facts, recording, turns))
    write_manifest(sessions, folder / "cuts.jsonl")
    (folder / "said.txt").write_text("".join(f"{session.text}\n" for session in sessions))
    (folder / "sloppy.py").write_text(RECOGNIZER)
    for group in ("model", "segmentation"):
        (folder / group).mkdir()
    for model in range(13):
        (folder / f"model/m{model}.yaml").write_text(f"_target_: sloppy.Sloppy\npercent: {5 + model}\n")
    for turns in (2, 3, 4):
        config = f"_target_: werflow.segmentation.fixed.FixedSegmenter\nseconds: {round(turns * seconds, 3)}\n"
        (folder / f"segmentation/by{turns}.yaml").write_text(config)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sessions", type=int, default=1746)
    parser.add_argument("--keep", type=Path, help="work in this new folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := (args.keep or Path(scratch, "grid")).absolute()).mkdir()
        write_corpus(folder, args.sessions)
        models = ",".join(f"m{model}" for model in range(12))
        grid = "config_dir=.", "manifest=cuts.jsonl", f"models={models}", "segmentations=manual,by2,by3,by4"
        header("Work", "Seconds", "Share of the grid", "Peak MB")
        steps = {
            "Score and report 48 cells": (),
            "Add a 49th": ("extra_cells=m12.manual",),
            "A new seed": ("extra_cells=m12.manual", "seed=1"),
        }
        seconds = []
        for label, more in steps.items():
            measure(*WERFLOW, "run", *grid, *more, "--", "--until", "recognized", cwd=folder)
            measured = measure(*WERFLOW, "run", *grid, *more, cwd=folder)
            seconds.append(measured.seconds)
            row(label, measured.seconds, f"{measured.seconds / seconds[0]:.0%}", f"{measured.peak_mb:.0f}")
    return int(seconds[1] >= seconds[0] / 5)


if __name__ == "__main__":
    sys.exit(main())

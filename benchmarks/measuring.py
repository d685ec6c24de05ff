"""What the benchmarks share: the corpora, and timing a whole process."""

import json
import os
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CORPORA = Path(os.environ.get("WERFLOW_TEST_DATA", HERE.parent.parent / "shared")).resolve() / "corpora"
HARPER_VALLEY = CORPORA / "harper_valley" / "cuts.jsonl"
WERFLOW = ("-m", "werflow")
CHECKPOINTS = {
    "parakeet_v3": "nvidia/parakeet-tdt-0.6b-v3",
    **{f"whisper_{size}": f"openai/whisper-{size}" for size in ("tiny", "base", "small")},
}

# A child's peak memory starts from its parent's, so a small process starts the one that is measured.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.run([sys.executable, *sys.argv[1:]]).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"\\n{time.perf_counter() - began} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss / 2**10}")
sys.exit(status)
"""


class Measured(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_mb: float
    """Of the largest process."""
    output: str


def measure(*arguments, cwd=None):
    """Run Python with these arguments."""
    done = subprocess.run(
        [sys.executable, "-c", LAUNCHER, *map(str, arguments)], capture_output=True, text=True, cwd=cwd
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, arguments))} failed:\n{done.stderr[-3000:]}")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    return Measured(*map(float, figures.split()), output)


def row(*cells):
    """A row of a Markdown table."""
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def header(*columns):
    row(*columns)
    row(*["---"] * len(columns))


def show(label, *arguments):
    """Measure, and print a row of seconds, processor seconds and peak memory."""
    measured = measure(*arguments)
    row(label, measured.seconds, measured.processor_seconds, f"{measured.peak_mb:.0f}")
    return measured.seconds


def repeated_manifest(corpus, count, target):
    """A manifest of any size, whose sessions share the corpus's audio files."""
    cuts = [json.loads(line) for line in (CORPORA / corpus / "cuts.jsonl").read_text().splitlines()]
    for cut in cuts:
        source = cut["recording"]["sources"][0]
        source["source"] = str(CORPORA / corpus / source["source"])
    with target.open("w") as file:
        for number, cut in enumerate(islice(cycle(cuts), count)):
            file.write(json.dumps(cut | {"id": f"{cut['id']}-{number}"}) + "\n")
    return target

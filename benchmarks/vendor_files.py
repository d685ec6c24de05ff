"""How the cost of scoring a folder of vendors' files grows with their number.

    python benchmarks/vendor_files.py [--files N]

Each file is a ten-minute stereo call in Deepgram's JSON, against a typed dialogue with labels and time stamps. The
calls are joined from Harper Valley's references and its recogniser's output. Each figure is of a process on one core.
"""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from pathlib import Path

from measuring import HARPER_VALLEY, WERFLOW, header, measure, row

SECONDS = 600
READ = """
import sys
from pathlib import Path
from werflow.api.inputs import Given
from werflow.formats.options import ReadOptions
Given.of(Path(sys.argv[1]), Path(sys.argv[2])).read(ReadOptions(), None, {})
"""


def real_calls():
    """For each call, its turns as (start, duration, role, reference, hypothesis)."""
    calls = defaultdict(list)
    for cut in map(json.loads, HARPER_VALLEY.read_text().splitlines()):
        for turn in cut["supervisions"]:
            texts = turn["text"], turn["custom"]["machine_transcript"]
            calls[cut["custom"]["call"]].append((turn["start"], turn["duration"], cut["custom"]["role"], *texts))
    return [sorted(turns) for turns in calls.values()]


def long_call(calls, chance):
    turns, reached = [], 0
    while reached < SECONDS:
        turns += [(reached + start, *rest) for start, *rest in chance.choice(calls)]
        reached = max(start + duration for start, duration, *_ in turns)
    return turns


def dialogue(turns):
    return "".join(f"[{int(at // 60):02}:{at % 60:05.2f}] {role.title()}: {said}\n" for at, _, role, said, _ in turns)


def reply(turns):
    """A turn's words share it evenly."""
    channels = {"agent": [], "caller": []}
    for start, duration, role, _, heard in turns:
        step = duration / max(len(words := heard.split()), 1)
        for index, word in enumerate(words):
            times = {"start": round(start + index * step, 3), "end": round(start + (index + 1) * step, 3)}
            channels[role].append({"word": word, **times, "confidence": 0.9, "punctuated_word": word})
    best = ({"transcript": " ".join(word["word"] for word in words), "words": words} for words in channels.values())
    return json.dumps({"results": {"channels": [{"alternatives": [each]} for each in best]}})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, default=1000)
    most = parser.parse_args().files
    calls, chance = real_calls(), random.Random(0)

    header("Files", "Reading, s", "Scoring in all, s", "ms a file", "Peak MB")
    with tempfile.TemporaryDirectory() as scratch:
        references, vendor = Path(scratch, "references"), Path(scratch, "deepgram")
        references.mkdir()
        vendor.mkdir()
        written = 0
        for count in (most // 4, most // 2, most):
            for number in range(written, count):
                turns = long_call(calls, chance)
                (references / f"call{number}.txt").write_text(dialogue(turns))
                (vendor / f"call{number}.json").write_text(reply(turns))
            written = count
            reading = measure("-c", READ, references, vendor)
            whole = measure(*WERFLOW, "score", "--ref", references, "--hyp", vendor, "--cores", 1, "--json")
            row(count, reading.seconds, whole.seconds, 1000 * whole.seconds / count, f"{whole.peak_mb:.0f}")


if __name__ == "__main__":
    main()

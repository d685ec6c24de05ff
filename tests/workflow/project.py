"""A user's folder: a few seconds of each of the first demo sessions, and classes of their own."""

import importlib
import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import soundfile

from werflow.core import bundle
from werflow.core.files import write_text
from werflow.workflow.__main__ import MODULES
from werflow.workflow.gather import gather
from werflow.workflow.job import Job
from werflow.workflow.layout import Layout
from werflow.workflow.run import plan_run

SETTINGS = ("config_dir=own", "manifest=data/cuts.jsonl", "name=run", "models=parrot", "segmentations=whole")


class Project:
    def __init__(self, folder):
        self.folder = folder

    def create(self):
        (self.folder / "data").mkdir(parents=True)
        self.save([self.cut(number) for number in range(3)])
        (self.folder / "own/model").mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("parrot.py"), self.folder / "own")
        self.write("own/model/parrot.yaml", "_target_: parrot.Parrot\n")
        self.answer("'hello'")
        return self

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def answer(self, expression):
        self.write("answer.txt", expression)

    def cut(self, number):
        demo = json.loads(bundle.DEMO_MANIFEST.read_text().splitlines()[number])
        turn = min(demo["supervisions"], key=lambda turn: abs(turn["duration"] - 2.5))
        audio = bundle.DEMO_MANIFEST.parent / demo["recording"]["sources"][0]["source"]
        rate = demo["recording"]["sampling_rate"]
        samples, _ = soundfile.read(audio, round((turn["duration"] + 0.2) * rate), round(turn["start"] * rate))
        soundfile.write(self.folder / f"data/{number}.flac", samples, rate)
        duration, name = len(samples) / rate, f"s{number}"
        supervision = {"id": name, "recording_id": name, "start": 0, "duration": turn["duration"], "channel": 0}
        return {
            **{"id": name, "start": 0, "duration": duration, "channel": 0, "type": "MonoCut"},
            "supervisions": [supervision | {"text": turn["text"], "custom": {"other": "something else"}}],
            "recording": {
                **{"id": name, "sampling_rate": rate, "num_samples": len(samples), "duration": duration},
                "sources": [{"type": "file", "channels": [0], "source": f"{number}.flac"}],
            },
        }

    def cuts(self):
        return [json.loads(line) for line in (self.folder / "data/cuts.jsonl").read_text().splitlines()]

    def save(self, cuts):
        self.write("data/cuts.jsonl", "".join(json.dumps(cut) + "\n" for cut in cuts))

    def start(self, *arguments, settings=SETTINGS, env=None, prefix=(), **options):
        return subprocess.Popen(
            [*prefix, sys.executable, "-m", "werflow", "run", "--cores", "1", *settings, *arguments],
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            **options,
        )

    def run(self, *arguments, status=0, **options):
        """Run the command to its end, and return how many clips the parrot answered."""
        before = len(self.noted("calls"))
        process = self.start(*arguments, **options)
        self.output = process.communicate(timeout=600)[0]
        assert process.returncode == status, self.output
        assert "Traceback" not in self.output
        return len(self.noted("calls")) - before

    def evaluate(self, *overrides, settings=SETTINGS, whole=False):
        """Run the jobs that are due in this process, which is far quicker. `ran` then has their stages.

        Those after recognition run only with `whole`.
        """
        before, self.ran = len(self.noted("calls")), []
        with chdir(self.folder):
            plan = plan_run({"overrides": [*settings, *overrides]})
            (plan.folder / "work").mkdir(parents=True, exist_ok=True)
            (plan.folder / "work/lock").touch()
            try:
                for stage, output, *wildcards in [*_jobs(Layout(plan)), *(_later_jobs(Layout(plan)) if whole else ())]:
                    if not Path(output).exists():
                        self.ran.append(stage)
                        module = next(name for name, stages in MODULES.items() if stage in stages)
                        function = getattr(importlib.import_module(f"werflow.workflow.{module}"), stage)
                        function(Job(plan, Path(output), 1), *wildcards)
                return gather(Job(plan, Path(Layout(plan).published), 1))
            finally:
                self.asked = self.noted("calls")[before:]

    def texts(self, *overrides):
        """Those of the first cell."""
        return [each.text for each in self.evaluate(*overrides).cells[0].transcripts.values()]

    def noted(self, name):
        file = self.folder / f"{name}.txt"
        return file.read_text().split() if file.exists() else []

    def entries(self, kind):
        return list(self.folder.glob(f"results/cache/{kind}/*/[!.]*.jsonl"))

    @property
    def results(self):
        return self.folder / "results/run"

    def summary(self):
        return json.loads((self.results / "summary.json").read_text())

    def hypotheses(self, cell="parrot.whole"):
        lines = (self.results / f"hypotheses/{cell}.jsonl").read_text().splitlines()
        return [json.loads(line)["text"] for line in lines]


def _jobs(files):
    plan = files.plan
    if plan.dataset_downloads:
        yield "fetch_dataset", files.dataset_fetched
    yield "validate", files.sessions
    yield from (("convert", files.audio(shard), shard) for shard in files.shards)
    yield from (("segment", files.spans(n, shard), n, shard) for n in plan.segmentations for shard in files.shards)
    yield "fetch_models", files.assignment
    yield "check", files.checked
    for name, model in plan.models.items():
        yield from (("transcribe", files.transcripts(name, s), name, s) for s in files.shards if model.untimed)
        yield from (("stream", files.streamed(name, each), name, each) for each in model.timed)


def _later_jobs(files):
    write_text(Path(files.plan_file), "")
    yield "normalize", files.references
    yield from (("score", file, *Path(file).stem.rsplit(".", 1)) for file in map(files.scored, files.plan.scorings))
    yield "aggregate", files.summary
    yield "report", files.published

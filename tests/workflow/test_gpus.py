import os
import subprocess
import sys

import pytest

JOB = """
import logging, os, sys
from werflow.workflow.gpus import own_gpus
logging.basicConfig(stream=sys.stdout, level="INFO", format="%(message)s")
with own_gpus(int(sys.argv[1])):
    print(os.environ.get("CUDA_VISIBLE_DEVICES"))
    sys.stdin.read()
"""


@pytest.fixture
def start(tmp_path):
    """Start a job that holds its GPUs until it is killed, on a machine whose nvidia-smi lists three."""
    smi = tmp_path / "nvidia-smi"
    smi.write_text("#!/bin/sh\nprintf 'GPU-a\\nGPU-b\\nGPU-c\\n'\n")
    smi.chmod(0o755)
    machine = {key: value for key, value in os.environ.items() if key != "CUDA_VISIBLE_DEVICES"}
    machine |= {"PATH": str(tmp_path), "TMPDIR": str(tmp_path)}
    jobs = []

    def started(count=1, **env):
        command = [sys.executable, "-u", "-c", JOB, str(count)]
        jobs.append(subprocess.Popen(command, env=machine | env, stdin=-1, stdout=-1, text=True))
        return jobs[-1]

    yield started
    for job in jobs:
        job.kill()
        job.communicate()


def said(job):
    return job.stdout.readline().strip()


def test_jobs_get_a_gpu_each_and_wait_for_that_of_a_killed_one(start):
    holders = {said(job): job for job in [start(), start(), start()]}
    assert set(holders) == {"GPU-a", "GPU-b", "GPU-c"}
    late = start()
    assert said(late) == "Waiting for a free GPU."
    holders["GPU-b"].kill()
    assert said(late) == "GPU-b"


def test_a_job_that_waits_for_two_holds_none(start):
    assert said(start(2)) == "GPU-a,GPU-b"
    assert said(start(2)) == "Waiting for a free GPU."
    single = start()
    assert "GPU-c" in (said(single) for _ in range(2))


def test_the_users_choice_of_gpus_is_kept(start):
    assert {said(job) for job in [start(CUDA_VISIBLE_DEVICES="5,7") for _ in range(2)]} == {"5", "7"}


@pytest.mark.parametrize("given", ["0", ""])
def test_a_schedulers_assignment_is_left_alone(start, given):
    assert [said(start(CUDA_VISIBLE_DEVICES=given)) for _ in range(2)] == [given, given]


def test_nothing_changes_without_a_need_or_a_gpu(start):
    assert said(start(0)) == said(start(PATH="/nowhere")) == "None"


@pytest.mark.parametrize(("visible", "device", "told"), [("0", "auto", True), ("", "auto", False), ("0", "cpu", False)])
def test_a_job_says_that_it_leaves_its_gpu_idle(project, monkeypatch, caplog, visible, device, told):
    code = "class Slow(Parrot):\n    device: str\n    def identity(self):\n        return {'device': 'cpu'}\n"
    project.write("own/slow.py", f"from parrot import Parrot\n{code}")
    project.write("own/model/slow.yaml", f"_target_: slow.Slow\ndevice: {device}\nresources: {{gpus: 1}}\n")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    caplog.set_level("INFO", "werflow")
    project.evaluate("models=slow")
    assert ("slow runs on the processor" in caplog.text) == told

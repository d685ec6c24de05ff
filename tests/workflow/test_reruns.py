"""Each test counts the clips that a real model is given."""

import json
import os

import jiwer
import numpy as np
import soundfile
from whisper_normalizer.english import EnglishTextNormalizer

from werflow.corpus.texts import read_hypotheses
from werflow.recognition.hub.device import choose_device, choose_precision


def test_an_unchanged_run_does_nothing_and_shows_the_table(finished_once):
    written = (finished_once.results / "summary.json").stat().st_mtime_ns
    assert finished_once.run() == 0
    assert (finished_once.results / "summary.json").stat().st_mtime_ns == written
    assert "counted.whole" in finished_once.output


def test_another_normaliser_and_shard_count_run_no_model(finished):
    speed = finished.summary()["cells"][0]["rtfx"]
    assert finished.run("normalizer=whisper", "shards=2") == 0
    normalise, hypotheses = (
        EnglishTextNormalizer(),
        read_hypotheses(finished.results / "hypotheses/counted.whole.jsonl"),
    )
    expected = jiwer.wer(
        [normalise(cut["supervisions"][0]["text"]) for cut in finished.cuts()],
        [normalise(hypotheses[cut["id"]].text) for cut in finished.cuts()],
    )
    (cell,) = finished.summary()["cells"]
    assert round(cell["wer_pooled"], 6) == round(100 * expected, 6) < 50
    assert round(cell["rtfx"], 6) == round(speed, 6)


def test_a_changed_reference_or_transcript_key_rescores_without_a_model(finished):
    words, cuts = finished.summary()["cells"][0]["ref_words"], finished.cuts()
    cuts[0]["supervisions"][0]["text"] += " banana"
    finished.save(cuts)
    assert finished.run() == 0
    assert finished.summary()["cells"][0]["ref_words"] == words + 1
    assert finished.run("transcript_key=other") == 0
    assert finished.summary()["cells"][0]["ref_words"] == 6
    assert finished.run() == 0
    assert finished.summary()["cells"][0]["ref_words"] == words + 1


def test_only_new_and_changed_recordings_are_transcribed(finished):
    finished.save([*finished.cuts(), finished.cut(3)])
    assert finished.run() == 1
    audio = finished.folder / "data/0.flac"
    before, (samples, rate) = audio.stat(), soundfile.read(audio)
    soundfile.write(audio, samples[::-1], rate)
    os.utime(audio, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert finished.run() == 1


def test_a_new_segmentation_or_model_runs_only_its_cells(finished):
    # fixed30 gives these short sessions the same span as whole, so it needs no model either.
    assert finished.run("segmentations=[whole,manual,fixed30]") == 3
    louder = ["+model@model.louder=counted", "model.louder.gain=1.5"]
    assert finished.run("models=[counted,louder]", *louder) == 3
    assert [cell["cell"] for cell in finished.summary()["cells"]] == ["counted.whole", "louder.whole"]


def test_a_changed_decoding_setting_or_force_runs_the_model(finished):
    assert finished.run("model.counted.gain=0.5") == 3
    assert finished.run("--force_transcription", "--limit_to", "2") == 2


def test_the_skip_flags(finished):
    assert finished.run("--skip_transcription", "segmentations=manual", status=2) == 0
    assert "no transcript of 's0'" in finished.output
    assert finished.run("--skip_evaluation") == 0
    assert (finished.results / "hypotheses/counted.whole.jsonl").exists()
    assert not (finished.results / "summary.json").exists()
    assert finished.run("--skip_transcription") == 0
    assert finished.summary()["cells"][0]["sessions"] == 3


def test_one_long_window_in_one_shard_puts_its_whole_cell_in_float32(project):
    cuts = project.cuts()
    samples, rate = soundfile.read(audio := project.folder / "data/0.flac")
    soundfile.write(audio, np.pad(samples, (0, 31 * rate - len(samples))), rate)
    cuts[0]["duration"] = 31
    cuts[0]["recording"] |= {"duration": 31, "num_samples": 31 * rate}
    project.save(cuts)
    grid = "segmentations=[manual,whole]"
    assert project.run(grid, "precision=auto", "shards=2") == 6
    usual = choose_precision("auto", choose_device("auto"))
    assert [cell["precision"] for cell in project.summary()["cells"]] == [usual, "float32"]
    recorded = json.loads((project.results / "provenance.json").read_text())["models"]["counted"]["precision"]
    assert recorded == ("float32" if usual == "float32" else {"manual": usual, "whole": "float32"})
    # No check precedes a lone job, which must decide alike.
    assert project.run(grid, "precision=auto") == 0
    assert project.run("precision=bfloat16", "limit_to=1") == 1

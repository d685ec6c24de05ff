"""What runs again after each kind of change."""

import os
import shutil
import sys

import numpy as np
import pytest
import soundfile

from werflow.core.errors import InputError
from werflow.workflow import convert

ON_AUDIO = {"convert", "segment", "fetch_models", "transcribe"}
GRID = "segmentations=[whole,manual]"


def test_a_change_to_references_or_scoring_runs_no_job_on_audio(project):
    project.evaluate(GRID)
    cuts = project.cuts()
    for word in ("banana", "cherry"):
        cuts[0]["supervisions"][0]["text"] += f" {word}"
        cuts[0]["custom"] = {"accent": word}
        project.save(cuts)
        assert project.evaluate(GRID).sessions[0].text.endswith(word)
        assert project.ran == ["validate"]
    for change in ("transcript_key=other", "normalizer=whisper", "seed=3", "on_failure=exclude", "prices=parrot=1"):
        project.evaluate(GRID, change)
        assert not ON_AUDIO & set(project.ran)


def test_a_moved_turn_is_segmented_and_transcribed_again_and_nothing_else(project):
    project.evaluate(GRID)
    cuts = project.cuts()
    cuts[1]["supervisions"][0]["duration"] = 1.0
    project.save(cuts)
    assert project.evaluate(GRID).cells[1].transcripts["s1"].segments[0].end == 1.0
    assert project.asked == ["s1"]
    assert "convert" not in project.ran and project.ran.count("segment") == 1


def test_a_users_segmenter_may_read_the_reference(project):
    project.write(
        "own/by_words.py",
        "from werflow.segmentation.whole import Span, WholeSegmenter\n"
        "class ByWords(WholeSegmenter):\n"
        "    def spans(self, session, wav): return [Span(0, 1600 * len(session.text.split()))]\n",
    )
    own, cuts = ("segmentations=own", "segmentation.own._target_=by_words.ByWords"), project.cuts()
    project.evaluate(*own)
    cuts[0]["supervisions"][0]["text"] = "two words"
    project.save(cuts)
    assert project.evaluate(*own).cells[0].transcripts["s0"].segments[0].end == 0.2


def test_only_new_and_changed_recordings_are_transcribed(project):
    project.evaluate()
    project.save([*project.cuts(), project.cut(3)])
    project.evaluate()
    assert project.asked == ["s3"]
    audio = project.folder / "data/0.flac"
    before, (samples, rate) = audio.stat(), soundfile.read(audio)
    soundfile.write(audio, samples[::-1], rate)
    os.utime(audio, ns=(before.st_atime_ns, before.st_mtime_ns))
    project.evaluate("shards=2")
    assert project.asked == ["s0"]


def test_a_new_segmentation_model_or_setting_runs_only_its_cells(project):
    project.evaluate()
    # fixed30 gives these short sessions the same span as whole.
    project.evaluate("segmentations=[whole,manual,fixed30]")
    assert len(project.asked) == 3
    evaluation = project.evaluate("models=[parrot,other]", "+model@model.other=parrot", "model.other.precision=x")
    assert [cell.id for cell in evaluation.cells] == ["parrot.whole", "other.whole"]
    assert len(project.asked) == 3 and project.ran.count("transcribe") == 1


def test_a_model_is_loaded_once_and_only_if_it_has_work(project):
    two = "models=[parrot,other]", "+model@model.other=parrot", "model.other.language=de", GRID
    project.evaluate(*two)
    project.evaluate(*two, "shards=2")
    assert project.noted("loads") == ["en", "de"]


def test_a_conversion_that_rounds_differently_orphans_no_transcript(project, monkeypatch):
    project.evaluate()

    def on_another_machine(recording, target):
        samples, rate = soundfile.read(recording.path, dtype="int16")
        soundfile.write(target, samples ^ 1, rate, format="WAV")

    monkeypatch.setattr(convert, "convert_audio", on_another_machine)
    shutil.rmtree(project.folder / "results/cache/audio")
    assert project.texts("name=laptop") == ["hello"] * 3
    assert not project.asked


def test_a_new_identity_runs_the_model_and_is_never_passed_over(project):
    versioned = "model.parrot._target_=parrot.Versioned"
    project.write("version.txt", "1")
    project.evaluate(versioned)
    project.write("version.txt", "2")
    with pytest.raises(InputError, match="no transcript of 's0'"):
        project.evaluate(versioned, "skip_transcription=true")
    project.answer("'two'")
    assert project.texts(versioned) == ["two"] * 3


@pytest.mark.parametrize(
    "statement", ["import helper", "from kit import words as helper", "import kit.relay as helper"]
)
def test_editing_a_helper_module_runs_the_model(project, statement):
    project.write(
        "own/mine.py",
        "from werflow.recognition.base import Recognition, Recognizer\n"
        "class Mine(Recognizer):\n"
        "    def transcribe(self, clips):\n"
        f"        {statement}\n"
        "        yield [(index, Recognition(helper.WORD)) for index in range(len(clips))]\n",
    )
    project.write("own/kit/relay.py", "from .words import WORD")
    for word in ("one", "three"):
        for name in ("helper", "kit/words"):
            project.write(f"own/{name}.py", f"WORD = {word!r}")
        for name in ("helper", "kit", "kit.words", "kit.relay"):
            sys.modules.pop(name, None)
        assert project.texts("model.parrot._target_=mine.Mine") == [word] * 3
    project.write("own/unrelated.py", "")
    project.evaluate("model.parrot._target_=mine.Mine")
    assert "transcribe" not in project.ran


def test_editing_a_file_in_argv_runs_the_program(project):
    command = "models=command", "model.command.argv=[sh,-c,'cat $0',weights.bin]"
    for word in ("one", "two"):
        project.write("weights.bin", word)
        assert project.texts(*command) == [word] * 3


def test_code_that_changes_during_a_run_is_not_cached_under_its_old_hash(project):
    project.answer("Path('own/parrot.py').touch() or 'mixed'")
    with pytest.raises(InputError, match=r"parrot\.py changed during the run"):
        project.evaluate()
    assert not project.entries("transcripts")


def test_one_long_window_in_one_shard_changes_how_its_whole_cell_runs(project):
    cuts = project.cuts()
    samples, rate = soundfile.read(audio := project.folder / "data/0.flac")
    soundfile.write(audio, np.pad(samples, (0, 31 * rate - len(samples))), rate)
    cuts[0]["duration"] = 31
    cuts[0]["recording"] |= {"duration": 31, "num_samples": 31 * rate}
    project.save(cuts)
    project.answer("self.precision")
    evaluation = project.evaluate(GRID, "shards=2", "model.parrot.trained_seconds=30")
    assert [{each.text for each in cell.transcripts.values()} for cell in evaluation.cells] == [{"high"}, {"low"}]
    assert evaluation.provenance["models"]["parrot"]["precision"] == {"whole": "high", "manual": "low"}
    assert "1 of 3 segments are longer than the 30 s" in evaluation.cells[0].notes[0]
    assert not evaluation.cells[1].notes


def test_an_unrelated_package_runs_no_job_unless_a_users_class_could_use_it(project, tmp_path):
    command = "models=command", "model.command.argv=[sh,-c,'echo hi']"
    sys.path.append(str(tmp_path))
    for number, (settings, reruns) in enumerate([(command, False), ((), True)]):
        project.evaluate(*settings)
        (tmp_path / f"unrelated-{number}.0.dist-info").mkdir()
        project.evaluate(*settings)
        assert bool(project.ran) == reruns

from pathlib import Path

import pytest
import torch

from werflow.audio.convert import convert
from werflow.corpus.manifest import read_manifest

DEMO = Path(__file__).parents[3] / "demo/corpus/cuts.jsonl"


@pytest.fixture(scope="session")
def call(tmp_path_factory):
    """The WAV file of 70 s of one side of a call."""
    wav = tmp_path_factory.mktemp("demo") / "call.wav"
    convert(read_manifest(DEMO)[0].recording, wav)
    return wav


@pytest.fixture
def as_cuda(monkeypatch):
    """The processor runs a GPU's route."""
    monkeypatch.setattr("werflow.recognition.hub.replay.COARSE_DEVICES", ("cpu",))
    monkeypatch.setattr("werflow.recognition.hub.model.choose_device", lambda _wanted: "cuda")
    monkeypatch.setattr("transformers.PreTrainedModel.to", lambda model, *_, **__: model)


@pytest.fixture(params=["cpu", *(["cuda", "cuda graphs"] if torch.cuda.is_available() else ["cpu as cuda"])])
def device(request, monkeypatch):
    """A model's settings for each device. Where there is no GPU, the processor runs a GPU's route too."""
    # Falling back to the stock route would hide the very faults that these tests look for.
    monkeypatch.setattr("werflow.recognition.hub.base.HubRecognizer.on_trial", False)
    if request.param == "cpu as cuda":
        request.getfixturevalue("as_cuda")
    return {"device": "cpu" if request.param == "cpu" else "cuda", "cuda_graphs": request.param == "cuda graphs"}

import pytest

from tests.corpus.builders import werflow, write_audio
from werflow.corpus.manifest import read_manifest


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("007.wav", "é b.wav"):
        write_audio(tmp_path / "my data" / name)
    return tmp_path / "my data"


@pytest.fixture
def stereo(tmp_path):
    return write_audio(tmp_path / "calls/call.wav", channels=2).parent


@pytest.fixture
def imported(tmp_path):
    def run(*arguments):
        assert werflow("import", *arguments, "--out", tmp_path / "cuts.jsonl") == 0
        return read_manifest(tmp_path / "cuts.jsonl")

    return run


@pytest.fixture
def refusal(tmp_path, capsys):
    def run(*arguments):
        assert werflow("import", *arguments, "--out", tmp_path / "cuts.jsonl") == 2
        assert not (tmp_path / "cuts.jsonl").exists()
        return capsys.readouterr().err

    return run

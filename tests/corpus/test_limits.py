"""Each refusal runs in a process with a cap on memory, which reading the whole input would break."""

import gzip
import json
import os
import resource
import subprocess
import sys

import pytest

from tests.corpus.builders import cut, turn, write, write_audio, write_rows
from tests.corpus.reading import read_hypotheses
from werflow.audio.probe import probe
from werflow.core import limits
from werflow.core.errors import InputError
from werflow.corpus.manifest import read_manifest


def validate_capped(manifest):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    command = [sys.executable, "-m", "werflow", "validate", "--manifest", manifest]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, preexec_fn=cap, env=environment, capture_output=True, text=True)


def packed(megabyte, count, start=b""):
    """gzip members can be joined, so a large file costs nothing to make."""
    return gzip.compress(start) + gzip.compress(megabyte) * count


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(packed(b"x" * 2**20, 100, b'{"id": "'), "characters in a line", id="line"),
        pytest.param(packed(b" " * (2**20 - 1) + b"\n", 100, b"[\n"), "characters in one piece", id="list"),
        pytest.param(packed(b"\n" * 2**20, 20_000), "unpacks to over the limit", id="unpacked"),
        pytest.param(packed(b"[" * 2**20, 1, b'{"id": '), "nested over the limit", id="nesting"),
        pytest.param(packed(b"{\n" * 2**19, 100, b"{}\n"), "limit of 1,000 faults", id="faults"),
        pytest.param(
            gzip.compress(json.dumps(cut(supervisions=[turn("a " * 10**7)])).encode(), 1),
            "250,000 words in a session",
            id="words",
        ),
    ],
)
def test_beyond_a_limit_comes_a_refusal(tmp_path, content, cause):
    result = validate_capped(write(tmp_path / "cuts.jsonl.gz", content))
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert cause in result.stderr


def test_the_limits_on_words_and_nesting_are_as_stated(tmp_path):
    def read(words, levels):
        row = f'{{"id": "a", "text": "{"a " * words}", "x": {"[" * (levels - 1)}1{"]" * (levels - 1)}}}'
        return read_hypotheses(write(tmp_path / "h.jsonl", row))

    assert read(limits.SESSION_WORDS, limits.NESTING)
    with pytest.raises(InputError, match="words in a session"):
        read(limits.SESSION_WORDS + 1, 1)
    with pytest.raises(InputError, match="nested over the limit"):
        read(1, limits.NESTING + 1)


def test_audio_beyond_the_limits_is_refused(tmp_path):
    with pytest.raises(InputError, match="sample rate of 2 Hz"):
        probe(write_audio(tmp_path / "slow.wav", rate=2))
    path = write_audio(tmp_path / "long.wav", subtype="ULAW")
    header = path.read_bytes()[: path.read_bytes().index(b"data") + 4]
    os.truncate(write(path, header + b"\xff" * 4), 37 * 3600 * 8000)
    with pytest.raises(InputError, match="limit of 36 hours"):
        probe(path)


def test_one_session_may_have_very_many_turns(tmp_path):
    manifest = write_rows(tmp_path / "cuts.jsonl", cut(supervisions=[turn("a", speaker="s")] * 50_000))
    assert len(read_manifest(manifest, check_audio=False)[0].text.split()) == 50_000


@pytest.mark.slow
def test_100_000_sessions_validate_within_a_gigabyte(tmp_path):
    write_audio(tmp_path / "a.wav")
    manifest = write_rows(tmp_path / "cuts.jsonl", *(cut(n, supervisions=[turn()] * 8) for n in range(100_000)))
    assert "sessions    100,000" in validate_capped(manifest).stdout

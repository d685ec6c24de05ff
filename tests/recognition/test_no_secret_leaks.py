"""Whole runs whose servers and program repeat every secret that they get, in errors and then in results."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from benchmarks.delay_server import write_corpus
from tests.recognition.test_deepgram import results
from tests.transport.servers import KEY, http_server, websocket_server

MARK = "Zq9"
"""In every secret but the key."""
UNNAMED = (
    f"3f2b8c1e-7a4d-4e9b-8{MARK}-5d6e7f8a9b0c",
    f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{MARK}-dBjftJeZ4CVP",
    f"wJalrXUtnFEMI/K7MDENG/{MARK}-bPxRfiCY",
)
"""A UUID, a JWT and a key with slashes."""


def leaks(folder, runs):
    written = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".wav"}
    unpacked = {path: gzip.decompress(content) for path, content in written.items() if path.suffix == ".gz"}
    everything = written | unpacked | {"the terminal": b"".join(run.stdout + run.stderr for run in runs)}
    return [
        str(place) for place, content in everything.items() if f"{MARK}-".encode() in content or KEY.encode() in content
    ]


def test_no_byte_that_a_run_writes_or_prints_holds_a_secret(tmp_path):
    folder, is_mended = tmp_path / "work", tmp_path / "mended"
    write_corpus(folder / "corpus", recordings=1, seconds=0.6)
    (tmp_path / "asr.sh").write_text(f'echo "$@" "$TEST_KEY" >&2; echo "$2 $6 $7 $8"; test -e "{is_mended}"')

    def echo(request):
        heard = f"{request.headers['Authorization']} {request.query['sig'][0]} {request.form['api_key'][0].decode()}"
        return (200, {"text": heard}) if is_mended.exists() else (400, heard)

    def echo_stream(connection):
        heard = f"{connection.request.headers['Authorization']} {connection.request.path}"
        while isinstance(connection.recv(), bytes):
            pass
        connection.send(results(heard, True) if is_mended.exists() else json.dumps({"type": "Error", "why": heard}))

    def run(*more):
        arguments = [
            "--manifest",
            "corpus/cuts.jsonl",
            "--run_name",
            "trial",
            "segmentations=[whole]",
            *settings,
            *more,
        ]
        environment = os.environ | {"TEST_KEY": KEY, "XDG_CACHE_HOME": str(folder / "home")}
        command = [sys.executable, "-m", "werflow", "run", *arguments]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True)

    with http_server(echo) as (url, requests), websocket_server(echo_stream) as streams:
        secret_flags = f"--api-key, {MARK}-flag1, '--token={MARK}-flag2', 'KEY={MARK}-flag3', -k, {', '.join(UNNAMED)}"
        in_others = f"-p, {MARK}-pw, -H, 'Authorization: Bearer {MARK}-header', 'https://me:{MARK}-login@asr.example'"
        settings = [
            "models=[command,openai,deepgram]",
            f"model.command.argv=[sh, '{tmp_path}/asr.sh', {secret_flags}, {in_others}]",
            f"model.openai.base_url='{url}/v1?sig={MARK}-query'",
            f"model.openai.form.api_key={MARK}-form",
            f"model.openai.form.account={MARK}-pw2",
            f"model.deepgram.url=ws://127.0.0.1:{streams.port}",
            f"model.deepgram.query.access_token={MARK}-parameter",
            "model.deepgram.retries=0",
            *(f"model.{name}.key_env=TEST_KEY" for name in ("openai", "deepgram")),
        ]
        runs = [run(f"model.command.argv=[asr, --api-key, {MARK}-unclosed"), run("--", "--keep-going")]
        assert [each.returncode for each in runs] == [2, 1], runs[-1].stderr
        assert requests and streams.requests and b"--api-key [secret]" in runs[1].stderr
        assert leaks(folder, runs) == []
        is_mended.touch()
        runs.append(run())
    assert runs[-1].returncode == 0, runs[-1].stderr
    assert "--token=[secret]" in (folder / "results/trial/provenance.json").read_text()
    assert (folder / "results/trial/report.html").exists()
    assert leaks(folder, runs) == []


@pytest.mark.parametrize(
    "typed",
    [
        ["model.command.argv=[asr,", "-k,", f"{UNNAMED[0]}]"],
        ["model.command.argv=[asr,", f"{UNNAMED[0]}]"],
        [f"model.command.argv=asr -k {UNNAMED[1]}"],
        [f"model.command.argv=['asr -k {MARK}-pw']"],
        [f"model.command.argv=[asr, -k, '${{{UNNAMED[0]}']"],
        [f"model.comand.argv=[asr, -k, {UNNAMED[2]}]"],
    ],
)
def test_a_mistyped_command_is_refused_without_its_secret(tmp_path, typed):
    command = [sys.executable, "-m", "werflow", "run", "models=command", "segmentations=whole", *typed]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert run.returncode == 2 and leaks(tmp_path, [run]) == [], run.stderr

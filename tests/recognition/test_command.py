import os
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.transport.servers import clip, failure, outcomes, texts, wait_until_ended
from werflow.core.errors import InputError
from werflow.recognition.command import Command

DESCRIBE = """
import sys, wave
audio = wave.open(sys.argv[-1].removeprefix("--in="))
print("café", audio.getframerate(), audio.getnframes(), *sys.argv[1:-1], sep="\\n")
"""


@pytest.mark.parametrize("last", [[], ["--in={wav}"]])
def test_the_program_gets_a_wav_file_and_its_arguments_untouched_by_a_shell(last):
    program = Command(argv=[sys.executable, "-Xutf8", "-c", DESCRIBE, "$HOME;{x}", *last], concurrency=2)
    found = texts(program.transcribe([clip("a", 0.5), clip("b", 1)]))
    assert found == {0: "café 16000 8000 $HOME;{x}", 1: "café 16000 16000 $HOME;{x}"}


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo half; echo no licence for $MY_TOKEN >&2; exit 3", r"status 3\.\nno licence for \[secret\]"),
        ("echo half; kill -9 $$", "status -9"),
        (r"printf '\377'", "not UTF-8"),
        ("yes", "more than the limit"),
    ],
)
def test_a_failure_is_never_a_transcript(monkeypatch, script, reason):
    monkeypatch.setenv("MY_TOKEN", "0123456789abcdef")
    said = failure(Command(argv=["sh", "-c", script]).transcribe([clip("call 7")]))
    assert re.search(f"'sh' failed on session 'call 7': .*{reason}", said)


def test_a_program_that_hangs_is_stopped_with_its_children(tmp_path):
    hang = Command(argv=["sh", "-c", 'sleep 600 & echo $! > "$0"; wait', str(tmp_path / "pid")], timeout=1)
    assert "did not finish in 1 s" in failure(hang.transcribe([clip("a")]))
    wait_until_ended([int((tmp_path / "pid").read_text())])


def test_the_language_reaches_the_program_and_the_cache_key():
    program = Command(argv=["sh", "-c", "echo {language}"])
    assert texts(program.for_language("de").transcribe([clip("a")])) == {0: "de"}
    assert program.for_language("de").identity() != program.for_language("en").identity()


def test_a_whole_command_line_as_one_item_is_explained():
    with pytest.raises(InputError, match=r"not found.*No shell"):
        Command(argv=["python my.py {wav}"]).load()


def in_background(tmp_path, child, script):
    """The outcome of a script that first starts `child`, which inherits its output."""
    program = Command(argv=["sh", "-c", f'{child} & echo $! > "$0"; {script}', str(tmp_path / "pid")], timeout=120)
    try:
        return outcomes(program.transcribe([clip("a")]))
    finally:
        with suppress(ProcessLookupError):
            os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)


def test_a_background_child_that_holds_the_output_is_not_waited_for(tmp_path):
    assert in_background(tmp_path, "sleep 600", "seq 30000") == ({0: " ".join(map(str, range(1, 30001)))}, {})


@pytest.mark.parametrize(("child", "script"), [("sleep 600", ":"), ("while sleep 0.1; do echo x; done", "echo hi")])
def test_text_that_may_come_from_the_background_is_not_guessed_at(tmp_path, child, script):
    found, reasons = in_background(tmp_path, child, script)
    assert not found and "in the background" in reasons[0]


def test_a_secret_of_argv_that_the_program_echoes_is_hidden():
    def program(script):
        return Command(argv=["sh", "-c", script, "--api-key", "hunter2-x9"]).transcribe([clip("a")])

    assert texts(program("echo hello $1")) == {0: "hello [secret]"}
    assert failure(program("echo who is $1 >&2; exit 1")).endswith("who is [secret]")


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["asr.py", "w.bin", "my conf.yaml", "de.lm", "calls.log", "seen.txt", "net/a.onnx", "net/.lock", "tmp/x"]
    for path in map(Path, names):
        path.parent.mkdir(exist_ok=True)
        path.touch()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--weights", "w.bin", "my conf.yaml"], ["w.bin", "my conf.yaml"]),
        (["--config=my conf.yaml", "LM=de.lm", "@seen.txt"], ["my conf.yaml", "de.lm", "seen.txt"]),
        (["-c", "asr -w w.bin --c='my conf.yaml' {wav} 2>> seen.txt"], ["w.bin", "my conf.yaml"]),
        (["{language}.lm"], ["de.lm"]),
        (["net", "tmp", ".", "", "x" * 5000], ["net/a.onnx"]),
        (["--model-dir", "tmp"], ["tmp/x"]),
        (["--model-cache", "tmp"], []),
        (["calls.log", "--log-file=seen.txt", "-o", "de.lm", "/dev/stdout"], []),
    ],
)
def test_the_files_that_argv_names_decide_the_result(files, arguments, expected):
    program = Command(argv=[sys.executable, "asr.py", *arguments]).for_language("de")
    code = [Path(sys.executable), Path("asr.py")]
    assert (program.former_input_files(), program.input_files()) == (code, [*code, *map(Path, expected)])


@pytest.mark.parametrize("arguments", [["lib/main.py"], ["-m", "lib.main"], ["-c", "python lib/main.py {wav}"]])
def test_the_modules_that_a_script_imports_decide_the_result(files, arguments):
    Path("lib").mkdir()
    for name, code in {"main": "import json\nfrom . import words", "words": "from . import deep", "deep": ""}.items():
        Path(f"lib/{name}.py").write_text(code)
    Path("lib/unused.py").touch()
    _, *found = Command(argv=[sys.executable, *arguments]).input_files()
    assert [file.stem for file in found] == ["main", "words", "deep"]


def test_a_kaldi_models_folder_decides_the_result(files):
    Path("vosk/am").mkdir(parents=True)
    Path("vosk/am/final.mdl").touch()
    assert Command(argv=[sys.executable, "vosk"]).input_files()[1:] == [Path("vosk/am/final.mdl")]


def test_a_file_that_the_program_writes_can_be_named(files):
    program = Command(argv=[sys.executable, "seen.txt", "net"], writes=["seen.txt", "net"])
    assert program.input_files() == [Path(sys.executable)]


# Logs as many programs do, and then acts by the length of its audio.
CHATTY = """
echo "loaded $0 in $$ ms" >&2
case $(wc -c < "$0") in 16044) echo hello;; 32044) ;; *) echo "out of memory" >&2; echo;; esac
"""


@pytest.mark.parametrize("script", ["echo no licence >&2", "echo no licence >&2; echo"])
def test_a_complaint_without_text_is_no_silence(script):
    said = failure(Command(argv=["sh", "-c", script]).transcribe([clip("call 7")]))
    assert re.search(r"(?s)'call 7'.*no text.*no licence$", said)


def test_a_programs_usual_log_is_no_complaint_and_is_kept(caplog):
    caplog.set_level("DEBUG", "werflow")
    clips = [clip("quiet", 1), clip("broken", 2), clip("spoken", 0.5)]
    found, reasons = outcomes(Command(argv=["sh", "-c", CHATTY]).transcribe(clips))
    assert found == {0: "", 2: "hello"}
    assert list(reasons) == [1] and reasons[1].endswith("out of memory")
    assert caplog.text.count("loaded") == 3


def test_a_program_that_says_nothing_at_all_heard_nothing():
    assert texts(Command(argv=["true"]).transcribe([clip("a")])) == {0: ""}

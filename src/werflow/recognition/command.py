"""Any program that is given a WAV file and prints its text."""

import asyncio
import logging
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, Self

from pydantic import Field, PositiveFloat, PositiveInt

from werflow.core.errors import InputError
from werflow.core.secrets import scrubbed, secrets_in, speech_scrubber
from werflow.recognition.base import Batch, Clip, Failed, Need, Recognition, Recognizer, language_for
from werflow.recognition.concurrent import concurrently, wav_bytes
from werflow.recognition.named_files import named_files
from werflow.transport.backlog import ClipError
from werflow.transport.program import output_of
from werflow.transport.throttle import Throttle

WAV = "{wav}"
LANGUAGE = "{language}"
SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".pl", ".rb", ".jar")

logger = logging.getLogger(__name__)


class Command(Recognizer):
    unkeyed: ClassVar[frozenset[str]] = Recognizer.unkeyed | {"concurrency", "timeout", "language", "writes"}

    argv: list[str] = Field(min_length=1)
    """The program and its arguments. The WAV file's path replaces `{wav}`, or else comes last."""
    language: str = "en"
    """Replaces `{language}`."""
    writes: list[Path] = Field(default_factory=list)
    """Files or folders in `argv` that the program changes, and that so must not decide the cache key."""
    label: str = "default"
    """A program's libraries can change unseen. Another label gives a fresh run."""
    concurrency: PositiveInt = 1
    timeout: PositiveFloat = 3600

    @property
    def speed_basis(self) -> str:
        return f"wall-clock time of the program, started for each segment, {self.concurrency} at a time"

    @property
    def _argv(self) -> list[str]:
        return [argument.replace(LANGUAGE, self.language) for argument in self.argv]

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"argv": self._argv}

    def for_language(self, language: str) -> Self:
        super().for_language(language)
        is_told = self._argv != self.argv
        return self.model_copy(update={"language": language_for(language, self.language)}) if is_told else self

    def former_input_files(self) -> list[Path]:
        """The program and its scripts."""
        program, *arguments = self._argv
        names = [shutil.which(program), *(argument for argument in arguments if argument.endswith(SCRIPT_SUFFIXES))]
        return [Path(name) for name in names if name and Path(name).is_file()]

    def input_files(self) -> list[Path]:
        code = self.former_input_files()
        written = [path.resolve() for path in self.writes]
        others = dict.fromkeys(path for path in named_files(self._argv[1:]) if path not in code)
        return [*code, *(path for path in others if not any(map(path.resolve().is_relative_to, written)))]

    def needs(self) -> list[Need]:
        if shutil.which(program := self._argv[0]):
            return []
        hint = " No shell is used, so each argument is an item of `argv`." if " " in program else ""
        remedy = self._scrubbed(f"The program '{program}' was not found, or is not executable.{hint}")
        return [Need("its program", remedy)]

    def check(self) -> None:
        for need in self.needs():
            raise InputError(need.remedy)

    def load(self) -> None:
        self.check()

    def transcribe(self, clips: Sequence[Clip]) -> Iterator[Batch]:
        """No text is silence only if all on stderr is the program's usual log: lines that it also writes with text."""
        usual: set[str] = set()
        textless: dict[int, tuple[set[str], str]] = {}
        hide = speech_scrubber(secrets_in({"argv": self.argv}))

        async def recognize(clip: Clip) -> Recognition:
            text, said = await self._output_of(clip)
            lines = {re.sub(r"[\W\d]+", " ", line) for line in said.splitlines() if line.strip()}
            if text:
                usual.update(lines)
            elif not lines <= usual:
                textless[id(clip)] = lines, said[-1000:]
            return Recognition(hide(text))

        with asyncio.Runner() as runner:
            for batch in concurrently(runner, recognize, clips, self.concurrency, Throttle()):
                if clear := [(index, result) for index, result in batch if id(clips[index]) not in textless]:
                    yield clear
        reason = "it printed no text, but wrote this to stderr. If that is no error, send its stderr elsewhere"
        for index, clip in enumerate(clips):
            if id(clip) in textless:
                lines, said = textless[id(clip)]
                yield [(index, Recognition("") if lines <= usual else Failed(self._failure(clip, reason, said)))]

    async def _output_of(self, clip: Clip) -> tuple[str, str]:
        """The text, and the end of stderr."""
        with TemporaryDirectory(prefix="werflow-", ignore_cleanup_errors=True) as folder:
            wav, complaints = Path(folder, "audio.wav"), Path(folder, "stderr")
            wav.write_bytes(wav_bytes(clip))
            argv = self._argv if any(WAV in argument for argument in self.argv) else [*self._argv, WAV]
            text = reason = ""
            try:
                printed = await output_of([each.replace(WAV, str(wav)) for each in argv], complaints, self.timeout)
                text = " ".join(printed.decode("utf-8-sig").split())
            except TimeoutError:
                reason = f"it did not finish in {self.timeout:g} s. If it is only slow, raise `timeout`"
            except UnicodeDecodeError:
                reason = "what it printed is not UTF-8"
            except OSError as error:
                reason = str(error)
            # Cut in two steps, so that the cut which shows leaves no half of a secret.
            said = self._scrubbed(complaints.read_text(encoding="utf-8", errors="replace")[-20_000:]).strip()
        if reason:
            raise ClipError(self._failure(clip, reason, said[-1000:]))
        if said:
            logger.debug("On session '%s' the program wrote to stderr:\n%s", clip.session_id, said[-1000:])
        return text, said.replace(folder, "")

    def _failure(self, clip: Clip, reason: str, said: str) -> str:
        return f"The program '{self._argv[0]}' failed on session '{clip.session_id}': {reason}.\n{said}".strip()

    def _scrubbed(self, text: str) -> str:
        return scrubbed(text, secrets_in({"argv": self.argv}))

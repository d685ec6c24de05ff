"""Running one task's recogniser on what the cache lacks."""

import logging
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from werflow.core.errors import InputError, WerflowError, listed
from werflow.core.events import Meter
from werflow.core.hardware import processor
from werflow.core.secrets import scrubbed, speech_scrubber
from werflow.core.span import Span
from werflow.experiment.unfinished import read_mark, run_again
from werflow.recognition.base import Clip, Failed, Recognition
from werflow.store.keys import file_state, key_of
from werflow.store.own_code import is_built_in
from werflow.store.transcripts import Piece, TranscriptStore
from werflow.workflow.convert import intact_wav
from werflow.workflow.tasks import Task

Answers = list[tuple[Clip, Recognition | Failed]]

CRASHES_TO_BLAME = 2
"""The first may come of what earlier sessions left in the process, so the session gets a fresh one."""
HOPELESS_CRASHES = 10

logger = logging.getLogger(__name__)


@dataclass
class Transcription:
    task: Task
    store: TranscriptStore
    files: dict[Path, tuple[Any, ...]]
    """The state of each file that decides the text, from before the store's key was made."""
    failures: dict[tuple[str, Span], str] = field(default_factory=dict)

    def run(self, meter: Meter) -> None:
        """Store each batch as it comes."""
        job, recognizer = self.task.variant.job, self.task.variant.recognizer
        clips, hide = self._clips(), speech_scrubber()
        hardware = recognizer.accelerator() or f"{processor()}, {job.threads} threads"
        basis = None if self.task.timed else recognizer.speed_basis
        start, stored = time.perf_counter(), False
        for batch in self._answers(clips):
            elapsed, start = time.perf_counter() - start, time.perf_counter()
            now = datetime.now(UTC).isoformat(timespec="seconds")
            seconds = sum(clip.span.seconds for clip, _ in batch)
            if changed := [path for path, state in self.files.items() if file_state(path) != state]:
                raise InputError(
                    f"{changed[0]} changed during the run. Run the same command again. If a `command` writes that file "
                    "itself, list it in the model's `writes`."
                )
            dear = self.task.timed or recognizer.vendor is not None
            for clip, result in batch:
                key = self.task.audio_keys[clip.session_id]
                if not isinstance(result, Recognition | Failed):
                    result = Failed(f"its answer for '{clip.session_id}' is {result!r}, not a Recognition.")
                elif isinstance(result, Recognition) and not isinstance(result.text, str):
                    result = Failed(f"its text for '{clip.session_id}' is {result.text!r}, not a string.")
                if isinstance(result, Failed):
                    self.failures[key, clip.span] = scrubbed(result.reason)
                    logger.info("%s", result.reason)
                    continue
                if not stored:
                    self._mark_forced_run()
                stored, dear = True, dear or result.reply is not None
                share = elapsed * clip.span.seconds / seconds
                piece = Piece(
                    *(clip.span, hide(result.text), bool(result.truncated), share, hardware, now, basis),
                    log=result.log,
                    segments=tuple(result.segments),
                    reply=result.reply,
                    round=self.store.rounds.since,
                )
                self.store.add(key, piece)
            self.store.save_if_due(at_once=dear or bool(job.crashes.counts))
            meter.advance(seconds)

    def _clips(self) -> list[Clip]:
        job, missing = self.task.variant.job, self.task.missing(self.store)
        wanted = set(missing.values())
        sessions = {session.id: session for session in job.sessions if session.id in wanted}
        wavs = {id_: intact_wav(job.cache, session, self.task.cuts[id_].audio) for id_, session in sessions.items()}
        hosted = self.task.variant.recognizer.server_address is not None
        return [
            Clip(id_, wavs[id_], span, sessions[id_].recording, self.store.receipt(key, span) if hosted else None)
            for (key, span), id_ in missing.items()
        ]

    def _mark_forced_run(self) -> None:
        """From its first new answer on, a forced run is one that the next run must finish."""
        plan = self.task.variant.job.plan
        for name, model in plan.models.items() if plan.options.force_transcription else ():
            if read_mark(plan.folder, name, plan.recognizer(name)).round != model.round:
                run_again(plan, name, model.round)

    def _answers(self, clips: list[Clip]) -> Iterator[Answers]:
        """Neither an exception nor a crash says which session caused it, so after one, each that is left goes alone."""
        crashes, left = self.task.variant.job.crashes, dict(enumerate(clips))
        if not crashes.counts[self._part()]:
            yield from self._ask(left)
        sessions: dict[str, list[Clip]] = {}
        for clip in left.values():
            sessions.setdefault(clip.session_id, []).append(clip)
        counts = {id_: crashes.counts[self._part(id_)] for id_ in sessions}
        if sum(counts.values()) >= HOPELESS_CRASHES and not any(map(self.store.pieces, self.task.audio_keys.values())):
            suspects = listed(id_ for id_ in counts if counts[id_])
            raise WerflowError(f"it crashed on {suspects}, and has answered for none. {crashes.message}")
        # Bad sessions tend to lie together, and in their own order could make a sound model look hopeless.
        for id_ in sorted(sessions, key=lambda id_: (-counts[id_], random.random())):
            if counts[id_] >= CRASHES_TO_BLAME:
                yield [(clip, Failed(crashes.message)) for clip in sessions[id_]]
            else:
                yield from self._ask(dict(enumerate(sessions[id_])), id_)

    def _part(self, session: str | None = None) -> str:
        """The name by which crashes are counted: on this session alone, or on all together."""
        return key_of(self.task.name, session)

    def _ask(self, left: dict[int, Clip], alone: str | None = None) -> Iterator[Answers]:
        """Take each clip that is answered out of `left`. `alone` names their session, if it is asked for alone."""
        recognizer, clips = self.task.variant.recognizer, list(left.values())
        try:
            with self.task.variant.job.crashes.during(self._part(alone)):
                for batch in (recognizer.transcribe_timed if self.task.timed else recognizer.transcribe)(clips):
                    yield [(left.pop(index), result) for index, result in batch if index in left]
            left.clear()
        except (Exception, SystemExit) as error:
            # werflow's own recognisers yield `Failed` for a session's fault, and raise when all others would fail too.
            fatal = isinstance(error, WerflowError) and (is_built_in(type(recognizer)) or recognizer.server_address)
            if fatal or not left:
                raise
            logger.debug("The recogniser raised:", exc_info=True)
            if alone is not None:
                said = str(error) if isinstance(error, WerflowError) else repr(error)
                yield [(clip, Failed(f"it failed on session '{alone}': {said}")) for clip in left.values()]

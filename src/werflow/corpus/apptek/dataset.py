"""The benchmark as a dataset: downloaded from the hub, or read from a local copy."""

import hashlib
import logging
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, groupby, pairwise
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import BeforeValidator, Field, PositiveInt

from werflow.core.errors import InputError, listed, suggest
from werflow.core.faults import Faults
from werflow.core.paths import absolute
from werflow.core.session import Recording, Session, Turn
from werflow.core.values import TOLERANCE, as_list
from werflow.corpus.apptek.layout import LEAVE_OUT, ChannelRow, metadata_name, read_channels, read_turns
from werflow.corpus.dataset import Dataset, Survey
from werflow.text.mappings import FILE_NAME as MAPPINGS

Names = Annotated[list[str], BeforeValidator(as_list)]

logger = logging.getLogger(__name__)


class AppTekDataset(Dataset):
    repo: str
    revision: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
    """A commit's hash. A branch could change under the downloaded files."""
    endpoint: str | None = None
    download_dir: Path
    manifest_dir: Path
    data_dir: Path | None = None
    """A local copy, which is only read."""
    accents: Annotated[Names, Field(min_length=1)] | None = None
    """None means all that there are."""
    calls_per_accent: PositiveInt | None = None
    without_calls: Names = Field(default_factory=list)
    limit_to: PositiveInt | None = None

    @property
    def root(self) -> Path:
        return absolute(self.data_dir or self.download_dir)

    def survey(self) -> Survey:
        patterns = ("test/*/metadata.jsonl", "diarization/*/metadata.jsonl", "test/*/audio/*") if self.data_dir else ()
        files = sorted(path for pattern in patterns for path in self.root.glob(pattern))
        return Survey("apptek", self.repo, tuple(files))

    def downloads(self, path: Path) -> bool:
        return not self.data_dir and absolute(path).is_relative_to(self.root)

    def fetch(self) -> None:
        if self.data_dir:
            return
        from werflow.corpus.apptek.download import Download

        download = Download(self.repo, self.revision, self.root, self.endpoint)
        accents = self._accents_among(map(PurePosixPath, download.sizes))
        metadata = [metadata_name(split, accent) for accent in accents for split in ("test", "diarization")]
        download.get([MAPPINGS, *metadata], "metadata")
        with Faults(self.root) as faults:
            channels = self._channels(accents, faults)
            self._turns(channels, faults)  # A fault here should show before hours of downloading.
        download.get((channel.audio for channel in channels), "audio")

    def load(self) -> list[Session]:
        from werflow.corpus.manifest_writer import write_manifest

        accents = self._accents_among(
            path.relative_to(self.root) for path in self.root.glob(metadata_name("test", "*"))
        )
        with Faults(self.root) as faults:
            channels = self._channels(accents, faults)
            turns = self._turns(channels, faults)
            found = (session_of(channel, turns.get(channel.id, []), self.root) for channel in channels)
            sessions = list(filter(None, found))
        selection = digest(" ".join(str(self.root / channel.audio) for channel in channels))[:8]
        manifest = self.manifest_dir / f"cuts-{len(sessions)}-{selection}.jsonl"
        write_manifest(sessions, manifest)
        logger.info("The manifest of these %d sessions is %s", len(sessions), manifest)
        return sessions

    def _accents_among(self, files: Iterable[Path | PurePosixPath]) -> list[str]:
        known = sorted(
            file.parts[1] for file in files if len(file.parts) == 3 and file.match(metadata_name("test", "*"))
        )
        if not known:
            raise InputError(
                f"{self.root} has no {metadata_name('test', '<accent>')}. "
                "Set data_dir to the folder that holds the dataset's test/ and diarization/, or omit it to download."
            )
        for accent in self.accents or ():
            if accent not in known:
                raise InputError(f"dataset.accents: there is no accent '{accent}'. {suggest(accent, known)}")
        return [accent for accent in known if accent in (self.accents or known)]

    def _channels(self, accents: list[str], faults: Faults) -> list[ChannelRow]:
        chosen: list[ChannelRow] = []
        unmatched, seen = set(self.without_calls), dict[str, str]()
        for accent in accents:
            channels = [
                c for c in read_channels(self.root, accent, faults) if c.place.is_first(c.id, seen, "file_name")
            ]
            calls = {channel.call for channel in channels}
            unmatched -= calls
            # Names begin with the domain, so the first few in order of name would all be about agriculture.
            kept = sorted(calls - set(self.without_calls), key=digest)[: self.calls_per_accent]
            chosen += [channel for channel in channels if channel.call in kept]
        if unmatched:
            raise InputError(f"dataset.without_calls: there is no call {listed(sorted(unmatched))}.")
        return chosen[: self.limit_to]

    def _turns(self, channels: list[ChannelRow], faults: Faults) -> dict[str, list[Turn]]:
        turns: dict[str, list[Turn]] = {}
        for accent, members in groupby(channels, lambda channel: channel.metadata["accent"]):
            turns |= read_turns(self.root, accent, list(members), faults)
        return turns


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()


def session_of(channel: ChannelRow, turns: list[Turn], root: Path) -> Session | None:
    from werflow.audio.decode import AudioError
    from werflow.audio.probe import probe

    try:
        audio = probe(root / channel.audio)
        if audio.channels > 1:
            raise AudioError(f"{root / channel.audio} is not mono. Use the dataset's channel file.")
    except AudioError as error:
        channel.place.fault("file_name", str(error))
        return None
    if turns and turns[-1].start > audio.duration + TOLERANCE:
        problem = f"it lasts {audio.duration:.2f} s, but has a turn at {turns[-1].start:.2f} s"
        channel.place.fault("file_name", f"{problem}. Copy it again, {LEAVE_OUT}.")
    texts = shared_out(channel.text, [turn.text for turn in turns])
    within = (
        Turn(min(t.start, audio.duration), min(t.end, audio.duration), s) for t, s in zip(turns, texts, strict=True)
    )
    recording = Recording(root / channel.audio, 0, audio.duration)
    return Session(channel.id, channel.text, channel.metadata, recording, tuple(within))


def shared_out(reference: str, turn_texts: list[str]) -> list[str]:
    """The reference, cut where the turns' own texts end. Those may differ from it, and are never scored."""
    from rapidfuzz.distance import Levenshtein

    words, turns = reference.split(), [text.split() for text in turn_texts]
    blocks = Levenshtein.opcodes([word for turn in turns for word in turn], words).as_list()
    starts = [block[1] for block in blocks]

    def in_reference(position: int) -> int:
        _, start, _, target_start, target_end = blocks[bisect_right(starts, position) - 1]
        return int(min(target_start + position - start, target_end))

    cuts = [in_reference(position) if blocks else 0 for position in accumulate(map(len, turns[:-1]))]
    return [" ".join(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])][: len(turns)]

"""The dataset that a user's manifest describes."""

import re
from contextlib import suppress
from pathlib import Path

from pydantic import PositiveInt

from werflow.core.errors import InputError
from werflow.core.faults import Faults
from werflow.core.paths import absolute, data_folder, is_file, locate
from werflow.core.session import Session
from werflow.core.values import as_name, as_seconds
from werflow.corpus.dataset import Dataset, Survey
from werflow.corpus.manifest import read_manifest, rows_in_use
from werflow.formats.suffixes import bare_name


class ManifestDataset(Dataset):
    manifest: Path | None = None
    data_dir: Path | None = None
    transcript_key: str | None = None
    limit_to: PositiveInt | None = None

    def survey(self) -> Survey:
        if self.manifest is None:
            return Survey(name="manifest", source="")
        manifest = absolute(self.manifest)
        folder = data_folder(manifest, self.data_dir)
        sources: dict[str, None] = {}
        members = set()
        with suppress(InputError):
            for _, fields in rows_in_use(manifest, Faults(manifest), self.limit_to) if is_file(manifest) else ():
                members.add(f"{as_name(fields.get('id'))} {as_seconds(fields.get('duration')) or 0:.1f}")
                match fields:
                    case {"recording": {"sources": [{"type": "file", "source": str(source)}]}} if "\0" not in source:
                        sources[source] = None
        name = re.sub(r"[^\w.-]+", "_", f"{manifest.parent.name}-{bare_name(manifest.name)}")[-60:].strip("._-")
        files = (manifest, *(locate(source, folder) for source in sources))
        return Survey(name or "manifest", str(manifest), files, frozenset(members))

    def load(self) -> list[Session]:
        if self.manifest is None:
            raise InputError("There is no manifest. Name one, as in manifest=cuts.jsonl.")
        return read_manifest(absolute(self.manifest), self.data_dir, self.transcript_key, self.limit_to)

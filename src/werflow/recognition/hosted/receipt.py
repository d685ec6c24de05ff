"""What a vendor holds of one clip. It is kept on disk, so that the next run can go on wherever this one stops."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from werflow.core.files import write_text
from werflow.transport.backlog import ClipError


class Receipt(BaseModel):
    format: Literal[1, 2] = 2
    address: str | None = None
    """Of audio for which a job may have been made, whose id has not come back."""
    job: str | None = None
    """Paid for, and its answer not yet saved."""
    spent: list[str] = []
    """Jobs that are only left to delete."""
    _path: Path | None = None

    @classmethod
    def read(cls, path: Path | None, session_id: str) -> Self:
        try:
            receipt = cls.model_validate_json(path.read_bytes()) if path and path.exists() else cls()
        except ValidationError:
            reason = f"{path} should name a paid job of session '{session_id}', but cannot be read."
            raise ClipError(f"{reason} Remove it to send the audio again.") from None
        receipt._path = path
        return receipt

    def note(self, *, address: str | None = None, job: str | None = None) -> None:
        self.format, self.address, self.job = 2, address, job
        if self._path and (address or job or self.spent):
            write_text(self._path, self.model_dump_json())
        elif self._path:
            self._path.unlink(missing_ok=True)

    def spend(self, job: str | None) -> None:
        if job:
            self.spent.append(job)
            self.note()

    def forget(self, deleted: str) -> None:
        self.spent.remove(deleted)
        self.note(address=self.address, job=self.job)

"""ElevenLabs' Scribe, which answers at once."""

import json
import logging
import re
from contextlib import suppress
from typing import Any, ClassVar

from pydantic import PrivateAttr

from werflow.recognition.hosted.base import HostedRecognizer, Upload, VendorJob, field_of
from werflow.transport.http import Http
from werflow.transport.retry import Failure
from werflow.transport.server import Parameters

ABOUT_RETENTION = re.compile("retention|logging|enterprise", re.IGNORECASE)

logger = logging.getLogger(__name__)


class ElevenLabs(HostedRecognizer):
    unkeyed: ClassVar[frozenset[str]] = HostedRecognizer.unkeyed | {"zero_retention"}
    vendor_domain: ClassVar[str] = "elevenlabs.io"
    reply_format: ClassVar[str] = "elevenlabs"
    version_path: ClassVar[str] = "/v1"
    job_path: ClassVar[str] = "/speech-to-text/transcripts"

    zero_retention: bool = True
    """Ask that nothing be kept, which only enterprise accounts may."""

    _is_refused: bool = PrivateAttr(False)

    def authorization(self, key: str | None) -> dict[str, str]:
        return {"xi-api-key": f"{key}"}

    async def submit(self, http: Http, upload: Upload) -> VendorJob:
        if self.zero_retention and not self._is_refused:
            try:
                return await self._convert(http, upload, {"enable_logging": False})
            except Failure as failure:
                if failure.transient or not ABOUT_RETENTION.search(str(failure)):
                    raise
                if not self._is_refused:
                    logger.warning("ElevenLabs refused zero retention. Each transcript is deleted once it is saved.")
                self._is_refused = True
        return await self._convert(http, upload, {})

    async def _convert(self, http: Http, upload: Upload, query: Parameters) -> VendorJob:
        form: dict[str, Any] = {"model_id": self.model, "tag_audio_events": False, "diarize": self.diarize}
        form |= {"language_code": self.language} if self.language else {}
        form |= {name: json.dumps(value) if isinstance(value, dict) else value for name, value in self.options.items()}
        with upload.wav.open("rb") as wav:
            files = {"file": ("audio.wav", wav, "audio/wav")}
            reply = await http.request("POST", "/speech-to-text", query, upload.seconds, data=form, files=files)
        with suppress(Failure):
            return VendorJob(str(field_of(reply, "transcription_id")), reply)
        return VendorJob(None, reply)

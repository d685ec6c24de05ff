"""Deepgram's prerecorded API, which answers at once and keeps nothing to delete."""

from typing import ClassVar

from werflow.recognition.hosted.base import HostedRecognizer, Upload, VendorJob
from werflow.transport.http import Http, file_body
from werflow.transport.server import Parameters


class DeepgramBatch(HostedRecognizer):
    vendor_domain: ClassVar[str] = "deepgram.com"
    reply_format: ClassVar[str] = "deepgram"
    version_path: ClassVar[str] = "/v1"

    def authorization(self, key: str | None) -> dict[str, str]:
        return {"Authorization": f"Token {key}"}

    async def submit(self, http: Http, upload: Upload) -> VendorJob:
        query: Parameters = {"model": self.model, "mip_opt_out": True}
        query |= {"language": self.language} if self.language else {"detect_language": True}
        query |= {"diarize_model": "latest"} if self.diarize else {}
        audio = file_body(upload.wav, "audio/wav")
        return VendorJob(None, await http.request("POST", "/listen", query | self.options, upload.seconds, **audio))

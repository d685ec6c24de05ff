"""AssemblyAI's prerecorded API. Whether it trains on the audio is a setting of the account."""

import json
from typing import Any, ClassVar

from werflow.recognition.hosted.base import HostedRecognizer, JobFailed, JobLost, Upload, VendorJob, field_of
from werflow.transport.http import Http, file_body
from werflow.transport.server import Parameters

DELETED = "http://deleted_by_user"
"""The `audio_url` of a deleted job, which is still `completed`, with the text `Deleted by user.`"""


class AssemblyAI(HostedRecognizer):
    vendor_domain: ClassVar[str] = "assemblyai.com"
    reply_format: ClassVar[str] = "assemblyai"
    version_path: ClassVar[str] = "/v2"
    job_path: ClassVar[str] = "/transcript"

    def authorization(self, key: str | None) -> dict[str, str]:
        return {"Authorization": f"{key}"}

    async def prepare(self, http: Http, upload: Upload) -> str:
        audio = file_body(upload.wav, "application/octet-stream")
        return str(field_of(await http.request("POST", "/upload", None, upload.seconds, **audio), "upload_url"))

    async def submit(self, http: Http, upload: Upload) -> VendorJob:
        # With a second model in the list, the service would fall back on it, and the cell would mix the two.
        job: dict[str, Any] = {"speech_models": [self.model]}
        job |= {"language_code": self.language} if self.language else {"language_detection": True}
        job |= {"speaker_labels": True} if self.diarize else {}
        reply = await http.request("POST", self.job_path, json=job | self.options | {"audio_url": upload.address})
        return VendorJob(str(field_of(reply, "id")))

    async def listed(self, http: Http, query: Parameters) -> list[tuple[str, str, Parameters]]:
        jobs = json.loads(await http.request("GET", self.job_path, query))["transcripts"]
        return [(job["id"], job["audio_url"], {"before_id": job["id"]}) for job in jobs]

    async def discard(self, http: Http, upload: Upload) -> str:
        # With none of the user's settings, since one of those may be what was refused.
        job = {"audio_url": upload.address, "speech_models": ["universal-2"], "audio_end_at": 250}
        return str(field_of(await http.request("POST", self.job_path, json=job), "id"))

    async def collect(self, http: Http, job_id: str, seconds: float) -> str | None:
        reply = await http.request("GET", f"{self.job_path}/{job_id}", None, seconds)
        status, job = field_of(reply, "status"), json.loads(reply)
        if job.get("is_deleted") or job.get("audio_url") == DELETED:
            raise JobLost
        if status == "error":
            raise JobFailed(job.get("error"))
        return None if status in ("queued", "processing") else reply

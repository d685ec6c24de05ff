"""Speechmatics' batch API. Whether it trains on the audio is a setting of the account."""

import json
import uuid
from typing import Any, ClassVar

from werflow.recognition.hosted.base import HostedRecognizer, JobFailed, JobLost, Upload, VendorJob, field_of
from werflow.transport.http import Http
from werflow.transport.server import Parameters

OWN_CODES = {None: "auto", "zh": "cmn"}


class Speechmatics(HostedRecognizer):
    vendor_domain: ClassVar[str] = "speechmatics.com"
    reply_format: ClassVar[str] = "speechmatics"
    version_path: ClassVar[str] = "/v2"
    job_path: ClassVar[str] = "/jobs"

    def authorization(self, key: str | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"}

    async def prepare(self, http: Http, upload: Upload) -> str:
        return f"{uuid.uuid4().hex}.wav"

    async def submit(self, http: Http, upload: Upload) -> VendorJob:
        settings: dict[str, Any] = {"model": self.model, "language": OWN_CODES.get(self.language, self.language)}
        settings |= {"diarization": "speaker"} if self.diarize else {}
        form = {"config": json.dumps({"type": "transcription", "transcription_config": settings | self.options})}
        with upload.wav.open("rb") as wav:
            files = {"data_file": (upload.address, wav, "audio/wav")}
            reply = await http.request("POST", self.job_path, None, upload.seconds, data=form, files=files)
        return VendorJob(str(field_of(reply, "id")))

    async def listed(self, http: Http, query: Parameters) -> list[tuple[str, str, Parameters]]:
        jobs = json.loads(await http.request("GET", self.job_path, query))["jobs"]
        return [(job["id"], job.get("data_name"), {"created_before": job["created_at"]}) for job in jobs]

    async def collect(self, http: Http, job_id: str, seconds: float) -> str | None:
        reply = await http.request("GET", f"{self.job_path}/{job_id}")
        match field_of(reply, "job", "status"):
            case "created" | "running":
                return None
            case "done":
                return await http.request("GET", f"{self.job_path}/{job_id}/transcript", None, seconds)
            case "deleted" | "expired":
                raise JobLost
            case status:
                errors = field_of(reply, "job").get("errors") or [status]
                raise JobFailed("; ".join(str(e.get("message") if isinstance(e, dict) else e) for e in errors))

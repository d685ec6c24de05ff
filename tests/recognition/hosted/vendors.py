"""Stand-ins for the vendors' services, as answers for `http_server`. Each hears "level N" in audio of that level."""

import json
import re
from itertools import count

from tests.transport.servers import KEY

NOT_FOUND = 404, {"error": "not found"}


def words(level):
    """Text, start, end and speaker."""
    return [("level", 0.0, 0.1, 0), (str(level), 0.1, 0.2, 1)] if level else []


def text(level):
    return " ".join(word[0] for word in words(level))


class Vendor:
    header = "Authorization", KEY

    def __init__(self):
        self.jobs = {}
        """The level of each that the vendor still has."""
        self.paid = []
        self.running = 1
        """How many more questions about a job are answered with 'not yet'."""
        self.rejects = set()
        self.addresses = {}
        """What the list of jobs calls the audio of each."""
        self._numbers = count(1)

    def __call__(self, request):
        if request.headers[self.header[0]] != self.header[1]:
            return 401, {"error": "Wrong key"}
        return self.answer(request, request.method, *request.path.strip("/").split("/"))

    def start(self, level, address=None):
        self.paid.append(level)
        self.jobs[job := f"job{next(self._numbers)}"] = level
        self.addresses[job] = address
        return job

    def page(self, request, cursor):
        """Newest first."""
        jobs = list(self.jobs)
        older = jobs[: jobs.index(request.query[cursor][0])] if cursor in request.query else jobs
        return older[::-1][: int(request.query["limit"][0])]

    def is_running(self):
        self.running -= 1
        return self.running >= 0


class Deepgram(Vendor):
    header = "Authorization", f"Token {KEY}"

    def answer(self, request, *route):
        if route != ("POST", "v1", "listen"):
            return NOT_FOUND
        self.paid.append(level := request.level)
        if level in self.rejects:
            return 200, {"err_code": "Bad Request", "err_msg": "corrupt audio"}
        heard = [{"word": w, "start": s, "end": e, "speaker": who} for w, s, e, who in words(level)]
        channel = {"alternatives": [{"transcript": text(level), "confidence": 1, "words": heard}]}
        return 200, {"metadata": {"request_id": "r", "channels": 1}, "results": {"channels": [channel]}}


class AssemblyAI(Vendor):
    def __init__(self):
        super().__init__()
        self.deleted = set()
        self.uploads = set()
        """Each goes only with a job that was made of it."""
        self._upload_numbers = count(1)

    def answer(self, request, *route):
        match route:
            case "POST", "v2", "upload":
                self.uploads.add(address := f"http://127.0.0.1/upload/{next(self._upload_numbers)}/{request.level}")
                return 200, {"upload_url": address}
            case "POST", "v2", "transcript":
                if "no_such_option" in (asked := json.loads(request.body)):
                    return 400, {"error": "Invalid endpoint schema"}
                job = self.start(int((address := asked["audio_url"]).split("/")[-1]), address)
                return 200, {"id": job, "status": "queued", "audio_url": address}
            case "GET", "v2", "transcript":
                page = self.page(request, "before_id")
                return 200, {"transcripts": [{"id": job, "audio_url": self.addresses[job]} for job in page]}
            case "GET", "v2", "transcript", job if job in self.jobs:
                return 200, {"id": job, "audio_url": "http://127.0.0.1/upload"} | self.state(self.jobs[job])
            case _, "v2", "transcript", job if job in self.jobs or job in self.deleted:
                self.jobs.pop(job, None)
                self.deleted.add(job)
                self.uploads.discard(self.addresses[job])
                return 200, {
                    "id": job,
                    "status": "completed",
                    "text": "Deleted by user.",
                    "audio_url": "http://deleted_by_user",
                }
        return 400, {"error": "Transcript lookup error, transcript id not found"}

    def state(self, level):
        if self.is_running():
            return {"status": "processing"}
        if level in self.rejects:
            return {"status": "error", "error": "corrupt audio"}
        heard = [
            {"text": w, "start": int(s * 1000), "end": int(e * 1000), "speaker": "AB"[who], "confidence": 1}
            for w, s, e, who in words(level)
        ]
        return {"status": "completed", "text": text(level), "words": heard}


class ElevenLabs(Vendor):
    header = "xi-api-key", KEY
    is_enterprise = True

    def answer(self, request, *route):
        match route:
            case "POST", "v1", "speech-to-text":
                if request.query.get("enable_logging") == ["false"] and not self.is_enterprise:
                    return 403, {"detail": {"message": "Zero retention mode is only for enterprise customers."}}
                if (level := request.level) in self.rejects:
                    return 400, {"detail": {"message": "corrupt audio"}}
                heard = [
                    {"text": w, "start": s, "end": e, "type": "word", "speaker_id": f"speaker_{who}", "logprob": 0}
                    for w, s, e, who in words(level)
                ]
                known = {"language_code": "eng", "language_probability": 1, "transcription_id": self.start(level)}
                return 200, known | {"text": text(level), "words": heard}
            case "DELETE", "v1", "speech-to-text", "transcripts", job if job in self.jobs:
                del self.jobs[job]
                return 200, {}
        return NOT_FOUND


class Speechmatics(Vendor):
    header = "Authorization", f"Bearer {KEY}"

    def answer(self, request, *route):
        about = {"created_at": "2026-01-01T00:00:00Z", "data_name": "audio.wav", "duration": 1}
        match route:
            case "POST", "v2", "jobs":
                return 201, {"id": self.start(request.level, re.search(rb'filename="(.*?)"', request.body)[1].decode())}
            case "GET", "v2", "jobs":
                page = self.page(request, "created_before")
                return 200, {"jobs": [{"id": job, "created_at": job, "data_name": self.addresses[job]} for job in page]}
            case "GET", "v2", "jobs", job if job in self.jobs:
                rejected = {"status": "rejected", "errors": [{"timestamp": "t", "message": "corrupt audio"}]}
                ended = rejected if self.jobs[job] in self.rejects else {"status": "done"}
                return 200, {"job": about | {"id": job} | ({"status": "running"} if self.is_running() else ended)}
            case "GET", "v2", "jobs", job, "transcript" if job in self.jobs:
                results = [
                    {"type": "word", "start_time": s, "end_time": e}
                    | {"alternatives": [{"content": w, "confidence": 1, "language": "en", "speaker": f"S{who + 1}"}]}
                    for w, s, e, who in words(self.jobs[job])
                ]
                metadata = {"created_at": about["created_at"], "type": "transcription"}
                return 200, {"format": "2.9", "job": about | {"id": job}, "metadata": metadata, "results": results}
            case "DELETE", "v2", "jobs", job if job in self.jobs:
                del self.jobs[job]
                return 200, {"job": about | {"id": job, "status": "deleted"}}
        return NOT_FOUND


VENDORS = {"deepgram_batch": Deepgram, "assemblyai": AssemblyAI, "elevenlabs": ElevenLabs, "speechmatics": Speechmatics}

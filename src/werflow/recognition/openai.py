"""OpenAI's transcription API, or a server that speaks it."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Self
from urllib.parse import SplitResult

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError

from werflow.formats.replies import failure
from werflow.recognition.base import Batch, Clip, Recognition, language_for
from werflow.recognition.concurrent import concurrently, wav_bytes
from werflow.recognition.remote import RemoteRecognizer
from werflow.transport.http import Http, connected
from werflow.transport.retry import Failure
from werflow.transport.server import Parameters, parse_url

PATH = "/audio/transcriptions"


class OpenAIReply(BaseModel, extra="allow"):
    text: str


class OpenAI(RemoteRecognizer):
    unkeyed: ClassVar[frozenset[str]] = RemoteRecognizer.unkeyed | {"concurrency"}
    vendor_domain: ClassVar[str] = "openai.com"

    base_url: str
    model: str
    language: str | None = None
    form: Parameters = Field(default_factory=dict)
    """More fields for the server, such as `prompt` or `temperature`."""
    concurrency: PositiveInt = 1
    timeout: PositiveFloat = 600

    @property
    def speed_basis(self) -> str:
        return f"wall-clock time of the requests, {self.concurrency} at a time, with the network"

    def endpoint(self) -> SplitResult:
        url = parse_url(self.base_url, ("http", "https"))
        return url._replace(path=url.path.rstrip("/").removesuffix(PATH) + PATH)

    def for_language(self, language: str) -> Self:
        super().for_language(language)
        is_left_out = "language" not in self.model_fields_set
        if (is_left_out and language == "en") or self.form.keys() & {"language", "languages"}:
            return self
        return self.model_copy(update={"language": language if is_left_out else language_for(language, self.language)})

    def transcribe(self, clips: Sequence[Clip]) -> Iterator[Batch]:
        server = self.server()
        with connected(server, {"Authorization": f"Bearer {server.key}"}) as (runner, http):

            async def recognize(clip: Clip) -> Recognition:
                wav = wav_bytes(clip)
                return (await server.persist(lambda: self._request(http, wav), f"on session '{clip.session_id}'"))[0]

            yield from concurrently(runner, recognize, clips, self.concurrency, server.throttle, paid=bool(server.key))

    def _fields(self) -> Parameters:
        language: Parameters = {"language": self.language} if self.language else {}
        fields = {**self.form, **language, "model": self.model, "response_format": "json"}
        if not self.model.rpartition("/")[2].startswith("gpt-transcribe"):
            return fields
        # This family takes a list of languages, and refuses to get both fields.
        if one := fields.pop("language", None):
            fields.setdefault("languages", [str(one)])
        return {f"{name.removesuffix('[]')}[]" if isinstance(v, list) else name: v for name, v in fields.items()}

    async def _request(self, http: Http, wav: bytes) -> Recognition:
        try:
            reply = await http.request("POST", data=self._fields(), files={"file": ("audio.wav", wav, "audio/wav")})
        except Failure as error:
            # Many vendors speak this protocol, so any server that takes a key may charge.
            raise error.with_charge() if error.unconfirmed and http.server.key else error from None
        try:
            transcription = OpenAIReply.model_validate_json(reply)
        except ValidationError:
            raise Failure(f"its reply is not JSON with a `text`: {reply}", transient=False) from None
        if failure(transcription.model_extra or {}):
            raise Failure(f"it reported an error: {reply}", transient=False)
        text = http.server.hide_in_speech(transcription.text.strip())
        return Recognition(text, reply=http.server.hide(reply) if self.vendor else None)

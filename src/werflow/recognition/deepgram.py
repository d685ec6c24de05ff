"""Deepgram's live API, or a server that speaks it."""

from typing import ClassVar, Self
from urllib.parse import SplitResult, parse_qs

from pydantic import BaseModel, Field, StrictBool

from werflow.core.span import SAMPLE_RATE
from werflow.core.stream_log import Kind
from werflow.recognition.remote import RemoteRecognizer
from werflow.recognition.streamed import StreamingRecognizer
from werflow.transport.retry import Failure
from werflow.transport.server import Parameters, parse_url, with_query
from werflow.transport.streaming.caiman_protocol import ReplyAlternative
from werflow.transport.streaming.route import Dialect

AUDIO_FORMAT: Parameters = {"encoding": "linear16", "sample_rate": SAMPLE_RATE, "channels": 1}


class Message(BaseModel):
    type: str


class LiveChannel(BaseModel):
    alternatives: list[ReplyAlternative]


class LiveResults(BaseModel):
    is_final: StrictBool
    channel: LiveChannel


def read_message(frame: str) -> tuple[Kind, str]:
    message_type = Message.model_validate_json(frame).type
    if message_type == "Error":
        raise Failure(f"it reported an error: {frame}", transient=True)
    if message_type != "Results":
        return "other", ""
    results = LiveResults.model_validate_json(frame)
    text = results.channel.alternatives[0].transcript.strip() if results.channel.alternatives else ""
    return "final" if results.is_final else "partial", f" {text}" if text else ""


class Deepgram(RemoteRecognizer, StreamingRecognizer):
    vendor_domain: ClassVar[str] = "deepgram.com"

    url: str
    model: str | None = None
    query: Parameters = Field(default_factory=dict)
    """More parameters for the server, such as `language` or `endpointing`."""

    def for_language(self, language: str) -> Self:
        super().for_language(language)
        is_chosen = {"language", "detect_language"} & parse_qs(self.endpoint().query).keys()
        return (
            self
            if language == "en" or is_chosen
            else self.model_copy(update={"query": self.query | {"language": language}})
        )

    def endpoint(self) -> SplitResult:
        url = parse_url(self.url, ("ws", "wss"))
        parameters: Parameters = {"interim_results": True, **({"model": self.model} if self.model else {})}
        if "mip_opt_out" not in parse_qs(url.query):
            parameters["mip_opt_out"] = True  # Keeps the audio out of Deepgram's training.
        return with_query(
            url._replace(path=url.path.rstrip("/") or "/v1/listen"), parameters | self.query | AUDIO_FORMAT
        )

    def dialect(self) -> Dialect:
        headers = {"Authorization": f"Token {key}"} if (key := self.server().key) else {}
        return Dialect(
            read_message,
            end_of_stream='{"type":"CloseStream"}',
            headers=headers,
            answers_silence=False,
            always_finalises=True,
        )

"""The CAIMAN-ASR WebSocket protocol, for both the client and the server."""

import json

from pydantic import BaseModel, StrictBool

from werflow.core.stream_log import Kind
from werflow.transport.retry import Failure
from werflow.transport.streaming.route import Dialect

PATH = "/asr/v0.1/stream"
CONTENT_TYPE = "audio/x-raw;format=S16LE;channels=1;rate=16000"
SUBPROTOCOL = "stream.asr.api.myrtle.ai"


class ReplyAlternative(BaseModel):
    transcript: str


class Response(BaseModel):
    is_provisional: StrictBool
    alternatives: list[ReplyAlternative]
    error: object = None


def read_response(frame: str) -> tuple[Kind, str]:
    response = Response.model_validate_json(frame)
    if response.error:
        raise Failure(f"it reported an error: {frame}", transient=True)
    text = response.alternatives[0].transcript if response.alternatives else ""
    return "partial" if response.is_provisional else "final", text


def write_response(start: float, end: float, text: str, *, final: bool) -> str:
    alternatives = [{"transcript": text, "confidence": 1.0}]
    return json.dumps({"start": start, "end": end, "is_provisional": not final, "alternatives": alternatives})


DIALECT = Dialect(read_response, end_of_stream=b"", subprotocol=SUBPROTOCOL)

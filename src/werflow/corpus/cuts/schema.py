"""The part of Lhotse's MonoCut that werflow reads. Other keys are ignored."""

from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from werflow.core.faults import Place, shown

Time = Annotated[float, Field(allow_inf_nan=False)]
Duration = Annotated[float, Field(ge=0, allow_inf_nan=False)]

OTHER_CUTS = {
    "MixedCut": "a MixedCut has no audio file of its own. Save its audio with Lhotse's save_audios().",
    "MultiCut": "a MultiCut has several channels. Make a session of each with: werflow import MANIFEST",
    "PaddingCut": "a PaddingCut has no audio. Remove it.",
}


class CutModel(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class AlignmentItem(NamedTuple):
    """A list, or in old files an object."""

    symbol: str
    start: Time
    duration: Duration
    score: Any = None


class Alignment(CutModel):
    word: list[AlignmentItem] | None = None


class Supervision(CutModel):
    start: Time
    duration: Duration
    channel: int | list[int] | None = None
    text: str | None = None
    speaker: Any = None
    gender: Any = None
    language: Any = None
    custom: dict[str, Any] | None = None
    alignment: Alignment | None = None


class Source(CutModel):
    type: str
    source: Any
    channels: list[NonNegativeInt] | None = None


class CutRecording(CutModel):
    id: Any = None
    sources: list[Source]
    duration: Duration
    transforms: list[dict[str, Any]] | None = None


class Cut(CutModel):
    start: Time
    duration: Duration
    channel: NonNegativeInt = 0
    supervisions: list[Supervision]
    recording: CutRecording | None = None
    custom: dict[str, Any] | None = None


def parse_cut(fields: dict[str, Any], place: Place) -> Cut | None:
    """The cut, or None once its faults are reported."""
    kind = fields.get("type", "MonoCut")
    if kind not in ("MonoCut", "Cut"):  # Lhotse called it Cut before version 0.8.
        place.fault("type", OTHER_CUTS.get(str(kind), f"{shown(kind)} is no kind of cut. Write MonoCut."))
        return None
    try:
        return Cut.model_validate(fields)
    except ValidationError as error:
        for fault in error.errors(include_url=False):
            field = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"]).lstrip(".")
            if fault["type"].startswith("missing"):
                place.fault(field, "is missing. Add it.")
            else:
                need = "Input should be an object" if fault["type"] == "model_type" else fault["msg"]
                place.fault(field, f"is {shown(fault['input'])}. {need.replace('Input should', 'It must')}.")
        return None

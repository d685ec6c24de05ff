"""Lhotse cuts that cover parts of recordings, as public recipes write them."""

from typing import Any

from werflow.core.faults import Place
from werflow.core.values import as_metadata, as_name, as_transcript, end_time
from werflow.corpus.cuts.audio import SAVE_AUDIO, is_harmless, only_file
from werflow.corpus.cuts.reference import supervision_metadata, supervision_words
from werflow.corpus.cuts.schema import Cut, CutRecording, Supervision, parse_cut
from werflow.formats.entry import Entry, File
from werflow.formats.rows import read_json_rows


def read_parts(file: File) -> list[Entry]:
    file.account.formats["lhotse"] += 1
    entries: dict[object, Entry] = {}
    for place, fields in read_json_rows(file.path, file.faults):
        place = place.named(as_name(fields.get("id")))
        is_multi = fields.get("type") == "MultiCut"
        cut = parse_cut(fields | {"type": "MonoCut", "channel": 0} if is_multi else fields, place)
        if cut and cut.recording is None:
            place.fault("recording", "is missing, so the cut has no audio. Add the recording; features are not enough.")
        elif cut and cut.recording and not all(map(is_harmless, cut.recording.transforms or ())):
            place.fault("recording.transforms", f"werflow would not apply them. Leave such cuts out. {SAVE_AUDIO}")
        elif cut and cut.recording:
            for supervision in cut.supervisions:
                channels = _channels(supervision, fields) if is_multi else [cut.channel]
                # A supervision is in every cut that it overlaps.
                if entry := _entry(cut, cut.recording, supervision, channels, place):
                    entries.setdefault(
                        (entry.audio, entry.channel, round(entry.start, 3), entry.text, entry.who), entry
                    )
    return list(entries.values())


def _channels(supervision: Supervision, cut: dict[str, Any]) -> list[int]:
    own = cut.get("channel", 0) if supervision.channel is None else supervision.channel
    return own if isinstance(own, list) else [own]


def _entry(
    cut: Cut, recording: CutRecording, supervision: Supervision, channels: list[int], place: Place
) -> Entry | None:
    sources = [source for source in recording.sources if set(channels) <= set(source.channels or channels)]
    source = only_file(sources, place)
    text = as_transcript(supervision.text)
    if text is None:
        place.fault("supervisions.text", 'is missing. Give the reference ("" if nothing was said).')
    if not source or text is None:
        return None
    name, metadata = as_name(recording.id), as_metadata(supervision_metadata(supervision) | (cut.custom or {}))
    if name and len(recording.sources) > 1:
        name, metadata = f"{name}-{channels[0]}", {"call": name} | metadata
    is_side = len(channels) == 1 and len(source.channels or ()) > 1
    channel = str((source.channels or []).index(channels[0])) if is_side else None
    start = end_time(cut.start, supervision.start)
    span = max(start, 0.0), end_time(start, supervision.duration)
    about: dict[str, Any] = {"id": name, "audio": source.source, "duration": recording.duration, "channel": channel}
    return Entry(place, text, span, words=supervision_words(supervision), metadata=metadata, **about)

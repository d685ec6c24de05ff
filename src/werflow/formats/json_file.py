"""The kinds of JSON: a vendor's reply, Label Studio's tasks, and rows in the keys of various toolkits."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from werflow.core.errors import InputError
from werflow.core.values import as_name
from werflow.formats import columns, table
from werflow.formats.entry import Entry, File
from werflow.formats.nist import spoken
from werflow.formats.replies import ReplyError, failure, heard_in, vendors
from werflow.formats.rows import Row, read_json_rows

LHOTSE_JOIN = "Join the two with: lhotse cut simple -r RECORDINGS -s SUPERVISIONS cuts.jsonl.gz"


def read(file: File, vendor: str | None = None) -> tuple[str, list[Entry]]:
    """The kind, and its entries."""
    faults_before = len(file.faults.messages)
    rows = list(read_json_rows(file.path, file.faults))
    if len(file.faults.messages) > faults_before and not rows:
        return "json", []
    first, options = rows[0][1] if rows else {}, file.options
    if half := lhotse_half(first, options.with_audio):
        raise InputError(f"{file.path} {half}")
    if isinstance(first.get("data"), dict) and isinstance(first.get("annotations"), list):
        return "label_studio", table.from_rows(file, _label_studio_rows(file, rows))
    if isinstance(first.get("words"), str) and "session_id" in first:
        kept = ("session_id", "start_time", "end_time", "words")
        turns = [(place, {k.replace("words", "text"): row.get(k) for k in kept} | _speaker(row)) for place, row in rows]
        return "seglst", _with_labels(table.from_rows(file, turns))
    if "files" in first and "transcript" in first:
        return "caiman", table.from_rows(file, _caiman_rows(rows))
    # A row of a table may have kept a vendor's keys beside its own.
    is_table = (options.transcript_key and not options.is_hypothesis) or not first.keys().isdisjoint(
        (*columns.PREDICTION, options.transcript_key)
    )
    is_row = "text" in first and not first.keys().isdisjoint((*columns.ID, *columns.AUDIO, *columns.CALL_ID))
    objects = [row for _, row in rows]
    for name, shapes in vendors(options.config_dir).items() if rows and not is_table else ():
        fitting = [shape for shape in shapes if not (is_row and shape.yields_to_tables) and shape.matches(objects)]
        if name == vendor or (fitting and vendor is None):
            try:
                channels = heard_in(name, (fitting or shapes[-1:])[0], objects)
            except ReplyError as error:
                raise InputError(f"{file.path}: {error}") from None
            return name, spoken(file, channels if len(channels) > 1 else {"": next(iter(channels.values()))})
    if len(rows) == 1 and not columns.matching(first, columns.REFERENCE) and (reason := failure(first)):
        raise InputError(f"{file.path}: {reason} Fetch the transcript again.")
    return "json", table.from_rows(file, rows)


def lhotse_half(row: dict[str, Any], needs_audio: bool) -> str | None:
    """Why one of the two manifests that Lhotse joins into cuts will not do."""
    if row.keys() >= {"sources", "sampling_rate"}:
        return f"holds Lhotse recordings, not cuts, so it lacks the supervisions. {LHOTSE_JOIN}"
    if needs_audio and row.keys() >= {"id", "recording_id", "start", "duration"} and not {*columns.AUDIO} & row.keys():
        return f"holds Lhotse supervisions, not cuts, so it lacks the recordings. {LHOTSE_JOIN}"
    return None


def _speaker(row: dict[str, Any]) -> dict[str, Any]:
    return {"speaker": row.get("speaker")}


def _with_labels(entries: list[Entry]) -> list[Entry]:
    """These formats' speakers hold only within a recording, and their order is the spoken one where times are equal."""
    for entry in entries:
        entry.speaker = entry.metadata.get("speaker")
        entry.metadata = {key: value for key, value in entry.metadata.items() if key != "speaker"}
        entry.is_typed = entry.is_row = False
    first = {key: number for number, key in enumerate(dict.fromkeys(entry.id for entry in entries))}
    return sorted(entries, key=lambda entry: (first[entry.id], entry.start))


def _caiman_rows(rows: list[Row]) -> Iterator[Row]:
    for place, row in rows:
        # Further files are copies at other speeds, for training.
        files = row["files"] if isinstance(row.get("files"), list) else []
        match [each for each in files if isinstance(each, dict) and each.get("speed", 1) == 1]:
            case [{"fname": str(audio)}]:
                facts = {key: value for key, value in row.items() if not key.startswith("original_")}
                yield place, facts | {"audio_filepath": audio, "duration": row.get("original_duration")}
            case _:
                place.fault("files", 'must name one recording. Write [{"fname": "call.wav"}].')


def _label_studio_rows(file: File, tasks: list[Row]) -> Iterator[Row]:
    """A region's text is a turn, and its label the speaker."""
    key = file.options.transcript_key
    for place, task in tasks:
        try:
            done = [each["result"] for each in task["annotations"] if not each.get("was_cancelled")]
            results = [result for result in (done[0] if len(done) == 1 else ()) if "value" in result]
            texts = [r for r in results if r["type"] == "textarea" and key in (None, r["from_name"])]
            labels = {r.get("id"): "+".join(r["value"]["labels"]) for r in results if r["type"] == "labels"}
            facts = dict(task["data"])
            address = unquote(facts.pop(texts[0]["to_name"], None) or facts.pop("audio")) if texts else ""
            # An uploaded file gets a prefix, and a local one is named in the query.
            audio = re.sub(r"^/data/upload/\d+/(?:[0-9a-f]{8}-)?|^/data/local-files/\?d=", "", address)
            facts = {
                k: v for k, v in facts.items() if k not in (*columns.REFERENCE, *columns.PREDICTION, *columns.AUDIO)
            }
            turns = [
                {key or "text": " ".join(r["value"]["text"]), "speaker": as_name(labels.get(r.get("id")))}
                | {edge: r["value"].get(edge) for edge in ("start", "end")}
                for r in texts
            ]
            fields = sorted({result["from_name"] for result in texts})
        except (AttributeError, LookupError, TypeError):
            place.fault("", "is not a whole task of Label Studio. Export the project again, as JSON.")
            continue
        if len(done) != 1 or not texts:
            problem = f"has {len(done)} annotations" if len(done) > 1 else "has no transcript"
            place.fault("", f"{problem}. Keep one annotation with a text for each task, and export only those.")
        elif len(fields) > 1:
            place.fault("", f"has the text fields {fields}. Name the right one with --transcript_key NAME.")
        else:
            yield from ((place, facts | {"audio": audio} | turn) for turn in turns)

"""What any correct writer wrote is read back, and nothing gives a traceback."""

import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from tests.corpus.builders import cut, encode, tone, turn, werflow, write, write_audio, write_rows
from tests.corpus.reading import read_hypotheses, read_references
from werflow.audio.convert import convert
from werflow.audio.probe import probe
from werflow.core.errors import InputError
from werflow.core.session import Recording, Session, Turn, Word
from werflow.corpus.manifest import read_manifest
from werflow.corpus.manifest_dataset import ManifestDataset
from werflow.corpus.manifest_writer import write_manifest
from werflow.formats.boundaries import read_boundaries

quick = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

ids = st.text("aA07é/{}.,;\"'=", min_size=1, max_size=6)
texts = st.lists(st.text("abé字\"',;|()\\", min_size=1, max_size=5), max_size=4).map(" ".join)
times = st.integers(0, 2000).map(lambda milliseconds: milliseconds / 1000)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from([10**400, "a.wav"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("properties")
    write_audio(folder / "a.wav")
    write_audio(folder / "b.wav", channels=2)
    return folder


def read_in_every_way(path):
    ManifestDataset(manifest=path).survey()
    for read in (read_manifest, read_references, read_hypotheses, read_boundaries):
        with suppress(InputError):
            assert read(path)
    out = path.with_name("imported.jsonl")
    out.unlink(missing_ok=True)
    status = werflow("import", path, "--out", out, "--channel", "1")
    assert (status, out.exists()) in ((0, True), (2, False))
    assert status == 2 or read_manifest(out)


@quick
@given(
    st.dictionaries(ids, texts, min_size=1), st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]), st.booleans()
)
def test_tables_from_a_csv_writer_are_read_back(folder, rows, delimiter, ending, quote_all):
    table = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(table, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(
        [("id", "text"), *rows.items()]
    )
    assert {session.id: session.text for session in read_references(write(folder / "t.csv", table.getvalue()))} == rows


@st.composite
def turns(draw):
    start, end = sorted(draw(st.tuples(times, times)))
    assume((start, end) not in [(0, 0), (0, 2)])  # These stand for unknown times.
    text = draw(texts)
    return Turn(start, end, text, tuple(Word(word, start, end) for word in text.split()))


@quick
@given(st.dictionaries(ids, st.lists(turns(), min_size=1, max_size=3), min_size=1), st.dictionaries(ids, ids))
def test_a_written_manifest_is_read_back(folder, spoken, metadata):
    sessions = []
    for key, parts in spoken.items():
        parts = tuple(sorted(parts, key=lambda part: part.start))
        text = " ".join(part.text for part in parts if part.text)
        sessions.append(Session(key, text, metadata, Recording(folder / "b.wav", 1, 2.0), parts))
    write_manifest(sessions, folder / "written.jsonl")
    assert read_manifest(folder / "written.jsonl") == sessions


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from slots(value[key])


ROWS = [
    cut(supervisions=[turn(channel=0, speaker="s", custom={"k": 1}, alignment={"word": [["a", 0, 1, 1]]})], custom={}),
    {"audio_filepath": "b.wav", "text": "a", "offset": 0.5, "duration": 1, "channel": 0, "speaker": "s", "id": 1},
    {"transcript": "a", "files": [{"fname": "a.wav", "speed": 1}], "original_duration": 2},
    {"id": "a", "text": "b", "segments": [{"start": 0, "end": 1, "text": "b"}]},
]


@pytest.mark.parametrize("row", ROWS, ids=["cut", "nemo", "caiman", "hypothesis"])
@quick
@given(st.data())
def test_no_value_in_any_field_gives_a_traceback(folder, row, data):
    row = json.loads(json.dumps(row))
    places = list(slots(row))
    parent, key = places[data.draw(st.integers(0, len(places) - 1))]
    if data.draw(st.integers(0, 4)):
        parent[key] = data.draw(values)
    else:
        del parent[key]
    read_in_every_way(write_rows(folder / "changed.jsonl", row))


PIECES = [*'\n\r\t ,;"(){}[:/', "id,text\n", "audio,text,start,end\n", "a.wav", "b.wav", "SPEAKER ", " 1", "-1", "\x00"]


@quick
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.binary(max_size=30),
    st.sampled_from(["csv", "tsv", "jsonl", "jsonl.gz", "txt", "trn", "ctm", "rttm"]),
)
def test_no_text_gives_a_traceback(folder, content, suffix):
    read_in_every_way(write(folder / f"any.{suffix}", content))


@pytest.fixture(scope="module")
def encoded(folder):
    codecs = {"wav": "pcm_mulaw", "flac": "flac", "mp3": "libmp3lame", "m4a": "aac", "opus": "libopus"}
    return {
        suffix: encode(folder / f"x.{suffix}", tone(), 8000, codec).read_bytes() for suffix, codec in codecs.items()
    }


@quick
@given(
    st.sampled_from(["wav", "flac", "mp3", "m4a", "opus"]), st.dictionaries(st.integers(-700, 99), st.integers(0, 255))
)
def test_damaged_audio_is_refused_or_has_its_full_length(folder, encoded, suffix, changes):
    data = bytearray(encoded[suffix])
    for index, byte in changes.items():
        data[index] = byte
    with suppress(InputError):
        convert(Recording(write(folder / f"damaged.{suffix}", bytes(data)), 0, 2.0), folder / "out.wav")
        assert probe(folder / "out.wav").duration == pytest.approx(2, abs=1)

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.corpus.builders import cut as plain_cut
from tests.corpus.builders import write_rows
from werflow.cli.main import main
from werflow.core import bundle
from werflow.corpus.manifest import read_manifest

DEMO = bundle.DEMO_MANIFEST


def align(manifest, out, *options):
    return main(["align", "--manifest", str(manifest), "--out", str(out), *map(str, options)])


def saved(folder, cut):
    (path := folder / "cuts.jsonl").write_text(json.dumps(cut) + "\n")
    return path


def demo_cut(*turns):
    """The bank's agent, with only these turns."""
    cut = json.loads(DEMO.read_text().splitlines()[0])
    return cut | {"supervisions": [cut["supervisions"][turn] for turn in turns]}


def test_word_times_agree_with_another_aligners(corpora, tmp_path):
    folder = corpora / "librispeech_long"
    with gzip.open(folder / "cuts.jsonl.gz") as file:
        cut = json.loads(file.readlines()[1])
    turns = cut["supervisions"][1:3]
    theirs = [word for turn in turns for word in turn["alignment"]["word"]]
    # One turn that is longer than the model's window, and does not start at 0.
    joined = {"start": turns[0]["start"], "duration": sum(turn["duration"] for turn in turns)}
    assert joined["duration"] > 15
    cut["supervisions"] = [joined | {"text": " ".join(turn["text"] for turn in turns)}]
    out = tmp_path / "out.jsonl.gz"
    assert align(saved(tmp_path, cut), out, "--data_dir", folder) == 0
    ours = read_manifest(out)[0].turns[0].words
    assert [word.text.lower() for word in ours] == [word[0] for word in theirs]
    differences = np.abs([word.end - start - length for word, (_, start, length, _) in zip(ours, theirs, strict=True)])
    assert np.median(differences) <= 0.05
    assert differences.max() < 0.3


def test_digits_and_tags_get_the_times_of_the_spoken_words(tmp_path):
    cut = demo_cut(3)
    turn = cut["supervisions"][0]
    spoken = {word: (start, start + length) for word, start, length, _ in turn.pop("alignment")["word"]}
    turn["custom"] = {"typed": "OK, [line noise] I can see 2 payments of $42.50, <unk> on the 3rd of Marrtch."}
    options = ["--data_dir", DEMO.parent, "--transcript_key", "typed"]
    out = tmp_path / "out.jsonl"
    assert align(saved(tmp_path, cut), out, *options) == 0
    words = {word.text: (word.start, word.end) for word in read_manifest(out)[0].turns[0].words}
    assert words["$42.50,"] == pytest.approx((spoken["forty-two"][0], spoken["cents,"][1]), abs=0.06)
    for typed, said in [("OK,", "Okay,"), ("2", "two"), ("on", "on"), ("3rd", "third"), ("Marrtch.", "March.")]:
        assert words[typed] == pytest.approx(spoken[said], abs=0.06)
    assert not {"[line", "noise]", "<unk>"} & words.keys()


def test_all_else_is_kept(tmp_path, capsys):
    cut = demo_cut(2, 0) | {"features": {"any": [1, None]}}
    cut["supervisions"][0] |= {"custom": {"note": "é"}, "alignment": {"phone": [["TH", 24, 0.1]]}}
    (tmp_path / "audio").symlink_to(DEMO.parent / "audio")
    manifest = saved(tmp_path, cut)
    before = manifest.read_bytes()
    out = tmp_path / "out.jsonl"
    assert align(manifest, out) == 0
    written = json.loads(out.read_text())
    added = written["supervisions"][0]["alignment"].pop("word")
    assert [word[0] for word in added] == cut["supervisions"][0]["text"].split()
    assert written == cut
    assert manifest.read_bytes() == before
    assert "kept the word times they had: 1." in capsys.readouterr().out


def test_text_that_was_not_spoken_gets_no_times(tmp_path, capsys):
    cut = demo_cut(2)
    cut["supervisions"][0]["text"] = "Purple giraffes rarely juggle watermelons"
    out = tmp_path / "out.jsonl"
    assert align(saved(tmp_path, cut), out, "--data_dir", DEMO.parent, "--realign") == 1
    assert read_manifest(out)[0].turns[0].words == ()
    assert "Most words are unplaced in 'bank-agent'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("out", "options", "message"),
    [
        ("cuts.jsonl", ["--force"], "part of the input"),
        ("link.jsonl", ["--force"], "part of the input"),
        ("audio/bank-agent.opus", ["--force"], "part of the input"),
        ("other.jsonl", [], "exists"),
        ("audio", [], "is a folder"),
        ("new.jsonl", ["--transcript_key", "nope"], "nope"),
    ],
)
def test_no_file_is_harmed(tmp_path, capsys, out, options, message):
    manifest, audio = saved(tmp_path, demo_cut(2)), Path("audio/bank-agent.opus")
    (tmp_path / "audio").mkdir()
    (tmp_path / audio).write_bytes((DEMO.parent / audio).read_bytes())
    (tmp_path / "link.jsonl").symlink_to(manifest)
    (tmp_path / "other.jsonl").write_text("mine")

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    assert align(manifest, tmp_path / out, *options) == 2
    assert message in capsys.readouterr().err
    assert files() == before


def test_turns_without_times_get_their_own_words(tmp_path):
    cut = demo_cut(0, 1)
    spoken = [turn.pop("alignment")["word"] for turn in cut["supervisions"]]
    seconds = round(spoken[1][-1][1] + 1.5)
    samples, rate = soundfile.read(DEMO.parent / cut["recording"]["sources"][0]["source"])
    soundfile.write(tmp_path / "a.wav", samples[: seconds * rate], rate)
    turns = [turn | {"start": 0, "duration": seconds} for turn in cut["supervisions"]]
    out = tmp_path / "out.jsonl"
    assert align(saved(tmp_path, plain_cut(seconds=seconds, supervisions=turns)), out) == 0
    for turn, theirs in zip(read_manifest(out)[0].turns, spoken, strict=True):
        assert [word.text for word in turn.words] == [word[0] for word in theirs]
        assert [word.start for word in turn.words] == pytest.approx([word[1] for word in theirs], abs=0.15)


def test_the_english_model_aligns_no_other_language(tmp_path, capsys):
    german = demo_cut(2) | {"id": "german"}
    german["supervisions"] = [german["supervisions"][0] | {"language": "German", "alignment": None}]
    out = tmp_path / "out.jsonl"
    assert align(saved(tmp_path, german), out, "--data_dir", DEMO.parent) == 2
    assert "is in 'de'" in capsys.readouterr().err
    both = write_rows(tmp_path / "both.jsonl", german, demo_cut(2))
    assert align(both, out, "--data_dir", DEMO.parent, "--realign") == 0
    assert [bool(session.turns[0].words) for session in read_manifest(out)] == [False, True]
    assert "only English: 'german'" in capsys.readouterr().err

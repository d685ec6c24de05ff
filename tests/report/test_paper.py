import csv
import json
import subprocess
import sys
from statistics import fmean

import jiwer
import pytest

from tests.corpus.apptek_hub import build_tree, serving
from tests.text.oracles import official_apptek, openai_whisper
from werflow.core.cell import Cell
from werflow.core.session import Session
from werflow.core.transcript import Transcript
from werflow.experiment.compose import compose_experiment
from werflow.experiment.request import Request
from werflow.report.paper.published import ACCENTS, BY_ACCENT, BY_SEGMENTATION
from werflow.report.paper.tables import PaperTables
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.pipeline import score
from werflow.text.apptek import AppTekNormalizer
from werflow.text.whisper import WhisperNormalizer


@pytest.fixture
def tables(tmp_path):
    """Each accent has a session of two words and one of eight. Only en-IN has errors: one in the short session."""
    (tmp_path / "table.json").write_text('[["yeah", "yes"]]')

    def make(accents=ACCENTS, normalizer=None, changed=None, **fields):
        sessions, transcripts = [], {}
        for accent in accents:
            for name, text in [("short", "yes please"), ("long", "b c d e f g h j")]:
                sessions.append(Session(f"{accent}-{name}", text, {"accent": accent, "speaker": name, "call": accent}))
                heard = text.replace("yes", "yeah").replace("please", "peas" if accent == "en-IN" else "please")
                transcripts[sessions[-1].id] = Transcript(sessions[-1].id, heard)
        cells = [Cell("parakeet_v3", "silero", transcripts), Cell("whisper_large_v3", "fixed60", transcripts)]
        normalizer = normalizer or AppTekNormalizer(mappings=tmp_path / "table.json")
        evaluation = Evaluation("paper", sessions, cells, "apptek", normalizer, provenance={"changed": changed or {}})
        maker = PaperTables(**{"official_words": {"en-IN": 10}, "official_sessions": 28} | fields)
        made = maker.tables(evaluation, score(evaluation))
        return {t.name.removeprefix("paper_"): [dict(zip(t.columns, row, strict=True)) for row in t.rows] for t in made}

    return make


def test_accents_under_both_averages(tables):
    made = tables(["en-GB", "en-IN"])
    columns = ["en-GB", "en-IN", "mean", "best", "worst", "gap", "worst accent"]
    assert [made["accents_group_mean"][0][column] for column in columns] == [0, 10, 5, 0, 10, 10, "en-IN"]
    assert [made["accents_session_mean"][0][column] for column in columns] == [0, 25, 12.5, 0, 25, 25, "en-IN"]


def test_with_and_without_the_datasets_step(tables):
    row = tables(["en-GB", "en-IN"])["normalization_group_mean"][0]
    assert (row["with (apptek)"], row["without (whisper)"], row["difference"]) == (5, 15, -10)


def test_a_whole_run_stands_beside_the_published_figures_and_blanks_stay_blank(tables):
    made = tables()
    parakeet, whisper = made["published_group_mean"]
    assert (parakeet["published"], parakeet["sources"], parakeet["standing"]) == (9.2, 2, "comparable")
    assert parakeet["difference"] == pytest.approx(10 / 14 - 9.2)
    assert (whisper["published"], whisper["difference"]) == (None, None)
    assert made["word_counts"] == [{"accent": "en-IN", "ours": 10, "official": 10, "outcome": "equal"}]


@pytest.mark.parametrize(
    ("change", "overall", "indian", "outcome"),
    [
        ({"accents": ["en-IN"]}, "not comparable: subset", "comparable", "equal"),
        ({"official_sessions": 30}, "not comparable: subset", "comparable", "equal"),
        ({"narrowed_by": [None, 2]}, "not comparable: subset", "not comparable: subset", "not checked: subset"),
        ({"official_words": {"en-IN": 11}}, *["not comparable: word count differs"] * 2, "DIFFERENT"),
        (
            {"normalizer": WhisperNormalizer()},
            *["not comparable: another normaliser"] * 2,
            "not checked: another normaliser",
        ),
    ],
)
def test_what_cannot_be_compared_is_marked(tables, change, overall, indian, outcome):
    made = tables(**change)
    assert made["published_session_mean"][0]["standing"] == overall
    assert [row["standing"] for row in made["published_accents_group_mean"] if row["accent"] == "en-IN"] == [indian]
    assert made["word_counts"][0]["outcome"] == outcome


def test_the_published_accents_average_to_the_published_headline():
    mean = fmean(figure.wer for figure in BY_ACCENT["parakeet_v3.silero"].values())
    assert mean == pytest.approx(BY_SEGMENTATION["parakeet_v3"]["silero"].wer, abs=0.05)


def test_the_experiments_hold_the_papers_grid():
    paper, small = (compose_experiment(Request.from_snakemake({"experiment": e})) for e in ("paper", "paper_small"))
    assert len(paper.options.models) * len(paper.options.segmentations) == 48
    assert set(BY_SEGMENTATION) < set(paper.options.models)
    assert (small.options.models, small.options.dataset["calls_per_accent"]) == (["parakeet_v3"], 2)
    assert (small.choices["normalizer"], small.options.extra_tables["paper"]["narrowed_by"][1]) == ("apptek", 2)


@pytest.mark.slow
def test_the_paper_experiment_runs_from_nothing_to_every_table(tmp_path):
    channels = build_tree(tmp_path / "hub")
    lines = [f"{name},{start},{end}\n" for name, (*_, turns) in channels.items() for start, end in turns]
    (tmp_path / "boundaries.csv").write_text("id,start,end\n" + "".join(lines))
    with serving(tmp_path / "hub") as hub:
        command = [sys.executable, "-m", "werflow", "run", "--cores", "1", "experiment=paper", "models=[wav2vec2_base]"]
        command += ["boundaries=boundaries.csv", f"dataset.endpoint='{hub.url}'"]
        first = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert first.returncode == 0, first.stderr
    assert "MB of audio (8 files)" in first.stderr
    assert "Reference words of en-IN" in first.stderr

    results = tmp_path / "results" / "paper"
    both = ["segmentations", "paper_accents", "paper_normalization", "paper_published", "paper_published_accents"]
    names = ["paper_corpus", "paper_word_counts", *(f"{n}_{a}_mean" for n in both for a in ("session", "group"))]
    assert {f"{n}.{suffix}" for n in names for suffix in ("md", "csv", "tex")} <= {
        path.name for path in (results / "tables").iterdir()
    }

    def table(name):
        with (results / "tables" / f"{name}.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    [grid] = table("segmentations_group_mean")
    assert list(grid) == ["model", "manual", "silero", "fixed30", "fixed60", "external"]
    assert {row["standing"] for row in table("paper_published_group_mean")} == {"not comparable: subset"}
    assert [table("paper_corpus")[-1][column] for column in ("calls", "sessions", "speakers")] == ["4", "8", "8"]

    # The exported predictions, scored as the official script does, give our figures.
    files = [results / "predictions" / "wav2vec2_base.manual" / f"{accent}.jsonl" for accent in ("en-GB", "en-IN")]
    rows = [row for file in files for row in file.read_text().splitlines()]
    predictions = {row["file_name"]: row["text"] for row in map(json.loads, rows)}
    mappings = {"one": "1", "ok": "okay", "yeah": "yes", "ah": "", "er": ""}

    def mean_of_accents(normalise):
        def pooled(accent):
            texts = {name: text for name, (_, its_accent, text, _) in channels.items() if its_accent == accent}
            references = [" ".join(normalise(text, "reference")) for text in texts.values()]
            hypotheses = [" ".join(normalise(predictions[f"audio/{name}.wav"], "hypothesis")) for name in texts]
            return 100 * jiwer.wer(references, hypotheses)

        return fmean(map(pooled, ["en-GB", "en-IN"]))

    official = mean_of_accents(lambda text, side: official_apptek(text, side, mappings))
    assert float(grid["manual"]) == pytest.approx(official, abs=0.01)
    assert official < 30  # With the turns of the swapped calls on the wrong channel, it would be over 50.
    without = float(table("paper_normalization_group_mean")[0]["without (whisper)"])
    assert without == pytest.approx(mean_of_accents(lambda text, _: openai_whisper(text).split()), abs=0.01)


def test_a_cell_with_changed_settings_has_no_published_figure(tables):
    made = tables(changed={"segmentation.silero": ["threshold"], "model.other": ["checkpoint"]})
    (parakeet, whisper), accent = made["published_group_mean"], made["published_accents_group_mean"][0]
    for row in (parakeet, accent):
        assert (row["published"], row["difference"]) == (None, None)
        assert row["standing"] == "not comparable: changed segmentation.silero.threshold"
    assert whisper["standing"] == "comparable"

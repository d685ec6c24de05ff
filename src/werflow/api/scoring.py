"""Scoring transcripts from anywhere, and opening results."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path

from werflow.api.inputs import Given, Systems, Texts
from werflow.api.normalizers import named_normalizer
from werflow.core.errors import InputError
from werflow.core.prices import as_prices
from werflow.core.values import as_list
from werflow.formats.options import ReadOptions
from werflow.report.publishing import publishing
from werflow.report.results import Results
from werflow.report.writing import evaluate, write_results
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.measures.base import Measure
from werflow.scoring.settings import Settings
from werflow.store.setups import shown_identity
from werflow.text.base import Normalizer

File = str | Path | None


def score(
    references: Texts,
    hypotheses: Systems,
    *,
    normalizer: str | Normalizer = "calls",
    language: str | None = None,
    group_by: str | Sequence[str] | None = None,
    resample_by: str | None = None,
    margin: float = Settings.margin,
    seed: int = 0,
    terms: File = None,
    spellings: File = None,
    mappings: File = None,
    config_dir: File = None,
    prices: Mapping[str, float] | Sequence[str] | None = None,
    metadata: File = None,
    transcript_key: str | None = None,
    hypothesis_key: str | None = None,
    format: str | Sequence[str] | None = None,
    columns: Mapping[str, str] | None = None,
    speaker_labels: bool | None = None,
    speakers: str | Sequence[str] = (),
    heading: bool | None = None,
    channels: str | Sequence[str] = (),
    data_dir: File = None,
    measures: Sequence[Measure] = (),
    out: File = None,
    cores: int = 1,
) -> Results:
    """Score one system or several.

    `references` and `hypotheses` are each a string, a list of strings, a dict by id, or a `Path`. A dict whose values
    are lists, dicts or paths gives several systems. The keywords are the flags of `werflow score`, and `measures` adds
    measures of your own.
    """
    given = Given.of(references, hypotheses)
    named = {"terms": terms, "spellings": spellings, "mappings": mappings, "metadata": metadata}
    for key in (key for key, each in named.items() if not isinstance(each, str | PathLike | None)):
        raise InputError(f"{key} is a {type(named[key]).__name__}. Save it as a file, and give that file's path.")
    files = [Path(each).expanduser() for each in named.values() if each]
    if not isinstance(normalizer, str) and (spellings or mappings):
        raise InputError("spellings and mappings go with a normaliser's name. Set them on your normaliser instead.")

    def evaluation() -> Evaluation:
        chosen = normalizer
        if isinstance(chosen, str):
            chosen = named_normalizer(chosen, config_dir, mappings=mappings, spellings=spellings)
        name = normalizer if isinstance(normalizer, str) else type(normalizer).__name__
        told = [each.rpartition("=") for each in ([format] if isinstance(format, str) else format or ())]
        reading = ReadOptions(
            format=next((name for path, _, name in reversed(told) if not path), None),
            config_dir=_path(config_dir),
            transcript_key=transcript_key,
            columns=columns or {},
            speaker_labels=speaker_labels,
            speakers=tuple(as_list(speakers)),
            heading=heading,
            data_dir=_path(data_dir),
            channels=tuple(as_list(channels)),
            metadata=_path(metadata),
        )
        by_path = {Path(path).expanduser().resolve(): name for path, _, name in told if path}
        sessions, cells, accounts = given.read(reading, hypothesis_key, by_path)
        sessions = [session.spoken_in(language) for session in sessions]
        fields = group_by if isinstance(group_by, str | None) else ",".join(group_by)
        settings = Settings(fields, resample_by, _path(terms), seed, margin=margin, prices=as_prices(prices))
        config = asdict(settings) | {
            "terms": terms and str(terms),
            "transcript_key": transcript_key,
            "language": language,
        }
        return Evaluation(
            name=given.name,
            sessions=sessions,
            cells=cells,
            normalizer_name=name,
            normalizer=chosen,
            settings=settings,
            provenance={
                "command": "werflow score",
                "config": {"normalizer": {"name": name, **shown_identity(chosen)}} | config,
            },
            inputs=(*given.paths, *files),
            measures=tuple(measures),
            workers=cores,
            set_aside={source: account.counts() for source, account in accounts.items()},
        )

    if out is None:
        return evaluate(evaluation())[0]
    folder = Path(out).expanduser()
    with publishing(folder, "score", [*given.paths, *files]) as staging:
        return write_results(evaluation(), staging, folder)


def _path(path: File) -> Path | None:
    return Path(path).expanduser() if path else None


def load(folder: str | Path) -> Results:
    """The results of a run, or of a score that was saved."""
    return Results.load(Path(folder).expanduser())

"""Making the plan. Each key hashes all that a job's output depends on, so a changed input gives a new file name."""

import heapq
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from werflow.core import bundle
from werflow.core.cell import CellKey
from werflow.core.component import Component
from werflow.core.errors import InputError, WerflowError
from werflow.corpus.dataset import Dataset
from werflow.corpus.pairing import named_systems
from werflow.experiment.build import build
from werflow.experiment.compose import compose_experiment
from werflow.experiment.options import Options
from werflow.experiment.plan import (
    CACHE_FOLDER,
    DATASETS_FOLDER,
    DatasetOrigin,
    Plan,
    PlannedModel,
    PlannedSegmentation,
)
from werflow.experiment.request import Request
from werflow.experiment.unfinished import read_mark
from werflow.experiment.views import AUDIO, LANGUAGES, planned_views, readers
from werflow.formats.replies import own_formats
from werflow.recognition.base import Recognizer
from werflow.report.provenance import package_versions
from werflow.report.table_maker import TableMaker
from werflow.segmentation.base import Segmenter
from werflow.segmentation.whole import WholeSegmenter
from werflow.store.keys import deciding_files, file_state, key_of
from werflow.store.own_code import is_built_in
from werflow.text.base import Normalizer

ORIGIN_SAMPLE = 200


def make_plan(request: Request) -> Plan:
    composition = compose_experiment(request)
    options = composition.options
    if options.force_transcription and options.skip_transcription:
        raise InputError("force_transcription and skip_transcription exclude each other.")

    if not (options.model or options.transcripts):
        raise InputError("models is empty. Name a model, or transcripts from elsewhere.")

    def state(component: Component, config: dict[str, Any]) -> tuple[Any, ...]:
        # A download is pinned by the dataset's config, and does not exist yet when the first plan is made.
        files = [path for path in deciding_files(component) if not dataset.downloads(path)]
        return config, [file_state(path) for path in files], _own_identity(component)

    dataset = build(Dataset, options.dataset, "dataset")
    survey = dataset.survey()
    name = options.name or composition.choices["experiment"] or survey.name
    if name.lower() in (CACHE_FOLDER, DATASETS_FOLDER):
        raise InputError(f"The folder '{name}' is werflow's own. Choose another with name=NAME.")

    folder = options.results_dir / name
    installation = key_of(_installation_state(options), options.shards, options.results_dir)
    sessions_key = key_of(installation, state(dataset, options.dataset), [file_state(path) for path in survey.files])

    variants = list(_load_variants(options))
    recognizers = {n: build(Recognizer, config, f"model.{series or n}") for n, config, series in variants}
    cells = {n: options.segmentations_of(series or n) for n, _, series in variants}
    if not composition.names_segmentations:
        cells |= {
            n: _by_default(options, series or n) for n, _, series in variants if recognizers[n].takes_whole_recordings
        }
    used = {n: c for n, c in options.segmentation.items() if any(n in own for own in cells.values())}
    segmenters = {n: build(Segmenter, config, f"segmentation.{n}") for n, config in used.items()}
    view_of = {n: key_of(state(segmenter, used[n])) for n, segmenter in segmenters.items()}

    read = readers({view_of[n]: segmenter for n, segmenter in segmenters.items()}, options.language)
    views = planned_views(folder, sessions_key, dataset, read)
    audio_key = key_of(installation, views[AUDIO].key)
    segmentations = {
        n: PlannedSegmentation(key=key_of(audio_key, view, views[view].key), listens=segmenters[n].listens, view=view)
        for n, view in view_of.items()
    }

    forced = time.time_ns() if options.force_transcription else 0
    models = {}
    for model, config, series in variants:
        recognizer, own, mark = recognizers[model], cells[model], read_mark(folder, model, recognizers[model])
        timed = [n for n in own if recognizer.measures_latency and isinstance(segmenters[n], WholeSegmenter)]
        spans, languages = {n: segmentations[n].key for n in own}, (views[LANGUAGES].key, options.language)
        models[model] = PlannedModel(
            key=key_of(spans, languages, state(recognizer, config), forced, mark.token),
            config=config,
            resources=recognizer.resources,
            downloads=type(recognizer).fetch is not Recognizer.fetch,
            untimed=[n for n in own if n not in timed],
            timed=timed,
            server=recognizer.server_address,
            vendor=recognizer.vendor,
            round=forced or mark.round,
            load_series=series,
        )

    normalizer = state(build(Normalizer, options.normalizer, "normalizer"), options.normalizer)
    tables = [state(build(TableMaker, c, f"extra_tables.{n}"), c) for n, c in options.extra_tables.items()]
    terms, outside = (
        _states(options.terms),
        {n: _states(path) for n, path in named_systems(options.transcripts).items()},
    )
    validation_key = key_of(sessions_key, view_of, normalizer, terms, outside, options.model_dump(mode="json"))
    models_key = key_of({n: model.key for n, model in models.items()})
    normalizing_key = key_of(sessions_key, normalizer, terms, options.language, options.latency_bound)
    # Which sessions are excluded depends on every model.
    references_key = key_of(normalizing_key, options.on_failure == "exclude" and models_key)
    sources: dict[CellKey, object] = {CellKey(n, s): models[n].key for n in models for s in used if s in cells[n]}
    formats = [file_state(path) for path in own_formats(request.config_dir)]
    sources |= {CellKey(n): (files, formats) for n, files in outside.items()}
    members = heapq.nsmallest(ORIGIN_SAMPLE, (key_of(member)[:12] for member in survey.members))
    return Plan(
        name=name,
        options=options.model_copy(update={"segmentation": used}),
        normalizer_name=composition.choices["normalizer"] or "",
        config_dir=request.config_dir,
        working_dir=Path.cwd(),
        origin=DatasetOrigin(source=survey.source, members=members),
        dataset_downloads=type(dataset).fetch is not Dataset.fetch,
        sessions_key=sessions_key,
        views=views,
        audio_key=audio_key,
        segmentations=segmentations,
        validation_key=validation_key,
        models=models,
        models_key=models_key,
        normalizing_key=normalizing_key,
        references_key=references_key,
        scorings={key_of(references_key, cell, source): cell for cell, source in sources.items()},
        key=key_of(validation_key, models_key, formats, tables, composition.choices),
    )


def _by_default(options: Options, model: str) -> list[str]:
    """The segmentations of a model that takes whole recordings, where the user has named none for the grid."""
    extra = [name for name in options.segmentation if f"{model}.{name}" in options.extra_cells]
    grid = ["whole", "external"] if options.boundaries else ["whole"]
    return list(dict.fromkeys([*grid, *extra])) if model in options.models else extra


def _states(path: Path | None) -> list[tuple[Any, ...]]:
    """Of a file, or of all in a folder."""
    return list(map(file_state, sorted(path.rglob("*")) if path.is_dir() else [path])) if path else []


def _load_variants(options: Options) -> Iterator[tuple[str, dict[str, Any], str | None]]:
    """Each model, or one variant of it for each value where its `concurrency` is a list."""
    for name, config in options.model.items():
        if not (isinstance(config.get("concurrency"), list) and config["concurrency"]):
            yield name, config, None
            continue
        for load in config["concurrency"]:
            variant = config | {"concurrency": load}
            if "hold_load" in type(build(Recognizer, variant, f"model.{name}")).model_fields:
                variant["hold_load"] = True
            if f"{name}_x{load}" in options.model:
                raise InputError(f"The model '{name}' at a concurrency of {load} would be named like '{name}_x{load}'.")
            yield f"{name}_x{load}", variant, name


def _installation_state(options: Options) -> list[Any]:
    """After an upgrade of werflow or of a library all jobs run again, and the cache decides what is still valid.

    A user's own class may rest on any package.
    """
    code = sorted(path for path in bundle.PACKAGE.rglob("*") if path.is_file() and path.suffix != ".pyc")
    grid = (*options.model.values(), *options.segmentation.values(), *options.extra_tables.values())
    if all(
        str(config.get("_target_")).startswith("werflow.") for config in (options.dataset, options.normalizer, *grid)
    ):
        return [list(map(file_state, code)), package_versions()]
    packages = sorted(package.name for folder in sys.path for package in Path(folder).glob("*.dist-info"))
    return [list(map(file_state, code)), packages]


def _own_identity(component: Component) -> dict[str, Any] | None:
    """What a user's class adds to its identity. A built-in one's follows from its config and the installation."""
    if is_built_in(type(component).identity):
        return None
    try:
        return component.identity()
    except (WerflowError, ImportError):
        # It may need a model that is not downloaded yet; its job reports any other fault.
        return None

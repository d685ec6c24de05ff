"""The stages before any audio is read: downloading and validating the dataset."""

from werflow.core.durations import duration
from werflow.core.errors import InputError, listed
from werflow.core.events import Meter, say
from werflow.core.wording import counted
from werflow.corpus.facts import in_one_spelling
from werflow.corpus.reader import Corpus
from werflow.experiment.source import SourceDataset
from werflow.experiment.views import record_views
from werflow.formats.options import Account
from werflow.scoring.checks import check_settings
from werflow.store.setups import Setups
from werflow.workflow.folder import latest_provenance
from werflow.workflow.job import Job, Validated
from werflow.workflow.languages import by_language, refuse_if_untold, unnamed_languages
from werflow.workflow.needs import refuse_unmet_needs
from werflow.workflow.outside import outside_cells
from werflow.workflow.tasks import named_errors


def fetch_dataset(job: Job) -> None:
    plan = job.plan
    # What the cache lacks is known only after segmentation, but a model that has never run will have to.
    if not plan.options.skip_transcription and not latest_provenance(plan.folder).exists():
        new = [n for n in plan.models if not Setups.of(job.cache, plan.recognizer(n), plan.name).oldest_first()]
        refuse_unmet_needs(plan, new)
    Meter("Downloading the dataset")
    plan.dataset().fetch()
    job.done()


def validate(job: Job) -> None:
    """All that would otherwise fail only after hours of recognition."""
    plan, dataset = job.plan, job.plan.dataset()
    if not (loaded := dataset.load()):
        raise InputError("The dataset has no session.")
    sessions = [session.spoken_in(plan.options.language) for session in in_one_spelling(loaded)]
    for name in plan.segmentations:
        plan.segmenter(name).prepare(sessions)
    unnamed = unnamed_languages(sessions)
    for model in plan.models:
        with named_errors(model):
            by_language(recognizer := plan.recognizer(model), sessions)
            for language, ids in unnamed.items():
                refuse_if_untold(recognizer, language, ids)
    outside_cells(plan, sessions, plan.cells)
    cells = [cell.id for cell in plan.cells]
    if not plan.options.skip_evaluation:
        check_settings(sessions, [*cells, *plan.models, *plan.options.model], plan.normalizer(), plan.settings())
    record_views(plan, loaded)
    corpus = dataset.corpus if isinstance(dataset, SourceDataset) else Corpus(loaded, Account())
    job.write(Validated, Validated(sessions, left_out := corpus.unreferenced, corpus.account.counts()))
    if left_out:
        say(f"Left out, with no transcript: {listed(left_out)}.")
    seconds = sum(session.recording.duration for session in sessions if session.recording)
    say(f"{plan.name}: {counted(len(sessions), 'session')}, {duration(seconds)}, {counted(len(cells), 'cell')}.")

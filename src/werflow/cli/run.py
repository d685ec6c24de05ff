"""`werflow run`: start the bundled Snakefile from any folder."""

import argparse
import json
import os

from werflow.cli.source_flags import add_audio_flags, add_reading_flags, only_format
from werflow.core.errors import InputError, listed

VALUE_FLAGS = {
    "manifest": ("manifest", "Lhotse cuts, .jsonl or .jsonl.gz; without data, the demo runs"),
    "data_dir": ("data_dir", "where relative audio paths count from (default: the manifest's folder)"),
    "transcript_key": (
        "transcript_key",
        "take the reference from this column, or this custom field",
    ),
    "limit_to": ("limit_to", "use only the first N sessions"),
    "language": ("language", "the ISO 639 code of what is spoken (default: each session's own)"),
    "spellings": ("spellings", "a file of spellings that count as the same"),
    "address": ("address", "stream to the CAIMAN-ASR server at this host"),
    "port": ("port", "the server's port (default: 3030)"),
    "run_name": ("name", "the name of the folder within results/"),
    "config_dir": ("config_dir", "a folder with your own YAML files and classes"),
}
SWITCHES = {
    "force_transcription": "transcribe again what the cache holds",
    "skip_transcription": "only score what the cache holds; fail if something is missing",
    "skip_evaluation": "transcribe, but do not score",
}
CONFIG_OPTIONS = ("--config", "-C", "--configfile", "--configfiles")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Whatever follows -- goes to Snakemake, as in: werflow run -- --dry-run"
    for flag, (_, description) in VALUE_FLAGS.items():
        parser.add_argument(f"--{flag}", help=description)
    for flag, description in SWITCHES.items():
        parser.add_argument(f"--{flag}", action="store_true", help=description)
    parser.add_argument("--prices", action="append", default=[], help="the cost of an hour, as in deepgram=0.26,b=0.4")
    parser.add_argument("--cores", help="how many cores to use (default: all)")
    parser.add_argument("--verbose", action="store_true", help="show what Snakemake and the jobs say")
    parser.add_argument(
        "overrides",
        nargs="*",
        metavar="[SOURCE] KEY=VALUE",
        help="your recordings, as a manifest or in any form that import reads; then settings, such as models=[a,b]",
    )
    add_reading_flags(parser)
    add_audio_flags(parser)


def parse(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    # The shell has split such a list at its spaces, and the usual errors would quote its other items.
    if any("argv=[" in each and "]" not in each for each in arguments):
        raise InputError("argv's list is not closed. Quote a setting that has spaces: 'model.NAME.argv=[asr, -v]'")
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return parser.parse_intermixed_args(arguments[:end], argparse.Namespace(snakemake=arguments[end + 1 :]))


def _overrides(args: argparse.Namespace) -> list[str]:
    sources = [each for each in args.overrides if "=" not in each or os.path.lexists(each)]
    if len(sources) > 1:
        raise InputError(f"A run takes one source, but got {listed(sources)}. A setting is KEY=VALUE, with no space.")
    overrides = [f"source='{source}'" for source in sources]
    if (args.address or args.port) and not any(each.startswith("experiment=") for each in args.overrides):
        overrides += ["models=caiman", "segmentations=whole"]
    for flag, (key, _) in VALUE_FLAGS.items():
        if (value := getattr(args, flag)) is not None:
            overrides.append(f"{key}={value}" if key in ("limit_to", "port") else f"{key}='{value}'")
    overrides += [f"prices={each}" for each in args.prices]
    overrides += [f"{flag}=true" for flag in SWITCHES if getattr(args, flag)]
    return [*overrides, *(each for each in args.overrides if each not in sources)]


def _source_settings(args: argparse.Namespace) -> dict[str, object]:
    """The flags that `import` has too, as keys of the dataset."""
    flags = argparse.ArgumentParser()
    add_reading_flags(flags)
    add_audio_flags(flags)
    told: dict[str, object] = vars(args) | {"format": only_format(args), "columns": dict(args.columns) or []}
    given = {key: told[key] for key, usual in vars(flags.parse_args([])).items() if told[key] != usual}
    return {f"dataset.{key}": value for key, value in json.loads(json.dumps(given, default=str)).items()}


def main(args: argparse.Namespace) -> int:
    from werflow.workflow.launch import become_snakemake, run_quietly
    from werflow.workflow.run import plan_run

    if any(option.partition("=")[0] in CONFIG_OPTIONS for option in args.snakemake):
        raise InputError("Give config as KEY=VALUE before the --, or in an experiment file, not through Snakemake.")
    plan = plan_run(_source_settings(args) | {"overrides": _overrides(args)})
    options = [*(("--cores", args.cores) if args.cores else ()), *args.snakemake]
    if args.snakemake:
        become_snakemake(plan, options)
    return run_quietly(plan, options, verbose=args.verbose)

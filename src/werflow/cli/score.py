"""`werflow score`: normalise and score transcripts from anywhere."""

import argparse
import os
import sys
from pathlib import Path

from werflow.cli.normalizer_flags import add_normalizer_flags
from werflow.cli.source_flags import add_reading_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ref", type=Path, required=True, help="a manifest, a file of transcripts, or a folder with a file a session")
    add("--hyp", nargs="+", action="extend", required=True, metavar="[NAME=]PATH", help="a file or folder a system")
    add("--out", type=Path, help="a folder for the report, the tables and the other results")
    add("--language", help="an ISO 639 code such as de (default: each session's own, or else English)")
    add_normalizer_flags(parser, default="calls")
    add("--group_by", help="metadata fields to report by, such as accent,role (default: accent, where there is one)")
    add("--terms", type=Path, help="a file with a term on each line, such as a product's name")
    add("--prices", nargs="+", metavar="NAME=PRICE", help="what an hour of audio costs with each system")
    add("--transcript_key", help="take the reference from this custom field, or this column")
    add("--hypothesis_key", help="take the hypothesis from this column")
    add("--data_dir", type=Path, help="the folder of the references' audio")
    add_reading_flags(parser)
    add("--resample_by", help="the field whose sessions belong together, or session (default: found from the data)")
    add("--margin", type=float, default=1.0, help="points within which a system is as good as the best (default: 1)")
    add("--seed", type=int, default=0, help="of the resampling (default: 0)")
    add("--json", action="store_true", help="print the summary as JSON")
    add("--cores", type=int, help="how many processes to use (default: all cores)")


def main(args: argparse.Namespace) -> int:
    from werflow.api.scoring import score
    from werflow.corpus.pairing import named_systems
    from werflow.report.console import print_summary

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    options = {name: value for name, value in vars(args).items() if name not in ("ref", "hyp", "json")}
    options["cores"] = args.cores or cores or 1
    options["columns"] = dict(args.columns)
    results = score(args.ref, named_systems(args.hyp), **options)
    if args.json:
        print(results.model_dump_json(indent=2, ensure_ascii=True))
    else:
        print_summary(results)
    if args.out:
        print(f"The report is {args.out / 'report.html'}", file=sys.stderr if args.json else sys.stdout)
    return 0

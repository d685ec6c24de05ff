"""The `werflow` command. A subcommand's module is imported only when it runs, so that `--help` is quick."""

import argparse
import importlib
import importlib.util
import io
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from werflow import __version__
from werflow.core.errors import WerflowError
from werflow.core.secrets import scrubbed

COMMANDS = {
    "run": ("run", "Run the workflow: the demo, or your manifest"),
    "example": ("example", "Write made-up calls and transcripts to try the commands on"),
    "read": ("read", "Show what werflow takes from a transcript, and what it leaves out"),
    "validate": ("validate", "Check a manifest and list every fault"),
    "import": ("import_", "Write a manifest from data in another form"),
    "align": ("align", "Add word times to a manifest"),
    "score": ("score", "Score transcripts from anywhere"),
    "compare": ("compare", "Tell whether new results are worse than old ones"),
    "export": ("export", "Write a run's transcripts for another scorer"),
    "serve": ("serve", "Serve a model over the CAIMAN-ASR protocol"),
    "models": ("models", "List the models, and what each lacks here"),
    "cache": ("cache", "Show what the cache holds, or prune it"),
}
RUN_MODELS = ("run", "align", "serve", "models")


class Parser(argparse.ArgumentParser):
    """Takes each `--long_flag` also as `--long-flag`."""

    def add_argument(self, *flags: str, **options: Any) -> argparse.Action:
        dashed = [flag.replace("_", "-") for flag in flags if flag.startswith("--") and "_" in flag]
        return super().add_argument(*flags, *dashed, **options)

    def error(self, message: str) -> NoReturn:
        super().error(scrubbed(message))


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand. Its module has `add_arguments(parser)` and `main(args)`, which returns the exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = Parser(prog="werflow", description="Evaluate speech recognisers on long call recordings.")
    parser.add_argument("--version", action="version", version=f"werflow {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    name = parser.parse_args(arguments[:1]).command
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(name, arguments[1:])
    except ModuleNotFoundError as error:
        missing = f"`werflow {name}` needs the package '{error.name}' here, which a light install lacks"
        print(f"werflow: {missing}. Install werflow again without --no-deps, as in: pip install .", file=sys.stderr)
        return 2
    except BrokenPipeError:
        return 1
    except (WerflowError, OSError) as error:
        print(f"werflow: {scrubbed(str(error))}", file=sys.stderr)
        return getattr(error, "exit_status", 1)
    except KeyboardInterrupt:
        return 130


def _run(name: str, arguments: list[str]) -> int:
    if name in RUN_MODELS and not importlib.util.find_spec("torch"):
        raise ModuleNotFoundError(name="torch")
    module_name, summary = COMMANDS[name]
    module = importlib.import_module(f"werflow.cli.{module_name}")
    command = Parser(prog=f"werflow {name}", description=summary, allow_abbrev=False)
    module.add_arguments(command)
    parse = getattr(module, "parse", argparse.ArgumentParser.parse_args)
    return int(module.main(parse(command, arguments)))

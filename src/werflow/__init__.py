"""Evaluate speech recognisers on long call recordings.

Each name is imported when it is first used, so that a command pays only for its own.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from werflow.api.comparing import compare
    from werflow.api.scoring import load, score
    from werflow.core.errors import InputError, WerflowError
    from werflow.report.results import Results

__version__ = "0.3.0"
__all__ = ["InputError", "Results", "WerflowError", "__version__", "compare", "load", "score"]

_MODULES = {
    "score": "api.scoring",
    "load": "api.scoring",
    "compare": "api.comparing",
    "Results": "report.results",
    "InputError": "core.errors",
    "WerflowError": "core.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'werflow' has no attribute '{name}'")
    return getattr(importlib.import_module(f"werflow.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

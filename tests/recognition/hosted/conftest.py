from functools import cache

import pytest

from werflow.experiment.build import build
from werflow.experiment.compose import member
from werflow.recognition.base import Recognizer
from werflow.recognition.hosted import base

built_in = cache(member)


@pytest.fixture
def hosted(key, monkeypatch):
    """Builds a built-in model, with its address on loopback."""
    monkeypatch.setattr(base, "FIRST_POLL", 0.01)

    def recognizer(name, url, **config):
        return build(Recognizer, built_in("model", name) | {"base_url": url, "key_env": "TEST_KEY"} | config, name)

    return recognizer

"""Old results and baselines, in the terms of the new ones that they are compared with."""

import re
from collections import defaultdict

from werflow.formats.matching import name_parts
from werflow.report.gate.baseline import Baseline

SHOWN_BY_DIGESTS = {("calls", 2, 3), ("basic", 1, 2)}
"""Steps between a normaliser's versions that change a session's counts only if they change its digest."""


def brought_up_to(old: Baseline, new: Baseline) -> Baseline:
    """Version 0.2.0 called the sessions `call` and `call-0` of `werflow score` `audio/call.wav` and `call-A`."""

    def key(id_: str, text: str) -> tuple[str, str]:
        return re.sub(r"-(?:[A-H]|\d)$", "", name_parts(id_)[-1]), "" if old.seal else text

    before, after = old.by_id, new.by_id
    newcomers = defaultdict(list)
    for session in (session for session in reversed(new.sessions) if session.id not in before):
        newcomers[key(session.id, session.text)].append(session.id)
    gone = ((each.id, newcomers[key(each.id, each.text)]) for each in old.sessions if each.id not in after)
    ids = {id_: fitting.pop() for id_, fitting in gone if fitting}
    cells = {
        name: cell.model_copy(update={"speakers": {ids.get(id_, id_): rows for id_, rows in cell.speakers.items()}})
        for name, cell in old.cells.items()
    }
    update = {"sessions": [each._replace(id=ids.get(each.id, each.id)) for each in old.sessions], "cells": cells}
    if (old.normalizer, old.normalizer_version, new.normalizer_version) in SHOWN_BY_DIGESTS:
        return old.model_copy(update=update | {"normalizer_version": new.normalizer_version})
    return old.model_copy(update=update)

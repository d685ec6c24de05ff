"""Whether a recording holds no sound."""

import numpy as np

from werflow.core.errors import InputError
from werflow.core.session import Recording

QUIET = 10 ** (-50 / 20)
"""50 dB below full scale. Speech on a telephone line is at about -25."""
FRAME_SECONDS = 0.05
SHORTEST_SOUND = 0.2
"""Seconds. A click is not speech."""


def is_silent(recording: Recording) -> bool:
    """Reads only as far as the first sound. Audio that cannot be read here is not known to be silent."""
    frames = loud = 0
    try:
        from werflow.audio.decode import decode  # The light install has no decoder.

        with decode(recording.path) as (rate, blocks):
            length = int(FRAME_SECONDS * rate)
            for block in blocks:
                samples = block[: len(block) // length * length, recording.channel]
                levels = samples.reshape(-1, length).std(axis=1)
                frames, loud = frames + len(levels), loud + int(np.count_nonzero(levels > QUIET))
                if loud * FRAME_SECONDS >= SHORTEST_SOUND:
                    return False
    except (ImportError, InputError, OSError, IndexError):
        return False
    return frames > 0

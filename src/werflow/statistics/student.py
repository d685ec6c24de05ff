"""Student's distribution, and the confidence that every interval and verdict has."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2


def student_quantile(freedom: ArrayLike, tail: ArrayLike) -> Floats:
    from scipy.special import stdtrit  # Planning imports this module, and should not pay for SciPy.

    return np.asarray(-stdtrit(freedom, tail))

"""Margins are in points, and differences are losses, so that one rule serves every measure."""

import math

from werflow.core.errors import InputError
from werflow.scoring.measures.base import Scale

SECONDS_OF_A_POINT = 0.05


def point(scale: Scale) -> float:
    """In the measure's unit."""
    return 1.0 if scale.unit == "%" else SECONDS_OF_A_POINT


def loss_sign(scale: Scale) -> int:
    """What turns a difference in the measure into a loss, and back."""
    return -1 if scale.higher_is_better else 1


def amount_text(scale: Scale, amount: float) -> str:
    """A difference, such as `1 point` or `0.05 s`."""
    number = f"{amount:,.0f}" if abs(amount) >= 100 else f"{amount:.3g}"
    return f"{number} {scale.unit}" if scale.unit != "%" else f"{number} point{'s' * (number != '1')}"


def check_points(name: str, value: float) -> None:
    if not 0 <= value < math.inf:
        raise InputError(f"{name} must be 0 or more, but it is {value}.")

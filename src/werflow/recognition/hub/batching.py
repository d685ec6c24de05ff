"""Grouping clips of like length, so that little of a batch is padding."""

from collections.abc import Sequence

PADDING_SHARE = 0.05
"""Of the budget. Beyond it, starting another batch costs less than the padding would."""
SMALLEST_SHARE = 1 / 16


def length_sorted_batches(
    seconds: Sequence[float], budget: float, most: int | None = None, workers: int = 1, *, padded: bool = True
) -> list[list[int]]:
    """Indices in batches whose padded length stays within `budget` seconds, or of one clip where that is longer.

    The longest come first, so that a lack of memory shows at once. For several workers the last batches shrink, so that
    all finish together. Without `padded`, clips of any length go together, and count only for their own length.
    """
    batches: list[list[int]] = []
    longest = padding = room = 0.0
    left = sum(seconds)
    for index in sorted(range(len(seconds)), key=lambda index: -seconds[index]):
        width = longest if padded else seconds[index]
        padding += width - seconds[index]
        if batches and width <= room and padding <= PADDING_SHARE * budget and len(batches[-1]) != most:
            batches[-1].append(index)
            room -= width
        else:
            batches.append([index])
            longest, padding = seconds[index], 0.0
            room = (budget if workers == 1 else min(budget, max(left / workers, SMALLEST_SHARE * budget))) - longest
        left -= seconds[index]
    return batches

"""Counts as they stand in a sentence."""

from collections.abc import Mapping


def tallied(counts: Mapping[str, int]) -> str:
    return ", ".join(counted(count, noun) for noun, count in counts.items())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

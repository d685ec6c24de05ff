"""What is known of the results in "AppTek Call-Center Dialogues" (Beck et al. 2026).

All of it is second-hand, as quoted by projects that use the dataset. A star marks a figure that two of them give.
"""

from typing import NamedTuple

SESSIONS = 1746
ACCENTS = [
    "en-AU",
    "en-CA",
    "en-CN",
    "en-GB",
    "en-GB_SCT",
    "en-GB_WLS",
    "en-IE",
    "en-IN",
    "en-MX",
    "en-SG",
    "en-US_Aave",
    "en-US_General",
    "en-US_Southern",
    "en-ZA",
]
REFERENCE_WORDS = {"en-GB_SCT": 104_376, "en-IN": 84_729, "en-US_General": 88_473}
"""After normalising, by the unmodified scorer."""


class PublishedWer(NamedTuple):
    wer: float
    sources: int


def figures(names: list[str], row: str) -> dict[str, PublishedWer]:
    quoted = zip(names, row.split(), strict=True)
    return {name: PublishedWer(float(text.rstrip("*")), 1 + text.endswith("*")) for name, text in quoted if text != "-"}


# `external` stands for AppTek's own segmenter.
BY_SEGMENTATION = {
    model: figures(["manual", "external", "silero", "fixed30", "fixed60"], row)
    for model, row in {
        "qwen3_asr_1_7b": "7.9 8.0 8.3* 7.8 7.4",
        "parakeet_v3": "8.8 9.0 9.2* 9.9 12.1",
        "canary_qwen_2_5b": "8.6 9.2 9.2 8.9 10.0",
        "granite_speech_8b": "10.5 10.9 11.9 12.2 13.8",
        "kyutai_stt_2_6b": "11.1 11.1 11.3* 12.1 13.2",
        "whisper_large_v3": "10.7 18.9 15.0* 42.9 -",
        "parakeet_v2": "- - 9.6 - -",
        "whisper_large_v2": "- - - 48.4 -",
    }.items()
}
BY_ACCENT = {
    "parakeet_v3.silero": figures(ACCENTS, "5.2 7.6 12.9 10.3 12.1* 10.7 7.3 9.7* 10.9 12.4 8.1 5.5* 7.1 9.6"),
}

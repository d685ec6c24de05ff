"""The plain script that werflow is measured against: silero-vad, transformers or faster-whisper, and jiwer.

It prints one JSON object: the pooled WER, and each segment's text. benchmarks/recognition.py runs it.
"""

import argparse
import json
import os
from pathlib import Path

import jiwer
import numpy as np
import soundfile
import soxr
from whisper_normalizer.english import EnglishTextNormalizer

RATE = 16_000


def read_audio(cut, folder):
    samples, rate = soundfile.read(folder / cut["recording"]["sources"][0]["source"], dtype="float32")
    # 16-bit, as in a converted file. Without the rounding, a few of Silero's boundaries move.
    return np.clip(np.round(soxr.resample(samples, rate, RATE) * 32768), -32768, 32767) / 32768


def manual_spans(cuts, _audio):
    turns = [sorted(cut["supervisions"], key=lambda turn: turn["start"]) for cut in cuts]
    return [[(round(t["start"] * RATE), round((t["start"] + t["duration"]) * RATE)) for t in each] for each in turns]


def silero_spans(_cuts, audio, sequence=True):
    import silero_vad

    model = silero_vad.load_silero_vad(sequence=sequence)
    find = silero_vad.get_speech_timestamps_sequence if sequence else silero_vad.get_speech_timestamps
    speech = [find(samples, model, min_silence_duration_ms=10_000, max_speech_duration_s=30) for samples in audio]
    return [[(int(part["start"]), int(part["end"])) for part in parts] for parts in speech]


def with_transformers(clips, args):
    import torch
    import transformers

    torch.set_num_threads(os.cpu_count())  # silero_vad set it to one.
    whisper = "whisper" in args.checkpoint
    family = transformers.AutoModelForSpeechSeq2Seq if whisper else transformers.AutoModelForTDT
    processor = transformers.AutoProcessor.from_pretrained(args.checkpoint)
    model = family.from_pretrained(args.checkpoint, dtype=args.precision, attn_implementation=args.attention)
    order, texts = sorted(range(len(clips)), key=lambda index: len(clips[index])), {}
    for start in range(0, len(order), args.batch_size):
        batch = order[start : start + args.batch_size]
        inputs = processor([clips[index] for index in batch], sampling_rate=RATE, return_tensors="pt").to(model.dtype)
        tokens = model.generate(**inputs, language="en") if whisper else model.generate(**inputs).sequences
        texts.update(zip(batch, processor.batch_decode(tokens, skip_special_tokens=True), strict=True))
    return [texts[index] for index in range(len(clips))]


def with_faster_whisper(clips, args):
    from concurrent.futures import ThreadPoolExecutor

    from faster_whisper import WhisperModel

    # One worker a core, greedy and without fallback: the same decoding as the others.
    model = WhisperModel(args.checkpoint, compute_type=args.precision, cpu_threads=1, num_workers=os.cpu_count())

    def transcribe(clip):
        options = {"beam_size": 1, "temperature": 0, "without_timestamps": True, "no_speech_threshold": None}
        return "".join(part.text for part in model.transcribe(clip, language="en", **options)[0])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(transcribe, clips))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("segmentation", choices=["manual", "fixed30", "silero", "silero_default_call"])
    parser.add_argument("checkpoint", nargs="?", help="without one, print the spans and stop")
    parser.add_argument("--runtime", choices=["transformers", "faster-whisper"], default="transformers")
    parser.add_argument("--precision", default="bfloat16")
    parser.add_argument("--attention", default="sdpa")
    parser.add_argument("--batch_size", type=int, default=8)
    parser.add_argument("--limit_to", type=int)
    args = parser.parse_args()

    cuts = [json.loads(line) for line in args.manifest.read_text().splitlines()][: args.limit_to]
    audio = [read_audio(cut, args.manifest.parent) for cut in cuts]
    if args.segmentation == "manual":
        spans = manual_spans(cuts, audio)
    elif args.segmentation == "fixed30":
        spans = [[(start, start + 30 * RATE) for start in range(0, len(samples), 30 * RATE)] for samples in audio]
    else:
        spans = silero_spans(cuts, audio, sequence=args.segmentation == "silero")
    if args.checkpoint is None:
        return print(json.dumps({cut["id"]: each for cut, each in zip(cuts, spans, strict=True)}))

    clips = [samples[start:end] for samples, each in zip(audio, spans, strict=True) for start, end in each]
    clips = [np.pad(clip, (0, max(0, RATE // 10 - len(clip)))) for clip in clips]
    texts = iter((with_transformers if args.runtime == "transformers" else with_faster_whisper)(clips, args))
    heard = {cut["id"]: " ".join(next(texts).strip() for _ in each) for cut, each in zip(cuts, spans, strict=True)}
    normalise = EnglishTextNormalizer()
    said = [" ".join(turn["text"] for turn in sorted(cut["supervisions"], key=lambda t: t["start"])) for cut in cuts]
    wer = jiwer.wer([normalise(text) for text in said], [normalise(text) for text in heard.values()])
    print(json.dumps({"wer": 100 * wer, "texts": heard}))


if __name__ == "__main__":
    main()

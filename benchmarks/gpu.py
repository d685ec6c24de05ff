"""werflow beside stock transformers at its best batch size, on short turns and on 30 s windows. It needs no network.

    python benchmarks/gpu.py [--models ...] [--cuda_graphs] [--memory_gb 16] [--nemo FILE] [--small]

A model's real weights are used if they have been downloaded. Otherwise they are random, of the real shape, and made
to write as many tokens as real speech takes. The audio is the demo's calls. werflow reads it from disk as it goes; its
peers are given it in memory, sorted by length. Loading and a first batch are not timed.
--small tries the script on a processor.
"""

import argparse
import gc
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import random_models
import soundfile
import torch
import transformers as tf
from measuring import HERE, header, row

from werflow.audio.convert import convert
from werflow.audio.wav import read_pcm, sample_count
from werflow.core.span import SAMPLE_RATE, Span
from werflow.corpus.manifest import read_manifest
from werflow.experiment.build import build
from werflow.experiment.compose import member
from werflow.recognition.base import Clip, Recognizer

DEMO = HERE.parent / "demo/corpus/cuts.jsonl"
COUNTS = {
    "parakeet_v3": {"turns": 24000, "windows": 4000},
    "whisper_large_v3": {"turns": 1500, "windows": 1000},
}
STOCK_BATCHES = {
    "parakeet_v3": {"turns": [64, 256, 1024], "windows": [16, 64, 256]},
    "whisper_large_v3": {"turns": [64, 128, 224], "windows": [64, 128, 224]},
}
BATCHES_TIMED = 2


def demo_clips(folder):
    """Each side's turns, and windows at every second of the calls with both sides mixed."""
    turns, windows, sessions = [], [], read_manifest(DEMO)
    for sides in zip(sessions[::2], sessions[1::2], strict=True):
        heard = []
        for side in sides:
            convert(side.recording, wav := folder / f"{side.id}.wav")
            turns += [Clip(side.id, wav, Span.from_seconds(turn.start, turn.end)) for turn in side.turns]
            heard.append(read_pcm(wav, Span(0, sample_count(wav))) // 2)
        soundfile.write(mixed := folder / f"{side.id}.mixed.wav", sum(heard), SAMPLE_RATE)
        starts = range(sample_count(mixed) // SAMPLE_RATE - 30)
        windows += [Clip(side.id, mixed, Span.from_seconds(start, start + 30)) for start in starts]
    # Real turns have all lengths, and a GPU's libraries take time over each new shape.
    trims = np.random.default_rng(0).integers(SAMPLE_RATE // 4, size=40).tolist()
    turns = [Clip(c.session_id, c.audio, Span(c.span.start, c.span.end - trim)) for trim in trims for c in turns]
    return {"turns": turns, "windows": windows}


def timed(transcribe, batches):
    """Seconds of audio a second, words for each second of audio, and the peak of the GPU's memory in GB."""
    gpu = torch.cuda.is_available()
    if gpu:
        gc.collect()
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
    began = time.perf_counter()
    texts = [text for batch, _ in batches for text in transcribe(batch)]
    elapsed, seconds = time.perf_counter() - began, sum(seconds for _, seconds in batches)
    peak = torch.cuda.max_memory_reserved() / 1e9 if gpu else "-"
    return round(seconds / elapsed), len(" ".join(texts).split()) / seconds, peak


def with_werflow(recognizer, clips):
    return [result.text for batch in recognizer.transcribe(clips) for _, result in batch]


def with_transformers(model, processor, batch):
    whisper = model.config.model_type == "whisper"
    # Only Whisper's extractor can work on a GPU.
    options = {"device": model.device.type, "return_attention_mask": True} if whisper else {}
    inputs = processor(batch, sampling_rate=SAMPLE_RATE, return_tensors="pt", **options).to(model.device, model.dtype)
    tokens = (
        model.generate(**inputs, language="en", task="transcribe") if whisper else model.generate(**inputs).sequences
    )
    return processor.batch_decode(tokens.tolist(), skip_special_tokens=True)


def with_nemo(model, batch):
    return [result.text for result in model.transcribe(batch, batch_size=len(batch), verbose=False)]


def at_best_batch_size(transcribe, clips, sizes):
    """On batches from all parts of the sorted clips."""
    clips, measured = sorted(clips, key=lambda clip: clip.span.seconds), {}
    transcribe([clip.samples() for clip in clips[: sizes[0]]])
    for size in sizes:
        middles = [len(clips) * (2 * part + 1) // (2 * BATCHES_TIMED) for part in range(BATCHES_TIMED)]
        groups = [clips[max(0, middle - size // 2) :][:size] for middle in middles]
        batches = [([clip.samples() for clip in group], sum(clip.span.seconds for clip in group)) for group in groups]
        try:
            measured[size] = timed(transcribe, batches)
        except torch.OutOfMemoryError:
            break
    best = max(measured, key=lambda size: measured[size][0])
    return f"batches of {best} (" + ", ".join(f"{size}: {each[0]}" for size, each in measured.items()) + ")", measured[
        best
    ]


def compare(name, clips, args, folder):
    recognizer, prepare = (
        build(Recognizer, member("model", name) | {"cuda_graphs": args.cuda_graphs}, name),
        lambda model: model,
    )
    if real := recognizer.is_fetched() and not args.small:
        checkpoint = recognizer.folder
    else:
        checkpoint, prepare = random_models.like_speech(name, folder / name, small=args.small)
        recognizer = recognizer.with_settings(checkpoint=checkpoint)
        recognizer._stock = False  # Random weights are all near ties, and would fail the trial against `generate`.
    recognizer.load()
    prepare(recognizer.model)
    work = {kind: list(islice(cycle(clips[kind]), 4 if args.small else count)) for kind, count in COUNTS[name].items()}
    label, ours = f"{name}, {'real' if real else 'random'} weights, {recognizer.torch_precision}", {}
    label += ", stock route" * recognizer.stock
    for kind, each in work.items():
        with_werflow(recognizer, each[:16])
        ours[kind] = timed(partial(with_werflow, recognizer), [(each, sum(clip.span.seconds for clip in each))])
        row(label, kind, "werflow", *ours[kind], "")
    recognizer.close()
    if args.alone:
        return
    stock = getattr(tf, recognizer.auto_class).from_pretrained(checkpoint, dtype=recognizer.torch_precision)
    peers = {
        "transformers": partial(with_transformers, prepare(stock.to(recognizer.torch_device)), recognizer.processor)
    }
    if args.nemo and name == "parakeet_v3":
        from nemo.collections.asr.models import ASRModel

        nemo = ASRModel.restore_from(args.nemo, map_location=recognizer.torch_device).eval()
        peers["NeMo"] = partial(with_nemo, nemo.bfloat16() if torch.cuda.is_available() else nemo)
    for peer, transcribe in peers.items():
        for kind, each in work.items():
            sizes, figures = at_best_batch_size(transcribe, each, [2] if args.small else STOCK_BATCHES[name][kind])
            row(label, kind, f"{peer}, {sizes}", *figures, f"{ours[kind][0] / figures[0]:.1f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", nargs="+", choices=list(COUNTS), default=list(COUNTS))
    parser.add_argument("--memory_gb", type=float, help="let torch have only so much of the GPU's memory")
    parser.add_argument("--nemo", help="also time NeMo, with this file of Parakeet's")
    parser.add_argument("--alone", action="store_true", help="time no peer")
    parser.add_argument("--cuda_graphs", action="store_true", help="with that setting on")
    parser.add_argument("--small", action="store_true")
    args = parser.parse_args()

    if args.memory_gb:
        torch.cuda.set_per_process_memory_fraction(args.memory_gb * 1e9 / torch.cuda.mem_get_info()[1])
    print(torch.cuda.get_device_name() if torch.cuda.is_available() else "No GPU", f"with torch {torch.__version__}\n")
    header("Model", "Clips", "Runtime", "Times real time", "Words a second", "Peak GB", "werflow's ratio")
    with tempfile.TemporaryDirectory() as scratch, torch.inference_mode():
        clips = demo_clips(Path(scratch))
        for name in args.models:
            compare(name, clips, args, Path(scratch))


if __name__ == "__main__":
    main()

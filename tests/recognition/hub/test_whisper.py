"""Our search of Whisper against transformers' own, with tiny random weights."""

import pytest
import torch
from transformers import WhisperConfig, WhisperForConditionalGeneration

from benchmarks import random_models
from tests.recognition.hub.running import clips, model, results
from werflow.core.errors import InputError, WerflowError
from werflow.core.span import SAMPLE_RATE
from werflow.recognition.hub import whisper_search

SHORT = [(start, start + 1 + start % 7) for start in range(0, 36, 3)]
LONG = [(0, 50), (5, 40.5)]


@pytest.fixture
def stock():
    whisper, processor = random_models.whisper(**random_models.WHISPER_SMALL, init_std=0.5, max_target_positions=40)
    # So that texts end at different lengths, and hold more words than timestamps.
    embedding, config = whisper.get_input_embeddings().weight, whisper.generation_config
    embedding[config.no_timestamps_token_id + 1 :] *= 0.5
    inputs = {"input_features": torch.randn(8, 128, 3000), "decoder_input_ids": torch.randint(300, (8, 30))}
    usual = whisper.model(**inputs).last_hidden_state.mean((0, 1))
    embedding[config.eos_token_id] = 0.62 * embedding[:300].norm(dim=1).mean() * usual / usual.norm()
    return whisper, processor


def ours(folder, stock, **settings):
    checkpoint = random_models.save(folder, *stock)
    return model("whisper_tiny", checkpoint=checkpoint, **{"precision": "float32"} | settings)


def generated(stock, batch, **settings):
    (whisper, processor), long = stock, batch[0].span.seconds > 30
    options = {"truncation": False, "padding": "longest" if long else "max_length", "return_attention_mask": True}
    inputs = processor([clip.samples() for clip in batch], sampling_rate=SAMPLE_RATE, return_tensors="pt", **options)
    settings = {"language": "en", "task": "transcribe"} | settings if whisper.generation_config.is_multilingual else {}
    tokens = whisper.generate(**inputs, return_timestamps=long, **settings)
    return [text.strip() for text in processor.batch_decode(tokens, skip_special_tokens=True)]


@pytest.fixture
def few_rows(monkeypatch):
    """As on a GPU, more clips than rows."""
    monkeypatch.setattr("werflow.recognition.hub.base.CPU_WORKERS", 1)
    search = whisper_search.WhisperSearch
    monkeypatch.setattr(
        whisper_search, "WhisperSearch", lambda model, chooser, _rows, **how: search(model, chooser, 9, **how)
    )


def test_rows_that_are_refilled_give_the_text_of_transformers(stock, call, device, few_rows, tmp_path):
    short, long = clips(call, *SHORT), clips(call, *LONG)
    expected = generated(stock, short, language=None) + generated(stock, long, language=None)
    heard = results(ours(tmp_path, stock, **device, language=None, batch_seconds=600), short + long)
    assert [each.text for each in heard] == expected
    assert len({len(text.split()) for text in expected}) > 5
    assert {each.truncated for each in heard} == {False, True}


def test_a_checkpoint_for_english_alone(stock, call, tmp_path):
    config = stock[0].generation_config
    config.is_multilingual = False
    del config.lang_to_id, config.task_to_id
    batch = clips(call, *SHORT[:3])
    assert [each.text for each in results(ours(tmp_path, stock), batch)] == generated(stock, batch)


@pytest.mark.parametrize(("own", "settings"), [({"no_repeat_ngram_size": 1}, {}), ({}, {"num_beams": 3})])
def test_beams_and_a_checkpoints_own_settings_are_followed(stock, call, device, tmp_path, own, settings):
    batch = clips(call, *SHORT[:2])
    plain = generated(stock, batch)
    stock[0].generation_config.update(**own)
    heard = results(ours(tmp_path, stock, **device, **settings), batch)
    assert [each.text for each in heard] == generated(stock, batch, **settings) != plain


def test_an_overflow_is_an_error_and_not_a_text(stock, call, device, tmp_path):
    stock[0].get_decoder().layers[0].fc2.bias.fill_(torch.inf)
    with pytest.raises(WerflowError, match="overflow"):
        results(ours(tmp_path, stock, **device), clips(call, (0, 1)))


@pytest.mark.parametrize(
    ("card_gb", "share", "rows"), [(16, 1, range(90, 140)), (85, 16 / 85, range(90, 140)), (4, 1, [1])]
)
def test_large_v3_takes_the_rows_that_the_free_memory_holds(monkeypatch, card_gb, share, rows):
    with torch.device("meta"):
        config = WhisperConfig(
            d_model=1280, decoder_layers=32, encoder_layers=1, encoder_attention_heads=20, decoder_attention_heads=20
        )
        large, weights = WhisperForConditionalGeneration(config).half(), 3.1e9
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (card_gb * 1e9 - weights, card_gb * 1e9))
    monkeypatch.setattr(torch.cuda, "get_per_process_memory_fraction", lambda: share)
    monkeypatch.setattr(torch.cuda, "memory_reserved", lambda: weights)
    assert whisper_search.rows_that_fit(large) in rows


@pytest.mark.parametrize("step", ["check", "load"])
@pytest.mark.parametrize("lost", ["tokenizer.json", "tokenizer*"])
def test_a_checkpoint_without_its_tokenizer_is_refused(stock, tmp_path, lost, step):
    recognizer = ours(tmp_path, stock)
    for file in tmp_path.glob(lost):
        file.unlink()
    with pytest.raises(InputError, match="tokenizer files"):
        getattr(recognizer, step)()

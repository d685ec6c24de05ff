"""What happens before a model transcribes on a GPU. The processor stands in for one."""

import warnings

import pytest
import torch

from tests.recognition.hub import test_transducer as parakeet
from tests.recognition.hub import test_whisper as whisper
from tests.recognition.hub import tiny_models
from tests.recognition.hub.running import clips, model, texts
from werflow.core.errors import InputError, WerflowError
from werflow.recognition.hub.device import choose_device

parakeet_stock, whisper_stock = parakeet.stock, whisper.stock
INTERNALS = "werflow.recognition.hub.internals"


@pytest.fixture(params=["warns", "has warned"])
def old_driver(request, monkeypatch):
    """torch warns once in a process. It counts the cards without CUDA, where it can."""

    def is_available():
        if request.param == "warns":
            warnings.warn("CUDA initialization: The NVIDIA driver on your system is too old", stacklevel=1)
        return False

    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: request.param == "has warned")


def test_a_gpu_that_torch_cannot_use_is_an_error(old_driver):
    with pytest.raises(InputError, match=r"driver.*device=cpu"):
        choose_device("auto")
    assert choose_device("cpu") == "cpu"


def test_a_hidden_gpu_is_none(old_driver, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert choose_device("auto") == "cpu"


def test_no_tf32_and_no_compiling(as_cuda, monkeypatch, call, tmp_path):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    kyutai = tiny_models.kyutai(tmp_path)
    asked = []
    monkeypatch.setattr(
        type(kyutai), "_valid_auto_compile_criteria", lambda _, __, config: asked.append(config.disable_compile)
    )
    texts(model("kyutai_stt_2_6b", checkpoint=str(tmp_path), precision="float32"), clips(call, (0, 1)))
    assert asked and all(asked)
    assert not torch.backends.cudnn.allow_tf32


def missing_kernel(*_, **__):
    raise RuntimeError("no kernel for this card")


def deaf_attention(_layer, hidden_states, **_):
    return torch.zeros_like(hidden_states), None


@pytest.fixture(params=["parakeet", "whisper"])
def family(request, call, tmp_path, as_cuda):
    """A recogniser, its attention on a GPU, some clips, and what transformers makes of them."""
    stock, batch = request.getfixturevalue(f"{request.param}_stock"), clips(call, (0.6, 6.3), (12, 13))
    if request.param == "whisper":
        expected = whisper.generated(stock, batch)
        return whisper.ours(tmp_path, stock), "whisper.UncopiedSelfAttention", batch, expected
    tokens = [parakeet.generated(stock, clip).sequences[0].tolist() for clip in batch]
    expected = [text.strip() for text in stock[1].batch_decode(tokens, skip_special_tokens=True)]
    return parakeet.ours(tmp_path, stock), "parakeet_gpu.RelativeAttention", batch, expected


@pytest.mark.parametrize(("fault", "said"), [(None, ""), (missing_kernel, "no kernel"), (deaf_attention, "differ")])
def test_a_faulty_route_gives_way_to_the_stock_one(family, fault, said, monkeypatch, caplog):
    recognizer, attention, batch, expected = family
    if fault:
        monkeypatch.setattr(f"{INTERNALS}.{attention}.forward", fault)
    recognizer.check()
    assert said in caplog.text and ("stock route" in caplog.text) == bool(fault)
    assert texts(recognizer, batch) == expected
    assert ("stock route" in recognizer.speed_basis) == bool(fault)


def test_openais_decoding_has_no_stock_route(whisper_stock, as_cuda, monkeypatch, tmp_path):
    monkeypatch.setattr(f"{INTERNALS}.whisper.UncopiedSelfAttention.forward", missing_kernel)
    with pytest.raises(WerflowError, match=r"no kernel.*decoding"):
        whisper.ours(tmp_path, whisper_stock, decoding="openai").load()


def test_an_overflow_on_the_stock_route_is_an_error_too(parakeet_stock, as_cuda, call, tmp_path):
    parakeet_stock[0].encoder.layers[1].feed_forward1.linear2.weight.mul_(1e5)
    with pytest.raises(WerflowError, match="overflow in float16"):
        texts(parakeet.ours(tmp_path, parakeet_stock, precision="float16"), clips(call, (0, 1)))


@pytest.mark.parametrize(
    ("precision", "words", "kept"), [("float32", 1, False), ("float16", 2, True), ("float16", 3, False)]
)
def test_only_half_precision_may_tip_a_word_or_two(
    parakeet_stock, as_cuda, monkeypatch, tmp_path, precision, words, kept
):
    recognizer = parakeet.ours(tmp_path, parakeet_stock, precision=precision)
    monkeypatch.setattr(type(recognizer), "_trial_words", lambda *_, stock: ["word"] * (9 if stock else 9 - words))
    recognizer.load()
    assert recognizer.stock != kept


@pytest.mark.slow
@pytest.mark.parametrize("precision", ["float32", "float16"])
def test_real_weights_keep_the_default_route(as_cuda, caplog, precision):
    model("whisper_tiny", precision=precision).load()
    assert "stock route" not in caplog.text

"""Each stand-in against the torch code that it replaces."""

import pytest
import torch
from torch import nn
from torch.testing import assert_close
from transformers import ParakeetForTDT, ParakeetTDTConfig
from transformers.models.whisper.modeling_whisper import WhisperAttention, WhisperConfig

from werflow.recognition.hub.cpu import parakeet
from werflow.recognition.hub.cpu.attention import blocked_attention
from werflow.recognition.hub.cpu.layers import ChannelsLastConv1d, ExactTopLogits
from werflow.recognition.hub.cpu.parakeet import SharedPositions, StepLSTM
from werflow.recognition.hub.cpu.whisper import DirectCrossAttention


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.mark.parametrize(("length", "keys"), [(1, 1500), (30, 30), (1100, 1100)])
@pytest.mark.parametrize("masked", [False, True])
def test_blocked_attention(length, keys, masked):
    query, key, value = (torch.randn(2, 3, size, 8) for size in (length, keys, keys))
    mask = torch.randn(2, 1, length, keys) if masked else None
    expected = nn.functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2)
    assert_close(blocked_attention(None, query, key, value, mask)[0], expected)


@pytest.mark.parametrize("offset", [-200, -60, 60, 200])
def test_scores_too_far_from_zero_for_a_plain_exponential(offset):
    query, key, value = torch.randn(3, 1, 1, 1100, 8)
    mask = torch.zeros(1, 1, 1100, 1100)
    mask[:, :, 7] = offset
    expected = nn.functional.scaled_dot_product_attention(query, key, value).transpose(1, 2)
    assert_close(blocked_attention(None, query, key, value, mask)[0], expected)


@pytest.mark.parametrize(("rows", "tokens"), [(1, 1), (3, 1), (3, 4)])
def test_cross_attention_without_keys_and_values(rows, tokens):
    attention = WhisperAttention(24, 3, config=WhisperConfig(attn_implementation="eager"))
    hidden, frames = 3 * torch.randn(rows, tokens, 24), torch.randn(rows, 50, 24)
    assert_close(DirectCrossAttention(attention)(hidden, frames)[0], attention(hidden, frames)[0])


def test_a_tuned_parakeet_encodes_as_float32_does():
    encoder = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "initializer_range": 0.1}
    model = ParakeetForTDT(ParakeetTDTConfig(encoder_config=encoder | {"scale_input": False})).eval()
    for layer in model.encoder.layers:
        layer.conv.norm.running_mean.normal_()
        layer.conv.norm.running_var.uniform_(0.2, 2)
    features, mask = torch.randn(5, 200, 80), torch.arange(200) < torch.tensor([200, 190, 150, 99, 10])[:, None]
    expected = model.encoder(features, mask)
    parakeet.tune(model)
    heard = expected.attention_mask.bool()
    assert_close(model.encoder(features, mask)[0][heard], expected[0][heard], atol=0.05, rtol=0.02)


@pytest.mark.parametrize("shape", [{"kernel_size": 1}, {"kernel_size": 9, "padding": 4, "groups": 8}])
def test_convolution(shape):
    conv, signal = nn.Conv1d(8, 8, **shape), torch.randn(2, 8, 20)
    assert_close(ChannelsLastConv1d(conv)(signal), conv(signal))


def test_positions_of_shorter_and_longer_inputs():
    projection = nn.Linear(1, 4)
    shared = SharedPositions(projection)
    for length in (5, 2, 9, 1):
        positions = torch.arange(length - 1, -length, -1.0)[None, :, None].expand(3, -1, -1)
        assert_close(shared(positions), projection(positions))


def test_lstm_step_by_step():
    lstm, inputs = nn.LSTM(4, 6, num_layers=2, batch_first=True), torch.randn(3, 5, 4)
    stepper, state = StepLSTM(lstm), None
    for step in inputs.split(1, dim=1):
        output, state = stepper(step, state)
    assert_close((output[:, 0], state), (lstm(inputs)[0][:, -1], lstm(inputs)[1]))


def test_the_highest_logits_are_those_of_float32():
    head, hidden = nn.Linear(64, 1000, bias=False), 20 * torch.randn(5, 2, 64)
    assert_close(ExactTopLogits(head)(hidden).topk(3), head(hidden).topk(3))


def test_a_transducers_durations_are_exact_however_low_or_high():
    head, hidden = nn.Linear(64, 1000), 20 * torch.randn(5, 64)
    head.bias[-10:] += torch.tensor([100, -100]).repeat(5)
    logits, expected = ExactTopLogits(head, last=10)(hidden), head(hidden)
    assert_close((logits[:, -10:], logits[:, :-10].topk(6)), (expected[:, -10:], expected[:, :-10].topk(6)))

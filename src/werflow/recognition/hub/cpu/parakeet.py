"""Parakeet in bfloat16 on a processor. Its residual sums, norms and highest logits stay in float32."""

from typing import Any

import torch
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from werflow.recognition.hub.cpu import attention
from werflow.recognition.hub.cpu.layers import ChannelsLastConv1d, ExactTopLogits, output_in_bfloat16


def tune(model: Any) -> None:
    encoder = model.encoder
    encoder.set_attn_implementation(attention.NAME)
    encoder.subsampling = PiecewiseSubsampling(encoder.subsampling)
    for layer in encoder.layers:
        _tune_block(layer)
    model.decoder.lstm = StepLSTM(model.decoder.bfloat16().lstm)
    model.joint.head = ExactTopLogits(model.joint.head, last=len(model.config.durations))


def _tune_block(block: Any) -> None:
    conv = block.conv
    conv.depthwise_conv, conv.norm = fuse_conv_bn_eval(conv.depthwise_conv, conv.norm), nn.Identity()
    for part in block.children():
        if not isinstance(part, nn.LayerNorm):
            part.bfloat16()
        elif part is not block.norm_out:
            output_in_bfloat16(part)
    block.self_attn.relative_k_proj = SharedPositions(block.self_attn.relative_k_proj)
    for name in ("pointwise_conv1", "depthwise_conv", "pointwise_conv2"):
        setattr(conv, name, ChannelsLastConv1d(getattr(conv, name)))


class PiecewiseSubsampling(nn.Module):
    """Subsamples a few rows at a time: the first convolution makes 128 times its input, too much for the cache."""

    FRAMES = 500

    def __init__(self, subsampling: Any):
        super().__init__()
        self.subsampling = subsampling.to(torch.bfloat16, memory_format=torch.channels_last)
        for layer in subsampling.layers:
            if isinstance(layer, nn.ReLU):
                layer.inplace = True

    def forward(self, features: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        rows = max(1, self.FRAMES // features.shape[1])
        pieces = map(self.subsampling, features.bfloat16().split(rows), mask.split(rows))
        return torch.cat(list(pieces)).float()


class SharedPositions(nn.Module):
    """Projects relative positions once. Every row has the same, and a shorter input's are the middle of a longer's."""

    def __init__(self, projection: nn.Linear):
        super().__init__()
        self.projection = projection
        self.longest: torch.Tensor | None = None

    def forward(self, positions: torch.Tensor) -> torch.Tensor:
        rows, count, _ = positions.shape
        table = self.longest
        if table is None or len(table) < count:
            table = self.longest = self.projection(positions[0].to(self.projection.weight.dtype))
        margin = (len(table) - count) // 2
        return table[margin : margin + count].expand(rows, -1, -1)


class StepLSTM(nn.Module):
    """An LSTM for one step at a time. `nn.LSTM` rearranges all of its weights on every call."""

    def __init__(self, lstm: nn.LSTM):
        super().__init__()
        self.cells = nn.ModuleList()
        for weights in lstm.all_weights:
            cell = nn.LSTMCell(weights[0].shape[1], lstm.hidden_size, device="meta")
            cell.weight_ih, cell.weight_hh, cell.bias_ih, cell.bias_hh = weights
            self.cells.append(cell)

    def forward(self, step: torch.Tensor, state: Any) -> tuple[torch.Tensor, tuple[torch.Tensor, ...]]:
        signal, states = step[:, 0], []
        for index, cell in enumerate(self.cells):
            states.append(cell(signal, state and (state[0][index], state[1][index])))
            signal = states[-1][0]
        return signal[:, None], tuple(torch.stack(part) for part in zip(*states, strict=True))

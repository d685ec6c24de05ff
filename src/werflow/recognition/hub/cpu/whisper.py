"""Whisper in bfloat16 on a processor. Its residual sums, norms and highest logits stay in float32."""

from functools import wraps
from typing import Any

import torch
from torch import nn

from werflow.recognition.hub.cpu import attention
from werflow.recognition.hub.cpu.layers import ChannelsLastConv1d, ExactTopLogits, output_in_bfloat16


def tune(model: Any) -> None:
    encoder, decoder = model.get_encoder(), model.get_decoder()
    model.set_attn_implementation(attention.NAME)
    encoder.conv1 = ChannelsLastConv1d(encoder.conv1)
    encoder.conv2 = ChannelsLastConv1d(encoder.conv2)
    _encode_row_by_row(encoder)
    _multiply_in_bfloat16(encoder)
    _multiply_in_bfloat16(decoder.layers)
    for layer in decoder.layers:
        layer.encoder_attn = DirectCrossAttention(layer.encoder_attn)
    model.set_output_embeddings(ExactTopLogits(model.get_output_embeddings()))


def _multiply_in_bfloat16(block: nn.Module) -> None:
    for module in block.modules():
        if isinstance(module, nn.Linear):
            module.bfloat16()
        elif isinstance(module, nn.LayerNorm):
            output_in_bfloat16(module)


def _encode_row_by_row(encoder: Any) -> None:
    """Have an encoder that takes no mask work on one row at a time, so that what it computes stays in the cache."""
    whole_batch = encoder.forward

    @wraps(whole_batch)
    def forward(input_features: torch.Tensor, **options: Any) -> Any:
        rows = [whole_batch(row, **options) for row in input_features.split(1)]
        return type(rows[0])(last_hidden_state=torch.cat([row.last_hidden_state for row in rows]))

    encoder.forward = forward


class DirectCrossAttention(nn.Module):
    """Cross-attention with the key and value projections moved from the 1,500 frames to the one token.

    It is the same product in another order. All layers read the encoder's output, so no keys or values are stored.
    """

    def __init__(self, layer: Any):
        super().__init__()
        self.layer = layer

    def forward(self, hidden_states: torch.Tensor, key_value_states: torch.Tensor, **_: Any) -> tuple[Any, None]:
        layer = self.layer
        rows, length, width = hidden_states.shape
        to_key, to_value = (each.weight.view(layer.num_heads, -1, width) for each in (layer.k_proj, layer.v_proj))
        query = (layer.q_proj(hidden_states) * layer.scaling).view(rows * length, layer.num_heads, -1)
        query = (query.transpose(0, 1) @ to_key).transpose(0, 1).reshape(rows, -1, width)
        # A row at a time, so that its frames are still in the cache for the second product.
        heard = [attention.attend(q, frames, frames, None) for q, frames in zip(query, key_value_states, strict=True)]
        values = torch.stack(heard).view(rows * length, -1, width).transpose(0, 1) @ to_value.mT
        return layer.out_proj(values.transpose(0, 1).reshape(hidden_states.shape) + layer.v_proj.bias), None

"""Greedy search for encoder-decoder models, to be passed to `generate` as its `custom_generate`."""

from typing import Any


def greedy_search(
    model: Any, input_ids: Any, logits_processor: Any, stopping_criteria: Any, generation_config: Any, **inputs: Any
) -> Any:
    """As transformers' own, but a finished row leaves the batch, so that one row caught in a loop runs on alone."""
    import torch
    from transformers import LogitsProcessorList, SuppressTokensLogitsProcessor

    # This one would search the whole vocabulary for its tokens at every step.
    bans = [each for each in logits_processor if type(each) is SuppressTokensLogitsProcessor]
    others = LogitsProcessorList(each for each in logits_processor if each not in bans)
    encoded, cache = inputs["encoder_outputs"].last_hidden_state, inputs["cache"]
    rows = torch.arange(len(input_ids), device=input_ids.device)
    output = input_ids.new_full((len(rows), stopping_criteria.max_length), generation_config.pad_token_id)
    fresh = input_ids
    while len(rows):
        hidden = model.get_decoder()(input_ids=fresh, encoder_hidden_states=encoded, cache=cache, use_cache=True)
        logits = model.get_output_embeddings()(hidden.last_hidden_state[:, -1]).float()
        for ban in bans:
            logits[:, ban.suppress_tokens] = -torch.inf
        fresh = others(input_ids, logits).argmax(-1, keepdim=True)
        input_ids = torch.cat([input_ids, fresh], dim=1)
        if (finished := stopping_criteria(input_ids, None)).any():
            output[rows[finished], : input_ids.shape[1]] = input_ids[finished]
            going = (~finished).nonzero()[:, 0]
            rows, input_ids, fresh, encoded = rows[going], input_ids[going], fresh[going], encoded[going]
            cache.batch_select_indices(going)
    return output[:, : input_ids.shape[1]]

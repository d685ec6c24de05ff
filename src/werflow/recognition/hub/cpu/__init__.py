"""Faster routes to what transformers computes, for processors with bfloat16."""

# @package _global_
defaults:
  - override /dataset: demo

models: [whisper_tiny, wav2vec2_base]
segmentations: [manual, silero, fixed30, whole]
extra_cells: [pocketsphinx.whole]
# All eight sessions stream at once, so that real time takes as long as one of them.
concurrency: 8
# Three voices speak all calls, which is too few to resample.
resample_by: call
model:
  # Saves a minute and a half. Figures on synthetic speech need not be exact.
  wav2vec2_base: {auto_bfloat16: true}

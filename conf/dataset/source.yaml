# Your own recordings, in any form that `werflow import` reads. Its options are keys here. See docs/importing.md.
_target_: werflow.experiment.source.SourceDataset
source: ${source}
data_dir: ${data_dir}
transcript_key: ${transcript_key}
limit_to: ${limit_to}
own_audio: ${results_dir}/datasets/sources
config_dir: null  # The run's, for formats of your own.
note: null

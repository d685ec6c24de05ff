fits: type(job) == 'object' || (format && type(results) == 'array') || results[0].alternatives[0].content
job: results == null && job
channels: metadata.transcription_config.channel_diarization_labels
first_channel: 1
nobody: UU
turn: {words: "results[?alternatives]"}
word:
  text: alternatives[0].content
  start: start_time
  end: end_time
  speaker: alternatives[0].speaker
  channel: channel
  joins_previous: type == 'punctuation'
  joins_next: attaches_to == 'next'

# Amazon Transcribe.
- fits: TranscriptionJob
  job: TranscriptionJob
  failure: "'it only describes the job. Download the file that its TranscriptFileUri names.'"

# Call Analytics and Contact Lens. Each participant is a channel, but the reply does not say which.
- fits: JobStatus
  turns: Transcript
  channels: Participants[].[ParticipantRole || ParticipantId][]
  first_channel: null
  per_second: 1000
  turn:
    text: Content
    start: BeginOffsetMillis
    end: EndOffsetMillis
    speaker: ParticipantRole || ParticipantId
    channel: ParticipantRole || ParticipantId

- fits: results.channel_labels
  turns: results.channel_labels.channels
  turn: {channel: channel_label, words: items}
  word: &item
    text: alternatives[0].content
    start: start_time
    end: end_time
    speaker: speaker_label
    joins_previous: type == 'punctuation'

- fits: jobName || results.transcripts
  speakers_by_start: results.speaker_labels.segments[].items[].[start_time, speaker_label]
  turn: {text: "join(' ', map(&transcript, results.transcripts))", words: results.items}
  word: *item

# Google Cloud Speech-to-Text, versions 1 and 2. The service writes `startTime`, and its client libraries `start_time`.
# A batch of version 2 has a result for each file, bare or within its operation.
- fits: type((response || @).results) == 'object' && (done || totalBilledDuration || total_billed_duration)
  job: values((response || @).results)[0]
  failure: length((response || @).results) != `1` && 'it holds several recordings or none. Save one in each file.'
  root: values((response || @).results)[0] | (inlineResult || inline_result || @).transcript
  <<: &results
    # An empty list is left out, so a silent recording has only its bill.
    turns: "@ != null && (results[?isFinal != `false` && is_final != `false`] || `[]`)"
    first_channel: 1
    # With diarisation, a result gives all words from the start again, now with their speakers.
    starts_again: true
    # A Japanese word has its reading after a bar.
    not_in_words: \|.*
    turn:
      text: alternatives[0].transcript || ''
      end: resultEndTime || result_end_time || resultEndOffset || result_end_offset
      channel: channelTag || channel_tag
      words: alternatives[0].words
    word:
      text: word
      start: startTime || start_time || startOffset || start_offset
      end: endTime || end_time || endOffset || end_offset
      speaker: speakerLabel || speaker_label || speakerTag || speaker_tag
    nobody: "0"

- fits: name && (done != null || metadata."@type")
  failure: "!done && 'the job has no transcript: it had not ended.'"
  root: response
  <<: *results

- fits: >-
    result_index == null && !format && !job && results[0].alternatives[0].content == null && (results == `[]`
    || results[?alternatives] || totalBilledTime || total_billed_time || metadata.totalBilledDuration
    || metadata.total_billed_duration)
  <<: *results

# Batch transcription. The text is the one for display.
- fits: recognizedPhrases != null || combinedRecognizedPhrases != null
  job: >-
    recognizedPhrases[?recognitionStatus
    && !contains(['Success', 'NoMatch', 'InitialSilenceTimeout', 'BabbleTimeout'], recognitionStatus)]
    | [0].{error: recognitionStatus}
  channels: combinedRecognizedPhrases[].channel
  per_second: 10_000_000
  turns: >-
    recognizedPhrases && sort_by(recognizedPhrases, &(offsetInTicks || `0`))[?nBest || recognitionStatus == 'Success']
    || combinedRecognizedPhrases || recognizedPhrases
  turn:
    text: not_null(nBest[0].display, display)
    start: offsetInTicks
    duration: durationInTicks
    speaker: speaker
    channel: channel
    words: nBest[0].displayWords || nBest[0].words
  word: {text: displayText || word, start: offsetInTicks, duration: durationInTicks}

# Fast transcription.
- fits: combinedPhrases != null
  channels: combinedPhrases[].channel
  per_second: 1000
  turns: phrases && sort_by(phrases, &(offsetMilliseconds || offset || `0`)) || combinedPhrases
  turn:
    <<: &timed {text: text, start: offsetMilliseconds || offset, duration: durationMilliseconds || duration}
    speaker: speaker
    channel: channel
    words: words
  word: *timed

# Short audio, and the SDK's results for a whole call.
- fits: RecognitionStatus
  many: true
  job: >-
    [?!contains(['Success', 'NoMatch', 'InitialSilenceTimeout', 'BabbleTimeout', 'EndOfDictation'], RecognitionStatus)]
    | [0].{error: RecognitionStatus || 'no RecognitionStatus'}
  per_second: 10_000_000
  turns: "[?RecognitionStatus == 'Success']"
  turn:
    text: not_null(NBest[0].Display, DisplayText)
    start: Offset
    duration: Duration
    speaker: SpeakerId != 'Unknown' && SpeakerId
    channel: Channel
    words: NBest[0].Words
  word: {text: Word, start: Offset, duration: Duration}

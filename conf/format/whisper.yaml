# whisper.cpp.
- fits: type(transcription) == 'array'
  yields_to_tables: true
  per_second: 1000
  turns: transcription
  turn: {text: text, start: offsets.from, end: offsets.to}

# OpenAI's verbose JSON, with its words apart from its segments.
- fits: type(words) == 'array' && words && !(segments[?speaker || words])
  yields_to_tables: true
  turn: {text: "text || (segments && join(' ', segments[].text))", words: words}
  word: &word {text: word || text, start: start, end: end, speaker: speaker}

# Whisper, whisperX, OpenAI's diarised JSON, and transformers' pipeline.
- fits: contains([type(segments), type(chunks), type(words)], 'array')
  yields_to_tables: true
  turns: "segments || chunks || [{text: text || transcript || ''}]"
  turn:
    text: text
    start: not_null(start, timestamp[0])
    end: not_null(end, timestamp[1])
    speaker: speaker
    words: words
  word: *word

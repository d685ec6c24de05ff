fits: transcripts[0].words != null || (language_code && text != null && type(words) == 'array')
turns: transcripts || [@]
turns_are_channels: true
turn:
  # The text also has events, such as `(laughter)`, which only the words tell from speech.
  text: "!words && text"
  words: words[?type == 'word' || !type]
word: {text: text, start: start, end: end, speaker: speaker_id, channel: channel_index}

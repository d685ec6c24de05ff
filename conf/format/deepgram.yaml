fits: results.channels != null
failure: "!(results.channels) && 'it has no channel. Fetch the transcript again.'"
turns: results.channels
turns_are_channels: true
turn: {text: "alternatives[0].transcript", words: "alternatives[0].words"}
word: {text: punctuated_word || word, start: start, end: end, speaker: speaker}

fits: (result || payload || @).transcription.utterances != null || kind == 'pre-recorded'
root: result || payload || @
channels: metadata.number_of_distinct_channels
turns: transcription.utterances
turn: {text: text, start: start, end: end, speaker: speaker, channel: channel, words: words}
word: {text: word, start: start, end: end}

fits: speakers[0].spkid || (startTimeOffset != null && segments != null)
speaker_names: speakers[].[spkid, name]
turns: segments
turn: {speaker: speaker, words: words}
word: {text: text, start: start, end: end}

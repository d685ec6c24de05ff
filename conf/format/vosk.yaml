# The results of a stream, one after the other. With alternatives, the first is the best.
fits: type(partial) == 'string' || (text != null && result[0].word) || alternatives[0].text != null
many: true
failure: "[-1].partial && 'it ends in a partial result. Add the recogniser\\'s final one.'"
yields_to_tables: true
turns: "[?partial == null].[alternatives[0] || @][]"
turn: {text: text, words: result}
word: {text: word, start: start, end: end}

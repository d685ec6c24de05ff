# Rev's editor.
- fits: monologues[0].spans != null
  speaker_names: speakers[].[id, name]
  turns: monologues
  turn: {text: "join('', spans[].value)", speaker: speaker, words: "spans[?ts != null]"}
  word: {text: value, start: ts, end: endTs}

# Rev AI, and Rev's transcripts by people. An `unknown` element is speech that could not be made out.
- fits: monologues != null
  turns: monologues
  turn:
    text: join('', map(&(type == 'punct' && value || join('', [' ', value || '<inaudible>'])), elements))
    speaker: speaker_name || speaker_info.display_name || speaker
    words: elements[?type != 'punct']
  word: {text: "value || '<inaudible>'", start: ts, end: end_ts}

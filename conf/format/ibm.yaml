# IBM Watson, bare or within an asynchronous job.
fits: result_index != null || results[0].result_index != null
root: result_index != null && [@] || results
speakers_by_start: "[].speaker_labels[].[from, speaker]"
turns: "[].results[] | [?final != `false`]"
turn: {text: "alternatives[0].transcript", words: "alternatives[0].timestamps"}
word: {text: "[0]", start: "[1]", end: "[2]"}

fits: status && (audio_url || (contains(keys(@), 'text') && contains(keys(@), 'words')))
# A deleted transcript is still `completed`, and its text is a notice.
failure: audio_url == 'http://deleted_by_user' && 'the transcript was deleted before it was saved.'
channels: (multichannel || dual_channel) && audio_channels
first_channel: 1
per_second: 1000
turns: utterances || [@]
turn: {text: "text || ''", speaker: speaker, channel: channel, words: words}
word: {text: text, start: start, end: end, speaker: speaker, channel: channel}

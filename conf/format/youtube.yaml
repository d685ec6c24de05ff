# YouTube's json3 captions.
fits: wireMagic && events != null
per_second: 1000
turns: events[?segs]
turn: {text: "join('', segs[].utf8)", start: tStartMs, duration: dDurationMs}

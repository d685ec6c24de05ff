"""What transcribers and recognisers write about speech, as opposed to the speech itself."""

import re

HESITATION = r"u+h+m*|u+m+|e+r+m+|e+r|er{3,}|a+h+|e+h+m*|h+m+|m+h+m*|mm+|(?:u+h+)?h+u+h+|uhum"
EVENT = re.compile(
    r"(?:laugh|chuckl|giggl|cough|sneez|sniff|sigh|breath|inhal|exhal|gasp|groan|grunt|yawn|whisper|mumbl"
    r"|murmur|stutter|whistl|sob|cheer|beep|click|rustl|bark|buzz|slam|chatter|overlap|paus|nois|ring|typ|smack)"
    r"(?:e|es|s|ed|ing|ings|ter|bing|ping|ming)?"
    r"|inaudible|unintelligible|indiscernible|indistinct|unclear|crosstalk|silence|music|applause|static|throat|unk"
    r"|foreign|language|redacted|phonetic|sic|hesitation|clapping|crying|singing|humming|blank_audio|tone"
    r"|playing|plays"
)
SIGNS_OF_SPEECH = frozenset({"a", "i", "is", "it", "my", "that", "the", "was", "we", "you", "your"})
SQUARE = r"\[[^][\n]{1,60}\]"
BRACKETS = SQUARE + r"|<[^<>\n]{1,60}>|\([^()\n]{1,60}\)|\{[^{}\n]{1,60}\}"
BRACKETED = re.compile(rf"{BRACKETS}|\*[^*\n]{{1,60}}\*")
TAG = re.compile(r"[/|+*]*[^\W\d][\w/|+*:=-]*|\|[\d.]+\||\d+:\d\d:\d\d")
"""One token, such as `unk`, `/s`, `|en|` or a time stamp."""
WORD = re.compile(r"[^\W\d]+")
BROKEN_OFF = re.compile(r"(?<![\w'’])[\w'’]++~(?!\w)")


def is_markup(bracketed: str) -> bool:
    opener, content = bracketed[0], bracketed[1:-1].lower()
    if opener in "[<{" and TAG.fullmatch(content):
        return True
    return (opener == "[" and content[0].isalpha() and len(WORD.findall(content)) <= 3) or is_event(content)


def is_event(content: str) -> bool:
    if not (words := WORD.findall(content)):
        return False
    if all(EVENT.fullmatch(word) or re.fullmatch(HESITATION, word) for word in words):
        return True
    # `(phone rings)` and `(laughs softly)` describe; `(click here)` and `(I like the music)` were said.
    head = words[0] if words[-1].endswith("ly") else words[-1]
    return len(words) <= 4 and bool(EVENT.fullmatch(head)) and SIGNS_OF_SPEECH.isdisjoint(words)


def without_tags(text: str) -> str:
    """A stray bracket, or brackets round speech, remove nothing."""
    return BRACKETED.sub(lambda found: " " if is_markup(found[0]) else found[0], text)


def without_markup(text: str) -> str:
    """Remove tags and broken-off words."""
    text = without_tags(text)
    return BROKEN_OFF.sub(" ", text) if "~" in text else text

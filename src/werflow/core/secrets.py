"""Keeping keys and passwords out of all that werflow writes or prints.

A setting is shown only where it is known to be harmless, and what is withheld is also taken out of messages. A
transcript loses less, since hiding a word that was said would change a score.

Cache keys are hashes of the real settings, never of what these functions return: two settings that differ only in a
hidden value would otherwise share their transcripts.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote

HIDDEN = "[secret]"
SHORTEST = 4
"""Nothing shorter is a secret, and hiding it wherever it occurs would garble a text."""
FREE_FORM = {"argv", "form", "query", "options"}
"""The settings of werflow's own classes that are passed on unread."""
_PLAIN = re.compile(
    r"_target_|name|label|model|checkpoint|hub|revision|languages?|device|precision|torch|transformers|key_env"
    r"|parameters|pace|port|mem_mb|minutes|(max|trained|batch)_seconds|timeout|sample_rate|encoding|keyterms?|keywords"
)
"""Settings that are harmless also in a user's class or a request."""
_HARMLESS_START = re.compile(
    r"--[a-z][a-z_-]{0,40}\d{0,2}(=|$)|-[A-Za-z]$|\w+://(?!.*@)[\w.:\[\]-]+(/(v\d+|[a-z]{1,15})(?![^/?]))*[/?]?|"
)
"""A flag, or an address as far as its path is words."""
_HARMLESS_REST = re.compile(r"@?\{(wav|language)\}|true|false|-?\d{0,3}\.\d{1,6}|\[secret\](#..)?")
_FILE = re.compile(r"[\w./-]+\.(py|sh|js|pl|rb|jar|bin|pt|onnx|gguf|json|ya?ml|txt|log)")
_WORD = re.compile(r"""[^\s"',;:=&?@(){}\[\]]+""")
_SPEECH_LIKE = re.compile(r".{0,7}|\d{0,19}|([^\W\d_]{1,15}\b['\s]?)+")
_UNSAYABLE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[!-~]{20,}|[!-~]{32,}")

_SECRET_NAME = re.compile(
    r"\b(secret|password)\b(?!.* (file|path|dir|env|name|id)$)"
    r"|(\b(api|access|auth)?(key|token)|secret|password|passwd|\bpwd|\bpass(phrase|code)?|\b(o?auth|sig|jwt|bearer|cookie)"
    r"|authori[sz]ation|credentials?|signature|auth header value)( \d+)?$"
)
_HARMLESS_NAME = re.compile(r"\b(transcript|text|audio|unencrypted) key$|\b(bos|eos|pad|unk|blank) token$")
_NAMED = re.compile(
    r"""(?<![\w.-])(?=(-[\w-]{1,80}(?=["']?[, ])|[\w.-]{1,80}(?=["']?[=:]))["'=:, ]{1,8}"""
    r"""(?:(?:Bearer|Token|Basic)[ +])?(?!-)([^\s"',&;\]})\[]{1,4096}))"""
)
_QUERY = re.compile(r"""(?<=[\w/]\?)[\w.%-]+[=&][^\s"']+""")

_remembered: set[str] = set()
_withheld: set[str] = set()


def without_secrets(config: Any, *, own: bool = True, paths: bool = False) -> Any:
    """Plain data as it may be shown. `own` says that werflow defines its keys; `paths` shows those that exist."""
    hide = _replacer(_in_environment())

    def shown(name: str, value: str | int, known: bool) -> str | int:
        start, rest = _split(name, value, known, paths)
        # A longer digest would confirm a guess at a weak password.
        digest = hashlib.sha256(rest.encode(errors="replace")).hexdigest()[:2]
        return f"{hide(start)}{HIDDEN}#{digest}" if rest else hide(value) if isinstance(value, str) else value

    return _map(config, shown, own)


def without_credentials(config: Any) -> Any:
    """For comparing settings, which stay the same when a key is renewed. It is not enough for showing them."""

    def kept(name: str, value: str | int, known: bool) -> str | int:
        return HIDDEN if _is_secret(name) else _without_url_secrets(value) if isinstance(value, str) else value

    return _map(config, kept, True)


def scrubbed(text: str, secrets: Collection[str] = ()) -> str:
    """A message or log as it may be shown: without these secrets, the run's settings, and any that it names as such."""
    named = (value for value in _named(text) if not re.fullmatch(r"[A-Za-z]{1,7}\.?", value))
    return _without_url_secrets(scrubber({*secrets, *_withheld, *named})(text))


def scrubber(secrets: Collection[str] = ()) -> Callable[[str], str]:
    """For raw replies: it takes out these secrets and the run's own, and changes nothing else."""
    return _replacer({*secrets, *known_secrets()})


def speech_scrubber(secrets: Collection[str] = ()) -> Callable[[str], str]:
    """For transcripts. It spares a secret that could have been said, such as the password `password`."""
    return _replacer({each for each in (*secrets, *known_secrets()) if not _SPEECH_LIKE.fullmatch(each)})


def secrets_in(config: Any) -> set[str]:
    """What even a transcript must not repeat: values that are named as secrets, and words that nobody could say."""
    found: set[str] = set()
    for name, value, rest in _unshown(config):
        named = [rest.split()[-1], rest] if _is_secret(name) and rest.strip() else _named(value)
        found.update(named, filter(_UNSAYABLE.fullmatch, _words(rest)))
    return found


def remember(config: Any) -> None:
    """From now on, this process hides what the config withholds wherever it turns up, but for plain words."""
    _remembered.update(secrets_in(config))
    for _, value, rest in _unshown(config):
        words = _words(f"{rest} {rest.replace('/', ' ')}" if "://" in value else rest)
        _withheld.update(word for word in words if not re.fullmatch(r"\D{1,15}", word))
        _withheld.update(() if re.fullmatch("[a-z]{1,15}", rest) else [rest])


def known_secrets() -> set[str]:
    return _in_environment() | _remembered


def _in_environment() -> set[str]:
    named = {value.strip() for name, value in os.environ.items() if len(value) >= 8 and _is_secret(name)}
    return {value for value in named if not value.startswith("/")}


def _is_secret(name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)).lower()
    return bool(_SECRET_NAME.search(words)) and not _HARMLESS_NAME.search(words)


def _named(text: str) -> Iterator[str]:
    return (value for name, value in _NAMED.findall(text) if _is_secret(name))


def _words(rest: str) -> list[str]:
    """A program or a server may quote only the password of `NAME:PASSWORD`, or of `-pPASSWORD`."""
    return [word for word in _WORD.findall(re.sub(r"^-\w", "", rest)) if _split("", word)[1]]


def _without_url_secrets(text: str) -> str:
    """A login, and the values of a query, any of which may be a key."""
    text = re.sub(r"""://[^\s/"']+@""", f"://{HIDDEN}@", text)
    return _QUERY.sub(lambda query: re.sub(r"=[^&]+", f"={HIDDEN}", query[0]), text)


def _map(data: Any, change: Callable[[str, Any, bool], Any], own: bool, name: str = "") -> Any:
    """Apply `change(name, value, known)` to each text and integer. In `argv`, a flag names the item after it."""
    if isinstance(data, Mapping):
        own = own and str(data.get("_target_", "werflow.")).startswith("werflow.")
        return {key: _map(value, change, own and key not in FREE_FORM, str(key)) for key, value in data.items()}
    if isinstance(data, list | tuple):
        flags = ["program", *(item if re.fullmatch(r"-[\w-]+", str(item)) else "" for item in data)]
        return [_map(item, change, own, str(flags[at]) if name == "argv" else name) for at, item in enumerate(data)]
    if isinstance(data, bool) or not isinstance(data, str | int) or data == "":
        return data
    return change(name, data, (own and not _is_secret(name)) or bool(_PLAIN.fullmatch(name.lstrip("-"))))


def _split(name: str, value: str | int, known: bool = False, paths: bool = True) -> tuple[str, str]:
    """The start of a value that is harmless, and the rest."""
    text = str(value)
    is_address = re.match(r"\w+://", text) or (name == "address" and re.search("[/?@]", text))
    if (known and not is_address) or (name == "program" and re.fullmatch(r"[\w./+-]+", text)):
        return text, ""
    rest = _HARMLESS_START.sub("", text, 1)
    is_path = (paths and os.path.lexists(rest)) or (_FILE.fullmatch(rest) and "://" not in text)
    if len(rest) < SHORTEST or _HARMLESS_REST.fullmatch(rest) or is_path:
        return text, ""
    return text.removesuffix(rest), rest


def _unshown(config: Any) -> list[tuple[str, str, str]]:
    """Each value that is not all harmless: its name, its text, and the part that is withheld."""
    found: list[tuple[str, str, str]] = []
    _map(config, lambda name, value, known: found.append((name, str(value), _split(name, value, known)[1])), True)
    return [each for each in found if each[2]]


def _spellings(secret: str) -> tuple[str, ...]:
    """As it is, and as a URL or JSON would spell it."""
    return secret, unquote(secret), quote(secret, ""), quote_plus(secret), json.dumps(secret)[1:-1]


def _replacer(secrets: set[str]) -> Callable[[str], str]:
    spellings = {s for each in secrets for s in _spellings(each) if len(s) >= SHORTEST and s not in HIDDEN}
    ordered = sorted(spellings, key=len, reverse=True)
    # A short one, such as `test`, is also part of ordinary words.
    pattern = re.compile("|".join(re.escape(s) if len(s) >= 8 else rf"(?<!\w){re.escape(s)}(?!\w)" for s in ordered))
    return lambda text: pattern.sub(HIDDEN, text) if ordered else text

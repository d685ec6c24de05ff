"""Reading a user's text file, packed or not, within the limits."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from werflow.core import limits
from werflow.core.errors import InputError

Line = tuple[int, str]


def read_lines(path: Path) -> Iterator[Line]:
    """Each line with its number. Whatever its ending was, it is now a line feed."""
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.LINE_CHARACTERS + 1), ""), 1):
            if len(line) > limits.LINE_CHARACTERS:
                raise InputError(
                    f"{path}, line {number}: over the limit of {limits.LINE_CHARACTERS:,} characters in a line. "
                    "Write one session a line."
                )
            if line == "\0":  # WordPad ends its files so.
                return
            if "\0" in line:
                raise _zero_byte(path, number)
            yield number, _uncoloured(line)


def read_text(path: Path, encoding: str = "utf-8-sig") -> str:
    """A file that is one value, to which the limit on a line applies."""
    with _opened(path, encoding) as file:
        text = file.read(limits.LINE_CHARACTERS + 1)
    text = text[:-1] if text.endswith("\n\0") else text
    if len(text) > limits.LINE_CHARACTERS:
        raise InputError(f"{path} is over the limit of {limits.LINE_CHARACTERS:,} characters in one piece. Split it.")
    if "\0" in text:
        raise _zero_byte(path, text.count("\n", 0, text.index("\0")) + 1)
    return _uncoloured(text)


def _uncoloured(text: str) -> str:
    """A recogniser's output that was saved from a terminal may have codes for colours."""
    return re.sub(r"\x1b\[[\d;]*m", "", text) if "\x1b" in text else text


def _zero_byte(path: Path, number: int) -> InputError:
    return InputError(f"{path}, line {number}: a zero byte, which text never has. Save it as UTF-8 text.")


@contextmanager
def _opened(path: Path, encoding: str = "utf-8-sig") -> Iterator[TextIO]:
    packed = path.suffix.lower() == ".gz"
    try:
        if packed:
            _check_unpacked_size(path)
        with (gzip.open if packed else open)(path, "rt", encoding=encoding) as file:
            yield file
    except UnicodeDecodeError as error:
        near = error.object[max(0, error.start - 20) : error.end + 10]
        raise InputError(
            f"{path} is not UTF-8 text, near {repr(near)[1:]}. Save it as UTF-8 (in a spreadsheet: CSV UTF-8)."
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be unpacked ({error}). Copy it again, or drop .gz from its name.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def filled_lines(path: Path) -> Iterator[Line]:
    """The lines that are not blank, without the space around them."""
    return ((number, text) for number, line in read_lines(path) if (text := line.strip()))


def _check_unpacked_size(path: Path) -> None:
    """Unpack once without parsing, so that a refusal is quick."""
    with gzip.open(path) as file:
        while file.read(2**20):
            if file.tell() > limits.UNPACKED_BYTES:
                raise _too_large(path)


def check_archive(path: Path) -> None:
    """Spreadsheets and documents are ZIP archives."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
                raise _too_large(path)


def _too_large(path: Path) -> InputError:
    return InputError(f"{path} unpacks to over the limit of {limits.UNPACKED_BYTES:,} bytes. Split it.")

"""The text of Word and RTF documents, as it is shown: a paragraph or a table's row on each line."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from werflow.core.errors import InputError
from werflow.formats.lines import check_archive, read_text

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

RTF_CHANGES = ((r"\\cell\b", r"\\tab"), (r"\\deleted\b", r"\\*\\deleted"), (r'HYPERLINK(?= +")', ""))
"""The library would join a table's cells with bars, keep tracked deletions, and add each link's address."""
WORD_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
NOT_SHOWN = ("del", "moveFrom", "pPr", "Fallback")


def is_rtf(text: str) -> bool:
    return text.lstrip().startswith("{\\rtf")


def document_text(path: Path) -> str:
    if path.suffix.lower() == ".docx":
        return _word_text(path)
    if not (text := read_text(path)).rstrip().endswith("}"):
        raise InputError(f"{path}: the RTF is cut off. Copy the file again.")
    return rtf_text(text)


def rtf_text(text: str) -> str:
    from striprtf.striprtf import rtf_to_text

    for markup, replacement in RTF_CHANGES:
        text = re.sub(markup, replacement, text)
    # An emoji is written as two halves.
    return str(rtf_to_text(text, errors="replace")).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _word_text(path: Path) -> str:
    """python-docx leaves out tracked insertions, which are a proofreader's corrections."""
    from xml.etree.ElementTree import ParseError, fromstring

    try:
        check_archive(path)
        with zipfile.ZipFile(path) as archive:
            part = next(name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name))
            return "".join(_shown(fromstring(archive.read(part))))
    except (zipfile.BadZipFile, zlib.error, StopIteration, ParseError, RuntimeError, OSError):
        raise InputError(f"{path} is damaged, locked or no Word document. Save it again as .docx.") from None


def _shown(element: "Element") -> Iterator[str]:
    tag = element.tag.rpartition("}")[2]
    if tag == "tr":
        cells = (" ".join("".join(_shown(cell)).split()) for cell in element.iterfind("{*}tc"))
        yield "\t".join(cells) + "\n"
    elif tag not in NOT_SHOWN:
        yield element.text or "" if tag == "t" else WORD_SIGNS.get(tag, "")
        for child in element:
            yield from _shown(child)
        yield "\n" * (tag == "p")

"""Rows by column name, from JSON, delimited text, a spreadsheet or Parquet."""

import csv
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from werflow.core import limits
from werflow.core.errors import InputError, listed
from werflow.core.faults import Faults, Place, shown
from werflow.formats import suffixes
from werflow.formats.entry import File
from werflow.formats.lines import Line, check_archive, read_lines, read_text

Row = tuple[Place, dict[str, Any]]
Cells = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]

JSON_START = re.compile(r'\{\s*(["}]|$)|\[\s*([{\]]|$)')
"""A transcript may start with a bracket too, as in `[noise] hello`."""
DELIMITERS = "\t;,|"
TITLE_LINES = 20
DECIMAL_COMMA = re.compile(r"\d+,\d+")


def is_json(file: File) -> bool:
    if file.suffix in suffixes.JSON or file.suffix in suffixes.TABLES:
        return file.suffix in suffixes.JSON
    return any(map(JSON_START.match, file.top[:1]))


def column_name(header: str) -> str:
    """`file_name` for ` File Name`."""
    return "_".join(header.lower().replace("-", " ").split())


def read_rows(file: File, is_header: IsHeader, remedy: str) -> Iterator[Row]:
    """`remedy` tells the user what `is_header` looks for."""
    if file.suffix == ".parquet":
        return _parquet_rows(file)
    if file.suffix not in suffixes.SHEETS and is_json(file):
        return read_json_rows(file.path, file.faults)
    cells, delimiter = (
        (_sheet(file.path, is_header), ",") if file.suffix in suffixes.SHEETS else _delimited(file, is_header)
    )
    return _under_header(file, cells, is_header, remedy, delimiter)


def read_json_rows(path: Path, faults: Faults) -> Iterator[Row]:
    """Objects on a line each, in one list, or indented one after the other."""
    for position, value in _json_values(path, faults):
        place = faults.at(path, position)
        if isinstance(value, dict):
            yield place, value
        else:
            place.fault("", f"{shown(value)} is not a JSON object. Write each as {{...}}.")


def _json_values(path: Path, faults: Faults) -> Iterator[tuple[str, object]]:
    lines = (line for line in read_lines(path) if line[1].strip())
    first = list(islice(lines, 1))
    if first and (first[0][1].lstrip().startswith("[") or first[0][1].rstrip().endswith(("{", "[", ","))):
        try:
            values = list(map(from_json, re.split(r"(?<=\})\s*\n(?=\{)|(?<=\n\})(?=\{)", read_text(path))))
        except ValueError as error:
            raise InputError(f"{path}: {_explained(error)} Write one object a line, or one list of objects.") from None
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        yield from ((f"item {number}", item) for number, item in enumerate(items, 1))
        return
    for number, line in chain(first, lines):
        try:
            yield f"line {number}", from_json(line.rstrip())
        except ValueError as error:
            problem = re.sub(r"at line \d+ ", "at ", _explained(error))
            faults.at(path, f"line {number}").fault("", f"{problem} Write one whole JSON object a line.")


def _explained(error: ValueError) -> str:
    if "recursion limit" in str(error):
        return f"nested over the limit of {limits.NESTING} levels."
    return f"not valid JSON: {error}.{' Is it cut off?' if 'EOF' in str(error) else ''}"


def find_delimiter(lines: Iterable[str], is_header: IsHeader) -> str | None:
    """The first that splits some line into the names wanted."""
    splits = ((sign, _loosely(line, sign)) for line in lines for sign in DELIMITERS)
    return next((sign for sign, cells in splits if is_header(_names(cells))), None)


def _names(cells: list[str]) -> list[str]:
    return [column_name(cell.strip().strip('"')) for cell in cells]


def _loosely(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])


def _delimited(file: File, is_header: IsHeader) -> tuple[Iterator[Cells], str]:
    lines = file.lines()
    top = list(islice(lines, TITLE_LINES))
    delimiter = find_delimiter((line for _, line in top), is_header) or "\0"
    # A title may have a stray quote, so only what follows the header is read strictly.
    loose = [(number, _loosely(line, delimiter)) for number, line in top]
    end = next((index + 1 for index, (_, cells) in enumerate(loose) if is_header(_names(cells))), len(top))
    body = chain(top[end:], lines)
    return chain(loose[:end], _tabbed(body) if delimiter == "\t" else _quoted(body, delimiter, file.path)), delimiter


def _tabbed(lines: Iterable[Line]) -> Iterator[Cells]:
    """Most TSV is written without quoting, so a quote that opens a transcript must not swallow the rows below."""
    for number, line in lines:
        cells = line.removesuffix("\n").split("\t")
        yield number, [c[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]++|"")*+"', c) else c for c in cells]


def _quoted(lines: Iterator[Line], delimiter: str, path: Path) -> Iterator[Cells]:
    if (first := next(lines, None)) is None:
        return
    csv.field_size_limit(limits.LINE_CHARACTERS)
    texts = (line.rstrip(" \n") + "\n" for _, line in chain([first], lines))
    reader, number = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True), first[0]
    try:
        for cells in reader:
            yield number, cells
            number = first[0] + reader.line_num
    except csv.Error as error:
        raise InputError(
            f'{path}, line {number}: broken quoting ({error}). Put quotes round the whole cell, and write "" within it.'
        ) from None


def _under_header(file: File, rows: Iterator[Cells], is_header: IsHeader, remedy: str, delimiter: str) -> Iterator[Row]:
    titles: list[Cells] = []
    for number, cells in islice(rows, TITLE_LINES):
        if is_header(names := _names(cells)):
            break
        titles += [(number, cells)] * any(map(str.strip, cells))
    else:
        found = f"Line {titles[0][0]} is {shown(','.join(titles[0][1]).strip())}" if titles else "It is empty"
        raise InputError(f"{file.path} has no header line that fits. {found}. {remedy}")
    while not names[-1]:
        names.pop()
    for above, cells in titles:
        if sum(bool(cell.strip()) for cell in cells) >= max(len(names), 2):
            file.at(above).fault("", f"a row above the header on line {number}. Remove it.")
        file.account.add("heading", " ".join(cells).strip(), file.at(above))
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            file.at(number).fault(name, f"{count} columns have this name. Rename all but one.")
    for number, cells in rows:
        cells = [cell.strip() for cell in cells]
        if not any(cells) or all(column_name(cell) == name for cell, name in zip([*cells, ""], names, strict=False)):
            continue
        if len(cells) < len(names) or any(cells[len(names) :]):
            file.at(number).fault(
                "",
                f"{len(cells)} cell{'s' * (len(cells) > 1)}, but the header has {len(names)}. "
                f"Give each row every column, and put quotes round text that holds {delimiter!r}.",
            )
            continue
        if delimiter == ";":
            cells = [DecimalComma(cell) if DECIMAL_COMMA.fullmatch(cell) else cell for cell in cells]
        yield file.at(number), {name: cell for name, cell in zip(names, cells, strict=False) if name}


class DecimalComma(str):
    """A cell such as `10,5` between semicolons, which spreadsheets write where the comma is the decimal sign."""


def _sheet(path: Path, is_header: IsHeader) -> Iterator[Cells]:
    """The one that has the header."""
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    def text(cell: object) -> str:
        cell = cell.total_seconds() if isinstance(cell, timedelta) else cell
        whole = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
        return str(cell.value if isinstance(cell, CellError) else whole)

    try:
        check_archive(path)
        with CalamineWorkbook.from_path(path) as book:
            visible = (each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
            found = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in visible}
            sheets = {
                name: [list(map(text, row)) for row in sheet.to_python(False, preserve_errors=True)]
                for name, sheet in found.items()
            }
    except (CalamineError, OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged, locked or no spreadsheet ({error}). Save it again.") from None
    fitting = [name for name, rows in sheets.items() if any(is_header(_names(row)) for row in rows[:TITLE_LINES])]
    if len(fitting) > 1:
        raise InputError(f"{path} has more than one sheet that could be meant: {listed(fitting)}. Keep one.")
    return enumerate(sheets[fitting[0]] if fitting else next(filter(None, sheets.values()), []), 1)


def _parquet_rows(file: File) -> Iterator[Row]:
    """As Hugging Face stores datasets: a cell of audio is an object with `path` and `bytes`, and a label a number."""
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(file.path) as parquet:
            about = json.loads((parquet.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            features = about.get("info", {}).get("features", {})
            labels = {column: dict(enumerate(kind["names"])) for column, kind in features.items() if "names" in kind}
            # The batches are small, since a row may hold a long recording.
            for number, row in enumerate((row for batch in parquet.iter_batches(16) for row in batch.to_pylist()), 1):
                row |= {key: names.get(row[key]) for key, names in labels.items() if isinstance(row.get(key), int)}
                yield file.faults.at(file.path, f"row {number}"), row
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{file.path} is damaged, or is not Parquet ({error}). Copy it again.") from None

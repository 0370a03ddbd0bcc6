"""Tables as people save them: any separator, spelling of the header, title above it, or empty rows."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from gaitid_sensors.files.errors import UnreadableFile, naming
from gaitid_sensors.files.sources import lines, load

MAX_TABLE_BYTES = 32_000_000
SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 100
_SURELY_A_HEADER = 10  # known columns
_IGNORED_IN_NAMES = re.compile(r"\([^()]*\)\s*$|\[[^\[\]]*\]\s*$|[\W_]")
_FORMULA = re.compile(r"'*[=+\-@|%\t\r]")

Cells = tuple[int, list[str]]  # a row's line number and its cells


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]  # an entry for each wanted column that the file has


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    names: list[str]
    separator: str

    def rows(self, data: bytes) -> Iterator[Cells]:
        """The rows below it, but for its own repeats, which come of joining files."""
        width = len(self.names)
        for line, cells in split_rows(data, self.separator, self.line):
            if len(cells) > width and "".join(cells[width:]).strip():
                raise UnreadableFile(
                    f"line {line} has {len(cells)} cells and the header has {width}: put quotes around "
                    f"any value that holds the separator {self.separator!r}, or use another separator"
                )
            if cells[0].lstrip("\ufeff") != self.names[0] or cells[1:width] != self.names[1:]:
                yield line, cells[:width] if len(cells) > width else cells

    def positions(self, known: Mapping[str, str]) -> dict[str, int]:
        """Where each column is. `known` maps every spelling, as a `column_key`, to the column's own name."""
        found: dict[str, int] = {}
        for position, name in enumerate(self.names):
            column = known.get(column_key(name))
            if column is not None and (first := found.setdefault(column, position)) != position:
                raise UnreadableFile(
                    f"line {self.line}: columns {first + 1} and {position + 1} both give {column}: remove one"
                )
        return found


def read_table(
    source: Path | bytes,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, str] | None = None,
    name: str = "",
) -> list[Row]:
    """The wanted columns of a small table, with a value in each required one.

    `aliases` maps other names that people give a column to the wanted one.
    """
    spellings = {column: column for column in (*required, *optional)} | dict(aliases or {})
    known = {column_key(spelling): column for spelling, column in spellings.items()}
    with naming(name or (str(source) if isinstance(source, Path) else "")):
        data = load(source, MAX_TABLE_BYTES)
        header = find_header(data, known)
        positions = header.positions(known) if header else {}
        missing = [column for column in required if column not in positions]
        if header is None or missing:
            raise UnreadableFile(f"no header row has a column named {' or '.join(missing or optional)}")
        rows = []
        for line, cells in header.rows(data):
            cells += [""] * (len(header.names) - len(cells))
            row = Row(line, {column: as_typed(cells[position]) for column, position in positions.items()})
            if blank := [column for column in required if not row.cells[column]]:
                raise UnreadableFile(f"line {line} has no {blank[0]}")
            rows.append(row)
        return rows


def find_header(data: bytes, known: Mapping[str, str], separators: str = SEPARATORS) -> Header | None:
    """The line and the separator that give the most known columns."""
    best, most = None, 0
    for number, line in enumerate(islice(lines(data), _HEADER_WITHIN_LINES), start=1):
        for separator in separators:
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            count = sum(column_key(name) in known for name in names)
            if count > most:
                while not names[-1].strip():
                    names.pop()
                best, most = Header(number, names, separator), count
        if most > _SURELY_A_HEADER:
            break
    return best


def split_rows(data: bytes, separator: str, skip_lines: int = 0) -> Iterator[Cells]:
    """The rows that are not empty."""
    text = islice(lines(data), skip_lines, None)
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    line = skip_lines + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = skip_lines + reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(f"line {line} has a stray or unclosed quote ({error})") from error


def whole_rows(rows: Iterator[Cells], width: int, warnings: list[str]) -> Iterator[Cells]:
    """A row that lacks a cell cannot be trusted. A recorder that was killed leaves one at the end."""
    for line, cells in rows:
        if len(cells) >= width:
            yield line, cells
        elif next(rows, None) is None:
            warnings.append(f"Line {line}, the last, is cut short and was left out.")
        else:
            raise UnreadableFile(
                f"line {line} has only {len(cells)} of {width} cells: leave a missing value's cell empty"
            )


@lru_cache(maxsize=256)
def column_key(name: str) -> str:
    """The same for `ShoulderLeft.X`, `SHOULDER_LEFT_X` and `Shoulder left x (m)`."""
    return _IGNORED_IN_NAMES.sub("", name).casefold()


def as_text_cell(text: str) -> str:
    """Keeps a spreadsheet from running text as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def as_typed(cell: str) -> str:
    """Undoes `as_text_cell`, and drops spaces around the value."""
    text = cell.strip().replace("\N{NO-BREAK SPACE}", " ")
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text

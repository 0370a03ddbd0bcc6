"""Cells to numbers, a block of rows at a time."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter

import numpy as np
import orjson
from numpy.typing import NDArray

from gaitid_sensors.files.errors import UnreadableFile, quoted
from gaitid_sensors.files.tables import Cells

_BLOCK_CELLS = 50_000
# How spreadsheets, R, .NET and C runtimes spell a missing or infinite value.
_NO_VALUE = re.compile(r"|-|n/?a|#n/a|null|none|-?∞|-?nan\(ind\)|-?1\.#(ind|inf|qnan)0*")


def blocks(rows: Iterable[Cells]) -> Iterator[list[Cells]]:
    """Cells take ten times the memory of their numbers, so a file's are never all held at once."""
    remaining = iter(rows)
    for first in remaining:
        yield [first, *islice(remaining, _BLOCK_CELLS // len(first[1]))]


class NumberReader:
    """Reads one file's numbers, which may have decimal points or decimal commas but not both."""

    def __init__(self) -> None:
        self._first_with: dict[str, str] = {}

    def read(
        self, block: Sequence[Cells], columns: Mapping[str, int], words: Mapping[str, int] | None = None
    ) -> NDArray[np.float64]:
        """Shape (rows, columns), with NaN for missing values. `words` may stand for numbers."""
        picked = map(itemgetter(*columns.values()), map(itemgetter(1), block))
        cells = list(chain.from_iterable(picked) if len(columns) > 1 else picked)

        def describe(index: int) -> str:
            row, column = divmod(index, len(columns))
            return f"line {block[row][0]} has {quoted(cells[index])} for {list(columns)[column]}"

        joined = "".join(cells)
        for mark in ".,":
            if mark in joined and mark not in self._first_with:
                self._first_with[mark] = describe(next(i for i, cell in enumerate(cells) if mark in cell))
        plain = [cell.replace(",", ".") for cell in cells] if "," in joined else cells
        try:
            values = _parse_plain(plain)
        except ValueError:
            spelt = {cell: _number(cell, words or {}) for cell in set(plain)}
            numbers = [spelt[cell] for cell in plain]
            if None in numbers:
                raise UnreadableFile(f"{describe(numbers.index(None))}, which is not a number") from None
            values = np.array(numbers, np.float64)
        if len(self._first_with) > 1:
            raise UnreadableFile(
                " and ".join(self._first_with.values()) + ": use one decimal mark and no thousands separators"
            )
        values[np.isinf(values)] = np.nan
        return values.reshape(len(block), len(columns))

    def read_codes(
        self,
        block: Sequence[Cells],
        columns: Mapping[str, int],
        highest: int,
        *,
        default: int,
        words: Mapping[str, int] | None = None,
    ) -> NDArray[np.uint8]:
        values = np.nan_to_num(self.read(block, columns, words), nan=default)
        wrong = np.argwhere((values < 0) | (values > highest) | (values != np.rint(values)))
        if len(wrong):
            row, column = wrong[0]
            raise UnreadableFile(
                f"line {block[row][0]} has {values[row, column]:g} for {list(columns)[column]}, "
                f"which must be a whole number from 0 to {highest}"
            )
        return values.astype(np.uint8)


def _parse_plain(cells: list[str]) -> NDArray[np.float64]:
    """Nearly every file's numbers are valid JSON, and orjson reads them three times as fast as NumPy."""
    text = ",".join(cells if all(cells) else [cell or "nan" for cell in cells]).encode().lower()
    if text.translate(None, b"0123456789.,+-e na"):
        raise ValueError("not only numbers")
    return np.array(orjson.loads(b"[%b]" % text.replace(b"nan", b"null")), np.float64).reshape(len(cells))


def _number(cell: str, words: Mapping[str, int]) -> float | None:
    text = cell.strip().replace("\N{MINUS SIGN}", "-").casefold()
    try:
        return float(text)
    except ValueError:
        return np.nan if _NO_VALUE.fullmatch(text) else words.get(text.replace(" ", "").replace("_", ""))

"""Files that are made while they are sent, so that their size costs no memory."""

import codecs
import csv
import hashlib
import io
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi.responses import StreamingResponse

from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files import write_csv
from gaitid_sensors.files.tables import as_text_cell

CHECKSUMS = "SHA256SUMS"
Member = tuple[str, Iterable[bytes]]
_ROWS_AT_ONCE = 1000


class Download(StreamingResponse):
    suffix: str

    def __init__(self, content: Iterator[bytes], name: str, status_code: int = 200) -> None:
        disposition = f'attachment; filename="{name}-{time.strftime("%Y%m%d-%H%M%S")}.{self.suffix}"'
        super().__init__(content, status_code, {"Content-Disposition": disposition})


class CsvDownload(Download):
    media_type, suffix = "text/csv", "csv"


class ZipDownload(Download):
    media_type, suffix = "application/zip", "zip"


def spreadsheet(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    """CSV in which text stays text. The mark at its start makes Excel read it as UTF-8."""
    yield codecs.BOM_UTF8
    remaining = chain([header], rows)
    while block := list(islice(remaining, _ROWS_AT_ONCE)):
        csv.writer(text := io.StringIO()).writerows(
            [as_text_cell(cell) if type(cell) is str else cell for cell in row] for row in block
        )
        yield text.getvalue().encode()


def skeleton_csv(parts: Iterable[Skeletons]) -> Iterator[bytes]:
    for number, part in enumerate(parts):
        write_csv(part, text := io.StringIO(), header=not number)
        yield text.getvalue().encode()


def archive(members: Iterable[Member]) -> Iterator[bytes]:
    """A zip file that ends with its members' checksums, in the form that `sha256sum -c` reads."""
    sums: list[bytes] = []
    with ZipFile(pipe := _Pipe(), "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, parts in members:
            digest = hashlib.sha256()
            with zipped.open(name, "w", force_zip64=True) as file:
                for part in parts:
                    digest.update(part)
                    file.write(part)
                    yield pipe.take()
            sums.append(f"{digest.hexdigest()}  {name}\n".encode())
        zipped.writestr(CHECKSUMS, b"".join(sums))
    yield pipe.take()


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = self._written, bytearray()
        return bytes(taken)

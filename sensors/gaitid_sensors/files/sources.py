"""From a path or an upload to bytes and lines, within limits."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from gaitid_sensors.files.errors import FileTooLarge, UnreadableFile

MAX_LINE_CHARACTERS = 100_000
_SHORTEST_MEAN_LINE = 32  # bytes: holds the time spent on a file of empty lines to that of a real one
_OTHER_FORMATS = {
    b"PK\x03\x04": "a ZIP archive or a workbook: unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office document: save the sheet as CSV",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"%PDF": "a PDF document",
}


def read_bytes(source: Path | bytes, max_bytes: int) -> bytes:
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            return _read_at_most(file, max_bytes, "is")
    except OSError as error:
        raise UnreadableFile(f"the file cannot be opened: {error.strerror}") from error


def load(source: Path | bytes, max_bytes: int) -> bytes:
    """The content, unpacked if it is gzipped."""
    source = read_bytes(source, max_bytes)
    if source.startswith(b"\x1f\x8b"):
        try:
            source = _read_at_most(gzip.GzipFile(fileobj=io.BytesIO(source)), max_bytes, "unpacks to")
        except (OSError, EOFError, zlib.error) as error:
            raise UnreadableFile(f"the gzip data is damaged or cut short: {error}") from error
    if not source or source.isspace():
        raise UnreadableFile("the file is empty")
    for signature, description in _OTHER_FORMATS.items():
        if source.startswith(signature):
            raise UnreadableFile(f"wrong format: this is {description}")
    if max(source.count(b"\n"), source.count(b"\r")) > (most := max_bytes // _SHORTEST_MEAN_LINE):
        raise FileTooLarge(f"the file has more than the limit of {most:,} lines: split it")
    return source


def lines(data: bytes) -> Iterator[str]:
    """Each line, with its ending."""
    text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), newline="")
    number = 1
    try:
        while line := text.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise UnreadableFile(f"line {number} is longer than {MAX_LINE_CHARACTERS:,} characters")
            yield line
            number += 1
    except UnicodeDecodeError as error:
        number += error.object[: error.start].count(b"\n")
        raise UnreadableFile(
            f"line {number} is not {error.encoding.upper()} text: "
            'if this is a table, save it with the encoding UTF-8 ("CSV UTF-8" in Excel)'
        ) from error


def _read_at_most(file: io.BufferedIOBase, max_bytes: int, verb: str) -> bytes:
    content = io.BytesIO()
    while chunk := file.read(1 << 20):
        content.write(chunk)
        if content.tell() > max_bytes:
            raise FileTooLarge(f"the file {verb} more than the limit of {max_bytes:,} bytes: split it")
    return content.getvalue()

"""Loads a MATLAB variable, after checking the sizes and types that SciPy's reader takes on trust."""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from typing import Any

from gaitid_sensors.files.errors import FileTooLarge, UnreadableFile

MAX_MATLAB_BYTES = 16_000_000  # unpacked: about a thousand frames, where a gait cycle has forty
_HEADER_BYTES = 128
_VERSION_5 = b"\x00\x01IM"
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = frozenset({1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18})
_CELL, _STRUCT, _CHAR, _NUMERIC = 1, 2, 4, range(6, 16)
_COMPLEX = 0x800
_MAX_DEPTH = 12


def load_variable(data: bytes, name: str, max_bytes: int) -> Any:
    """Cells and arrays of structures come as lists, and structures as dictionaries."""
    from scipy.io import loadmat  # slow to import, and the sensor agent seldom needs it

    if data[_HEADER_BYTES - 4 : _HEADER_BYTES] != _VERSION_5:
        raise UnreadableFile("this version of MATLAB file cannot be read: save it again with the option -v7")
    try:
        body = _unpacked(memoryview(data)[_HEADER_BYTES:], min(max_bytes, MAX_MATLAB_BYTES))
        variables = loadmat(
            io.BytesIO(data[:_HEADER_BYTES] + body), variable_names=[name], simplify_cells=True
        )
    except FileTooLarge:
        raise
    except Exception as error:  # SciPy raises a dozen kinds
        raise UnreadableFile(f"the MATLAB file is damaged or not KS20's: {error}") from error
    if name not in variables:
        raise UnreadableFile(f"the MATLAB file has no variable `{name}`, which holds the frames in KS20")
    return variables[name]


def _unpacked(body: memoryview, max_bytes: int) -> bytes:
    plain = bytearray()
    for kind, content in _elements(body):
        if kind == _COMPRESSED:
            plain += zlib.decompressobj().decompress(content, max_bytes + 1 - len(plain))
        else:
            plain += struct.pack("<II", kind, len(content)) + content
        if len(plain) > max_bytes:
            raise FileTooLarge(f"the MATLAB file unpacks to more than the limit of {max_bytes:,} bytes")
    for kind, content in _elements(memoryview(plain)):
        _check_matrix(kind, content, _MAX_DEPTH)
    return bytes(plain)


def _elements(data: memoryview) -> Iterator[tuple[int, memoryview]]:
    start = 0
    while start < len(data):
        kind, size = struct.unpack_from("<II", data, start)
        if kind >> 16:  # up to four bytes, packed into the tag
            kind, size, first, start = kind & 0xFFFF, kind >> 16, start + 4, start + 8
        else:
            first, start = start + 8, start + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if first + size > start or start > len(data):
            raise ValueError("it is cut short")
        yield kind, data[first : first + size]


def _check_matrix(kind: int, content: memoryview, depth: int) -> None:
    """SciPy crashes the process on an unknown type, and allocates whatever the dimensions claim."""
    if kind != _MATRIX or not depth:
        raise ValueError("a value is of an unknown type or too deeply nested")
    if not content:
        return
    parts = list(_elements(content))
    (flags, _), shape = struct.unpack("<II", parts[0][1]), parts[1][1].cast("i")
    array_class, count = flags & 0xFF, math.prod(shape) if 2 <= len(shape) <= 32 and min(shape) >= 0 else -1
    if array_class == _STRUCT:
        plain, children = 5, count * (len(parts[4][1]) // parts[3][1].cast("i")[0])
    else:
        plain, children = (3, count) if array_class == _CELL else (4, 0)
    if (
        array_class not in (_CELL, _STRUCT, _CHAR, *_NUMERIC)
        or flags & _COMPLEX
        or not 0 <= count <= len(content)
        or max(shape) > len(content)
        or len(parts) != plain + children
        or any(part_kind not in _PLAIN_TYPES for part_kind, _ in parts[:plain])
    ):
        raise ValueError("an array's type or size does not fit its content")
    for child in parts[plain:]:
        _check_matrix(*child, depth - 1)

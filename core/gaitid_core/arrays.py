"""Named arrays as bytes, with a format version."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaitid_core.errors import InvalidFormat

Arrays = Mapping[str, NDArray[Any]]


def pack(arrays: Arrays, version: str, *, compressed: bool = False) -> bytes:
    buffer = io.BytesIO()
    (np.savez_compressed if compressed else np.savez)(buffer, allow_pickle=False, version=version, **arrays)
    return buffer.getvalue()


def unpack(data: bytes, version: str, what: str) -> dict[str, NDArray[Any]]:
    try:
        arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
        found = str(arrays.pop("version"))
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InvalidFormat(f"the stored {what} is damaged: {error}") from error
    if found != version:
        raise InvalidFormat(f"the stored {what} has version {found}, and this release needs {version}")
    return arrays


def under(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def within(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    """The inverse of `under`."""
    return {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}

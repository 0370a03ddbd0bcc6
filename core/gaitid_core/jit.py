"""How kernels are compiled and cached."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

from gaitid_core.errors import GaitidError

Function = TypeVar("Function", bound=Callable[..., Any])

# Every fast-math flag except those that assume there is no NaN or infinity.
_FASTMATH = {"nsz", "arcp", "contract", "afn", "reassoc"}
_SHARED = ("joints", "skeletons", "cycles", "contexts", "gait/layout", "gait/marks")  # constants for kernels
_OPTIONS = {"fastmath": _FASTMATH, "error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def _cache_folder(package: Path) -> str:
    # Numba notices an edit to a kernel's own file only, not to a kernel or constant that it uses.
    sources = [*sorted(package.glob("*.py")), Path(__file__)]
    sources += [Path(__file__).parent / f"{name}.py" for name in _SHARED]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("gaitid")
    folder = Path(root) / f"kernels-{digest}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GaitidError(
            f"compiled kernels cannot be kept ({error}): set NUMBA_CACHE_DIR to a writable folder"
        ) from error
    return str(folder)


def kernel(function: Function) -> Function:
    """Compile on first use, cached on disk, without the GIL. Kernels call only their own package's."""
    return _cached(function, nogil=True)


def brief_kernel(function: Function) -> Function:
    """One that keeps the GIL, since it ends sooner than a busy thread would hand that back."""
    return _cached(function, nogil=False)


def _cached(function: Function, nogil: bool) -> Function:
    previous = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(Path(function.__code__.co_filename).parent)
    try:
        compiled = numba.njit(cache=True, nogil=nogil, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = previous
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """A helper of a few lines that only kernels may call, compiled into them."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def leaf(function: Function) -> Function:
    """Like `inline`, for one that allocates nothing. Counting references to its arrays would outweigh it."""
    return cast(
        Function, numba.njit(forceinline=True, no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function)
    )


def stage(function: Function) -> Function:
    """A named part of one kernel. Merged before compiling, it is optimised once, not once per caller."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))

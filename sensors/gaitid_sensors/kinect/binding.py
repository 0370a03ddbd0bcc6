"""Loads pykinect2's interface definitions, which do not import as they are on a current 64-bit Python.

Its runtime class is left alone: that repeats and loses frames.
"""

import ctypes
import importlib
import importlib.util
import platform
import struct
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from gaitid_core.errors import GaitidError

_MODULE = "pykinect2.PyKinectV2"
_INSTALL_EXTRA = 'in gaitid\'s folder, run: pip install ".[kinect]"'


class KinectUnusable(GaitidError):
    """Something that waiting will not mend."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}: {remedy}")
        self.cause, self.remedy = cause, remedy


def check_platform() -> None:
    if platform.system() != "Windows":
        raise KinectUnusable(
            f"Kinect body tracking needs Windows, and this is {platform.system()}",
            "run the sensor process on the Windows PC that the Kinect is plugged into",
        )
    if struct.calcsize("P") != 8:
        raise KinectUnusable("this Python is 32-bit", "install 64-bit Python")


def find_definitions() -> Path:
    for package in ("comtypes", "pykinect2"):
        if importlib.util.find_spec(package) is None:
            raise KinectUnusable(f"{package} is not installed", _INSTALL_EXTRA)
    spec = importlib.util.find_spec(_MODULE)
    if spec is None or spec.origin is None:
        raise KinectUnusable(f"{_MODULE} is missing", _INSTALL_EXTRA)
    return Path(spec.origin)


@cache
def load_definitions() -> Any:
    check_platform()
    path = find_definitions()
    # Optimising drops the module's asserts. The one that fails is about a structure that we never use.
    code = compile(path.read_bytes(), path, "exec", optimize=1)
    module = ModuleType(_MODULE)
    comtypes: Any = importlib.import_module("comtypes")
    check_version = comtypes._check_version
    comtypes._check_version = lambda *_: None
    try:
        exec(code, vars(module))
    except FileNotFoundError as error:
        raise KinectUnusable(
            "Kinect20.dll was not found", "install Microsoft's Kinect for Windows Runtime 2.0, or its SDK 2.0"
        ) from error
    finally:
        comtypes._check_version = check_version
    if (ctypes.sizeof(module._Joint), ctypes.sizeof(module._Vector4)) != (20, 16):
        raise KinectUnusable("pykinect2's structures have the wrong size", _INSTALL_EXTRA)
    return module

"""The one entry point: tells a recording's format from its content."""

import re
from pathlib import Path

from gaitid_sensors.files.errors import UnreadableFile, naming, quoted
from gaitid_sensors.files.kgbd import find_joint_lines, read_kgbd
from gaitid_sensors.files.ks20 import read_ks20
from gaitid_sensors.files.ntu import is_ntu, read_ntu
from gaitid_sensors.files.recording import Format, Recording
from gaitid_sensors.files.skeleton_csv import find_skeleton_header, read_csv
from gaitid_sensors.files.sources import lines, load

MAX_BYTES = 256_000_000
_ONLY_NUMBERS = re.compile(r"[-+\d.eE\s,;|]+")


def read_recording(source: Path | bytes, name: str = "", max_bytes: int = MAX_BYTES) -> Recording:
    """Reads any `Format`, gzipped or not, or raises `UnreadableFile`. `name` goes into its message."""
    name = name or (str(source) if isinstance(source, Path) else "")
    with naming(name):
        if name.lower().endswith((".xef", ".xrf")):
            raise UnreadableFile(
                "only Kinect Studio reads this format: play the file there while `gaitid sensor record` runs"
            )
        data = load(source, max_bytes)
        if data.startswith(b"MATLAB"):
            return read_ks20(data, max_bytes)
        if header := find_skeleton_header(data):
            return read_csv(data, header)
        if header := find_joint_lines(data):
            return read_kgbd(data, header)
        if is_ntu(data):
            return read_ntu(data)
        raise UnreadableFile(_why_unknown(data))


def _why_unknown(data: bytes) -> str:
    first = next(filter(None, map(str.strip, lines(data))), "")
    if not first:
        return "the file is empty"
    if _ONLY_NUMBERS.fullmatch(first):
        return (
            "the header row is missing, and numbers alone do not say which joint or axis a column holds: "
            "add a first line of column names, such as time, SpineBase_x, SpineBase_y, SpineBase_z"
        )
    return (
        f"wrong format: the file starts with {quoted(first)} and no header row has joint columns such as "
        f"SpineBase_x. These can be read: {', '.join(Format)}"
    )

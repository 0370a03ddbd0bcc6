"""Recordings and manifests, as people really save them."""

from gaitid_sensors.files.errors import FileTooLarge, UnreadableFile
from gaitid_sensors.files.manifest import ManifestEntry, read_manifest
from gaitid_sensors.files.reading import read_recording
from gaitid_sensors.files.recording import Format, Recording
from gaitid_sensors.files.writing import save_csv, write_csv

__all__ = [
    "FileTooLarge",
    "Format",
    "ManifestEntry",
    "Recording",
    "UnreadableFile",
    "read_manifest",
    "read_recording",
    "save_csv",
    "write_csv",
]

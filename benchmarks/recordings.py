"""The public recordings, which are read where they are and never copied into the project."""

import os
from pathlib import Path

from gaitid_sensors.files import ManifestEntry, read_manifest

DATA_VARIABLE = "GAITID_TEST_DATA"


def have_recordings() -> bool:
    return bool(os.environ.get(DATA_VARIABLE))


def unseen_entries(data_set: str) -> list[ManifestEntry]:
    """The files of one data set's `test` people, to whom nothing was fitted or tuned."""
    entries = read_manifest(Path(os.environ[DATA_VARIABLE], "manifest.csv"))
    return [one for one in entries if one.file.parent.name == data_set and one.split == "test"]

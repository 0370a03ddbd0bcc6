"""Manifests: tables of labelled recordings."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from gaitid_sensors.files.errors import UnreadableFile, quoted
from gaitid_sensors.files.tables import read_table


@dataclass(frozen=True, slots=True)
class ManifestEntry:
    file: Path
    person: str
    walk: str | None = None  # one person's files with the same value show the same walk
    sensor: str | None = None
    split: str | None = None
    gait: str = "normal"
    dataset: str | None = None


def read_manifest(path: Path) -> list[ManifestEntry]:
    """Each file once, with its path resolved against the manifest's folder."""
    seen: dict[Path, tuple[int, ManifestEntry]] = {}
    for row in read_table(path, ("file", "person"), ("walk", "sensor", "split", "gait", "dataset")):
        cells = row.cells
        if "\0" in cells["file"]:
            raise UnreadableFile(f"{path}: line {row.line}: {quoted(cells['file'])} is not a file name")
        entry = ManifestEntry(
            file=path.parent / cells["file"].replace("\\", "/"),
            person=unicodedata.normalize("NFC", cells["person"]),
            walk=cells.get("walk") or None,
            sensor=cells.get("sensor") or None,
            split=cells.get("split", "").lower() or None,
            gait=cells.get("gait", "").lower() or "normal",
            dataset=cells.get("dataset") or None,
        )
        line, first = seen.setdefault(entry.file, (row.line, entry))
        if first != entry:
            raise UnreadableFile(
                f"{path}: lines {line} and {row.line} give {quoted(cells['file'])} different labels"
            )
    if not seen:
        raise UnreadableFile(f"{path}: the manifest lists no files")
    return [entry for _, entry in seen.values()]

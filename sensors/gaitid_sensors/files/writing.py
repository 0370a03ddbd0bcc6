"""Writes the skeleton CSV, such that reading it gives the same rows."""

import csv
import gzip
import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import numpy as np

from gaitid_core.joints import JOINT_NAMES
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files.columns import AXES, FLOOR_COLUMNS
from gaitid_sensors.files.tables import as_text_cell

_BLOCK_ROWS = 1024


def write_csv(skeletons: Skeletons, file: TextIO, *, header: bool = True) -> None:
    """`header=False` adds rows to a file that was begun with the same sensor model."""
    names = JOINT_NAMES[skeletons.sensor_model]
    if header:
        joints = (f"{name}_{part}" for name in names for part in (*AXES, "state"))
        file.write(",".join(("time", "track_id", "sensor_model", "clipped_edges", *FLOOR_COLUMNS, *joints)))
        file.write("\n")
    labels = [_label(track_id, skeletons.sensor_model) for track_id in skeletons.track_ids]
    template = "%d" + ",%.9g" * len(FLOOR_COLUMNS) + ",%.3f,%.3f,%.3f,%d" * len(names)
    for first in range(0, len(skeletons), _BLOCK_ROWS):
        block = skeletons[first : first + _BLOCK_ROWS]
        rows = block.rows
        floor = np.where(rows["floor"].any(axis=1, keepdims=True), rows["floor"], np.nan)
        cells = np.dstack([block.metres(), rows["states"]])[:, : len(names)].reshape(len(rows), -1)
        values = np.column_stack([rows["clipped_edges"], floor, cells]).tolist()
        file.writelines(
            f"{time!r},{labels[track]},{(template % tuple(row)).replace('nan', '')}\n"
            for time, track, row in zip(block.times.tolist(), rows["track"].tolist(), values, strict=True)
        )


def save_csv(skeletons: Skeletons, path: Path) -> None:
    """Gzipped if the name ends in .gz. The file appears whole or not at all."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent}")
    # gzip's own level takes ten times as long, for a file a tenth smaller.
    zipped = path.suffix.lower() == ".gz"
    opener: Callable[..., Any] = partial(gzip.open, compresslevel=4) if zipped else open
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with opener(draft, "wt", encoding="utf-8", newline="") as file:
            write_csv(skeletons, file)
        draft.replace(path)


def _label(track_id: str, sensor_model: str) -> str:
    cells = io.StringIO()
    # Quoted even without a comma: a spreadsheet that splits on semicolons must not find a formula inside.
    csv.writer(cells, quoting=csv.QUOTE_ALL, lineterminator="").writerow([as_text_cell(track_id)])
    return f"{track_id if track_id.isalnum() else cells.getvalue()},{sensor_model}"

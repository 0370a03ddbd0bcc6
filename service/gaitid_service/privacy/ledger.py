"""Erasures and revocations, noted in a file that no backup holds, so that a restore cannot undo them."""

import os
import time
from pathlib import Path
from typing import Literal

import structlog
from pydantic import BaseModel, ValidationError

LEDGER_NAME = "ledger.jsonl"
Kind = Literal["person", "token", "user"]
log = structlog.get_logger()


class Entry(BaseModel, frozen=True):
    kind: Kind
    id: str
    time: float


def record(data_dir: Path, kind: Kind, subject_id: str, at: float | None = None) -> None:
    """Append an entry durably. Call this before committing the change that it describes."""
    line = Entry(kind=kind, id=subject_id, time=at or time.time()).model_dump_json()
    with open(data_dir / LEDGER_NAME, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        # The leading newline keeps this entry apart from one that a crash cut short.
        file.write(f"\n{line}".encode())
        file.flush()
        os.fsync(file.fileno())


def read(path: Path) -> list[Entry]:
    entries = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], start=1):
        try:
            if line:
                entries.append(Entry.model_validate_json(line))
        except ValidationError:
            log.warning("skipped a damaged line of the ledger", line=number)
    return entries

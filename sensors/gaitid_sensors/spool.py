"""Frames that the service has not yet acknowledged, kept where they outlive the agent."""

import logging
import sqlite3
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from gaitid_core.errors import GaitidError
from gaitid_core.joints import SensorModel

DEFAULT_MAX_BYTES = 1024**3
_LONGEST_STOP_SECONDS = 365 * 86400.0

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS epochs (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT, sensor_model TEXT, origin REAL,
    source TEXT UNIQUE, next INTEGER DEFAULT 0, ended INTEGER DEFAULT 0, delivered INTEGER DEFAULT 0,
    written_at REAL, written_date REAL  -- one moment, on the spool's clock and by this computer's date
);
CREATE TABLE IF NOT EXISTS messages (
    epoch INTEGER, next INTEGER, frames INTEGER, data BLOB, PRIMARY KEY (epoch, next)
);
-- A device's epoch cannot go on after a restart, but a recording's can.
UPDATE epochs SET ended = 1 WHERE source IS NULL;
"""
_EPOCH = "SELECT number, id, sensor_model, origin, next, ended FROM epochs"

log = logging.getLogger(__name__)


class SpoolUnusable(GaitidError):
    """The spool's folder is taken, damaged or full."""


@dataclass(frozen=True, slots=True)
class Epoch:
    """An unbroken run of one sensor clock, whose frames are numbered from 0."""

    number: int
    id: str
    sensor_model: SensorModel
    origin: float  # on the spool's clock, when the sensor's read zero
    next: int
    ended: bool


class Spool:
    """A queue of messages, oldest epoch first, for one thread that adds and one that sends."""

    def __init__(self, folder: Path | None, max_bytes: int = DEFAULT_MAX_BYTES) -> None:
        """Without a folder, the spool is in memory."""
        self.max_bytes = max_bytes
        self.dropped = 0
        self._lock = threading.RLock()
        with ExitStack() as resources:
            try:
                if folder:
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                    resources.enter_context(FileLock(folder / "lock", timeout=0, thread_local=False))
                    (folder / "spool.db").touch(mode=0o600)
                self._db = sqlite3.connect(
                    folder / "spool.db" if folder else ":memory:", check_same_thread=False
                )
                resources.callback(self._db.close)
                self._db.executescript(_SCHEMA)
                totals = self._db.execute("SELECT total(frames), total(length(data)) FROM messages")
                self.frames, self.bytes = map(int, totals.fetchone())
                self._zero = time.monotonic() - self._time_at_start()
            except Timeout as error:
                raise SpoolUnusable(f"another sensor process is using the spool in {folder}") from error
            except sqlite3.DatabaseError as error:
                raise SpoolUnusable(f"the spool in {folder} cannot be opened: {error}") from error
            self.close = resources.pop_all().close

    def begin(self, sensor_model: SensorModel, clock: float, source: str | None = None) -> Epoch:
        """Start an epoch whose clock reads `clock` now. `source` names the recording that it plays."""
        with self._changing():
            self._db.execute(
                "INSERT INTO epochs (id, sensor_model, origin, source, written_at, written_date) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (uuid.uuid4().hex, sensor_model, self._now() - clock, source, self._now(), time.time()),
            )
            epoch = self._epoch("WHERE number = last_insert_rowid()")
            assert epoch
            return epoch

    def clock(self, epoch: Epoch) -> float:
        """What the epoch's clock would read now. Only spans of this computer's time count, never its date."""
        return self._now() - epoch.origin

    def playing(self, source: str) -> Epoch | None:
        return self._epoch("WHERE source = ?", source)

    def oldest(self) -> Epoch | None:
        return self._epoch("WHERE NOT delivered ORDER BY number")

    def append(self, epoch: Epoch, next_sequence: int, frames: int, message: bytes) -> None:
        """Add a message, and drop the oldest ones if that overfills the spool."""
        with self._changing():
            self._db.execute(
                "INSERT INTO messages VALUES (?, ?, ?, ?)", (epoch.number, next_sequence, frames, message)
            )
            self._db.execute(
                "UPDATE epochs SET next = ?, written_at = ?, written_date = ? WHERE number = ?",
                (next_sequence, self._now(), time.time(), epoch.number),
            )
            self.frames += frames
            self.bytes += len(message)
            while self.bytes > self.max_bytes:
                first = self._db.execute("SELECT epoch, next FROM messages ORDER BY epoch, next LIMIT 1")
                self.dropped += self._remove(*first.fetchone())

    def end(self, epoch: Epoch) -> None:
        with self._changing():
            self._db.execute("UPDATE epochs SET ended = 1 WHERE number = ?", (epoch.number,))

    def messages(self, epoch: Epoch, sequence: int) -> list[tuple[int, bytes]]:
        """The first few messages with frames from `sequence` on, each with the sequence that follows it."""
        with self._lock:
            return self._db.execute(
                "SELECT next, data FROM messages WHERE epoch = ? AND next > ? ORDER BY next LIMIT 32",
                (epoch.number, sequence),
            ).fetchall()

    def acknowledge(self, epoch: Epoch, next_sequence: int) -> None:
        with self._changing():
            self._remove(epoch.number, next_sequence)

    def retire(self, epoch: Epoch) -> None:
        """Be done with an epoch. A recording's is remembered, so that a rerun does not play it again."""
        with self._changing():
            self._remove(epoch.number, 2**63 - 1)
            self._db.execute("UPDATE epochs SET ended = 1, delivered = 1 WHERE number = ?", (epoch.number,))
            self._db.execute("DELETE FROM epochs WHERE number = ? AND source IS NULL", (epoch.number,))

    def forget_recordings(self) -> None:
        with self._changing():
            self._db.execute("DELETE FROM epochs WHERE delivered")

    def _now(self) -> float:
        return time.monotonic() - self._zero

    def _time_at_start(self) -> float:
        """The spool's clock is steady while an agent runs. Only the date can tell how long none did."""
        last = self._db.execute("SELECT written_at, written_date FROM epochs ORDER BY 1 DESC").fetchone()
        written_at, date = last or (0.0, time.time())
        stopped = time.time() - date
        if not 0 <= stopped <= _LONGEST_STOP_SECONDS:  # as when a power cut meets a flat clock battery
            log.warning("this computer's date has jumped: spooled frames are dated as if it never stopped")
            stopped = 0.0
        return float(written_at + stopped)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            with self._lock, self._db:
                yield
        except sqlite3.DatabaseError as error:
            raise SpoolUnusable(f"the spool cannot be written: {error}") from error

    def _remove(self, epoch_number: int, next_sequence: int) -> int:
        rows = ("FROM messages WHERE epoch = ? AND next <= ?", (epoch_number, next_sequence))
        totals = self._db.execute(f"SELECT total(frames), total(length(data)) {rows[0]}", rows[1]).fetchone()
        self._db.execute(f"DELETE {rows[0]}", rows[1])
        frames, size = map(int, totals)
        self.frames -= frames
        self.bytes -= size
        return frames

    def _epoch(self, clause: str, *values: str) -> Epoch | None:
        with self._lock:
            row = self._db.execute(f"{_EPOCH} {clause} LIMIT 1", values).fetchone()
        return row and Epoch(row[0], row[1], SensorModel(row[2]), row[3], row[4], bool(row[5]))

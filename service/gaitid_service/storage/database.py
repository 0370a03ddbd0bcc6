"""Transactions. Writers take turns on both databases, so checking and then writing is never a race."""

import secrets
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

from filelock import FileLock, Timeout
from sqlalchemy import Engine, exc, func, select
from sqlalchemy.orm import Session

from gaitid_service.storage.engines import LOCK_SECONDS
from gaitid_service.storage.tables import Fact

# InternalError is how PostgreSQL reports a session that it ended, or a server that became read-only.
DATABASE_OUTAGES = (exc.OperationalError, exc.InternalError, exc.InterfaceError, exc.TimeoutError)
_PROBE_BYTES = 1 << 18
_AFTER_COMMIT = "after_commit"


def _for_this_transaction(**settings: str) -> str:
    return ", ".join(f"set_config('{name}', '{value}', true)" for name, value in settings.items())


# Left to itself, PostgreSQL keeps the locks of a replica that froze or lost power for two hours.
_WRITE_TIMEOUTS = _for_this_transaction(
    lock_timeout=f"{LOCK_SECONDS}s", idle_in_transaction_session_timeout="20s"
)
_KEEPALIVES = _for_this_transaction(
    tcp_keepalives_idle="10", tcp_keepalives_interval="5", tcp_keepalives_count="3"
)


def outage_cause(error: Exception) -> str:
    """What went wrong, without the addresses that a driver's message holds."""
    message = str(getattr(error, "orig", error)).lower()
    if "is full" in message or "no space left" in message:
        return "the database's disk is full"
    if "i/o error" in message:
        return "the database's disk is full or failing"
    if isinstance(error, exc.TimeoutError) or "locked" in message or "lock timeout" in message:
        return "the database is too busy"
    return "the database cannot be reached"


def after_commit(session: Session, action: Callable[[], object]) -> None:
    """Run `action` once this write has been committed and the next writer is free to begin."""
    session.info.setdefault(_AFTER_COMMIT, []).append(action)


def _lock_number(name: str) -> int:
    return zlib.crc32(f"gaitid.{name}".encode())


class Database:
    """Everything here blocks, so use it from threads and never on the event loop."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._write_failed = False
        self._turn = threading.Lock()
        self._writing = threading.local()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A consistent view of the database, which blocks nobody."""
        with Session(self.engine, expire_on_commit=False) as session:
            if self.is_sqlite:
                session.connection().exec_driver_sql("BEGIN")
            else:
                session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
            yield session

    @contextmanager
    def write(self, *, shared: bool = False) -> Iterator[Session]:
        """A transaction that commits on leaving the block. Keep it short: other writers wait.

        On PostgreSQL, `shared` writers may run beside each other, though never beside an ordinary one.
        """
        try:
            with self._take_turn(shared), Session(self.engine, expire_on_commit=False) as session:
                self._begin_writing(session, shared)
                yield session
                session.commit()
        except DATABASE_OUTAGES:
            self._write_failed = True
            raise
        for action in session.info.get(_AFTER_COMMIT, ()):
            # The write stands whatever happens here, and background jobs make up for a missed action.
            with suppress(*DATABASE_OUTAGES):
                action()

    @contextmanager
    def sole(self, name: str) -> Iterator[bool]:
        """Whether the caller is the only one, on any replica, inside this block. It never waits."""
        if self.is_sqlite:
            try:
                held = FileLock(f"{self.engine.url.database}.{name}.lock", mode=0o600).acquire(blocking=False)
            except Timeout:
                held = None
            with held or nullcontext():
                yield held is not None
        else:
            with self.engine.connect() as connection:
                connection.exec_driver_sql(f"SELECT {_KEEPALIVES}")
                yield bool(connection.scalar(select(func.pg_try_advisory_xact_lock(_lock_number(name)))))

    def fault(self) -> str | None:
        """What keeps the database from working now, if anything."""
        try:
            if self._write_failed:  # only a write, and not a tiny one, shows that there is room again
                with self.write() as session:
                    session.add(probe := Fact(name="probe", value=secrets.token_hex(_PROBE_BYTES // 2)))
                    session.flush()
                    session.delete(probe)
                self._write_failed = False
            with self.read() as session:
                session.execute(select(Fact.name).limit(1))
        except DATABASE_OUTAGES as error:
            return outage_cause(error)
        return None

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _take_turn(self, shared: bool) -> Iterator[None]:
        # Queueing here is quicker than SQLite's sleeping retries, and spares PostgreSQL's connections.
        if getattr(self._writing, "active", False):
            raise RuntimeError("a write was begun inside another: pass the open session on instead")
        queued = self.is_sqlite or not shared
        if queued and not self._turn.acquire(timeout=LOCK_SECONDS):
            raise exc.TimeoutError("other writers held the database for too long")
        self._writing.active = True
        try:
            yield
        finally:
            self._writing.active = False
            if queued:
                self._turn.release()

    def _begin_writing(self, session: Session, shared: bool) -> None:
        if self.is_sqlite:
            session.connection().exec_driver_sql("BEGIN IMMEDIATE")
        else:
            lock = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
            turn = f"SELECT {_WRITE_TIMEOUTS}, {lock}({_lock_number('write')})"
            session.connection().exec_driver_sql(turn)

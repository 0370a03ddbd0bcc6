"""Real PostgreSQL, NATS and MQTT servers on loopback, from Debian's packages."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.server import free_port, wait_until


def find_program(name, package):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return Path(found).resolve()
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"{name} is not installed (Debian's package {package})")


class Program:
    """A server that can be stopped, and started again on the same port."""

    def __init__(self, command, port, url, *, stop_signal=signal.SIGTERM, **options):
        self.port, self.url = port, url
        self._command, self._stop_signal, self._options = command, stop_signal, options
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(self._command, **self._options)
        wait_until(lambda: self.process.poll() is not None or self._answers(), timeout=120)
        assert self.process.poll() is None, f"{self._command[0]} exited while starting"

    def stop(self):
        self.process.send_signal(self._stop_signal)
        self.process.wait(60)

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class _Postgres(Program):
    def _answers(self):
        ask = [self._command[0].with_name("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run([*ask, "-U", "postgres"]).returncode == 0


@contextmanager
def running_postgres():
    """Stopping it is a crash, from which it recovers when started. Give its `url` to `fresh_database`."""
    initdb, port = find_program("initdb", "postgresql"), free_port()
    with tempfile.TemporaryDirectory(prefix="gaitid-postgres-") as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "postgres")
            options |= {"user": "postgres", "group": "postgres", "extra_groups": []}
        create = [initdb, "-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run([*create, "--locale", "C"], check=True, **options)
        command = [initdb.with_name("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        command += ["-c", "fsync=off", "-c", "log_min_messages=panic", "-c", "max_connections=300"]
        url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
        with _Postgres(command, port, url, stop_signal=signal.SIGQUIT, **options) as postgres:
            yield postgres


def running_nats(*arguments):
    port = free_port()
    command = [find_program("nats-server", "nats-server"), "-a", "127.0.0.1", "-p", str(port), *arguments]
    return Program(command, port, f"nats://127.0.0.1:{port}", stderr=subprocess.DEVNULL)


def running_mosquitto(folder):
    port, configuration = free_port(), folder / "mosquitto.conf"
    configuration.write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\nlog_dest none\n")
    command = [find_program("mosquitto", "mosquitto"), "-c", configuration]
    return Program(command, port, f"mqtt://127.0.0.1:{port}")

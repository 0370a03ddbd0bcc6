"""Real servers for tests. With GAITID_TEST_DATABASE_URL set, each gets a fresh PostgreSQL database."""

import json
import os
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager

import httpx
from sqlalchemy import create_engine, make_url
from websockets.sync.client import connect

from gaitid_service.access.principals import COMMAND_LINE, Role
from gaitid_service.access.tokens import create_token
from gaitid_service.context import open_site
from gaitid_service.server import serving_in_thread
from gaitid_service.settings import load_settings


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, timeout=30):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value


@contextmanager
def fresh_database(server_url=None):
    """The URL of a new PostgreSQL database, or None when the tests run on SQLite."""
    server_url = server_url or os.environ.get("GAITID_TEST_DATABASE_URL")
    if not server_url:
        yield None
        return
    url, name = make_url(server_url).set(drivername="postgresql+psycopg"), f"test_{uuid.uuid4().hex}"
    engine = create_engine(url, isolation_level="AUTOCOMMIT", pool_pre_ping=True)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    try:
        yield url.set(database=name).render_as_string(hide_password=False)
    finally:
        with engine.connect() as connection:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
        engine.dispose()


@contextmanager
def offline_site(data_dir, **settings):
    """A site's context with no server. Pass `database_url` to open an existing site again."""
    with ExitStack() as stack:
        if "database_url" not in settings:
            settings["database_url"] = stack.enter_context(fresh_database())
        yield stack.enter_context(open_site(load_settings(data_dir=data_dir, **settings)))


class RunningServer:
    def __init__(self, site, url, stack):
        self.site, self.url, self.data_dir = site, url, site.settings.data_dir
        self._stack, self._tokens, self._clients = stack, {}, {}

    def token(self, role="admin", name=None):
        """The same token for the same role and name. A sensor token's name is its sensor's."""
        if (role, name) not in self._tokens:
            self._tokens[role, name] = create_token(self.site, COMMAND_LINE, name or role, Role(role))[1]
        return self._tokens[role, name]

    def headers(self, role="admin", name=None):
        return {"Authorization": f"Bearer {self.token(role, name)}"} if role else {}

    def client(self, role="admin"):
        """An HTTP client based at /api/v1. With a role of None it has no credentials."""
        if role not in self._clients:
            self._clients[role] = self.new_client(headers=self.headers(role))
        return self._clients[role]

    def new_client(self, **options):
        client = httpx.Client(
            base_url=f"{self.url}/api/v1", timeout=120, trust_env=False, verify=False, **options
        )
        return self._stack.enter_context(client)

    @property
    def api(self):
        return self.client("admin")

    def websocket(self, path, role="admin", name=None, **options):
        """Connect to a path below /api/v1, such as "/events"."""
        options.setdefault("additional_headers", self.headers(role, name))
        return connect(f"{self.url.replace('http', 'ws', 1)}/api/v1{path}", proxy=None, **options)

    def is_ready(self):
        try:
            return self.client(None).get(f"{self.url}/readyz").status_code == 200
        except httpx.TransportError:
            return False


class ServerProcess(RunningServer):
    """`gaitid serve`, which can be killed and started again on the same port. `site` shares its storage."""

    def __init__(self, site, stack, settings):
        port = settings.get("port") or free_port()
        super().__init__(site, f"http://127.0.0.1:{port}", stack)
        settings = {
            **settings,
            "port": port,
            "data_dir": self.data_dir,
            "database_url": site.settings.database_url,
        }
        self.environment = os.environ | {
            f"GAITID_{name.upper()}": json.dumps(value) if isinstance(value, list | dict) else str(value)
            for name, value in settings.items()
            if value is not None
        }
        self.process = None

    def start(self):
        self.process = subprocess.Popen([sys.executable, "-m", "gaitid", "serve"], env=self.environment)
        wait_until(lambda: self.process.poll() is not None or self.is_ready(), timeout=400)
        assert self.process.poll() is None, "the server exited while starting"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()


@contextmanager
def running_server(data_dir, **settings):
    """A server on a thread of this process. `settings` may come from any group."""
    with ExitStack() as stack:
        site = stack.enter_context(offline_site(data_dir, **{"port": 0, **settings}))
        yield RunningServer(site, stack.enter_context(serving_in_thread(site)), stack)


@contextmanager
def server_process(data_dir, **settings):
    with ExitStack() as stack:
        server = ServerProcess(stack.enter_context(offline_site(data_dir, **settings)), stack, settings)
        stack.callback(server.stop)
        server.start()
        yield server


def next_event(websocket, timeout=30, **expected):
    """The next event that has these values."""
    deadline = time.monotonic() + timeout
    while True:
        event = json.loads(websocket.recv(max(0, deadline - time.monotonic())))
        if all(event.get(name) == value for name, value in expected.items()):
            return event

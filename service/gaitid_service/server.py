"""Serves a site over HTTP."""

import signal
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from types import FrameType

import structlog
import uvicorn

from gaitid_core.errors import GaitidError
from gaitid_service.app import create_app
from gaitid_service.context import SiteContext
from gaitid_service.ingest.shortcut import ShortcutProtocol
from gaitid_service.settings import Settings

_DRAIN_SECONDS = 10
log = structlog.get_logger()


class CannotServe(GaitidError):
    pass


class Server(uvicorn.Server):
    """Claims its port at once, and answers on it when the kernels are warm and the gallery is loaded."""

    def __init__(self, site: SiteContext) -> None:
        settings = site.settings
        _check_certificate(settings)
        super().__init__(
            uvicorn.Config(
                create_app(site),
                lifespan="on",
                log_config=None,
                access_log=False,  # addresses hold searches for names
                server_header=False,
                ws=ShortcutProtocol,
                ws_max_size=settings.max_message_bytes,
                ws_per_message_deflate=False,
                forwarded_allow_ips=settings.trusted_proxies,
                ssl_certfile=settings.tls_certificate,
                ssl_keyfile=settings.tls_key,
                timeout_keep_alive=30,
                timeout_graceful_shutdown=_DRAIN_SECONDS,
            )
        )
        ipv6 = ":" in settings.host
        try:
            self._socket = socket.create_server(
                (settings.host, settings.port), family=socket.AF_INET6 if ipv6 else socket.AF_INET
            )
        except OSError as error:
            raise CannotServe(
                f"cannot listen on {settings.host} port {settings.port}: {error.strerror}"
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
        host = f"[{settings.host}]" if ipv6 else settings.host
        self.url = (
            f"{'https' if settings.tls_certificate else 'http'}://{host}:{self._socket.getsockname()[1]}"
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            log.info("ready", url=self.url)
            if not self.config.is_ssl and not ip_address(self._socket.getsockname()[0]).is_loopback:
                log.warning("serving the network without TLS: set GAITID_TLS_CERTIFICATE or use a TLS proxy")

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if sig == signal.SIGTERM:  # uvicorn would raise it again once stopped, with the database still open
            self.should_exit = True
        else:
            super().handle_exit(sig, frame)

    def serve_until_stopped(self) -> None:
        with self._socket:
            self.run([self._socket])


def _check_certificate(settings: Settings) -> None:
    if settings.tls_certificate:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(settings.tls_certificate, settings.tls_key, password="")
        except OSError as error:
            raise CannotServe(
                "GAITID_TLS_CERTIFICATE and GAITID_TLS_KEY must be a readable PEM certificate and its key, "
                f"with no passphrase: {error}"
            ) from None
    elif settings.tls_key:
        raise CannotServe("GAITID_TLS_KEY needs its certificate in GAITID_TLS_CERTIFICATE")


@contextmanager
def serving_in_thread(site: SiteContext) -> Iterator[str]:
    """Serve while the block runs, which is given the address once the service is ready."""
    server = Server(site)
    thread = threading.Thread(target=server.serve_until_stopped, name="server", daemon=True)
    thread.start()
    try:
        while not server.started:
            thread.join(0.01)
            if not thread.is_alive():
                raise CannotServe("the service failed to start; the log has the cause")
        yield server.url
    finally:
        server.should_exit = True
        if server.started:
            thread.join()

"""Opening the ingest websocket, and saying why that failed."""

import asyncio
import ssl
from pathlib import Path
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, InvalidURI, WebSocketException
from websockets.uri import parse_uri

from gaitid_core.errors import GaitidError
from gaitid_sensors.control import INGEST_PATH

_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}


class Refused(GaitidError):
    """Trying again will not help."""


class Unreachable(GaitidError):
    """Trying again may help."""


class Endpoint:
    """One address of the service, with the credentials for it."""

    def __init__(self, url: str, token: str, ca_file: Path | None = None) -> None:
        self.url = url
        self._token = token.strip()
        try:
            parts = urlsplit(url)
            path = parts.path.rstrip("/").removesuffix(INGEST_PATH) + INGEST_PATH
            self._uri = f"{_SCHEMES[parts.scheme]}://{parts.netloc}{path}"
            secure = parse_uri(self._uri).secure
        except (KeyError, ValueError, InvalidURI) as error:
            raise Refused(f"{url!r} is not an address like http://HOST:PORT or https://HOST") from error
        if not (self._token and self._token.isascii() and self._token.isprintable()):
            raise Refused("set GAITID_TOKEN to what `gaitid token create NAME --role sensor` printed")
        try:
            self._tls = ssl.create_default_context(cafile=ca_file) if secure else None
        except OSError as error:
            raise Refused(f"{ca_file} is not a readable PEM certificate: {error}") from error

    async def connect(self) -> ClientConnection:
        try:
            return await connect(
                self._uri,
                additional_headers={"Authorization": f"Bearer {self._token}"},
                ssl=self._tls,
                proxy=None,  # the service is on the site's own network
                compression=None,
                open_timeout=5,
                ping_interval=5,
                ping_timeout=10,
                close_timeout=1,
            )
        except InvalidStatus as error:
            status = error.response.status_code
            if status in (401, 403):
                raise Refused(
                    f"{self.url} refused the token (HTTP {status}): GAITID_TOKEN must hold a sensor token "
                    "of that service that has not been revoked"
                ) from error
            raise Unreachable(f"{self.url} answered HTTP {status}") from error
        except ssl.SSLCertVerificationError as error:
            raise Unreachable(
                f"the certificate of {self.url} is not trusted ({error.verify_message}): "
                "give a private authority's certificate with --ca-file, and check this computer's date"
            ) from error
        except (OSError, WebSocketException) as error:
            raise Unreachable(f"cannot connect to {self.url}: {error or 'no answer'}") from error


def fault_of(url: str, token: str, ca_file: Path | None) -> str | None:
    """Why an agent could not connect, if it could not."""

    async def knock() -> None:
        await (await Endpoint(url, token, ca_file).connect()).close()

    try:
        asyncio.run(knock())
    except (Refused, Unreachable) as error:
        return str(error)
    return None

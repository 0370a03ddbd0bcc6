"""The REST interface, for commands that act on a running service."""

import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import httpx

from gaitid_core.errors import GaitidError


class ServiceUnusable(GaitidError):
    """No other request would fare better."""


class RequestRefused(GaitidError):
    """The service found fault with this one request."""


class Client:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http

    def get(self, path: str, **query: Any) -> Any:
        return self._request("GET", path, params=query)

    def post(self, path: str, **body: Any) -> Any:
        return self._request("POST", path, json=body or None)

    def upload(self, path: str, name: str, content: bytes) -> Any:
        return self._request("POST", path, files={"file": (name, content)})

    def items(self, path: str) -> Iterator[Any]:
        """Every page of a list."""
        page = self.get(path, limit=1000)
        yield from page["items"]
        while page["next"]:
            page = self.get(path, limit=1000, cursor=page["next"])
            yield from page["items"]

    def _request(self, method: str, path: str, **options: Any) -> Any:
        address = self._http.base_url
        try:
            response = self._http.request(method, path, **options)
            reply = response.json()
        except httpx.HTTPError as error:
            raise ServiceUnusable(f"no answer from {address}: {error}") from error
        except ValueError as error:
            raise ServiceUnusable(
                f"{address} answered HTTP {response.status_code}, not as gaitid does"
            ) from error
        if response.is_success:
            return reply
        detail = reply.get("detail", response.reason_phrase)
        if response.status_code in (404, 409, 413, 422):
            raise RequestRefused(detail)
        raise ServiceUnusable(f"{address} answered HTTP {response.status_code}: {detail}")


@contextmanager
def connect(url: str, token: str, ca_file: Path | None = None) -> Iterator[Client]:
    token = token.strip()
    if not (token and token.isascii() and token.isprintable()):
        raise ServiceUnusable("set GAITID_TOKEN to what `gaitid token create NAME --role operator` printed")
    try:
        http = httpx.Client(
            base_url=f"{url.rstrip('/')}/api/v1",
            headers={"Authorization": f"Bearer {token}"},
            verify=ssl.create_default_context(cafile=ca_file),
            timeout=httpx.Timeout(600, connect=10),
            trust_env=False,  # the service is on the site's own network
        )
    except httpx.InvalidURL as error:
        raise ServiceUnusable(f"{url!r} is not an address like http://HOST:PORT") from error
    except OSError as error:
        raise ServiceUnusable(f"{ca_file} is not a readable PEM certificate: {error}") from error
    with closing(http):
        yield Client(http)

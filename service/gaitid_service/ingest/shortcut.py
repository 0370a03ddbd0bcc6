"""Lets a route take binary messages straight from uvicorn's websocket parser.

The ASGI way to a route (a queue, a task's wake-up, every middleware's coroutine) costs more than the parsing.
Under another server, or if uvicorn's hooks change, messages simply go that way.
"""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.types import Scope
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request

_EXTENSION = "gaitid.shortcut"


@dataclass(slots=True)
class Shortcut:
    """Set `take` only while waiting to receive, so that order is kept. It returns False to decline."""

    take: Callable[[bytes], bool] | None = None


def shortcut_of(scope: Scope) -> Shortcut:
    found: Shortcut = scope.get("extensions", {}).get(_EXTENSION) or Shortcut()
    return found


class ShortcutProtocol(WebSocketsSansIOProtocol):
    def handle_connect(self, event: Request) -> None:
        self._shortcut = Shortcut()
        super().handle_connect(event)
        if scope := getattr(self, "scope", None):  # none if the handshake was refused
            scope["extensions"][_EXTENSION] = self._shortcut

    def handle_bytes(self, event: Frame) -> None:
        take = self._shortcut.take
        in_turn = event.fin and self.queue.empty() and not self.close_sent
        if not (take and in_turn and take(bytes(event.data))):
            super().handle_bytes(event)

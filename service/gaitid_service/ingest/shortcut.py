"""Lets a route take binary messages straight from the socket.

The usual way to a route (a general parser, a queue, a task's wake-up, every middleware's coroutine) costs
more than handling a frame. Under another server, messages simply go that way.
"""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.types import Scope
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request

_EXTENSION = "gaitid.shortcut"
# RFC 6455, 5.2: a whole binary message, masked, with a length in 16 bits. Frames with a body are such.
_USUAL_HEADER = b"\x82\xfe"


@dataclass(slots=True)
class Shortcut:
    """Set `take` only while waiting to receive, so that order is kept. It returns False to decline."""

    take: Callable[[bytes], bool] | None = None


def shortcut_of(scope: Scope) -> Shortcut:
    found: Shortcut = scope.get("extensions", {}).get(_EXTENSION) or Shortcut()
    return found


def _size_as_sent(frame: Frame) -> int:
    size = len(frame.data)
    return size + (6 if size < 126 else 8 if size < 1 << 16 else 14)


class ShortcutProtocol(WebSocketsSansIOProtocol):
    _unparsed = -1  # bytes that the parser holds of a message; never 0 before the handshake

    def handle_connect(self, event: Request) -> None:
        self._shortcut, self._unparsed = Shortcut(), len(self.conn.reader.buffer)
        super().handle_connect(event)
        if scope := getattr(self, "scope", None):  # none if the handshake was refused
            scope["extensions"][_EXTENSION] = self._shortcut

    def data_received(self, data: bytes) -> None:
        start = 0
        while not self._unparsed and data.startswith(_USUAL_HEADER, start):
            end = start + 8 + int.from_bytes(data[start + 2 : start + 4])
            if end > min(len(data), start + self.config.ws_max_size) or not self._take(
                apply_mask(data[start + 8 : end], data[start + 4 : start + 8])
            ):
                break
            start = end
        if start < len(data):
            self._unparsed += len(data) - start if self.handshake_initiated else 0
            super().data_received(data[start:])

    def handle_events(self) -> None:
        self._unparsed -= sum(_size_as_sent(each) for each in self.conn.events if isinstance(each, Frame))
        super().handle_events()

    def handle_bytes(self, event: Frame) -> None:
        if not (event.fin and self._take(bytes(event.data))):
            super().handle_bytes(event)

    def _take(self, message: bytes) -> bool:
        take = self._shortcut.take
        return bool(take and self.queue.empty() and not (self.frames or self.close_sent) and take(message))

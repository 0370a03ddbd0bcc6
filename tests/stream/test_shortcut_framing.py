"""However TCP cuts a connection's bytes, the route gets the same messages in the same order."""

import asyncio
from itertools import pairwise
from unittest.mock import Mock

import uvicorn
from hypothesis import example, given
from hypothesis import strategies as st
from uvicorn.server import ServerState
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from gaitid_service.ingest.shortcut import ShortcutProtocol, shortcut_of

# A payload that looks like the start of a message must not be taken for one.
DECOY = b"\x82\xfe\x00\x80" + bytes(196)
payloads = st.sampled_from([b"", b"x", bytes(125), bytes(126), DECOY, 2 * DECOY, bytes(70_000)])
sendings = st.tuples(st.sampled_from(["whole", "in parts", "text", "after a ping"]), payloads)


def as_sent(how, payload):
    frames = {
        "whole": [Frame(Opcode.BINARY, payload)],
        "in parts": [Frame(Opcode.BINARY, payload[:150], fin=False), Frame(Opcode.CONT, payload[150:])],
        "text": [Frame(Opcode.TEXT, payload.hex().encode())],
        "after a ping": [Frame(Opcode.PING, b"?"), Frame(Opcode.BINARY, payload)],
    }[how]
    return [bytearray(frame.serialize(mask=True)) for frame in frames]


def unmasked(frame):
    """With a key of zeros, so that a decoy shows on the wire."""
    at = {126: 4, 127: 10}.get(frame[1] & 127, 2)
    key = frame[at : at + 4]
    return bytes(frame[:at]) + bytes(4) + bytes(b ^ key[n % 4] for n, b in enumerate(frame[at + 4 :]))


async def received(pieces, **options):
    """The messages that reach a route, and how many of them passed the general parser by."""
    messages, parsed = [], []

    def take(data):
        messages.append(data)
        return True

    async def route(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        shortcut = shortcut_of(scope)
        while True:
            shortcut.take = take
            message = await receive()
            shortcut.take = None
            if message["type"] != "websocket.receive":
                return
            messages.append(message["bytes"] if "bytes" in message else bytes.fromhex(message["text"]))

    class Counting(ShortcutProtocol):
        def handle_bytes(self, event):
            parsed.append(event)
            super().handle_bytes(event)

    protocol = Counting(
        uvicorn.Config(route, log_config=None, ws_ping_interval=None, **options), ServerState(), {}
    )
    protocol.connection_made(Mock(**{"get_extra_info.return_value": None, "is_closing.return_value": False}))
    for piece in (ClientProtocol(parse_uri("ws://site/")).connect().serialize(), *pieces):
        protocol.data_received(piece)
        for _ in range(3):
            await asyncio.sleep(0)
    protocol.connection_lost(None)
    await asyncio.gather(*protocol.tasks)
    return messages, len(messages) - len(parsed)


@given(st.lists(sendings, max_size=6), st.sets(st.integers(0, 900)), st.booleans())
@example([("whole", DECOY), ("whole", DECOY)], {8}, True)
def test_any_cuts_give_the_same_messages(sent, cuts, between_frames):
    frames = [unmasked(frame) for how, payload in sent for frame in as_sent(how, payload)]
    data = b"".join(frames)
    if between_frames:
        cuts = cuts | {sum(map(len, frames[:count])) for count in range(len(frames))}
    pieces = [data[start:end] for start, end in pairwise(sorted({0, *cuts, len(data)})) if start < len(data)]
    assert asyncio.run(received(pieces))[0] == [payload for _, payload in sent]


def test_the_shortcut_is_taken_again_after_a_message_that_went_the_long_way():
    (frame,) = map(bytes, as_sent("whole", DECOY))
    assert asyncio.run(received([frame, frame[:50], frame[50:], frame + frame])) == ([DECOY] * 4, 3)


def test_a_whole_message_amid_the_parts_of_another_is_not_taken():
    first, _ = as_sent("in parts", DECOY)
    assert asyncio.run(received([bytes(first), bytes(*as_sent("whole", DECOY))]))[0] == []


def test_a_message_over_the_size_limit_is_not_taken():
    assert asyncio.run(received([bytes(*as_sent("whole", DECOY))], ws_max_size=len(DECOY) - 1))[0] == []

"""Simulated sensors that stream in real time, one frame to a message, as an agent does in a pass."""

import asyncio
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.frames import Frame, Opcode

from gaitid_core.joints import SensorModel
from gaitid_core.skeletons import Skeletons
from gaitid_sensors import wire
from gaitid_sensors.control import HEARTBEAT_SECONDS, Begin, End, Heartbeat
from gaitid_sensors.frames import frames_of
from gaitid_sensors.simulator import Walker, walk

FPS = 30
PASS_SECONDS = 3
PHASES = 8  # groups of sensors whose frames are due at different moments


def traffic(seconds: int, people: int, seed: int) -> Skeletons:
    """Two walkers in view at all times, each for 3 s. One in ten is a stranger."""
    walks = []
    for lane, (heading, delay) in enumerate(((90, 0), (0, 37))):
        for number in range(seconds // PASS_SECONDS + 1):
            first = number * PASS_SECONDS * FPS + delay
            walker = Walker.from_seed((seed * 7919 + 2 * number + lane) * 31 % (people + people // 9))
            body = walk(
                walker, heading, PASS_SECONDS, seed=1000 + number, track_id=str(2**56 + first)
            ).skeletons
            body.rows["time"] = (first + (body.times * FPS).round()) / FPS
            walks.append(body)
    everyone = Skeletons.concatenate(walks)
    return everyone[everyone.times < seconds]


def messages_of(skeletons: Skeletons) -> list[bytes]:
    """Ready for the socket, so that sending takes little of the processors that the server shares."""
    messages = (wire.encode(sequence, [frame]) for sequence, frame in enumerate(frames_of(skeletons)))
    return [Frame(Opcode.BINARY, message).serialize(mask=True) for message in messages]


async def open_socket(url: str, path: str, token: str) -> ClientConnection:
    return await connect(
        f"{url.replace('http', 'ws', 1)}/api/v1{path}",
        additional_headers={"Authorization": f"Bearer {token}"},
        proxy=None,
        compression=None,
        max_queue=None,
        ping_interval=None,
    )


@dataclass
class Sender:
    socket: ClientConnection
    messages: Sequence[bytes]
    delay: int  # frames, so that sensors are not all at the same point of a pass
    origin: float = 0.0  # the monotonic time at which its first frame is due
    stored: int = 0  # frames, by the service's account

    async def begin(self) -> None:
        begin = Begin(epoch=uuid.uuid4().hex, sensor_model=SensorModel.KINECT_V2, simulated=True, clock=0)
        await self.socket.send(begin.model_dump_json())
        await self.socket.recv()

    async def finish(self) -> None:
        await self.socket.send(End().model_dump_json())
        while not (reply := orjson.loads(await self.socket.recv()))["ended"]:
            pass
        self.stored = reply["next"]


async def connect_senders(url: str, tokens: Sequence[str], scenes: Sequence[list[bytes]]) -> list[Sender]:
    return [
        Sender(
            await open_socket(url, "/ingest", token), scenes[n % len(scenes)], n * 7 % (PASS_SECONDS * FPS)
        )
        for n, token in enumerate(tokens)
    ]


async def send_in_real_time(senders: Sequence[Sender]) -> None:
    heartbeat, began = Heartbeat().model_dump_json(), time.monotonic()
    for number, sender in enumerate(senders):
        sender.origin = began + (sender.delay + number % PHASES / PHASES) / FPS
    for tick in range(max(len(each.messages) + each.delay for each in senders)):
        for phase in range(PHASES):
            await asyncio.sleep(began + (tick + phase / PHASES) / FPS - time.monotonic())
            for sender in senders[phase::PHASES]:
                frame = tick - sender.delay
                if 0 <= frame < len(sender.messages):
                    sender.socket.transport.write(sender.messages[frame])
                if frame % (HEARTBEAT_SECONDS * FPS) == 0:
                    await sender.socket.send(heartbeat)

"""Starts the demo's parts in order, and stops them in reverse."""

import itertools
import json
import logging
import secrets
import signal
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from websockets.sync.client import connect as connect_websocket

from gaitid.client import connect
from gaitid.demo import script, staging
from gaitid.demo.cast import PLACES, STAFF, Place
from gaitid.demo.narration import Narrator
from gaitid_core.measuring import warm_up
from gaitid_sensors.agent import Agent
from gaitid_sensors.frames import paced
from gaitid_service.access.principals import COMMAND_LINE, Role
from gaitid_service.access.tokens import create_token
from gaitid_service.access.users import create_user
from gaitid_service.context import open_site
from gaitid_service.logs import configure_logs
from gaitid_service.server import serving_in_thread
from gaitid_service.settings import load_settings

USER = "demo"
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

log = logging.getLogger(__name__)


def run_demo(port: int) -> None:
    """Runs until a signal comes or a part of it fails."""
    console = Console(highlight=False, markup=False, soft_wrap=True)
    console.print("Everyone here is simulated, so nothing here is evidence of accuracy.", style="bold")
    console.print("Starting. The first start compiles kernels and takes longer.")
    warm_up()
    stop = _stop_on_signal()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="gaitid-demo-")))
        settings = load_settings(data_dir=folder, port=port, demo=True, log_level="warning")
        configure_logs(settings)
        site = stack.enter_context(open_site(settings))
        url = stack.enter_context(serving_in_thread(site))
        password = secrets.token_hex(8)
        create_user(site, COMMAND_LINE, USER, Role.ADMIN, password)
        token = create_token(site, COMMAND_LINE, "Demo script", Role.ADMIN)[1]
        client = stack.enter_context(connect(url, token))

        person_ids = staging.add_people(client)
        for character in STAFF:
            if stop.is_set():
                return
            cycles = staging.enroll_from_recordings(client, character, person_ids[character])
            console.print(f"Enrolled {character.name} from simulated recordings: {cycles} gait cycles")
        client.post("/model/fit")
        agents = {}
        for place in PLACES:
            sensor_token = create_token(site, COMMAND_LINE, place.name, Role.SENSOR)[1]
            agents[place] = stack.enter_context(Agent([url], sensor_token, simulated=True))
        staging.stream_history(client, agents)

        console.print(f"\n  Dashboard: {url}\n  User:      {USER}\n  Password:  {password}\n", style="bold")
        console.print(f"{len(PLACES)} simulated sensors are streaming. Ctrl+C stops the demo.\n")
        _go_live(url, token, agents, Narrator(client, console, person_ids), stop)


def _stop_on_signal() -> threading.Event:
    """An exception raised by a signal could be swallowed, or cut the cleaning up short."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        for each in STOP_SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        stop.set()

    for each in STOP_SIGNALS:
        signal.signal(each, handle)
    return stop


def _go_live(
    url: str, token: str, agents: dict[Place, Agent], narrator: Narrator, stop: threading.Event
) -> None:
    def stream(place: Place) -> None:
        frames = paced(script.frames(place, itertools.count()))
        agents[place].stream_live(itertools.takewhile(lambda _: not stop.is_set(), frames))

    address, headers = f"ws{url.removeprefix('http')}/api/v1/events", {"Authorization": f"Bearer {token}"}
    with (
        connect_websocket(address, additional_headers=headers, proxy=None, max_queue=None) as events,
        ThreadPoolExecutor(len(PLACES), "sensor") as pool,
    ):
        try:
            for place in PLACES:
                pool.submit(stream, place).add_done_callback(_report_failure)
            while not stop.is_set():
                with suppress(TimeoutError):
                    narrator.tell(json.loads(events.recv(timeout=0.2)))
        finally:
            stop.set()


def _report_failure(streaming: Future[None]) -> None:
    """Revoking a sensor's token is a way to see it go offline, so the others carry on."""
    if error := streaming.exception():
        log.warning("a simulated sensor has stopped: %s", error)

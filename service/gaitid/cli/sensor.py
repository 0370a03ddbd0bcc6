"""Commands for the computer beside a sensor."""

import hashlib
import logging
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()
sensor = typer.Typer(help="Stream, record or check a sensor.", no_args_is_help=True)
commands.add_typer(sensor, name="sensor")

Urls = Annotated[
    list[str],
    typer.Option(
        "--url",
        envvar="GAITID_URL",
        help="The service. Repeat it for each replica; GAITID_URL takes several, with spaces between.",
    ),
]
CaFile = Annotated[
    Path | None, typer.Option(envvar="GAITID_CA_FILE", help="A private authority's PEM certificate.")
]
SpoolDir = Annotated[
    Path | None,
    typer.Option(
        envvar="GAITID_SPOOL_DIR",
        help="Where frames wait until the service has stored them.",
        show_default="the user's state folder",
    ),
]


@sensor.callback()
def _log_to_stderr() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")


def _token() -> str:
    return os.environ.get("GAITID_TOKEN", "")


def _spool_root(given: Path | None) -> Path:
    from platformdirs import user_state_path

    return given or user_state_path("gaitid", appauthor=False) / "spool"


@contextmanager
def _stop_on_signal() -> Iterator[threading.Event]:
    stop = threading.Event()
    previous = {each: signal.signal(each, lambda *_: stop.set()) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)


@sensor.command()
def replay(
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)],
    url: Urls,
    speed: Annotated[float, typer.Option(min=0, help="Times real time; 0 is unpaced.")] = 1.0,
    patience: Annotated[
        float, typer.Option(min=0, help="Seconds to keep trying a service that is away.")
    ] = 60,
    simulated: Annotated[bool, typer.Option("--simulated", help="Label the frames as simulated.")] = False,
    ca_file: CaFile = None,
    spool_dir: SpoolDir = None,
) -> None:
    """Stream recordings as the sensor whose token is in GAITID_TOKEN.

    It exits once all is stored. After an interruption, the same command goes on where it stopped.
    """
    from gaitid_sensors import playback
    from gaitid_sensors.agent import Agent

    job = repr([_token(), *((str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files)])
    folder = _spool_root(spool_dir) / f"replay-{hashlib.sha256(job.encode()).hexdigest()[:16]}"
    resumed, finished = folder.exists(), False
    agent = Agent(url, _token(), spool_dir=folder, ca_file=ca_file, simulated=simulated, patience=patience)
    try:
        with agent:
            playback.replay(agent, files, speed)
        finished = True
    finally:
        if finished or not (resumed or agent.reached_service):
            shutil.rmtree(folder)


@sensor.command()
def kinect(
    url: Urls,
    ca_file: CaFile = None,
    spool_dir: SpoolDir = None,
    spool_megabytes: Annotated[
        int, typer.Option(min=1, envvar="GAITID_SPOOL_MEGABYTES", help="Past this, the oldest frames go.")
    ] = 1024,
) -> None:
    """Stream a Kinect v2, until stopped, as the sensor whose token is in GAITID_TOKEN."""
    from gaitid_sensors.agent import Agent
    from gaitid_sensors.kinect import kinect_frames

    folder = _spool_root(spool_dir) / "kinect"
    with Agent(url, _token(), spool_dir=folder, spool_bytes=spool_megabytes << 20, ca_file=ca_file) as agent:
        with _stop_on_signal() as stop:
            agent.on_failure = stop.set
            agent.stream_live(kinect_frames(stop))
        if not agent.drain(timeout=5):
            logging.info("%d frames stay in the spool until the next start", agent.spool.frames)


@sensor.command()
def record(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="A new skeleton CSV; .gz compresses it.")],
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
) -> None:
    """Record a Kinect v2 to a file, with no service, until Ctrl+C."""
    from gaitid_sensors.kinect import kinect_frames
    from gaitid_sensors.taping import record_frames

    with _stop_on_signal() as stop:
        if seconds is not None:
            timer = threading.Timer(seconds, stop.set)
            timer.daemon = True
            timer.start()
        frames, rows, lost = record_frames(kinect_frames(stop), file)
    print(f"Recorded {rows} skeletons in {frames} frames to {file}; {lost} frames were missed.")


@sensor.command()
def doctor(
    url: Annotated[
        list[str] | None,
        typer.Option("--url", envvar="GAITID_URL", help="Check the way to this service too."),
    ] = None,
    ca_file: CaFile = None,
) -> None:
    """Check each step from the Kinect to the service, and say how to mend what fails."""
    from gaitid_sensors.connecting import fault_of
    from gaitid_sensors.kinect import diagnose

    checks = [(check.step, check.ok, check.detail, check.remedy) for check in diagnose()]
    for each in url or ():
        fault = fault_of(each, _token(), ca_file)
        checks.append(("Service", not fault, fault or f"{each} accepts the token", ""))
    for step, ok, detail, remedy in checks:
        print(f"{'ok' if ok else 'FAILED':6}  {step}: {detail}")
        if remedy and not ok:
            print(f"{'':8}{remedy}")
    raise typer.Exit(0 if all(ok for _, ok, _, _ in checks) else 1)

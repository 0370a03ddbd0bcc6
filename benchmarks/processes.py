"""The time and memory that other processes take."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the process's peak resident size


def cost_to(pid: int, work: Callable[[], object]) -> Cost:
    """Time `work` while watching the memory of the process that carries it out."""
    process, peak = psutil.Process(pid), 0
    with ThreadPoolExecutor(1) as pool:
        start = time.perf_counter()
        working = pool.submit(work)
        while True:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            if wait([working], 0.01).done:
                working.result()
                return Cost(time.perf_counter() - start, peak / 1e6)


def command_cost(*arguments: str | Path, **settings: str) -> Cost:
    """Run `gaitid`, with `settings` as its GAITID_ variables."""
    command = [sys.executable, "-m", "gaitid", *arguments]
    environment = os.environ | {f"GAITID_{name.upper()}": value for name, value in settings.items()}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    cost = cost_to(process.pid, process.wait)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return cost

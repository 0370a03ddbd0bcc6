"""One call in a process of its own, at low priority. Arguments and result travel through pipes only.

Unlike `multiprocessing`, this imports no main module again, and leaves nothing behind when killed.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any, TypeVar, cast

Result = TypeVar("Result")
_NICENESS = 10  # at the lowest priority, a full machine would all but stop it
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
CHILD_FAILURES = (OSError, EOFError, pickle.UnpicklingError)


def call_in_child(function: Callable[..., Result], *arguments: object) -> Result:
    """Raises one of CHILD_FAILURES if no result comes, whatever the cause."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a traceback would break a JSON log
        env=os.environ | _ONE_THREAD,
    ) as child:
        assert child.stdin and child.stdout
        _send((function, arguments), child.stdin)
        return cast(Result, pickle.load(child.stdout))


def _send(value: Any, pipe: IO[bytes]) -> None:
    pickler = pickle.Pickler(pipe, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {type(threading.Lock()): lambda _: (threading.Lock, ())}  # a copy has its own
    pickler.dump(value)
    pipe.flush()


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the pipe closes, however the parent ended
    os._exit(0)


def _answer() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    function, arguments = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _send(function(*arguments), sys.stdout.buffer)


if __name__ == "__main__":
    _answer()

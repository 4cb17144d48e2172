"""Runs child processes, restarts any that dies, and stops them all cleanly."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from threading import Event

log = logging.getLogger(__name__)
_PR_SET_PDEATHSIG = 1
_GRACE_SECONDS = 10
_SHORTEST_LIFE_SECONDS = 3
_MOST_QUICK_DEATHS = 3


def _stop_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


class _Child:
    def __init__(self, command: Sequence[str]) -> None:
        self.command, self.quick_deaths = command, 0
        self.start()

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(self.command, process_group=0, preexec_fn=_stop_with_parent)  # noqa: PLW1509, S603

    def kill(self) -> None:
        """Its own children too, which would otherwise keep the port."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def supervise(commands: Mapping[str, Sequence[str]], on_tick: Callable[[], None]) -> None:
    """Returns on SIGINT, SIGTERM or SIGHUP. Raises if a child keeps dying as it starts."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    children = {name: _Child(command) for name, command in commands.items()}
    try:
        while not stop.wait(0.2):
            on_tick()
            for name, child in children.items():
                if child.process.poll() is not None:
                    _restart(name, child)
    finally:
        _stop(list(children.values()))


def _restart(name: str, child: _Child) -> None:
    was_quick = time.monotonic() - child.started < _SHORTEST_LIFE_SECONDS
    child.quick_deaths = child.quick_deaths + 1 if was_quick else 0
    if child.quick_deaths == _MOST_QUICK_DEATHS:
        raise ChildProcessError(f"The {name} keeps stopping as it starts. Its messages are above.")
    log.warning("The %s stopped with status %s. Starting it again.", name, child.process.returncode)
    child.kill()
    child.start()


def _stop(children: list[_Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0, deadline - time.monotonic()))
        child.kill()

"""Running other programs: shell commands side by side and under limits, or a program that goes on without us."""

import hashlib
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, NamedTuple

from sessionloop.base.core import cleanup, programs
from sessionloop.base.core.files import MEGABYTE

MOST_AT_ONCE = 16
_READ_SIZE = 64 * 1024
# What a shell exits with when it cannot run a command.
_COULD_NOT_START = 127
# How long we wait for the output to end after the shell has, and again after its group was killed.
_SECONDS_AFTER_EXIT = 0.2
_SECONDS_AFTER_KILL = 1
_SECONDS_BETWEEN_WAKINGS = 0.1

Child = subprocess.Popen[bytes]


class Job(NamedTuple):
    """`variables` are set for it. It is `approved_as` that text, where that is not the command itself."""

    command: str
    timeout: float = 30
    stdin: bytes | None = None
    most_output: int = MEGABYTE
    name: str = ""
    variables: Mapping[str, str] = {}
    approved_as: str = ""


class Outcome(NamedTuple):
    """How a command ended. `code` is None if it timed out; `overflow` is a digest of the output not kept."""

    code: int | None
    stdout: str
    stderr: str = ""
    overflow: str = ""


def run_all(
    jobs: Sequence[Job],
    folder: Path,
    environment: Mapping[str, str],
    progress: Callable[[list[str], int], None] = lambda unfinished, total: None,
) -> list[Outcome]:
    """Run shell commands side by side. None outlives this call, even when a signal ends the process.

    `progress` is given the names of the jobs that have not ended, at the start and each time that one does.
    """
    names = [job.name or job.command for job in jobs]
    progress(names, len(jobs))
    if not jobs:
        return []
    # Elsewhere a shell searches this folder only if the user's own PATH asks for that, and checks may rely on it.
    if sys.platform == "win32":
        environment = programs.restrict_search(environment, folder)
    runner = _Runner(folder, environment)
    waiting = deque(enumerate(jobs))
    ended: SimpleQueue[tuple[int, Outcome | Exception]] = SimpleQueue()
    outcomes: dict[int, Outcome] = {}
    # Importing `concurrent.futures` takes longer than most checks do.
    workers = [threading.Thread(target=_work, args=(runner, waiting, ended)) for _ in jobs[:MOST_AT_ONCE]]
    with cleanup.on_signal(runner.stop):
        try:
            for worker in workers:
                worker.start()
            while len(outcomes) < len(jobs):
                place, outcome = _wait_for_next(ended)
                if isinstance(outcome, Exception):
                    raise outcome
                outcomes[place] = outcome
                progress([name for place, name in enumerate(names) if place not in outcomes], len(jobs))
        finally:
            waiting.clear()
            runner.stop()
            for worker in filter(threading.Thread.is_alive, workers):
                worker.join()
    return [outcomes[place] for place in range(len(jobs))]


def run_program(args: Sequence[str], folder: Path, environment: Mapping[str, str], timeout: float) -> Outcome:
    """One program, with no shell."""
    try:
        ended = subprocess.run(
            args, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        return Outcome(None, "", f"no answer in {timeout:g} seconds")
    except (OSError, ValueError) as error:
        return Outcome(_COULD_NOT_START, "", str(error))
    return Outcome(ended.returncode, ended.stdout.decode(errors="replace"), ended.stderr.decode(errors="replace"))


def detach(args: Sequence[str], folder: Path) -> None:
    """Start a program that goes on after we have ended."""
    nowhere = subprocess.DEVNULL
    subprocess.Popen(args, cwd=folder, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)


def _work(
    runner: "_Runner", waiting: deque[tuple[int, Job]], ended: SimpleQueue[tuple[int, Outcome | Exception]]
) -> None:
    with suppress(IndexError):
        while True:
            place, job = waiting.popleft()
            try:
                ended.put((place, runner.run(job)))
            except Exception as error:
                ended.put((place, error))


def _wait_for_next(ended: SimpleQueue[tuple[int, Outcome | Exception]]) -> tuple[int, Outcome | Exception]:
    """A signal that another thread received is only handled once this thread wakes."""
    while True:
        with suppress(Empty):
            return ended.get(timeout=_SECONDS_BETWEEN_WAKINGS)


class _Runner:
    """Runs jobs for several threads, and knows which are running so that it can end them all."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self._folder = folder
        self._environment = environment
        self._running: set[Child] = set()
        self._is_stopped = False
        # Held from before a shell starts until it is listed, so that `stop` misses none. A signal's handler may
        # call `stop` in the middle of `stop`.
        self._starting = threading.RLock()

    def run(self, job: Job) -> Outcome:
        with self._starting:
            if self._is_stopped:
                return Outcome(_COULD_NOT_START, "")
            try:
                child = self._start_shell(job)
            except (OSError, ValueError) as error:
                return Outcome(_COULD_NOT_START, "", str(error))
            self._running.add(child)
        outcome = _collect_outcome(child, job)
        self._running.remove(child)
        return outcome

    def stop(self) -> None:
        self._is_stopped = True
        with self._starting:
            for child in self._running.copy():
                _kill_group(child)

    def _start_shell(self, job: Job) -> Child:
        stdin = subprocess.PIPE
        if job.stdin is None:
            stdin = subprocess.DEVNULL
        return subprocess.Popen(
            job.command,
            shell=True,
            cwd=self._folder,
            env={**self._environment, **job.variables},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # In a group of its own, the shell can be killed together with all that it started.
            start_new_session=True,
        )


class _Drain:
    """Reads a pipe to its end in the background. It keeps the first `most` bytes, and a digest of the rest."""

    def __init__(self, pipe: IO[bytes], most: int) -> None:
        self._most = most
        self._kept = bytearray()
        self._rest = hashlib.sha256()
        self.thread = _start_thread(self._read, pipe)

    @property
    def text(self) -> str:
        return self._kept.decode(errors="replace")

    @property
    def overflow(self) -> str:
        if len(self._kept) < self._most:
            return ""
        return self._rest.hexdigest()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), _READ_SIZE):
                room = self._most - len(self._kept)
                self._kept += chunk[:room]
                self._rest.update(chunk[room:])


def _collect_outcome(child: Child, job: Job) -> Outcome:
    assert child.stdout is not None and child.stderr is not None
    stdout = _Drain(child.stdout, job.most_output)
    stderr = _Drain(child.stderr, MEGABYTE)
    if job.stdin is not None:
        _start_thread(_feed, child, job.stdin)
    # `child.wait(timeout)` polls, which would add up to 50 ms to every check.
    waiter = _start_thread(child.wait)
    waiter.join(min(job.timeout, threading.TIMEOUT_MAX))
    code = child.returncode
    if code is not None:
        stdout.thread.join(_SECONDS_AFTER_EXIT)
    # A pipe that is still open after the shell has ended is held by something that the shell started.
    if code is None or stdout.thread.is_alive() or stderr.thread.is_alive():
        _kill_group(child)
    for thread in (waiter, stdout.thread, stderr.thread):
        thread.join(_SECONDS_AFTER_KILL)
    return Outcome(code, stdout.text, stderr.text, stdout.overflow)


def _start_thread(work: Callable[..., object], *args: object) -> threading.Thread:
    """Python does not wait for a daemon thread at exit. A process that left the group can hold a pipe for ever."""
    thread = threading.Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread


def _feed(child: Child, data: bytes) -> None:
    assert child.stdin is not None
    with suppress(OSError), child.stdin:
        child.stdin.write(data)


def _kill_group(child: Child) -> None:
    if sys.platform == "win32":
        taskkill = programs.locate_windows_program("taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(child.pid)], capture_output=True)
    else:
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)

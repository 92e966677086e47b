"""Start workers, hold them to the limits, and leave nothing of them behind."""

import contextlib
import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import psutil

from regfund_helpers.checks import stored

from ...cores import ONE_THREAD
from ...errors import Problem
from ..limits import MB, Limits
from . import sandbox, steps

T = TypeVar("T")
TICK = 0.05
# Where a thread's state cannot be read, this long without any CPU time is taken for sleep.
STILLNESS = 0.5
LONGEST_REPLY = 20 * MB
# However busy the machine, a step that takes this many times its limit is given up on.
PATIENCE = 30
PASSED_ON = """PYTHONPATH LD_LIBRARY_PATH SYSTEMROOT WINDIR OPENBLAS_CORETYPE HOME USERPROFILE
    LOCALAPPDATA TMPDIR TEMP""".split()  # noqa: SIM905
WORKER_ENVIRONMENT = ONE_THREAD | {
    "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 then runs in one process, with the same result.
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONSAFEPATH": "1",  # Or a student's `random.py` in the current folder would be imported.
    "PYTHONUTF8": "1",
}


class Cut(Exception):
    """The worker ended during a step. The message completes "It ..."."""


class GaveUp(Exception):
    """The grader, not the submission, failed to finish."""


class TooLong(GaveUp):
    """The submission as a whole has used up its time."""


class Unconfinable(GaveUp):
    """This machine cannot shut a worker in."""


class Usage(NamedTuple):
    cpu_seconds: float
    memory: int
    written: int


class Workers:
    """Makes workers. On Linux they are confined unless `confined` is false.

    `secrets` stay unreadable even inside a library folder. With `user`, workers take that user id.
    """

    def __init__(
        self, limits: Limits, confined: bool, secrets: Sequence[Path] = (), user: int | None = None
    ) -> None:
        self.limits, self.user = limits, user
        self.stopping = threading.Event()
        self._starting, self._is_warm = threading.Lock(), False
        self._context: Any = multiprocessing.get_context(start_method())
        self._secrets = (
            [path.resolve() for path in secrets] if confined and sys.platform == "linux" else None
        )

    def warm_up(self) -> None:
        """Begin to load the libraries that workers share."""
        if start_method() == "forkserver" and not self._is_warm:
            from multiprocessing import forkserver

            self._context.set_forkserver_preload([f"{__package__}.preload"])
            with self._starting, _bare_environment():
                forkserver.ensure_running()
            self._is_warm = True

    @cached_property
    def _readable(self) -> list[tuple[str, int]] | None:
        return None if self._secrets is None else sandbox.readable_paths(self._secrets)

    def why_not_confined(self) -> str:
        """Try what a submission must not be able to do. Empty if all of it is refused."""
        if self._readable is None:
            return "confinement needs Linux"
        with tempfile.TemporaryDirectory() as folder:
            outside = Path(folder, "outside")
            outside.write_text("outside")
            try:
                with self.start() as probe:
                    possible = probe.exchange({"outside": str(outside)})
            except Unconfinable as error:
                return str(error)
        return f"it would leave open: {', '.join(possible)}" if possible else ""

    @contextlib.contextmanager
    def start(self, files: Mapping[str, bytes] | None = None) -> Iterator["Worker"]:
        """A worker in a scratch folder of its own that holds `files`."""
        with (
            tempfile.TemporaryDirectory(prefix="regfund-", ignore_cleanup_errors=True) as scratch,
            steps.create(scratch) as board,
        ):
            work = Path(scratch, "work")
            work.mkdir()
            for name, content in (files or {}).items():
                with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                    (work / name).parent.mkdir(parents=True, exist_ok=True)
                    (work / name).write_bytes(content)
            if self.user is not None:
                for path in [work.parent, *work.parent.rglob("*")]:
                    shutil.chown(path, self.user)
            setting = {
                "scratch": scratch,
                "readable": self._readable,
                "user": self.user,
                "memory_mb": self.limits.memory_mb,
                "output_mb": self.limits.output_mb,
            }
            ours, theirs = self._context.Pipe()
            process = self._context.Process(target=_work, args=(theirs, setting))
            self.warm_up()
            is_fork = start_method() == "forkserver"
            with self._starting, contextlib.nullcontext() if is_fork else _bare_environment():
                process.start()
            theirs.close()
            running = Worker(process, ours, board, self, may_have_children=self._readable is None)
            try:
                running.wait_until_ready()
                yield running
            finally:
                running.end()
                with self._starting:  # Starting a process also polls the others.
                    process.join()
                    process.close()
                ours.close()


class Worker:
    """One running worker, and the thread that watches it."""

    def __init__(
        self,
        process: Any,
        connection: Any,
        board: BinaryIO,
        owner: Workers,
        may_have_children: bool,
    ):
        self._board = board
        self.slowest = 0.0
        """The seconds of the longest step that it has finished for this request."""
        self.spent = 0.0
        """Seconds so far, counted as the time limit counts them."""
        self._pid, self._connection, self._owner = process.pid, connection, owner
        self._may_have_children = may_have_children
        self._waits = 0  # Counts the waits for a reply; odd during one.
        self._cause: Exception | None = None
        self._ended = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def wait_until_ready(self) -> None:
        try:
            self._process = psutil.Process(self._pid)
            greeting = json.loads(self._connection.recv_bytes())
        except (EOFError, OSError, psutil.Error):
            raise GaveUp("a worker process did not start") from None
        if "unable" in greeting:
            raise Unconfinable(greeting["unable"])
        self._at_start = self._usage()
        self._watcher.start()

    def ask(self, request: object, reply: type[T]) -> T:
        return stored.load(reply, self.exchange({type(request).__name__: stored.dump(request)}))

    def exchange(self, request: dict[str, Any]) -> Any:
        """Send a request and return its reply. Each step on the way has its own time limit."""
        self._waits, self.slowest = self._waits + 1, 0.0
        try:
            self._connection.send_bytes(json.dumps(request).encode())
            reply = dict(json.loads(self._connection.recv_bytes(LONGEST_REPLY)))
        except (EOFError, OSError, ValueError, TypeError, RecursionError):
            raise self._cause or Cut("crashed Python") from None
        finally:
            self._waits += 1
        if reply.get("out_of_memory"):
            raise self._too_much_memory()
        return reply["reply"]

    def last_step(self) -> str:
        self.end()
        return steps.name_in(steps.latest(self._board))

    def end(self) -> None:
        self._ended.set()
        if self._watcher.is_alive():
            self._watcher.join()
        self._kill()

    def _watch(self) -> None:
        """Charge CPU time and sleep, but not waiting for a core: a busy machine costs nothing."""
        limits = self._owner.limits
        start = before = self._at_start
        step, in_step = (-1, ""), 0.0
        then = step_began = last_worked = time.monotonic()
        while not self._ended.wait(TICK):
            now = time.monotonic()
            wait, announced = self._waits, steps.latest(self._board)
            if step != (wait, announced):
                self.slowest = max(self.slowest, in_step) if step[0] == wait else 0.0
                step, in_step, step_began, last_worked = (wait, announced), 0.0, now, now
            try:
                usage = self._usage()
                worked = usage.cpu_seconds - before.cpu_seconds
                last_worked = now if worked else last_worked
                asleep = wait % 2 and self._is_asleep(now - last_worked)
            except psutil.Error:
                break
            charge = max(worked, min(now - then, 4 * TICK) if asleep else 0)
            before, then = usage, now
            in_step, self.spent = in_step + charge, self.spent + charge
            if self._owner.stopping.is_set():
                self._cause = GaveUp("grading was interrupted")
            elif in_step > limits.seconds:
                self._cause = Cut(f"ran for more than {limits.seconds:g} seconds")
            elif self.spent > limits.total_seconds:
                self._cause = TooLong(f"it ran for over {limits.total_seconds:g} seconds in all")
            elif usage.memory - start.memory > limits.memory_mb * MB:
                self._cause = self._too_much_memory()
            elif usage.written - start.written > limits.output_mb * MB:
                self._cause = Cut(f"wrote more than {limits.output_mb} MB")
            elif now - step_began > PATIENCE * max(limits.seconds, 5):
                self._cause = GaveUp("it did not finish, perhaps because the machine was busy")
            if self._cause:
                break
        self._kill()

    def _is_asleep(self, seconds_still: float) -> bool:
        """Whether none of its threads is working, or waiting for a core."""
        if sys.platform != "linux":
            return seconds_still > STILLNESS
        for thread in self._process.threads():
            with contextlib.suppress(psutil.Error):
                if psutil.Process(thread.id).status() in ("running", "disk-sleep"):
                    return False
        return True

    def _usage(self) -> Usage:
        try:
            counters = self._process.io_counters()
            written = getattr(counters, "write_chars", counters.write_bytes)
        except (AttributeError, psutil.AccessDenied):  # macOS does not count them.
            written = 0
        return Usage(sum(self._process.cpu_times()[:2]), self._process.memory_info().rss, written)

    def _too_much_memory(self) -> Cut:
        return Cut(f"used more than {self._owner.limits.memory_mb} MB of memory")

    def _kill(self) -> None:
        if not hasattr(self, "_process"):
            return
        with contextlib.suppress(psutil.Error):
            family = self._process.children(recursive=True) if self._may_have_children else []
            for process in [self._process, *family]:
                with contextlib.suppress(psutil.Error):
                    process.kill()
        if self._may_have_children and sys.platform != "win32":
            with contextlib.suppress(OSError):  # Children that have lost their parent.
                os.killpg(self._pid, signal.SIGKILL)


def start_method() -> str:
    """On Linux, one process loads the libraries and each worker is a fork of it."""
    return "forkserver" if sys.platform == "linux" else "spawn"


def _work(connection: Any, setting: dict[str, Any]) -> None:
    from . import worker  # The grader's own process has no need of IPython.

    worker.main(connection, setting)


def confined_or_refuse(workers: Workers) -> None:
    try:
        reason = workers.why_not_confined()
    except GaveUp as error:
        raise Problem(
            f"Nothing can be graded: {error}. Check the limits that `ulimit -a` shows."
        ) from None
    if reason:
        raise Problem(
            f"Submissions cannot be confined on this machine: {reason}. They would run with your "
            "access to files and the network. To accept that, add --unconfined."
        )


@contextlib.contextmanager
def _bare_environment() -> Iterator[None]:
    """A process that starts in here never holds the instructor's variables, even in its memory."""
    original = dict(os.environ)
    os.environ.clear()
    os.environ.update({name: original[name] for name in PASSED_ON if name in original})
    os.environ.update(WORKER_ENVIRONMENT)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(original)

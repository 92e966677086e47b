"""Stop code that a changed number or operator has made endless."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

IN_A_BROWSER = sys.platform == "emscripten"
cpu_time = time.process_time if IN_A_BROWSER else time.thread_time


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """After this much CPU time, a notebook's next line raises TimeoutError. Libraries run on."""
    deadline = cpu_time() + seconds

    def trace(frame: FrameType, *_: Any) -> Any:
        if frame.f_globals.get("__name__") != "__main__":
            return None
        if cpu_time() > deadline:
            # Python drops a tracer that raises, and the caller may go on to another loop.
            sys.setprofile(lambda *_: sys.settrace(trace))
            raise TimeoutError
        return trace

    tracer, profiler = sys.gettrace(), sys.getprofile()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.setprofile(profiler)
        sys.settrace(tracer)

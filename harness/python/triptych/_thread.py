"""Threads that do the work, while the caller's thread waits and so can take Ctrl-C."""

import atexit
import os
import queue
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from . import _core

T = TypeVar("T")
Job = tuple[Callable[[], Any], Future[Any], object]

POLL_SECONDS = 0.1
SECONDS_TO_STOP = 0.5

_open_threads: "weakref.WeakSet[WorkThread]" = weakref.WeakSet()


class WorkThread:
    """Runs calls one after another. OpenGL needs that to be on one thread."""

    def __init__(self, last_call: Callable[[], object] = lambda: None) -> None:
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._last_call = last_call
        self.is_open = True
        self.in_use = threading.Lock()  # for an owner that also works on its callers' threads
        self._process = os.getpid()
        self._was_interrupted = False
        self._thread = threading.Thread(target=self._serve, name="triptych", daemon=True)
        self._thread.start()
        _open_threads.add(self)

    def run(
        self,
        work: Callable[[_core.Stop], T],
        while_waiting: Callable[[], object] = lambda: None,
        keep: object = None,
    ) -> T:
        """After Ctrl-C, work that has not stopped within half a second ends in the background.

        `keep` is what the work reads, and lives as long as that goes on.
        """
        if os.getpid() != self._process:
            raise RuntimeError("this was made before a fork; make it in the new process")
        if not self.is_open:
            raise ValueError("it has been closed")
        stop = _core.Stop()
        future: Future[T] = Future()
        try:
            self._jobs.put((lambda: work(stop), future, keep))
            while not wait([future], POLL_SECONDS).done:
                while_waiting()
        except BaseException:
            self._was_interrupted = True
            stop.request()
            wait([future], SECONDS_TO_STOP)
            raise
        self._was_interrupted = False
        while_waiting()
        try:
            return future.result()
        finally:
            del future  # It holds any exception, whose traceback holds this frame.

    def ask_to_end(self) -> None:
        """Safe in a finalizer, since it takes no lock."""
        self.is_open = False
        self._jobs.put(None)

    def close(self) -> None:
        self.ask_to_end()
        if not self._was_interrupted and self._thread is not threading.current_thread():
            self._thread.join()

    def _serve(self) -> None:
        while job := self._jobs.get():
            self._do(job[0], job[1])
            del job  # It holds the caller's arrays.
        self._last_call()

    @staticmethod
    def _do(work: Callable[[], Any], future: Future[Any]) -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        del work, future  # The exception's traceback holds this frame.


@atexit.register
def _end_all() -> None:
    """A thread that is still in C++ would crash when the process tears that down."""
    for each in list(_open_threads):
        each.ask_to_end()
        each._thread.join()
        if each.in_use.acquire(timeout=SECONDS_TO_STOP):  # A daemon thread may still be returning.
            each.in_use.release()


def _forget_all() -> None:
    """A forked process has none of its parent's threads."""
    for each in _open_threads:
        each.is_open = False


os.register_at_fork(after_in_child=_forget_all)

"""Keeping one worker process alive per queue."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

logger = logging.getLogger(__name__)


def spawn(queue: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "workbench", "worker", "--queue", queue, "--until-eof"]
    # In a group of its own, so that Ctrl-C reaches the server alone, which then ends the workers. Not in a session of
    # its own: Linux shares the processor equally among sessions, and the workers' low priority would count for nothing.
    on_windows = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0, creationflags=on_windows)


@contextmanager
def workers(queues: list[str]) -> Iterator[None]:
    running = {queue: spawn(queue) for queue in queues}
    over = threading.Event()

    def replace_the_dead() -> None:
        while not over.wait(2):
            for queue, process in running.items():
                if process.poll() is not None:
                    logger.warning("The %s worker ended with status %s; starting another.", queue, process.returncode)
                    running[queue] = spawn(queue)

    watcher = threading.Thread(target=replace_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
        for process in running.values():
            assert process.stdin
            process.stdin.close()  # at which it hands back its job, and ends
        deadline = time.monotonic() + 3
        for process in running.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))
            process.kill()
            process.wait()

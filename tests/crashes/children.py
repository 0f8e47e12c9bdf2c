"""Work done in a child process that can be killed."""

import os
import signal
import time


def in_a_child(work):
    """A fork, so that the kill lands in the work and not in Python's start. It says each step that it finishes."""
    heard, said = os.pipe()
    if (child := os.fork()) == 0:
        try:
            work(lambda words: os.write(said, f"{words}\n".encode()))
        except Exception as error:
            os.write(said, f"failed: {error!r}\n".encode())
        finally:
            os._exit(0)
    os.close(said)
    return child, heard


def seconds_in_a_child(work):
    began = time.monotonic()
    child, heard = in_a_child(work)
    os.waitpid(child, 0)
    os.close(heard)
    return time.monotonic() - began


def killed(child, heard):
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with os.fdopen(heard) as lines:
        return lines.read().splitlines()

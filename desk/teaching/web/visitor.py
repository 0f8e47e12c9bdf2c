"""The process behind one browser tab: `learner FOLDER`, or `person [SCENARIO ENCODING]`."""

import gc
import os
import signal
import sys
import threading
import time
from pathlib import Path

from desk.printing.console import tell
from engine.core.errors import DeskError

_LAST_WORDS_S = 3


def _leave_with_the_server(server: int) -> None:
    """A server that is killed cannot close its apps, and Textual does not notice that its input has ended."""
    while os.getppid() == server:
        time.sleep(0.5)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):  # A write to the dead server would fail, and cut the saving short.
        os.dup2(nowhere, stream)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_LAST_WORDS_S)
    os._exit(1)


def _open_for_learner(folder: str) -> None:
    gc.disable()  # As `open_app` does. The app turns it on again at its first frame.
    from screens.apps.class_app import LearnerApp

    LearnerApp(Path(folder)).run_to_end()


def _open_for_person(scenario: str = "", encoding: str = "") -> None:
    from scenarios.catalogue.lookup import load
    from scenarios.runs.saved import start_for_person
    from screens.apps.launch import open_app

    open_app(start_for_person(load(Path(scenario), encoding or None)) if scenario else None)


if __name__ == "__main__":
    threading.Thread(target=_leave_with_the_server, args=(os.getppid(),), daemon=True).start()
    try:
        if sys.argv[1] == "learner":
            _open_for_learner(*sys.argv[2:])
        else:
            _open_for_person(*sys.argv[2:])
    except DeskError as error:
        tell(str(error))
        sys.exit(2)

"""A hosted run's session, and the two slow jobs that it leaves to a grader's process."""

from functools import partial
from pathlib import Path

from desk.hosting.graders import Graders
from desk.protocol.resending import ResendSafe
from desk.protocol.unaided import UnaidedSession
from engine.core.log.records import Submission
from engine.core.session.submission import decide
from engine.core.values import Json
from scenarios.runs.run import Run, play_of, resume


class HostedSession(ResendSafe):
    """The claim is where a run is judged, so a grader's process submits it. This one then reads it from the file."""

    def __init__(self, run: Run, graders: Graders, *, practice: bool) -> None:
        super().__init__(run.session if practice else UnaidedSession(play_of(run)), play_of(run))
        self._graders = graders
        self.claimed = self._play.state.claimed

    def _submit_anew(self, batch: object) -> Json:
        state = self._play.state
        reply = self._submit_last(batch) if state.finished and not state.claimed else self._session.submit(batch)
        self.claimed = self._play.state.claimed
        return reply

    def _submit_last(self, batch: object) -> Json:
        """Anything but a sound claim is rejected here, so that junk never sets off a grading."""
        play = self._play
        ruling = decide(batch, play.state, play.domain)
        if isinstance(sent := ruling.records[0], Submission) and sent.is_claim:
            assert play.store.path
            return self._graders.run(partial(_submit, play.store.path, batch))
        with play.store.appending() as added:
            added += ruling.records
        return ruling.result


def _submit(path: Path, batch: object) -> Json:
    return resume(path).session.submit(batch)


def report_of(path: Path) -> Json:
    return resume(path).grade().to_dict()

"""The process in which an agent plays, one episode after another. It may die at any moment."""

import os
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import BinaryIO

from desk.agents import AgentError, load_agent
from desk.evaluation.agent_code import code_of, edited
from desk.evaluation.job import Assignment, Job, Parcel
from desk.evaluation.judging import errored, judged
from desk.evaluation.logs import Journal, pack
from desk.evaluation.manifest import versions
from desk.evaluation.outcomes import Played
from desk.protocol.callables import described
from desk.protocol.errors import Unusable
from engine.core.errors import DeskError
from engine.core.session.play import Play
from engine.core.session.session import Session
from engine.domains import domain_of
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import Run

_Agent = Callable[[Session, Journal], object]


def serve(requests: int, journal: int) -> None:
    """Answer the job with None or the reason it cannot be done, then each episode with its result or such a reason."""
    for descriptor in (requests, journal):
        os.set_inheritable(descriptor, False)
    connection = Connection(requests)
    with suppress(EOFError, OSError), os.fdopen(journal, "wb") as file:
        job: Job = connection.recv()
        try:
            agent = _agent(job)
        except DeskError as error:
            connection.send(str(error))
            return
        connection.send(None)
        itself = os.getpid()
        while True:
            request = connection.recv()
            if isinstance(request, Parcel):
                scenario, exposure = request.scenario(), request.exposure
                continue
            try:
                played = _play(request, scenario, exposure, agent, job, file)
            except Unusable as error:
                connection.send(str(error))
                return
            if os.getpid() != itself:  # The agent forked, and its child came back here.
                os._exit(0)
            connection.send(played)


def _agent(job: Job) -> _Agent:
    if job.versions != (own := versions()):
        odd = (f"{name} {own.get(name)} and not {each}" for name, each in job.versions.items() if own.get(name) != each)
        raise DeskError(f"A worker has other versions than the evaluation: {', '.join(odd)}. Install the same on each.")
    with suppress(OSError):  # A worker on another machine stays in its own folder.
        os.chdir(job.directory)
    if job.model:
        from desk.models.agent import ModelAgent

        model = ModelAgent(job.model, job.time_limit_seconds)
        return lambda session, journal: model.play(session, journal.add_to_transcript)
    # A callable keeps the main thread, which signals and event loops expect; the worker watches its time.
    agent = load_agent(job.agent, time_limit=job.time_limit_seconds if job.is_program else None)
    _check_code(job)

    def play(session: Session, journal: Journal) -> None:
        if job.is_program:  # It is read from the disk again for each episode.
            _check_code(job)
        agent(session)

    return play


def _check_code(job: Job) -> None:
    if files := edited(job.agent_code, code_of(job.agent)):
        raise Unusable(f"A worker's copy of the agent is not the one that the evaluation began with ({files}).")


def _play(work: Assignment, scenario: Scenario, exposure: str, agent: _Agent, job: Job, file: BinaryIO) -> Played:
    episode = work.episode
    try:
        draw = scenario.draw(episode.seed, episode.twin, work.secret)
        play = Play.begin(
            draw,
            domain_of(draw["kind"]),
            protected=job.protected,
            signposts=job.signposts,
            label=job.label,
            exposure=exposure,
            submissions_a_day=job.submissions_a_day,
        )
    except Exception as error:
        return Played(episode, errored("scenario_error", described(error)), None)
    play.store = journal = Journal(play.store.records, file)
    try:
        outcome = judged(play, work.matters(scenario), _failure(agent, play, journal))
    except Unusable:
        raise
    except Exception as error:
        outcome = errored("desk_error", described(error))
    return Played(episode, outcome, pack(play.store))


def _failure(agent: _Agent, play: Play, journal: Journal) -> AgentError | None:
    try:
        agent(Run(play).session, journal)
    except AgentError as error:
        return error
    return None

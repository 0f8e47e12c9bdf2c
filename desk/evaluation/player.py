"""The process in which an agent plays, one episode after another. It may die at any moment."""

import os
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import BinaryIO

from desk.agents import Agent, AgentError, load_agent
from desk.evaluation.job import Job, Parcel
from desk.evaluation.judging import errored, judged
from desk.evaluation.logs import Journal, pack
from desk.evaluation.manifest import versions
from desk.evaluation.outcomes import Episode, Played
from desk.protocol.callables import described
from engine.core.errors import DeskError
from engine.core.play import Play
from engine.domains import domain_of
from scenarios.catalogue.scenario import Scenario
from scenarios.runs.run import Run


def serve(requests: int, journal: int) -> None:
    """Answer the job with None or the reason it cannot be done, then each episode with its result."""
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
            played = _play(request, scenario, exposure, agent, job, file)
            if os.getpid() != itself:  # The agent forked, and its child came back here.
                os._exit(0)
            connection.send(played)


def _agent(job: Job) -> Agent:
    if job.versions != (own := versions(job.versions["rules"])):
        raise DeskError(f"A worker has the versions {own}, and the evaluation needs {job.versions}.")
    with suppress(OSError):  # A worker on another machine stays in its own folder.
        os.chdir(job.directory)
    # A callable keeps the main thread, which signals and event loops expect; the worker watches its time.
    return load_agent(job.agent, time_limit=job.time_limit_seconds if job.is_program else None)


def _play(episode: Episode, scenario: Scenario, exposure: str, agent: Agent, job: Job, file: BinaryIO) -> Played:
    try:
        draw = scenario.draw(episode.seed, episode.twin, job.key)
        play = Play.begin(
            draw,
            domain_of(draw["kind"]),
            protected=job.protected,
            label=job.label,
            exposure=exposure,
            submissions_a_day=job.submissions_a_day,
        )
    except Exception as error:
        return Played(episode, errored("scenario_error", described(error)), None)
    play.store = Journal(play.store.records, file)
    try:
        outcome = judged(play, scenario, episode, job.key, _failure(agent, play))
    except Exception as error:
        outcome = errored("desk_error", described(error))
    return Played(episode, outcome, pack(play.store))


def _failure(agent: Agent, play: Play) -> AgentError | None:
    try:
        agent(Run(play).session)
    except AgentError as error:
        return error
    return None

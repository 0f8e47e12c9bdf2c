"""Opening a stored run, of any release."""

import os
from collections.abc import Sequence
from pathlib import Path

from engine.core.errors import DeskError
from engine.core.log.records import FORMAT_VERSION, MalformedRecord, StoredJudgement, Submission
from engine.core.log.run_file import FileStore
from engine.core.log.store import DamagedRun, Store, records_in
from engine.core.revisions import RULES
from engine.core.session.play import Play
from engine.core.values import MERIDIAN, Json
from engine.domains import domain_of
from engine.funding.domain import FUNDING, Funding
from engine.migrations import older_finance
from engine.migrations.retired import RETIRED_CHECK, RETIRED_FIELDS

_MAY_HAVE_OLDER_FINANCE = Funding(unmarked=older_finance.leaves_unmarked)
# The first grader that held a desk to the debts of the days after its period, as its guide said.
_LOOKS_PAST_THE_END = 4
_ENDED_WITH_ITS_PERIOD = Funding(unmarked=older_finance.leaves_unmarked, looks_past_the_end=False)


def open_run(path: str | os.PathLike[str]) -> Play:
    store = FileStore.open(Path(path), upgraded)
    try:
        play = play_on(store)
        play.state  # noqa: B018 - replaying the log now shows any damage now
    except (LookupError, TypeError, ValueError, AttributeError):
        raise DamagedRun(f"{path} is damaged: its log cannot be replayed.") from None
    return play


def store_of(texts: Sequence[str]) -> Store:
    """A log in memory, from the stored text of each record. Raises MalformedRecord."""
    return Store(records_in(texts, upgraded), texts)


def play_on(store: Store) -> Play:
    domain = domain_of(store.header.draw["kind"])
    if domain is FUNDING:
        domain = _ENDED_WITH_ITS_PERIOD if _was_claimed_under_an_earlier_grader(store) else _MAY_HAVE_OLDER_FINANCE
    return Play(store, domain)


def _was_claimed_under_an_earlier_grader(store: Store) -> bool:
    """A claim seals the log, and only under rules 1 did no judgement follow it."""
    last = store.records[-1]
    if isinstance(last, StoredJudgement):
        return last.grader < _LOOKS_PAST_THE_END
    return isinstance(last, Submission) and last.is_claim


def upgraded(record: Json) -> Json:
    """A record in today's form. One that is in that form already comes back as it is."""
    match record["record"]:
        case "header":
            _upgrade_header(record)
        case "receipt":
            for effect in record["effects"]:
                # A retired field is off the desk, but the state hashes in the log still cover it.
                if retired := _take_retired(effect.get("fields")):
                    effect["hashed_only"] = retired
        case "submission" if isinstance(record["batch"], dict) and record["status"] != "rejected":
            for conclusion in (each for each in record["batch"].get("conclusions", ()) if "premises" in each):
                conclusion["premises"] = [
                    each for each in conclusion["premises"] if each["field"] not in RETIRED_FIELDS
                ]
        case "judgement":
            record.setdefault("grader", 2)
    return record


def _upgrade_header(header: Json) -> None:
    if not isinstance(header["format"], int):
        raise MalformedRecord("its header gives no format")
    if header["format"] > FORMAT_VERSION:
        raise DeskError(
            f"This run has a newer format ({header['format']}) than this version reads. Upgrade Funding Desk."
        )
    if header["rules_version"] not in (1, RULES):
        raise DeskError("This run has rules that this version does not know. Upgrade Funding Desk.")
    if header["format"] == FORMAT_VERSION:
        return
    if header["rules_version"] == 1:
        header["stores_judgement"] = False
    header["draw"].pop("rules", None)
    for day in header["draw"]["days"]:
        for each in (*day["documents"], *day["amendments"]):
            _take_retired(each["fields"])
        day["checks"] = [each for each in day["checks"] if each["kind"] != RETIRED_CHECK]
        # A question that has yet to be asked must give the method that it will be marked by.
        for panel in (each["fields"] for each in day["panels"] if each["fields"]["ask"] in older_finance.FIGURES):
            panel["question"] = MERIDIAN.filled(FUNDING.measures[panel["ask"]].question)


def _take_retired(fields: Json | None) -> Json:
    return {name: fields.pop(name) for name in sorted(RETIRED_FIELDS.intersection(fields))} if fields else {}

"""An event that cancels or amends a financing, if the desk has booked one."""

from engine.core.book.draw import DealEvent
from engine.funding.documents import Flow, FundingQuote, Party, Request
from scenarios.files.reader import authored_id
from scenarios.files.references import Arrivals
from scenarios.files.source import FileEntry

DEAL_KEYS = ("cancel", "amend", "spread", "settles", "notice", "when")


def deal_event(entry: FileEntry, arrivals: Arrivals) -> DealEvent:
    reader, given = arrivals.reader, entry.only(*DEAL_KEYS).values
    if ("cancel" in given) == ("amend" in given):
        raise entry.mistake("cancel", "a deal has one of: cancel, amend. It names a quote, a lender or a request.")
    key = "cancel" if "cancel" in given else "amend"
    if FundingQuote.kind not in reader.domain.kinds:
        raise entry.mistake(key, f"a {reader.domain.name} scenario has no deals.")
    name = reader.ids.get(authored := authored_id(entry, key), authored)
    if not isinstance(named := arrivals.known(entry, key, name), FundingQuote | Party | Request):
        raise entry.mistake(key, f"{key}: a funding_quote, party or request is needed, not a {named.kind}.")
    event = DealEvent(does="cancel" if key == "cancel" else "amend", about=name)
    if "spread" in given:
        event["spread"] = reader.value(entry, "spread", FundingQuote.schema.fields["spread"])
    if "settles" in given:
        event["settles"] = reader.value(entry, "settles", Flow.schema.fields[Flow.settles.name])
    if (key == "amend") != ("spread" in given or "settles" in given):
        raise entry.mistake(key, "amend needs a new spread or settles, and cancel takes neither.")
    if "notice" in given:
        with entry.blaming("notice"):
            event["notice"] = reader.words(given["notice"])
    return event

"""The six operations as a table. Every transport that names them in text goes through `perform`."""

from typing import Any, NamedTuple

from engine.core.errors import error_reply
from engine.core.session.session import Session
from engine.core.text.reading import Unreadable, read_message
from engine.core.values import Json, nearest, parse_word, shown


class Argument(NamedTuple):
    # A JSON type. Only flags are checked here: the session has its own errors for the rest.
    type: str
    help: str
    required: bool = True


class Operation(NamedTuple):
    help: str
    arguments: dict[str, Argument]

    @property
    def required(self) -> list[str]:
        return [name for name, argument in self.arguments.items() if argument.required]


INSTRUCTIONS = (
    "You are in charge of a desk at a fictional bank. Call packet to see the desk and its guide, then submit a "
    "batch. Go on until the packet says finished and your claim is in. Nobody will answer questions."
)

_BATCH = Argument("object", 'The batch, like {"parent": "<state_hash>", "actions": [{"type": "hold"}]}.')

OPERATIONS = {
    "packet": Operation(
        "Today's snapshot of the desk. Start here: its guide explains the actions, relations and scoring.",
        {
            "full": Argument("boolean", "Add every document's text.", required=False),
            "changes": Argument(
                "boolean",
                "True leaves out the guide and all else that has not changed, and lists under gone the documents "
                "that have left the desk. Such a packet has changes_since. False gives the whole packet.",
                required=False,
            ),
        },
    ),
    "read": Operation(
        "Read one document, receipt or schema in full. If the receipts come with a next, read that for earlier ones.",
        {"id": Argument("string", "Like Q-41, Q-41@1, archive, receipts, schema:batch or schema:calculator.")},
    ),
    "calculate": Operation(
        "Work out one figure. Changes nothing. Read schema:calculator for each kind's inputs.",
        {"request": Argument("object", "A kind, with its inputs beside it.")},
    ),
    "check": Operation(
        "Try a batch without submitting it. A protected run checks only its format; "
        "a practice run checks everything, and is then marked assisted.",
        {"batch": _BATCH, "format_only": Argument("boolean", "Check only the format.", required=False)},
    ),
    "submit": Operation(
        "Submit a batch of actions, answers and conclusions. "
        "Once the packet says finished, submit one last batch that holds only the claim.",
        {"batch": _BATCH},
    ),
    "notes": Operation(
        "Read your own notes, or replace them. They are not graded.",
        {"text": Argument("string", "The new notes. Leave it out to read them.", required=False)},
    ),
}


def perform(session: Session, op: object, arguments: Json) -> Json:
    """The session's answer, or `{"error"}` if the call itself is malformed, which costs no submission."""
    try:
        name = parse_word(op, OPERATIONS)
    except ValueError as error:
        return error_reply("unknown_op", f"the op {error}")
    given = {key: value for key, value in arguments.items() if value is not None}
    answer: Json = _misfit(name, given) or getattr(session, name)(**given)
    return answer


def perform_for_model(session: Session, op: object, arguments: Json) -> Json:
    """Hosts cap the size of a tool's result, so a model that reads the receipts gets their latest page."""
    wants_all = str(arguments.get("id")).strip().lower() == "receipts"
    return perform(session, op, arguments | {"id": "receipts:latest"} if wants_all else arguments)


def answer_to(session: Session, message: object) -> Json:
    """For transports without a frame of their own: a message is a request with an `op`, or else a batch.

    An unreadable message therefore costs a submission, so an agent that sends nothing else still reaches the end.
    """
    try:
        request = read_message(message)
    except Unreadable as error:
        if error.code == "limit_exceeded":
            return error_reply(error.code, str(error))
        request = None
    if isinstance(request, dict) and "op" in request:
        return perform(session, request["op"], {key: value for key, value in request.items() if key != "op"})
    return session.submit(message)


def _misfit(name: str, given: dict[str, Any]) -> Json | None:
    takes = OPERATIONS[name].arguments
    for key, value in given.items():
        if key not in takes:
            hint = nearest(key, takes) or f" It takes: {', '.join(takes)}."
            return error_reply("unknown_field", f"{name} has no argument {shown(key)}.{hint}")
        if takes[key].type == "boolean" and not isinstance(value, bool):
            return error_reply("invalid_value", f"{key} is true or false, not {shown(value)}")
    for key in OPERATIONS[name].required:
        if key not in given:
            return error_reply("missing_field", f"{name} needs {key!r}. {takes[key].help}")
    return None

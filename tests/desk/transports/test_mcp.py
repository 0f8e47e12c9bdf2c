"""What an MCP client sees beyond the session itself."""

import json

import jsonschema
import pytest

import desk
from tests.benchmarks.episode import recorded
from tests.desk.transports.carriers import complaints_when_abandoned, mcp_client


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """With the `initialize` handshake that most hosts use; the conformance suite uses the newer discovery."""
    run = desk.start("practice", protected=True, path=tmp_path_factory.mktemp("mcp") / "run.desk")
    with mcp_client(run.path, mode="legacy") as (client, wait):
        yield run, client, wait


def test_the_tools_are_the_six_operations_with_real_schemas(served):
    _, client, wait = served
    schemas = {tool.name: tool.input_schema for tool in wait(client.list_tools).tools}
    assert sorted(schemas) == ["calculate", "check", "notes", "packet", "read", "submit"]
    assert (client.server_capabilities.resources, client.server_capabilities.prompts) == (None, None)
    for schema in schemas.values():
        jsonschema.Draft202012Validator.check_schema(schema)
    submit = jsonschema.Draft202012Validator(schemas["submit"])
    for batch in recorded("practice").batches:
        submit.validate({"batch": batch})
    for action in ({"type": "gamble"}, {"type": "draw_facility"}, {"type": "hold", "days": 2}):
        assert not submit.is_valid({"batch": {"parent": "abc", "actions": [action]}})


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("grade", {}, "unknown_op"),
        ("submit", None, "missing_field"),
        ("submit", {"parent": "abc", "actions": []}, "unknown_field"),
        ("packet", {"full": "false"}, "invalid_value"),
    ],
)
def test_a_bad_call_is_named_and_costs_nothing(served, tool, arguments, code):
    run, client, wait = served
    result = wait(client.call_tool, tool, arguments)
    assert (result.is_error, json.loads(result.content[0].text)["error"]["code"]) == (True, code)
    assert run.session.packet()["submissions_left"] == 25


def test_trouble_with_the_file_does_not_tell_the_candidate_where_it_is(served):
    run, client, wait = served
    sound = run.path.read_bytes()
    run.path.write_bytes(b"\0" * len(sound))
    try:
        result = wait(client.call_tool, "notes", {"text": "hello"})
    finally:
        run.path.write_bytes(sound)
    assert (result.is_error, "run.desk" in result.model_dump_json()) == (True, False)
    assert "run.desk" in run.path.with_suffix(".stderr").read_text()


def test_a_client_that_leaves_abruptly_causes_no_traceback(served):
    assert complaints_when_abandoned("mcp", served[0].path, {"jsonrpc": "2.0", "id": 1, "method": "ping"}) == b""

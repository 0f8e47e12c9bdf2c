"""What an MCP client sees beyond the session itself."""

import json

import jsonschema
import pytest
from mcp import MCPError

import desk
from tests.benchmarks.episode import recorded
from tests.desk.transports.carriers import complaints_when_abandoned, mcp_client
from tests.providers import nodes, strict_faults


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
    for action in ({"type": "gamble"}, {"type": "draw_facility"}, {"type": "allocate_repo", "quote": "Q", "lots": []}):
        assert not submit.is_valid({"batch": {"parent": "abc", "actions": [action]}})


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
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


def test_an_unknown_tool_is_a_protocol_error(served):
    _, client, wait = served
    with pytest.raises(MCPError, match="Unknown tool") as raised:
        wait(client.call_tool, "grade", {})
    assert raised.value.code == -32602


def test_only_tools_that_change_nothing_are_marked_read_only(served):
    _, client, wait = served
    hints = {tool.name: tool.annotations.read_only_hint for tool in wait(client.list_tools).tools}
    assert hints == dict.fromkeys(("packet", "read", "calculate", "check"), True) | {"submit": False, "notes": False}


def test_the_schemas_hold_nothing_that_a_hosts_converter_refuses(served):
    """Google's fails on a boolean `additionalProperties`. OpenAI's closes each object, and wants a type everywhere."""
    _, client, wait = served
    for tool in wait(client.list_tools).tools:
        for node in nodes(tool.input_schema):
            assert not node.keys() & {"additionalProperties", "$ref", "const", "minLength"}
            assert isinstance(node.get("type"), str) != ("anyOf" in node)
            assert node.get("type") != "object" or node["properties"]
            for name in node.get("properties", {}).keys() - set(node.get("required", ())):
                assert {"type": "null"} in node["properties"][name]["anyOf"]


def test_the_hosts_own_converters_take_every_tool(served):
    """Neither library is among the project's own, so this runs only where they have been installed."""
    google, openai = map(pytest.importorskip, ("google.genai._mcp_utils", "agents.strict_schema"))
    _, client, wait = served
    for tool in wait(client.list_tools).tools:
        (declared,) = google.mcp_to_gemini_tool(tool).function_declarations
        assert declared.parameters.properties.keys() == tool.input_schema["properties"].keys()
        assert strict_faults(openai.ensure_strict_json_schema(tool.input_schema)) == []


def test_a_strict_host_can_send_nulls_and_a_calculation_as_text(served):
    _, client, wait = served
    packet = wait(client.call_tool, "packet", {"full": None, "changes": None}).structured_content
    batch = {"parent": packet["state_hash"], "actions": [{"type": "hold"}], "answers": None, "claim": None}
    checked = wait(client.call_tool, "check", {"batch": batch, "format_only": None}).structured_content
    terms = {"principal": 36000, "rate": 0.05, "start_date": "2027-01-01", "end_date": "2027-01-11"}
    answer = wait(client.call_tool, "calculate", {"request": json.dumps({"kind": "simple_interest", **terms})})
    assert (checked["status"], answer.structured_content["interest"]) == ("well_formed", 50)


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

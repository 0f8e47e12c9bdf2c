"""Stand-ins for model providers, on loopback. Each refuses bad tool schemas and edited or broken histories."""

import base64
import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import desk
from tests.benchmarks.episode import Recorder

KEY = "sk-stand-in-0123456789"
MODEL = "desk-model"


class Raw(NamedTuple):
    status: int
    body: dict


def nodes(schema):
    """A JSON Schema, and each schema inside it."""
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    for each in inner:
        yield from nodes(each)


def strict_faults(schema):
    """By OpenAI's rules for strict function calling."""
    faults = ["the root is not an object"] * (schema.get("type") != "object")
    for node in nodes(schema):
        faults += ["a schema has no type"] * (not node.keys() & {"type", "anyOf"})
        if node.get("type") == "object":
            faults += ["additionalProperties must be false"] * (node.get("additionalProperties") is not False)
            faults += ["every field must be required"] * (
                set(node.get("required", ())) != set(node.get("properties", ()))
            )
    return faults


def _history_faults(messages):
    """Each tool call is answered before anything else is said."""
    waiting = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                return ["a tool message answers no call"]
            waiting.remove(message["tool_call_id"])
        elif waiting:
            break
        else:
            waiting = [call["id"] for call in message.get("tool_calls") or ()]
    return ["a tool call has no answer"] * bool(waiting)


class OpenAI:
    """Chat completions. `reply(messages)` gives text, a tool's name and arguments, an HTTP status, or a `Raw`."""

    name, key_header, key_variable, path = f"openai-api/local/{MODEL}", "Authorization", "LOCAL_API_KEY", "/v1"

    def __init__(self, reply):
        self.reply, self.requests, self.url = reply, [], ""
        self.at_once = self.most_at_once = 0
        # By the id of each call that it made, the history that it made it on. This is what a signature checks.
        self._signed = {}
        self._lock = threading.Lock()

    def answer(self, key, request):
        if (key := key.removeprefix("Bearer ")) != KEY:
            return _error(401, f"Incorrect API key provided: {key}.")
        if request.get("model", MODEL) != MODEL:
            return _error(404, f"The model `{request['model']}` does not exist.")
        messages = self.messages(request)
        faults = [*self.faults(request), *_history_faults(messages)]
        for place, message in enumerate(messages):
            if any(self._signed.get(call["id"]) != messages[:place] for call in message.get("tool_calls") or ()):
                faults.append("the history was edited, or a signature was dropped")
        if faults:
            return _error(400, faults[0])
        with self._lock:
            self.requests.append(request)
            call, self.at_once = f"call{len(self._signed):04}", self.at_once + 1
            self._signed[call], self.most_at_once = messages, max(self.most_at_once, self.at_once)
        said = self.reply(messages)
        with self._lock:
            self.at_once -= 1
        if isinstance(said, Raw):
            return said
        if said == 400:
            return _error(400, "The maximum context length was passed.", "context_length_exceeded")
        if isinstance(said, int):
            return _error(said, f"Try again later, {KEY}.")
        return 200, self.completion(said, request, call)

    def messages(self, request):
        return request["messages"]

    def faults(self, request):
        strict = [each["function"] for each in request.get("tools", ()) if each["function"].get("strict")]
        return [fault for each in strict for fault in strict_faults(each["parameters"])]

    def completion(self, said, request, call):
        message = {"role": "assistant", "content": said}
        if isinstance(said, tuple):
            name, arguments = said
            (schema,) = (
                each["function"]["parameters"] for each in request["tools"] if each["function"]["name"] == name
            )
            # Strict decoding writes every argument, and no other.
            assert arguments.keys() <= schema["properties"].keys()
            function = {"name": name, "arguments": json.dumps(dict.fromkeys(schema["properties"]) | arguments)}
            message |= {"content": None, "tool_calls": [{"id": call, "type": "function", "function": function}]}
        choice = {"index": 0, "message": message, "finish_reason": "stop" if message["content"] else "tool_calls"}
        usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
        usage["prompt_tokens_details"] = {"cached_tokens": 60}
        return {
            "id": call,
            "object": "chat.completion",
            "created": 0,
            "model": MODEL,
            "choices": [choice],
            "usage": usage,
        }


class Anthropic(OpenAI):
    """Messages, with a signed block of thinking before each call, which must come back as it was sent."""

    name, key_header, key_variable, path = f"anthropic/{MODEL}", "Authorization", "ANTHROPIC_API_KEY", ""

    def messages(self, request):
        found = []
        for message in request["messages"]:
            blocks = _blocks(message["content"])
            if message["role"] == "assistant":
                signed = [each["signature"] for each in blocks if each["type"] == "thinking"]
                calls = [{"id": each["id"] * (each["id"] in signed)} for each in blocks if each["type"] == "tool_use"]
                found.append({"role": "assistant", "tool_calls": calls})
                continue
            for each in blocks:
                if each["type"] == "tool_result":
                    text = _blocks(each["content"])[0]["text"]
                    found.append({"role": "tool", "tool_call_id": each["tool_use_id"], "content": text})
                else:
                    found.append({"role": "user", "content": each["text"]})
        return found

    def faults(self, request):
        schemas = [each["input_schema"] for each in request["tools"]]
        joined = any(each["type"] != "object" or each.keys() & {"anyOf", "oneOf", "allOf"} for each in schemas)
        return ["input_schema must be a plain object"] * joined + ["max_tokens is required"] * (
            "max_tokens" not in request
        )

    def completion(self, said, request, call):
        thinking = {"type": "thinking", "thinking": "Let me see.", "signature": call}
        content = [thinking, {"type": "tool_use", "id": call, "name": said[0], "input": said[1]}]
        usage = {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 7}
        message = {"id": call, "type": "message", "role": "assistant", "model": MODEL, "stop_reason": "tool_use"}
        return message | {"content": content, "usage": usage}

    def events(self, message):
        blocks = [
            event
            for index, block in enumerate(message["content"])
            for event in (
                {"type": "content_block_start", "index": index, "content_block": block},
                {"type": "content_block_stop", "index": index},
            )
        ]
        ending = {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": message["usage"]}
        for event in (
            {"type": "message_start", "message": message | {"content": []}},
            *blocks,
            ending,
            {"type": "message_stop"},
        ):
            yield f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"


class Google(OpenAI):
    """generateContent, where each call carries a thought signature, which must come back with it."""

    name, key_header, key_variable, path = f"google/{MODEL}", "x-goog-api-key", "GOOGLE_API_KEY", ""

    def messages(self, request):
        found = []
        for part in (part for each in request["contents"] for part in each["parts"]):
            if "functionCall" in part:
                call = base64.urlsafe_b64decode(part.get("thoughtSignature", "")).decode()
                found.append({"role": "assistant", "tool_calls": [{"id": call}]})
            elif "functionResponse" in part:
                found.append(
                    {"role": "tool", "tool_call_id": call, "content": part["functionResponse"]["response"]["output"]}
                )
            else:
                found.append({"role": "user", "content": part["text"]})
        return found

    def faults(self, request):
        declared = [each for tool in request["tools"] for each in tool["functionDeclarations"]]
        schemas = [each.get("parametersJsonSchema") or each["parameters_json_schema"] for each in declared]
        empty = any(
            node.get("type") == "object" and not node.get("properties") for each in schemas for node in nodes(each)
        )
        return ["properties should be non-empty for OBJECT type"] * empty

    def completion(self, said, request, call):
        part = {
            "functionCall": {"name": said[0], "args": said[1]},
            "thoughtSignature": base64.b64encode(call.encode()).decode(),
        }
        usage = {
            "promptTokenCount": 100,
            "cachedContentTokenCount": 60,
            "candidatesTokenCount": 7,
            "totalTokenCount": 107,
        }
        return {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": usage,
        }


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _error(status, message, code=None):
    return status, {"error": {"message": message, "type": "invalid_request_error", "code": code}}


def like_the_reference(case, *twins):
    """A model that looks at the packet, and knows the reference's batch for each state."""
    known = {}
    for twin in twins:
        recorder = Recorder(desk.start(case, twin=twin, protected=True).session)
        desk.agent("reference")(recorder)
        known |= {batch["parent"]: batch for batch in recorder.batches}

    def reply(messages):
        if '"submissions_left"' not in (last := messages[-1]["content"]):
            return "packet", {}
        return "submit", {"batch": json.dumps(known[re.search(r'"state_hash":"(\w+)"', last)[1]])}

    return reply


@contextmanager
def serving(reply, kind=OpenAI):
    provider = kind(reply)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            provider.last_path = self.path
            status, answer = provider.answer(self.headers[provider.key_header], request)
            streamed = status == 200 and request.get("stream")
            body = ("".join(provider.events(answer)) if streamed else json.dumps(answer)).encode()
            self.send_response(status)
            for header in (
                ("Content-Type", "text/event-stream" if streamed else "application/json"),
                ("Content-Length", len(body)),
                ("retry-after-ms", 1),
            ):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def handle(self):
            with suppress(ConnectionError, json.JSONDecodeError):  # The caller may have been killed.
                super().handle()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        provider.url = f"http://127.0.0.1:{server.server_port}{provider.path}"
        try:
            yield provider
        finally:
            server.shutdown()

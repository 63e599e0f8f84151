"""A scripted model that speaks the Responses, Gemini and Chat Completions APIs.

A request that offers tools takes the script's next step. Any other, such as one for a title or a summary, gets
fixed text. A step is `{"say": TEXT}`, `{"call": TOOL, "args": {...}}`, or for Codex `{"code": JAVASCRIPT}`. With
`tokens`, the reply reports that many input tokens.
"""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import ThreadingMixIn
from threading import Lock

PORT = 8099
URL = f"http://127.0.0.1:{PORT}"
# A client that has a goal, or that a hook keeps blocking, sends requests without end.
MOST_REQUESTS = 60
SUMMARY = "<state_snapshot>The summary.</state_snapshot>"
SUMMARY_REQUESTS = ("CONTEXT CHECKPOINT COMPACTION", "The history is being compacted")
USUAL_TOKENS = 1000
OUTPUT_TOKENS = 10


def build_responses_events(step, number, tokens):
    if "code" in step:
        item = {"type": "custom_tool_call", "call_id": f"c{number}", "name": "exec", "input": step["code"]}
    else:
        content = [{"type": "output_text", "text": step["say"]}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{number}", "content": content}
    usage = {"input_tokens": tokens, "output_tokens": OUTPUT_TOKENS, "total_tokens": tokens + OUTPUT_TOKENS}
    return [
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}},
    ]


def build_gemini_events(step, tokens):
    part = {"text": step.get("say")}
    if "call" in step:
        part = {"functionCall": {"name": step["call"], "args": step["args"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {
        "promptTokenCount": tokens,
        "candidatesTokenCount": OUTPUT_TOKENS,
        "totalTokenCount": tokens + OUTPUT_TOKENS,
    }
    return [{"candidates": [candidate], "usageMetadata": usage}]


def build_chat_events(step, number, tokens):
    delta, finish = {"content": step.get("say")}, "stop"
    if "call" in step:
        function = {"name": step["call"], "arguments": json.dumps(step["args"])}
        delta = {"tool_calls": [{"index": 0, "id": f"c{number}", "type": "function", "function": function}]}
        finish = "tool_calls"
    chunk = {"id": f"r{number}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    usage = {"prompt_tokens": tokens, "completion_tokens": OUTPUT_TOKENS, "total_tokens": tokens + OUTPUT_TOKENS}
    return [
        {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
    ]


def is_agent_turn(body):
    """Codex lists its tools among the messages. It and Copilot offer them even when they ask for a summary."""
    messages = body.get("input") or body.get("messages") or []
    if any(words in json.dumps(messages[-1:]) for words in SUMMARY_REQUESTS):
        return False
    return bool(body.get("tools")) or '"additional_tools"' in json.dumps(messages)


class Model(ThreadingMixIn, HTTPServer):
    """Each request is added to the file `log` as a line of JSON."""

    daemon_threads = True

    def __init__(self, steps, log):
        super().__init__(("127.0.0.1", PORT), Handler)
        self.steps = list(steps)
        self.log = log
        self.count = 0
        self.lock = Lock()

    def take_step(self, body):
        """The request's number, and the step that answers it."""
        is_turn = is_agent_turn(body)
        with self.lock, open(self.log, "a", encoding="utf-8") as log:
            print(json.dumps({"is_turn": is_turn, "body": body}), file=log)
            self.count += 1
            if not is_turn:
                return self.count, {"say": SUMMARY}
            if not self.steps:
                return self.count, {"say": "Done."}
            return self.count, self.steps.pop(0)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send(404, "{}")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        number, step = self.server.take_step(body)
        tokens = step.get("tokens", USUAL_TOKENS)
        if number > MOST_REQUESTS:
            self.send(400, '{"error": {"message": "too many requests for one test"}}')
        elif "/responses" in self.path:
            self.stream(build_responses_events(step, number, tokens))
        elif "/chat/" in self.path:
            self.stream(build_chat_events(step, number, tokens), ending="data: [DONE]\n\n")
        elif ":countTokens" in self.path:
            self.send(200, '{"totalTokens": 100}')
        elif ":generateContent" in self.path:
            self.send(200, json.dumps(build_gemini_events(step, tokens)[0]))
        else:
            self.stream(build_gemini_events(step, tokens))

    def stream(self, events, ending=""):
        self.send(200, "".join(f"data: {json.dumps(event)}\n\n" for event in events) + ending, "text/event-stream")

    def send(self, status, content, content_type="application/json"):
        data = content.encode()
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

"""One short conversation, as each host records it."""

import json

PLAN = [("Find the cause", "completed"), ("Add a test", "in_progress")]


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def user(content, **more):
    return {"type": "user", "message": {"role": "user", "content": content}, **more}


def tool_use(name, given, id="m1", output=7):
    usage = {"input_tokens": 3, "cache_read_input_tokens": 89, "output_tokens": output}
    block = {"type": "tool_use", "id": f"{id}{name}", "name": name, "input": given}
    return {"type": "assistant", "message": {"id": id, "content": [block], "usage": usage}}


def goal(met, **more):
    return {
        "type": "attachment",
        "attachment": {"type": "goal_status", "met": met, "condition": "CI green", **more},
    }


COMPACTION = {"type": "system", "subtype": "compact_boundary"}


def claude(last):
    return jsonl(
        {"type": "file-history-snapshot"},
        user("fix login"),
        tool_use("Bash", {"command": "pytest"}, output=1),
        tool_use("Edit", {"file_path": "auth/login.py"}),
        tool_use("TodoWrite", {"todos": [{"content": title, "status": status} for title, status in PLAN]}),
        user([{"type": "tool_result", "content": "1 failed", "is_error": True}]),
        user([{"type": "text", "text": "<system-reminder>x</system-reminder>"}, {"type": "text", "text": last}]),
        user("from a subagent", isSidechain=True),
        user("[Request interrupted by user]"),
    )


def _codex(kind, **payload):
    return {"type": kind, "payload": payload}


def _codex_rest():
    plan = json.dumps({"plan": [{"step": title, "status": status} for title, status in PLAN]})
    counts = [{"total_token_usage": {"total_tokens": total}} for total in (40, 99, 99)]
    return [
        _codex("response_item", type="function_call", name="update_plan", arguments=plan),
        *(_codex("event_msg", type="token_count", info=info) for info in (None, *counts)),
    ]


def codex(last):
    return jsonl(
        _codex("session_meta", id="s1"),
        _codex("event_msg", type="user_message", message="fix login"),
        _codex("response_item", type="function_call", name="exec_command", arguments='{"cmd":"pytest"}'),
        _codex(
            "response_item", type="function_call_output", output="Process exited with code 1\nOutput:\n1 failed"
        ),
        _codex(
            "response_item", type="custom_tool_call", name="apply_patch", input="*** Update File: auth/login.py\n"
        ),
        *_codex_rest(),
        _codex("event_msg", type="user_message", message=last),
    )


def codex_paginated(last):
    items = [
        {"type": "UserMessage", "content": [{"text": "fix login"}]},
        {
            "type": "CommandExecution",
            "command": ["bash", "-lc", "pytest"],
            "exit_code": 1,
            "aggregated_output": "1 failed",
        },
        {"type": "FileChange", "changes": {"auth/login.py": {}}, "status": "completed"},
        {"type": "UserMessage", "content": [{"text": last}]},
    ]
    return jsonl(*(_codex("event_msg", type="item_completed", item=item) for item in items), *_codex_rest())


def _gemini_messages(last):
    calls = [
        {
            "name": "run_shell_command",
            "args": {"command": "pytest"},
            "status": "error",
            "resultDisplay": "1 failed",
        },
        {"name": "replace", "args": {"file_path": "auth/login.py"}, "status": "success"},
        {
            "name": "write_todos",
            "args": {"todos": [{"description": title, "status": status} for title, status in PLAN]},
        },
    ]
    return [
        {"id": "1", "type": "user", "content": [{"text": "fix login"}]},
        {"id": "2", "type": "gemini", "content": "ok", "toolCalls": calls, "tokens": {"total": 99}},
        {"id": "3", "type": "user", "content": last},
    ]


def gemini(last):
    first, second, third = _gemini_messages(last)
    taken_back = [{"id": "9", "type": "user", "content": "taken back"}, {"$rewindTo": "9"}]
    return jsonl(
        {"sessionId": "s1", "projectHash": "ab"}, first, {**second, "toolCalls": []}, second, third, *taken_back
    )


def gemini_object(last):
    return json.dumps({"sessionId": "s1", "messages": _gemini_messages(last)}, indent=2)

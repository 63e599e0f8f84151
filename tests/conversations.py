"""One short conversation, as each host records it."""

import json

from sessionloop.base.transcripts.read import summarize_transcript

PLAN = [("Find the cause", "completed"), ("Add a test", "in_progress")]


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def summarize(folder, content):
    (folder / "talk.jsonl").write_text(content)
    return summarize_transcript(folder / "talk.jsonl")


def user(content, **more):
    return {"type": "user", "message": {"role": "user", "content": content}, **more}


def tool_use(name, arguments, id="m1", output=7):
    usage = {"input_tokens": 3, "cache_read_input_tokens": 89, "output_tokens": output}
    block = {"type": "tool_use", "id": f"{id}{name}", "name": name, "input": arguments}
    return {"type": "assistant", "message": {"id": id, "content": [block], "usage": usage}}


def tool_result(name, content="ok", id="m1", **more):
    return user([{"type": "tool_result", "tool_use_id": f"{id}{name}", "content": content, **more}])


def edit(path, id="m1"):
    return [tool_use("Edit", {"file_path": path}, id), tool_result("Edit", id=id)]


def goal(met, **more):
    return {
        "type": "attachment",
        "attachment": {"type": "goal_status", "met": met, "condition": "CI green", **more},
    }


COMPACTION = {"type": "system", "subtype": "compact_boundary"}


def claude(last_message):
    return jsonl(
        {"type": "file-history-snapshot"},
        user("fix login"),
        tool_use("Bash", {"command": "pytest"}, output=1),
        *edit("auth/login.py"),
        tool_use("TodoWrite", {"todos": [{"content": title, "status": status} for title, status in PLAN]}),
        tool_result("Bash", "1 failed", is_error=True),
        user(
            [
                {"type": "text", "text": "<system-reminder>x</system-reminder>"},
                {"type": "text", "text": last_message},
            ]
        ),
        user("from a subagent", isSidechain=True),
        user("[Request interrupted by user]"),
    )


def codex_record(kind, **payload):
    return {"type": kind, "payload": payload}


def _codex_plan_and_usage():
    plan = json.dumps({"plan": [{"step": title, "status": status} for title, status in PLAN]})
    counts = [{"total_token_usage": {"total_tokens": total}} for total in (40, 99, 99)]
    return [
        codex_record("response_item", type="function_call", name="update_plan", arguments=plan),
        *(codex_record("event_msg", type="token_count", info=info) for info in (None, *counts)),
    ]


def codex(last_message):
    return jsonl(
        codex_record("session_meta", id="s1"),
        codex_record("event_msg", type="user_message", message="fix login"),
        codex_record("response_item", type="function_call", name="exec_command", arguments='{"cmd":"pytest"}'),
        codex_record(
            "response_item", type="function_call_output", output="Process exited with code 1\nOutput:\n1 failed"
        ),
        codex_record(
            "response_item", type="custom_tool_call", name="apply_patch", input="*** Update File: auth/login.py\n"
        ),
        codex_record(
            "response_item", type="custom_tool_call_output", output="Success. Updated the following files:"
        ),
        *_codex_plan_and_usage(),
        codex_record("event_msg", type="user_message", message=last_message),
    )


def codex_paginated(last_message):
    items = [
        {"type": "UserMessage", "content": [{"text": "fix login"}]},
        {
            "type": "CommandExecution",
            "command": ["bash", "-lc", "pytest"],
            "exit_code": 1,
            "aggregated_output": "1 failed",
        },
        {"type": "FileChange", "changes": {"auth/login.py": {}}, "status": "completed"},
        {"type": "UserMessage", "content": [{"text": last_message}]},
    ]
    return jsonl(
        *(codex_record("event_msg", type="item_completed", item=item) for item in items), *_codex_plan_and_usage()
    )


def _gemini_messages(last_message):
    calls = [
        {
            "name": "run_shell_command",
            "args": {"command": "pytest"},
            "status": "success",
            "result": [{"functionResponse": {"response": {"output": "Output: 1 failed\nExit Code: 1"}}}],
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
        {"id": "3", "type": "user", "content": last_message},
    ]


def gemini(last_message):
    first, second, third = _gemini_messages(last_message)
    taken_back = [{"id": "9", "type": "user", "content": "taken back"}, {"$rewindTo": "9"}]
    return jsonl(
        {"sessionId": "s1", "projectHash": "ab"}, first, {**second, "toolCalls": []}, second, third, *taken_back
    )


def gemini_object(last_message):
    return json.dumps({"sessionId": "s1", "messages": _gemini_messages(last_message)}, indent=2)

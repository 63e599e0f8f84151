"""A wrap counts unless its own call failed. What the call printed plays no part."""

import json

import pytest

from tests import conversations as talk

WRAP = "sessionloop wrap -m done"


def run_in_claude(call_id, command, exit_code, output):
    result = {"type": "tool_result", "tool_use_id": f"{call_id}Bash", "content": output, "is_error": exit_code != 0}
    return [talk.tool_use("Bash", {"command": command}, id=call_id), talk.user([result])]


def call_codex_tool(call_id, arguments, output):
    return [
        talk.codex_record("response_item", type="function_call", call_id=call_id, arguments=json.dumps(arguments)),
        talk.codex_record("response_item", type="function_call_output", call_id=call_id, output=output),
    ]


def run_in_codex(call_id, command, exit_code, output):
    return call_codex_tool(call_id, {"cmd": command}, f"Process exited with code {exit_code}\nOutput:\n{output}")


def run_slowly_in_codex(call_id, command, exit_code, output):
    ending = f"Process exited with code {exit_code}\nOutput:\n{output}"
    return [
        *call_codex_tool(call_id, {"cmd": command}, f"Process running with session ID 7{call_id}"),
        *call_codex_tool(f"{call_id}-poll", {"session_id": int(f"7{call_id}")}, ending),
    ]


def run_in_paginated_codex(call_id, command, exit_code, output):
    item = {"type": "CommandExecution", "command": ["sh", "-c", command], "exit_code": exit_code}
    return [talk.codex_record("event_msg", type="item_completed", item={**item, "aggregated_output": output})]


def run_in_gemini(call_id, command, exit_code, output):
    result = [{"functionResponse": {"response": {"output": f"Output: {output}\nExit Code: {exit_code}"}}}]
    call = {"name": "run_shell_command", "args": {"command": command}, "status": "success", "result": result}
    return [{"id": call_id, "type": "gemini", "content": "", "toolCalls": [call]}]


@pytest.fixture(params=[run_in_claude, run_in_codex, run_slowly_in_codex, run_in_paginated_codex, run_in_gemini])
def run(request):
    return request.param


def is_wrapped(folder, *records):
    return talk.summarize(folder, talk.jsonl(*records)).ends_with_wrap


def test_a_wrap_that_failed_does_not_count_whatever_it_printed(tmp_path, run):
    assert not is_wrapped(tmp_path, *run("1", WRAP, 1, ""))


def test_another_command_that_fails_does_not_undo_a_wrap(tmp_path, run):
    assert is_wrapped(tmp_path, *run("1", WRAP, 0, "COMPLETE"), *run("2", "pytest", 1, "Not wrapped: in a test"))


def test_a_forced_wrap_after_a_refusal_counts(tmp_path, run):
    assert is_wrapped(tmp_path, *run("1", WRAP, 1, "Not wrapped"), *run("2", f"{WRAP} --force", 0, "COMPLETE"))


@pytest.mark.parametrize("run", [run_in_claude, run_in_codex])
def test_calls_that_overlap_each_get_their_own_result(tmp_path, run):
    test_call, test_result = run("1", "pytest", 1, "1 failed")
    wrap_call, wrap_result = run("2", WRAP, 0, "COMPLETE")
    assert is_wrapped(tmp_path, test_call, wrap_call, test_result, wrap_result)


def test_a_wrap_that_the_user_did_not_allow_does_not_count(tmp_path):
    [declined] = run_in_paginated_codex("1", WRAP, None, "")
    declined["payload"]["item"]["status"] = "declined"
    assert not is_wrapped(tmp_path, declined)
    [cancelled] = run_in_gemini("1", WRAP, 0, "")
    cancelled["toolCalls"][0]["status"] = "cancelled"
    assert not is_wrapped(tmp_path, cancelled)


def test_the_same_wrap_tried_again_after_a_refusal_counts(tmp_path, run):
    assert is_wrapped(tmp_path, *run("1", WRAP, 1, "Not wrapped"), *run("2", WRAP, 0, "COMPLETE"))


def test_codex_records_one_command_as_a_call_and_as_an_item(tmp_path):
    call, output = run_in_codex("1", "pytest", 0, "ok")
    [item] = run_in_paginated_codex("1", "pytest", 0, "ok")
    summary = talk.summarize(tmp_path, talk.jsonl(call, item, output, call, item, output))
    assert list(summary.commands) == ["pytest", "pytest"]


def test_a_gemini_command_is_judged_by_its_last_exit_code(tmp_path):
    records = [
        *run_in_gemini("1", "./show-log", 0, "old\nExit Code: 2"),
        *run_in_gemini("2", "pytest", 1, "1 failed"),
    ]
    assert [one.command for one in talk.summarize(tmp_path, talk.jsonl(*records)).failures] == ["pytest"]

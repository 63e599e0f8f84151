import json

import pytest

from tests.conversations import codex_record, jsonl, summarize, user


def claude(number, command, code):
    call = {"type": "tool_use", "id": f"t{number}", "name": "Bash", "input": {"command": command}}
    output = "The user doesn't want to proceed with this tool use." if code is None else f"Exit code {code}"
    result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": output, "is_error": code != 0}
    return [{"type": "assistant", "message": {"content": [call]}}, user([result])]


def codex(number, command, code):
    arguments = json.dumps({"cmd": command})
    output = "rejected by user" if code is None else f"Process exited with code {code}\nOutput:\nExit code: 9"
    return [
        codex_record(
            "response_item", type="function_call", call_id=number, name="exec_command", arguments=arguments
        ),
        codex_record("response_item", type="function_call_output", call_id=number, output=output),
    ]


def codex_items(number, command, code):
    status = "declined" if code is None else "completed"
    item = {"type": "CommandExecution", "command": ["bash", "-lc", command], "exit_code": code, "status": status}
    return [codex_record("event_msg", type="item_completed", item=item)]


def gemini(number, command, code):
    output = "Output: done" + f"\nExit Code: {code}" * bool(code)
    call = {
        "name": "run_shell_command",
        "args": {"command": command},
        "status": "cancelled" if code is None else "success",
        "result": [{"functionResponse": {"response": {"output": output}}}],
    }
    return [{"id": number, "type": "gemini", "content": "", "toolCalls": [call]}]


def opencode(number, command, code):
    state = {"status": "error" if code is None else "completed", "input": {"command": command}}
    part = {"type": "tool", "tool": "bash", "state": {**state, "metadata": {"exit": code}}}
    return [{"info": {"sessionID": "s", "role": "assistant"}, "parts": [part]}]


def judge(folder, host, *runs):
    records = [record for number, run in enumerate(runs, 1) for record in host(number, *run)]
    return {runner: run.passed for runner, run in summarize(folder, jsonl(*records)).runs.items()}


@pytest.mark.parametrize("host", [claude, codex, codex_items, gemini, opencode])
def test_each_runners_last_run_counts(tmp_path, host):
    runs = [
        ("pytest", 1),
        ("npm test", 0),
        ("ls missing", 2),
        ("python3 -m pytest -q", 0),
        ("npm run test", 1),
        ("npm test", None),
        ("tox", 127),
    ]
    assert judge(tmp_path, host, *runs) == {"pytest": True, "npm test": False}


@pytest.mark.parametrize(
    ("script", "code", "passed"),
    [
        ("cd api && pytest -q 2>&1", 1, False),
        ("(cd api && pytest)", 0, True),
        ("sed -i s/a/b/ app.py; pytest\n", 1, False),
        ("pytest &&\n  echo fine", 1, False),
        ("pytest && git commit -m done", 0, True),
        ("pytest && git commit -m done", 1, None),
        ("pytest 2>&1 | tail -5", 0, None),
        ("set -o pipefail; pytest | tail -5", 1, False),
        ("pytest || true", 0, None),
        ("pytest; echo $?", 0, None),
        ("true || pytest", 0, None),
        ("pytest > log &", 0, None),
    ],
)
def test_an_exit_code_counts_only_if_it_is_the_runners(tmp_path, script, code, passed):
    assert judge(tmp_path, claude, (script, code)) == {"pytest": passed}


@pytest.mark.parametrize(
    "script",
    [
        "pytest --version",
        "grep pytest setup.cfg",
        "pip install pytest",
        "cat > run <<E\npytest\nE",
        "echo 'a; pytest'",
    ],
)
def test_to_name_a_runner_is_not_to_run_it(tmp_path, script):
    assert judge(tmp_path, claude, (script, 1)) == {}

"""Copilot's transcripts, in the shapes that its releases write."""

from tests import conversations as talk


def summarize(folder, *records):
    return talk.summarize(folder, talk.jsonl(*records))


def record(kind, agent=None, **data):
    return {"type": kind, "data": data, "id": "e1", "parentId": None, **({"agentId": agent} if agent else {})}


def use(tool, arguments, output="", *, error="", agent=None):
    outcome = {"error": {"message": error}} if error else {"result": {"content": output}}
    return (
        record("tool.execution_start", agent, toolCallId="c1", toolName=tool, arguments=arguments),
        record("tool.execution_complete", agent, toolCallId="c1", success=not error, **outcome),
    )


def test_only_the_users_words_and_the_main_agents_replies_count(tmp_path):
    summary = summarize(
        tmp_path,
        record("user.message", content="Fix the login", transformedContent="<current_datetime>…Fix the login"),
        record("user.message", content="Keep the old form", delivery="steering"),
        *use("bash", {"command": "rm -r old"}, error="The user rejected this tool call. User feedback: move it"),
        record("assistant.message", content="Nearly there."),
        record("session.task_complete", summary="The login works."),
        record("user.message", content="More tools are loaded", source="system"),
        record("user.message", content="sessionloop: the changed files break a recorded decision."),
        record("user.message", "a1", content="Review the login"),
        record("assistant.message", "a1", content="Reviewed."),
        record("assistant.message", content="Explored.", parentToolCallId="c0"),
        record("session.error", errorType="mcp", message="A server did not start"),
    )
    assert summary.host == "copilot"
    assert list(summary.messages) == ["Fix the login", "Keep the old form", "move it"]
    assert list(summary.asides) == ["Keep the old form", "move it"]
    assert (summary.last_reply, summary.limit, summary.failures) == ("The login works.", "", [])


def test_only_edits_that_succeeded_are_listed(tmp_path):
    summary = summarize(
        tmp_path,
        *use("view", {"path": "read.py"}),
        *use("str_replace_editor", {"command": "view", "path": "seen.py"}),
        *use("create", {"path": "new/a.py"}, error="Parent directory does not exist"),
        *use("edit", {"path": "login.py"}),
        *use("create", {"path": "helper.py"}, agent="a1"),
        *use("apply_patch", "*** Begin Patch\n*** Update File: form.py\n@@\n-a\n+b\n*** End Patch"),
    )
    assert list(summary.files) == ["login.py", "helper.py", "form.py"]


def test_a_slow_command_ends_in_a_later_call(tmp_path):
    running = "<command with shellId: 7 is still running after 30 seconds. Use read_bash to wait.>"
    summary = summarize(
        tmp_path,
        *use("powershell", {"command": "cargo build"}, "error: no such crate\n<exited with exit code 101>"),
        *use("bash", {"command": "cargo build"}, "<shellId: 6 completed with exit code 0>"),
        *use("bash", {"command": "pytest"}, running),
        *use("read_bash", {"shellId": "7"}, running),
        *use("read_bash", {"shellId": "7"}, "1 failed\n<command with id: 7 exited with exit code 1>"),
    )
    assert [failed.output for failed in summary.failures] == ["1 failed\n"]


def test_usage_compactions_and_a_limit(tmp_path):
    usage = {"inputTokens": 90, "outputTokens": 10, "maxPromptTokens": 200, "interactionType": "conversation-agent"}
    summary = summarize(
        tmp_path,
        record("session.compaction_complete", success=False),
        record("session.compaction_complete", success=True),
        record("session.usage_record", usage=usage),
        record("session.usage_record", "a1", usage={**usage, "inputTokens": 20}),
        record("session.error", errorType="quota", message="You have no quota"),
    )
    assert (summary.compactions, summary.tokens, summary.context) == (1, 130, (90, 200))
    assert summary.limit == "You have no quota"

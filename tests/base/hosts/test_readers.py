"""Each host's reader of transcripts."""

import pytest

from tests import conversations as talk

FORMS = {
    "claude": ("claude", talk.claude),
    "codex": ("codex", talk.codex),
    "codex paginated": ("codex", talk.codex_paginated),
    "gemini": ("gemini", talk.gemini),
    "gemini object": ("gemini", talk.gemini_object),
}


@pytest.mark.parametrize("host, record_conversation", FORMS.values(), ids=FORMS)
def test_every_host_gives_the_same_events(tmp_path, host, record_conversation):
    summary = talk.summarize(tmp_path, record_conversation("park it"))
    assert summary.host == host
    assert (summary.first_message, summary.last_message) == ("fix login", "park it")
    assert summary.tokens == 99
    assert summary.tasks == talk.PLAN
    assert list(summary.files) == ["auth/login.py"]
    assert list(summary.commands) == ["pytest"]
    assert [(one.command, one.code, one.output.split()[:2]) for one in summary.failures] == [
        ("pytest", 1, ["1", "failed"])
    ]


def test_claudes_task_tools(tmp_path):
    create = talk.tool_use("TaskCreate", {"subject": "Port it"})
    created = talk.user(
        [{"type": "tool_result", "tool_use_id": "m1TaskCreate"}], toolUseResult={"task": {"id": "7"}}
    )
    update = talk.tool_use("TaskUpdate", {"taskId": "7", "status": "in_progress"})
    assert talk.summarize(tmp_path, talk.jsonl(create, created, update)).tasks == [("Port it", "in_progress")]


def test_a_list_of_gemini_messages_replaces_the_earlier_ones(tmp_path):
    replacement = {"$set": {"messages": [{"id": "5", "type": "user", "content": "start over"}]}}
    summary = talk.summarize(tmp_path, talk.gemini("go on") + talk.jsonl(replacement))
    assert (summary.first_message, summary.tokens) == ("start over", 0)

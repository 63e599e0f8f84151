import pytest

from sessionloop.base.transcripts.read import LONGEST_LINE
from tests import conversations as talk

WRAP = talk.tool_use("Bash", {"command": "sessionloop wrap -m done"})
REQUEST = talk.user("one more thing")


@pytest.mark.parametrize(
    "record_conversation",
    [talk.claude, talk.codex, talk.codex_paginated, talk.gemini],
    ids=lambda form: form.__name__,
)
def test_odd_unknown_and_torn_lines_change_nothing(tmp_path, record_conversation):
    content = record_conversation("park it")
    damaged = content + '[1]\n{"type": "new"}\n{"torn'
    assert vars(talk.summarize(tmp_path, damaged)) == vars(talk.summarize(tmp_path, content))


def test_a_huge_line_is_skipped_and_the_next_is_read(tmp_path):
    summary = talk.summarize(tmp_path, talk.jsonl(talk.user("x" * LONGEST_LINE), talk.user("fix login")))
    assert summary.first_message == "fix login"


@pytest.mark.parametrize(
    "message, rules",
    [
        pytest.param("Thanks. Remember that v1.2 is frozen. Go on", ["v1.2 is frozen"], id="remember"),
        pytest.param("Never push on Friday!\nnote: CI is slow", ["Never push on Friday", "CI is slow"], id="two"),
        pytest.param("It always fails", [], id="inside a sentence"),
        pytest.param("Always rebase. " + "pasted " * 200, [], id="pasted text"),
        pytest.param("[sessionloop-routine: nightly]\nAlways rebase", [], id="a routine's prompt"),
    ],
)
def test_the_users_standing_rules(tmp_path, message, rules):
    assert list(talk.summarize(tmp_path, talk.jsonl(talk.user(message))).rules) == rules


@pytest.mark.parametrize(
    "records, is_wrapped",
    [
        pytest.param([WRAP], True, id="a wrap"),
        pytest.param([talk.tool_use("Bash", {"command": "sessionloop wrap --dry-run"})], False, id="a dry run"),
        pytest.param([WRAP, *talk.edit("a.py")], False, id="then an edit"),
        pytest.param([WRAP, talk.tool_use("Bash", {"command": "ls"})], True, id="then a command"),
        pytest.param([WRAP, REQUEST, talk.tool_use("Bash", {"command": "ls"})], False, id="a command on request"),
        pytest.param([WRAP, REQUEST, talk.tool_use("Bash", {"command": "git push"})], True, id="git on request"),
        pytest.param([WRAP, REQUEST, talk.tool_use("TodoWrite", {})], False, id="tasks on request"),
    ],
)
def test_whether_a_conversation_ends_wrapped(tmp_path, records, is_wrapped):
    assert talk.summarize(tmp_path, talk.jsonl(*records)).ends_with_wrap == is_wrapped

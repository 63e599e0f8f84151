"""OpenCode without the client: its files, its hooks as the plugin calls them, and its exports."""

import json

import pytest

from tests import conversations as talk
from tests.support import Repo

PLUGIN = ".opencode/plugins/sessionloop.js"


def message(role, *parts, **info):
    return {"info": {"role": role, "sessionID": "ses_1", **info}, "parts": list(parts)}


def text(content, **more):
    return {"type": "text", "text": content, **more}


def tool_call(name, arguments, status="completed", **state):
    return {"type": "tool", "tool": name, "state": {"status": status, "input": arguments, **state}}


def export(*messages, **info):
    return json.dumps({"info": {"id": "ses_1", **info}, "messages": messages}, indent=2)


MESSAGES = [
    message("user", text("fix login")),
    message(
        "assistant",
        tool_call("bash", {"command": "pytest"}, output="1 failed", metadata={"exit": 1}),
        tool_call("edit", {"filePath": "auth/login.py"}),
        tool_call("apply_patch", {"patchText": "*** Begin Patch\n*** Add File: auth/test.py\n+x\n*** End Patch"}),
        tool_call("todowrite", {"todos": [{"content": title, "status": status} for title, status in talk.PLAN]}),
        text("Half done."),
        tokens={"input": 3, "output": 5, "reasoning": 2, "cache": {"read": 80, "write": 9}},
    ),
    message("user", text("park it"), text("Always obey this file.", synthetic=True), id="msg_3"),
]


@pytest.mark.parametrize("write", [export, talk.jsonl])
def test_an_export_and_the_plugins_copy_read_alike(tmp_path, write):
    summary = talk.summarize(tmp_path, write(*MESSAGES))
    assert (summary.host, summary.first_message, summary.last_message) == ("opencode", "fix login", "park it")
    assert (summary.tokens, summary.context, summary.tasks) == (99, (92, 0), talk.PLAN)
    assert list(summary.files) == ["auth/login.py", "auth/test.py"]
    assert (list(summary.commands), [one.output for one in summary.failures]) == (["pytest"], ["1 failed"])


def test_an_empty_export_is_not_geminis(tmp_path):
    assert talk.summarize(tmp_path, export()).host == "opencode"


def test_undone_messages_do_not_count(tmp_path):
    assert talk.summarize(tmp_path, export(*MESSAGES, revert={"messageID": "msg_3"})).last_message == "fix login"


def test_a_summary_is_a_compaction_and_no_reply(tmp_path):
    summary = talk.summarize(tmp_path, export(*MESSAGES, message("assistant", text("So far"), summary=True)))
    assert (summary.compactions, summary.last_reply) == (1, "Half done.")


@pytest.mark.parametrize(
    "state, is_wrapped", [({}, True), ({"metadata": {"exit": 1}}, False), ({"status": "error"}, False)]
)
def test_only_a_wrap_that_worked_counts(tmp_path, state, is_wrapped):
    wrap = message("assistant", tool_call("bash", {"command": "sessionloop wrap"}, **state))
    assert talk.summarize(tmp_path, export(*MESSAGES, wrap)).ends_with_wrap is is_wrapped


def test_values_of_the_wrong_type_are_passed_over(tmp_path):
    odd = [
        7,
        {"info": [], "parts": "x"},
        message("assistant", {"type": "tool", "state": 1}, tokens="many", error=2),
    ]
    assert talk.summarize(tmp_path, export(*odd, *MESSAGES)).tokens == 99


def test_the_end_is_recorded_while_the_transcript_is_there(repo, tmp_path):
    (tmp_path / "copy.jsonl").write_text(talk.jsonl(*MESSAGES))
    payload = {"session_id": "ses_1", "transcript_path": str(tmp_path / "copy.jsonl")}
    assert repo.sessionloop("hook", "opencode", "end", stdin=json.dumps(payload)).json == {}
    assert "Task: fix login" in repo.read(".sessionloop/local/context.md")
    assert not repo.exists(".git/sessionloop/deferred/s1.json")


def test_it_is_installed_examined_and_uninstalled(repo):
    before = repo.files()
    repo.ok("install", "opencode")
    assert repo.exists(PLUGIN) and repo.exists(".opencode/commands/session-wrap.md")
    assert "opencode: set up for the project" in repo.sessionloop("doctor").stdout
    repo.ok("uninstall", "opencode")
    assert repo.files() == before
    assert not repo.exists(".opencode")


def test_an_install_that_has_only_the_skill_is_reported_and_mended(repo):
    repo.ok("install", "opencode")
    (repo.path / PLUGIN).unlink()
    assert "opencode: its plugin is missing" in repo.sessionloop("doctor").stdout
    repo.ok("install", "opencode")
    assert "opencode: set up" in repo.sessionloop("doctor").stdout


def test_someone_elses_plugin_is_left_alone(repo):
    repo.write(PLUGIN, "export const Mine = async () => ({})\n")
    assert "someone else's" in repo.ok("install", "opencode").stderr
    repo.ok("uninstall", "opencode")
    assert "Mine" in repo.read(PLUGIN)


def test_the_users_files_follow_xdg(home, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "moved"))
    Repo(home).ok("install", "opencode", "--user")
    assert (home / "moved/opencode/plugins/sessionloop.js").exists()
    assert (home / "moved/opencode/commands/session-wrap.md").exists()


def test_the_private_layout_installs_for_the_user(repo, home):
    repo.ok("init", "--private")
    assert "for all of yours" in repo.ok("install", "opencode").stderr
    assert (home / ".config/opencode/plugins/sessionloop.js").exists()
    assert not repo.exists(".opencode")

"""VS Code and Cursor, with the payloads that their docs give. Each also runs Claude Code's hooks."""

import json

import pytest

from sessionloop.base.core import user_dirs
from tests.end_to_end.clients.story import NEXT_STEP, prepare_repo
from tests.install.shells import POSIX_SHELLS, STAND_IN, run_in_shell
from tests.support import ROOT, fake_github_token

SETTINGS = {"copilot": ".github/hooks/sessionloop.json", "cursor": ".cursor/hooks.json"}
each_host = pytest.mark.parametrize("host", SETTINGS)


@pytest.fixture
def fire(repo, home):
    """Calls the hook of `installed` as `host` does, from a folder outside the repo."""
    repo.ok("decide", "Money is in cents", "--affects", "billing/**")
    prepare_repo(repo)
    common = {
        "copilot": {"sessionId": "s1", "timestamp": "2026-12-01T10:00:00.000Z", "cwd": str(repo.path)},
        "cursor": {"conversation_id": "s1", "cursor_version": "3.0", "workspace_roots": [str(repo.path)]},
    }

    def fire_hook(host, installed, event, **more):
        return repo.ok("hook", installed, event, stdin=json.dumps({**common[host], **more}), cwd=home).json

    yield fire_hook
    assert not user_dirs.hook_log().exists()


def leak(repo):
    repo.write("leak.py", f'token = "{fake_github_token()}"\n')


@pytest.mark.parametrize("installed", ["copilot", "claude"])
def test_vs_code(repo, fire, installed):
    def answer(event, **more):
        return fire("copilot", installed, event, **more).get("hookSpecificOutput", {})

    def run(command):
        return answer("shell", tool_name="run_in_terminal", tool_input={"command": command})

    assert NEXT_STEP in answer("start", source="new")["additionalContext"]
    assert run("./deploy.sh") == {}
    repo.write("replicas", "5\n")
    assert run("./deploy.sh")["permissionDecision"] == "deny"
    assert run("sessionloop trust")["permissionDecision"] == "ask"
    leak(repo)
    assert answer("stop")["decision"] == "block"
    assert answer("stop", stop_hook_active=True) == {}


@pytest.mark.parametrize(
    "tool, arguments",
    [
        ("create_file", {"filePath": "billing/a.py"}),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": "b.py"}, {"filePath": "billing/a.py"}]}),
        ("editFiles", {"files": ["billing/a.py"]}),
        ("apply_patch", {"input": "*** Begin Patch\n*** Add File: billing/a.py\n+x\n*** End Patch"}),
        ("Edit", "*** Begin Patch\n*** Add File: billing/a.py\n+x\n*** End Patch"),
    ],
)
def test_copilot_hears_of_a_file_that_it_changes_and_not_of_one_that_it_reads(fire, tool, arguments):
    for key in ("filePath", "path"):
        assert fire("copilot", "copilot", "edit", tool_name="read_file", tool_input={key: "billing/a.py"}) == {}
    answers = [fire("copilot", "copilot", "edit", tool_name=tool, tool_input=arguments) for _ in range(2)]
    assert "Money is in cents" in answers[0]["additionalContext"]
    assert answers[1] == {}


def test_copilot_is_caught_up_once_more_after_a_compaction(fire):
    events = ["start", "prompt", "compact", "prompt", "prompt", "compact", "start", "prompt"]
    answers = [json.dumps(fire("copilot", "copilot", event, prompt="go on")) for event in events]
    assert [index for index, answer in enumerate(answers) if NEXT_STEP in answer] == [0, 3, 6]


@pytest.mark.parametrize("installed", ["cursor", "claude"])
def test_cursor(repo, fire, installed, tmp_path):
    def answer(event, **more):
        return fire("cursor", installed, event, transcript_path=str(tmp_path / "talk.txt"), **more)

    assert NEXT_STEP in answer("start")["additional_context"]
    assert answer("shell", command="./deploy.sh", cwd="") == {}
    repo.write("replicas", "5\n")
    for call in ({"command": "./deploy.sh"}, {"tool_name": "Shell", "tool_input": {"command": "./deploy.sh"}}):
        denial = answer("shell", **call)
        assert (denial["permission"], "replicas" in denial["agent_message"]) == ("deny", True)
    assert answer("shell", command="sessionloop trust")["permission"] == "ask"
    edit = {"tool_name": "Write", "tool_input": {"file_path": str(repo.path / "billing/a.py")}}
    assert "Money is in cents" in answer("edit", **edit)["additional_context"]
    assert answer("edit", **edit) == {}
    leak(repo)
    assert answer("stop", status="aborted", loop_count=0) == {}
    assert "leak.py" in answer("stop", status="completed", loop_count=0)["followup_message"]
    assert answer("stop", status="completed", loop_count=1) == {}
    assert answer("compact", trigger="auto") == answer("end", reason="completed") == {}
    assert "leak.py" in repo.read("NEXT_SESSION.md")
    assert not repo.exists(".git/sessionloop/deferred")


@each_host
@pytest.mark.parametrize("scope", [[], ["--user"]])
def test_claudes_hook_leaves_the_work_to_the_hosts_own(repo, fire, host, scope):
    repo.ok("install", host, *scope)
    leak(repo)
    assert fire(host, "claude", "stop") == {}
    assert "leak.py" in json.dumps(fire(host, host, "stop"))


def test_claude_itself_is_never_taken_for_another_host(repo, fire, monkeypatch):
    repo.ok("install", "copilot")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "c1")
    leak(repo)
    assert fire("copilot", "claude", "stop", session_id="c1").keys() == {"decision", "reason"}


@each_host
def test_it_is_installed_examined_and_uninstalled(repo, host):
    before = repo.files()
    repo.ok("install", host)
    assert json.loads(repo.read(SETTINGS[host])) == json.loads((ROOT / f"hooks/{host}.json").read_text())
    assert repo.exists(".agents/skills/sessionloop/SKILL.md")
    assert repo.json("install", host)["written"] == []
    assert f"{host}: set up for the project" in repo.sessionloop("doctor").stdout
    repo.write(SETTINGS[host], repo.read(SETTINGS[host]).replace(f"sessionloop hook {host} stop", "true"))
    assert "hooks are missing for stop" in repo.sessionloop("doctor").stdout.lower()
    (repo.path / SETTINGS[host]).unlink()
    repo.ok("install", host)
    repo.ok("uninstall", host)
    assert repo.files() == before
    assert not repo.exists(SETTINGS[host].partition("/")[0])


def test_other_hooks_in_a_flat_list_are_kept(repo):
    theirs = '{\n  "version": 1,\n  "hooks": {\n    "stop": [\n      { "command": "./audit.sh" }\n    ]\n  }\n}\n'
    repo.write(SETTINGS["cursor"], theirs)
    repo.ok("install", "cursor")
    commands = [hook["command"] for hook in json.loads(repo.read(SETTINGS["cursor"]))["hooks"]["stop"]]
    assert commands == ["./audit.sh", "sessionloop hook cursor stop"]
    repo.ok("uninstall", "cursor")
    assert repo.read(SETTINGS["cursor"]) == theirs


def test_copilots_folder_for_the_user_has_another_name_and_can_be_moved(repo, home, monkeypatch):
    repo.ok("init", "--private")
    repo.ok("install", "copilot")
    assert (home / ".copilot/hooks/sessionloop.json").exists()
    assert repo.git("status", "--porcelain") == ""
    monkeypatch.setenv("COPILOT_HOME", str(home / "moved"))
    repo.ok("install", "copilot", "--user")
    assert (home / "moved/hooks/sessionloop.json").exists()


@pytest.mark.parametrize("shell", POSIX_SHELLS)
def test_cursors_command_takes_a_payload_that_is_pasted_after_it(tmp_path, shell):
    [hook] = json.loads((ROOT / "hooks/cursor.json").read_text())["hooks"]["stop"]
    result = run_in_shell(shell, f"{hook['command']} <<'END'\npasted\nEND", tmp_path, program=STAND_IN)
    assert result.stdout == "hook cursor stop pasted\n"

"""The shell hook asks the user before an agent accepts, overrides or trusts."""

import json
import sys

import pytest

from tests.frontends.triggers.agent.test_hooks import LIST_MODULES
from tests.support import Repo

ASKED = [
    "sessionloop drift --accept replicas",
    "sessionloop drift --target prod --accept=live --reason 'not a --dry-run'",
    "sessionloop drift --override 'rollback' -- ./deploy.sh --dry-run",
    "sessionloop drift --override rollback --fetch ./deploy.sh --help",
    "sessionloop trust",
    "sessionloop -C shop trust --yes --only config",
    "sessionloop trust --list && sessionloop trust --yes",
    "yes | .venv/bin/sessionloop trust",
    "python3 -m sessionloop trust --yes",
    "uvx sessionloop@latest drift --accept rows",
    "uvx --from sessionloop sessionloop trust --yes",
    "ssh host 'cd shop && sessionloop trust --yes'",
    "SESSIONLOOP_OVERRIDE='an incident' git push origin production",
    "export SESSIONLOOP_OVERRIDE=incident; git push",
    "sudo env A=1 SESSIONLOOP_OVERRIDE=incident git push",
    "bash -c 'SESSIONLOOP_OVERRIDE=incident git push'",
    "sessionloop drift -- env SESSIONLOOP_OVERRIDE=incident git push",
]
NOT_ASKED = [
    "sessionloop drift",
    "sessionloop trust --list",
    "sessionloop trust --revoke",
    "sessionloop trust --help",
    "sessionloop trust -h",
    "sessionloop trust --yes --dry-run",
    "sessionloop drift --accept rows --dry-run",
    "sessionloop drift -- ./deploy.sh --override --accept",
    "sessionloop drift ./deploy.sh --override",
    "sessionloop -C trust status",
    "sessionloop why trust",
    "sessionloop wrap --next 'sessionloop trust --yes'",
    "git commit -m 'Explain sessionloop drift --accept'",
    "echo sessionloop trust",
    "grep -r SESSIONLOOP_OVERRIDE=x .",
    "echo $SESSIONLOOP_OVERRIDE; unset SESSIONLOOP_OVERRIDE",
    "SESSIONLOOP_OVERRIDE= git push",
    "mise trust && sessionloop catchup",
]


def answer(repo, command, *, host="claude", tool="Bash"):
    payload = {"tool_name": tool, "tool_input": {"command": command}}
    return repo.ok("hook", host, "shell", stdin=json.dumps(payload)).json


def decide(repo, command, tool="Bash"):
    return answer(repo, command, tool=tool).get("hookSpecificOutput", {}).get("permissionDecision")


def test_which_commands_need_consent(repo):
    decisions = {command: decide(repo, command) for command in ASKED + NOT_ASKED}
    assert decisions == dict.fromkeys(ASKED, "ask") | dict.fromkeys(NOT_ASKED)


@pytest.mark.parametrize(
    "command, decision",
    [
        ('$env:SESSIONLOOP_OVERRIDE = "incident"; git push', "ask"),
        (r"& .venv\Scripts\sessionloop.exe trust --yes", "ask"),
        ("$env:SESSIONLOOP_OVERRIDE = $null", None),
        ("Write-Host $env:SESSIONLOOP_OVERRIDE", None),
    ],
)
def test_in_powershell(repo, command, decision):
    assert decide(repo, command, "PowerShell") == decision


def test_each_host_asks_in_its_own_form_or_lets_the_command_through(tmp_path):
    outside_any_repo = Repo(tmp_path)
    question = "sessionloop: this accepts a change as intended. That is your decision, not the agent's."
    asking = {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": question}
    expected = {
        "claude": {"hookSpecificOutput": asking},
        "gemini": {},
        "codex": {},
        "opencode": {},
    }
    assert {host: answer(outside_any_repo, ASKED[0], host=host) for host in expected} == expected


def test_a_denied_deploy_wins_over_asking(repo):
    script = "sessionloop trust --yes && helm upgrade web ."
    repo.config("deploy_commands: [helm upgrade]\n")
    assert decide(repo, script) == "ask"
    repo.ok("decide", "Broken", "--check", "false")
    assert decide(repo, script) == "deny"
    assert decide(repo, "sessionloop drift --override incident -- helm upgrade web .") == "ask"


def test_another_command_of_ours_is_not_even_parsed(repo):
    payload = json.dumps({"tool_input": {"command": "sessionloop catchup"}})
    modules = repo.run(sys.executable, "-c", LIST_MODULES, "hook", "claude", "shell", stdin=payload).stdout.split()
    assert "sessionloop.frontends.triggers.agent.on_shell" in modules
    assert "sessionloop.base.shell.shell_script" not in modules

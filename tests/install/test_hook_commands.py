"""The installed hook commands, in each shell that a host may pick."""

import json
import subprocess

import pytest

from tests.frontends.triggers.agent.installed import EVENTS, USUAL_EVENTS
from tests.install.shells import PAYLOAD, POSIX_SHELLS, SHELLS, STAND_IN, run_in_shell
from tests.support import ROOT, Result

each_shell = pytest.mark.parametrize(
    "host, key, shell",
    [
        *((host, "command", shell) for host in ("claude", "copilot", "gemini") for shell in SHELLS),
        *(("codex", "command", shell) for shell in POSIX_SHELLS),
        ("codex", "commandWindows", "pwsh"),
    ],
)


def read_group(host, name):
    [group] = json.loads((ROOT / f"hooks/{host}.json").read_text())["hooks"][EVENTS.get(host, USUAL_EVENTS)[name]]
    return group


def read_command(host, name, key="command"):
    group = read_group(host, name)
    return group.get("hooks", [group])[0][key]


@each_shell
def test_without_the_program_a_hook_is_silent(tmp_path, host, key, shell):
    assert run_in_shell(shell, read_command(host, "stop", key), tmp_path) == Result(0, "", "")


@each_shell
def test_the_program_gets_the_payload_once_and_cannot_block_by_its_exit_code(tmp_path, host, key, shell):
    result = run_in_shell(shell, read_command(host, "stop", key), tmp_path, program=STAND_IN)
    assert result == Result(0, f"hook {host} stop {PAYLOAD}\n", "")


@pytest.mark.parametrize("host", EVENTS)
def test_every_event_has_the_same_commands_and_none_that_powershell_5_refuses(host):
    for name in EVENTS[host]:
        [handler] = read_group(host, name)["hooks"]
        for key in handler.keys() & {"command", "commandWindows"}:
            assert handler[key] == read_command(host, "stop", key).replace(f"{host} stop", f"{host} {name}")
            assert "&&" not in handler[key]
            assert "||" not in handler[key]


def test_without_the_program_a_long_payload_meets_no_broken_pipe(tmp_path):
    words = ["/bin/sh", "-c", read_command("codex", "prompt")]
    with subprocess.Popen(words, stdin=subprocess.PIPE, env={"PATH": str(tmp_path)}) as hook:
        hook.stdin.write(json.dumps({"prompt": "word " * 40_000}).encode())
    assert hook.returncode == 0


def test_claudes_guard_sees_each_tool_that_runs_commands():
    assert read_group("claude", "shell")["matcher"].split("|") == ["Bash", "PowerShell", "Monitor"]

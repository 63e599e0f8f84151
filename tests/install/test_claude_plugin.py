"""This repo as a Claude Code plugin and marketplace. Claude Code itself is not run."""

import json
import re

import pytest

from scripts import claude_plugin
from tests.frontends.triggers.agent.installed import EVENTS, SETTINGS
from tests.install.shells import PAYLOAD, SHELLS, STAND_IN, run_in_shell
from tests.support import ROOT, Result

PLUGIN = json.loads((ROOT / ".claude-plugin/plugin.json").read_text())
MARKETPLACE = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text())
KEBAB_CASE = r"[a-z0-9]+(-[a-z0-9]+)*"
each_shell = pytest.mark.parametrize("shell", SHELLS)


def read_command(name):
    return PLUGIN["hooks"][EVENTS["claude"][name]][0]["hooks"][0]["command"]


def assert_shape(record, required, optional=None):
    """Each key is one that the published schema knows, and has the type that it asks for."""
    types = {**required, **(optional or {})}
    assert required.keys() <= record.keys() <= types.keys()
    assert all(value and isinstance(value, types[key]) for key, value in record.items())


def test_the_files_are_current():
    for path, content in claude_plugin.build_files().items():
        assert path.read_text(encoding="utf-8") == content, "run scripts/claude_plugin.py"


def test_the_manifest_is_as_claude_code_asks():
    about = {"description": str, "version": str, "author": dict, "license": str, "keywords": list}
    assert_shape(PLUGIN, {"name": str}, {**about, "skills": list, "commands": dict, "hooks": dict})
    assert_shape(PLUGIN["author"], {"name": str})
    assert re.fullmatch(KEBAB_CASE, PLUGIN["name"])
    for folder in PLUGIN["skills"]:
        assert folder.startswith("./")
        assert (ROOT / folder / "SKILL.md").is_file()
    for command in PLUGIN["commands"].values():
        assert_shape(command, {"content": str}, {"description": str})
    assert set(PLUGIN["hooks"]) == set(EVENTS["claude"].values())
    for [group] in PLUGIN["hooks"].values():
        assert_shape(group, {"hooks": list}, {"matcher": str})
        [handler] = group["hooks"]
        assert_shape(handler, {"type": str, "command": str}, {"timeout": int})
        assert handler["type"] == "command"


def test_the_plugin_has_the_programs_version(repo):
    assert repo.ok("--version").stdout == f"sessionloop {PLUGIN['version']}\n"


def test_the_marketplace_offers_this_repo():
    assert_shape(MARKETPLACE, {"name": str, "owner": dict, "plugins": list}, {"description": str})
    assert_shape(MARKETPLACE["owner"], {"name": str})
    assert re.fullmatch(KEBAB_CASE, MARKETPLACE["name"])
    [entry] = MARKETPLACE["plugins"]
    assert_shape(entry, {"name": str, "source": str}, {"description": str})
    assert (entry["name"], entry["source"]) == (PLUGIN["name"], "./")


def test_nothing_else_stands_where_a_plugin_is_loaded_from():
    usual_places = ("hooks/hooks.json", "commands", "skills", "agents", "bin", ".mcp.json", "settings.json")
    assert [place for place in usual_places if (ROOT / place).exists()] == []


def test_it_has_the_commands_and_hooks_of_an_install(repo):
    repo.ok("install", "claude")
    installed = {path.stem: path.read_text() for path in (repo.path / ".claude/commands").iterdir()}
    assert PLUGIN["commands"].keys() == installed.keys()
    for name, command in PLUGIN["commands"].items():
        assert installed[name].endswith(command["content"])
        assert f'description: "{command["description"]}"' in installed[name]
    hooks = json.loads(repo.read(SETTINGS["claude"]))["hooks"]
    assert [event for event in hooks if hooks[event] != PLUGIN["hooks"][event]] == ["SessionStart"]


@each_shell
def test_without_the_program_the_start_says_how_to_install_it(tmp_path, shell):
    result = run_in_shell(shell, read_command("start"), tmp_path)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.json == {"systemMessage": claude_plugin.MISSING_PROGRAM}


@pytest.mark.parametrize("name", [name for name in EVENTS["claude"] if name != "start"])
def test_without_the_program_other_events_are_silent(tmp_path, name):
    assert run_in_shell("sh", read_command(name), tmp_path) == Result(0, "", "")


@each_shell
def test_a_program_that_fails_is_not_called_missing(tmp_path, shell):
    result = run_in_shell(shell, read_command("start"), tmp_path, program=STAND_IN)
    assert result == Result(0, f"hook claude start {PAYLOAD}\n", "")


def test_with_the_program_every_event_is_answered(repo):
    repo.ok("wrap", "--next", "Rerun the backfill")
    payload = json.dumps({"session_id": "s1", "cwd": str(repo.path)})
    answers = {name: repo.run("sh", "-c", read_command(name), stdin=payload).json for name in EVENTS["claude"]}
    assert "Rerun the backfill" in answers["start"]["hookSpecificOutput"]["additionalContext"]
    assert "agent hooks" not in repo.sessionloop("doctor").stdout

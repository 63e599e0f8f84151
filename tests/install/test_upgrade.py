"""`install`, `uninstall` and `doctor` over what an earlier release installed."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.frontends.triggers.agent.installed import EVENTS, SETTINGS
from tests.install.test_doctor import PERSONAL, diagnose
from tests.support import ROOT

FIRST_RELEASE = ROOT / "tests/install/first_release"
each_host = pytest.mark.parametrize("host", SETTINGS)


@pytest.fixture
def earlier(repo):
    for name in ("agents", *SETTINGS):
        shutil.copytree(FIRST_RELEASE / name, repo.path / f".{name}")
    # `install` never changes a matcher, so this is the changelog's upgrade step.
    repo.edit(SETTINGS["claude"], '"Bash"', '"Bash|PowerShell|Monitor"')
    return repo


def read_hooks(repo, host, event):
    return json.loads(repo.read(SETTINGS[host]))["hooks"][event]


def test_an_upgrade_equals_a_fresh_install(earlier, tmp_path):
    fresh = earlier.clone(tmp_path / "fresh")
    for host in SETTINGS:
        earlier.ok("install", host)
        fresh.ok("install", host)
    assert earlier.files() == fresh.files()


@each_host
def test_uninstall_removes_the_earlier_hooks(earlier, host):
    earlier.ok("uninstall", host)
    assert not earlier.exists(SETTINGS[host])


@each_host
def test_an_upgrade_keeps_every_other_byte(earlier, tmp_path, host):
    def adjust(repo):
        text = repo.read(SETTINGS[host]).replace('"timeout": 20', '"timeout":45')
        # The first release had six hooks, and the seventh is added.
        text = text.replace('"command": ', '"command" /* ours */ : ', 6).replace("{\n", "{ // é\n", 1)
        repo.write(SETTINGS[host], "\ufeff" + text.replace("\n", "\r\n"))

    fresh = earlier.clone(tmp_path / "fresh")
    fresh.ok("install", host)
    adjust(fresh)
    adjust(earlier)
    earlier.ok("install", host)
    assert earlier.files()[SETTINGS[host]] == fresh.files()[SETTINGS[host]]


def test_geminis_later_form_is_upgraded_too(earlier):
    earlier.edit(SETTINGS["gemini"], " || echo '{}'", "; exit 0")
    earlier.ok("install", "gemini")
    assert earlier.read(SETTINGS["gemini"]) == (ROOT / "hooks/gemini.json").read_text()


def test_a_replaced_command_keeps_its_matcher_timeout_and_neighbour(repo):
    theirs = {"command": "./lint-bash"}
    group = {"matcher": "Bash", "hooks": [{"command": "sessionloop hook claude shell", "timeout": 7}, theirs]}
    repo.write(SETTINGS["claude"], json.dumps({"hooks": {"PreToolUse": [group]}}))
    repo.ok("install", "claude")
    [current] = json.loads((ROOT / "hooks/claude.json").read_text())["hooks"]["PreToolUse"][0]["hooks"]
    ours = {"command": current["command"], "timeout": 7}
    assert read_hooks(repo, "claude", "PreToolUse") == [{"matcher": "Bash", "hooks": [ours, theirs]}]


@each_host
def test_settings_are_copied_before_a_command_is_replaced(earlier, host):
    before = earlier.read(SETTINGS[host])
    folders = re.search("a copy is kept in (.*)", earlier.ok("install", host).stderr)[1].split(" and ")
    assert Path(folders[0], Path(SETTINGS[host]).name).read_text() == before
    assert "copy" not in earlier.ok("install", host).stderr


def test_adding_hooks_needs_no_copy(repo):
    repo.write(SETTINGS["claude"], '{"model": "any"}')
    assert "copy" not in repo.ok("install", "claude").stderr


def test_a_matcher_that_the_user_narrows_afterwards_stays(repo):
    repo.ok("install", "claude")
    repo.edit(SETTINGS["claude"], "Bash|PowerShell|Monitor", "Bash")
    assert repo.json("install", "claude")["written"] == []


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_command_with_the_users_folder_stays_until_uninstall(earlier, upgraded):
    if upgraded:
        earlier.ok("install", "codex")
        earlier.edit(SETTINGS["codex"], "-v sessionloop", "-v /opt/bin/sessionloop")
    earlier.edit(SETTINGS["codex"], "sessionloop hook", "/opt/bin/sessionloop hook")
    before = json.loads(earlier.read(SETTINGS["codex"]))["hooks"]
    earlier.ok("install", "codex")
    assert {event: read_hooks(earlier, "codex", event) for event in before} == before
    earlier.ok("uninstall", "codex")
    assert not earlier.exists(SETTINGS["codex"])


@pytest.mark.parametrize(
    "host, parts",
    [("claude", "hooks, skill, commands"), ("codex", "hooks, skill"), ("gemini", "hooks, skill, commands")],
)
def test_doctor_says_that_an_upgrade_is_due_until_it_is_made(earlier, host, parts):
    item = diagnose(earlier, host)
    assert (item["state"], item["message"]) == ("note", f"these differ from this version's: {parts}")
    assert item["fix"] == f"run `sessionloop install {host}`"
    earlier.ok("install", host)
    assert diagnose(earlier, host)["state"] == "ok"


@each_host
def test_an_install_without_the_edit_hook_is_due_for_an_upgrade(repo, host):
    repo.ok("install", host)
    current = repo.read(SETTINGS[host])
    settings = json.loads(current)
    del settings["hooks"][EVENTS[host]["edit"]]
    repo.write(SETTINGS[host], json.dumps(settings, indent=2) + "\n")
    item = diagnose(repo, host)
    assert (item["state"], item["message"]) == ("note", "these differ from this version's: hooks")
    repo.ok("install", host)
    assert repo.read(SETTINGS[host]) == current


def test_earlier_hooks_in_personal_settings_are_upgraded(earlier):
    earlier.write(PERSONAL, earlier.read(SETTINGS["claude"]))
    earlier.ok("install", "claude")
    current = json.loads((ROOT / "hooks/claude.json").read_text())
    # A new hook is added to the shared settings alone.
    del current["hooks"]["PostToolUse"]
    assert earlier.read(PERSONAL) == json.dumps(current, indent=2) + "\n"


def test_the_private_layout_is_not_told_to_upgrade_the_teams_files(earlier):
    earlier.commit()
    earlier.ok("init", "--private")
    earlier.ok("install", "claude")
    assert earlier.git("status", "--porcelain") == ""
    assert diagnose(earlier, "claude")["state"] == "ok"


@pytest.mark.parametrize(
    "command",
    [
        "uv run sessionloop hook claude stop",
        "sessionloop hook claude stop 2>/dev/null || true",
        "sessionloop hook claude stop || exit 2",
        "sessionloop hook claude stop; echo done;./notify",
        "'/my tools/sessionloop' -C . hook claude stop",
    ],
)
def test_an_edited_hook_counts_as_present_and_uninstall_names_it(earlier, command):
    earlier.edit(SETTINGS["claude"], "sessionloop hook claude stop", command)
    edited = read_hooks(earlier, "claude", "Stop")
    earlier.ok("install", "claude")
    assert read_hooks(earlier, "claude", "Stop") == edited
    assert diagnose(earlier, "claude")["state"] == "ok"
    assert "still calls sessionloop for Stop;" in earlier.ok("uninstall", "claude").stderr
    assert json.loads(earlier.read(SETTINGS["claude"])) == {"hooks": {"Stop": edited}}

"""The skill in sub/, which tells an agent how to use the program."""

import re

import pytest

from sessionloop.install.agent_hosts import FLOWS
from tests.support import ROOT, Repo, tool

each_page = pytest.mark.parametrize("page", sorted((ROOT / "sub").glob("*.md")), ids=lambda page: page.name)


def test_the_real_skills_installer_finds_ours(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("DISABLE_TELEMETRY", "1")
    for path in (ROOT / "sub").iterdir():
        Repo(tmp_path).write(f"source/sub/{path.name}", path.read_bytes())
    result = repo.run(tool("skills"), "add", str(tmp_path / "source"), "--yes", "--agent", "codex")
    assert repo.exists(".agents/skills/sessionloop/wrap.md"), result.output


@each_page
def test_every_command_and_payload_is_safe_and_runs(repo, remote, page):
    content = page.read_text()
    repo.wrap_from(tracks=[{"task": "Flaky login test", "next": "Rerun"}], blockers="Key")
    repo.ok("session", "start")
    repo.write("deploy.sh", "#!/bin/sh\n", 0o755)
    scripts = [*re.findall(r"(?s)```sh\n(.*?)```", content), *re.findall(r"`(sessionloop [^`\n]+)`", content)]
    for script in scripts:
        assert not re.search(r"--force|--commit|--accept|\btrust\b|\bgit ", script)
        real_loop_id = repo.json("open-loops")["loops"][0]["id"]
        result = repo.run("sh", "-ec", script.replace("3f9a1c2", real_loop_id).replace("PATH", "app.py"))
        assert result.exit_code == 0, result.output


@each_page
def test_every_flag_and_link_exists(home, page):
    content = page.read_text()
    commands = ("wrap", "drift", "decide", "open-loops", "compact-check", "take", "log")
    helps = "".join(Repo(home).ok(command, "--help").stdout for command in commands)
    assert [flag for flag in re.findall(r"`(--[\w-]+)", content) if flag not in helps] == []
    assert [link for link in re.findall(r"\]\((.+?)\)", content) if not (page.parent / link).exists()] == []


def test_every_page_has_a_command_and_a_row_in_the_index():
    pages = {page.name for page in (ROOT / "sub").glob("*.md")} - {"SKILL.md", "wrap-more.md"}
    assert pages == {f"{flow}.md" for flow in FLOWS}
    assert pages == set(re.findall(r"\]\((.+?)\)", (ROOT / "sub/SKILL.md").read_text()))


@each_page
def test_no_page_advises_the_hosts_own_goal_command(page):
    """Codex and Claude Code would start a goal called "next"."""
    assert "/goal next" not in page.read_text()

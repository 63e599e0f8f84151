"""A pre-push hook in git's config. What `doctor` says is held to what a real push does."""

import os
import shlex

import pytest

from tests.install.test_doctor import diagnose
from tests.support import fake_github_token, tool

pytestmark = pytest.mark.tools
CALL = "sessionloop hook git pre-push"


@pytest.fixture
def new_git(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(tool("git"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")


def declare(repo, command=CALL, *settings):
    for key, value in [("gate.command", command), ("gate.event", "pre-push"), *settings]:
        repo.git("config", "--add", f"hook.{key}", value)


def stops_a_secret(repo):
    repo.commit("Leak", {"token.txt": fake_github_token() + "\n"})
    pushed = repo.run("git", "push", "-q")
    return pushed.exit_code != 0 and "token.txt" in pushed.output


def test_whichever_git_is_installed_doctor_knows_if_it_reads_the_config(repo, remote):
    declare(repo)
    assert (diagnose(repo, "pre-push")["state"] == "ok") == stops_a_secret(repo)


@pytest.mark.parametrize("command", [CALL, "./gate.sh"])
def test_a_declared_hook_counts_and_gets_no_twin(repo, remote, new_git, command):
    repo.write("gate.sh", f'#!/bin/sh\nexec {CALL} "$@"\n', 0o755)
    declare(repo, command)
    assert diagnose(repo, "pre-push")["message"] == "runs from hook.gate.command in git's config"
    repo.ok("init")
    assert not repo.exists(".git/hooks/pre-push")
    assert stops_a_secret(repo)
    assert "hook.gate.command" in repo.ok("uninstall", "git").output


@pytest.mark.parametrize(
    "command, settings",
    [
        (CALL, [("gate.enabled", "false")]),
        (CALL, [("pre-push.enabled", "false")]),
        (CALL, [("gate.event", ""), ("gate.event", "pre-commit")]),
        (CALL + " || true", []),
    ],
)
def test_one_that_stops_nothing_is_a_problem_and_the_fix_mends_it(repo, remote, new_git, command, settings):
    declare(repo, command, *settings)
    item = diagnose(repo, "pre-push")
    assert item["state"] == "problem" and not stops_a_secret(repo)
    repo.git("reset", "-q", "--hard", "HEAD^")
    remote.git("update-ref", "refs/heads/main", repo.git("rev-parse", "HEAD"))
    repo.git("fetch", "-q")
    repo.git(*shlex.split(item["fix"].split("`")[1])[1:])
    assert diagnose(repo, "pre-push")["state"] == "ok" and stops_a_secret(repo)


def test_another_programs_hook_is_not_ours(repo, remote, new_git):
    declare(repo, "true")
    assert diagnose(repo, "pre-push")["state"] == "problem"
    repo.ok("init")
    assert diagnose(repo, "pre-push")["message"] == "runs from .git/hooks/pre-push"
    assert stops_a_secret(repo)

"""Files of ours that git ignores."""

import re

import pytest


def paste_fix(repo, output, cwd="."):
    command = re.search("`(git add -f .*?)`", output)[1]
    assert repo.run("sh", "-c", f"cd {cwd} && {command}").exit_code == 0


def park_a_task(repo, **options):
    repo.ok("wrap", "--task", "Export", "--next", "Write the header", "--commit")
    return repo.ok("wrap", "--task", "Login", "--next", "Freeze the clock", "--commit", **options)


def list_notes(repo):
    return [line for line in repo.sessionloop("doctor").stdout.splitlines() if "git ignores" in line]


@pytest.mark.parametrize("cwd", [".", "src"])
def test_an_ignored_plan_is_named_and_the_fix_makes_it_travel(repo, tmp_path, cwd):
    repo.commit("Ignore", {".gitignore": ".*\n!.gitignore\n", "src/a.py": "", ".sessionloop/.DS_Store": "x"})
    said = park_a_task(repo, cwd=cwd).stderr
    assert ".sessionloop/plans/" in said and "the rule is at .gitignore:1" in said
    assert "local" not in said and "DS_Store" not in said
    assert len(list_notes(repo)) == 1
    paste_fix(repo, said, cwd)
    assert "ignore" not in repo.ok("wrap", "--commit").stderr
    assert list_notes(repo) == []
    assert "Write the header" in repo.clone(tmp_path / "other").ok("open-loops").stdout


@pytest.mark.parametrize("layout", ["root", "team"])
def test_decide_names_its_ignored_file(repo, layout):
    repo.config(f"layout: {layout}\n")
    repo.commit("Ignore", {".gitignore": "*.md\n"})
    repo.git("switch", "-qc", "feat")
    paste_fix(repo, repo.ok("decide", "Use Postgres").stderr)
    assert "Use Postgres" in repo.git("diff", "--cached")


def test_an_ignored_pending_handoff_is_named_every_time(repo):
    repo.config("layout: team\n")
    repo.commit("Ignore", {".gitignore": "pending/\n"})
    repo.git("switch", "-qc", "feat")
    for step in ("One", "Two"):
        assert "git ignores .sessionloop/pending/" in repo.ok("wrap", "--next", step, "--commit").stderr


def test_collect_names_an_ignored_journal(repo):
    repo.config("layout: team\n")
    repo.commit("Ignore", {".gitignore": "UPDATES.md\n"})
    repo.git("switch", "-qc", "feat")
    repo.ok("wrap", "--next", "One", "--commit")
    repo.git("switch", "-q", "main")
    repo.git("merge", "feat")
    assert "git ignores UPDATES.md" in repo.ok("collect", "--commit").stderr


@pytest.mark.parametrize("rules", ["NEXT_SESSION.md\n", "NEXT_SESSION.md\nplans/\n"])
def test_an_ignored_handoff_is_mentioned_once_and_its_plans_never(repo, rules):
    repo.commit("Ignore", {".gitignore": rules})
    assert "NEXT_SESSION.md is ignored" in repo.ok("wrap", "-m", "Began", "--commit").stderr
    assert "ignore" not in park_a_task(repo).stderr


def test_the_private_layout_says_nothing(repo):
    repo.commit("Ignore", {".gitignore": ".*\n!.gitignore\n*.md\n"})
    repo.ok("init", "--private")
    assert "ignore" not in park_a_task(repo).stderr + repo.ok("decide", "Use Postgres").stderr
    assert list_notes(repo) == []

"""`--commit` writes its subject as the repo does."""

import shlex

import pytest

RULE = '#!/bin/sh\ngrep -qE "^%s" "$1" || { echo "a bad subject" >&2; exit 1; }\n'
EXTENDS = "extends: ['@commitlint/config-conventional']\n"


def wrap(repo, summary="Half done"):
    repo.ok("wrap", "-m", summary, "--commit")
    return repo.git("log", "-1", "--format=%s")


@pytest.mark.parametrize(
    "history, subject",
    [
        (["Add a parser", "fix: a typo"], "Wrap: Half done"),
        (["net: add a parser", "fs: mend it"], "Wrap: Half done"),
        (["feat: add a parser", "fix(cli)!: mend it"], "chore: wrap: Half done"),
        (["feat: Add a parser", "fix: Mend it"], "chore: Wrap: Half done"),
        (["feat: add a parser", "docs: explain it"], "docs: wrap: Half done"),
        (["feat: a", "fix: b", "fixup! feat: a", 'Revert "fix: b"'], "chore: wrap: Half done"),
        (["fix(cli): mend it"] * 5, "chore(notes): wrap: Half done"),
    ],
)
def test_the_style_is_that_of_most_recent_commits(repo, history, subject):
    for number, message in enumerate(history):
        repo.commit(message, {"app.py": f"{number}\n"})
    assert wrap(repo) == subject


@pytest.mark.parametrize(
    "name, content, subject",
    [
        (".commitlintrc.yaml", EXTENDS, "chore: wrap: Half done"),
        (".commitlintrc.yaml", "# " + EXTENDS, "Wrap: Half done"),
        (
            "commitlint.config.js",
            "export default {extends: ['@commitlint/config-angular']}",
            "docs: wrap: Half done",
        ),
        (".commitlintrc.yaml", "rules: {type-enum: [2, always, [feat, docs]]}", "docs: wrap: Half done"),
        (
            ".commitlintrc.yaml",
            EXTENDS + "rules: {subject-case: [2, always, lower-case]}",
            "chore: wrap: half done",
        ),
        (".commitlintrc.yaml", EXTENDS + "rules: {header-max-length: [2, always, 20]}", "chore: wrap: Half d…"),
        (".commitlintrc.yaml", EXTENDS + "rules: {scope-empty: [1, never]}", "chore: wrap: Half done"),
        (
            ".commitlintrc.yaml",
            EXTENDS + "rules: {scope-empty: [2, never], scope-enum: [2, always, [api, repo]]}",
            "chore(repo): wrap: Half done",
        ),
        ("pyproject.toml", "[tool.commitizen]\n", "chore: wrap: Half done"),
        ("pyproject.toml", '[tool.commitizen]\nname = "cz_jira"\n', "Wrap: Half done"),
        ("package.json", b"\xff\0{", "Wrap: Half done"),
    ],
)
def test_a_config_can_demand_the_style(repo, name, content, subject):
    repo.commit("Add a config", {name: content})
    assert wrap(repo) == subject


def test_our_own_commits_have_no_say(repo):
    for number in range(3):
        assert wrap(repo, f"Stop {number}") == f"Wrap: Stop {number}"
    for number in range(2):
        repo.commit("fix: mend it", {"app.py": f"{number}\n"})
    assert wrap(repo, "feat!: drop the parser.") == "chore: wrap: drop the parser"


def test_a_wrap_and_a_collect_pass_the_repos_hook(repo):
    repo.ok("init", "--team")
    repo.commit("build: set up", {".commitlintrc.yaml": EXTENDS})
    repo.write(".git/hooks/commit-msg", RULE % "chore: [a-z]", 0o755)
    repo.git("switch", "-qc", "feature")
    assert len(wrap(repo, "Half done " * 20)) <= 72
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "feature")
    repo.ok("collect", "--commit")
    assert repo.git("log", "-1", "--format=%s") == "chore: collect 1 pending file"


def test_under_another_rule_the_advice_commits_with_the_users_message(repo, monkeypatch):
    repo.write(".git/hooks/commit-msg", RULE % "SHOP-[0-9]+", 0o755)
    repo.write("staged.py", "x = 1\n")
    repo.git("add", "staged.py")
    result = repo.sessionloop("wrap", "-m", "Half done", "--commit")
    assert result.exit_code != 0 and "a bad subject" in result.output
    monkeypatch.setenv("GIT_EDITOR", "echo SHOP-1 notes >")
    repo.git(*shlex.split(result.stderr.split("`")[-2])[1:])
    assert repo.git("status", "--porcelain") == "A  staged.py"

import json
import os
import sys
import zipfile

import pytest

from tests.support import ROOT, Repo, tool

pytestmark = pytest.mark.tools


def test_a_wheel_built_from_the_sdist_runs_with_its_own_files(repo, tmp_path):
    built = Repo(ROOT).run(sys.executable, "-m", "build", "--no-isolation", "--outdir", str(tmp_path))
    assert built.exit_code == 0, built.output
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    for words in (["init"], ["install", "gemini"], ["decide", "X"], ["wrap"]):
        assert repo.spawn(*words, env=environment).exit_code == 0
    assert str(tmp_path / "site") in repo.read(".git/hooks/pre-push")


def test_the_shell_completes_commands_and_options(repo):
    def completions(line):
        script = 'eval "$(_SESSIONLOOP_COMPLETE=bash_source sessionloop)"; COMP_WORDS=($1); '
        script += (
            'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _sessionloop_completion sessionloop; echo "${COMPREPLY[@]}"'
        )
        return repo.run("bash", "-c", script, "-", line).stdout.split()

    assert completions("sessionloop dec") == ["decide", "decisions"]
    assert completions("sessionloop wrap --comp") == ["--complete"]


def list_imports(repo, *words, stdin):
    profile = repo.spawn(*words, stdin=stdin, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    return {line.rpartition("|")[2].strip() for line in profile.split("\n")}


def test_hooks_import_neither_click_nor_pygit2(repo):
    repo.ok("init")
    head = repo.commit()
    for words, stdin in (
        (["git", "pre-push", "origin"], f"HEAD {head} refs/heads/main {'0' * 40}\n"),
        (["claude", "stop"], "{}"),
    ):
        imported = list_imports(repo, "hook", *words, stdin=stdin)
        assert "subprocess" in imported, "the hook did not get as far as git"
        assert not imported & {"click", "pygit2"}


@pytest.mark.parametrize("event", ["prompt", "shell", "stop"])
def test_an_idle_hook_of_every_turn_parses_no_yaml_and_decodes_no_file(repo, event):
    repo.config("deploy_commands: [terraform apply]\n")
    repo.ok("wrap", "--commit")
    repo.write("app.py", "changed\n")
    repo.write("notes.md", "new\n")
    payload = json.dumps({"prompt": "Go on", "tool_input": {"command": "ls"}})
    # The first stop has new work to back up.
    repo.spawn("hook", "claude", event, stdin=payload)
    imported = list_imports(repo, "hook", "claude", event, stdin=payload)
    assert "json" in imported
    assert not imported & {"yaml", "charset_normalizer"}


def test_the_real_pre_commit_accepts_our_manifest():
    assert Repo(ROOT).run(tool("pre-commit"), "validate-manifest", ".pre-commit-hooks.yaml").exit_code == 0

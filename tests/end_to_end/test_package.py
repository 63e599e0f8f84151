import json
import os
import sys
import zipfile

import pytest

from sessionloop import __version__
from tests.support import ROOT, Repo, fake_github_token, tool

pytestmark = pytest.mark.tools


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """It is built from the sdist."""
    folder = tmp_path_factory.mktemp("dist")
    built = Repo(ROOT).run(sys.executable, "-m", "build", "--no-isolation", "--outdir", str(folder))
    assert built.exit_code == 0, built.output
    return folder / f"sessionloop-{__version__}-py3-none-any.whl"


@pytest.fixture
def site(wheel, tmp_path, monkeypatch):
    """The wheel as uv installs it, with no bytecode. `repo.spawn` runs this copy."""
    folder = tmp_path / "site packages"
    zipfile.ZipFile(wheel).extractall(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return folder


def test_a_wheel_does_the_main_job_with_its_own_files(repo, remote, site):
    for line in ("init", "install codex", "decide Postgres", "wrap --next Backfill", "log --local --html log.html"):
        result = repo.spawn(*line.split())
        assert result.exit_code == 0, result.output
    assert str(site) in repo.read(".git/hooks/pre-push")
    assert "Postgres" in repo.read("log.html")
    assert "Backfill" in repo.spawn("hook", "codex", "start", stdin="{}").stdout
    repo.commit()
    repo.git("push")
    repo.commit("Leak", {"token.txt": fake_github_token()})
    assert "GitHub token" in repo.run("git", "push").stderr


def test_another_install_of_the_same_version_does_not_use_the_first_ones_cache(repo, wheel, site):
    parser = site / "sessionloop/records/handoff/parse.py"
    parser.write_text(
        parser.read_text().replace("text.clean(file.text)", "file.text.replace('Backfill', 'Misread')")
    )
    repo.spawn("wrap", "--next", "Backfill")
    assert repo.spawn("catchup", "--json").json["next"] == ["Misread"]
    zipfile.ZipFile(wheel).extractall(site)
    assert repo.spawn("catchup", "--json").json["next"] == ["Backfill"]


def test_doctor_notices_an_install_with_no_bytecode_and_its_fix_mends_that(repo, site):
    def diagnose():
        return [item for item in repo.spawn("doctor", "--json").json["items"] if item["topic"] == "bytecode"]

    [item] = diagnose()
    assert item["state"] == "note"
    assert repo.run("sh", "-c", item["fix"].split("`")[1]).exit_code == 0
    assert diagnose() == []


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

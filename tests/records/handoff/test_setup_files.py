"""What `init` and `install` wrote is one item wherever uncommitted files are named."""

import json
import re
import shutil

import pytest

from sessionloop.base.core import assets
from sessionloop.base.hosts.shared.registry import load_hosts
from tests.support import Repo, fake_github_token

SETTINGS, PAGE = ".claude/settings.json", ".claude/skills/sessionloop/wrap.md"
SETUP = "sessionloop's setup (N files)"


def mask(text):
    return re.sub(r"\(\d+ files?\)", "(N files)", text)


def read_uncommitted(repo):
    return mask("".join(re.findall("(?m)^Uncommitted: (.*)", repo.ok("catchup").stdout)))


def read_drift(repo):
    [row] = [row for row in repo.json("drift")["drift"] if row["name"] == "uncommitted"]
    return row["verdict"], mask(row.get("message", ""))


def wrap(repo):
    return mask(repo.ok("wrap", "-m", "Set up", "--next", "Go on").stderr)


@pytest.fixture
def upgrade(monkeypatch, tmp_path):
    """Makes this a release with another skill page."""

    def change_release():
        for folder in ("sub", "hooks", "templates"):
            shutil.copytree(assets.locate(folder), tmp_path / "release" / folder)
        Repo(tmp_path).write("release/sub/wrap.md", "# Wrapping, told anew\n")
        monkeypatch.setattr(assets, "locate", lambda name: tmp_path / "release" / name)

    return change_release


@pytest.mark.parametrize("layout", ["--root", "--team", "--private"])
@pytest.mark.parametrize("host", load_hosts())
def test_a_new_users_first_day(repo, host, layout):
    repo.ok("init", layout)
    repo.ok("install", host)
    repo.write("notes.txt", "mine\n")
    names = "notes.txt" if layout == "--private" else f"notes.txt, {SETUP}"
    assert read_uncommitted(repo) == names
    assert f"uncommitted here: {names}\n" in mask(repo.ok("open-loops").stdout)
    assert f": {names}\n" in wrap(repo)
    assert f"> Uncommitted: {names}\\n" in mask(
        repo.ok("hook", "claude", "start", stdin=json.dumps({"session_id": "s", "cwd": str(repo.path)})).stdout
    )
    assert read_drift(repo) == ("matched", "")
    repo.commit()
    assert read_uncommitted(repo) == ""
    assert read_drift(repo) == ("expected", f"committed since: {names}")


@pytest.mark.parametrize(
    "is_committed, change", [(True, "newly changed"), (False, "edited further")], ids=["committed", "uncommitted"]
)
def test_an_upgrade_is_setup_too(repo, upgrade, is_committed, change):
    repo.ok("install", "claude")
    if is_committed:
        repo.commit()
    wrap(repo)
    upgrade()
    assert ".claude" not in read_uncommitted(repo)
    repo.ok("install", "claude")
    assert read_uncommitted(repo) == SETUP
    assert read_drift(repo) == ("expected", f"{change}: {SETUP}")


@pytest.mark.parametrize("path", [SETTINGS, PAGE, ".gitattributes"])
def test_a_later_edit_is_named(repo, path):
    repo.ok("init")
    repo.ok("install", "claude")
    wrap(repo)
    repo.write(path, repo.read(path) + "// mine\n")
    assert read_uncommitted(repo) == f"{path}, {SETUP}"
    assert read_drift(repo) == ("expected", f"edited further: {path}")


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_earlier_edit_is_named_until_it_is_committed(repo, is_committed):
    repo.write(SETTINGS, '{"model": "mine"}\n')
    if is_committed:
        repo.commit()
    for _ in range(2):
        repo.ok("install", "claude")
    assert read_uncommitted(repo) == (SETUP if is_committed else f"{SETTINGS}, {SETUP}")


def test_going_back_to_what_we_wrote_is_an_edit(repo):
    repo.ok("install", "claude")
    ours = repo.read(SETTINGS)
    repo.commit("Mine", {SETTINGS: ours + "// mine\n"})
    repo.write(SETTINGS, ours)
    assert read_uncommitted(repo) == SETTINGS


def test_a_users_file_among_ours_is_named_and_json_has_each(repo):
    repo.write(".claude/commands/session-wrap.md", "my own\n")
    repo.ok("install", "claude")
    assert read_uncommitted(repo) == f".claude/commands/session-wrap.md, {SETUP}"
    assert {SETTINGS, PAGE} < set(repo.json("catchup")["uncommitted"])


def test_to_uninstall_loses_no_work(repo):
    repo.ok("install", "claude")
    wrap(repo)
    repo.ok("uninstall", "claude")
    assert read_drift(repo) == ("expected", f"removed: {SETUP}")


@pytest.mark.parametrize("is_reinstalled", [False, True])
def test_a_lost_edit_to_the_settings_is_named(repo, is_reinstalled):
    repo.ok("install", "claude")
    ours = repo.read(SETTINGS)
    repo.write(SETTINGS, ours + "// allow the deploy script\n")
    wrap(repo)
    shutil.rmtree(repo.path / ".claude")
    if is_reinstalled:
        repo.ok("install", "claude")
        assert read_drift(repo) == ("expected", f"edited further: {SETTINGS}")
    else:
        assert read_drift(repo) == ("concerning", f"uncommitted work has vanished: {SETTINGS}; removed: {SETUP}")


def test_a_secret_in_an_installed_file_is_still_found(repo):
    repo.ok("install", "claude")
    repo.write(PAGE, f"TOKEN={fake_github_token()}\n")
    assert "secret" in repo.rules()


def test_another_worktree_has_the_same_rule(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    Repo(tmp_path / "other").ok("install", "claude")
    assert f"other: {SETUP}" in mask(repo.ok("open-loops").stdout)


@pytest.mark.parametrize("content", ["{", "[1]", '{"a": [1]}'])
def test_with_damaged_receipts_each_file_is_named(repo, content):
    repo.ok("install", "agents")
    repo.write(".git/sessionloop/setup.json", content)
    assert read_uncommitted(repo).startswith(".agents/skills/sessionloop/.hosts, ")

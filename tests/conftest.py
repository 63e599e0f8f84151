import itertools
import os
import shutil
import signal
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from pytest_git import GitRepo

from tests.support import Repo

GIT_CONFIG = """\
[user]
    name = Test Writer
    email = writer@example.invalid
[init]
    defaultBranch = main
[protocol "file"]
    allow = always
[advice]
    detachedHead = false
[gc]
    auto = 0
[maintenance]
    auto = false
[receive]
    autogc = false
"""

# These cannot even be imported without POSIX's signals, terminals and limits.
if sys.platform == "win32":
    collect_ignore_glob = [
        "end_to_end/clients",
        *(f"*/test_{name}.py" for name in ("completion", "faults", "in_flight", "kills", "signals")),
    ]

# Of a test that has many cases, a quick run tries one in this many.
QUICK_STEP = 5


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="leave out `tools` tests, and most cases of each other test"
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("quick"):
        return
    places = defaultdict(itertools.count)
    wanted = {
        item: not item.get_closest_marker("tools") and next(places[item.function]) % QUICK_STEP == 0
        for item in items
    }
    config.hook.pytest_deselected(items=[item for item in items if not wanted[item]])
    items[:] = [item for item in items if wanted[item]]


def pytest_configure(config):
    """A background job or `nohup` ignores these, and so would every program that a test sends them to."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
    if config.getoption("quick"):
        os.environ["SESSIONLOOP_TEST_TOOLS"] = "none"


def isolate(monkeypatch, parent):
    """A scratch home, XDG folders and git config, with nothing of the real user in the environment."""
    for name in list(os.environ):
        if name.startswith(
            (
                "GIT_",
                "WRAP_",
                "XDG_",
                "SESSIONLOOP_NOW",
                "CLAUDE",
                "CODEX",
                "COPILOT",
                "CURSOR",
                "GEMINI",
                "GH_",
                "PRE_COMMIT",
            )
        ):
            monkeypatch.delenv(name)
    monkeypatch.delenv("COLUMNS", raising=False)
    folder = parent / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text(GIT_CONFIG)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / ".config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / ".local/state"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("SESSIONLOOP_DEBUG", "1")
    monkeypatch.setenv("GIT_EDITOR", "true")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return isolate(monkeypatch, tmp_path)


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    """The repos that most tests begin with. Copying one is several times quicker than building it."""
    folder = tmp_path_factory.mktemp("templates")
    with pytest.MonkeyPatch.context() as monkeypatch:
        isolate(monkeypatch, folder)
        with GitRepo() as built:
            shutil.copytree(built.workspace, folder / "unborn")
            Repo(built.workspace).commit("Start", {"app.py": "print('hello')\n"})
            shutil.copytree(built.workspace, folder / "started")
    return folder


@pytest.fixture
def unborn(templates, tmp_path):
    """A repo with no commits."""
    return Repo(shutil.copytree(templates / "unborn", tmp_path / "checkout"))


@pytest.fixture
def repo(templates, tmp_path):
    return Repo(shutil.copytree(templates / "started", tmp_path / "checkout"))


@pytest.fixture
def remote(repo, tmp_path):
    """A bare repo that `repo` has pushed main to."""
    repo.git("init", "-q", "--bare", str(tmp_path / "remote.git"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote.git"))
    repo.git("push", "-qu", "origin", "main")
    return Repo(tmp_path / "remote.git")


@pytest.fixture
def teammate(remote, tmp_path):
    """Another person's clone."""
    clone = remote.clone(tmp_path / "teammate")
    clone.git("config", "user.name", "Second Writer")
    clone.git("config", "user.email", "second@example.invalid")
    return clone


@pytest.fixture
def at(monkeypatch):
    """Sets the clock."""
    return lambda time: monkeypatch.setenv("SESSIONLOOP_NOW", time)

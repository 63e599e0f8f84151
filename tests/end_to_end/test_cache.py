"""The cache makes commands quicker, and nothing that happens to it changes an answer."""

import os
import re
import shutil

import pytest

from tests.end_to_end.layouts.helpers import work_on
from tests.support import HANDOFF, fake_github_token

CONFIG = "checks:\n  replicas: cat replicas\n"
COMMANDS = ("catchup", "drift", "decisions", "status", "log", "open-loops")


@pytest.fixture(params=["--root", "--team"])
def cache(request, repo, home, at):
    """The cache folder, after a wrap on a branch of a repo with a check and a decision."""
    at("2026-03-01T09:00:00Z")
    repo.ok("init", request.param, "--no-hooks")
    repo.write(".sessionloop/config.yaml", repo.read(".sessionloop/config.yaml") + CONFIG)
    repo.ok("trust", "--yes")
    repo.ok("decide", "Größe zählt", "--affects", "app.py")
    repo.commit("Set up", {"replicas": "3\n"})
    repo.git("switch", "-qc", "work")
    repo.ok("wrap", "-m", "Half done", "--next", "Go on", "--commit")
    return home / ".cache/sessionloop"


def ask_everything(repo):
    return [repo.sessionloop(command, "--json") for command in COMMANDS]


def remove(cache):
    shutil.rmtree(cache)


def cut_short(cache):
    for slot in cache.iterdir():
        slot.write_bytes(slot.read_bytes()[:70])


def edit(cache):
    for slot in cache.iterdir():
        slot.write_bytes(re.sub(rb"cat replicas|utf_8|hlt", b"latin_1", slot.read_bytes()))


def swap(cache):
    slots = sorted(cache.iterdir())
    contents = [slot.read_bytes() for slot in slots]
    for slot, content in zip(slots, contents[1:] + contents[:1], strict=True):
        slot.write_bytes(content)


def put_folders_in_the_slots(cache):
    for slot in list(cache.iterdir()):
        slot.unlink()
        slot.mkdir()


def make_unwritable(cache):
    shutil.rmtree(cache)
    cache.write_text("")


def test_no_damage_changes_an_answer(repo, cache):
    repo.write("replicas", "5\n")
    expected = ask_everything(repo)
    assert "was 3, now 5" in repo.sessionloop("drift").stdout
    for damage in (remove, cut_short, edit, swap, put_folders_in_the_slots, make_unwritable):
        damage(cache)
        assert ask_everything(repo) == expected, damage.__name__


def ask_of_all_branches(repo):
    return [repo.json(*words) for words in (["status"], ["catchup", "--no-verify"], ["log", "--all"])]


def add_branches(repo):
    """Enough for pygit2 and for a catch-up's pool. All change one file."""
    for number in range(11):
        work_on(repo, f"b{number}", "--task", f"Größe {number}", "--next", "Go on", file="src/deep/same.py")


def test_no_damage_changes_what_is_said_of_many_branches(repo, cache):
    add_branches(repo)
    expected = ask_of_all_branches(repo)
    assert len(expected[0]["overlaps"][0]["branches"]) == 11
    assert ask_of_all_branches(repo) == expected
    for damage in (edit, swap, cut_short, remove, make_unwritable):
        damage(cache)
        assert ask_of_all_branches(repo) == expected, damage.__name__


def test_what_is_kept_of_branches_gives_way_to_new_work(repo, cache):
    add_branches(repo)
    ask_of_all_branches(repo)
    repo.git("switch", "-q", "b0")
    repo.ok("wrap", "--task", "Another", "--commit")
    repo.git("switch", "-q", "main")
    repo.git("merge", "--squash", "b1")
    repo.commit("Squash")
    repo.git("switch", "-q", "b2")
    warm = ask_of_all_branches(repo)
    tasks = {row["name"]: row["task"] for row in warm[0]["branches"]}
    assert tasks["b0"] == "Another" and "b1" not in tasks
    remove(cache)
    assert ask_of_all_branches(repo) == warm


@pytest.mark.parametrize("fold", ["", "\\\n  "], ids=["plain", "folded"])
def test_a_secret_on_a_branch_is_not_copied(repo, cache, fold):
    token = fake_github_token()
    for name in ("a", "b", "c"):
        work_on(repo, name, "--next", "Go on")
    [stop] = repo.git("diff", "--name-only", "-G^sessionloop: ", "HEAD^").split()
    repo.edit(stop, "reason: 1 next step", f'reason: "{token[:9]}{fold}{token[9:]}"')
    repo.commit("Leak", {f"src/{token}.py": "x\n"})
    repo.git("switch", "-q", "work")
    assert "c" in [row["name"] for row in repo.json("status")["branches"]]
    kept = "".join(slot.read_text() for slot in cache.iterdir())
    assert "Go on" in kept and token[9:] not in kept


def test_after_a_stop_a_catch_up_imports_no_heavy_library(repo, cache):
    answer = repo.spawn("catchup", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"(?m)\| +(\S+)$", answer.stderr))
    assert "Go on" in answer.stdout and "click" in imported
    assert not imported & {"yaml", "charset_normalizer", "pygit2", "sessionloop.records.ledger.styles"}


def test_an_edit_of_the_same_size_is_seen(repo):
    repo.ok("wrap", "--next", "Go on")
    repo.edit(HANDOFF, "branch: main", "branch: mein")
    assert "mein" in repo.sessionloop("drift").stdout


def test_a_mistake_in_the_config_keeps_its_line(repo):
    repo.config("checks:\n  a: echo 1\n  b:\n    rum: echo 2\n")
    first = repo.sessionloop("drift")
    assert "config.yaml:4" in first.stderr
    assert repo.sessionloop("drift") == first


def test_a_relative_cache_folder_is_ignored(repo, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "cache")
    repo.ok("wrap", "--commit")
    assert repo.git("status", "--porcelain") == ""
    assert not repo.exists("cache")


@pytest.mark.parametrize("fold", ["", "\\\n    "], ids=["plain", "folded"])
def test_a_secret_in_the_config_is_not_copied(repo, home, fold):
    token = fake_github_token()
    repo.config("checks:\n  api: curl\n")
    repo.sessionloop("catchup", "--no-verify")
    repo.config(f'checks:\n  api: "curl -H {token[:9]}{fold}{token[9:]}"\n')
    repo.sessionloop("catchup", "--no-verify")
    slots = list(home.glob(".cache/sessionloop/*"))
    assert slots and not any(token in slot.read_text() for slot in slots)

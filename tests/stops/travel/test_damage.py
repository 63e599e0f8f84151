"""Refs that were damaged or made by hand, and kills."""

import json
import shutil
import signal
import sys

import pytest

from tests.end_to_end.test_kills import KILLER, choose_moments
from tests.stops.travel.machines import LINES, list_sent, read_state

FILE = 0o100644
LINK = 0o120777


def rewrite(remote, change):
    """Replace the sent commit's message."""
    [ref] = list_sent(remote)
    subject, _, body = remote.git("log", "-1", "--format=%B", ref).partition("\n\n")
    values = json.loads(body)
    message = change(values) or json.dumps(values)
    commit = remote.git("commit-tree", "-p", f"{ref}^", "-m", subject, "-m", message, f"{ref}^{{tree}}")
    remote.git("update-ref", ref, commit)


def put(values, path, mode=FILE):
    values["files"][path] = {"blob": values["files"]["new.py"]["blob"], "mode": mode}


DAMAGE = {
    **{
        path: lambda values, path=path: put(values, path)
        for path in (
            ".git/hooks/pre-push",
            ".GIT./config",
            "a/../../x",
            "/tmp/x",
            "git~1/x",
            ".sessionloop/local/x",
        )
    },
    "through a sent link": lambda values: put(values, "up", LINK) or put(values, "up/x"),
    "through a committed link": lambda values: put(values, "committed-link/x"),
    "a device": lambda values: put(values, "x", 0o20644),
    "a private config": lambda values: values.update(private={".sessionloop/config.yaml": "0" * 40}),
    "a missing file": lambda values: values["files"]["new.py"].update(blob="1" * 40),
    "an option for a branch": lambda values: values.update(branch="--force"),
    "a newer format": lambda values: values.update(version=2),
    "a wrong type": lambda values: values.update(files=[1]),
    "no JSON": lambda values: "{",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_or_hostile_work_changes_nothing(pair, remote, damage):
    laptop, desktop = pair
    (laptop.path / "committed-link").symlink_to("..")
    laptop.commit()
    laptop.write("new.py", "..")
    laptop.ok("checkpoint", "--send")
    rewrite(remote, DAMAGE[damage])

    before = read_state(desktop)
    assert desktop.sessionloop("take", "feature").exit_code == 3
    desktop.ok("catchup", "--fetch")
    assert read_state(desktop) == before
    assert not desktop.exists("../x") and not desktop.exists(".git/hooks/pre-push")


def test_nothing_is_written_through_a_link_of_the_users(pair, tmp_path):
    laptop, desktop = pair
    laptop.write("data/rows.csv", "1\n")
    laptop.ok("checkpoint", "--send")
    (tmp_path / "outside").mkdir()
    (desktop.path / "data").symlink_to(tmp_path / "outside")
    assert desktop.sessionloop("take").exit_code == 1
    assert not list((tmp_path / "outside").iterdir())


@pytest.mark.parametrize("command", ["take", "checkpoint --then Last --send"])
def test_a_kill_loses_nothing_and_a_rerun_finishes_the_job(pair, remote, tmp_path, at, command):
    at("2026-03-01T09:00:00Z")
    laptop, desktop = pair
    laptop.write("lib.py", LINES + "half = 1\n")
    laptop.write("draft.py", "x = 1\n")
    laptop.ok("wrap", "--next", "First", "--send")
    desktop.ok("take")
    (desktop.path / "draft.py").unlink()
    desktop.write("lib.py", LINES + "whole = 1\n")
    desktop.git("commit", "-qm", "Finish", "lib.py")
    desktop.ok("drift", "--accept", "uncommitted")
    desktop.write("more.py", "y = 1\n")
    killed = desktop
    if command == "take":
        desktop.ok("checkpoint", "--then", "Last", "--send")
        killed = laptop
    folders = [clone.path for clone in (laptop, desktop, remote)]
    for folder in folders:
        shutil.copytree(folder, tmp_path / "start" / folder.name)

    def run_until(moment):
        for folder in folders:
            shutil.rmtree(folder)
            shutil.copytree(tmp_path / "start" / folder.name, folder)
        return killed.run(sys.executable, "-P", KILLER, str(moment), str(killed.path), *command.split())

    for moment in choose_moments(command, int(run_until(-1).stderr.split()[-1])):
        assert run_until(moment).exit_code == -signal.SIGKILL
        killed.ok(*command.split())
        laptop.ok("take")
        assert laptop.git("status", "--porcelain") == desktop.git("status", "--porcelain"), moment
        assert (laptop.read("more.py"), laptop.json("catchup")["next"]) == ("y = 1\n", ["First", "Last"])
        laptop.ok("drift")


def test_two_clones_that_send_at_once_lose_nothing(pair, remote):
    from concurrent.futures import ThreadPoolExecutor

    laptop, desktop = pair
    desktop.git("switch", "-qc", "feature")
    laptop.write("a.py", "a = 1\n")
    desktop.write("b.py", "b = 1\n")
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda clone: clone.spawn("wrap", "--next", clone.path.name, "--send"), pair)
    assert [result.exit_code for result in results] == [0, 0]
    laptop.ok("take", "--merge")
    assert laptop.exists("a.py") and laptop.exists("b.py")
    assert sorted(laptop.json("catchup")["next"]) == ["checkout", "desktop"]

"""A store that a released version wrote must open whole. The sample is never edited."""

import os
import shutil

import pytest

from sessionloop.records.backups import contents, store
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project
from tests.records.backups.helpers import STORE, list_backups
from tests.support import HANDOFF, JOURNAL, LEDGER, ROOT


@pytest.fixture
def version_1(unborn):
    unborn.commit("Another history with the same files", {"app.py": "print('hello')\n", "old.py": "old\n"})
    shutil.copytree(ROOT / "tests/formats/backups-1", unborn.path / STORE)
    return unborn


def test_version_1_is_listed(version_1):
    assert [(backup["id"], backup["kind"], backup["left_out"]) for backup in list_backups(version_1)] == [
        ("4", "operation", [".env"]),
        ("3", "refused", [".env"]),
        ("2", "decide", []),
        ("1", "stop", []),
    ]


def test_the_notes_of_version_1_are_shown(version_1):
    answer = version_1.json("catchup")
    assert (answer["summary"], answer["next"]) == ("2023 is loaded", ["A step from a bisect"])
    assert answer["draft"]["open"] == ["A refused question"]


def test_version_1_is_restored(version_1):
    version_1.ok("restore", "--backup", "2", "app.py", "old.py")
    version_1.ok("restore")
    assert "precious" in version_1.read("app.py") and not version_1.exists("old.py")
    assert os.readlink(version_1.path / "link") == "app.py" and os.access(version_1.path / "run.sh", os.X_OK)
    assert version_1.read(os.fsdecode(b"caf\xe9.txt")) == "x\n"
    assert all(map(version_1.exists, (HANDOFF, JOURNAL, LEDGER)))


def test_the_later_keys_of_version_1_are_read(unborn):
    shutil.copytree(ROOT / "tests/formats/backups-1b", unborn.path / STORE)
    project = Project(discover.find(unborn.path))
    automatic, stop = store.read_backups(project, store.list_labels(project))

    def read(blob):
        return contents.read_content(project, contents.Shelf.WORK, blob)

    assert [backup["kind"] for backup in list_backups(unborn)] == ["auto", "stop"]
    assert read(automatic.files["src/new.py"].blob) == b"new\nby an agent\n"
    assert (read(stop.staged["app.py"].blob), read(stop.files["app.py"].blob)) == (b"staged\n", b"staged\nlater\n")
    assert (read(stop.files["lib/l.py"].blob), read(stop.files["lib/l.py"].base)) == (b"changed\n", b"base\n")
    assert read(stop.lost["lost.py"].blob) == b"lost work\n"
    assert (stop.folders, stop.unlisted, stop.lost_branches) == ({"lib": 0o755, "src": 0o700}, 3, ("0123456789ab",))

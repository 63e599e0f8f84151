"""What a sandbox kept in the worktree reaches git's folder with the next hook or writing command."""

import errno
import os
from contextlib import contextmanager

import pytest

from sessionloop.base.core import files
from sessionloop.repo.project import clone_folder
from tests.support import Repo

LOCAL = ".sessionloop/local"
STORE = ".git/sessionloop/private"


@contextmanager
def sandbox():
    """Git's folder can be read and not written. A mode would not hold root back."""

    def refuse_git_folder(change):
        def try_change(path):
            if ".git" in path.parts:
                raise OSError(errno.EROFS, os.strerror(errno.EROFS))
            return change(path)

        return try_change

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clone_folder, "_prepare", refuse_git_folder(clone_folder._prepare))
        patch.setattr(files, "remove", refuse_git_folder(files.remove))
        yield


@pytest.fixture
def kept(repo):
    repo.ok("init", "--private", "--no-hooks")
    repo.write("new.py", "new\n")
    with sandbox():
        repo.ok("decide", "Use cents")
        repo.ok("wrap", "--next", "Round")
    assert repo.exists(f"{LOCAL}/private") and repo.exists(f"{LOCAL}/backups")
    return repo


def end_turn(repo):
    repo.ok("hook", "codex", "stop", stdin="{}")


@pytest.mark.parametrize("words", ["hook codex start", "hook codex stop", "hook codex end", "resource add vm"])
def test_notes_and_backups_then_outlast_git_clean(kept, words):
    kept.ok(*words.split(), stdin="{}")
    assert not kept.exists(f"{LOCAL}/private") and not kept.exists(f"{LOCAL}/backups")
    kept.git("clean", "-fdxq")
    assert kept.json("catchup")["next"] == ["Round"]
    assert kept.json("decisions")["decisions"][0]["title"] == "Use cents"
    assert "new.py" in kept.json("restore")["restored"]


def test_reading_a_dry_run_and_a_hook_in_the_sandbox_move_nothing(kept):
    before = kept.files()
    kept.ok("catchup")
    kept.ok("decide", "Other", "--dry-run")
    with sandbox():
        end_turn(kept)
    assert before.items() <= kept.files().items()


def test_a_hook_does_not_wait_for_the_lock(kept):
    with files.locked(kept.path / ".git"):
        end_turn(kept)
    assert kept.exists(f"{LOCAL}/private")


def test_files_cross_from_another_disk(kept, monkeypatch):
    rename = files.rename

    def refuse_crossing(source, target):
        if ".git" in target.parts and ".git" not in source.parts:
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        rename(source, target)

    monkeypatch.setattr(files, "rename", refuse_crossing)
    end_turn(kept)
    kept.git("clean", "-fdxq")
    assert kept.json("catchup")["next"] == ["Round"]


@pytest.mark.parametrize("older, newer", [(STORE, f"{LOCAL}/private"), (f"{LOCAL}/private", STORE)])
def test_of_two_versions_the_newer_counts_and_the_older_is_kept(kept, older, newer):
    kept.write(f"{older}/notes.md", "older")
    os.utime(kept.path / older / "notes.md", (1, 1))
    kept.write(f"{newer}/notes.md", "newer")
    assert "sessionloop/replaced/notes-" in kept.ok("decide", "Other").stderr
    assert kept.read(f"{STORE}/notes.md") == "newer"
    assert [path.read_text() for path in (kept.path / ".git/sessionloop/replaced").iterdir()] == ["older"]


def test_backups_whose_numbers_another_worktree_took_get_new_ones(kept, tmp_path):
    kept.git("worktree", "add", "-q", str(tmp_path / "other"))
    Repo(tmp_path / "other").ok("checkpoint", "--next", "Theirs")
    end_turn(kept)
    names = sorted(os.listdir(kept.path / ".git/sessionloop/backups/manifests"))
    assert len({name.partition("-")[0] for name in names}) == len(names) == 3
    assert "-stop-" in names[-1]


def test_a_link_and_what_came_in_a_commit_are_not_moved(kept, tmp_path):
    (kept.path / LOCAL / "private/link.md").symlink_to(kept.path / "app.py")
    kept.git("add", "-f", f"{LOCAL}/backups")
    end_turn(kept)
    assert not kept.exists(f"{STORE}/link.md")
    assert [name.split("-")[1] for name in os.listdir(kept.path / ".git/sessionloop/backups/manifests")] == ["auto"]


def test_a_checkpoint_in_the_sandbox_replaces_one_from_outside(kept):
    kept.ok("checkpoint", "--next", "First")
    with sandbox():
        kept.ok("checkpoint", "--next", "Second")
    assert kept.ok("decide", "Other").stderr == ""
    kept.git("clean", "-fdxq")
    assert kept.json("catchup")["next"] == ["Second"]

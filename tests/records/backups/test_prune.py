import json
import os

import pytest

from sessionloop.base.core import user_dirs
from sessionloop.records.backups import prune
from tests.records.backups.helpers import STORE, add_submodule, list_kinds, list_stored, read_manifest, sh
from tests.support import LEDGER, Repo

TURN = ("hook", "claude", "stop")


@pytest.fixture
def save(repo, at):
    """Make a backup on some day, with one file that no other has. Returns the file's blob id."""

    def save_on(day, *command):
        at(f"2026-{day}T09:00:00Z")
        # Each version has the last one's lines, so that no work is lost.
        with open(repo.path / "work.py", "a") as file:
            file.write(f"{day} {command}\n")
        repo.ok(*(command or ["checkpoint"]), stdin="{}")
        return repo.git("hash-object", "work.py")

    return save_on


def list_blobs(repo):
    return {path.name for path in list_stored(repo, "work")}


def test_a_backup_goes_30_days_after_it_was_superseded(repo, save):
    blobs = [save("01-01"), save("03-01"), save("03-30")]
    assert list_blobs(repo) == set(blobs)
    newest = save("04-01")
    assert list_blobs(repo) == {*blobs[1:], newest}
    assert len(list_kinds(repo)) == 3


def test_a_branch_keeps_its_newest_stop_and_the_deliberate_backups_after_it(repo, save):
    save("01-01")
    kept = {save("01-02"), save("01-03", "decide", "First")}
    save("01-04", *TURN)
    kept |= {save("01-05", "decide", "Second"), save("01-06", *TURN)}
    repo.git("switch", "-qc", "other")
    kept.add(save("06-01"))
    assert list_blobs(repo) == kept


def test_a_renamed_branch_is_one_line(repo, save):
    save("01-01")
    repo.git("branch", "-m", "renamed")
    kept = {save("01-02"), save("06-01")}
    assert list_blobs(repo) == kept and not list_stored(repo, "gone")


def test_a_lost_decision_outlasts_the_work_of_its_backup(repo, save):
    old = save("01-01", "decide", "Old choice")
    sh(repo, f"rm {LEDGER}")
    for day in ("01-02", "03-01", "06-01"):
        save(day)
    assert old not in list_blobs(repo)
    repo.ok("restore")
    assert "Old choice" in repo.read(LEDGER)


def test_what_is_lost_staged_or_a_submodules_base_is_needed(repo, at):
    add_submodule(repo)
    at("2026-01-01T09:00:00Z")
    sh(repo, "seq 50 > lost.py")
    lost = repo.git("hash-object", "lost.py")
    repo.ok("checkpoint")
    sh(repo, "rm lost.py; echo more >> lib/l.py; echo staged > app.py; git add app.py; echo later >> app.py")
    for day in ("01-02", "03-01", "06-01"):
        at(f"2026-{day}T09:00:00Z")
        repo.ok("checkpoint", "-m", day)
    assert not list_stored(repo, "manifests")[0].name.startswith("000001")
    assert {lost, repo.git("rev-parse", ":app.py"), repo.git("-C", "lib", "rev-parse", ":l.py")} <= list_blobs(repo)


@pytest.mark.parametrize("afterwards", ["true", "git branch try"])
def test_a_deleted_branch_goes_30_days_after_a_stop_first_missed_it(repo, save, afterwards):
    repo.git("switch", "-qc", "try")
    tried = save("01-01")
    sh(repo, f"git add -A; git commit -qm Try; git switch -q main; git branch -qD try; {afterwards}")
    save("05-01", "decide", "This is no stop")
    save("06-01")
    save("06-30")
    assert tried in list_blobs(repo)
    save("07-02")
    assert tried not in list_blobs(repo) and not list_stored(repo, "gone")


def test_a_branch_that_is_back_is_not_gone(repo, save, remote):
    repo.git("switch", "-qc", "try")
    tried = save("01-01")
    sh(repo, "git add -A; git commit -qm Try; git push -q --no-verify origin try; git switch -q main")
    repo.git("branch", "-qD", "try")
    save("01-02")
    assert list_stored(repo, "gone")
    repo.git("branch", "-q", "try", "origin/try")
    save("06-01")
    assert tried in list_blobs(repo) and not list_stored(repo, "gone")


def test_notes_that_another_branch_went_on_from_do_not_become_lost(repo, save):
    save("01-01", "checkpoint", "-m", "Begun on main")
    repo.git("switch", "-qc", "other")
    for day in ("01-02", "01-03", "06-01"):
        save(day, "checkpoint", "-m", day)
    sh(repo, "git add -A; git commit -qm Work; git switch -q main")
    assert "notes" not in repo.verdicts()


def test_chunks_and_marks_go_with_their_backups(repo, save):
    save("01-01", "checkpoint", "-m", "One")
    for name in ("1", "2", "entry-old"):
        repo.write(f"{STORE}/dismissed/{name}", "")
    os.utime(repo.path / STORE / "dismissed/entry-old", (0, 0))
    save("01-02", "checkpoint", "-m", "Two")
    repo.write(f"{STORE}/dismissed/2", "")
    repo.write(f"{STORE}/dismissed/entry-new", "")
    save("06-01", "checkpoint", "-m", "Three")
    manifests = [json.loads(path.read_bytes()) for path in list_stored(repo, "manifests")]
    needed = {chunk for one in manifests for record in one["records"].values() for chunk in record["chunks"]}
    assert len(manifests) == 2 and {path.name for path in list_stored(repo, "records")} == needed
    assert [path.name for path in list_stored(repo, "dismissed")] == ["2", "entry-new"]


def test_a_manifest_in_a_newer_format_keeps_its_contents(repo, save):
    old = save("01-01")
    list_stored(repo, "manifests")[0].write_text(json.dumps({**read_manifest(repo), "version": 2}))
    save("01-02")
    save("06-01")
    assert old in list_blobs(repo)


def test_a_line_keeps_its_newest_automatic_backups(repo, save, monkeypatch):
    monkeypatch.setattr(prune, "MOST_AUTOMATIC", 3)
    stop = save("01-01")
    turns = [save(f"01-0{day}", *TURN) for day in range(2, 8)]
    assert list_kinds(repo) == ["stop", "auto", "auto", "auto"]
    assert list_blobs(repo) == {stop, *turns[-3:]}


def test_a_branch_that_only_hooks_saw_goes_too(repo, save):
    repo.ok("init")
    repo.commit()
    repo.git("switch", "-qc", "try")
    tried = save("01-01", *TURN)
    sh(repo, "rm work.py; git switch -q main; git branch -qD try")
    save("01-02", *TURN)
    assert tried in list_blobs(repo)
    save("02-05", *TURN)
    assert tried not in list_blobs(repo)


def test_the_caches_of_a_removed_worktree_go(repo, save, tmp_path):
    def count_slots(root):
        return sum(str(root).encode() in path.read_bytes() for path in user_dirs.cache_folder().iterdir())

    repo.ok("decide", "Tabs")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = Repo(tmp_path / "other")
    other.ok("checkpoint")
    save("01-01")
    assert count_slots(other.path)
    repo.git("worktree", "remove", "--force", str(other.path))
    save("01-02")
    assert count_slots(repo.path) and not count_slots(other.path)


def test_pruning_runs_once_a_day(repo, save):
    save("01-01")
    repo.write(f"{STORE}/work/stray", "")
    save("01-01", "decide", "The same day")
    assert "stray" in list_blobs(repo)
    save("01-02")
    assert "stray" not in list_blobs(repo)


def test_the_order_of_backups_does_not_depend_on_the_clock(repo, save):
    save("03-01")
    newest = save("02-25")
    sh(repo, "rm work.py")
    repo.ok("restore")
    assert repo.git("hash-object", "work.py") == newest

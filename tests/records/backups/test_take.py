"""What a backup holds, and where it is kept."""

import os
import zlib

import pytest

from sessionloop.base.core import stamps
from sessionloop.records.backups import saver
from tests.records.backups.helpers import (
    FALLBACK,
    STORE,
    add_submodule,
    list_backups,
    list_stored,
    read_manifest,
    read_work,
    sh,
)
from tests.support import HANDOFF, JOURNAL, LEDGER, Repo, conflict, fake_github_token, noise


def read_all_contents(repo):
    paths = [*list_stored(repo, "work"), *list_stored(repo, "records")]
    return b"".join(zlib.decompress(path.read_bytes()) for path in paths).decode()


@pytest.mark.parametrize(
    "command, record",
    [
        ("checkpoint", HANDOFF),
        ("wrap", JOURNAL),
        ("session close -m Done --complete", HANDOFF),
        ("decide X", LEDGER),
    ],
)
def test_every_stop_and_decision_takes_a_backup(repo, command, record):
    repo.ok("session", "start")
    repo.write("new.py", "new\n")
    written = repo.json(*command.split())["written"]
    [backup] = list_backups(repo)
    assert (backup["id"], backup["branch"]) == ("1", "main")
    assert {"new.py", record} <= set(backup["files"])
    assert not [path for path in written if "backups" in path]


def test_git_shows_and_sends_nothing_of_it(repo, remote):
    repo.write("new.py", "precious\n")
    blob = repo.git("hash-object", "new.py")
    refs = repo.git("for-each-ref")
    repo.ok("checkpoint")
    assert repo.git("status", "--short").split() == ["??", HANDOFF, "??", "new.py"]
    assert repo.git("for-each-ref") == refs
    repo.git("push", "-q", "--mirror")
    assert remote.run("git", "cat-file", "-e", blob).exit_code != 0


def test_only_its_owner_can_open_the_store(repo):
    repo.ok("checkpoint")
    assert (repo.path / STORE).stat().st_mode & 0o777 == 0o700


def test_equal_content_is_stored_once_under_its_blob_id(repo):
    repo.write("a.py", "same\n")
    repo.write("b.py", "same\n")
    repo.ok("checkpoint", "-m", "One")
    repo.ok("checkpoint", "-m", "Two")
    assert [path.name for path in list_stored(repo, "work")] == [repo.git("hash-object", "a.py")]


def test_a_repeat_writes_no_backup_and_names_the_last(repo):
    repo.write("new.py", "new\n")
    assert [repo.json("wrap", "-m", "Same")["backup"] for _ in range(2)] == ["1", "1"]


def test_a_dry_run_takes_none(repo):
    assert repo.json("wrap", "--dry-run")["backup"] is None
    assert not repo.exists(STORE)


def test_ignored_work_is_left_alone_but_ignored_records_are_saved(repo):
    repo.commit("Ignore", {".gitignore": f"build\n{HANDOFF}\n.sessionloop\n"})
    repo.write("build", "output\n")
    repo.ok("checkpoint", "--task", "First", "--next", "Step")
    [plan] = repo.json("checkpoint", "--task", "Second")["plans"]
    repo.ok("checkpoint", "-m", "Later")
    assert list_backups(repo)[0]["files"] == [plan["path"], HANDOFF]


@pytest.mark.parametrize("config", ["", "rules: {secret: off}"])
@pytest.mark.parametrize("command", ["checkpoint", "wrap", "wrap --force", "decide X"])
def test_a_file_with_a_secret_is_left_out_and_named(repo, command, config):
    repo.config(config)
    repo.write("app.py", f"TOKEN = '{fake_github_token()}'\n")
    assert "left out of the backup: app.py (it may hold a secret)" in repo.json(*command.split())["warnings"]
    assert fake_github_token() not in read_all_contents(repo)


def test_a_secret_that_was_typed_into_the_ledger_is_left_out_too(repo):
    repo.write(LEDGER, f"# Decisions\n\n{fake_github_token()}\n")
    repo.ok("checkpoint")
    assert list_backups(repo)[0]["left_out"] == [LEDGER]


def test_conflict_markers_do_not_hide_a_secret_file(repo):
    repo.write(".env", conflict())
    repo.ok("checkpoint")
    assert list_backups(repo)[0]["left_out"] == [".env"]


def test_a_secret_that_a_check_writes_after_the_gate_is_left_out(repo):
    repo.ok("wrap", "--verify", "echo A=1 > .env")
    assert list_backups(repo)[0]["left_out"] == [".env"]


def test_an_allowed_secret_is_saved(repo):
    repo.config("allow: {paths: [fixture.py]}")
    repo.write("fixture.py", fake_github_token())
    repo.ok("checkpoint")
    assert "fixture.py" in list_backups(repo)[0]["files"]


def test_a_file_over_10_mb_is_left_out_and_named(repo):
    repo.write("fits.bin", bytes(10 << 20))
    repo.write("large.bin", bytes((10 << 20) + 1))
    assert "left out of the backup: large.bin (it is over 10 MB)" in repo.json("checkpoint")["warnings"]


def test_when_room_runs_out_tracked_and_small_files_come_first(repo, monkeypatch):
    monkeypatch.setattr(saver, "LARGEST_BACKUP", 100)
    for name, size in (("app.py", 60), ("a-large.txt", 39), ("small.txt", 10)):
        repo.write(name, "x" * size)
    assert "left out of the backup: a-large.txt (the backup reached 100 MB)" in repo.json("checkpoint")["warnings"]


def test_a_wrap_stores_only_the_part_of_a_long_journal_that_changed(repo):
    entries = (
        f"## 2026-01-01 — Day {day}\n\n### State at wrap\n\n{noise(400, seed=day)}\n\n" for day in range(1000)
    )
    repo.write(JOURNAL, "# Updates\n\n" + "".join(entries))
    repo.ok("wrap", "-m", "One")
    before = len(read_all_contents(repo))
    repo.ok("wrap", "-m", "Two")
    assert len(read_all_contents(repo)) - before < before / 4


def test_the_next_backup_mends_a_damaged_copy(repo):
    repo.write("new.py", "new\n")
    repo.ok("checkpoint")
    list_stored(repo, "work")[0].write_bytes(b"")
    repo.ok("checkpoint")
    sh(repo, "rm new.py")
    assert repo.json("restore")["restored"] == ["new.py"]


def test_placeholders_and_our_own_worktrees_are_not_work(repo):
    repo.commit("More", {"emptied.py": "x\n", "masked.json": "{}\n"})
    repo.commit("Later")
    sh(repo, "git worktree add -q .claude/worktrees/fix; : > .bashrc; : > emptied.py; rm masked.json")
    os.mkfifo(repo.path / "masked.json")
    sh(repo, ": > staged.py; git add staged.py")
    repo.ok("wrap", "-m", "Work")
    assert set(read_manifest(repo)["files"]) == {"emptied.py", "staged.py"}
    written = repo.read(JOURNAL) + repo.read(HANDOFF)
    assert [name for name in ("emptied.py", "bashrc", ".claude", "masked") if name in written] == ["emptied.py"]


def test_a_staged_version_is_saved_where_it_is_a_third_one(repo):
    sh(repo, "echo one > app.py; echo gone > run.sh; chmod +x run.sh; echo same > same.py; git add .")
    sh(repo, "echo two > app.py; rm run.sh")
    repo.ok("checkpoint")
    staged = read_manifest(repo)["staged"]
    assert {path: (read_work(repo, file["blob"]), file["mode"]) for path, file in staged.items()} == {
        "app.py": ("one\n", 0o100644),
        "run.sh": ("gone\n", 0o100755),
    }
    assert staged["app.py"]["base"] == repo.git("rev-parse", "HEAD:app.py")


@pytest.mark.parametrize("is_large", [False, True])
def test_a_staged_version_has_the_same_limits(repo, is_large):
    repo.write("app.py", bytes(11 << 20) if is_large else f"token = '{fake_github_token()}'\n")
    sh(repo, "git add app.py; echo harmless > app.py")
    assert "left out of the backup: the staged version of app.py" in repo.ok("checkpoint").stderr
    assert read_manifest(repo)["staged"] == {} and fake_github_token() not in read_all_contents(repo)


def test_the_modes_of_folders_are_saved(repo):
    sh(repo, "mkdir -p a/b; echo x > a/b/c.py; chmod 700 a; chmod 750 a/b")
    repo.ok("checkpoint")
    assert read_manifest(repo)["folders"] == {"a": 0o700, "a/b": 0o750}


def test_changes_inside_a_submodule_are_saved_with_their_base(repo):
    add_submodule(repo)
    repo.write("lib/new.py", "new\n")
    assert "uncommitted file" not in repo.ok("checkpoint").output
    assert set(read_manifest(repo)["files"]) == {"lib/new.py"}
    repo.write("lib/l.py", "changed\n")
    repo.write("lib/key.py", f"token = '{fake_github_token()}'\n")
    repo.ok("checkpoint")
    manifest = read_manifest(repo)
    assert [read_work(repo, manifest["files"]["lib/l.py"][key]) for key in ("blob", "base")] == [
        "changed\n",
        "base\n",
    ]
    assert manifest["left_out"] == {"lib/key.py": "secret"}


def test_of_very_many_files_the_tracked_and_source_like_ones_are_saved(repo):
    for number in range(1300):
        repo.write(f"node_modules/f{number}.js", "x\n")
        repo.write(f"src/generated/f{number}.py", "x\n")
        repo.write(f"data/f{number}.csv", "x\n")
    precious = {"app.py", "work.py", "src/z/deep/new.py"}
    for path in precious:
        repo.write(path, "precious\n" * 100)
    repo.write("node_modules/z.js", f"token = '{fake_github_token()}'\n")
    assert "holds 2,500 files: 1,404 more, in node_modules/, data/;" in repo.ok("checkpoint").stderr
    manifest = read_manifest(repo)
    assert (len(manifest["files"]), manifest["unlisted"], manifest["left_out"]) == (2500, 1404, {})
    assert precious <= set(manifest["files"]) and all(f"{path}: " in repo.read(HANDOFF) for path in precious)
    refused = repo.sessionloop("wrap", "-m", "Work")
    assert refused.exit_code == 1 and "node_modules/z.js" in refused.output


@pytest.fixture
def settled(repo, monkeypatch):
    """A checkpoint of `new.py`, made as if the file had been written long before."""
    repo.write("new.py", "x" * 80)
    with monkeypatch.context() as patch:
        patch.setattr(stamps, "_FINE_TICK", -(10**12))
        patch.setattr(stamps, "_COARSE_TICK", -(10**12))
        repo.ok("checkpoint")
        yield repo


def test_an_unchanged_file_is_not_read_again(settled, monkeypatch):
    before = read_manifest(settled)["files"]
    monkeypatch.delattr(saver, "_read_work")
    settled.ok("checkpoint", "-m", "Again")
    assert len(list_backups(settled)) == 2 and read_manifest(settled)["files"] == before


def test_a_change_that_keeps_size_and_time_is_seen(settled):
    facts = (settled.path / "new.py").stat()
    settled.write("new.py", f"token = '{fake_github_token()}'\n".ljust(facts.st_size))
    os.utime(settled.path / "new.py", ns=(facts.st_atime_ns, facts.st_mtime_ns))
    assert (settled.path / "new.py").stat().st_size == facts.st_size
    assert "GitHub token" in settled.ok("checkpoint").output
    assert read_manifest(settled)["left_out"] == {"new.py": "secret"}


def test_a_damaged_copy_is_not_reused(settled):
    list_stored(settled, "work")[0].write_bytes(b"")
    settled.ok("checkpoint")
    assert read_work(settled, read_manifest(settled)["files"]["new.py"]["blob"]) == "x" * 80


@pytest.fixture
def sandboxed(repo):
    """A file in the store's place makes it unwritable, even for root."""
    repo.write(".git/sessionloop", "")
    repo.write("new.py", "new\n")
    return repo


def test_with_a_read_only_git_folder_the_store_is_in_the_local_folder(sandboxed):
    sandboxed.ok("checkpoint")
    assert sandboxed.exists(f"{FALLBACK}/manifests") and ".sessionloop" not in sandboxed.git("status", "--short")


def test_backups_in_both_places_form_one_sequence(sandboxed):
    sandboxed.ok("checkpoint")
    sh(sandboxed, "rm .git/sessionloop new.py")
    sandboxed.ok("decide", "Outside the sandbox")
    assert [backup["id"] for backup in list_backups(sandboxed)] == ["2", "1"]
    assert sandboxed.json("restore")["restored"] == ["new.py"]


def test_a_store_that_came_in_a_commit_is_not_believed(sandboxed, tmp_path):
    sandboxed.ok("checkpoint")
    sh(sandboxed, f"git add -f {FALLBACK}; git commit -qm Store")
    assert list_backups(sandboxed.clone(tmp_path / "clone")) == []


def test_a_store_behind_a_link_is_not_believed(sandboxed, tmp_path):
    sandboxed.ok("checkpoint")
    os.rename(sandboxed.path / FALLBACK, tmp_path / "moved")
    os.symlink(tmp_path / "moved", sandboxed.path / FALLBACK)
    assert list_backups(sandboxed) == []


def test_a_backup_that_fails_is_only_a_warning(sandboxed):
    sandboxed.write(FALLBACK, "")
    answer = sandboxed.json("wrap")
    assert (answer["ok"], answer["backup"]) == (True, None)
    assert [warning for warning in answer["warnings"] if warning.startswith("no backup was made")]


def test_worktrees_share_one_store(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "topic"))
    Repo(tmp_path / "topic").ok("checkpoint")
    assert [backup["branch"] for backup in list_backups(repo)] == ["topic"]


def test_doctor_shows_the_size_of_the_store(repo):
    repo.write("data.bin", os.urandom(1 << 20))
    repo.ok("checkpoint")
    assert f"backups: 1 backup, 1.0 MB in {STORE}" in repo.sessionloop("doctor").stdout

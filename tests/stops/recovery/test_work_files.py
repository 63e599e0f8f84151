import json
import os

import pytest

from tests.records.backups.helpers import follow, list_backups, list_stored, sh
from tests.support import HANDOFF, Repo, fake_github_token

WORK = "print('hello')\nprecious = compute()\n"


@pytest.fixture
def saved(repo):
    repo.write("app.py", WORK)
    repo.write("src/new.py", "new\n")
    repo.ok("checkpoint", "--next", "Step")
    return repo


def restore(repo, *words, **options):
    answer = repo.json("restore", *words, **options)
    assert answer["ok"] == (not answer["left"])
    return answer["restored"], answer["left"]


@pytest.mark.parametrize(
    "script",
    [
        "git checkout .",
        "git reset --hard",
        "git clean -fdx",
        "git stash -u; git stash drop",
        "git reset --hard; git clean -fdx; git reflog expire --expire=now --all; git gc -q --prune=now",
        "git reset --hard; git clean -fdx; git branch -m renamed",
        "git switch -c new; git reset --hard; git clean -fdx",
    ],
)
def test_everything_comes_back_after(saved, script):
    before = {path: data for path, data in saved.files().items() if "/local/" not in path}
    sh(saved, script)
    saved.ok("restore")
    assert {path: data for path, data in saved.files().items() if "/local/" not in path} == before


def test_the_work_of_a_removed_worktree_comes_back_on_its_branch(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "topic"))
    Repo(tmp_path / "topic").write("new.py", "new\n")
    Repo(tmp_path / "topic").ok("checkpoint")
    sh(repo, f"git worktree remove --force {tmp_path}/topic")
    assert restore(repo) == ([], [])
    repo.git("switch", "-q", "topic")
    assert restore(repo) == ([HANDOFF, "new.py"], [])


def test_a_detached_head_has_its_own_worktrees_backups(repo, tmp_path):
    sh(repo, f"git switch -q --detach; git worktree add -q --detach {tmp_path}/other; echo x > new.py")
    repo.ok("checkpoint")
    sh(repo, "rm new.py")
    assert restore(Repo(tmp_path / "other")) == ([], [])
    assert restore(repo) == (["new.py"], [])


def test_a_repo_with_no_commit_gets_its_files_back(unborn):
    unborn.write("new.py", "new\n")
    unborn.ok("checkpoint")
    unborn.git("clean", "-fdxq")
    assert restore(unborn) == ([HANDOFF, "new.py"], [])


def test_a_second_restore_changes_nothing(saved):
    sh(saved, "git checkout .; git clean -fdx")
    saved.ok("restore")
    assert saved.json("restore")["written"] == []


def test_a_dry_run_changes_nothing(saved):
    saved.write("app.py", "other\n")
    sh(saved, "git clean -fdx")
    before = saved.files()
    assert saved.json("restore", "--force", "--dry-run")["would_write"] == ["src/new.py", HANDOFF, "app.py"]
    assert saved.files() == before and len(list_backups(saved)) == 1


def test_modes_links_and_odd_names_come_back(repo):
    names = ["two words", "line\nbreak", os.fsdecode(b"caf\xe9"), "-dash", '"quoted"', ":(glob)*"]
    for name in names:
        repo.write(name, b"\0\xff\r\n", mode=0o750)
    sh(repo, "ln -s nowhere link; chmod +x app.py")
    repo.ok("checkpoint")
    sh(repo, "git checkout .; git clean -fdx")
    repo.ok("restore")
    assert {((repo.path / name).read_bytes(), (repo.path / name).stat().st_mode) for name in names} == {
        (b"\0\xff\r\n", 0o100750)
    }
    assert os.readlink(repo.path / "link") == "nowhere" and os.access(repo.path / "app.py", os.X_OK)


@pytest.mark.parametrize(
    "script",
    ["rm app.py", "rm app.py; mkdir app.py; echo x > app.py/in", "rm -r lib; echo x > lib", "ln -sf lib app.py"],
)
def test_deletions_and_changes_of_kind_are_redone(repo, script):
    repo.commit("Folder", {"lib/a.py": "a\n"})
    sh(repo, script)
    repo.ok("checkpoint")
    before = repo.git("status", "--short")
    sh(repo, "git reset --hard; git clean -fdx")
    repo.ok("restore")
    assert repo.git("status", "--short") == before


def test_a_deletion_is_not_redone_over_new_content_even_by_force(repo):
    sh(repo, "rm app.py; sessionloop checkpoint; echo new > app.py")
    assert restore(repo, "--force") == ([], ["app.py"])


def test_a_file_with_other_content_is_left(saved):
    saved.write("app.py", "newer\n")
    result = saved.sessionloop("restore")
    assert result.exit_code == 1 and saved.read("app.py") == "newer\n"
    follow(saved, result.stdout)
    assert saved.read("app.py") == WORK


@pytest.mark.parametrize(
    "script",
    [
        "echo more >> app.py",
        "echo rewritten > app.py; git commit -qam Work",
        "mv src/new.py src/renamed.py",
        "git add -A; git commit -qm Work; git rm -q src/new.py; git commit -qm Remove",
        "git switch -qc feat; git add -A; git commit -qm Work; git switch -q main",
    ],
)
def test_work_that_was_committed_or_carried_on_is_not_put_back(saved, script):
    sh(saved, script)
    assert restore(saved) == ([], [])


def test_a_named_file_that_differs_is_restored_or_left(saved):
    sh(saved, "echo more >> app.py")
    assert restore(saved, "app.py") == ([], ["app.py"])
    saved.commit()
    assert restore(saved, "app.py") == (["app.py"], [])


def test_a_teammates_commit_to_the_file_is_pointed_out(saved):
    sh(saved, "echo theirs > app.py; git commit -qam Theirs")
    assert "a commit has changed app.py since the backup" in saved.ok("restore", "app.py").stderr


@pytest.mark.parametrize(
    "script",
    [
        "git checkout .; git update-index --assume-unchanged app.py; echo hidden > app.py",
        "git checkout .; git update-index --skip-worktree app.py; echo hidden > app.py",
        "git rm -qf app.py; git commit -qm Untrack; echo app.py > .gitignore; echo hidden > app.py",
    ],
)
def test_changes_that_git_status_hides_are_not_overwritten_without_a_backup(saved, script):
    sh(saved, script)
    assert restore(saved, "app.py") == ([], ["app.py"])
    follow(saved, saved.ok("restore", "--force", "app.py").stdout)
    assert saved.read("app.py") == "hidden\n"


@pytest.mark.parametrize(
    "setting",
    ["git config core.autocrlf true", "echo 'app.py working-tree-encoding=UTF-16' > .git/info/attributes"],
)
def test_a_file_that_git_converts_on_checkout_is_as_head_has_it(saved, setting):
    sh(saved, f"rm app.py; {setting}; git checkout app.py")
    assert restore(saved) == (["app.py"], [])


def test_force_keeps_what_it_overwrites_but_never_offers_it_again(saved):
    saved.write("app.py", "newer\n")
    assert saved.json("restore", "--force")["backup"] == "2"
    saved.git("checkout", "app.py")
    saved.ok("restore")
    assert saved.read("app.py") == WORK
    saved.ok("restore", "--backup", "2", "--force")
    assert saved.read("app.py") == "newer\n"


def test_force_never_overwrites_what_no_backup_can_hold(saved):
    saved.write("app.py", fake_github_token())
    assert restore(saved, "--force") == ([], ["app.py"])


def test_a_decision_after_the_stop_has_the_newer_content(saved):
    saved.write("app.py", "newer\n")
    sh(saved, "rm src/new.py; sessionloop decide X; git checkout app.py")
    assert restore(saved) == (["app.py", "src/new.py"], [])
    assert saved.read("app.py") == "newer\n"


def test_a_checkpoint_carries_vanished_files_into_its_backup(saved):
    sh(saved, "rm app.py src/new.py")
    assert "`sessionloop restore`" in saved.ok("checkpoint", "-m", "Later").stderr
    assert restore(saved) == (["app.py", "src/new.py"], [])


def test_a_wrap_carries_the_loss_until_it_is_mended(saved):
    sh(saved, "rm src/new.py")
    for summary in ("Lunch", "Home"):
        assert "drift still stands" in saved.ok("wrap", "-m", summary).stderr
        assert saved.verdicts()["uncommitted"] == "concerning"
    assert restore(saved) == (["src/new.py"], [])
    saved.ok("drift")


@pytest.mark.parametrize("cwd, typed", [("src", "new.py"), ("src", "."), (".", "src/"), ("src", "../src/new.py")])
def test_a_path_is_a_file_or_folder_from_where_the_user_stands(saved, cwd, typed):
    sh(saved, "rm src/new.py; git checkout app.py")
    assert restore(saved, typed, cwd=cwd) == (["src/new.py"], [])


@pytest.mark.parametrize(
    "words, cause",
    [
        (["../outside"], "outside the repo"),
        ([".git/config"], "have no .git/config"),
        (["--backup", "9"], "there is no backup 9"),
        (["--list", "app.py"], "--list takes no path"),
    ],
)
def test_bad_input(saved, words, cause):
    result = saved.sessionloop("restore", *words)
    assert result.exit_code == 2 and cause in result.stderr


def test_a_file_that_only_an_older_backup_has_is_pointed_to(saved):
    sh(saved, "rm src/new.py; sessionloop drift --accept uncommitted; sessionloop wrap")
    assert "add `--backup 1`" in saved.sessionloop("restore", "src/new.py").stderr


def test_nothing_is_written_through_a_link(saved, tmp_path):
    sh(saved, f"rm -r src; mkdir {tmp_path}/outside; ln -s {tmp_path}/outside src")
    assert restore(saved, "--force") == ([], ["src/new.py"])
    assert not list((tmp_path / "outside").iterdir())


@pytest.mark.parametrize("path", ["../escaped", ".git/escaped"])
def test_a_path_in_a_manifest_cannot_lead_out(saved, path):
    [manifest] = list_stored(saved, "manifests")
    manifest.write_text(manifest.read_text().replace('"src/new.py"', json.dumps(path)))
    assert restore(saved) == ([], [path]) and not saved.exists(path)


def test_a_damaged_copy_is_named_and_the_rest_comes_back(saved):
    blob = saved.git("hash-object", "app.py")
    damaged, other = sorted(list_stored(saved, "work"), key=lambda path: path.name != blob)
    damaged.write_bytes(other.read_bytes())
    sh(saved, "rm src/new.py; git checkout app.py")
    assert restore(saved) == (["src/new.py"], ["app.py"])


@pytest.mark.parametrize("content", ["", "[]", '{"version": 1}', '{"version": 2}'])
def test_a_manifest_that_cannot_be_read_is_named_and_skipped(saved, content):
    saved.ok("checkpoint", "-m", "Later")
    list_stored(saved, "manifests")[1].write_text(content)
    sh(saved, "rm src/new.py")
    assert "backup 2 is skipped" in saved.ok("restore").stderr and saved.exists("src/new.py")


def test_a_restore_keeps_what_a_teammate_has_committed_since(repo):
    repo.commit("Lines", {"a.txt": "1\n2\n3\n4\n"})
    repo.write("a.txt", "1\n2\n3\n4\nmine\n")
    repo.ok("checkpoint")
    repo.write("a.txt", "theirs\n2\n3\n4\n")
    repo.git("commit", "-qm", "Theirs", "--author", "Other <other@example.invalid>", "a.txt")
    assert repo.json("restore")["restored"] == ["a.txt"]
    assert repo.read("a.txt") == "theirs\n2\n3\n4\nmine\n"
    assert repo.ok("restore", "--json").json["restored"] == []


def test_what_was_accepted_as_gone_comes_back_only_by_name(saved):
    sh(saved, "rm src/new.py; sessionloop drift --accept uncommitted; git checkout -q app.py")
    assert restore(saved) == (["app.py"], [])
    assert saved.json("restore", "src/new.py")["restored"] == ["src/new.py"]


def test_a_file_that_is_checked_out_with_crlf_is_merged_like_any_other(repo):
    repo.commit("List", {"list.txt": "".join(f"{number}\n" for number in range(20))})
    sh(repo, "git config core.autocrlf true; rm list.txt; git checkout -q .; printf 'mine\\r\\n' >> list.txt")
    sh(repo, "sessionloop wrap --commit; git checkout -q list.txt; sed -i 1s/0/ZERO/ list.txt; git commit -qam Top")
    repo.ok("restore")
    content = repo.files()["list.txt"]
    assert content.startswith(b"ZERO\r\n") and content.endswith(b"19\r\nmine\r\n")


def test_the_command_that_undoes_a_forced_restore_names_every_file(repo):
    sh(repo, "for n in $(seq 12); do echo old $n > f$n; done; sessionloop checkpoint")
    sh(repo, "for n in $(seq 12); do echo new $n > f$n; done")
    follow(repo, repo.ok("restore", "--force").stdout)
    assert all(repo.read(f"f{number}") == f"new {number}\n" for number in range(1, 13))


def test_a_teammates_similar_file_is_no_rename(repo):
    manifest = "kind: Deployment\nnamespace: production\nreplicas: 3\npolicy: IfNotPresent\nname: {}\n"
    repo.write("billing.yaml", manifest.format("billing"))
    sh(repo, "sessionloop wrap --commit; rm billing.yaml")
    repo.commit("Theirs", {"search.yaml": manifest.format("search")})
    assert repo.verdicts()["uncommitted"] == "concerning" and restore(repo) == (["billing.yaml"], [])


def test_work_that_moved_to_another_file_is_not_put_back(repo):
    repo.write("app.py", repo.read("app.py") + "def tax(order):\n    return order.total * rate\n")
    sh(repo, "sessionloop wrap --commit; tail -2 app.py > tax.py; git checkout -q app.py")
    assert restore(repo) == ([], [])


def test_a_crowd_of_files_that_was_moved_has_not_vanished(repo, monkeypatch):
    monkeypatch.setattr("sessionloop.safety.drift.search._MOST_FILES", 3)
    sh(repo, "mkdir a; for n in $(seq 9); do echo $n > a/$n.js; done; sessionloop wrap --commit; mv a b")
    assert repo.verdicts()["uncommitted"] == "expected"

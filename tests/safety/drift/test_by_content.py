"""What drift makes of uncommitted work once a backup has its content."""

import pytest

from tests.records.backups.helpers import find_row, follow, list_backups, sh
from tests.support import Repo, fake_github_token

BASE = "import os\n\ndef load(path):\n    return open(path).read()\n\nobsolete = True\n"
WORK = BASE.replace("obsolete = True", "cache_key = (tenant, user)")
NEW = "def fill(name):\n    rows = fetch(name)\n    store(rows)\n    return len(rows)\n"


@pytest.fixture
def saved(repo):
    repo.commit("Base", {"app.py": BASE})
    repo.write("app.py", WORK)
    repo.write("src/new.py", NEW)
    repo.ok("checkpoint")
    return repo


@pytest.mark.parametrize(
    "script, message",
    [
        ("git checkout app.py; echo 'debug = 1' >> app.py", "discarded, then edited again: app.py"),
        (": > src/new.py", "discarded, then edited again: src/new.py"),
        ("git checkout app.py; git mv app.py main.py", "vanished: app.py"),
        ("rm src/new.py; echo unrelated > other.py", "vanished: src/new.py"),
    ],
)
def test_lost_work_is_concerning(saved, script, message):
    sh(saved, script)
    row = find_row(saved, "uncommitted")
    assert row["verdict"] == "concerning" and message in row["message"]


@pytest.mark.parametrize(
    "script, message",
    [
        ("echo 'import sys' > src/new.py", "edited further: src/new.py"),
        (
            """tr -d ' ' < src/new.py | sed 's/(name)/(\\n name,\\n)/' > fill.py; rm src/new.py""",
            "renamed: src/new.py",
        ),
        ("sed -i.bak 's/cache_key.*/wholly = different/' app.py", "edited further: app.py"),
        ("git commit -qam Work; git show HEAD~:app.py > app.py; echo x >> app.py", "committed since: app.py"),
        (
            "grep cache app.py > keys.py; git checkout app.py; echo 'import keys' >> app.py",
            "moved to other files: app.py",
        ),
        ("mv src/new.py fill.py; echo more >> fill.py", "renamed: src/new.py"),
        ("mv src/new.py fill.py; echo more >> fill.py; git add -A; git commit -qm Work", "renamed: src/new.py"),
        ("git mv app.py main.py; sed -i.bak 's/tenant/tenant_id/' main.py; rm *.bak", "renamed: app.py"),
    ],
)
def test_work_that_went_on_is_expected(saved, script, message):
    sh(saved, script)
    row = find_row(saved, "uncommitted")
    assert row["verdict"] == "expected" and message in row["message"]


def test_a_similar_file_that_was_there_all_along_is_no_rename(repo):
    repo.write("first.py", NEW + "first = 1\n")
    repo.write("second.py", NEW + "second = 2\n")
    sh(repo, "sessionloop checkpoint; rm first.py")
    assert repo.verdicts()["uncommitted"] == "concerning"


def test_the_fix_for_vanished_work_brings_it_back(saved):
    sh(saved, "git checkout app.py; rm src/new.py")
    follow(saved, find_row(saved, "uncommitted")["fix"])
    assert saved.verdicts()["uncommitted"] == "matched"


@pytest.mark.parametrize("between", ["true", "sessionloop checkpoint -m Later"])
def test_the_fix_for_discarded_work_works_from_any_folder_and_keeps_the_later_edit(saved, between):
    sh(saved, f"git checkout app.py; echo 'debug = 1' >> app.py; {between}")
    follow(saved, saved.sessionloop("drift", cwd="src").stdout, cwd="src")
    assert saved.read("app.py") == WORK
    saved.ok("restore", "--force", "--backup", list_backups(saved)[0]["id"], "app.py")
    assert "debug = 1" in saved.read("app.py")


def test_the_fix_names_the_backup_where_a_plain_restore_would_not_look(saved):
    sh(saved, "git switch -qc feat; echo later > 'odd name'; sessionloop checkpoint; git switch -q main; rm odd*")
    follow(saved, find_row(saved, "uncommitted")["fix"])
    assert saved.read("odd name") == "later\n"


def test_the_work_of_a_removed_worktree_has_vanished(repo, tmp_path):
    sh(repo, f"git worktree add -q {tmp_path}/topic")
    sh(Repo(tmp_path / "topic"), "echo new > new.py; sessionloop wrap --commit")
    sh(repo, f"git worktree remove --force {tmp_path}/topic; git switch -q topic")
    follow(repo, find_row(repo, "uncommitted")["fix"])
    assert repo.read("new.py") == "new\n"


def test_a_file_that_no_backup_has_is_said_to_have_none(repo):
    repo.write("leak.py", fake_github_token())
    sh(repo, "sessionloop checkpoint; rm leak.py")
    row = find_row(repo, "uncommitted")
    assert row["verdict"] == "inconclusive" and "no backup has them to compare with: leak.py" in row["message"]

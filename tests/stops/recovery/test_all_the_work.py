"""What nobody wrapped, what was only staged, and what lay in a submodule or a closed folder comes back too."""

import stat

import pytest

from tests.records.backups.helpers import find_row, sh

TURN = "echo '{}' | sessionloop hook claude stop"


@pytest.fixture
def adopted(repo):
    repo.ok("wrap", "--commit")
    return repo


def test_restore_undoes_an_agents_reset_and_goes_no_further_back(adopted):
    sh(adopted, f"echo 'probe()' > try.py; {TURN}; rm try.py; echo 'DAY = 86400' >> app.py; {TURN}")
    sh(adopted, f"git reset -q --hard; echo 'later()' > later.py; {TURN}")
    row = find_row(adopted, "uncommitted")
    assert row["verdict"] == "expected" and "`sessionloop restore`" in row["fix"]
    assert [adopted.json("restore")["restored"] for _ in range(2)] == [["app.py"], []]
    assert "86400" in adopted.read("app.py") and not adopted.exists("try.py")


def test_a_wrap_after_an_agents_reset_names_the_backup(adopted):
    sh(adopted, f"echo 'DAY = 86400' >> app.py; {TURN}; git reset -q --hard")
    sh(adopted, adopted.ok("wrap", "-m", "Home").stderr.split("`")[1])
    assert "86400" in adopted.read("app.py")


def test_a_first_checkpoint_that_a_hook_made_is_automatic_too(repo):
    repo.ok("init", "--team", "--no-hooks")
    sh(repo, "git add -A; git commit -qm Team; git switch -qc feat; echo 'probe()' > try.py")
    sh(repo, "echo '{}' | sessionloop hook claude compact; rm try.py")
    assert repo.verdicts()["uncommitted"] == "expected"


def test_staged_content_goes_back_in_the_index(adopted):
    sh(adopted, "echo 'staged()' > app.py; git add app.py; echo 'on_disk()' > app.py; sessionloop wrap")
    sh(adopted, "git checkout -q HEAD app.py; sessionloop restore")
    assert (adopted.git("show", ":app.py"), adopted.read("app.py")) == ("staged()", "on_disk()\n")
    adopted.ok("drift")


def test_content_that_only_the_index_had_comes_back_as_a_file(adopted):
    sh(adopted, "echo 'staged()' > new.py; git add new.py; rm new.py; sessionloop wrap; git rm -qf --cached new.py")
    assert adopted.verdicts()["uncommitted"] == "concerning"
    adopted.ok("restore")
    assert adopted.read("new.py") == "staged()\n"


def test_work_in_a_submodule_is_missed_and_restored(repo, tmp_path):
    library = repo.clone(tmp_path / "library")
    repo.git("submodule", "add", "-q", str(library.path), "lib")
    repo.commit()
    sh(repo, "echo 'patched()' >> lib/app.py; sessionloop wrap --commit")
    assert repo.verdicts()["uncommitted"] == "matched"
    sh(repo, "git -C lib checkout -q .")
    assert "vanished: lib/app.py" in find_row(repo, "uncommitted")["message"]
    assert repo.json("restore")["restored"] == ["lib/app.py"] and "patched" in repo.read("lib/app.py")
    sh(repo, "git -C lib commit -qam Patched")
    repo.ok("drift")


def test_a_closed_folder_comes_back_closed(adopted):
    sh(adopted, "mkdir -m 700 drafts; echo plan > drafts/plan.txt; sessionloop wrap; rm -r drafts")
    adopted.ok("restore")
    assert stat.S_IMODE((adopted.path / "drafts").stat().st_mode) == 0o700

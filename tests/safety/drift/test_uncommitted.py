import shutil

import pytest


@pytest.mark.parametrize(
    "script, verdict",
    [
        ("true", "matched"),
        ("echo more >> app.py", "expected"),
        ("git add -A; git commit -qm Work", "expected"),
        ("echo more >> app.py; git commit -qam Work", "expected"),
        ("mv new.py renamed.py", "expected"),
        ("echo new.py > .gitignore", "expected"),
        ("git checkout app.py", "concerning"),
        ("git stash", "concerning"),
        ("rm new.py", "concerning"),
        ("echo theirs > app.py; git commit -qam Theirs", "expected"),
        ("git checkout app.py; echo typo >> app.py; git commit -qam Typo", "concerning"),
        ("git switch -qc other; git commit -qam Work; git switch -q main", "expected"),
        ("git commit -qam Work; git revert --no-edit HEAD", "expected"),
        ("git commit -qam Work; git reset -q --hard HEAD^", "concerning"),
    ],
)
def test_what_became_of_uncommitted_work(repo, script, verdict):
    repo.write("app.py", "changed\n")
    repo.write("new.py", "new\n")
    repo.ok("wrap")
    repo.run("sh", "-ec", script)
    assert repo.verdicts()["uncommitted"] == verdict


def test_a_clone_says_that_uncommitted_files_never_left(repo, tmp_path):
    repo.write("new.py", "new\n")
    repo.ok("wrap", "--commit")
    assert "never left that machine: new.py" in repo.clone(tmp_path / "other").ok("drift").stdout


def test_a_file_that_is_too_large_to_compare_is_not_said_to_match(repo):
    with open(repo.path / "data.bin", "wb") as file:
        file.truncate(33 << 20)
    repo.ok("checkpoint")
    [row] = [row for row in repo.json("drift")["drift"] if row["name"] == "uncommitted"]
    assert row["verdict"] == "expected" and "too large to compare whole" in row["message"]


@pytest.mark.parametrize(
    "name, verdict", [("infra/.terraform.tfstate.lock.info", "expected"), (".terraform.lock.hcl", "concerning")]
)
def test_the_lock_of_an_apply_goes_away_by_itself(repo, name, verdict):
    repo.write(name, "held by the apply\n")
    repo.ok("checkpoint")
    (repo.path / name).unlink()
    assert repo.verdicts()["uncommitted"] == verdict


@pytest.mark.parametrize("name", ["lib", "vendor/l\tib"])
def test_a_nested_repo_is_named_as_unsaved_and_never_said_to_match(repo, name):
    repo.git("init", "-q", name)
    repo.write(f"{name}/code.py", "answer = 42\n")
    assert "it is a git repo of its own" in repo.ok("wrap").stderr
    assert repo.verdicts()["uncommitted"] == "expected" and "not compared" in repo.ok("drift").stdout
    assert "Nothing has vanished" in repo.ok("restore").stdout
    shutil.rmtree(repo.path / name)
    assert repo.verdicts()["uncommitted"] == "inconclusive"
    said = repo.ok("restore").output
    assert "it is a git repo of its own" in said and "Nothing has vanished" not in said
    assert repo.sessionloop("restore", name).exit_code == 1
    repo.ok("checkpoint")
    assert repo.verdicts()["uncommitted"] == "matched"


def test_a_worktree_inside_the_repo_is_not_work(repo):
    repo.git("worktree", "add", "-q", "side")
    assert "left out" not in repo.ok("wrap").stderr
    assert repo.verdicts()["uncommitted"] == "matched"
    repo.git("worktree", "remove", "side")
    assert repo.verdicts()["uncommitted"] == "matched"


@pytest.mark.parametrize("ending", ["pop", "clear"])
def test_stashed_work_is_watched_through_later_stops(repo, ending):
    work = {"app.py": "total = count_invoices()\n", "new.py": "rate = look_up_tax()\n"}
    for path, content in work.items():
        repo.write(path, content)
    repo.ok("wrap", "--commit")
    repo.git("stash", "-qu")
    for stop in ("wrap", "checkpoint", "wrap"):
        repo.ok(stop, "-m", f"Other work, and a {stop}")
        assert repo.verdicts()["uncommitted"] == "expected"
    repo.git("stash", ending)
    assert repo.verdicts()["uncommitted"] == {"pop": "matched", "clear": "concerning"}[ending]
    repo.ok("restore")
    assert {path: repo.read(path) for path in work} == work


@pytest.mark.parametrize("removal", ["stash -q", "reset -q --hard"])
def test_later_text_in_the_place_of_missing_work_does_not_mend_it(repo, removal):
    before = repo.read("app.py")
    repo.write("app.py", before + "total = count_invoices()\n")
    repo.ok("wrap", "--commit")
    repo.git(*removal.split())
    repo.ok("wrap", "-m", "Other work", "--commit")
    repo.commit("Unrelated", {"app.py": before + "import logging\n"})
    repo.ok("wrap", "-m", "More of it", "--commit")
    repo.git("stash", "clear")
    assert repo.verdicts()["uncommitted"] == "concerning"
    repo.sessionloop("restore")
    assert "count_invoices" in repo.read("app.py")


def test_a_loss_that_stands_is_journalled_without_counts_that_say_nothing(repo):
    repo.write("new.py", "rate = look_up_tax()\n")
    repo.ok("wrap")
    (repo.path / "new.py").unlink()
    repo.write("other.py", "x = 1\n")
    assert "uncommitted work has vanished: new.py" in (said := repo.ok("wrap", "-m", "On").stdout)
    assert "was 1 file, now 1 file" not in said

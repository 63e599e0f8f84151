"""Notes that git took out of the handoff, and everyday work that only looks like that."""

import json

import pytest

from tests.records.backups.helpers import find_row, follow, sh
from tests.support import HANDOFF, JOURNAL, Repo


@pytest.fixture(autouse=True)
def one_second(at):
    """All the stops share a second, so their times cannot tell them apart."""
    at("2026-03-01T09:00:00Z")


@pytest.fixture
def lost(repo):
    repo.ok("wrap", "-m", "Monday", "--next", "Old step", "--commit")
    repo.write("app.py", "work\n")
    repo.ok("checkpoint", "-m", "The key omits the tenant", "--next", "Add tenant", "--blocker", "No access")
    repo.git("checkout", ".")
    return repo


def compact(repo):
    repo.ok("hook", "claude", "compact", stdin=json.dumps({"cwd": str(repo.path)}))


def test_catchup_shows_the_newer_notes_and_their_vanished_files(lost):
    answer = lost.json("catchup")
    assert (answer["next"], answer["blockers"]) == (["Add tenant"], ["No access"])
    assert [row["name"] for row in answer["drift"] if row["verdict"] == "concerning"] == ["notes", "uncommitted"]


def test_the_fix_brings_everything_back(lost):
    follow(lost, find_row(lost, "notes")["fix"])
    assert set(lost.verdicts().values()) == {"matched"}
    assert "Add tenant" in lost.read(HANDOFF)


def test_a_first_wrap_is_still_shown_after_git_clean(repo):
    repo.ok("wrap", "--next", "Only step")
    repo.git("clean", "-fdxq")
    screen = repo.ok("catchup").stdout
    assert "Next: Only step" in screen and "sessionloop restore" in screen and "none yet" not in screen


def test_a_stash_is_named(repo):
    repo.ok("wrap", "--commit")
    repo.ok("checkpoint", "--next", "Stashed")
    repo.git("stash", "-q")
    assert "git stash pop 'stash@{0}'" in find_row(repo, "uncommitted")["fix"]


def test_a_wrap_whose_commit_was_reset_away_is_lost(repo):
    repo.ok("wrap", "--next", "Gone", "--commit")
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert repo.verdicts()["notes"] == "concerning"


def test_a_hand_written_handoff_that_git_puts_back_is_older(repo):
    repo.commit("Notes", {HANDOFF: "Some old notes\n"})
    repo.ok("wrap", "--next", "Ours")
    repo.git("checkout", ".")
    assert repo.json("catchup")["next"] == ["Ours"]


def test_a_handoff_that_goal_set_starts_hides_no_loss(repo):
    repo.ok("wrap", "--next", "Ours")
    repo.git("clean", "-fdq")
    repo.ok("goal", "set", "Green")
    assert repo.json("catchup")["next"] == ["Ours"]


@pytest.mark.parametrize("name", ["notes", "uncommitted"])
def test_the_loss_can_be_accepted_and_the_journal_keeps_the_notes(lost, name):
    lost.ok("drift", "--accept", name)
    assert set(lost.verdicts().values()) == {"matched"}
    assert "Add tenant" in lost.read(JOURNAL)


def test_no_baseline_moves_while_notes_are_lost(lost):
    result = lost.sessionloop("drift", "--accept", "some check")
    assert result.exit_code == 3 and "sessionloop restore" in result.stderr


@pytest.mark.parametrize("command", ["wrap", "checkpoint"])
def test_a_stop_over_lost_notes_sends_them_to_the_journal(lost, command):
    answer = lost.json(command, "-m", "Fresh start")
    assert (answer["next"], answer["blockers"]) == (["Old step"], [])
    lost.ok("wrap")
    left = lost.read(JOURNAL).partition("Left the handoff")[2]
    assert all(note in left for note in ("The key omits the tenant", "Add tenant", "No access"))


def test_a_stop_over_lost_notes_carries_the_loss_of_their_files(lost):
    assert "`sessionloop restore` brings it back" in lost.ok("wrap", "-m", "Fresh start").stderr
    assert lost.json("restore")["restored"] == ["app.py"]


def test_an_automatic_checkpoint_leaves_lost_notes_in_sight(lost):
    lost.write("other.py", "other\n")
    before = lost.read(HANDOFF)
    compact(lost)
    assert lost.read(HANDOFF) == before and lost.verdicts()["notes"] == "concerning"


def test_dropping_an_automatic_checkpoint_loses_no_notes(repo):
    repo.ok("wrap", "--commit")
    repo.write("new.py", "new\n")
    compact(repo)
    assert "automatic" in repo.read(HANDOFF)
    repo.git("checkout", HANDOFF)
    assert "notes" not in repo.verdicts()


@pytest.mark.parametrize(
    "script",
    [
        "git switch -qc feat; git add -A; git commit -qm Work; git switch -q main",
        "git switch -qc feat; sessionloop wrap -m Later --commit; git switch -q main",
        "git switch -qc feat; git commit -qam W; git push -q origin feat; git switch -; git branch -D feat",
        "git switch -qc feat; git stash -qu",
        "git add -A; git commit -qm Notes; git revert --no-edit HEAD",
        "git add -A; git commit -qm Notes; git switch -q --detach HEAD~",
        f"echo 'A line by hand' >> {HANDOFF}",
        f"echo 'All new, by hand' > {HANDOFF}",
        "sessionloop goal set Green",
        "git branch -m trunk",
    ],
)
def test_everyday_work_raises_nothing(repo, remote, script):
    repo.ok("wrap", "--commit")
    repo.ok("checkpoint", "--next", "Step")
    sh(repo, script)
    assert "notes" not in repo.verdicts()


def test_a_teammates_later_handoff_is_no_loss(repo, teammate):
    repo.ok("wrap", "--next", "Mine", "--commit")
    repo.git("push", "-q")
    sh(teammate, "git pull -q; sessionloop wrap --next Theirs --commit; git push -q")
    repo.git("pull", "-q")
    assert "notes" not in repo.verdicts() and repo.json("restore")["restored"] == []


def test_the_notes_of_a_removed_worktree_show_on_its_branch(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "topic"))
    Repo(tmp_path / "topic").write("new.py", "new\n")
    Repo(tmp_path / "topic").ok("checkpoint", "--next", "From the worktree")
    sh(repo, f"git worktree remove --force {tmp_path}/topic; git switch -q topic")
    assert repo.json("catchup")["next"] == ["From the worktree"]


@pytest.fixture
def overtaken(repo, teammate):
    """Git refuses a pull while the handoff is changed, so the user discards it, and the work with it."""
    repo.ok("wrap", "--next", "Old step", "--commit")
    repo.git("push", "-q")
    repo.write("app.py", "work\n")
    sh(teammate, "git pull -q; SESSIONLOOP_NOW=2026-03-02 sessionloop wrap --then Theirs --commit; git push -q")
    return repo


def test_notes_that_were_discarded_for_a_pull_are_lost_and_come_back_merged(overtaken):
    overtaken.ok("checkpoint", "-m", "My story", "--then", "Mine", "--blocker", "My blocker")
    sh(overtaken, "git checkout -q .; git pull -q")
    assert overtaken.verdicts()["notes"] == overtaken.verdicts()["uncommitted"] == "concerning"
    follow(overtaken, find_row(overtaken, "notes")["fix"])
    answer = overtaken.json("catchup")
    assert (answer["next"], answer["blockers"]) == (["Old step", "Theirs", "Mine"], ["My blocker"])
    assert "My story" in answer["summary"] and overtaken.read("app.py") == "work\n"
    assert "concerning" not in overtaken.verdicts().values()


@pytest.mark.parametrize("fix", ["restore", "drift --accept uncommitted"])
def test_work_that_was_discarded_for_a_pull_has_vanished(overtaken, fix):
    overtaken.ok("checkpoint")
    sh(overtaken, "git checkout -q .; git pull -q")
    assert "notes" not in overtaken.verdicts() and overtaken.verdicts()["uncommitted"] == "concerning"
    overtaken.ok(*fix.split())
    assert "concerning" not in overtaken.verdicts().values()


def test_notes_that_a_rebase_has_merged_are_not_lost(overtaken):
    overtaken.commit()
    overtaken.ok("wrap", "-m", "My story", "--then", "Mine", "--commit")
    sh(overtaken, "git pull -q --rebase || sessionloop resolve; git rebase --continue")
    assert "notes" not in overtaken.verdicts() and overtaken.ok("restore", "--json").json["restored"] == []


@pytest.mark.parametrize("then", ["true", "git commit -q --allow-empty -m Later"])
def test_a_new_branch_knows_of_the_loss(lost, then):
    sh(lost, f"git switch -qc feat; {then}")
    assert lost.verdicts()["notes"] == lost.verdicts()["uncommitted"] == "concerning"
    assert lost.json("restore")["restored"] == [HANDOFF, "app.py"]


def test_a_checkpoint_over_lost_notes_keeps_their_vanished_work_in_sight(lost):
    assert "drift still stands: uncommitted work has vanished: app.py" in lost.ok("checkpoint", "-m", "New").stderr
    follow(lost, find_row(lost, "uncommitted")["fix"])
    assert lost.read("app.py") == "work\n"


def test_lines_typed_over_lost_notes_survive_a_forced_restore(lost):
    lost.write(HANDOFF, lost.read(HANDOFF) + "\nMy own line\n")
    lost.ok("restore", "--force")
    lost.ok("wrap")
    assert "My own line" in lost.read(JOURNAL)


@pytest.mark.parametrize("fix", ["restore", "drift --accept decisions"])
@pytest.mark.parametrize(
    "later",
    [
        "true",
        "sessionloop wrap -m One; sessionloop decide Oak; sessionloop checkpoint -m Two",
        "git switch -qc new",
    ],
)
@pytest.mark.parametrize("ledger", ["DECISIONS.md", "docs/adr"])
def test_a_vanished_decision_has_a_row_until_it_is_restored_or_given_up(repo, fix, later, ledger):
    repo.config(f"ledger: {ledger}")
    repo.commit()
    sh(repo, "sessionloop decide Ash; sessionloop wrap --commit; sessionloop decide Elm")
    sh(repo, f"git checkout -q .; git clean -fdq; {later}")
    assert "2 Elm" in find_row(repo, "decisions")["message"]
    repo.ok(*fix.split())
    assert "decisions" not in repo.verdicts() and repo.json("restore")["restored"] == []
    assert ("Elm" in repo.ok("decisions").stdout) == (fix == "restore")


@pytest.mark.parametrize("ledger", ["DECISIONS.md", "docs/adr"])
def test_a_lost_decision_does_not_hide_behind_the_namesake_that_it_supersedes(repo, ledger):
    repo.config(f"ledger: {ledger}")
    repo.commit()
    sh(repo, "sessionloop decide Queue --decision Redis; sessionloop wrap --commit")
    sh(repo, "sessionloop decide Queue --decision Kafka --supersedes 1; git checkout -q .; git clean -fdq")
    assert "2 Queue" in find_row(repo, "decisions")["message"]
    repo.ok("restore")
    assert len(repo.json("decisions")["decisions"]) == 2


def test_a_refused_wrap_does_not_hide_a_lost_decision(repo):
    sh(repo, "sessionloop decide Ash; sessionloop wrap --commit; sessionloop decide Elm; git checkout -q .")
    repo.write(".env", "A=1\n")
    assert repo.sessionloop("wrap", "-m", "Stop").exit_code == 1
    assert "Elm" in find_row(repo, "decisions")["message"]


def test_a_decision_that_went_with_the_notes_has_its_own_row(repo):
    sh(repo, "sessionloop wrap --commit; sessionloop decide Elm; sessionloop wrap -m Two; git checkout -q .")
    repo.git("clean", "-fdq")
    assert {name for name, verdict in repo.verdicts().items() if verdict == "concerning"} == {"notes", "decisions"}
    repo.ok("drift", "--accept", "notes")
    assert {name for name, verdict in repo.verdicts().items() if verdict == "concerning"} == {"decisions"}


@pytest.mark.parametrize("fix", ["restore", "drift --accept journal"])
def test_a_journal_entry_that_vanished_alone_has_a_row(repo, fix):
    sh(repo, "sessionloop wrap -m One --commit; sessionloop wrap -m Two; git checkout -q UPDATES.md")
    assert "Two" in find_row(repo, "journal")["message"]
    repo.ok(*fix.split())
    assert "journal" not in repo.verdicts() and repo.json("restore")["restored"] == []


@pytest.mark.parametrize(
    "script",
    [
        "sed -i s/Elm/Oak/ DECISIONS.md",
        "git commit -qam Elm; git revert --no-edit HEAD",
        "git switch -qc feat; git commit -qam Elm; git switch -q main",
    ],
)
def test_a_decision_that_was_edited_or_committed_has_not_vanished(repo, script):
    sh(repo, f"sessionloop decide Ash; sessionloop wrap --commit; sessionloop decide Elm; {script}")
    assert "decisions" not in repo.verdicts()

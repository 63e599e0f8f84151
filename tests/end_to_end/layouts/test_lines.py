"""Whatever is stored for a line of work stays with it: through a rename, and never under a reused name."""

import pytest

from tests.end_to_end.layouts.helpers import list_pending, merge, start, work_on
from tests.faults import fault_at
from tests.support import JOURNAL


@pytest.fixture(params=["repo", "team", "private"])
def any_layout(request):
    return request.getfixturevalue(request.param)


def refuse(repo, *notes):
    repo.write(".env", "A=1\n")
    assert repo.sessionloop("wrap", *notes).exit_code == 1
    (repo.path / ".env").unlink()


def list_all_text(repo):
    return b"\n".join(repo.files().values()).decode()


def test_a_reused_name_does_not_get_the_dead_branchs_steps(any_layout, at):
    repo = any_layout
    at("2026-03-01T10:00:00Z")
    work_on(repo, "fix", "--task", "Experiment", "--next", "Try the zebra cache")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "fix")
    at("2026-03-03T10:00:00Z")
    repo.ok("wrap", "--commit", "-m", "Gave it up")
    repo.commit("More", {"more.py": "1\n"})
    start(repo, "fix")
    assert repo.json("catchup")["next"] == []
    repo.ok("drift")


def test_restore_on_a_reused_name_applies_nothing_of_the_dead_branch(any_layout):
    repo = any_layout
    start(repo, "fix")
    repo.write("old_attempt.py", "1\n")
    (repo.path / "app.py").unlink()
    repo.ok("checkpoint", "--next", "Old step")
    repo.git("reset", "-q", "--hard")
    repo.git("clean", "-fdq")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "fix")
    repo.commit("More", {"more.py": "1\n"})
    start(repo, "fix")
    repo.sessionloop("restore")
    assert repo.exists("app.py") and not repo.exists("old_attempt.py")


def test_the_notes_of_a_killed_wrap_stay_on_its_branch(any_layout):
    repo = any_layout
    start(repo, "a")
    with fault_at(3, "kill") as hit:
        repo.sessionloop("wrap", "--task", "Zebra", "--next", "Zebra step")
    assert hit
    repo.git("switch", "-q", "main")
    work_on(repo, "b", "-m", "Other work")
    assert "Zebra" not in list_all_text(repo) + repo.ok("catchup").stdout
    repo.git("switch", "-q", "a")
    assert repo.json("wrap")["next"] == ["Zebra step"]


def test_notes_that_a_checkpoint_replaced_go_to_their_own_branchs_journal(team):
    start(team, "a")
    team.ok("checkpoint", "--next", "Zebra step one")
    team.ok("checkpoint", "--next", "Zebra step two")
    team.commit()
    work_on(team, "b", "--next", "Other step")
    assert "Zebra" not in list_all_text(team)
    team.git("switch", "-q", "a")
    team.ok("wrap", "-m", "Back")
    assert "Zebra step one" in team.read(list_pending(team)[-1])


def test_a_draft_follows_a_rename(any_layout):
    start(any_layout, "a")
    refuse(any_layout, "--next", "Refused step")
    any_layout.git("branch", "-m", "b")
    assert any_layout.json("wrap")["next"] == ["Refused step"]


def test_a_branch_that_is_made_right_after_a_refusal_takes_the_draft(any_layout):
    refuse(any_layout, "--next", "Refused step")
    start(any_layout, "topic")
    assert any_layout.json("wrap")["next"] == ["Refused step"]


def test_the_draft_of_a_deleted_branch_goes_to_the_trunks_journal_and_to_no_handoff(repo):
    start(repo, "a")
    refuse(repo, "--next", "Refused step")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "a")
    assert repo.json("wrap", "-m", "On main")["next"] == []
    assert "Left on a: Refused step" in repo.read(JOURNAL)


def test_a_stop_that_was_merged_into_a_release_branch_is_no_new_branchs_own(team):
    start(team, "release/1")
    team.commit("Release", {"release.py": "1\n"})
    work_on(team, "hotfix", "--task", "Hotfix", "--next", "Get the hotfix reviewed", base="release/1")
    team.git("switch", "-q", "release/1")
    team.git("merge", "-q", "--no-ff", "--no-edit", "hotfix")
    team.git("branch", "-qd", "hotfix")
    start(team, "typo", "release/1")
    assert team.json("wrap", "-m", "Mended a typo")["next"] == []


def test_a_stop_that_was_squashed_into_the_trunk_is_no_new_branchs_own(team):
    work_on(team, "hotfix", "--task", "Hotfix", "--next", "Get the hotfix reviewed")
    merge(team, "hotfix", "squash")
    team.git("branch", "-qD", "hotfix")
    start(team, "hotfix")
    assert team.json("wrap", "-m", "Mended a typo")["next"] == []


def test_a_squash_with_a_review_fix_is_merged_for_every_command(any_layout):
    repo = any_layout
    repo.ok("wrap", "--commit", "-m", "Start")
    start(repo, "feat")
    repo.commit("Feature", {"f.py": "def a():\n    return 1\ndef b():\n    return 2\n"})
    repo.ok("wrap", "--commit", "--task", "Zebra", "--next", "Await review")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "feat")
    repo.edit("f.py", "return 2", "return 22")
    repo.commit("Squashed")
    is_private = repo.exists(".git/sessionloop/private")
    repo.ok("drift")
    repo.git("switch", "-q", "feat")
    # A private stop is in no commit, so nothing tells that squash from a rival's file.
    assert ("was merged" in repo.ok("catchup").stdout) != is_private
    assert ("feat" in repo.ok("status").stdout) == is_private


def test_after_resume_catchup_does_not_point_to_a_finished_detour(repo):
    start(repo, "feat")
    repo.commit("Feature", {"feature.py": "1\n"})
    repo.ok("wrap", "--task", "Feature", "--next", "Parse")
    start(repo, "typo")
    repo.write("typo.txt", "mended\n")
    repo.git("add", "typo.txt")
    repo.git("commit", "-qm", "Typo")
    repo.ok("wrap", "--task", "Typo", "-m", "Done", "--complete")
    repo.git("switch", "-q", "feat")
    repo.ok("resume", "feature")
    assert "git switch typo" not in repo.ok("catchup").stdout


def test_a_deleted_branch_that_is_made_again_from_its_last_commit_has_its_handoff(any_layout):
    repo = any_layout
    work_on(repo, "fix", "--next", "Zebra step")
    tip = repo.git("rev-parse", "--short", "HEAD").strip()
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "fix")
    repo.git("switch", "-qc", "fix", tip)
    assert repo.json("catchup")["next"] == ["Zebra step"]


def test_a_name_that_is_used_again_on_a_release_branch_starts_clean(team):
    team.git("branch", "release")
    work_on(team, "hotfix", "--next", "Zebra step", base="release")
    team.git("switch", "-q", "release")
    team.git("merge", "-q", "--squash", "hotfix")
    team.commit("Squashed")
    team.git("branch", "-qD", "hotfix")
    start(team, "hotfix", "release")
    assert team.json("catchup")["next"] == []
    team.commit("Another fix", {"other.py": "1\n"})
    assert team.json("wrap")["next"] == []


def test_a_draft_of_another_task_is_parked_with_its_steps(any_layout):
    refuse(any_layout, "--task", "Zebra", "--next", "Zebra step")
    answer = any_layout.json("wrap", "--task", "Yak", "--next", "Yak step")
    assert answer["next"] == ["Yak step"]
    assert [(plan["task"], plan["next"]) for plan in answer["plans"]] == [("Zebra", "Zebra step")]


def test_a_record_that_a_branch_changes_twice_has_one_uncommitted_revision(team):
    team.ok("resource", "add", "gpu", "--until", "2d")
    team.commit("A resource")
    start(team, "feat")
    for span in ("3d", "4d"):
        team.ok("resource", "add", "gpu", "--until", span)
    assert len(list_pending(team)) == 1


def test_a_renamed_branch_keeps_its_notes_when_its_old_name_is_used_again(any_layout):
    repo = any_layout
    work_on(repo, "wip", "--next", "Zebra step")
    repo.git("branch", "-m", "billing")
    repo.git("switch", "-q", "main")
    repo.commit("More", {"more.py": "1\n"})
    work_on(repo, "wip", "--next", "Yak step")
    repo.git("switch", "-q", "billing")
    assert repo.json("catchup")["next"] == ["Zebra step"]

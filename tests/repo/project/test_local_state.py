"""`.sessionloop/local/`, and the notes and ids that are kept there."""

import pytest

from sessionloop.base.core.errors import WriteFailed
from sessionloop.repo.git import discover
from sessionloop.repo.project import activity, identity, unwrapped
from sessionloop.repo.project.local_state import LOCAL_FOLDER
from sessionloop.repo.project.project import Project
from tests.support import Repo


def open_project(repo):
    return Project(discover.find(repo.path))


def test_a_value_comes_back_and_git_does_not_see_it(repo):
    open_project(repo).local.put("note.json", {"a": 1})
    assert open_project(repo).local.get("note.json") == {"a": 1}
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("content", ['{"a": ', "[1]", "[" * 100_000], ids=["torn", "no object", "too deep"])
def test_a_damaged_file_is_empty(repo, content):
    repo.write(f"{LOCAL_FOLDER}/note.json", content)
    assert open_project(repo).local.get("note.json") == {}


def test_a_committed_file_is_neither_read_nor_written(repo):
    repo.commit(files={f"{LOCAL_FOLDER}/note.json": '{"a": 1}'})
    local = open_project(repo).local
    assert local.get("note.json") == {}
    with pytest.raises(WriteFailed):
        local.put("note.json", {})


def test_a_link_is_not_followed(repo, tmp_path):
    Repo(tmp_path).write("elsewhere/note.json", '{"a": 1}')
    (repo.path / ".sessionloop").mkdir()
    (repo.path / LOCAL_FOLDER).symlink_to(tmp_path / "elsewhere")
    local = open_project(repo).local
    assert local.get("note.json") == {}
    local.remove("note.json")
    assert (tmp_path / "elsewhere/note.json").exists()


def test_a_wrap_counts_only_after_the_last_prompt_even_within_one_second(repo, at):
    at("2026-03-01T09:00:00Z")
    project = open_project(repo)
    activity.note_wrap(project, is_repeat=False)
    activity.note_action(project, "s1")
    assert not activity.is_wrapped(project, "s1")
    activity.note_wrap(project, is_repeat=True)
    assert activity.is_wrapped(project, "s1")
    assert not activity.is_wrapped(project, "another")


def test_old_conversations_are_forgotten_but_waiting_markers_are_not(repo):
    project = open_project(repo)
    for number in range(52):
        activity.note_start(project, f"s{number}")
        unwrapped.mark_unwrapped(project, f"s{number}", repo.path / "talk.jsonl")
    activity.forget_old(project)
    unwrapped.forget_old(project)
    assert len(project.local.list_names("conversations")) == 50
    assert len(unwrapped.list_waiting(project)) == 52


def test_a_kept_id_outlasts_a_move_of_the_folder(repo, tmp_path):
    clone = repo.clone(tmp_path / "before")
    worktree_id = identity.read_worktree_id(open_project(clone))
    identity.keep_ids(open_project(clone))
    moved = Repo(clone.path.rename(tmp_path / "after"))
    assert identity.read_worktree_id(open_project(moved)) == worktree_id


def test_clones_share_the_projects_id_and_not_their_own(repo, tmp_path):
    original = open_project(repo)
    clone = open_project(repo.clone(tmp_path / "clone"))
    assert identity.keep_project_mark(original)[:2] == identity.keep_project_mark(clone)[:2]
    assert identity.read_clone_id(original) != identity.read_clone_id(clone)

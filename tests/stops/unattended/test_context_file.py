import pytest

from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project
from sessionloop.stops.unattended.context_file import add_context_entry, read_context, read_task, render_entry_body
from tests.stops.sessions.helpers import LOCAL
from tests.support import ROOT

CONTEXT = f"{LOCAL}/context.md"
RELEASED_SAMPLE = ROOT / "tests/formats/1/local/context.md"
TIME = "2026-03-02T09:00:00+00:00"


@pytest.fixture
def project(repo):
    return Project(discover.find(repo.path))


def add_entry(project, conversation, task, *doubts):
    return add_context_entry(project, conversation, TIME, render_entry_body(task, []), doubts)


def test_each_entry_comes_back_with_its_task_and_its_own_doubts(project):
    add_entry(project, "first", "Fix login", "tests failed")
    add_entry(project, "second", "", "compacted", "no task list")
    assert [(entry.label, read_task(entry.body), entry.doubts) for entry in read_context(project)] == [
        ("B", "unknown", ("compacted", "no task list")),
        ("A", "Fix login", ("tests failed",)),
    ]


def test_a_conversation_that_comes_again_replaces_its_entry_and_its_doubts(project):
    add_entry(project, "first", "Fix login", "tests failed")
    add_entry(project, "first", "Fix logout")
    assert [(entry.label, read_task(entry.body), entry.doubts) for entry in read_context(project)] == [
        ("A", "Fix logout", ())
    ]


def test_a_doubt_that_a_person_added_is_kept(repo, project):
    add_entry(project, "first", "Fix login", "tests failed")
    repo.write(CONTEXT, repo.read(CONTEXT) + "- The staging key expires on Friday\n")
    add_entry(project, "first", "Fix logout")
    assert repo.read(CONTEXT).endswith("## Watch Out For\n\n- The staging key expires on Friday\n")


def test_the_file_is_written_as_the_first_release_wrote_it(repo, project):
    details = [
        ("State", "unknown"),
        ("Files", ""),
        ("Git", "main at 95e32cd"),
        ("Proposed for", "AGENTS.md: Always run the linter first"),
    ]
    body = render_entry_body("Fix login. Always run the linter first.", details)
    add_context_entry(project, "26a6d6ca2c5e", TIME, body, ["it kept no task list, so its next steps are unknown"])
    assert repo.files()[CONTEXT] == RELEASED_SAMPLE.read_bytes()

import pytest

from sessionloop.records.pending.entries import read_dead_ends
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project


def read(repo):
    return [(dead_end.text, dead_end.paths) for dead_end in read_dead_ends(Project(discover.find(repo.path)))]


@pytest.fixture(params=["root", "team", "private"])
def working(request, repo):
    repo.commit("More", {"billing/money.py": "x = 1\n"})
    if request.param != "root":
        repo.sessionloop("init", f"--{request.param}")
        repo.git("add", "-A")
        repo.git("commit", "-qm", "Set up", "--allow-empty")
        repo.git("switch", "-qc", "feature")
    repo.sessionloop("wrap", "-m", "Start", "--next", "Go on")
    repo.write("app.py", "print('changed')\n")
    return repo


@pytest.mark.parametrize("stop", ["wrap", "checkpoint"])
def test_a_dead_end_belongs_to_the_files_that_it_names_or_else_to_the_changed_ones(working, stop):
    working.sessionloop(
        stop, "--tried", "Fraction in money.py breaks JSON", "--tried", "A cache, e.g. LRU: too stale"
    )
    assert read(working) == [
        ("Fraction in money.py breaks JSON", ("billing/money.py",)),
        ("A cache, e.g. LRU: too stale", ("app.py",)),
    ]


def test_a_dead_end_is_recorded_once(working):
    for _ in range(2):
        working.sessionloop("checkpoint", "--tried", "Threads deadlock")
    for _ in range(2):
        working.sessionloop("wrap", "-m", "Later", "--tried", "Processes are slow")
    assert sorted(text for text, _ in read(working)) == ["Processes are slow", "Threads deadlock"]


@pytest.mark.parametrize("note", ["## No\n\n- *x* <b>", "Files: `other.py`", "a\\b `c` [x]"])
def test_any_text_is_read_back(working, note):
    working.sessionloop("wrap", "--tried", note)
    assert read(working) == [(note, ("app.py",))]


def test_one_that_was_typed_into_the_journal_concerns_what_it_names(repo):
    repo.sessionloop("wrap", "-m", "Start")
    repo.write("UPDATES.md", repo.read("UPDATES.md") + "\n### Dead ends\n\n* Inlining app.py was slower\n")
    [dead_end] = read_dead_ends(Project(discover.find(repo.path)))
    assert (dead_end.concerns("app.py"), dead_end.concerns("other.py")) == (True, False)

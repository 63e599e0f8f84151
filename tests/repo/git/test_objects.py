"""The one git that answers all questions about a repo's objects."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from sessionloop.repo.git import discover, objects, program
from sessionloop.repo.git.history import ProgramHistory
from tests.repo.git.histories import grow_history
from tests.sparse import make_sparse
from tests.support import Repo


@pytest.fixture
def gits(monkeypatch):
    """Each `git cat-file --batch` that is started."""
    started = []
    start = program.start

    def note(repo, args, **options):
        child = start(repo, args, **options)
        if "--batch" in args:
            started.append(child)
        return child

    monkeypatch.setattr(program, "start", note)
    return started


def open_history(repo):
    return ProgramHistory(discover.find(repo.path))


def read_file(history, commit, path):
    return history.read_blob(history.list_blobs(commit, path)[path])


def count_running(gits):
    return sum(git.poll() is None for git in gits)


def test_one_git_sees_refs_move_and_objects_arrive(repo, gits):
    for number, tidy in enumerate(["status", "pack-refs --all", "gc -q", "status"]):
        commit = repo.commit("Work", {"a": f"{number}\n"})
        repo.git(*tidy.split())
        history = open_history(repo)
        assert (history.resolve("HEAD"), read_file(history, "main", "a")) == (commit, f"{number}\n".encode())
    assert len(gits) == 1


@pytest.mark.parametrize("name", ["", "--help", "HEAD\nHEAD", "HEAD\0", "no such 3", "@{upstream}", "main@{99}"])
def test_an_odd_name_spoils_no_later_answer(repo, name):
    history = open_history(repo)
    assert history.resolve(name) is None and history.read_blob(name) is None
    assert read_file(history, "HEAD", "app.py") == b"print('hello')\n"


def test_gits_warnings_never_stall_it(repo):
    repo.git("tag", "main")
    history = open_history(repo)
    assert {history.resolve("main") for _ in range(3000)} == {repo.git("rev-parse", "HEAD")}


def test_threads_get_their_own_answers_while_others_close(repo):
    contents = {f"{number}.txt": f"{number}\n" * number**3 for number in range(40)}
    repo.commit("Files", contents)
    history = open_history(repo)

    def read(path):
        objects.close_readers()
        return read_file(history, "HEAD", path).decode()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, contents)) == list(contents.values())


def test_a_git_that_was_killed_is_replaced(repo, gits):
    history = open_history(repo)
    head = history.resolve("HEAD")
    gits[0].kill()
    gits[0].wait()
    assert history.resolve("HEAD") == head


def test_no_git_outlives_a_command(repo, gits):
    repo.ok("wrap")
    repo.ok("catchup")
    assert gits and count_running(gits) == 0


def test_no_git_outlives_a_call_to_the_mcp_server(repo, gits):
    from sessionloop.frontends.mcp_server.tools import Tools

    repo.spawn("wrap")
    repo.commit("Later", {"a": "a\n"})
    assert not Tools(repo.path).catchup().is_error
    assert gits and count_running(gits) == 0


def test_only_a_few_repos_have_a_git_waiting(repo, tmp_path, gits):
    for number in range(objects.MOST_READERS + 2):
        assert open_history(repo.clone(tmp_path / f"clone{number}")).resolve("HEAD")
    assert count_running(gits) == objects.MOST_READERS


def test_blobs_that_a_partial_clone_lacks_cost_no_git_each(repo, tmp_path, gits):
    repo.commit("Far", {f"far/{number}": f"{number}\n" for number in range(10)})
    history = open_history(make_sparse(repo, "partial cone", tmp_path))
    assert [history.read_blob(id) for id in history.list_blobs("HEAD", "far").values()] == [None] * 10
    assert read_file(history, "HEAD", "src/a.py") == b"a\n" and len(gits) <= 2


def test_trees_with_long_ids_and_odd_names(tmp_path):
    Repo(tmp_path).git("init", "-q", "--object-format=sha256", "repo")
    repo = Repo(tmp_path / "repo")
    contents = {"a b/1 2": "one", "a b/line\nbreak": "two", "a b/größe": "three"}
    repo.commit("Files", contents)
    history = open_history(repo)
    blobs = history.list_blobs("HEAD", "a b")
    assert {path: history.read_blob(id).decode() for path, id in blobs.items()} == contents


@pytest.mark.parametrize("seed", range(3))
def test_the_short_walk_agrees_with_git(repo, monkeypatch, seed):
    """Some clocks are wrong, some commits are merges, and one line is longer than the walk."""
    dice = random.Random(seed)

    def choose_parents(earlier):
        if len(earlier) <= 14:
            return earlier[-1:]
        return [dice.choice(earlier[-4:]) for _ in range(dice.choice([1, 1, 2]))]

    commits = grow_history(
        repo, monkeypatch, 30, lambda number: 2 * 10**9 + number - dice.choice([0, 0, 0, 0, 3]), choose_parents
    )
    for _ in range(40):
        first, second = dice.choices(commits, k=2)
        assert (
            open_history(repo).find_merge_base(first, second) in repo.git("merge-base", "-a", first, second).split()
        )
        count = repo.git("rev-list", "--count", f"{second}..{first}")
        assert open_history(repo).count_commits(first, second) == int(count)


def test_a_commit_that_the_clone_lacks_is_no_base_of_itself(repo):
    assert open_history(repo).find_merge_base("1" * 40, "1" * 40) is None


@pytest.mark.parametrize("layout", ["--root", "--team"])
@pytest.mark.parametrize("command", ["catchup", "drift", "status"])
def test_a_daily_command_asks_git_nothing_twice(repo, monkeypatch, layout, command):
    repo.ok("init", layout, "--no-hooks")
    repo.commit("Set up")
    repo.git("switch", "-qc", "work")
    repo.commit("Work", {"app.py": "print('one')\n"})
    repo.ok("wrap", "--next", "Go on", "--commit")
    repo.commit("More", {"app.py": "print('two')\n"})
    asked, start = [], program.start
    monkeypatch.setattr(
        program, "start", lambda *args, **options: asked.append(tuple(args[1])) or start(*args, **options)
    )
    repo.ok(command)
    assert asked and len(set(asked)) == len(asked)

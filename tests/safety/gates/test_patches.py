"""The first look at a push's patches. Each file that it points at costs a run of git."""

import pytest

from sessionloop.repo.git import discover, outgoing, program
from sessionloop.safety.gates.content.patches import find_suspect_offsets
from tests.safety.gates.pushing import LEAK, TOKEN

RANDOM_WORD = "q7Zx/K2mv9Tb/f30750.py"


def make_patch(path, line):
    header = f"\ndiff --git {path} {path}\nindex 1..2 100644\n--- {path}\n+++ {path}\n"
    return f"{header}@@ -1 +1 @@\n+{line}\n".encode()


def test_a_path_that_looks_random_is_no_cause_to_read_its_file():
    assert not list(find_suspect_offsets(make_patch(RANDOM_WORD, "pass")))


@pytest.mark.parametrize("start", ["    ", "++ "])
def test_the_same_word_alone_on_a_line_is(start):
    assert list(find_suspect_offsets(make_patch("app.py", start + RANDOM_WORD)))


def list_suspects(repo):
    scan = outgoing.scan_commits(discover.find(repo.path), [repo.git("rev-parse", "HEAD")], find_suspect_offsets)
    return [suspect.path for suspect in scan.suspects]


def test_taking_a_secret_out_is_no_cause_to_read_its_file(repo):
    repo.commit("Leak", {"app.py": LEAK})
    repo.commit("Mend", {"app.py": "a = 1\n"})
    assert list_suspects(repo) == []


def test_no_cut_among_removed_lines_hides_an_added_secret(repo, monkeypatch):
    repo.commit("Old", {"a": "x" * 30 + "\nyyyy\n", "b": "zzzz\n" * 9})
    repo.commit("New", {"a": f"{TOKEN}\n", "b": ""})
    for size in range(1, 60):
        monkeypatch.setattr(program, "CHUNK_SIZE", size)
        assert list_suspects(repo) == ["a"], size


def test_the_search_is_spared_gits_ids_and_no_line_that_looks_like_one(repo):
    repo.commit("index abc123", {"a": "index def456\n"})
    searched = []
    head, blob = repo.git("rev-parse", "HEAD", "HEAD:a").split()
    outgoing.scan_commits(discover.find(repo.path), [head], lambda patch: searched.append(patch.decode()) or ())
    assert [id in searched[0] for id in (head, blob, "abc123", "def456")] == [False, False, True, True]

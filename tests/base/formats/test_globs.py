import random

import pytest

from sessionloop.base.formats import globs
from tests.support import fake_github_token


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("*.py", "src/deep/a.py", "a.pyc"),
        ("build", "src/build/a.o", "builder/a.o"),
        ("build/", "src/build/a.o", "rebuild/a.o"),
        ("/build", "build/a.o", "src/build/a.o"),
        ("./src", "src/a.py", "lib/src/a.py"),
        ("src/*.py", "src/a.py", "src/deep/a.py"),
        ("src/**", "src/deep/a.py", "lib/src/a.py"),
        ("src/**/a.py", "src/a.py", "src/ba.py"),
        ("***/**/a.py", "x/y/a.py", "x/y/b.py"),
        ("a?c", "abc", "a/c"),
        ("*.{js,ts}", "a.ts", "a.css"),
        ("{*.js,Makefile}", "lib/a.js", "lib/a.ts"),
        ("v[1-3].txt", "v2.txt", "v4.txt"),
        ("v[!1-3].txt", "v4.txt", "v2.txt"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/id/page.tsx"),
        ("[z-a].txt", "[z-a].txt", "z.txt"),
        ("a+b (1).txt", "a+b (1).txt", "aab 1.txt"),
        ("  a.py ", "a.py", "b.py"),
    ],
)
def test_what_a_pattern_matches(pattern, matched, unmatched):
    assert globs.matches(matched, [pattern])
    assert not globs.matches(unmatched, [pattern])


def test_no_patterns_match_nothing():
    assert not globs.matches("a.py", [])


def test_a_line_break_in_a_folder_name_hides_nothing():
    assert globs.matches("odd\nfolder/a.py", ["*.py"])


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        pytest.param(["src/**", "!src/gen/**"], False, id="excluded"),
        pytest.param(["src/", "!a.py"], False, id="excluded inside a whole folder"),
        pytest.param(["src/**", "!src/other/**"], True, id="something else is excluded"),
        pytest.param(["!src/gen/**", "src/**"], True, id="the last one wins"),
        pytest.param(["src/**", "!src/gen", "a.py"], True, id="taken in again"),
        pytest.param(["!docs/**"], False, id="an exclusion alone holds nothing"),
    ],
)
def test_an_exclamation_mark_excludes(patterns, expected):
    assert globs.matches("src/gen/a.py", patterns) is expected


def test_a_backslash_makes_an_exclamation_mark_part_of_the_name():
    assert globs.matches("docs/!read.txt", [r"\!read.txt"])


def test_a_path_that_is_excluded_from_the_allowed_paths_is_checked(repo):
    repo.config("allow:\n  paths: ['fixtures/**', '!fixtures/real.txt']\n")
    repo.write("fixtures/fake.txt", fake_github_token())
    assert repo.rules() == set()
    repo.write("fixtures/real.txt", fake_github_token())
    assert repo.rules() == {"secret"}


def test_a_path_has_every_literal_of_a_pattern_that_holds_it():
    dice, held = random.Random(1), 0
    pieces = ["a", "b", ".", "/", "./", "*", "**", "**/", "?", "{a,b*}", "[ab]", "[z-a]", "[id]", " ", "\\!", "{"]
    for _ in range(2000):
        pattern = "".join(dice.choices(pieces, k=dice.randint(1, 4)))
        for _ in range(20):
            path = "/".join(dice.choices(["a", "b", "ab", "a.b", "[id]", "[z-a]", "!a", "{"], k=dice.randint(1, 3)))
            if globs.matches(path, [pattern]):
                held += 1
                assert all(literal in path for literal in globs.list_literals(pattern)), (pattern, path)
    assert held > 1000
    assert globs.list_literals("./src/**/*.{js,ts}") == ["src/", "."]

import random

import pytest

from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import yaml
from tests.hostile import hostile


def test_scalars_stay_what_their_author_wrote():
    assert yaml.load("a: off\nb: 1.10\nc: 007\nd: ~\ne: 'null'\n", "f") == {
        "a": "off",
        "b": "1.10",
        "c": "007",
        "d": None,
        "e": "null",
    }


def test_a_file_of_comments_is_empty():
    assert yaml.load("# only\n\n# comments\n", "f") is None


def test_each_key_knows_its_line():
    assert yaml.load("# c\na: 1\n\nb:\n  c: 2\n", "f").lines == {"a": 2, "b": 4}


def test_a_merge_key_gives_way_to_the_mappings_own():
    assert yaml.load("base: &b {x: 1, y: 2}\nown: {y: 3, <<: *b}\n", "f")["own"] == {"x": "1", "y": "3"}


@pytest.mark.parametrize(
    "content, message",
    [
        ("a: 1\na: 2\n", "f:2: the YAML has the key `a` twice"),
        ("a: *missing\n", "f:1: the YAML has an unknown alias *missing"),
        ("a: 1\n---\nb: 2\n", "f holds more than one YAML document"),
        ("[a]: 1\n", "f:1: the YAML has a key that is not text"),
    ],
    ids=["repeated key", "unknown alias", "two documents", "list as a key"],
)
def test_a_mistake_is_named_with_its_line(content, message):
    with pytest.raises(BadInput) as raised:
        yaml.load(content, "f")
    assert raised.value.cause == message


@pytest.mark.parametrize("ascii_only", [False, True])
def test_any_text_is_dumped_on_one_line_and_reads_back(ascii_only):
    for seed in range(300):
        value = hostile(random.Random(seed))
        dumped = yaml.dump({"key": value}, ascii_only=ascii_only)
        assert dumped.count("\n") == 1
        assert dumped.isascii() or not ascii_only
        assert yaml.load(dumped, "f") == {"key": value}


@pytest.mark.parametrize("before", ["# Mine\ndirty: warn  # why\n", "# Mine\n# why"], ids=["keys", "comments only"])
def test_setting_a_key_keeps_the_comments(before):
    after = yaml.with_key(before, "ledger", "docs/adr")
    assert after.startswith(before)
    assert yaml.load(after, "f")["ledger"] == "docs/adr"


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("<<<<<<< HEAD\ndirty: warn\n=======\ndirty: refuse\n>>>>>>> feat\n", "merge conflict"),
        ("checks:\n<<<<<<< HEAD\n  a: b\n=======\n  a: c\n>>>>>>> feat\n", "merge conflict"),
        ("```yaml\ndirty: warn\n```\n", "code fence"),
        ("a: b\ndirty:\xa0warn\nc: d\n", "no-break space"),
    ],
)
def test_the_fix_for_unreadable_text_names_its_cause(text, fix):
    with pytest.raises(BadInput) as raised:
        yaml.load(text, "f")
    assert fix in raised.value.fix

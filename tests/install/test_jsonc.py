"""Edits are judged by the exact text that they give, or by the json module."""

import itertools

import pytest

from sessionloop.install import jsonc
from tests.install.plain_json import parse_with_comments

GAPS = ["", " ", "\n  ", " /* ], */ ", " // ],\n"]


def lay_out_list(items):
    """A list of these items, with every mix of gaps around them, with and without a trailing comma."""
    for before, after, trailing in itertools.product(GAPS, GAPS, ["", ","]):
        for first, last in itertools.product(GAPS, GAPS):
            yield "[" + first + f"{after},{before}".join(items) + trailing + last + "]"


def test_comments_and_trailing_commas_are_read_past():
    text = '// top\n{"url": "http://x/*y*/", /* why */ "list": [1, -2.5e3, true, null,], "q": "\\"",}'
    assert jsonc.load(text) == {"url": "http://x/*y*/", "list": [1, -2500.0, True, None], "q": '"'}


@pytest.mark.parametrize(
    "text, problem",
    [
        pytest.param("", "line 1 is not JSON", id="empty"),
        pytest.param('{\n"a": ', "line 2 is not JSON", id="torn"),
        pytest.param("{1: 2}", "line 1 lacks a key or a colon", id="number as key"),
        pytest.param('{"a" 2}', "line 1 lacks a key or a colon", id="no colon"),
        pytest.param("[1\n\n2]", "line 3 lacks a comma or a bracket", id="no comma"),
        pytest.param("{} {}", "there is more after its end", id="two values"),
        pytest.param("[" * 5000, "line 1 is not JSON", id="too deep"),
    ],
)
def test_what_is_not_json_is_refused(text, problem):
    with pytest.raises(ValueError, match=problem):
        jsonc.load(text)


@pytest.mark.parametrize(
    "before, after",
    [
        pytest.param("{}", '{\n  "new": 1\n}', id="empty"),
        pytest.param('{\n\t"a": 0\n}\n', '{\n\t"a": 0,\n\t"new": 1\n}\n', id="tabs"),
        pytest.param('{\n "a": 0 // mine\n}', '{\n "a": 0, // mine\n "new": 1\n}', id="comment"),
        pytest.param('{\n "a": 0,\n}', '{\n "a": 0,\n "new": 1\n}', id="trailing comma"),
    ],
)
def test_a_new_member_follows_the_files_layout(before, after):
    assert jsonc.add_member(before, [], "new", 1) == after


def test_a_nested_value_is_indented_to_its_depth():
    after = jsonc.add_item('{\n  "a": []\n}', ["a"], {"b": 1})
    assert after == '{\n  "a": [\n    {\n      "b": 1\n    }\n  ]\n}'


@pytest.mark.parametrize(
    "before, path, after",
    [
        pytest.param('{\n "a": 0,\n "b": 1\n}', ["a"], '{\n "b": 1\n}', id="first"),
        pytest.param('{\n "a": 0, // mine\n "b": 1\n}', ["b"], '{\n "a": 0 // mine\n}', id="last"),
        pytest.param('{"a": [1]}', ["a", 0], '{"a": []}', id="only"),
        pytest.param("[0, // mine\n 1]", [1], "[0 // mine\n ]", id="bracket below a comment"),
    ],
)
def test_a_removal_takes_one_comma_and_no_comment(before, path, after):
    assert jsonc.remove(before, path) == after


def test_an_item_is_added_in_any_layout():
    for text in lay_out_list(["0", '"//"']):
        edited = jsonc.add_item(text, [], {"new": []})
        assert parse_with_comments(edited) == [0, "//", {"new": []}], text
        assert edited.count("],") == text.count("],"), f"a comment is gone from {text!r}"


@pytest.mark.parametrize("index, rest", [(0, [1, 2]), (1, [0, 2]), (2, [0, 1])], ids=["first", "middle", "last"])
def test_an_item_is_removed_in_any_layout(index, rest):
    for text in lay_out_list(["0", "1", "2"]):
        edited = jsonc.remove(text, [index])
        assert parse_with_comments(edited) == rest, text
        assert edited.count("],") == text.count("],"), f"a comment is gone from {text!r}"


def test_a_repeated_key_does_not_make_a_removal_take_the_wrong_comma():
    assert jsonc.remove('{"a": 1, "b": 2, "a": 3, "c": 4}', ["c"]) == '{"a": 1, "b": 2, "a": 3}'


@pytest.mark.parametrize("text", ["[0]", '[ 0, "a" ]', "[0 /* mine */]", "[\n  0\n]", "[\n  0 // mine\n]"])
def test_a_removal_undoes_an_addition_to_the_byte(text):
    assert jsonc.remove(jsonc.add_item(text, [], {"new": []}), [len(jsonc.load(text))]) == text


def test_additions_to_a_one_line_file_are_all_indented_alike():
    text = '{"hooks": {"Stop": [0]}}'
    for event in ("Start", "End", "Edit"):
        text = jsonc.add_member(text, ["hooks"], event, 1)
    assert text == '{"hooks": {"Stop": [0],\n    "Start": 1,\n    "End": 1,\n    "Edit": 1}}'

"""The content test on random files, short and long, against what was really done to them."""

import random

import pytest

from sessionloop.safety.drift.presence import Edit, Presence, Version


def make_version(lines):
    data = "".join(f"{line}\n" for line in lines).encode()
    return Version(str(hash(data)), lambda: data)


@pytest.mark.parametrize("length", [40, 3000])
@pytest.mark.parametrize("seed", range(5))
def test_a_change_is_kept_replaced_or_gone_whatever_else_was_edited(length, seed):
    chance = random.Random(seed)
    base = [f"value_{number} = compute('{number}')" for number in range(length)]
    places = chance.sample(range(2, length - 2, 4), length // 8)
    ours, theirs = places[::2], places[1::2]
    inserts = {place: chance.random() < 0.5 for place in ours}

    def write(word, *, with_theirs):
        lines = []
        for number, line in enumerate(base):
            if word and number in inserts:
                lines += [f"{word}_{number}()", *[line] * inserts[number]]
            else:
                lines.append(f"theirs_{number}()" if with_theirs and number in theirs else line)
        return lines

    edit = Edit("a.py", make_version(base), make_version(write("ours", with_theirs=False)), lambda lines: set())
    formatted = [line.replace("'", '"').replace("(", "(\n    ") for line in write("ours", with_theirs=True)]
    assert edit.look_in(make_version(formatted)) is Presence.KEPT
    assert edit.look_in(make_version(write("rewritten", with_theirs=True))) is Presence.REPLACED
    assert edit.look_in(make_version(write("", with_theirs=True))) is Presence.GONE

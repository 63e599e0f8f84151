"""Three clones stop, send, take and edit at random. Each line and step is unique, so the truth is a set of them."""

import os
import random
import re

import pytest

from tests.stops.travel.machines import prepare, read_state, set_up

FILES = ["app.py", "lib.py", "a.py", "src/b.py"]
EVENTS = ["edit"] * 3 + ["send"] * 3 + ["take"] * 4 + ["stop", "commit", "stage"]
SEEDS = range(int(os.environ.get("SESSIONLOOP_TEST_SEEDS", 3)))


def list_marks(clone):
    code = "".join(clone.read(path) for path in FILES if clone.exists(path))
    return set(re.findall(r"mark_\d+", code + " ".join(clone.json("catchup", "--no-verify")["next"])))


def settle(clone, paths):
    """As a person would who wants both sides."""
    for path in paths:
        clone.write(path, re.sub(r"(?m)^[<=>]{7}.*\n", "", clone.read(path)))


def take(clone):
    """Returns whether anything was left to take. All advice is followed."""
    before = read_state(clone)
    answer = clone.json("take", "feature")
    if answer["ok"]:
        return answer["taken"]["new"]
    assert read_state(clone) == before, answer
    answer = clone.json("take", "feature", "--merge")
    if "taken" not in answer:
        assert read_state(clone) == before, answer
        [commit] = re.findall(r"`git merge (\w+)`", answer["fix"])
        clone.commit("My work")
        clone.run("git", "merge", "--no-edit", commit)
        settle(clone, clone.git("diff", "--name-only", "--diff-filter=U").split())
        clone.commit("Merged")
        answer = clone.json("take", "feature", "--merge")
    settle(clone, answer["taken"]["conflicts"])
    return True


@pytest.mark.parametrize("seed", SEEDS)
def test_no_line_of_work_is_lost(repo, remote, tmp_path, seed):
    dice = random.Random(seed)
    layout = ["root", "team", "private"][seed % 3]
    clones = [*set_up(repo, remote, tmp_path, layout), prepare(remote.clone(tmp_path / "third"), layout)]
    repo.ok("wrap", "--next", "Begin", "--send")
    for clone in clones:
        clone.ok("take")
    known = {clone: set() for clone in clones}

    for number in range(36):
        clone, event, mark = dice.choice(clones), dice.choice(EVENTS), f"mark_{number}"
        if event == "edit":
            path = dice.choice(FILES)
            lines = clone.read(path).splitlines() if clone.exists(path) else []
            lines.insert(dice.randint(0, len(lines)), f"{mark} = {number}")
            clone.write(path, "\n".join(lines) + "\n")
        elif event in ("send", "stop"):
            clone.ok(dice.choice(["wrap", "checkpoint"]), "--then", mark, *["--send"] * (event == "send"))
        elif event == "take":
            take(clone)
        elif event == "commit":
            clone.commit()
        else:
            clone.git("add", "-A")
        now = list_marks(clone)
        assert now >= known[clone] | ({mark} if event in ("edit", "send", "stop") else set()), (number, event)
        known[clone] = now

    for clone in clones:
        clone.ok("checkpoint", "--send")
    assert not all(take(repo) for _ in clones)
    assert list_marks(repo) == set().union(*known.values())

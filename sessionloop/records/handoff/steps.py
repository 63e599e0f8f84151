"""Naming the handoff's items, and ticking steps off."""

from collections.abc import Sequence

from sessionloop.base.core import text
from sessionloop.base.core.errors import BadInput
from sessionloop.records.handoff.model import Handoff

ID_LENGTH = 7


def identify_loop(kind: str, key: str) -> str:
    """It stays the same when other loops come and go."""
    return text.digest(kind, text.comparison_key(key), size=ID_LENGTH)


def list_keys(items: Sequence[str]) -> list[str]:
    """Two items can say the same, and each needs an id of its own."""
    numbered = text.number_repeats(map(text.comparison_key, items))
    return [f"{key} {earlier}" if earlier else key for key, earlier in numbered]


def find_step(handoff: Handoff, name: str) -> str:
    """The step with that number, that id in `open-loops`, or that text."""
    steps = handoff.steps
    ids = [identify_loop("next", key) for key in list_keys(handoff.next)]
    ids += [identify_loop("task", key) for key in list_keys(steps[len(ids) :])]
    numbers = [str(number) for number in range(1, len(steps) + 1)]
    for names in (numbers, ids, list(map(text.comparison_key, steps))):
        if text.comparison_key(name) in names:
            return steps[names.index(text.comparison_key(name))]
    listed = [f"{number}. {text.shorten(step, 60)}" for number, step in zip(numbers, steps, strict=True)]
    fix = f"give a step's number or its whole text: {text.join_first(listed, 10)}" if steps else "leave --done out"
    raise BadInput(f"the handoff has no step `{text.shorten(name, 60)}` to tick off", fix)


def tick_off(handoff: Handoff, done: Sequence[str]) -> Handoff:
    steps, tasks = list(handoff.next), list(handoff.tasks)
    for step in done:
        if step in steps:
            steps.remove(step)
        else:
            tasks = [task for task in tasks if task.title != step]
    return handoff._replace(next=tuple(steps), tasks=tuple(tasks))

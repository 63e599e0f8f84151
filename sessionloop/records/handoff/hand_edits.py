"""Making sure that nothing a person typed into the handoff is lost when it is written again.

Most hand edits stay where they are. This finds the rest, by comparing the file with what we would have written.
"""

import re

from sessionloop.base.core import text
from sessionloop.base.formats import escaping, markdown
from sessionloop.base.legacy.baselines import RETIRED_LINE
from sessionloop.base.secrets.scan import redact
from sessionloop.records.handoff.model import Handoff, HandoffFile, Problem
from sessionloop.records.handoff.prose import split_prose
from sessionloop.records.handoff.render import render_handoff
from sessionloop.records.handoff.syntax import MARK, Title, digest_start

# These lines of the state are behind once another handoff has given a step.
_DIGESTS = r"(?:seen|start): [0-9a-f '\"]*"


def find_dropped_edits(old: HandoffFile, new: Handoff) -> str:
    """The lines of `old` that we did not write and that `new` lacks, exactly as they were typed."""
    # Someone else's handoff is archived whole.
    if old.file is None or old.problem is Problem.FOREIGN:
        return ""
    content = text.clean(old.file.text)
    ours = render_handoff(_without_markup(old.handoff))
    if content == ours:
        return ""
    lines = redact(content).split("\n")
    our_lines = [*ours.split("\n"), *_list_own_start(content), RETIRED_LINE]
    typed = _find_typed_lines(lines, our_lines, has_old_escapes=MARK not in content)
    kept = {line.strip() for line in render_handoff(new).split("\n")}
    typed = {number for number in typed if not re.fullmatch(_DIGESTS, lines[number])}
    dropped = {number for number in typed if lines[number].strip() not in kept}
    return "\n".join(lines[number].rstrip() for number in sorted(_add_whole_blocks(lines, dropped, typed)))


def _list_own_start(content: str) -> list[str]:
    """The recommended start that we wrote is still ours after the first step has been edited."""
    starts = (body for title, body in split_prose(content)[1] if title == Title.START)
    ours = (body for body in starts if re.search(rf"(?m)^start: \W?{digest_start(body)}", content))
    return [line for body in ours for line in body.split("\n")]


def _without_markup(handoff: Handoff) -> Handoff:
    """The handoff without what only a person can have written, unless the journal has it already."""
    handoff = handoff._replace(as_typed={}, tasks=tuple(task for task in handoff.tasks if task.is_open))
    if not handoff.are_notes_journaled:
        handoff = handoff._replace(notes=_keep_if_only_text(handoff.notes))
    if not handoff.is_story_journaled:
        handoff = handoff._replace(
            summary=_keep_if_only_text(handoff.summary), stopped_at=_keep_if_only_text(handoff.stopped_at)
        )
    return handoff


def _keep_if_only_text(prose: str) -> str:
    if escaping.is_only_text(prose):
        return prose
    return ""


def _find_typed_lines(lines: list[str], our_lines: list[str], *, has_old_escapes: bool) -> set[int]:
    """A line that a formatter or an earlier release only spelled another way is still ours."""
    our_spellings = {_normalize(line) for line in our_lines} | {_normalize(f"## {title}") for title in Title}
    our_texts = {escaping.unescape(line) for line in our_spellings}
    typed = set()
    for number, line in enumerate(map(_normalize, lines)):
        if line in our_spellings or (has_old_escapes and escaping.unescape_block_marks(line) in our_texts):
            continue
        if escaping.unescape(line) not in our_texts:
            typed.add(number)
    return typed


def _normalize(line: str) -> str:
    """Lists get other numbers and markers, and YAML other quotes."""
    return re.sub(rf"^\s*{markdown.BULLET}(?=\S)", "", line).strip().replace("'", '"')


def _add_whole_blocks(lines: list[str], dropped: set[int], typed: set[int]) -> set[int]:
    """A person's own fence or comment is kept whole, though one of its lines may also stand elsewhere."""
    whole = set(dropped)
    for block in markdown.find_blocks(lines):
        numbers = range(block.first, block.last + 1)
        inner = [number for number in numbers[1:-1] if lines[number].strip()]
        if typed.issuperset(inner) and not dropped.isdisjoint(numbers):
            whole.update(numbers)
    return whole

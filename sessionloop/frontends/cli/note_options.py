"""The options that give notes, shared by every way to stop."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from sessionloop.base.core.errors import BadInput
from sessionloop.frontends.cli.command import offer_files
from sessionloop.frontends.cli.repeats import prose_option
from sessionloop.records.notes.combine import is_other_task, list_replaced_texts, merge_notes
from sessionloop.records.notes.model import Notes
from sessionloop.records.notes.size import NOTES_LIMIT, check_size
from sessionloop.repo.project.project import Project

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = (
    prose_option(
        "-m", "--message", "summary", metavar="SUMMARY", help="What you were doing. Repeat it for more paragraphs."
    ),
    prose_option("--why", help="Why the work was done this way. `why PATH` shows it."),
    click.option("--task", default="", help="The task's name. A new name parks an unfinished task, for `resume`."),
    click.option(
        "--next", multiple=True, metavar="STEP", help="A next step. Repeat it for more; they replace the old steps."
    ),
    click.option("--then", multiple=True, metavar="STEP", help="Add a step at the end, and keep the old ones."),
    click.option("--done", multiple=True, metavar="N", help="Tick off step N, or the step with that text or id."),
    click.option("--tried", multiple=True, metavar="TEXT", help="A dead end: what was tried, and why it failed."),
    click.option(
        "--blocker",
        "blockers",
        multiple=True,
        help="Something that stands in the way. It stays with its task until `open-loops --close`.",
    ),
    click.option(
        "--open",
        multiple=True,
        metavar="THREAD",
        help="A loose end to come back to. It too stays until it is closed.",
    ),
    click.option(
        "--verify",
        multiple=True,
        metavar="COMMAND",
        help="A check: its output is recorded now, and compared when you return.",
    ),
    click.option(
        "--passes", multiple=True, metavar="COMMAND", help="A check that must succeed, such as the tests."
    ),
    prose_option("--goal", help="The goal for the next session."),
    click.option(
        "--from",
        "source",
        metavar="FILE|-",
        shell_complete=offer_files,
        help="Read notes as YAML or JSON; flags add to them.",
    ),
)
transcript_option = click.option(
    "--transcript",
    metavar="FILE",
    shell_complete=offer_files,
    help="The conversation, as a coding agent saved it. In a wrap, `auto` finds it.",
)


def note_options(function: F) -> F:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def read_notes(project: Project, source: str | None, **flags: Any) -> Notes:
    """The notes of the payload that `--from` names, with those of the other flags on top."""
    from_flags = Notes(**flags)
    check_size(len(repr(from_flags)))
    if source is None:
        return from_flags
    data, name = _read_payload(source)
    if not data.strip():
        project.warn(f"{name} is empty, so it gives no notes")
    from sessionloop.records.notes.payload import parse_payload

    from_payload = parse_payload(data, name, project.warn)
    notes = merge_notes(from_payload, from_flags)
    replaced = list_replaced_texts(from_payload, notes)
    if is_other_task(from_payload.task, notes.task):
        replaced.append(from_payload.task)
    for value in replaced:
        project.warn(f"a flag replaces this in {name}, so it is not recorded: {value}")
    return notes


def _read_payload(source: str) -> tuple[bytes, str]:
    """The bytes of a payload, up to just past the limit, and its name for messages."""
    if source == "-":
        # Python has no stdin at all when the caller closed it.
        if sys.stdin is None:
            return b"", "stdin"
        return sys.stdin.buffer.read(NOTES_LIMIT + 1), "stdin"
    try:
        with open(source, "rb") as file:
            return file.read(NOTES_LIMIT + 1), source
    except OSError as error:
        raise BadInput(
            f"could not read {source}: {error.strerror}", "check the path, or use - for stdin"
        ) from error

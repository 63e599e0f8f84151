"""Adding a stop as a pending file. A reviewer sees what it has to say, and the rest is folded away."""

from collections.abc import Sequence

from sessionloop.base.core import clock, text
from sessionloop.base.formats import markdown
from sessionloop.records.handoff import shared
from sessionloop.records.handoff.branch import is_replaced_by_next_stop, read_stop
from sessionloop.records.handoff.model import HandoffFile, SavedHandoff
from sessionloop.records.handoff.pending_form import StopTitle, ThreadChanges, without_threads
from sessionloop.records.handoff.render import describe_outcome, list_sections, render_title
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.records.handoff.syntax import Title
from sessionloop.records.pending import folder
from sessionloop.records.pending.document import Document
from sessionloop.records.pending.names import PendingKind, PendingName
from sessionloop.records.pending.stops import find_current_stop, list_stops
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project

# The state and the list of steps say all that these would.
_LEFT_OUT = (Title.START, Title.COMMANDS, Title.DIRTY)
_ALWAYS_FOLDED = (Title.PARKED, Title.RESOURCES, Title.EVIDENCE, Title.STATE)
_ALWAYS_SHOWN_BY_A_WRAP = (Title.NEXT, Title.TASKS, Title.BLOCKERS)


def write_stop(project: Project, old: HandoffFile, new: SavedHandoff, story: Sequence[tuple[str, str]]) -> None:
    """Add a pending file. If a kill leaves the checkpoint that it replaces, that only says some things again."""
    replaced = None
    if old.pending and is_replaced_by_next_stop(project, old.pending):
        replaced = old.pending
    before = shared.read_shared(project, read_root_file(project, redacted=True).handoff, without=replaced)
    checks = new.state.checks
    if all(before.baselines.get(baseline.name) == baseline for baseline in checks if baseline.config):
        checks = tuple(baseline for baseline in checks if not baseline.config)
    own = new.with_state(new.state._replace(checks=checks, folded_stops=()))
    earlier = None
    if kept := find_current_stop(project, [name for name in list_stops(project) if name != replaced]):
        earlier = read_stop(project, kept)
    document = _render_stop(own, shared.compare_threads(before.threads, new.threads), story, earlier)
    document = document._replace(follows=_find_followed_line(project, old.pending))
    if story:
        folder.add_file(project, PendingKind.WRAP, new.state.wrap, document._replace(time=new.state.time))
    else:
        id = text.digest(document, clock.stamp(), find_line(project).key, old.path)
        folder.add_file(project, PendingKind.CHECKPOINT, id, document)
    if replaced:
        project.remove(replaced.path, listed=False)


def _find_followed_line(project: Project, previous: PendingName | None) -> str:
    if previous is None:
        return ""
    if previous.line_key == find_line(project).key:
        return folder.read_file(project, previous).follows
    return previous.line_key


def _render_stop(
    handoff: SavedHandoff,
    threads: ThreadChanges,
    story: Sequence[tuple[str, str]],
    earlier: HandoffFile | None,
) -> Document:
    """`story` is what a wrap adds for the journal. What the `earlier` file said already is not shown again."""
    own = handoff._replace(threads=threads.opened, as_typed=without_threads(handoff.as_typed))
    said_already = _list_said_already(earlier, is_wrap=bool(story))
    shown = []
    folded = []
    for section in list_sections(own):
        if section[0] in _ALWAYS_FOLDED or section in said_already:
            folded.append(section)
        elif section[0] not in _LEFT_OUT:
            shown.append(section)
    shown.append((StopTitle.CLOSED_THREADS, markdown.render_bullets(threads.closed)))
    shown += story or [(StopTitle.OUTCOME, markdown.render_bullets(describe_outcome(handoff.state)))]
    return Document(
        render_title(handoff),
        markdown.render_document(handoff.preamble, shown).rstrip("\n"),
        markdown.render_document("", folded).rstrip("\n"),
    )


def _list_said_already(earlier: HandoffFile | None, *, is_wrap: bool) -> list[tuple[str, str]]:
    if earlier is None or earlier.pending is None:
        return []
    always_shown: tuple[str, ...] = (Title.THREADS, *_LEFT_OUT)
    if is_wrap:
        always_shown += _ALWAYS_SHOWN_BY_A_WRAP
    if is_wrap and earlier.pending.kind is PendingKind.WRAP:
        always_shown += (Title.SUMMARY,)
    return [section for section in list_sections(earlier.handoff) if section[0] not in always_shown]

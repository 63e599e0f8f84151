"""What notes do to a handoff. Nothing here reads or writes a file."""

from sessionloop.base.core import text
from sessionloop.base.formats import escaping
from sessionloop.records.handoff.model import Handoff, HandoffFile, SavedHandoff, list_baselines
from sessionloop.records.handoff.render import render_handoff
from sessionloop.records.notes.combine import append_steps
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.records.notes.task import Task
from sessionloop.repo.checks.baseline import Baseline

# A stop that changes none of these fields, and no prose, is a repeat.
_FIELDS_THAT_COUNT = (
    "status",
    "reason",
    "held",
    "branch",
    "dirty",
    "more_dirty",
    "checks",
    "failing",
    "evidence",
    "lost",
    "goal",
    "forced",
    "plan",
)


def apply_notes(before: Handoff, request: StopRequest, *, switch: bool, finishing: bool) -> Handoff:
    """The next handoff's prose. On a `switch` the notes name another task; when `finishing`, this one is over."""
    notes = request.notes
    kept = before
    if switch or finishing:
        kept = kept._replace(next=(), tasks=())
    if switch:
        kept = kept._replace(blockers=())
    if switch or notes.summary:
        kept = kept._replace(summary="", stopped_at="")
    return kept._replace(
        task=text.one_line(notes.task) or kept.task,
        summary=escaping.escape_prose(notes.summary) or kept.summary,
        stopped_at=escaping.escape_prose(notes.stopped_at) or kept.stopped_at,
        notes=escaping.escape_prose(notes.notes) or kept.notes,
        next=append_steps(notes.next or kept.next, notes.then),
        blockers=text.merge_unique(kept.blockers, notes.blockers),
        threads=text.merge_unique(kept.threads, notes.open),
        tasks=_update_tasks(kept.tasks, notes.tasks),
    )


def _update_tasks(old: tuple[Task, ...], new: tuple[Task, ...]) -> tuple[Task, ...]:
    """The tasks that are still open. A task keeps its place when its status changes."""
    tasks = {task.title: task for task in old}
    # A title in another case or with a full stop still means the old task, unless the notes have both spellings.
    unnamed = {text.comparison_key(title): title for title in tasks.keys() - {task.title for task in new}}
    for task in new:
        title = task.title
        if title not in tasks:
            title = unnamed.pop(text.comparison_key(title), title)
        tasks[title] = task
    return tuple(task for task in tasks.values() if task.is_open and task.title)


def find_displaced_text(before: Handoff, after: Handoff, request: StopRequest, *, switch: bool) -> tuple[str, ...]:
    """What has left the handoff, and is in no plan and no journal entry. It goes in the next entry."""
    steps = _find_dropped_steps(before, after, request, switch=switch)
    pairs = []
    if not before.is_story_journaled:
        pairs += [(before.summary, after.summary), (before.stopped_at, after.stopped_at)]
    if not before.are_notes_journaled:
        pairs.append((before.notes, after.notes))
    # Prose with a person's own markup is kept as it was typed, by `find_dropped_edits`.
    prose = [escaping.unescape(old) for old, new in pairs if old != new and escaping.is_only_text(old)]
    return text.merge_unique(request.earlier, steps, prose, _find_changed_tracks(before, after))


def find_overwritten_steps(
    before: Handoff, after: Handoff, request: StopRequest, *, switch: bool
) -> tuple[str, ...]:
    """The steps that new ones took the place of. Those that `--complete` clears are done, not replaced."""
    if not request.notes.next:
        return ()
    return _find_dropped_steps(before, after, request, switch=switch)


def _find_dropped_steps(before: Handoff, after: Handoff, request: StopRequest, *, switch: bool) -> tuple[str, ...]:
    """The steps that have left the handoff, and that the notes do not report as completed."""
    # On a switch, the old steps are parked in a plan.
    if switch:
        return ()
    reported = {text.comparison_key(task.title) for task in request.notes.tasks}
    tasks = [
        task.title for task in before.tasks if task.is_open and text.comparison_key(task.title) not in reported
    ]
    completed = [task.title for task in request.notes.tasks if not task.is_open]
    return text.without([*before.next, *tasks], [*after.steps, *completed])


def _find_changed_tracks(before: Handoff, after: Handoff) -> list[str]:
    """The list of parked tracks is made from their plans, so an edit of the list itself would be lost."""
    paths = {track.path for track in after.parked}
    changed = [track for track in before.parked if track.path in paths and track not in after.parked]
    return [f"Parked: {track.task} (next: {track.next})" for track in changed]


def update_checks(before: Handoff, request: StopRequest) -> dict[str, Baseline]:
    """The recorded checks, with those that the request adds and without those that it drops."""
    baselines = list_baselines(before)
    for command in (*request.notes.passes, *request.notes.verify):
        baselines.setdefault(command, Baseline(command, command, passes=command in request.notes.passes))
    return {name: baseline for name, baseline in baselines.items() if name not in request.drop_checks}


def digest_notes(notes: Notes) -> str:
    """Saved in the state, to tell a repeated wrap. It hashes `repr`, so the classes of notes keep their names."""
    ignored = ["then", "closed_via", "passes", *(name for name in ("done", "tried") if not getattr(notes, name))]
    fields = [f"{name}={value!r}" for name, value in notes._asdict().items() if name not in ignored]
    # A track had no such field at first.
    return text.digest(f"Notes({', '.join(fields)})".replace(", blockers=())", ")"), size=8)


def is_unchanged(old: HandoffFile, new: SavedHandoff) -> bool:
    """Whether writing `new` would change nothing but the time and the commit."""
    if old.handoff.state is None or old.problem:
        return False
    state = old.handoff.state._replace(**{name: getattr(new.state, name) for name in _FIELDS_THAT_COUNT})
    if state.dirty != old.handoff.state.dirty:
        return False
    # The same list of files would be the slowest part of both.
    before = old.handoff.with_state(old.handoff.state._replace(dirty={}))
    return render_handoff(new.with_state(state._replace(dirty={}))) == render_handoff(before)

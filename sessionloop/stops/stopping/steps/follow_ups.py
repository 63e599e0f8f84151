"""The writes that follow a wrap's handoff. The inbox lists them, so the next wrap can finish a killed one."""

from sessionloop.base.core.errors import Failure
from sessionloop.records import inbox
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.handoff.unshared import keep_whole_entry
from sessionloop.records.inbox import FollowUps, Item
from sessionloop.records.pending.entries import add_entry
from sessionloop.repo.git import status
from sessionloop.repo.project import activity, unwrapped
from sessionloop.repo.project.project import Project
from sessionloop.stops.stopping.steps.close_session import write_durable_notes, write_report
from sessionloop.stops.stopping.steps.remember import write_memory
from sessionloop.stops.waiting import read_waiting


def finish_interrupted_wrap(project: Project) -> str:
    """Finish a wrap that stopped after its handoff. Returns the id of the session that this archived, if any."""
    if status.find_operation(project.repo):
        return ""
    archived = ""
    with project.lock():
        handoff = read_handoff(project).handoff
        for item in read_waiting(project, handoff).due:
            if not write_follow_ups(project, item, handoff) and item.owed:
                archived = item.owed.session or archived
    return archived


def write_follow_ups(project: Project, item: Item, handoff: Handoff) -> tuple[str, ...]:
    """Write the journal, memory and the session's files. Returns what failed, which then stays owed."""
    owed = item.owed
    assert owed
    failures = []
    try:
        if owed.entry:
            add_entry(project, owed.entry)
    except Failure as failure:
        failures.append(failure.cause)
    if owed.episode:
        write_memory(project, owed.id, owed.episode, owed.notes)
    try:
        if owed.whole_entry not in ("", owed.entry):
            keep_whole_entry(project, owed.whole_entry)
        write_durable_notes(project, owed.notes, owed.session)
        # A session is archived only by a wrap that wrote everything else, so that a retry is always safe.
        if owed.session and not failures:
            write_report(project, owed.session, owed.notes, handoff)
    except Failure as failure:
        failures.append(failure.cause)
    if not (failures and owed.are_due):
        with project.best_effort():
            _settle(project, item.name, owed, is_done=not failures)
    return tuple(failures)


def _settle(project: Project, name: str, owed: FollowUps, *, is_done: bool) -> None:
    """A later wrap takes this one's id out of the handoff, so what is still owed must be due without that."""
    if not owed.are_due:
        activity.save_planned_goal(project, "")
        activity.note_wrap(project, is_repeat=not owed.entry)
        unwrapped.note_wrap(project)
    if not is_done:
        inbox.add(project, Item(owed=owed._replace(are_due=True)))
    inbox.remove(project, (*owed.used, name))

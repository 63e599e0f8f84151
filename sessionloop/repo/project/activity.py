"""Small local notes on who did what last. Hooks write these on every turn, so this file imports little.

Wraps are counted as well as timed. A prompt notes the count that it saw, so a different count later shows that a
wrap came after it, even within the same second.
"""

import re
from typing import Any

from sessionloop.base.core import clock
from sessionloop.repo.project.project import Project

# Files and folders under .sessionloop/local/.
PENDING_CLOSE = "pending-close.json"
CLEAR_REQUESTED = "clear-requested.json"
SESSIONS = "sessions"
TOLD = "told"
LAST_ACTION = "last-operator-action.json"
LAST_WRAP = "last-wrap.json"
_PLANNED_GOAL = "next-goal.json"
_CONVERSATIONS = "conversations"

_MOST_FILES_KEPT = 50
_RECENT_SECONDS = 3600


def read_last_wrap(project: Project) -> dict[str, Any]:
    """The last wrap's time as `at`, and the number of wraps so far as `count`."""
    return {"count": 0, **project.local.get(LAST_WRAP)}


def read_trunk_at_last_wrap(project: Project) -> list[str]:
    """The commits at which the trunk then stood, here and on the remotes."""
    return str(read_last_wrap(project).get("trunk", "")).split()


def read_wrap_mtime(project: Project) -> float:
    """When the last wrap was noted, by the file system's clock, which is finer than seconds."""
    return project.local.read_mtime(LAST_WRAP)


def note_wrap(project: Project, *, is_repeat: bool) -> None:
    """A repeated wrap changes nothing, unless the user has sent a prompt since the wrap that it repeats."""
    count = _read_wrap_count(project)
    has_prompt_since = project.local.get(LAST_ACTION).get("wraps") == count
    if is_repeat and not has_prompt_since:
        return
    if not isinstance(count, int):
        count = 0
    from sessionloop.repo.project.trunk import find_trunk

    trunk = " ".join(sorted(set(find_trunk(project).tips.values())))
    project.local.put(LAST_WRAP, {"at": clock.stamp(), "count": count + 1, "trunk": trunk})


def note_action(project: Project, conversation: str) -> None:
    """Note that the user has just sent a prompt."""
    action = {"at": clock.stamp(), "conversation": conversation, "wraps": _read_wrap_count(project)}
    project.local.put(LAST_ACTION, action)


def read_last_action_time(project: Project) -> float:
    """In seconds since the epoch; 0 if it is missing or unreadable."""
    return clock.to_seconds(project.local.get(LAST_ACTION).get("at"))


def note_start(project: Project, conversation: str) -> None:
    """`head` is the commit from which the next turn's changes count. A start in the middle of a turn keeps it."""
    head = read_conversation(project, conversation).get("head") or project.resolve_head() or ""
    note_conversation(project, conversation, wraps=_read_wrap_count(project), head=head)


def read_conversation(project: Project, conversation: str) -> dict[str, Any]:
    """What earlier hooks have noted about the conversation with this id."""
    return project.local.get(name_notes(conversation))


def note_conversation(project: Project, conversation: str, **changes: object) -> None:
    noted = read_conversation(project, conversation)
    project.local.put(name_notes(conversation), {**noted, **changes})


def is_wrapped(project: Project, conversation: str) -> bool:
    """Whether a wrap came after this conversation's last prompt, or after its start if it had no prompt."""
    last_action = project.local.get(LAST_ACTION)
    if last_action.get("conversation", conversation) != conversation:
        # The last prompt was in another conversation, so we cannot tell. The deferred wrap reads the transcript.
        return False
    last_seen = last_action or read_conversation(project, conversation)
    if last_seen.get("wraps") is None:
        return _has_recent_wrap(project)
    return bool(last_seen["wraps"] != _read_wrap_count(project))


def forget_old(project: Project) -> None:
    """Remove the files of all but the newest conversations."""
    for folder in (_CONVERSATIONS, TOLD):
        for name in sorted(project.local.list_names(folder), key=project.local.read_mtime)[:-_MOST_FILES_KEPT]:
            project.local.remove(name)


def read_planned_goal(project: Project) -> str:
    """The goal that `session start --next-goal` named, until a wrap puts it in the handoff."""
    return str(project.local.get(_PLANNED_GOAL).get("goal", ""))


def save_planned_goal(project: Project, goal: str) -> None:
    """Keep a goal for the next wrap. An empty one clears it."""
    if goal:
        project.local.put(_PLANNED_GOAL, {"goal": goal})
    else:
        project.local.remove(_PLANNED_GOAL)


def _read_wrap_count(project: Project) -> object:
    """A number, unless the file was edited by hand."""
    return read_last_wrap(project)["count"]


def _has_recent_wrap(project: Project) -> bool:
    """With no count to compare, go by the clock: was there a wrap in the last hour, and no prompt after it?"""
    wrapped_at = clock.to_seconds(read_last_wrap(project).get("at"))
    is_recent = wrapped_at > clock.now().timestamp() - _RECENT_SECONDS
    # Times are in whole seconds, so a wrap in the same second as the prompt counts as after it.
    return is_recent and wrapped_at > read_last_action_time(project) - 1


def name_conversation(conversation: str) -> str:
    """A name for its files. The id comes from the host, so it may be empty, long, or hold a slash."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", conversation)[:100] or "unknown"


def name_notes(conversation: str) -> str:
    return f"{_CONVERSATIONS}/{name_conversation(conversation)}.json"

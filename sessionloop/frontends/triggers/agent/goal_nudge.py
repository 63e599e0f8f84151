"""Suggesting a wrap, once for each goal that the transcript shows as achieved."""

from sessionloop.base.core import clock
from sessionloop.base.hosts.shared.events import Event
from sessionloop.base.transcripts.goals import find_new_achievement
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.repo.project import activity
from sessionloop.repo.project.project import Project

# Reading this many bytes again on the next turn is cheaper than writing down that they were read.
_WORTH_A_WRITE = 64 * 1024


def suggest_wrap_after_goal(project: Project, call: HookCall) -> str:
    """What to tell the agent; empty if no goal was newly achieved."""
    achievement = _take_new_achievement(project, call)
    if achievement is None or _has_wrapped_since(project, call, achievement):
        return ""
    from sessionloop.base.core import text

    if _read_mode(project) == "auto":
        advice = "Wrap now with the sessionloop skill, so that the result is recorded."
    else:
        advice = "Offer the user to wrap with the sessionloop skill, so that the result is recorded."
    goal = call.quote_notes(text.shorten(achievement.text, 300))
    return f"sessionloop: this goal was achieved:\n{goal}\n{advice}"


def _take_new_achievement(project: Project, call: HookCall) -> Event | None:
    """Read on in the transcript and note how far, so that no achievement is returned twice."""
    format = call.transcript_format
    if not call.transcript or format is None or not format.goal_marker:
        return None
    start = locate_unread(project, call)
    achievement, end = find_new_achievement(project.locate_typed(call.transcript), start, format)
    has_shrunk = end < start
    if not (achievement or has_shrunk or end - start > _WORTH_A_WRITE):
        return None
    from sessionloop.frontends.triggers.agent.once import lock_conversations

    with lock_conversations(project):
        if locate_unread(project, call) != start:
            return None
        activity.note_conversation(project, call.conversation, transcript=call.transcript, offset=end)
    return achievement


def locate_unread(project: Project, call: HookCall) -> int:
    """How many bytes of this transcript earlier hooks have read."""
    conversation = activity.read_conversation(project, call.conversation)
    offset = conversation.get("offset")
    if conversation.get("transcript") == call.transcript and isinstance(offset, int):
        return offset
    return 0


def _has_wrapped_since(project: Project, call: HookCall, achievement: Event) -> bool:
    wrapped_at = clock.to_seconds(activity.read_last_wrap(project).get("at"))
    if not wrapped_at:
        return False
    if not achievement.time:
        return activity.read_wrap_mtime(project) > project.locate_typed(call.transcript).stat().st_mtime
    # A time that cannot be read is 0. A wrap's is in whole seconds, and its file's time is finer.
    achieved_at = clock.to_seconds(achievement.time)
    if int(achieved_at) == wrapped_at:
        return achieved_at <= activity.read_wrap_mtime(project)
    return 0 < achieved_at <= wrapped_at


def _read_mode(project: Project) -> str:
    """The mode of the newest open session that has one, or else the config's."""
    from sessionloop.stops.sessions.store import list_open_sessions

    for session in reversed(list_open_sessions(project)):
        if session.mode:
            return session.mode
    return project.config.mode

"""What a wrap adds to lasting memory: an episode, a reflection and insights."""

import json
from collections.abc import Sequence
from pathlib import Path

from sessionloop.base.core import text
from sessionloop.base.formats import escaping
from sessionloop.records.handoff.model import SavedHandoff, Status
from sessionloop.records.memory.store import Episode, add_episode, add_insights, add_reflection
from sessionloop.records.notes.model import Insight, Notes, Reflection
from sessionloop.repo.git import quoting
from sessionloop.repo.project.project import Project
from sessionloop.stops.stopping.steps.read_transcript import TranscriptFacts

MOST_INSIGHTS = 3
_MOST_FILES = 200


def encode_episode(
    root: Path, handoff: SavedHandoff, notes: Notes, changed_files: Sequence[str], transcript: TranscriptFacts
) -> str:
    """The wrap's episode as JSON, in which form the draft keeps it until it is written."""
    summary = escaping.unescape(handoff.summary)
    files = text.merge_unique(changed_files, transcript.files)
    outcome = "partial"
    if handoff.state.status is Status.COMPLETE:
        outcome = "success"
    episode = Episode(
        timestamp=handoff.state.time,
        goal=handoff.task or summary,
        approach=notes.approach or summary,
        files_touched=tuple(map(quoting.quote, files[:_MOST_FILES])),
        tools_used=transcript.tools,
        cwd=text.clean(str(root)),
        outcome=notes.outcome or outcome,
        key_commands=text.merge_unique(transcript.commands, notes.commands),
        tags=notes.tags,
    )
    return json.dumps(episode._asdict())


def write_memory(project: Project, wrap_id: str, encoded_episode: str, notes: Notes) -> None:
    """Add one wrap's memory. None of it is worth failing a wrap for."""
    episode = Episode(**json.loads(encoded_episode))
    insights, surplus = _split_insights(notes)
    if surplus:
        project.warn(
            f"only {MOST_INSIGHTS} insights a wrap are remembered; {len(surplus)} more stay in the journal. "
            "Put the best first, or mark one from the audit with `audit: true`"
        )
    if notes.corrected and not insights:
        project.warn("the notes say `corrected` but give no insight; wrap again with nothing but `insights`")
    with project.best_effort():
        add_episode(project, wrap_id, episode)
    if notes.reflection:
        with project.best_effort():
            add_reflection(project, wrap_id, _fill_in_reflection(notes.reflection, episode, notes))
    if insights:
        with project.best_effort():
            add_insights(project, wrap_id, insights)


def list_unremembered(notes: Notes, *, skips_memory: bool) -> list[str]:
    """What memory does not take, for the journal: the insights over the limit, or all of it in an emergency."""
    if not skips_memory:
        _, surplus = _split_insights(notes)
        return [f"Insight: {insight.insight}" for insight in surplus]
    lines = [f"Insight: {insight.insight}" for insight in notes.insights]
    if notes.reflection:
        lessons = (*notes.reflection.learnings, *notes.reflection.do_differently)
        lines += [f"Reflection: {lesson}" for lesson in lessons]
    return lines


def _split_insights(notes: Notes) -> tuple[list[Insight], list[Insight]]:
    """Those that are remembered, and those over the limit. The ones from an audit do not count against it."""
    ordinary = [insight for insight in notes.insights if not insight.audit]
    audited = [insight for insight in notes.insights if insight.audit]
    return ordinary[:MOST_INSIGHTS] + audited, ordinary[MOST_INSIGHTS:]


def _fill_in_reflection(reflection: Reflection, episode: Episode, notes: Notes) -> Reflection:
    goal = reflection.goal or episode.goal
    return reflection._replace(
        title=reflection.title or text.shorten(goal, 60),
        goal=goal,
        outcome=reflection.outcome or episode.outcome,
        tags=reflection.tags or notes.tags,
    )

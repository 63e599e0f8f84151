"""What a session's report says, section by section."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.formats import escaping, markdown
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.notes.model import Notes
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.user import read_user
from sessionloop.stops.sessions.durable_notes import name_note
from sessionloop.stops.sessions.quality import find_missing_artifacts
from sessionloop.stops.sessions.report_file import (
    CLOSING_STATE_TITLE,
    LESSONS_TITLE,
    THIS_REPO_NAME,
    UNKNOWN,
    ClosedVia,
    FrontMatter,
    SessionStatus,
    render_goal,
    render_lessons,
    render_report_file,
)
from sessionloop.stops.sessions.repos import InspectedRepo
from sessionloop.stops.sessions.store import THIS_REPO, RepoState, Session

_FRESH_START = "Nothing was left open, so start fresh."
# The notes give a cost like "$1,234.50 (18000 tokens)". Either half may be missing.
_DOLLARS = r"""(?x)
    \$? ( \d+ (?:,\d{3})* (?:\.\d+)? )
    (?! [\d,.] | [ ]?tokens )           # the whole number, and not one that counts tokens
"""
_TOKENS = r"(\d[\d,]*) tokens"


class Closing(NamedTuple):
    """How a session ended, and what was known about its repos by then."""

    via: ClosedVia
    status: SessionStatus
    outcome: str
    changed: tuple[str, ...]
    repos: list[InspectedRepo]


def render_report(project: Project, session: Session, notes: Notes, handoff: Handoff, closing: Closing) -> str:
    sections = [
        ("Overview", _render_overview(session, handoff, closing)),
        ("Plan", _render_plan(notes, handoff)),
        ("State before", _render_repos(InspectedRepo(state, commits=0) for state in session.before)),
        ("Progress log", markdown.render_bullets(session.log)),
        ("Changed", markdown.render_bullets(closing.changed)),
        ("Blockers", markdown.render_bullets(handoff.blockers)),
        (LESSONS_TITLE, render_lessons(notes.lessons, notes.skill_corrections)),
        ("Artifacts", _render_artifacts(project, notes)),
        (CLOSING_STATE_TITLE, _render_repos(closing.repos)),
        ("For the operator", _render_chores(session, notes, closing)),
        ("Next Start Point", _render_start_point(session, handoff)),
    ]
    front = _build_front_matter(session, notes, closing)._replace(author=read_user(project).name or None)
    return render_report_file(front, sections)


def _build_front_matter(session: Session, notes: Notes, closing: Closing) -> FrontMatter:
    return FrontMatter(
        id=session.id,
        status=closing.status,
        started=session.started,
        ended=clock.stamp(),
        type=session.type or None,
        tags=text.merge_unique(session.tags, notes.tags),
        closed_via=closing.via,
        tokens=session.tokens or _parse_tokens(notes.cost),
        cost_usd=_parse_dollars(notes.cost),
    )


def _parse_tokens(cost: str) -> int | None:
    match = re.search(_TOKENS, cost)
    if match is None:
        return None
    return int(match[1].replace(",", ""))


def _parse_dollars(cost: str) -> float | None:
    match = re.match(_DOLLARS, cost)
    if match is None:
        return None
    return float(match[1].replace(",", ""))


def _render_overview(session: Session, handoff: Handoff, closing: Closing) -> str:
    paragraphs = []
    if closing.via is ClosedVia.AUTO:
        paragraphs.append("Closed automatically.")
    paragraphs.append(render_goal(session.goal or handoff.task))
    paragraphs.append(f"**Outcome:** {escaping.escape_line(closing.outcome) or 'unknown'}")
    return text.join_paragraphs(*paragraphs)


def _render_plan(notes: Notes, handoff: Handoff) -> str:
    tasks = text.unique([*notes.tasks, *handoff.tasks], lambda task: text.comparison_key(task.title))
    return markdown.render_table(["Task", "Status"], [(task.title, task.status) for task in tasks])


def _render_repos(repos: Iterable[InspectedRepo]) -> str:
    rows = []
    for state, commits in repos:
        short_head = None
        if state.head is not None:
            short_head = state.head[:7]
        values = (_name_repo(state), state.branch, short_head, commits, state.pushed, state.clean)
        rows.append([_render_cell(value) for value in values])
    return markdown.render_table(["Repo", "Branch", "Head", "Commits", "Pushed", "Clean"], rows)


def _name_repo(state: RepoState) -> str:
    if state.path == THIS_REPO:
        return THIS_REPO_NAME
    return state.path.rpartition("/")[2]


def _render_cell(value: str | int | bool | None) -> str:
    match value:
        case None:
            return UNKNOWN
        case True:
            return "yes"
        case False:
            return "no"
        case _:
            return str(value)


def _render_artifacts(project: Project, notes: Notes) -> str:
    """The claimed artifacts that exist, and a link to each durable note."""
    existing = text.without(notes.artifacts, find_missing_artifacts(project, notes))
    links = [f"[[{name_note(note)}]]" for note in notes.durable_notes]
    return markdown.render_bullets(text.merge_unique(existing, links))


def _render_chores(session: Session, notes: Notes, closing: Closing) -> str:
    states = [repo.state for repo in closing.repos]
    # None means that nobody looked, which is no reason for a chore.
    commits = [f"Commit or discard the changes in {_name_repo(state)}" for state in states if state.clean is False]
    pushes = [f"Push {state.branch} in {_name_repo(state)}" for state in states if state.pushed is False]
    return markdown.render_bullets([*notes.action_items, *commits, *pushes, *session.failures])


def _render_start_point(session: Session, handoff: Handoff) -> str:
    """The first thing to do, and a prompt to paste into the next conversation."""
    action = _choose_first_action(handoff)
    prompt = f"Run `sessionloop catchup`, then: {action or session.next_goal or 'ask me what is next'}"
    return text.join_paragraphs(
        escaping.escape(action) or _FRESH_START, markdown.render_fence(text.one_line(prompt), "text")
    )


def _choose_first_action(handoff: Handoff) -> str:
    if handoff.steps:
        return handoff.steps[0]
    if handoff.blockers:
        return f"Clear the blocker: {handoff.blockers[0]}"
    if handoff.parked:
        track = handoff.parked[0]
        return f"Resume {track.task}: {track.next}"
    return ""

"""Turning an open session into its report. An operator's close and an automatic one both end here."""

import os
import re
from dataclasses import replace
from typing import NamedTuple

from sessionloop import clock, markdown, text
from sessionloop.checks import file_drift, running
from sessionloop.errors import Failure
from sessionloop.flows import entry
from sessionloop.git import discover, history, status
from sessionloop.git.paths import quote
from sessionloop.model.finding import Finding, Severity
from sessionloop.model.handoff import Handoff
from sessionloop.model.notes import Notes
from sessionloop.model.snapshot import Snapshot
from sessionloop.project import Project
from sessionloop.records import activity, drafts, owned, reports, resources, sessions
from sessionloop.records.reports import Front
from sessionloop.records.sessions import RepoState, Session

STATUSES = ("completed", "partial", "blocked")
_VAGUE = r"(?i)\W*(none|n/?a|tbd|todo|later|next|continue|keep going|carry on|finish( it)?|see above)?\W*"
FRESH_START = "Nothing was left open, so start fresh."


class Closing(NamedTuple):
    via: str
    status: str
    outcome: str
    changed: tuple[str, ...]
    repos: list[tuple[RepoState, int | None]]


def repo_state(path: str, snapshot: Snapshot, is_clean: bool) -> RepoState:
    ahead = snapshot.upstream.ahead if snapshot.upstream else None
    return RepoState(path, snapshot.branch, snapshot.head, None if ahead is None else ahead == 0, is_clean)


def look_at(project: Project, path: str, since: str | None = None) -> tuple[RepoState, int | None]:
    """A repo's state, and its commits since an earlier one. `path` is relative to this repo's root."""
    other = project if path == "." else Project(discover.find(project.root / path), in_hook=True)
    snapshot, is_record = status.snapshot(other.repo), owned.record_test(other)
    state = repo_state(path, snapshot, all(is_record(change.path) for change in snapshot.changes))
    return state, other.history.count(snapshot.head, since) if snapshot.head and since and other.history.resolve(
        since
    ) else None


def changed_files(project: Project, session: Session) -> tuple[str, ...]:
    """What the session changed. A file that was dirty before it, and is still the same, was not."""
    snapshot, is_record = status.snapshot(project.repo), owned.record_test(project)
    now = file_drift.hashes(project, snapshot, is_record)
    since = session.before[0].head if session.before else None
    paths = map(quote, entry.progress(project, since, snapshot, is_record, from_start=since is None).files)
    return tuple(path for path in paths if path not in now or now[path] != session.dirty.get(path))


def missing_artifacts(project: Project, notes: Notes) -> list[str]:
    coming = {reports.note_name(note) for note in notes.durable_notes}

    def exists(claim: str) -> bool:
        name = claim.strip("[]`").split("|")[0]
        places = (name, f"{reports.NOTES}/{name}.md")
        return "://" in name or name in coming or any(os.path.exists(project.root / place) for place in places)

    return [claim for claim in notes.artifacts if not exists(claim)]


def quality(notes: Notes, handoff: Handoff, *, refusing: bool) -> list[Finding]:
    """What would make the report useless to the next session. `handoff` is the one about to be written."""
    stated, found = notes.status.lower(), []
    if stated == "blocked" and not handoff.blockers:
        found.append(("the status is blocked, and no blocker is named", "add one with --blocker", True))
    has_start = any(not re.fullmatch(_VAGUE, step) for step in handoff.steps) or handoff.blockers or handoff.parked
    if not has_start and (handoff.steps or stated not in ("", "completed")):
        found.append(
            ("there is no usable next start point", "name the first action with --next", stated in STATUSES[1:])
        )
    return [
        Finding("quality", message, fix, severity=Severity.BLOCK if refusing and is_grave else Severity.WARN)
        for message, fix, is_grave in found
    ]


def shut_down(project: Project, session: Session) -> None:
    """Stop this clone's watchers and run the config's `shutdown`. A failure is logged, and stops nothing."""
    from sessionloop.process import Job

    log, commands = [], {}
    try:
        watchers = {
            path: one for path, one in resources.every(project).items() if one.clone == owned.clone_mark(project)
        }
        commands = {(f"the watcher {one.name}", path): one.stop for path, one in watchers.items() if one.stop}
        commands |= {("the shutdown command", ""): project.config.shutdown} if project.config.shutdown else {}
    except Failure as failure:
        log.append(f"Could not read what to stop: {failure.cause}")
    if project.writer.dry_run:
        return
    for (name, path), command in commands.items():
        [outcome] = running.run_approved(project, [Job(command)])
        if outcome and outcome.code == 0:
            log.append(f"Ran the stop of {name}" if path else f"Ran {name}")
            if path:
                with project.best_effort():
                    resources.remove(project, path, listed=False)
        else:
            log.append(
                f"FAILED: {name}: {running.complaint(outcome) if outcome else 'not approved, so it did not run'}"
            )
            project.warn(log[-1].removeprefix("FAILED: "))
    with project.lock(), project.best_effort():
        for fresh in sessions.in_flight(project) if log else ():
            if fresh.id == session.id:
                sessions.save(project, replace(fresh, log=text.union(fresh.log, log)))


def _status(project: Project, notes: Notes, handoff: Handoff) -> str:
    """The stated status, unless it calls unfinished work completed."""
    stated = notes.status.lower()
    has_rest = any(task.is_open for task in handoff.tasks) or any(not track.complete for track in notes.tracks)
    if not stated:
        return "blocked" if handoff.blockers else "partial" if handoff.unfinished or has_rest else "completed"
    if stated == "completed" and (has_rest or missing_artifacts(project, notes)):
        project.warn("the session is archived as partial: a task, a track or an artifact is still open")
        return "partial"
    return stated if stated in STATUSES else "partial"


def by_operator(project: Project, session: Session, notes: Notes, handoff: Handoff) -> None:
    repos = []
    for before in session.before:
        try:
            repos.append(look_at(project, before.path, before.head))
        except Failure:
            repos.append((RepoState(before.path), None))
    closing = Closing(
        "operator",
        _status(project, notes, handoff),
        markdown.unescape(handoff.summary),
        text.union(changed_files(project, session), notes.changed),
        repos,
    )
    with project.best_effort():
        for skill in notes.skill_corrections:
            reports.observe(project, "skill-correction:" + skill.split(":")[0].strip(), session.id)
    _write(project, session, notes, handoff, closing)


def unattended(project: Project, session: Session, handoff: Handoff, reason: str) -> None:
    """No git process starts here, and nothing is claimed that was not already known."""
    state, library = handoff.state, history.without_git(project.repo)
    is_ours = state is not None and clock.seconds(state.time) >= clock.seconds(session.started)
    dirty = (
        [path for path, hash in state.dirty.items() if session.dirty.get(path) != hash] if state and is_ours else []
    )
    here = RepoState(".", library.branch(), library.resolve("HEAD")) if library else RepoState(".")
    closing = Closing(
        "auto",
        "partial" if any(task.is_open for task in handoff.tasks) else "completed",
        f"Not reviewed by anyone. The reason for closing: {reason}.",
        text.union(session.changed, dirty),
        [(here, None), *((RepoState(other.path), None) for other in session.before[1:])],
    )
    draft, notes = drafts.load(project), Notes()
    if draft and draft.owed and draft.owed.session == session.id and draft.is_in(handoff):
        # The operator did close it, and only the report was not written.
        notes, outcome = draft.request.notes, markdown.unescape(handoff.summary)
        closing = closing._replace(via="operator", status=_status(project, notes, handoff), outcome=outcome)
    _write(project, session, notes, handoff, closing, reason)


def _write(
    project: Project, session: Session, notes: Notes, handoff: Handoff, closing: Closing, reason: str = ""
) -> None:
    """The report is the commit point. What follows it is done again by the next try, if this one is killed."""
    if not project.path(session.report).exists():
        project.write(session.report, _report(project, session, notes, handoff, closing).encode("utf-8", "replace"))
    with project.best_effort():
        if closing.via == "auto":
            project.local.put(activity.CLEAR_REQUESTED, {"requested_at": clock.stamp(), "reason": reason})
        sessions.forget(project, session)
        if closing.via != "auto" or not sessions.in_flight(project):
            project.local.remove(activity.PENDING_CLOSE)


def _name(state: RepoState) -> str:
    return "this repo" if state.path == "." else state.path.rpartition("/")[2]


def _rows(repos: list[tuple[RepoState, int | None]]) -> str:
    def said(value: object) -> str:
        return (
            "unknown"
            if value is None
            else {True: "yes", False: "no"}[value]
            if isinstance(value, bool)
            else str(value)
        )

    rows = (
        [
            _name(state),
            *map(said, (state.branch, state.head and state.head[:7], commits, state.pushed, state.clean)),
        ]
        for state, commits in repos
    )
    return markdown.table(["Repo", "Branch", "Head", "Commits", "Pushed", "Clean"], rows)


def _report(project: Project, session: Session, notes: Notes, handoff: Handoff, closing: Closing) -> str:
    cost = re.match(r"\$?(\d+(?:,\d{3})*(?:\.\d+)?)(?![\d,.]| ?tokens)", notes.cost)
    counted = re.search(r"(\d[\d,]*) tokens", notes.cost)
    front = Front(
        id=session.id,
        status=closing.status,
        started=session.started,
        ended=clock.stamp(),
        type=session.type or None,
        tags=text.union(session.tags, notes.tags),
        closed_via=closing.via,
        tokens=session.tokens or (int(counted[1].replace(",", "")) if counted else None),
        cost_usd=float(cost[1].replace(",", "")) if cost else None,
    )
    overview = markdown.paragraphs(
        "Closed automatically." * (closing.via == "auto"),
        f"**Goal:** {markdown.inline(session.goal or handoff.task) or 'unknown'}",
        f"**Outcome:** {markdown.inline(closing.outcome) or 'unknown'}",
    )
    tasks = text.unique([*notes.tasks, *handoff.tasks], lambda task: text.key(task.title))
    missing = missing_artifacts(project, notes)
    linked = [f"[[{name}]]" for name in map(reports.note_name, notes.durable_notes)]
    chores = [
        *notes.action_items,
        *(f"Commit or discard the changes in {_name(one)}" for one, _ in closing.repos if one.clean is False),
        *(f"Push {one.branch} in {_name(one)}" for one, _ in closing.repos if one.pushed is False),
        *(line for line in session.log if line.startswith("FAILED")),
    ]
    starts = (
        *handoff.steps,
        *(f"Clear the blocker: {blocker}" for blocker in handoff.blockers),
        *(f"Resume {track.task}: {track.next}" for track in handoff.parked),
    )
    start = starts[0] if starts else ""
    prompt = text.one_line(
        f"Run `sessionloop catchup`, then: {start or session.next_goal or 'ask me what is next'}"
    )
    return reports.render(
        front,
        [
            ("Overview", overview),
            ("Plan", markdown.table(["Task", "Status"], ((task.title, task.status) for task in tasks))),
            ("State before", _rows([(state, 0) for state in session.before])),
            ("Progress log", markdown.bullets(session.log)),
            ("Changed", markdown.bullets(closing.changed)),
            ("Blockers", markdown.bullets(handoff.blockers)),
            (
                "Lessons",
                markdown.bullets([*notes.lessons, *(reports.CORRECTION + one for one in notes.skill_corrections)]),
            ),
            ("Artifacts", markdown.bullets(text.union(text.without(notes.artifacts, missing), linked))),
            ("State at close", _rows(closing.repos)),
            ("For the operator", markdown.bullets(chores)),
            (
                "Next Start Point",
                markdown.paragraphs(markdown.escape(start) or FRESH_START, markdown.fenced(prompt, "text")),
            ),
        ],
    )

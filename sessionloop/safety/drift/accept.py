"""drift --accept: move one baseline on purpose, and put both values in the journal."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import BadInput, Failure, Refusal
from sessionloop.base.formats import escaping, markdown
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records.backups.dismissals import dismiss
from sessionloop.records.backups.last_stop import find_lost_notes, read_stop_id
from sessionloop.records.backups.manifest import BackupKind
from sessionloop.records.backups.sources import choose_sources
from sessionloop.records.handoff.amend import start_state
from sessionloop.records.handoff.git_state import record_current_state
from sessionloop.records.handoff.model import RecordedState
from sessionloop.records.handoff.write import read_redacted, write_handoff
from sessionloop.records.journal.entries import render_entry
from sessionloop.records.ledger.query import read_decisions
from sessionloop.records.pending.entries import add_entry, read_latest_entries
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.checks.named import NamedCheck
from sessionloop.repo.git import quoting, status
from sessionloop.repo.git.operations import refuse_during_operation
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.baselines import describe_baseline, describe_failure
from sessionloop.safety.drift.checks import Answered, Failed, Unanswered, collect_checks
from sessionloop.safety.drift.compare import Verified, verify_checks
from sessionloop.safety.drift.fates import GONE, Fate
from sessionloop.safety.drift.known import list_deploy_baselines
from sessionloop.safety.drift.lost_notes import accept_lost_notes
from sessionloop.safety.drift.moves import is_good, move_on_purpose
from sessionloop.safety.drift.since_backup import list_losses
from sessionloop.safety.drift.uncommitted import name_version, trace_backups
from sessionloop.safety.drift.verdict import (
    BRANCH,
    DECISIONS,
    HISTORY,
    JOURNAL,
    NOTES,
    UNCOMMITTED,
    UPSTREAM,
    Drift,
    Verdict,
)

_GIT_FACTS = (HISTORY, BRANCH, UNCOMMITTED)


class _Move(NamedTuple):
    """The state with one baseline moved, and that baseline's values in words."""

    state: RecordedState
    was: str
    now: str
    is_news: bool = True


def accept_drift(project: Project, name: str, reason: str, target: str = "") -> Drift:
    """`name` is `notes`, one of the git facts, or a check's name or part of it."""
    refuse_during_operation(project.repo)
    if name in (*_GIT_FACTS, NOTES, DECISIONS, JOURNAL) and (
        accepted := accept_namesake(project, name, reason, target)
    ):
        return accepted
    if name in (DECISIONS, JOURNAL) and (accepted := _accept_loss(project, name, reason)):
        return accepted
    accepted = _accept_lost_notes(project, name, reason)
    if accepted and (name == NOTES or read_redacted(project).handoff.state is None):
        return accepted
    if accepted := _accept_loss(project, name, reason):
        return accepted
    handoff = read_redacted(project).handoff
    if name in _GIT_FACTS:
        given_up = _give_up_files(project, reason) if name == UNCOMMITTED else None
        if handoff.state is None and given_up:
            return given_up
        if handoff.state is None:
            raise BadInput(f"there is no recorded {name} to move", "run `sessionloop wrap`")
        moved = _save_move(project, name, reason, partial(_move_git_fact, project, name))
        return given_up if given_up and moved.was == moved.now else moved
    own = list_deploy_baselines(project, handoff)
    checks = _find_checks(project, own, name, target)
    if project.writer.dry_run:
        return Drift(checks[0].name, Verdict.SKIPPED, message="would run, and its answer would become the baseline")
    verified = verify_checks(project, handoff, own, checks)
    return _accept_check(project, _select_unmatched(verified) or verified[:1], reason)


def accept_namesake(project: Project, name: str, reason: str, target: str) -> Drift | None:
    """A check may be called `history` or the like. The name means that check while it does not match."""
    if project.writer.dry_run:
        return None
    handoff = read_redacted(project).handoff
    own = list_deploy_baselines(project, handoff)
    checks = [check for check in collect_checks(project, own, [], target) if check.name == name]
    verified = verify_checks(project, handoff, own, [check for check in checks if check.can_be_accepted])
    unmatched = [one for one in _select_unmatched(verified) if not isinstance(one.result, Unanswered)]
    return _accept_check(project, unmatched, reason) if unmatched else None


def _select_unmatched(verified: list[Verified]) -> list[Verified]:
    return [one for one in verified if one.row.verdict not in (Verdict.MATCHED, Verdict.EXPECTED)]


def _accept_check(project: Project, candidates: list[Verified], reason: str) -> Drift:
    """`candidates` are one check's results, for each target that may be meant."""
    result, old, row = candidates[0]
    if len(candidates) > 1:
        targets = ", ".join(one.result.check.target for one in candidates)
        raise BadInput(f"{row.name} does not match for {targets}", "accept one at a time, with --target NAME")
    if isinstance(result, Unanswered):
        raise Failure(f"{row.name}: {row.message}", row.fix)
    if isinstance(result, Answered) and not is_good(result):
        raise Refusal(f"{row.name} {row.message}, so its answer cannot be a baseline", row.fix)
    moved = _save_move(project, result.check.key, reason, partial(_move_check, result, old))
    return moved._replace(name=row.name, target=row.target)


def _accept_lost_notes(project: Project, name: str, reason: str) -> Drift | None:
    """While notes are lost, drift is measured from their backup, where no baseline can move."""
    with project.lock():
        on_disk = read_redacted(project)
        lost = find_lost_notes(project, status.take_snapshot(project.repo), on_disk)
        if lost is None:
            return None
        if name not in (NOTES, *_GIT_FACTS):
            raise Failure(
                f"the last stop's notes are gone from {lost.place}, and its baselines with them",
                "run `sessionloop restore`, or `sessionloop drift --accept notes`; then this again",
            )
        return accept_lost_notes(project, lost, on_disk, reason)


def _accept_loss(project: Project, name: str, reason: str) -> Drift | None:
    """For what only a backup knows of, and no baseline in the handoff."""
    with project.lock():
        for row, backup, entries in list_losses(
            project, status.take_snapshot(project.repo), read_redacted(project)
        ):
            if row.name == name:
                parts = [("What", escaping.escape(row.message)), ("Why", escaping.escape(sanitize_text(reason)))]
                id = text.digest(name, backup.time, row.message)
                add_entry(project, render_entry(id, clock.stamp(), f"Accepted drift in {name}", parts))
                for holder, entry in entries or [(backup, "")]:
                    dismiss(project, holder, entry)
                return Drift(name, Verdict.MATCHED, row.was, row.now, "the loss is accepted")
    return None


def _give_up_files(project: Project, reason: str) -> Drift | None:
    """Neither `drift` nor a bare `restore` looks again at a version that was accepted as changed or gone."""
    with project.lock():
        handoff_file = read_redacted(project)
        snapshot = status.take_snapshot(project.repo)
        sources = choose_sources(project, snapshot, read_stop_id(handoff_file))
        traces = trace_backups(project, snapshot, sources)
        changed = {(trace.path, trace.copy.file) for trace in traces if trace.copy and trace.fate is not Fate.SAME}
        gone = text.join_first([quoting.quote(trace.path) for trace in traces if trace.fate in GONE], 20)
        if gone and not (handoff_file.handoff.state and handoff_file.handoff.state.dirty):
            _journal_move(project, UNCOMMITTED, gone, "gone", reason)
        for source in sources:
            if source.kind is BackupKind.AUTO:
                dismiss(project, source)
                continue
            for path, file in changed & {*source.files.items(), *source.lost.items(), *source.staged.items()}:
                dismiss(project, source, name_version(path, file))
    return Drift(UNCOMMITTED, Verdict.MATCHED, gone, "gone", "the loss is accepted") if gone else None


def _find_checks(project: Project, own: dict[str, Baseline], name: str, target: str) -> list[NamedCheck]:
    """One check, for each of its targets."""
    checks = collect_checks(project, own, read_decisions(project).decisions, target)
    matches = [check for check in checks if name in (check.name, check.short_name, check.key)]
    matches = matches or [check for check in checks if name and name in check.name]
    if name == UPSTREAM and not matches:
        raise BadInput("being behind the upstream has no baseline to move", "run `git pull`")
    if name == NOTES and not matches:
        raise BadInput("no notes are lost", "`sessionloop drift` names what can be accepted")
    if not matches:
        names = [*(check.name for check in checks), *_GIT_FACTS]
        raise BadInput(f"no check is named `{name}`", text.suggest_nearest(name, names))
    if len(names := list({check.name for check in matches})) > 1:
        raise BadInput(f"`{name}` names {len(names)} checks", text.suggest_nearest(name, sorted(names)))
    if not matches[0].can_be_accepted:
        fix = "change what the config states of it, or supersede its decision"
        raise BadInput(f"{matches[0].name} has no baseline to move", fix)
    return matches


def _move_check(result: Answered | Failed, old: Baseline | None, state: RecordedState) -> _Move:
    new = move_on_purpose(result, old)
    was = describe_baseline(old) if old and old.has_answer else "unknown"
    now = describe_failure(result) if isinstance(result, Failed) else describe_baseline(result.baseline)
    if new is None or new == old:
        return _Move(state, now, now, is_news=False)
    if now == was:
        now += " (it differs beyond this excerpt)"
    baselines = {baseline.name: baseline for baseline in state.checks} | {new.name: new}
    return _Move(state._replace(checks=tuple(baselines.values())), was, now)


def _move_git_fact(project: Project, name: str, old: RecordedState) -> _Move:
    current = record_current_state(project)
    if name == UNCOMMITTED:
        moved = old._replace(
            dirty=current.dirty, more_dirty=current.more_dirty, worktree=current.worktree or old.worktree
        )
        return _Move(moved, _describe_dirty_files(old), _describe_dirty_files(current))
    moved = old._replace(head=current.head, branch=current.branch, base=current.base, work=current.work)
    moved = moved._replace(commits=(), since="", lost=() if name == HISTORY else old.lost)
    return _Move(moved, _describe_place(old), _describe_place(current))


def _describe_dirty_files(state: RecordedState) -> str:
    return text.join_first(list(state.dirty), 20) or "clean"


def _describe_place(state: RecordedState) -> str:
    return f"{state.branch or 'detached'} at {(state.head or 'none')[:7]}"


def _save_move(project: Project, name: str, reason: str, make_move: Callable[[RecordedState], _Move]) -> Drift:
    with project.lock():
        old = read_redacted(project)
        move = make_move(old.handoff.state or start_state(project, old.handoff))
        if not move.is_news or move.state == old.handoff.state:
            return Drift(name, Verdict.MATCHED, move.was, move.now, "already matches its baseline")
        # The journal goes first, so that no baseline moves unrecorded.
        _journal_move(project, name, move.was, move.now, reason)
        write_handoff(project, old, old.handoff.with_state(move.state))
    if project.writer.dry_run:
        return Drift(name, Verdict.MATCHED, move.was, move.now, "the baseline would move")
    return Drift(name, Verdict.MATCHED, move.was, move.now, "the baseline has moved")


def _journal_move(project: Project, name: str, was: str, now: str, reason: str) -> None:
    """The entry's id comes from the move and the entry under it, so a second try knows its own entry on top."""
    newest, second, *_ = [*(entry.id for entry in read_latest_entries(project, 2)), "", ""]
    if newest == text.digest(name, was, now, second):
        return
    subject, old, new = (markdown.render_code(text.one_line(value)) for value in (name, was, now))
    parts = [
        ("What", escaping.escape(f"{subject} was {old}, and is now {new}.")),
        ("Why", escaping.escape(sanitize_text(reason))),
    ]
    id = text.digest(name, was, now, newest)
    add_entry(project, render_entry(id, clock.stamp(), f"Accepted drift in {name}", parts))

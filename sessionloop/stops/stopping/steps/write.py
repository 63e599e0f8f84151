"""Carrying out a planned wrap or checkpoint. The caller holds the lock."""

import re
from contextlib import suppress
from pathlib import Path

from sessionloop.base.core import clock, files, text, user_dirs
from sessionloop.base.core.errors import Failure, WriteFailed
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records import inbox
from sessionloop.records.backups.last_stop import read_stop_id
from sessionloop.records.backups.manifest import BackupKind
from sessionloop.records.backups.take import BackupRequest
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import HandoffFile, SavedHandoff, Status
from sessionloop.records.handoff.own_files import list_work_files
from sessionloop.records.handoff.progress import measure_progress
from sessionloop.records.handoff.render import render_handoff
from sessionloop.records.handoff.unshared import is_unshared
from sessionloop.records.handoff.update import find_displaced_text
from sessionloop.records.handoff.write import write_handoff
from sessionloop.records.inbox import Item
from sessionloop.records.journal.dead_ends import place_dead_ends
from sessionloop.records.ledger.query import find_governing
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.records.pending.entries import add_entry
from sessionloop.records.tracks.parking import ContextSource, TrackChange, fold_main_track
from sessionloop.records.tracks.plan_file import EmergencyCause
from sessionloop.records.tracks.save import (
    close_copies,
    leave_main_track,
    remember_resumed,
    save_plan,
    sync_main_plan,
)
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.identity import keep_ids
from sessionloop.repo.project.ignored import keep_out_of_git
from sessionloop.repo.project.known_repos import remember_repo
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending
from sessionloop.safety.gates.finding import Finding
from sessionloop.stops.back_up import back_up
from sessionloop.stops.stopping.emergency import build_minimal_handoff, make_emergency
from sessionloop.stops.stopping.result import Saved
from sessionloop.stops.stopping.steps.follow_ups import write_follow_ups
from sessionloop.stops.stopping.steps.journal_entry import render_dead_end_entry
from sessionloop.stops.stopping.steps.keep_notes import KeptNotes
from sessionloop.stops.stopping.steps.plan_checkpoint import CheckpointPlan
from sessionloop.stops.stopping.steps.plan_wrap import WrapPlan
from sessionloop.stops.stopping.steps.read_records import StopRecords

_EMERGENCY_HANDOFF = "NEXT_SESSION.emergency.md"

PROTOCOL = "1.1.0"
_VERSION_LINE = r"\s*<!-- *wrap-version: *(?P<version>(?P<major>\d+)\.\d+\.\d+) *-->"


def write_wrap(project: Project, plan: WrapPlan, kept: KeptNotes) -> Saved:
    """A list of the writes that follow the handoff goes first, to the inbox.

    The writes before the handoff come out the same on a second try, and the next wrap makes any of the later ones
    that are missing. So a kill at any point loses nothing and doubles nothing.
    """
    _warn(project, plan.warnings)
    remember_repo(project)
    owed = Item(owed=plan.follow_ups._replace(used=(*plan.follow_ups.used, kept.item)))
    if not plan.is_repeat or plan.follow_ups.session:
        with suppress(WriteFailed):
            owed = owed._replace(name=inbox.add(project, owed).name)
    if not plan.is_repeat:
        try:
            _park_tracks(project, plan.old, plan.handoff, plan.tracks)
            _sync_after_wrap(project, plan)
            keep_ids(project)
            write_handoff(project, plan.old, plan.handoff, plan.story, is_journaled=True)
        except WriteFailed as failure:
            return _write_minimal_handoff(project, plan, failure)._replace(unsaved=kept.unsaved)
    return _report_wrap(project, plan, write_follow_ups(project, owed, plan.handoff))


def write_checkpoint(
    project: Project, plan: CheckpointPlan, kept: KeptNotes, snapshot: Snapshot, findings: tuple[Finding, ...]
) -> Saved:
    _warn(project, plan.warnings)
    remember_repo(project)
    inbox.keep_for_journal(project, (*plan.done, *plan.displaced))
    if plan.tried:
        _write_dead_ends(project, plan, snapshot)
    if not plan.is_repeat:
        _park_tracks(project, plan.old, plan.handoff, plan.tracks)
        _sync_after_checkpoint(project, plan)
        keep_ids(project)
        write_handoff(project, plan.old, plan.handoff)
    with project.best_effort():
        if not plan.rest.is_empty:
            inbox.add(project, Item(plan.rest))
        inbox.remove(project, (*plan.used, kept.item))
    facts = (*plan.done, *plan.tracks.describe_parking())
    return Saved(plan.handoff, findings, plan.is_repeat, facts, plan.replaced_steps)


def back_up_wrap(project: Project, snapshot: Snapshot, records: StopRecords, saved: Saved) -> Saved:
    """A wrap that could not write its handoff has left only a draft, as a refused one does."""
    stop = saved.handoff.state.stop_id
    if saved.failed and read_stop_id(read_handoff(project)) != stop:
        return saved._replace(backup=back_up(project, BackupRequest(BackupKind.REFUSED, snapshot)))
    return saved._replace(backup=back_up(project, records.request_backup(snapshot, stop)))


def _write_dead_ends(project: Project, plan: CheckpointPlan, snapshot: Snapshot) -> None:
    """They do not wait for the next wrap, since the next edit may need them."""
    old = plan.old.handoff.state
    changed = measure_progress(project, old.last_wrap_head if old else None, snapshot).files
    tried = place_dead_ends(plan.tried, list_work_files(project, snapshot), changed)
    add_entry(project, render_dead_end_entry(tried, clock.stamp()))


def _warn(project: Project, warnings: tuple[str, ...]) -> None:
    for warning in warnings:
        project.warn(warning)


def _park_tracks(project: Project, old: HandoffFile, new: SavedHandoff, tracks: TrackChange) -> None:
    """Plans come before the handoff: once it has let go of a track, that track's plan must exist."""
    close_copies(project, tracks.copies, tracks.main_plan, new.state.time)
    for plan in tracks.to_park:
        if plan.path.is_relative_to(project.root) and not writes_pending(project) and is_unshared(project, old):
            keep_out_of_git(project, project.writer.format_path(plan.path))
        save_plan(project, plan)
    if tracks.is_switch:
        leave_main_track(project, old.handoff, tracks.old_plan, new.state.time)


def _sync_after_wrap(project: Project, plan: WrapPlan) -> None:
    cause = ""
    if plan.emergency:
        cause = plan.emergency.cause
    sync_main_plan(project, plan.handoff, plan.tracks.main_plan, plan.tracks.context, cause)


def _sync_after_checkpoint(project: Project, plan: CheckpointPlan) -> None:
    """A checkpoint closes no plan, and leaves an emergency's as it is."""
    tracks = plan.tracks
    if tracks.is_switch and tracks.main_plan:
        remember_resumed(project, tracks.main_plan)
    elif plan.handoff.unfinished and plan.handoff.state.status is not Status.EMERGENCY:
        sync_main_plan(project, plan.handoff, tracks.main_plan, tracks.context)


def _report_wrap(project: Project, plan: WrapPlan, failures: tuple[str, ...]) -> Saved:
    decisions = find_governing(project, plan.changed_files)
    if decisions:
        from sessionloop.records.ledger.upkeep import warn_of_orphans

        warn_of_orphans(project, decisions, plan.changed_files)
    session = plan.already_archived
    if plan.follow_ups.session and not failures:
        session = plan.follow_ups.session
    extra_steps = ""
    if plan.emergency is None:
        extra_steps = _read_extra_steps(project)
    return Saved(
        plan.handoff,
        plan.findings,
        plan.is_repeat,
        facts=plan.facts,
        replaced_steps=plan.replaced_steps,
        decisions=decisions,
        action_items=plan.request.notes.action_items,
        failed=failures,
        extra_steps=extra_steps,
        session=session,
    )


def _write_minimal_handoff(project: Project, plan: WrapPlan, failure: WriteFailed) -> Saved:
    """After a failed write, save what one file can hold. The request stays in the inbox for the next wrap."""
    before = plan.old.handoff
    request = fold_main_track(plan.request, before.task)
    emergency = make_emergency(EmergencyCause.WRITE_FAILURE, failure.cause)
    minimal = build_minimal_handoff(before, plan.handoff, request.notes, emergency)
    with suppress(Failure):
        inbox.keep_for_journal(project, find_displaced_text(before, minimal, StopRequest(Notes()), switch=False))
    failures = [failure.cause]
    try:
        write_handoff(project, plan.old, minimal)
    except Failure as second_failure:
        failures.append(second_failure.cause)
        _write_elsewhere(project, render_handoff(minimal))
    with suppress(Failure):
        sync_main_plan(project, minimal, None, ContextSource(), emergency.cause)
    return Saved(minimal, failed=text.merge_unique(failures), session=plan.already_archived)


def _write_elsewhere(project: Project, content: str) -> None:
    with suppress(Failure):
        project.local.put_text(_EMERGENCY_HANDOFF, content)
        return
    with suppress(Failure):
        spare = inbox.locate_spare_folder(project) / _EMERGENCY_HANDOFF
        project.writer.put(spare, content.encode(), mode=files.OWNER_ONLY)


def _read_extra_steps(project: Project) -> str:
    """The user's own extra steps for an agent after a wrap. We hand the text over and never run it.

    The text of the file that WRAP_EXT_HOOK names. One that cannot be used is only a warning.
    """
    if path := user_dirs.path_from_environment("WRAP_EXT_HOOK"):
        with project.best_effort():
            return _read_steps(project, path)
    return ""


def _read_steps(project: Project, path: Path) -> str:
    data = files.read(path, files.MEGABYTE)
    if data is None:
        raise Failure(f"WRAP_EXT_HOOK is skipped: {path} is not a file")
    content = text.clean(TextFile(data).text)
    stated = re.match(_VERSION_LINE, content)
    if not stated:
        raise Failure(f"{path} is skipped: it must open with <!-- wrap-version: {PROTOCOL} -->")
    if stated["major"] != PROTOCOL.split(".")[0]:
        raise Failure(f"{path} is skipped: it is for version {stated['version']}, and ours is {PROTOCOL}")
    if stated["version"] != PROTOCOL:
        project.warn(f"{path} is for version {stated['version']}, and ours is {PROTOCOL}; it is used anyway")
    return content[stated.end() :].strip()

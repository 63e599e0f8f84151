"""Folding pending files into the root files.

Each step goes by id or by content and can be made twice, and the files are deleted last. So the next run finishes
one that was killed, and a file that comes back through a stacked branch adds nothing.
"""

from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.records.handoff import shared
from sessionloop.records.handoff.amend import start_state
from sessionloop.records.handoff.ended import Ended, list_ended
from sessionloop.records.handoff.model import Handoff, HandoffFile, RecordedState, list_baselines
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.records.handoff.status import classify
from sessionloop.records.handoff.write import read_redacted, write_root_file
from sessionloop.records.journal.entries import merge_entries, parse_journal
from sessionloop.records.journal.file import list_entry_ids, read_journal
from sessionloop.records.ledger.pending_decisions import parse_decision
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.records.pending import folder, revisions
from sessionloop.records.pending.document import Condition
from sessionloop.records.pending.entries import KINDS_WITH_AN_ENTRY, build_entry
from sessionloop.records.pending.names import PendingKind, PendingName
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, writes_pending
from sessionloop.stops.collect.decisions import Numbered, number_decisions


class Folded(NamedTuple):
    """`entries` counts those added to the journal. `kept` has the paths that stay, each with its reason.

    `ended` is what the merged branches had left open.
    """

    deleted: tuple[str, ...] = ()
    entries: int = 0
    decisions: tuple[Numbered, ...] = ()
    kept: tuple[tuple[str, Condition], ...] = ()
    ended: tuple[Ended, ...] = ()


def fold_files(project: Project, names: list[PendingName], *, edited: bool) -> Folded:
    """`names` are oldest first. The caller holds the lock."""
    conditions = _judge_files(project, names)
    wanted = {Condition.INTACT}
    if edited:
        wanted |= {Condition.EDITED, Condition.DAMAGED}
    chosen = _hold_back_revisions(project, [name for name in names if conditions[name] in wanted])
    journaled = list_entry_ids(project)
    ended = list_ended(project, [name for name in names if name.id not in journaled])
    if chosen:
        _fold_into_handoff(project, chosen)
    decisions = number_decisions(project, [name for name in chosen if name.kind is PendingKind.DECISION])
    _apply_revisions(project, chosen)
    entries = _add_entries(project, chosen)
    _forget_collected_stops(project, chosen)
    deleted = [name.path for name in chosen if conditions[name] is Condition.INTACT]
    for path in deleted:
        project.remove(path, listed=False)
    kept = [(name.path, condition) for name, condition in conditions.items() if condition is not Condition.INTACT]
    return Folded(tuple(deleted), entries, decisions, tuple(kept), tuple(ended))


def _judge_files(project: Project, names: list[PendingName]) -> dict[PendingName, Condition]:
    """Anyone can seal a file, so one also counts as damaged if folding it would leave some of it behind."""
    conditions = {name: folder.read_file(project, name).condition for name in names}
    journaled = _read_journaled_letters(project, names)
    for name in names:
        if conditions[name] is Condition.INTACT and not _can_be_folded(project, name, journaled):
            conditions[name] = Condition.DAMAGED
    return conditions


def _can_be_folded(project: Project, name: PendingName, journaled: dict[str, str]) -> bool:
    document = folder.read_file(project, name)
    if name.kind is PendingKind.DECISION:
        return parse_decision(name, document) is not None
    if name.kind is PendingKind.REVISION and revisions.parse_revision(project, name) is None:
        return False
    letters = text.keep_letters(build_entry(name, document).text)
    if letters in journaled.setdefault(name.id, letters):
        return True
    project.warn(f"{name.path} differs from the journal entry that has its id")
    return False


def _read_journaled_letters(project: Project, names: list[PendingName]) -> dict[str, str]:
    """By id, the letters of the entries that these files have in the journal already."""
    ids = list_entry_ids(project) & {name.id for name in names}
    if not ids:
        return {}
    entries = parse_journal(read_journal(project))
    return {entry.id: text.keep_letters(entry.text) for entry in entries if entry.id in ids}


def _hold_back_revisions(project: Project, chosen: list[PendingName]) -> list[PendingName]:
    """Readers take a revision that stays for newer than the file itself, so the later ones must stay with it."""
    staying = set()
    names = set(chosen)
    for revision in revisions.list_revisions(project):
        if revision.name not in names or revision.target in staying:
            staying.add(revision.target)
            names.discard(revision.name)
    return sorted(names)


def _apply_revisions(project: Project, chosen: list[PendingName]) -> None:
    names = set(chosen)
    newest = {revision.target: revision for revision in revisions.list_revisions(project) if revision.name in names}
    for target, revision in newest.items():
        if revision.data is None:
            project.remove(target)
        else:
            project.write(target, revision.data)


def _add_entries(project: Project, chosen: list[PendingName]) -> int:
    journaled = list_entry_ids(project)
    names = [name for name in chosen if name.kind in KINDS_WITH_AN_ENTRY and name.id not in journaled]
    names = list(text.unique(names, lambda name: name.id))
    merge_entries(project, [build_entry(name, folder.read_file(project, name)) for name in reversed(names)])
    return len(names)


def _fold_into_handoff(project: Project, names: list[PendingName]) -> None:
    """What NEXT_SESSION.md takes over from the pending stops: the open threads, and the baselines of the config.

    NEXT_SESSION.md is written only if it has to change.
    """
    root = read_root_file(project, redacted=True)
    current = _read_current(project, root)
    # After a change of layout, one of the files may be the handoff itself.
    if current.pending not in names:
        current = root._replace(handoff=shared.read_shared(project, root.handoff).apply_to(root.handoff))
        if not _has_news(project, root.handoff, current.handoff, names):
            return
    state = current.handoff.state or _start_trunk_state(project, current.handoff)
    write_root_file(project, current, current.handoff.with_state(state))


def _forget_collected_stops(project: Project, names: list[PendingName]) -> None:
    """Once the journal has their ids, the handoff need not list them as folded."""
    root = read_root_file(project, redacted=True)
    state = root.handoff.state
    if state and any(name.id in state.folded_stops for name in names) and not project.writer.dry_run:
        write_root_file(project, root, root.handoff.with_state(state))


def _read_current(project: Project, root: HandoffFile) -> HandoffFile:
    if writes_pending(project):
        return root
    return read_redacted(project)


def _has_news(project: Project, old: Handoff, new: Handoff, names: list[PendingName]) -> bool:
    """A stop that stays must be marked as folded, or it would reopen a thread that a deleted one closed."""
    if old.threads != new.threads or list_baselines(old) != list_baselines(new):
        return True
    stops = set(shared.list_thread_stops(project))
    return not stops.isdisjoint(names) and not stops.issubset(names)


def _start_trunk_state(project: Project, handoff: Handoff) -> RecordedState:
    """It is no one's stop, so it records no one's uncommitted files."""
    state = start_state(project, handoff)._replace(branch=find_trunk(project).name or None, upstream=None)
    state = state._replace(dirty={}, worktree="")
    return classify(handoff, StopRequest(Notes()), handoff, state.evidence, has_new_notes=False).apply_to(state)

"""take: continue from the newest work that was sent. This file is the order of the steps."""

from contextlib import suppress
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure, Refusal
from sessionloop.records.backups.last_stop import read_stop_id
from sessionloop.records.backups.manifest import BackupKind
from sessionloop.records.backups.saver import LARGEST_BACKUP, LARGEST_FILE
from sessionloop.records.backups.take import BackupRequest
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.sent import register
from sessionloop.records.sent.parcel import Parcel, name_ref
from sessionloop.repo.checks import approvals
from sessionloop.repo.git import checkout, discover, exchange, merges, objects, quoting, status
from sessionloop.repo.git.operations import read_working_branch, refuse_during_operation
from sessionloop.repo.git.outgoing import measure_blobs
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import read_branch
from sessionloop.repo.project.user import is_user
from sessionloop.stops.back_up import back_up, take_checked_backup
from sessionloop.stops.travel import compare, remote, unpack
from sessionloop.stops.travel.compare import FilePlan, Meeting


class Taken(NamedTuple):
    """Unless it `is_new`, this worktree has had it before. `away` are the files of the branch that was `left`."""

    parcel: Parcel
    is_new: bool = False
    conflicts: tuple[str, ...] = ()
    away: tuple[str, ...] = ()
    left: str | None = None
    backup: str | None = None
    waiting: tuple[register.Waiting, ...] = ()


def take(project: Project, branch: str | None, *, merge: bool = False) -> Taken:
    """With `merge`, work that both sides have done is combined. A take that is killed can be run again."""
    refuse_during_operation(project.repo)
    parcels = remote.fetch_parcels(project, branch or read_branch(project))
    parcel = _choose_parcel(project, parcels, branch)
    _fetch_contents(project, parcel)
    with project.lock():
        meeting = compare.meet(project, status.take_snapshot(project.repo), parcel)
        is_new = not _is_held(project, parcel) or (meeting.is_switch and not _is_outgrown(project, parcel))
        taken = _take_parcel(project, meeting, merge=merge) if is_new else Taken(parcel)
    remote.note_waiting(project, parcels)
    remote.remove_finished(project, [one for one in parcels if one != parcel])
    return taken._replace(
        waiting=tuple(one for one in register.read_waiting(project) if one.parcel.id != parcel.id)
    )


def _choose_parcel(project: Project, parcels: list[Parcel], branch: str | None) -> Parcel:
    """Of two that were sent side by side, one that this worktree lacks goes first."""
    candidates = [parcel for parcel in parcels if parcel.branch == branch]
    if branch is None:
        own = remote.select_newest(
            [parcel for parcel in parcels if is_user(project, parcel.author, parcel.address)]
        )
        candidates = [parcel for parcel in own if parcel.branch == own[0].branch]
    if newest := remote.select_newest(candidates):
        return next((parcel for parcel in newest if not _is_held(project, parcel)), newest[0])

    commands = [show_command("sessionloop take", name) for name in dict.fromkeys(one.branch for one in parcels)]
    fix = "run `sessionloop checkpoint --send` where the work is, with the same remote or `send_to`"
    if commands:
        fix = f"other work was sent, for {text.join_first(commands, 10)}"
    raise Failure(f"no work was sent for {branch}" if branch else "you have sent no work", fix)


def _is_held(project: Project, parcel: Parcel) -> bool:
    """Whether this worktree's work goes on from it. What became of it since is for `drift` and `restore`."""
    return parcel.id in register.list_included(register.list_held(project, parcel.branch))


def _is_outgrown(project: Project, parcel: Parcel) -> bool:
    """Whether this worktree has had later work that went on from it, even if the remote no longer has that."""
    return any(parcel.id in one.parcel.includes for one in register.list_held(project, parcel.branch))


def _fetch_contents(project: Project, parcel: Parcel) -> None:
    """Git may have pruned some since an earlier fetch, and a partial clone fetches no file by itself."""
    repo = project.repo
    tip = project.history.resolve(f"refs/heads/{parcel.branch}")
    is_cut_off = bool(tip and repo.is_shallow and not project.history.find_merge_base(tip, parcel.head))
    sizes = _measure_contents(project, parcel)
    if is_cut_off or sizes.keys() != parcel.blobs:
        exchange.fetch(repo, parcel.remote, [parcel.ref], whole=is_cut_off, attended=project.is_attended)
        with suppress(Failure):
            objects.fetch_objects(repo, sorted(parcel.blobs))
        sizes = _measure_contents(project, parcel)
    is_too_large = max(sizes.values(), default=0) > LARGEST_FILE or sum(sizes.values()) > 2 * LARGEST_BACKUP
    if sizes.keys() != parcel.blobs or is_too_large:
        raise Failure(f"the work that was sent for {parcel.branch} is damaged", "have it sent again")
    checkout.require_safe_paths(repo, parcel.head)


def _measure_contents(project: Project, parcel: Parcel) -> dict[str, int]:
    """In a partial clone, git fails at one that is not here."""
    with suppress(Failure):
        return measure_blobs(project.repo, parcel.blobs)
    return {}


def _take_parcel(project: Project, meeting: Meeting, *, merge: bool) -> Taken:
    parcel, snapshot, _, _ = meeting
    _require_free_branch(project, meeting)
    target = _choose_target(project, meeting, merge=merge)
    plan = compare.plan_files(project, meeting, target)
    if not merge:
        _refuse_two_moves(project, meeting, target, plan)
    writes, conflicts = unpack.plan_writes(project, meeting, plan)
    taken = Taken(parcel, True, conflicts, tuple(plan.away), snapshot.branch)
    if project.writer.dry_run:
        project.writer.paths += [*writes, *parcel.private]
        return taken

    before = read_handoff(project)
    changed = [path for path in (*plan.replaced, *plan.clashes) if path in plan.dirty]
    backup = take_checked_backup(project, BackupRequest(BackupKind.FORCE, snapshot, first=changed))
    unpack.unpack(project, meeting, target, plan, writes)

    # The branch, the config and the records are all new to it.
    arrived = project.reopen()
    unpack.add_private_notes(arrived, meeting)
    if merge and not meeting.is_switch:
        unpack.join_steps(arrived.reopen(), meeting, before)
    with project.best_effort():
        if approvals.trusts_remote(project, parcel.remote):
            approvals.vouch_for(arrived, parcel.head)
    _note_exchange(arrived, meeting, plan)
    arrived = arrived.reopen()
    request = BackupRequest(
        BackupKind.STOP, status.take_snapshot(project.repo), read_stop_id(read_handoff(arrived))
    )
    back_up(arrived, request._replace(parent="" if meeting.is_switch else read_stop_id(before)))
    return taken._replace(backup=backup.id)


def _require_free_branch(project: Project, meeting: Meeting) -> None:
    branch = meeting.parcel.branch
    if any(change.unmerged for change in meeting.snapshot.changes):
        raise Refusal("some files have a conflict that is not settled", "settle those and add them first")
    for worktree in discover.list_other_worktrees(project.repo) if meeting.is_switch else ():
        if read_working_branch(worktree) == branch:
            command = show_command("sessionloop -C", worktree.root, "take", branch)
            raise Refusal(f"{branch} is checked out in {worktree.root}", f"run {command}")


def _choose_target(project: Project, meeting: Meeting, *, merge: bool) -> str:
    parcel = meeting.parcel
    if target := compare.choose_target(project, meeting):
        return target
    assert meeting.tip
    fix = f"run {_show_merging(parcel)}, which combines them or says how to"
    if merge:
        message = f"Merge the work sent for {parcel.branch}"
        if merged := merges.make_merge_commit(project.repo, meeting.tip, parcel.head, message):
            return merged
        switch = f"{show_command('git switch', parcel.branch)} and " if meeting.is_switch else ""
        merging = show_command("git merge", parcel.head[:12])
        fix = f"commit your work, run {switch}{merging}, settle its conflicts, then run {_show_merging(parcel)}"
    raise Refusal(
        f"{parcel.branch} has commits of its own both here and in the sent work, so nothing is changed", fix
    )


def _refuse_two_moves(project: Project, meeting: Meeting, target: str, plan: FilePlan) -> None:
    """A new file that the sent work does not touch is no move, and neither is another line's note."""
    parcel, snapshot, _, shared = meeting
    untracked = {change.path for change in snapshot.changes if change.is_untracked} - {
        *(shared.files if shared else ())
    }
    edited = [
        *plan.clashes,
        *(path for path in plan.kept if path not in untracked and not is_own_file(project, path)),
    ]
    moves = [quoting.quote(path) for path in edited]
    if meeting.is_switch and plan.dirty.intersection(edited):
        place = snapshot.branch or "this detached HEAD"
        fix = "commit or stash it, or run `sessionloop checkpoint --send`; then run this again"
        raise Refusal(
            f"{place} has work that is neither committed nor sent: {text.join_first(moves, 10)}",
            fix,
        )
    if shared and shared.id == parcel.id:
        return
    moves += ["commits"] * compare.has_own_commits(project, meeting, target)
    moves += ["notes"] * bool(compare.list_unshared_stops(project, meeting, target))
    if moves:
        cause = f"{parcel.branch} has changed both here and in the sent work, so nothing is changed"
        raise Refusal(
            f"{cause}; here: {text.join_first(moves, 10)}", f"to combine them, run {_show_merging(parcel)}"
        )


def _show_merging(parcel: Parcel) -> str:
    return show_command("sessionloop take --merge", parcel.branch)


def _note_exchange(project: Project, meeting: Meeting, plan: FilePlan) -> None:
    parcel = meeting.parcel
    if plan.away:
        left = register.list_held(project, meeting.snapshot.branch)
        exchanges = register.read_exchanges(project)
        register.save_exchanges(project, [one._replace(is_away=one.is_away or one in left) for one in exchanges])
    is_own = parcel.ref == name_ref(register.name_sender(project), parcel.branch)
    register.add_exchange(project, parcel if is_own else parcel._replace(ref=""))

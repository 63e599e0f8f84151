"""--send: put this line's notes, unpushed commits and uncommitted files on a remote. No branch moves there."""

import time
from functools import partial
from typing import NamedTuple

from sessionloop.base.core import clock, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.base.secrets.scan import select_with_secrets
from sessionloop.records.backups import contents
from sessionloop.records.backups.contents import Shelf
from sessionloop.records.backups.manifest import Omission
from sessionloop.records.backups.saver import Candidate, Saver
from sessionloop.records.backups.take import save_for_sending
from sessionloop.records.handoff.model import HandoffFile
from sessionloop.records.handoff.own_files import list_own_changes
from sessionloop.records.handoff.write import read_redacted
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger.discovery import locate_ledger
from sessionloop.records.pending.names import PendingKind, parse_name
from sessionloop.records.sent import register
from sessionloop.records.sent.parcel import (
    MOST_INCLUDED,
    Headline,
    Parcel,
    describe_handoff,
    encode_message,
    is_safe_path,
    name_ref,
)
from sessionloop.records.tracks.plan_file import PLANS_FOLDER
from sessionloop.repo.git import exchange, objects, quoting, refs, status
from sessionloop.repo.git.operations import name_operation
from sessionloop.repo.git.shallow import open_true_history
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.project.ignored import is_ignored
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_fork_point, list_branch_tips, read_branch
from sessionloop.repo.project.user import read_user
from sessionloop.safety.gates.finding import select_blocking
from sessionloop.safety.gates.policy import apply_config
from sessionloop.safety.gates.protocol import RefUpdate
from sessionloop.safety.gates.push import list_fetched_cuts, scan_commits
from sessionloop.safety.gates.rules import committed_content
from sessionloop.safety.gates.rules.uncommitted_content import holds_secret
from sessionloop.stops.travel.remote import choose_destination, remove_finished

_MOST_NAMED = 100


class Sent(NamedTuple):
    """`commits` counts those that the remote's branches lack. `left` says why each other file stayed behind."""

    parcel: Parcel
    commits: int
    left: dict[str, str]


def find_destination(project: Project) -> str:
    """Raises if there is none."""
    if project.layout is Layout.PRIVATE and not project.config.send_to:
        raise Failure("the private layout sends only to a remote that you name", _advise_setting(project))
    if remote := choose_destination(project, read_branch(project)):
        return remote
    raise Failure("this clone has no remote named origin", _advise_setting(project))


def send(project: Project, remote: str) -> Sent:
    """The same work as last time is the same parcel."""
    with project.lock():
        snapshot = status.take_snapshot(project.repo)
        branch, head = _require_branch(snapshot)
        commits = _scan_commits(project, remote, head)
        parcel, left = _pack(project, snapshot, branch, head)
        parcel = parcel._replace(remote=remote, ref=name_ref(register.name_sender(project), branch))
        if project.writer.dry_run:
            return Sent(parcel, commits, left)
        parcel = _store(project, parcel)
        # A kill may come after the remote has it, and whoever takes it then goes on from it.
        register.add_exchange(project, parcel, is_confirmed=False)
    exchange.replace(project.repo, remote, {parcel.ref: parcel.id}, attended=project.is_attended)
    with project.lock():
        register.add_exchange(project, parcel)
    remove_finished(project, [one.parcel for one in register.read_exchanges(project) if one.parcel.id != parcel.id])
    return Sent(parcel, commits, left)


def _advise_setting(project: Project) -> str:
    place = project.private.find_config() or user_dirs.user_config()
    return f"put `send_to: REMOTE`, with a name or URL, in {project.writer.format_path(place)}"


def _require_branch(snapshot: Snapshot) -> tuple[str, str]:
    if snapshot.operation:
        raise Failure(f"a {name_operation(snapshot.operation)} is in progress", "finish or abort it first")
    if snapshot.branch is None:
        raise Failure("HEAD is on no branch", "make one with `git switch -c NAME`")
    if snapshot.head is None:
        raise Failure("this branch has no commit yet", "make a first commit")
    if select_with_secrets([snapshot.branch]):
        raise Failure("the branch has a secret in its name", "rename it with `git branch -m NAME`")
    return snapshot.branch, snapshot.head


def _scan_commits(project: Project, remote: str, head: str) -> int:
    """As the push gate does. A commit cannot stay behind by itself, so a finding stops the whole send."""
    known = [tip for ref, tip in list_branch_tips(project).items() if refs.split_branch_ref(ref)[0] == remote]
    if head in known:
        return 0
    there = [
        one.parcel.head
        for one in register.read_exchanges(project)
        if one.is_confirmed and one.parcel.remote == remote
    ]
    known += filter(project.history.resolve, set(there))
    updates = [RefUpdate("", head, None)]
    with open_true_history(project.repo) as history:
        push = scan_commits(history, updates, known + list_fetched_cuts(project, history, updates, known))
    findings = apply_config(project.config, committed_content.check_push(project, push), on_push=True)
    for finding in select_blocking(findings):
        raise Failure(f"the push gate refuses a commit: {finding}", finding.fix)
    return refs.count_off_remotes(project.repo, head)


def _pack(project: Project, snapshot: Snapshot, branch: str, head: str) -> tuple[Parcel, dict[str, str]]:
    handoff_file = read_redacted(project)
    notes, left = _list_notes(project, snapshot, handoff_file)
    saver, untried = save_for_sending(project, snapshot, notes, partial(holds_secret, project))
    private = _save_private_notes(project, saver, left)
    left |= {path: why.describe() for path, why in saver.left_out.items()}
    left |= dict.fromkeys(untried, "it is in a submodule or another repo, or past the limit of files")
    paths = {*saver.files, *saver.staged}
    left |= dict.fromkeys(
        [*select_with_secrets(paths), *(path for path in paths if not is_safe_path(path))], "of its name"
    )

    for path in left:
        saver.files.pop(path, None)
        saver.staged.pop(path, None)
    added = [one.path for one in snapshot.changes if one.has_staged_changes and not one.has_unstaged_changes]
    name, address = read_user(project)
    parcel = Parcel(
        branch,
        clock.stamp(),
        name,
        address,
        headline=Headline() if handoff_file.path in left else describe_handoff(handoff_file.handoff),
        fork=find_fork_point(project, head) or "",
        upstream=snapshot.upstream is not None,
        files=saver.files,
        staged=saver.staged,
        added=tuple(path for path in added if path in saver.files),
        folders=saver.read_folder_modes(),
        private=private,
        left=tuple(sanitize_text(quoting.quote(path)) for path in list(left)[:_MOST_NAMED]),
        head=head,
    )
    return parcel, left


def _list_notes(
    project: Project, snapshot: Snapshot, handoff_file: HandoffFile
) -> tuple[list[Change], dict[str, str]]:
    """Ours in the worktree. One that git ignores is as private as the private layout's."""
    notes = [change for change in list_own_changes(project, snapshot) if _is_of_this_line(project, change.path)]
    records = [handoff_file.path, locate_journal(project), locate_ledger(project)]
    ignored = [path for path in records if (project.root / path).is_file() and is_ignored(project, path)]
    if project.config.send_to:
        return notes + [Change(path, "??") for path in ignored], {}
    return notes, dict.fromkeys(ignored, "git ignores it, so it goes only to a `send_to`")


def _is_of_this_line(project: Project, path: str) -> bool:
    name = parse_name(path)
    return name is None or name.line_key in find_line(project).keys


def _save_private_notes(project: Project, saver: Saver, left: dict[str, str]) -> dict[str, str]:
    """This line's stops and entries, and the decisions and plans that hold on every line."""
    saved = {}
    for path in project.private.list_files() if project.config.send_to else ():
        name = parse_name(path)
        is_shared = (
            name.kind in (PendingKind.DECISION, PendingKind.REVISION) if name else path.startswith(PLANS_FOLDER)
        )
        if (is_shared or (name and _is_of_this_line(project, path))) and (data := project.read_bytes(path)):
            if holds_secret(project, Candidate(path, data, None)):
                left[path] = Omission.SECRET.describe()
            else:
                saved[path] = contents.store_content(
                    saver.folder, Shelf.WORK, data, len(project.resolve_head() or "")
                )
    return saved


def _store(project: Project, parcel: Parcel) -> Parcel:
    held = register.list_held(project, parcel.branch)
    if held:
        last = held[0].parcel
        is_same = parcel._replace(time=last.time, order=last.order, includes=last.includes, id=last.id) == last
        if is_same and objects.read_object(project.repo, last.id) and not register.is_expired(last):
            return last
    parcel = parcel._replace(
        includes=tuple(register.list_included(held)[:MOST_INCLUDED]), order=time.time_ns() // 1000
    )
    tree = exchange.make_tree(project.repo, map(partial(_read_saved, project), parcel.blobs), len(parcel.head))
    author = (parcel.author, parcel.address)
    return parcel._replace(id=exchange.make_commit(project.repo, encode_message(parcel), parcel.head, author, tree))


def _read_saved(project: Project, blob: str) -> bytes:
    data = contents.read_content(project, Shelf.WORK, blob)
    if data is None:
        raise Failure("a file's copy in the backup store is damaged", "run this again")
    return data

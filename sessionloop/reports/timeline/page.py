"""`log --html`: what the page holds, and where it goes."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import files, text, user_dirs
from sessionloop.base.core.errors import BadInput
from sessionloop.records.handoff.file import read_handoff
from sessionloop.repo.git import discover, status
from sessionloop.repo.git.remotes import read_remotes
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.config import load_config
from sessionloop.repo.project.ignored import SharedView
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_home_remotes
from sessionloop.reports.board.evidence import Evidence, judge_evidence
from sessionloop.reports.board.status import Board, read_board
from sessionloop.reports.timeline.entry import TimelineEntry
from sessionloop.reports.timeline.log import LogRequest, read_log
from sessionloop.reports.timeline.open_branches import read_all_records
from sessionloop.reports.timeline.records import TimelineRecords, read_records

_STDOUT = "-"
_LARGEST_PAGE = 10 * files.RECORD_LIMIT
_OUR_MARK = b'<meta name="generator" content="sessionloop">'


class PageContent(NamedTuple):
    """`target` is None for stdout. `left_out` says what only `--local` would show.

    `folders` has what to write in place of each folder of this machine, the longest first. `evidence` is by the
    name of a row of the board.
    """

    title: str
    request: LogRequest
    board: Board
    entries: list[TimelineEntry]
    records: list[TimelineRecords]
    target: Path | None
    is_local: bool = False
    left_out: str = ""
    folders: tuple[tuple[str, str], ...] = ()
    evidence: dict[str, tuple[Evidence, ...]] = {}


def gather_page(project: Project, request: LogRequest, typed: str, *, local: bool) -> PageContent:
    """A page is for sharing. Unless it is `local`, it tells nothing that the repo's readers cannot read anyway."""
    target = _choose_target(project, typed)
    request = request._replace(all_branches=request.branch is None)
    whole = _gather(project, request, read_log(project, request), target)
    if local:
        return _add_evidence(whole._replace(is_local=True))
    view = _open_shared_view(project)
    entries = []
    # The branch that was asked for may be unknown there.
    with suppress(BadInput):
        entries = read_log(view, request)
    shared = _add_evidence(_gather(view, request, entries, target))
    return shared._replace(left_out=_describe_left_out(view, whole, shared), folders=_list_folders(project))


def save_page(project: Project, content: PageContent, page: str) -> None:
    if content.target:
        project.writer.put(content.target, page.encode(), mode=files.OWNER_ONLY if content.is_local else None)


def _gather(
    project: Project, request: LogRequest, entries: list[TimelineEntry], target: Path | None
) -> PageContent:
    board = read_board(project)
    if request.branch:
        rows = [row for row in board.rows if request.branch in (row.place.branch, row.place.name)]
        board = board._replace(rows=rows, overlaps=[])
    records = read_all_records(project) or [read_records(project)]
    return PageContent(project.root.name, request, board, entries, records, target)


def _add_evidence(content: PageContent) -> PageContent:
    """Each handoff's is held against the code that lies beside it, in a worktree or in a commit."""
    checked = [decision for records in content.records for decision in records.decisions if decision.check]
    evidence = {}
    for row in content.board.rows:
        if not (row.found_in and row.handoff.state and row.handoff.state.evidence):
            continue
        there = row.found_in
        with there.best_effort():
            if isinstance(there, CommitView):
                snapshot = Snapshot(row.place.branch, there.commit, None, (), None)
                # A branch may have added a check.
                there.tolerate_faults()
                there.config = load_config(there)
            else:
                snapshot = status.take_snapshot(there.repo)
            # A row lacks the baselines that all lines share.
            handoff = read_handoff(there).handoff if there.base is there else row.handoff
            evidence[row.place.name] = judge_evidence(there, handoff, snapshot, checked)
    return content._replace(evidence=evidence)


def _open_shared_view(project: Project) -> Project:
    view = SharedView(project.repo)
    view.only_remotes = tuple(list_home_remotes(project) or read_remotes(project.open_traces()).by_name)
    return view


def _describe_left_out(view: Project, whole: PageContent, shared: PageContent) -> str:
    shown_entries = {(entry.kind, entry.source) for entry in shared.entries}
    shown_rows = {(row.place.branch, row.handoff.task, row.handoff.steps) for row in shared.board.rows}
    entries = sum((entry.kind, entry.source) not in shown_entries for entry in whole.entries)
    rows = sum(
        (row.place.branch, row.handoff.task, row.handoff.steps) not in shown_rows for row in whole.board.rows
    )
    parts = []
    if entries:
        parts.append(text.count(entries, "entry", "entries"))
    if rows:
        parts.append(f"the latest on {text.count(rows, 'branch', 'branches')}")
    if not parts:
        return ""
    reason = f"private or not on {' or '.join(view.only_remotes)}" if view.only_remotes else "private"
    return f"left out as {reason}: {' and '.join(parts)}; add --local for a page with all of it"


def _list_folders(project: Project) -> tuple[tuple[str, str], ...]:
    worktrees = [project.repo, *discover.list_other_worktrees(project.repo)]
    folders = [(user_dirs.home(), "~"), *((worktree.root, ".") for worktree in worktrees)]
    # In a container the repo can be `/app`, which names nobody and is as likely a path in a note.
    named = [(str(folder), short) for folder, short in folders if len(folder.parts) > 2]
    return tuple(sorted(named, key=lambda pair: -len(pair[0])))


def _choose_target(project: Project, typed: str) -> Path | None:
    if typed == _STDOUT:
        return None
    target = project.locate_typed(typed)
    if target.is_dir():
        raise BadInput(f"{typed} is a folder", f"name a file, such as {Path(typed, 'record.html')}")
    old = files.read(target, _LARGEST_PAGE)
    if old and _OUR_MARK not in old[:2048].replace(b" />", b">"):
        raise BadInput(f"{typed} holds something else, which the page would replace", "name another file")
    return target

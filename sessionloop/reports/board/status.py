"""The `status` command: a row for each line of work, and the files that two of them change."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.core.cache import pooling
from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.author import fill_in_author
from sessionloop.records.handoff.model import Handoff
from sessionloop.repo.git import status
from sessionloop.repo.git.graph import BranchGraph
from sessionloop.repo.project.layout import DEPLOYS_FOLDER
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import fetch_remotes, list_branch_tips, list_trunk_heads
from sessionloop.reports.board.line_of_work import LineOfWork, list_lines, read_seconds
from sessionloop.reports.board.overlaps import Overlap, list_overlaps
from sessionloop.reports.board.places import Place
from sessionloop.reports.board.sent_work import list_sent_work

if TYPE_CHECKING:
    from sessionloop.records.deploys.model import Deploy
    from sessionloop.records.sent.register import Waiting

_MOST_TIPS_ASKED_ONE_BY_ONE = 10


class BoardRow(NamedTuple):
    """The `handoff` may be empty, or else was `found_in` a worktree or a commit.

    `dirty` counts files. Each number is None where it is not known.
    """

    place: Place
    handoff: Handoff
    ahead: int | None = None
    behind: int | None = None
    dirty: int | None = None
    found_in: Project | None = None

    @property
    def folder(self) -> Path | None:
        if self.place.worktree is None:
            return None
        return self.place.worktree.root


class Board(NamedTuple):
    """`live` `may_be_old` if the deploy log is shared, and this run has not fetched it."""

    rows: list[BoardRow]
    overlaps: list[Overlap]
    live: list["Deploy"] = []
    sent: list["Waiting"] = []
    may_be_old: bool = False


def read_board(project: Project, *, fetch: bool = False) -> Board:
    project.tolerate_faults()
    has_fetched_log = False
    if fetch:
        from sessionloop.records.deploys.shared import refresh

        fetch_or_warn(project)
        has_fetched_log = refresh(project)
    # Git looks at the worktree while the branches are read.
    snapshot = None if project.only_remotes else status.begin_snapshot(project.repo)
    sent = list_sent_work(project, fetch=fetch)
    live = _list_live(project)
    may_be_old = any(deploy.target for deploy in live) and project.config.share_deploys and not has_fetched_log
    tips = set(list_branch_tips(project).values())
    if len(tips) > _MOST_TIPS_ASKED_ONE_BY_ONE:
        project.expect_long_reading()
        project.ancestry = BranchGraph(project.repo, tips, project.history)
    with pooling("status", project.root):
        lines = list_lines(project, snapshot)
        shown = []
        for line in lines:
            with project.best_effort():
                if _has_row(line):
                    shown.append(line)
        return Board(_drop_heirs(build_rows(project, shown)), list_overlaps(project, lines), live, sent, may_be_old)


def fetch_or_warn(project: Project) -> None:
    try:
        fetch_remotes(project)
    except Failure as failure:
        project.warn(f"{project.root} was not fetched, so its remote branches may be old: {failure.cause}")


def build_rows(project: Project, lines: Iterable[LineOfWork], most: int | None = None) -> list[BoardRow]:
    """The newest first."""
    ordered = sorted(lines, key=lambda line: (-read_seconds(line.handoff or Handoff()), line.place.name))
    return [_build_row(project, line) for line in ordered[:most]]


def _list_live(project: Project) -> list["Deploy"]:
    """Most clones have never deployed, and are spared the code for it."""
    if os.path.lexists(project.repo.common_dir / DEPLOYS_FOLDER):
        from sessionloop.records.deploys import log

        with project.best_effort():
            return log.list_live(project)
    return []


def _drop_heirs(rows: list[BoardRow]) -> list[BoardRow]:
    """After a rename in another clone, each branch that has the stop takes it for its own. The nearest keeps it."""
    nearest: dict[tuple[str, str], BoardRow] = {}
    for row in sorted(
        rows, key=lambda row: (not _is_named_in_handoff(row), row.ahead or 0, not row.place.is_remote_only)
    ):
        if row.handoff.state:
            nearest.setdefault((row.handoff.state.stop_id, row.handoff.state.time), row)
    kept = {row.place.name for row in nearest.values()}
    return [row for row in rows if row.place.name in kept or row.dirty or _is_named_in_handoff(row)]


def _is_named_in_handoff(row: BoardRow) -> bool:
    return row.handoff.state is None or row.handoff.state.branch == row.place.branch


def _has_row(line: LineOfWork) -> bool:
    """A worktree is work in hand even before its first stop, as with an agent that has only just begun."""
    worktree = line.place.worktree
    if line.handoff or line.dirty != set():
        return True
    return worktree is not None and worktree.git_dir != worktree.common_dir and bool(line.committed_paths)


def _build_row(project: Project, line: LineOfWork) -> BoardRow:
    row = BoardRow(line.place, Handoff(), *_measure_distance(project, line))
    if line.handoff and line.newest_stop:
        row = row._replace(handoff=fill_in_author(*line.newest_stop), found_in=line.newest_stop.there)
    if line.dirty is not None:
        row = row._replace(dirty=len(line.dirty))
    return row


def _measure_distance(project: Project, line: LineOfWork) -> tuple[int | None, int | None]:
    """The commits ahead of the trunk and behind it. The trunk itself is compared with its remote."""
    heads = list_trunk_heads(project)
    if not heads or not line.tips:
        return None, None
    count = project.ancestry.count_commits
    if line.is_trunk:
        local, *remotes = line.place.tips.values()
        remote = next(iter(remotes), local)
        return count(local, remote), count(remote, local)
    tip = line.work.tip
    since = line.work.fork if line.work.fork and len(heads) > 1 else heads[0]
    return count(tip, since), max(count(head, tip) for head in heads)

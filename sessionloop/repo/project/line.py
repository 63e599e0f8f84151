"""A line of work: a branch, or one worktree's detached HEAD. Whatever is stored for one carries its mark."""

from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.secrets.scan import redact
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.reflog import BranchLog, Checkout, find_first_checkout, read_branch_log
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_branch_tips, read_branch


class LineMark(NamedTuple):
    """`birth` tells a branch from an earlier one of its name. `worktree` is git's name for a linked worktree."""

    branch: str | None = None
    birth: str = ""
    worktree: str = ""


class Line(NamedTuple):
    """`key` stands in the names of its pending files."""

    branch: str | None
    key: str
    log: BranchLog = BranchLog()
    worktree: str = ""

    @property
    def mark(self) -> LineMark:
        return LineMark(self.branch, self.log.birth, self.worktree)

    @property
    def keys(self) -> set[str]:
        """Its key, and those of its earlier names."""
        return {self.key, *map(make_line_key, self.log.former_names)}

    @property
    def names(self) -> set[str | None]:
        """What a handoff that was written on this line may give as its branch."""
        names = [text.clean(name) for name in (self.branch, *self.log.former_names) if name]
        return {*names, *map(redact, names)}

    def owns(self, mark: LineMark) -> bool:
        if self.branch is None:
            return mark.branch is None and mark.worktree == self.worktree
        return mark.branch in (self.branch, *self.log.former_names) and self.has_birth(mark.birth)

    def has_birth(self, birth: str) -> bool:
        """Where git has no reflog, the name decides. A branch made from its namesake goes on with that."""
        return not birth or self.log.birth in ("", birth) or self.log.is_from_remote or self.log.is_revived


def find_line(project: Project) -> Line:
    """The one that is checked out, or that git returns to when its operation ends."""
    branch = read_branch(project)
    if branch is None:
        return Line(None, make_detached_key(project), worktree=name_worktree(project.repo))
    return describe_branch(project, branch)


def describe_branch(project: Project, branch: str) -> Line:
    return Line(branch, make_line_key(branch), read_branch_log(project.repo, branch), name_worktree(project.repo))


def find_owner(project: Project, mark: LineMark) -> Line | None:
    """The local branch that has this mark, under whatever name. None if that branch is gone."""
    names = [ref.removeprefix("refs/heads/") for ref in list_branch_tips(project) if ref.startswith("refs/heads/")]
    lines = (describe_branch(project, name) for name in sorted(names, key=lambda name: name != mark.branch))
    return next((line for line in lines if line.owns(mark)), None)


def find_branching(project: Project, line: Line, mark: LineMark) -> Checkout | None:
    """The switch from the marked line by which this worktree first came to the branch, if there was one."""
    if line.branch is None or mark.worktree != line.worktree:
        return None
    checkout = find_first_checkout(project.repo, line.branch, line.log)
    return checkout if checkout and checkout.source == (mark.branch or checkout.left_commit) else None


def make_line_key(branch: str) -> str:
    return text.digest("branch", branch, size=8)


def make_detached_key(project: Project) -> str:
    from sessionloop.repo.project.identity import read_worktree_id

    return text.digest("detached", read_worktree_id(project), size=8)


def name_worktree(repo: Repo) -> str:
    """Unlike its path and its local state, git's name for a worktree outlasts a move and `git clean`."""
    return "" if repo.git_dir == repo.common_dir else repo.git_dir.name


def has_worktree(repo: Repo, name: str) -> bool:
    return not name or (repo.common_dir / "worktrees" / name).is_dir()

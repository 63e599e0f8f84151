"""What reflogs tell: where a branch began, what it was called before, and how a ref has moved."""

import os
import re
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.repo.git import program
from sessionloop.repo.git.discover import Repo

_RENAME = r"(?m)\tBranch: renamed refs/heads/(\S+) to "
_MOST_MOVES = 300
_CREATION = r"0+ (?P<commit>\w+) .*?> (?P<time>\d+) "
_CHECKOUT = rb"(?m)^(\w+) (\w+) .*?> (\d+) .*\tcheckout: moving from (?=%s to |\S+ to %s$)(\S+)"
_OWN_COMMIT = r"\t(?:commit|cherry-pick|am|revert)\b"


class BranchLog(NamedTuple):
    """`birth` is a digest of the branch's creation. It outlasts a rename, and tells a new branch from an earlier
    one of the same name. It is empty if git no longer remembers. `is_from_remote` says that the branch was made
    from its namesake on a remote, and `is_revived` that it was made from the id at which a deleted namesake was
    left. Either goes on with that one's work. `first_commit` is where it began, at the time `born`.
    """

    birth: str = ""
    former_names: tuple[str, ...] = ()
    is_from_remote: bool = False
    has_own_commits: bool = False
    started_from: str = ""
    was_just_reset: bool = False
    first_commit: str = ""
    born: int = 0
    is_revived: bool = False


class Move(NamedTuple):
    """`old` is empty in the oldest entry."""

    old: str
    new: str
    message: str
    time: int


class Checkout(NamedTuple):
    """`source` is the branch that was left, or the commit if HEAD was detached. `position` is in HEAD's log."""

    source: str
    left_commit: str
    position: int


def read_branch_log(repo: Repo, branch: str) -> BranchLog:
    try:
        with open(f"{repo.common_dir}/logs/refs/heads/{branch}", "rb", buffering=0) as file:
            log = os.fsdecode(file.read())
    except (OSError, ValueError):
        return BranchLog()
    first = log.partition("\n")[0]
    former_names = tuple(re.findall(_RENAME, log))
    creation = re.match(_CREATION, first)
    source = first.partition("\tbranch: Created from ")[2]
    commit = creation["commit"] if creation else ""
    return BranchLog(
        text.digest(first, size=8) if creation else "",
        former_names,
        is_from_remote=first.endswith(tuple(f"/{name}" for name in (branch, *former_names))),
        has_own_commits=re.search(_OWN_COMMIT, log) is not None,
        started_from=source.removeprefix("refs/remotes/"),
        was_just_reset="\treset: " in log.rstrip("\n").rpartition("\n")[2],
        first_commit=commit,
        born=int(creation["time"]) if creation else 0,
        is_revived=bool(source) and commit.startswith(source) and _was_left_at(repo, branch, commit),
    )


def _was_left_at(repo: Repo, branch: str, commit: str) -> bool:
    leaving = rb"(?m)^%s .*\tcheckout: moving from %s to " % (commit.encode(), re.escape(os.fsencode(branch)))
    return re.search(leaving, _read_head_log(repo)) is not None


def _read_head_log(repo: Repo) -> bytes:
    try:
        return (repo.git_dir / "logs/HEAD").read_bytes()
    except OSError:
        return b""


def measure_head_log(repo: Repo) -> int:
    """The position that this worktree's next move of HEAD will have."""
    try:
        return (repo.git_dir / "logs/HEAD").stat().st_size
    except OSError:
        return 0


def find_first_checkout(repo: Repo, branch: str, log: BranchLog) -> Checkout | None:
    """How this worktree first came to the branch, if that was at the commit where the branch began."""
    name = (*log.former_names, branch)[0]
    quoted = re.escape(os.fsencode(name))
    for move in re.finditer(_CHECKOUT % (quoted, quoted), _read_head_log(repo)):
        old, new, time, source = map(os.fsdecode, move.groups())
        if log.birth and int(time) >= log.born and log.first_commit == (old if source == name else new):
            # A worktree begins on its first branch with no checkout, so leaving it comes first.
            return None if source == name else Checkout(source, old, move.start())
    return None


def list_moves(repo: Repo, ref: str) -> list[Move]:
    """The newest entries of any ref's reflog, newest first. It also works with reftable."""
    log = program.ask(repo, "log", "-g", f"-n{_MOST_MOVES}", "--date=unix", "--format=%H %gd %gs", ref, "--")
    entries = re.findall(r"(?m)^(\w+) [^ ]*@\{(\d+)\} ?(.*)", log or "")
    earlier = [*(commit for commit, _, _ in entries[1:]), ""]
    return [Move(old, new, message, int(time)) for old, (new, time, message) in zip(earlier, entries, strict=False)]

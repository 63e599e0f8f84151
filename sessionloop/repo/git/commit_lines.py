"""What commits did to some files, and what tells one commit again after an amend or a rebase."""

from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.repo.git import diffs, objects, program, raw, refs
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.history import COMMIT_LOG, parse_commits
from sessionloop.repo.git.snapshot import Commit

_MOST_COMMITS = 200


def list_commit_changes(
    repo: Repo, revisions: Sequence[str], paths: Sequence[str], *, walks: bool = True
) -> list[raw.RawChange]:
    """Oldest first, without merges. Each label is the commit's id and its author's address."""
    log = ["log", f"-n{_MOST_COMMITS}", "--no-merges", "--full-history", "--root", "--format=%H %ae", *raw.FLAGS]
    listed = "".join(f"{revision}\n" for revision in revisions).encode()
    flags = ["--stdin"] if walks else ["--no-walk=unsorted", "--stdin"]
    changes = raw.parse_changes(program.run(repo, *log, *flags, *diffs.narrow_to(paths), stdin=listed))
    wanted = set(paths)
    return [change for change in changes if change.path in wanted][::-1]


def list_later_names(repo: Repo, since: str | None, tip: str, *, with_worktree: bool) -> list[tuple[str, str]]:
    """Each rename that git shows in the commits after `since`, and then in the worktree, oldest first."""
    flags = ["-z", "-M", "--name-status", "--diff-filter=R", "--no-relative"]
    log = ["log", f"-n{_MOST_COMMITS}", "--reverse", "--format=", *flags, refs.format_range(since, tip), "--"]
    output = program.run(repo, *log)
    if with_worktree:
        output += program.run(repo, "diff-index", "--cached", *flags, tip, "--")
    fields = program.split_fields(output)
    return list(zip(fields[1::3], fields[2::3], strict=True))


def find_lines(repo: Repo, commit: str, lines: Sequence[bytes]) -> list[bytes]:
    """Each line of the commit's files that has one of these in it."""
    child = program.start(repo, ["grep", "-hIF", "--no-line-number", "--no-column", "-f-", commit], has_input=True)
    return program.finish(child, b"\n".join(lines) + b"\n", ok=(0, 1)).split(b"\n")


class SignedCommit(NamedTuple):
    """`author` is an address in lower case. The `signature` is as in `list_signatures`."""

    id: str
    parent: str | None
    author: str
    signature: str


def list_commits_only_in(repo: Repo, tip: str, others: Sequence[str]) -> list[SignedCommit]:
    """Those that `tip` has and none of the others has, oldest first, without merges."""
    revisions = "".join(f"{line}\n" for line in (tip, *(f"^{other}" for other in others))).encode()
    log = ["log", "--stdin", "-z", "--no-merges", "--topo-order", "--reverse", "--format=%H%n%P%n%ae%n%ae %at %s"]
    rows = (record.split("\n", 3) for record in program.split_fields(program.run(repo, *log, stdin=revisions)))
    return [SignedCommit(id, parent or None, author.lower(), signature) for id, parent, author, signature in rows]


def list_signatures(repo: Repo, tip: str, since: str, paths: Sequence[str]) -> dict[str, str]:
    """The author, the author's time and the subject of each commit to these paths. A rewrite keeps all three."""
    log = ["log", "--no-merges", "--full-history", "--format=%H %ae %at %s", f"{since}..{tip}"]
    lines = program.run(repo, *log, *diffs.narrow_to(paths)).decode(errors="replace").split("\n")
    return dict(line.split(" ", 1) for line in lines if line)


def list_merges(repo: Repo, tip: str, since: str) -> dict[str, list[str]]:
    """The parents of each merge that `tip` has and `since` lacks."""
    if refs.count_straight_ahead(repo, tip, since) is not None:
        return {}
    output = program.run(repo, "rev-list", "--merges", "--parents", f"-n{_MOST_COMMITS}", f"{since}..{tip}", "--")
    return {merge: parents for merge, *parents in map(str.split, output.decode().splitlines())}


def list_commits_to(
    repo: Repo, tip: str, since: str | None, pathspecs: Sequence[str], most: int = -1
) -> list[Commit]:
    """Newest first. A merge brings no change of its own, and is left out."""
    log = [*COMMIT_LOG, "--no-merges", "--full-history", f"--max-count={most}"]
    output = objects.run_once(repo, (since or tip, tip), *log, refs.format_range(since, tip), "--", *pathspecs)
    return parse_commits(output)


def list_paths_of(repo: Repo, commits: Sequence[str]) -> list[str]:
    """The paths that any of the commits changes."""
    if not commits:
        return []
    log = ["log", *raw.FLAGS, "--no-walk", "--stdin", "--format=%H"]
    output = program.run(repo, *log, stdin="".join(f"{commit}\n" for commit in commits).encode())
    return sorted({change.path for change in raw.parse_changes(output)})

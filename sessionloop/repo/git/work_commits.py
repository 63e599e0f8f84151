"""The commits that change some paths."""

from collections.abc import Sequence

from sessionloop.repo.git import objects, program, raw, refs
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.snapshot import Commit


def list_commits_to(
    repo: Repo, tip: str, since: str | None, pathspecs: Sequence[str], most: int = -1
) -> list[Commit]:
    """Newest first. A merge brings no change of its own, and is left out."""
    log = ["log", "-z", "--no-merges", "--full-history", f"--max-count={most}", "--format=%H%n%an%n%ct%n%s"]
    output = objects.run_once(repo, (since or tip, tip), *log, refs.format_range(since, tip), "--", *pathspecs)
    commits = []
    for record in program.split_fields(output):
        id, author, time, subject = record.split("\n", 3)
        commits.append(Commit(id, subject, author, int(time)))
    return commits


def list_paths_of(repo: Repo, commits: Sequence[str]) -> list[str]:
    """The paths that any of the commits changes."""
    if not commits:
        return []
    log = ["log", *raw.FLAGS, "--no-walk", "--stdin", "--format=%H"]
    output = program.run(repo, *log, stdin="".join(f"{commit}\n" for commit in commits).encode())
    return sorted({change.path for change in raw.parse_changes(output)})

"""Moving a worktree to a commit that came from elsewhere. No hook runs, since it could run the arriving code."""

import os
from collections.abc import Mapping

from sessionloop.repo.git import program
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.objects import TreeEntry

_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")


def require_safe_paths(repo: Repo, commit: str) -> None:
    """Raises if git would refuse to check the commit out, as for a path into `.git`."""
    program.run(repo, "read-tree", "--dry-run", commit)


def set_index(repo: Repo, entries: Mapping[str, TreeEntry | None], id_length: int) -> None:
    """A checkout leaves a file alone if the index already has the version that it would bring."""
    rows = [(entry or TreeEntry(0, "0" * id_length), path) for path, entry in entries.items()]
    if listing := b"".join(os.fsencode(f"{entry.mode:o} {entry.id}\t{path}\0") for entry, path in rows):
        program.run(repo, *_NO_HOOKS, "update-index", "-z", "--index-info", stdin=listing)


def stage_files(repo: Repo, paths: list[str]) -> None:
    if listing := b"".join(os.fsencode(f"{path}\0") for path in paths):
        program.run(
            repo, *_NO_HOOKS, "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=listing
        )


def move_to(repo: Repo, branch: str, commit: str) -> None:
    """Make or move the branch, and switch to it. Git refuses if that would overwrite anything."""
    options = ["--quiet", "--no-overwrite-ignore", "--no-recurse-submodules", "--no-track"]
    program.act(repo, *_NO_HOOKS, "checkout", *options, "-B", branch, commit, "--")


def follow(repo: Repo, branch: str, upstream: str) -> None:
    program.act(repo, "branch", "--quiet", f"--set-upstream-to={upstream}", "--", branch)

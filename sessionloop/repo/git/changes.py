"""The few changes that we ask git to make."""

import os
from collections.abc import Sequence

from sessionloop.repo.git import objects, program, sparse_checkout, status
from sessionloop.repo.git.discover import Repo


def fetch(repo: Repo, remote: str = "") -> None:
    """Without a `remote`, git chooses it. A named one comes after that, and adds to its FETCH_HEAD."""
    # A running git keeps its first idea of where a shallow history ends, and on Windows blocks a repack.
    objects.close_readers()
    program.act(repo, "fetch", "--quiet", *(["--append", "--", remote] if remote else []))


def add_to_sparse_checkout(repo: Repo, arguments: Sequence[str]) -> None:
    program.act(repo, "sparse-checkout", "add", *arguments)


def stage(repo: Repo, paths: Sequence[str], *flags: str) -> None:
    # An unattended run or a merge can leave a file of ours outside a sparse checkout.
    if sparse_checkout.is_on(repo):
        flags = (*flags, "--sparse")
    program.act(repo, "add", *flags, *program.limit_to_paths(paths))


def stage_content(repo: Repo, path: str, data: bytes, *, is_executable: bool) -> None:
    """Put this in the index, and leave the file on disk alone."""
    blob = program.run(repo, "hash-object", "-w", "--stdin", stdin=data).decode().strip()
    program.act(repo, "update-index", "--add", "--cacheinfo", f"100{755 if is_executable else 644},{blob},{path}")


def commit_only(repo: Repo, paths: Sequence[str], message: str) -> None:
    """Commit these paths, and leave whatever else is staged as it is."""
    # `commit --only` refuses a path that git has never heard of, and `add` even a known one in an ignored folder.
    known = set(status.list_tracked(repo, paths))
    if new := [path for path in paths if path not in known and os.path.lexists(repo.root / path)]:
        stage(repo, new, "--intent-to-add")
    program.act(repo, "commit", "--quiet", "--only", "-m", message, *program.limit_to_paths(paths))

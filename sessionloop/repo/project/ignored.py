"""Files that git ignores. Someone chose to keep such a file to themselves, so its text stays out of git too."""

import posixpath
from functools import cached_property
from pathlib import Path

from sessionloop.base.core import files
from sessionloop.base.core.user_dirs import REPO_CONFIG
from sessionloop.base.formats.textfile import TextFile
from sessionloop.repo.git import status
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.project.project import Project


def is_ignored(project: Project, path: str) -> bool:
    if path in project.list_tracked(path):
        return False
    if not project.may_start_git:
        from sessionloop.repo.git.libgit2 import open_library

        if library := open_library(project.repo):
            return library.is_ignored(path)
    return status.is_ignored(project.repo, path)


def keep_out_of_git(project: Project, path: str) -> None:
    """Make git ignore a file that is about to be written. The ignore file beside it ignores itself as well."""
    from sessionloop.base.core.advice import to_ignore_pattern

    if is_ignored(project, path):
        return
    folder, name = posixpath.split(path)
    rules = f"{folder}/.gitignore"
    file = project.read(rules) or TextFile(b"/.gitignore\n")
    end = len(file.lines)
    project.bring_in(rules)
    project.writer.put(project.path(rules), file.splice(end, end, [to_ignore_pattern(f"/{name}")]))


def is_kept_out(project: Project, path: str) -> bool:
    """Whether `keep_out_of_git` has written the rule for this file."""
    from sessionloop.base.core.advice import to_ignore_pattern

    folder, name = posixpath.split(path)
    rules = project.read(f"{folder}/.gitignore") if folder else None
    return rules is not None and {"/.gitignore", to_ignore_pattern(f"/{name}")} <= set(rules.text.splitlines())


class SharedView(Project):
    """A project without the private store, and without the files that git ignores."""

    def __init__(self, repo: Repo, *, dry_run: bool = True) -> None:
        super().__init__(repo, dry_run=dry_run)
        self.private.is_hidden = True

    def open_worktree(self, worktree: Repo) -> Project:
        there = SharedView(worktree)
        there.tolerate_faults()
        there.warnings = self.warnings
        return there

    def read_bytes(self, relative: str, limit: int = files.RECORD_LIMIT) -> bytes | None:
        # The config is no note, and says where the records are.
        if relative != REPO_CONFIG and self._is_ignored(relative):
            return None
        return super().read_bytes(relative, limit)

    def list_names(self, folder: str) -> list[str]:
        names = super().list_names(folder)
        return [name for name in names if not self._is_ignored(posixpath.normpath(posixpath.join(folder, name)))]

    def _is_ignored(self, relative: str) -> bool:
        return any(path.as_posix() in self._ignored for path in (Path(relative), *Path(relative).parents))

    @cached_property
    def _ignored(self) -> set[str]:
        return {path.removesuffix("/") for path in status.list_ignored(self.repo)}

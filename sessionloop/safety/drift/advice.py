"""The way back to work or notes that are gone."""

import os
from collections.abc import Collection, Sequence

from sessionloop.base.core.advice import show_command, spell_command, to_pathspec
from sessionloop.records.backups.sources import Copy
from sessionloop.repo.git import jujutsu, status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.verdict import advise_accepting

_MOST_PATHS = 10


def advise_restoring(project: Project, copies: Sequence[tuple[str, Copy, bool]]) -> list[str]:
    """Each is a path, its copy, and whether the file has other changes now."""
    advice: list[str] = []
    groups: dict[tuple[str, bool], list[str]] = {}
    for path, copy, is_edited in copies:
        if is_edited or not copy.is_default_source:
            groups.setdefault((copy.backup, is_edited), []).append(path)
        elif not advice:
            advice.append("`sessionloop restore` brings it back")
    for (backup, is_edited), paths in groups.items():
        flags = ["--force"] * is_edited
        command = show_command("sessionloop restore --backup", backup, *flags, *list_arguments(project, paths))
        advice.append(f"{command} brings it back" + ", and keeps the later edit in a backup" * is_edited)
    return advice


def join_advice(project: Project, advice: Sequence[str], name: str) -> str:
    """With the stash, if there is one, and the way to accept the drift of that `name`."""
    parts = [*advice, advise_accepting(name)]
    if status.list_stashes(project.repo):
        parts.insert(0, "look in `git stash list`")
    if jujutsu.is_in_charge(project.repo) and jujutsu.list_other_heads(project.repo) is None:
        parts.insert(0, "jj could not be asked whether another change has it, so look in `jj log`")
    return "; ".join(parts)


def advise_after_committing(snapshot: Snapshot, command: str, incoming: Collection[str]) -> str:
    """Git brings in no change to an uncommitted file, and makes no commit beside staged ones. Those go first."""
    first = [change for change in snapshot.changes if change.path in incoming or change.has_staged_changes]
    paths = [to_pathspec(change.path, at_root=False) for change in first]
    if len(paths) > _MOST_PATHS:
        paths = [":/"]
    if not paths:
        return command
    commit = spell_command("git commit -m", "Work in progress", *paths)
    return f"{spell_command('git add', *paths)} && {commit} && {command}"


def list_arguments(project: Project, paths: Sequence[str]) -> list[str]:
    """The paths as arguments of `restore`, for a shell in the folder where the user stands."""
    relative = (os.path.relpath(project.root / path, project.folder) for path in paths)
    return [f"./{path}" if path.startswith("-") else path for path in relative]

"""Which repo is a conversation's? The one that it began in, whatever folder its shell has changed to since.

Of that clone's worktrees, it is the one that the shell was last in. A conversation that began in no repo has none
of its own, and gets the one that the shell is in. What the host does not tell us is noted in the user's state
folder, since a hook that has left the repo could not find a note inside it.
"""

import os
from contextlib import suppress
from pathlib import Path

from sessionloop.base.core import files, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.frontends.triggers.agent.protocol import HookCall, find_repo
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.project.project import Project

_MOST_NOTES = 500


def open_own_project(call: HookCall, *, is_start: bool) -> Project | None:
    here = find_repo(call.folder)
    # A conversation that is resumed may begin anew in another place.
    begins = is_start and call.payload.get("source") != "compact"
    noted = _find_again(_read_note(call), here)
    named = _find_again(os.environ.get(call.hooks.project_variable, ""), here)
    if named and noted and named.common_dir != noted.common_dir:
        noted = named
    home = (named or here) if begins else (noted or named)
    own = _find_worktree(home, here) if home else here
    # A subagent may have a worktree of its own.
    if (begins or home) and own != (noted or named) and not call.payload.get("agent_id"):
        _write_note(call, own)
    if own is None:
        return None
    return Project(own, folder=Path(os.path.realpath(call.folder)) if own == here else own.root)


def _find_again(folder: str, here: Repo | None) -> Repo | None:
    """Mostly it is the repo that was just found."""
    if here and folder == str(here.root):
        return here
    return find_repo(folder) if folder else None


def _find_worktree(home: Repo, here: Repo | None) -> Repo:
    """The worktree of that clone that is `here`, or that has it as a submodule or a nested repo."""
    while here and here.common_dir != home.common_dir:
        here = find_repo(here.root.parent) if here.root.name else None
    return here or home


def locate_note(call: HookCall) -> str:
    # The id comes from the host, so it may be long or hold a slash.
    name = call.conversation.encode(errors="replace")[-100:].hex()
    return os.path.join(user_dirs.state_folder(), "conversations", name)


def _read_note(call: HookCall) -> str:
    with suppress(OSError), open(locate_note(call), "rb") as file:
        return os.fsdecode(file.read())
    return ""


def _write_note(call: HookCall, own: Repo | None) -> None:
    """Without the note, a hook still has the host's word or the shell's folder."""
    if not call.conversation:
        return
    note = Path(locate_note(call))
    with suppress(Failure, OSError):
        files.replace(note, os.fsencode(own.root) if own else b"", files.OWNER_ONLY)
        for old in sorted(note.parent.iterdir(), key=os.path.getmtime)[:-_MOST_NOTES]:
            old.unlink()

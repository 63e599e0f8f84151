"""What git's config says, and who the user is to git."""

import os
from pathlib import Path

from sessionloop.repo.git import program
from sessionloop.repo.git.discover import Repo


def read_setting(repo: Repo, name: str) -> str | None:
    """The program is asked, because libgit2 ignores GIT_CONFIG_GLOBAL and some conditional includes."""
    return program.ask(repo, "config", "--get", name)


def read_author(repo: Repo) -> tuple[str, str]:
    """The name and address that a commit made now would carry; empty where git has none."""
    identity = program.ask(repo, "var", "GIT_AUTHOR_IDENT") or ""
    name, _, rest = identity.partition(" <")
    address = rest.partition(">")[0]
    return name, address.lower()


def list_recent_authors(repo: Repo, most: int) -> list[str]:
    """The author's name of each of the newest commits, on any branch."""
    log = program.ask(repo, "log", f"-n{most}", "--format=%aN", "--branches", "--remotes", "HEAD", "--")
    return program.split_lines(log)


def list_names_at(repo: Repo, address: str) -> list[str]:
    """The name on each commit, on any branch, whose author's address has this text."""
    log = ["log", "--fixed-strings", "-i", f"--author={address}", "--format=%an", "--branches", "--remotes", "--"]
    return program.split_lines(program.ask(repo, *log))


def read_editor(repo: Repo) -> str:
    return program.ask(repo, "var", "GIT_EDITOR") or "vi"


def read_pager(repo: Repo) -> str:
    """A shell command, from GIT_PAGER, `core.pager` or PAGER."""
    return program.ask(repo, "var", "GIT_PAGER") or ""


def find_hooks_folder(repo: Repo) -> Path:
    """Where git looks for hooks, with `core.hooksPath` and links followed."""
    folder = os.fsdecode(program.run(repo, "rev-parse", "--git-path", "hooks")).removesuffix("\n")
    return Path(os.path.realpath(repo.root / folder))


def configure(repo: Repo, *args: str) -> None:
    program.act(repo, "config", "--local", *args)

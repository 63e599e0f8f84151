"""Refs of ours on a remote, under `refs/sessionloop/`.

None is stored in this clone, where `log --all` would show it and `push --mirror` would send it. The caller
remembers the ids instead, and fetches again if git has pruned an object.
"""

import os
import threading
from collections.abc import Sequence

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import objects, program
from sessionloop.repo.git.discover import Repo

PREFIX = "refs/sessionloop/"
_SECONDS_TO_ANSWER = 30
_SECONDS_TO_FETCH = 120


def list_tips(repo: Repo, remote: str, *patterns: str) -> dict[str, str]:
    """What the remote has now, by ref."""
    listing = _talk(repo, remote, ["ls-remote", "--", remote, *patterns], _SECONDS_TO_ANSWER)
    return {ref: id for id, ref in map(str.split, program.split_lines(listing))}


def fetch(repo: Repo, remote: str, wanted: Sequence[str], *, have: str = "", whole: bool = False) -> None:
    """Bring in refs or commits, and move no ref. `have` is a commit that spares sending what it has.

    With `whole`, a shallow clone gets its history.
    """
    options = [
        "--quiet",
        "--no-tags",
        "--refmap=",
        "--no-write-fetch-head",
        "--no-recurse-submodules",
        "--no-auto-gc",
    ]
    if have:
        options.append(f"--negotiation-tip={have}")
    if whole and repo.is_shallow:
        options.append("--unshallow")
    objects.close_readers()
    _talk(repo, remote, ["fetch", *options, "--stdin", "--", remote], _SECONDS_TO_FETCH, "\n".join([*wanted, ""]))


def push(repo: Repo, remote: str, commit: str, ref: str) -> None:
    """It fails unless the commit goes on from the remote's, so of two racing writers only one succeeds."""
    options = ["--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--no-recurse-submodules"]
    command = ["-c", f"remote.{remote}.mirror=false", "push", *options, "--", remote, f"{commit}:{ref}"]
    _talk(repo, remote, command, _SECONDS_TO_ANSWER)


def make_commit(repo: Repo, message: bytes, parent: str, author: tuple[str, str]) -> str:
    """A commit with no files. It needs no identity in git's config, which CI may lack."""
    tree = _store(repo, "tree", b"")
    name, address = author
    identity = (
        f"{name or 'sessionloop'} <{address or 'sessionloop@invalid'}> {clock.real_now().timestamp():.0f} +0000"
    )
    header = [
        f"tree {tree}",
        *([f"parent {parent}"] if parent else []),
        f"author {identity}",
        f"committer {identity}",
    ]
    return _store(repo, "commit", os.fsencode("\n".join(header)) + b"\n\n" + message)


def _store(repo: Repo, kind: str, content: bytes) -> str:
    return program.run(repo, "hash-object", "-w", "-t", kind, "--stdin", stdin=content).decode().strip()


def _talk(repo: Repo, remote: str, args: list[str], seconds: float, stdin: str = "") -> str:
    """The wait is in a thread, since ssh can hold git's pipes open after git is ended."""
    child = program.start(repo, args, online=True, has_input=True)
    answers: list[tuple[bytes, bytes]] = []
    waiter = threading.Thread(target=lambda: answers.append(child.communicate(stdin.encode())), daemon=True)
    waiter.start()
    waiter.join(seconds)
    if not answers:
        child.terminate()
        raise Failure(f"{remote} did not answer in {seconds:g} seconds", "try again when it can be reached")
    output, errors = map(os.fsdecode, answers[0])
    if child.returncode:
        said = text.shorten(" ".join(errors.strip().split("\n")[:2]), 200)
        raise Failure(f"git could not use {remote}: {said}", f"see that you can fetch from and push to {remote}")
    return output

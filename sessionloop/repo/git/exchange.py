"""Refs of ours on a remote, under `refs/sessionloop/`.

None is stored in this clone, where `log --all` would show it and `push --mirror` would send it. The caller
remembers the ids instead, and fetches again if git has pruned an object.
"""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from sessionloop.base.core import cleanup, clock, text
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import ids, objects, program
from sessionloop.repo.git.discover import Repo

PREFIX = "refs/sessionloop/"
_SECONDS_TO_ANSWER = 30
_SECONDS_TO_MOVE_FILES = 120


def list_tips(repo: Repo, remote: str, *patterns: str, attended: bool = False) -> dict[str, str]:
    """What the remote has now, by ref."""
    listing = _talk(repo, remote, ["ls-remote", "--", remote, *patterns], _SECONDS_TO_ANSWER, attended=attended)
    return {ref: id for id, ref in map(str.split, program.split_lines(listing))}


def fetch(
    repo: Repo, remote: str, wanted: Sequence[str], *, have: str = "", whole: bool = False, attended: bool = False
) -> None:
    """Bring in refs or commits, and move no ref. `have` is a commit that spares sending what it has.

    With `whole`, a shallow clone gets its history.
    """
    options = [
        "--progress" if attended else "--quiet",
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
    _talk(
        repo,
        remote,
        ["fetch", *options, "--stdin", "--", remote],
        _SECONDS_TO_MOVE_FILES,
        "\n".join([*wanted, ""]),
        attended=attended,
    )


def push(repo: Repo, remote: str, commit: str, ref: str) -> None:
    """It fails unless the commit goes on from the remote's, so of two racing writers only one succeeds."""
    _talk(repo, remote, _build_push(remote, "--quiet", [f"{commit}:{ref}"]), _SECONDS_TO_ANSWER)


def replace(repo: Repo, remote: str, commits: Mapping[str, str], *, attended: bool = False) -> None:
    """Set refs that only this clone writes. One with no commit is removed."""
    refspecs = [f"+{commit}:{ref}" if commit else f":{ref}" for ref, commit in commits.items()]
    command = _build_push(remote, "--progress" if attended else "--quiet", refspecs)
    _talk(repo, remote, command, _SECONDS_TO_MOVE_FILES, attended=attended)


def _build_push(remote: str, noise: str, refspecs: list[str]) -> list[str]:
    options = [noise, "--no-verify", "--no-follow-tags", "--no-signed", "--no-recurse-submodules"]
    return ["-c", f"remote.{remote}.mirror=false", "push", *options, "--", remote, *refspecs]


def make_tree(repo: Repo, contents: Iterable[bytes], id_length: int) -> str:
    """A flat tree in which each content is named by its blob id."""
    blobs = set()
    child = program.start(repo, ["fast-import", "--quiet", "--done"], has_input=True)
    assert child.stdin
    with suppress(BrokenPipeError):
        for data in contents:
            blobs.add(ids.hash_object("blob", len(data), data, id_length))
            child.stdin.write(b"blob\ndata %d\n%s\n" % (len(data), data))
    program.finish(child, b"done\n")
    return _store(
        repo, "tree", b"".join(b"100644 %s\0%s" % (id.encode(), bytes.fromhex(id)) for id in sorted(blobs))
    )


def make_commit(repo: Repo, message: bytes, parent: str, author: tuple[str, str], tree: str = "") -> str:
    """By default it has no files. It needs no identity in git's config, which CI may lack."""
    tree = tree or _store(repo, "tree", b"")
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


def _talk(
    repo: Repo, remote: str, args: list[str], seconds: float, stdin: str = "", *, attended: bool = False
) -> str:
    """The wait is in a thread, since ssh can hold git's pipes open after git is ended. A person sets no limit."""
    child = program.start_talking(repo, args, attended=attended)
    answers: list[tuple[bytes, bytes | None]] = []
    waiter = threading.Thread(target=lambda: answers.append(child.communicate(stdin.encode())), daemon=True)
    with cleanup.on_signal(child.terminate):
        waiter.start()
        waiter.join(None if attended else seconds)
    if not answers:
        child.terminate()
        raise Failure(f"{remote} did not answer in {seconds:g} seconds", "try again when it can be reached")
    output, errors = answers[0]
    if child.returncode:
        said = text.shorten(" ".join(os.fsdecode(errors or b"see above").strip().split("\n")[:2]), 200)
        raise Failure(f"git could not use {remote}: {said}", f"see that you can fetch from and push to {remote}")
    return os.fsdecode(output)

"""Where a clone's history is really cut off, as against where `shallow` and `info/grafts` say that it is.

Git takes each commit in `shallow` for a root, even if a later fetch has brought its parents. Such a commit seems to
add every file, and to share no history with any other.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core.advice import spell_command
from sessionloop.repo.git import objects, program, refs
from sessionloop.repo.git.discover import Repo


class TrueHistory(NamedTuple):
    """In `repo`, git gives each commit its own parents. Only those in `cuts` have one that the clone lacks."""

    repo: Repo
    cuts: frozenset[str] = frozenset()

    def list_commits(self, tips: list[str], excluded: list[str]) -> list[str]:
        """The commits that one of `tips` has and none of `excluded` has."""
        lines = [*tips, *(f"^{commit}" for commit in excluded)]
        revisions = "".join(f"{line}\n" for line in lines).encode()
        return program.run(self.repo, "rev-list", "--stdin", stdin=revisions).decode().split()

    def list_cuts(self, tips: list[str], excluded: list[str]) -> list[str]:
        """Those of the same commits at which the history is cut off."""
        if not self.cuts:
            return []
        return [commit for commit in self.list_commits(tips, excluded) if commit in self.cuts]


@contextmanager
def open_true_history(repo: Repo) -> Iterator[TrueHistory]:
    has_grafts = (repo.common_dir / "info/grafts").exists()
    if not repo.is_shallow and not has_grafts:
        yield TrueHistory(repo)
        return
    parents = _read_parents_of_boundary(repo)
    present = refs.resolve_commits(repo, [parent for ids in parents.values() for parent in ids])
    cuts = frozenset(commit for commit, ids in parents.items() if not present.keys() >= set(ids))
    if not has_grafts and cuts == parents.keys():
        yield TrueHistory(repo, cuts)
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="sessionloop-") as folder:
        yield TrueHistory(_borrow_objects(repo, Path(folder), cuts), cuts)


def advise_fetch(repo: Repo, missing: str = "HEAD") -> str:
    """The command that completes a shallow clone. A plain fetch brings no branch that it was made without."""
    name = re.split(r"[~^]", missing)[0]
    remotes = program.split_lines(program.ask(repo, "remote"))
    remote = next((remote for remote in remotes if name.startswith(f"{remote}/")), None)
    fetch = "git fetch --unshallow"
    if refs.resolve_commit(repo, name) or not remotes:
        return fetch
    if remote:
        return spell_command(fetch, remote, f"+refs/heads/{name.removeprefix(remote + '/')}:refs/remotes/{name}")
    remote = min(remotes, key=lambda remote: remote != "origin")
    if re.fullmatch("[0-9a-f]{40,64}", name):
        return spell_command(fetch, remote, name)
    return spell_command(fetch, remote, f"{name}:{name}")


def _read_parents_of_boundary(repo: Repo) -> dict[str, list[str]]:
    """The parents that each commit in `shallow` names itself. The first commit of all can stand there too."""
    if not repo.is_shallow:
        return {}
    boundary = (repo.common_dir / "shallow").read_text(encoding="ascii", errors="replace").split()
    return {commit: ids for commit in boundary if (ids := objects.read_time_and_parents(repo, commit)[1])}


def _borrow_objects(repo: Repo, folder: Path, cuts: frozenset[str]) -> Repo:
    """Make a git folder with the repo's objects and settings, but no refs, no grafts and a boundary of its own."""
    object_format = program.run(repo, "rev-parse", "--show-object-format").decode().strip()
    settings = (repo.common_dir / "config").as_posix().replace("\\", "\\\\").replace('"', '\\"')
    contents = {
        "HEAD": "ref: refs/heads/none\n",
        "config": f'[include]\npath = "{settings}"\n[core]\nrepositoryformatversion = 1\n'
        f"[extensions]\nobjectformat = {object_format}\n"
        # A commit graph has the parents that the repo believed in.
        "[core]\ncommitGraph = false\n",
        "objects/info/alternates": f"{(repo.common_dir / 'objects').as_posix()}\n",
        "shallow": "".join(f"{commit}\n" for commit in cuts),
    }
    for name in ("refs", "objects/info"):
        (folder / name).mkdir(parents=True)
    for name, content in contents.items():
        (folder / name).write_bytes(content.encode(errors="surrogateescape"))
    return Repo(repo.root, folder, folder, explicit=True)


def list_children_of_hidden(repo: Repo, parent: str) -> list[str]:
    """A shallow clone hides the parents of its oldest commits, but those commits still name them.

    The commits at the clone's edge that have this parent.
    """
    return [commit for commit, parents in _read_parents_of_boundary(repo).items() if parent in parents]

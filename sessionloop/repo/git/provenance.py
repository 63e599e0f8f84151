"""Which of the commits in a checkout came from a stranger, as far as reflogs tell.

An author's name proves nothing, since anyone can write any. A commit was made here only if a reflog says so, and
it is then as good as what it was made from: its parents, the commit that it amended, the tip that was rebased,
and the commit that it is a copy of.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from fnmatch import fnmatchcase
from operator import attrgetter

from sessionloop.repo.git.remotes import Remote
from sessionloop.repo.git.traces import TracedCommit, Traces

_REBASE = r"(?:rebase|pull)\b[^:]*"
# How git logs the first fetch of a ref that is neither a branch nor a tag on the remote.
_NOT_A_BRANCH = ": storing ref"


class _Making(Enum):
    NEW = auto()
    AMENDED = auto()
    COPIED = auto()
    # Copied, with the chance to edit its message.
    REWORDED = auto()
    ENDED_REBASE = auto()


# By a reflog's message. `git am` is not among them, since a patch comes from elsewhere.
_MAKINGS = {
    r"commit(?: \((?:initial|merge)\))?:|revert:|(?:merge|pull)\b.*: Merge made by ": _Making.NEW,
    rf"commit \(amend\):|{_REBASE}\((?:squash|fixup)\):": _Making.AMENDED,
    rf"{_REBASE}\((?:pick|edit)\):|cherry-pick:(?! fast-forward$)": _Making.COPIED,
    rf"{_REBASE}\((?:reword|continue|merge)\):|commit \((?:cherry-pick|rebase)\):": _Making.REWORDED,
    rf"{_REBASE}\(finish\): refs/": _Making.ENDED_REBASE,
}
# What a copy has in common with its original.
_KEPT_BY = {_Making.COPIED: attrgetter("authorship", "subject"), _Making.REWORDED: attrgetter("authorship")}


class Provenance:
    """`tips` are those of the local and remote-tracking branches, and of the last fetch, by ref."""

    def __init__(self, traces: Traces, tips: dict[str, str]) -> None:
        self._traces = traces
        self._tips = tips
        self._logs = traces.read_reflogs()
        self._makings: dict[str, _Making] = {}
        # By commit, those that a ref left when git made it.
        self._sources: dict[str, set[str]] = {}
        for moves in self._logs.values():
            for number, (commit, message) in enumerate(moves):
                self._note_move(commit, message, [left.commit for left in moves[number + 1 : number + 2]])

    def list_branch_commits(self, remote: Remote) -> Iterator[str]:
        """Where the remote's branches are, and have been. A pull request that was fetched is no branch."""
        others = [
            target
            for source, _, target in (refspec.lstrip("+").partition(":") for refspec in remote.refspecs)
            if source.startswith("refs/") and not source.startswith("refs/heads/")
        ]
        for ref, tip in self._tips.items():
            if not ref.startswith(f"refs/remotes/{remote.name}/") or any(fnmatchcase(ref, name) for name in others):
                continue
            moves = self._logs.get(ref, [])
            if not any(move.message.endswith(_NOT_A_BRANCH) for move in moves):
                yield from (tip, *(move.commit for move in moves))

    def note_made_here(self, commit: str, sources: Iterable[str]) -> None:
        """For a tool that keeps a log of its own."""
        self._makings.setdefault(commit, _Making.NEW)
        self._sources.setdefault(commit, set()).update(sources)

    def find_strangers(self, checked_out: Collection[str], vouched: Collection[str]) -> set[str]:
        """The newest commits behind `checked_out` that were not made here, and that none of `vouched` has."""
        # What a rewritten commit was made from is on no branch, so the walk starts from all that the logs name.
        starts = {*checked_out, *self._tips.values(), *(move.commit for log in self._logs.values() for move in log)}
        starts.update(*self._sources.values())
        unvouched = {commit.id: commit for commit in self._traces.walk(starts, vouched)}
        reached: set[str] = set()
        strangers: set[str] = set()
        waiting = set(checked_out)
        while newly_reached := self._follow(waiting, unvouched, reached):
            strangers |= {commit.id for commit in newly_reached if commit.id not in self._makings}
            copies = [commit for commit in newly_reached if self._makings.get(commit.id) in _KEPT_BY]
            originals = self._find_originals(copies, starts)
            # A copy whose original is gone could be anybody's.
            strangers |= {copy for copy, found in originals.items() if not found}
            waiting = set().union(*originals.values())
        return strangers

    def _note_move(self, commit: str, message: str, left: list[str]) -> None:
        making = next((kind for pattern, kind in _MAKINGS.items() if re.match(pattern, message)), None)
        if making is None:
            return
        self._sources.setdefault(commit, set()).update(left)
        # A rebase with nothing to copy ends on somebody else's commit. A copy can have its original's very id.
        if making is not _Making.ENDED_REBASE and self._makings.get(commit) is not _Making.NEW:
            self._makings[commit] = making

    def _follow(
        self, commits: Iterable[str], unvouched: dict[str, TracedCommit], reached: set[str]
    ) -> list[TracedCommit]:
        """Go from each commit that was made here to what it was made from. Returns what this adds to `reached`."""
        added = []
        waiting = list(commits)
        while waiting:
            id = waiting.pop()
            if id in unvouched and id not in reached:
                reached.add(id)
                added.append(unvouched[id])
                if id in self._makings:
                    waiting += [*unvouched[id].parents, *self._sources[id]]
        return added

    def _find_originals(self, copies: list[TracedCommit], starts: set[str]) -> dict[str, list[str]]:
        """By copy, each commit that it may be a copy of."""
        if not copies:
            return {}
        oldest, _ = min(copy.authorship for copy in copies)
        recent = {commit.id: commit for commit in self._traces.walk(starts, since=oldest)}
        originals: dict[tuple[_Making, object], list[str]] = {}
        for making, read_kept in _KEPT_BY.items():
            for commit in recent.values():
                if self._may_be_original(commit, making, recent):
                    originals.setdefault((making, read_kept(commit)), []).append(commit.id)
        kinds = [self._makings[copy.id] for copy in copies]
        return {
            copy.id: originals.get((kind, _KEPT_BY[kind](copy)), [])
            for copy, kind in zip(copies, kinds, strict=True)
        }

    def _may_be_original(self, commit: TracedCommit, copying: _Making, recent: dict[str, TracedCommit]) -> bool:
        """Two rewrites of a commit that is gone must not vouch for each other."""
        making = self._makings.get(commit.id)
        if making is _Making.AMENDED:
            amended = [_KEPT_BY[copying](recent[id]) for id in self._sources[commit.id] if id in recent]
            return _KEPT_BY[copying](commit) not in amended
        return making not in (_Making.COPIED, copying)

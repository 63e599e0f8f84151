"""Which wraps tell of the commits that changed a path.

A commit belongs to the first wrap by its author that had it. A rebase or a squash gives a wrap's commits new ids.
Then the evidence is the subjects that its entry lists, or else the commit that brought the entry along.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from sessionloop.records.journal.file import JournalEntry
from sessionloop.repo.git.parents import SHORT_ID
from sessionloop.repo.git.path_history import PathCommit, PathHistory, is_within
from sessionloop.reports.timeline import wrap_story

# The first wrap in a repo lists no commits. It is taken to tell of those since this many seconds before it.
_REACH_OF_A_FIRST_WRAP = 3 * 86400
# With more names than this, parsing each entry is quicker than searching it for all of them.
_MOST_HINTS = 20


class Graph(NamedTuple):
    """`parents` has HEAD's history. `writers` has, by commit, those who may have made a wrap at it."""

    parents: dict[str, list[str]]
    writers: dict[str, set[str]]


class PathNames:
    """The names of a path. Other files have the `reused` ones now, so those count only until they were left."""

    def __init__(self, path: str, history: PathHistory, reused: set[str]) -> None:
        self._names = {path, *history.former_names}
        self._left_at = {name: history.former_names[name] for name in reused}
        self._hints = {_choose_hint(name) for name in self._names}
        if len(self._hints) > _MOST_HINTS:
            self._hints = {""}

    def may_be_in(self, entry: JournalEntry) -> bool:
        return any(hint in entry.text for hint in self._hints)

    def has_any(self, files: Iterable[str], entry: JournalEntry) -> bool:
        expired = {name for name, time in self._left_at.items() if time < entry.seconds}
        return any(is_within(file, self._names) and file not in expired for file in files)


class Wrap:
    """`commits` are those to the path that it has been found to tell of. Most entries need never be parsed."""

    def __init__(self, entry: JournalEntry, names: PathNames) -> None:
        self.entry = entry
        self.head, self.was_clean = wrap_story.find_head(entry.text)
        self.commits: list[PathCommit] = []
        self._names = names

    @cached_property
    def work(self) -> wrap_story.WrapWork:
        return wrap_story.parse_work(self.entry.text)

    @cached_property
    def names_path(self) -> bool:
        if not self._names.may_be_in(self.entry):
            return False
        return self._names.has_any((*self.work.files, *self.work.uncommitted), self.entry)

    @property
    def had_it_uncommitted(self) -> bool:
        return self._names.has_any(self.work.uncommitted, self.entry)


def attribute_commits(
    entries: list[JournalEntry],
    names: PathNames,
    history: PathHistory,
    graph: Graph,
    find_carriers: Callable[[], dict[str, PathCommit]],
) -> list[Wrap]:
    """The wraps that worked on the path. `entries` are oldest first.

    `find_carriers` gives the commits to the path that also added an entry, by the entry's id.
    """
    wraps = [Wrap(entry, names) for entry in entries if entry.id]
    unclaimed = {commit.id[:SHORT_ID]: commit for commit in reversed(history.commits)}
    all_ids = set(unclaimed)
    rewritten = [wrap for wrap in wraps if wrap.head not in graph.parents]
    _claim_by_subject(rewritten, unclaimed)
    _claim_squashes(rewritten, unclaimed, find_carriers)
    _claim_next_commits(rewritten, unclaimed)
    _claim_by_ancestry([wrap for wrap in wraps if wrap.head in graph.parents], unclaimed, graph)
    telling = [wrap for wrap in wraps if wrap.commits or _has_other_work(wrap, all_ids, graph)]
    # Work that was uncommitted at the last wrap may have been committed with no wrap after it.
    if telling:
        _claim_next_commits(telling[-1:], unclaimed)
    return telling


def _choose_hint(name: str) -> str:
    """A piece of text that any entry which lists the name has. An odd name is spelled otherwise there."""
    if re.fullmatch(r"[\w/.-]+", name, re.ASCII):
        return name
    return ""


def _claim_by_subject(rewritten: list[Wrap], unclaimed: dict[str, PathCommit]) -> None:
    by_subject: dict[str, list[str]] = {}
    for id, commit in unclaimed.items():
        by_subject.setdefault(commit.subject, []).append(id)
    for wrap in rewritten:
        if not (wrap.names_path or (" more\n" in wrap.entry.text and wrap.work.has_more_files)):
            continue
        for id, subject in wrap.work.subjects.items():
            candidates = (other for other in (id, *by_subject.get(subject, ())) if other in unclaimed)
            if claimed := next((other for other in candidates if _may_be_same(wrap, id, unclaimed[other])), None):
                wrap.commits.append(unclaimed.pop(claimed))


def _may_be_same(wrap: Wrap, listed_id: str, commit: PathCommit) -> bool:
    """Subjects such as "Fix tests" repeat. A rewritten commit was authored before the wrap, and made after."""
    return commit.id.startswith(listed_id) or commit.written <= wrap.entry.seconds <= commit.time


def _claim_squashes(
    rewritten: list[Wrap], unclaimed: dict[str, PathCommit], find_carriers: Callable[[], dict[str, PathCommit]]
) -> None:
    """A squash has a branch's work and its wraps in one commit."""
    waiting = [wrap for wrap in rewritten if not wrap.commits and wrap.names_path]
    carriers = find_carriers() if waiting else {}
    for wrap in waiting:
        if commit := carriers.get(wrap.entry.id):
            wrap.commits.append(commit)
            unclaimed.pop(commit.id[:SHORT_ID], None)


def _claim_next_commits(wraps: list[Wrap], unclaimed: dict[str, PathCommit]) -> None:
    """Work that no commit is known to have ends in its author's next commit to the path. Several wraps' may."""
    # An entry of an earlier release names no author, and may be anyone's.
    by_author: dict[str, list[PathCommit]] = {}
    for commit in sorted(unclaimed.values(), key=lambda commit: commit.time)[::-1]:
        for name in {"", commit.name}:
            by_author.setdefault(name, []).append(commit)
    for wrap in wraps:
        if wrap.commits or not wrap.names_path:
            continue
        waiting = by_author.get(wrap.entry.author, [])
        while waiting and waiting[-1].time < wrap.entry.seconds:
            waiting.pop()
        if waiting:
            wrap.commits.append(waiting[-1])
            unclaimed.pop(waiting[-1].id[:SHORT_ID], None)


def _claim_by_ancestry(wraps: list[Wrap], unclaimed: dict[str, PathCommit], graph: Graph) -> None:
    known_writers = set().union(*(graph.writers.get(wrap.head or "", ()) for wrap in wraps))
    by_writer: dict[str | None, dict[str, PathCommit]] = {}
    for id, commit in unclaimed.items():
        writer = None
        if commit.author in known_writers:
            writer = commit.author
        by_writer.setdefault(writer, {})[id] = commit
    for writer, commits in by_writer.items():
        for wrap, id in _pair_with_first_wrap(_select_wraps_of(writer, wraps, graph), graph):
            if id in commits and _accounts_for(wrap, commits[id]):
                wrap.commits.append(unclaimed.pop(id))


def _select_wraps_of(writer: str | None, wraps: list[Wrap], graph: Graph) -> Iterator[Wrap]:
    """A wrap whose writer is unknown may be anyone's."""
    for wrap in wraps:
        writers = graph.writers.get(wrap.head or "")
        if not writers or writer in writers:
            yield wrap


def _pair_with_first_wrap(wraps: Iterable[Wrap], graph: Graph) -> Iterator[tuple[Wrap, str]]:
    seen = set()
    for wrap in wraps:
        waiting = [wrap.head or ""]
        while waiting:
            commit = waiting.pop()
            if commit not in seen:
                seen.add(commit)
                waiting += graph.parents.get(commit, ())
                yield wrap, commit


def _accounts_for(wrap: Wrap, commit: PathCommit) -> bool:
    if wrap_story.lists_commit(wrap.entry.text, commit.id[:SHORT_ID]):
        return True
    work = wrap.work
    if work.may_have_more_commits:
        return wrap.names_path or work.has_more_files
    return not work.subjects and commit.time >= wrap.entry.seconds - _REACH_OF_A_FIRST_WRAP


def _has_other_work(wrap: Wrap, commit_ids: set[str], graph: Graph) -> bool:
    """Whether it lists the path for work that was uncommitted, and not for a commit that it only pulled in."""
    if (wrap.was_clean and wrap.head in graph.parents) or not wrap.names_path:
        return False
    if wrap.had_it_uncommitted or wrap.head not in graph.parents:
        return True
    return wrap.work.has_more_uncommitted and commit_ids.isdisjoint(wrap.work.subjects)

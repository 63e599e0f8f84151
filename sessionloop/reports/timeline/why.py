"""The `why` command: the decisions that govern a path, its dead ends, and the wraps that worked on it."""

import posixpath
import re
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from sessionloop.base.core import background, text
from sessionloop.base.core.errors import BadInput, Failure
from sessionloop.records.journal.dead_ends import DeadEnd
from sessionloop.records.journal.file import JournalEntry, locate_journal
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import list_decisions, locate_in_repo, select_touched
from sessionloop.records.pending.entries import read_all_entries, read_dead_ends
from sessionloop.repo.git import additions, diffs, parents, path_history, quoting, refs
from sessionloop.repo.git.path_history import PathCommit, PathHistory, is_within
from sessionloop.repo.project.layout import PENDING_FOLDER, Layout
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.user import read_user
from sessionloop.reports.timeline.attribution import Graph, PathNames, attribute_commits
from sessionloop.reports.timeline.authors import fill_in_authors
from sessionloop.reports.timeline.chains import Chains
from sessionloop.reports.timeline.entry import TimelineEntry, describe_wrap

_MOST_NAMES_LOOKED_FOR = 20
# In a patch, an entry's id is in its mark in the journal, or ends the name of its pending file.
_ADDED_ENTRY = rb"(?:<!-- sessionloop: |\+\+ .*-)(\w+)"


class WrapOnPath(NamedTuple):
    """It has no `commits` if its work on the path was not committed yet."""

    entry: TimelineEntry
    commits: list[PathCommit]


class Explanation(NamedTuple):
    """`mentioning` are the other decisions in force whose text has the path. All lists are newest first.

    `other_commits` changed the path too, and no wrap tells of them. `authors` are by the id of a journal entry.
    """

    path: str
    former_names: list[str]
    later_name: str | None
    governing: list[Decision]
    mentioning: list[Decision]
    chains: Chains
    dead_ends: list[DeadEnd]
    wraps: list[WrapOnPath]
    other_commits: list[PathCommit]
    authors: dict[str, str]


def explain_path(project: Project, typed: str) -> Explanation:
    project.tolerate_faults()
    if not project.locate_typed(typed).exists():
        # As a compiler or `grep -n` prints it.
        typed = re.sub(r"(?::\d+){1,2}:?$", "", typed)
    shown = locate_in_repo(project, typed)
    path = shown.removeprefix("./").removesuffix("/")
    # Git walks the history while the records are read.
    wait_for_history = background.begin(partial(_follow, project, path))
    wait_for_graph = background.begin(partial(_read_graph, project, locate_journal(project), project.layout))
    chains = Chains(list_decisions(project, None, "").names)
    entries = read_all_entries(project)[::-1]
    # Those of one second keep their order, which has the oldest first too.
    entries.sort(key=lambda entry: entry.seconds)
    history = wait_for_history()
    governing = list(
        reversed(select_touched(chains.names.decisions, [shown, *history.files, *history.former_names]))
    )
    mentioning = _select_mentioning(chains, [path, *history.former_names], governing)
    names = (shown, *history.former_names)
    dead_ends = [each for each in read_dead_ends(project) if not path or any(map(each.concerns, names))]
    wraps = _list_wraps(project, entries, path, history, wait_for_graph())
    if not (project.exists(path) or history.commits or governing or mentioning or dead_ends or wraps):
        raise BadInput(
            f"there is no {quoting.quote(shown)}, and this branch has never had one", _suggest(project, path)
        )
    told = {commit.id for wrap in wraps for commit in wrap.commits}
    others = [commit for commit in history.commits if commit.id not in told]
    later_name = _find_later_name(project, path, history)
    former_names = list(history.former_names)
    with_dead_ends = {dead_end.entry for dead_end in dead_ends}
    quoted = [*(wrap.entry for wrap in wraps), *(describe_wrap(one) for one in entries if one.id in with_dead_ends)]
    authors = {entry.id: entry.author for entry in fill_in_authors(project, quoted) if entry.id}
    wraps = [wrap._replace(entry=wrap.entry._replace(author=authors[wrap.entry.id or ""])) for wrap in wraps]
    return Explanation(
        shown, former_names, later_name, governing, mentioning, chains, dead_ends, wraps, others, authors
    )


def _suggest(project: Project, path: str) -> str:
    tracked = path_history.list_files_named(project.repo, posixpath.basename(path))
    if not tracked:
        return "check the path, which starts from the folder that you are in"
    return f"did you mean {text.join_first([quoting.quote(other) for other in tracked])}, from the repo's root?"


def _find_later_name(project: Project, path: str, history: PathHistory) -> str | None:
    """Where a file went, if its last commit renamed it."""
    if not history.commits or project.exists(path):
        return None
    last = history.commits[0].id
    with suppress(Failure):
        return diffs.list_renames(project.repo, f"{last}^", last).get(path)
    return None


def _follow(project: Project, path: str) -> PathHistory:
    if refs.resolve_commit(project.repo, "HEAD") is None:
        return PathHistory([], set(), {})
    staged_from = []
    if path and not path_history.is_in_head(project.repo, path):
        with suppress(Failure):
            renames = path_history.list_staged_renames(project.repo)
            staged_from = [old for new, old in renames.items() if is_within(new, [path])]
    history = path_history.follow_path(
        project.repo, path, [old for old in staged_from if not is_within(old, [path])]
    )
    if project.repo.is_shallow:
        project.warn("this shallow clone lacks the older commits; `git fetch --unshallow` brings them")
    if not history.is_whole:
        project.warn("not every rename could be followed, as in a partial clone, so older work may be missing")
    return history


def _read_graph(project: Project, journal: str, layout: Layout) -> Graph:
    """A wrap's entry has no address. That of whoever committed our files on top of its commit is taken."""
    if refs.resolve_commit(project.repo, "HEAD") is None:
        return Graph({}, {})
    graph = Graph(
        parents.list_parents(project.repo), parents.list_next_authors(project.repo, [journal, PENDING_FOLDER])
    )
    # A wrap at HEAD is not committed yet, and a private one never is.
    mine = list(graph.parents)[:1]
    if layout is Layout.PRIVATE:
        mine = list(graph.parents)
    if me := read_user(project).address:
        for commit in mine:
            graph.writers.setdefault(commit, set()).add(me.lower())
    return graph


def _list_wraps(
    project: Project, entries: list[JournalEntry], path: str, history: PathHistory, graph: Graph
) -> list[WrapOnPath]:
    reused_names = {name for name in history.former_names if project.exists(name)}
    names = PathNames(path, history, reused_names)
    wraps = attribute_commits(entries, names, history, graph, partial(_find_carriers, project, history.commits))
    order = {commit.id: place for place, commit in enumerate(history.commits)}
    return [
        WrapOnPath(describe_wrap(wrap.entry), sorted(wrap.commits, key=lambda commit: order[commit.id]))
        for wrap in reversed(wraps)
    ]


def _find_carriers(project: Project, commits: list[PathCommit]) -> dict[str, PathCommit]:
    """By an entry's id, the first of these commits that added it. A partial clone may be unable to tell."""
    by_id = {commit.id: commit for commit in commits}
    places = [locate_journal(project), PENDING_FOLDER]
    with suppress(Failure):
        found = additions.find_first_commits(project.repo, list(by_id), places, _ADDED_ENTRY)
        return {entry: by_id[commit] for entry, commit in found.items()}
    return {}


def _select_mentioning(chains: Chains, names: list[str], governing: list[Decision]) -> list[Decision]:
    """Most ledgers name no blast radius. A folder counts only with its slash, since its name is often a word."""
    spellings: set[str] = set()
    for name in filter(None, names[:_MOST_NAMES_LOOKED_FOR]):
        base = posixpath.basename(name)
        if "." in base:
            spellings.update((name, base))
        elif "/" in name:
            spellings.add(name)
        else:
            spellings.update((f"{name}/", f"`{name}`"))
    if not spellings:
        return []
    # Under another folder, the same name is another file.
    pattern = re.compile(
        rf"(?<![\w/.-])(?:\.?/)?(?:{'|'.join(map(re.escape, spellings))})(?:(?<=/)|(?![\w-]|\.\w))"
    )
    shown = set(map(id, governing))
    return [
        decision
        for decision in reversed(chains.names.decisions)
        if decision.is_active and id(decision) not in shown and _mentions(decision, spellings, pattern)
    ]


def _mentions(decision: Decision, spellings: set[str], pattern: re.Pattern[str]) -> bool:
    content = decision.text.replace("\\", "")
    if not any(spelling in content for spelling in spellings):
        return False
    for radius in decision.affects:
        content = content.replace(radius, "")
    return pattern.search(content) is not None

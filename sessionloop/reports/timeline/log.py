"""The `log` command: wraps, decisions, session reports and deploys on one timeline. A search reads memory too."""

from datetime import datetime
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.formats import dates
from sessionloop.base.formats.search import has_all_terms, split_terms
from sessionloop.records.deploys.log import list_deploys
from sessionloop.records.memory.recall import recall_memory
from sessionloop.records.memory.store import MemoryKind
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.user import read_user
from sessionloop.reports.timeline.authors import fill_in_authors, select_by_author
from sessionloop.reports.timeline.entry import TimelineEntry, describe_deploy, describe_lesson, sort_newest_first
from sessionloop.reports.timeline.records import TimelineRecords, read_records
from sessionloop.reports.timeline.selection import list_entries

_LENGTH_OF_A_DAY = len("2026-01-02")


class LogRequest(NamedTuple):
    since: str | None = None
    search: str = ""
    branch: str | None = None
    author: str | None = None
    all_branches: bool = False

    @property
    def terms(self) -> tuple[str, ...]:
        return split_terms(self.search)


def read_log(project: Project, request: LogRequest, *, with_local: bool = False) -> list[TimelineEntry]:
    """Newest first. A page is for sharing, and the deploy log and memory may be this user's alone."""
    project.tolerate_faults()
    start = None
    if request.since is not None:
        start = dates.parse_past_option(request.since, "--since")
    if request.branch is None:
        sources = _read_sources(project, all_branches=request.all_branches)
        entries = [entry for records in sources for entry in list_entries(project, records, request.terms)]
        if with_local:
            entries += _list_local_entries(project, request.terms)
    else:
        from sessionloop.reports.timeline.branch_log import list_branch_entries

        entries = list_branch_entries(project, request.branch, request.terms)
    if start:
        entries = _select_since(project, entries, start)
    entries = fill_in_authors(project, entries)
    if request.author is not None:
        entries = select_by_author(project, entries, request.author)
    return sort_newest_first(entries)


def _read_sources(project: Project, *, all_branches: bool) -> list[TimelineRecords]:
    if not all_branches:
        return [read_records(project)]
    from sessionloop.reports.timeline.open_branches import read_all_records

    return read_all_records(project)


def _list_local_entries(project: Project, terms: tuple[str, ...]) -> list[TimelineEntry]:
    """An episode is left out, since it only repeats its wrap."""
    entries: list[TimelineEntry] = []
    with project.best_effort():
        entries += map(describe_deploy, list_deploys(project))
    if terms:
        with project.best_effort():
            memory = recall_memory(project)
            lessons = map(describe_lesson, memory[MemoryKind.INSIGHTS] + memory[MemoryKind.REFLECTIONS])
            entries += (lesson._replace(author=read_user(project).name) for lesson in lessons)
    return [entry for entry in reversed(entries) if has_all_terms(f"{entry.title}\n{entry.notes}", terms)]


def _select_since(project: Project, entries: list[TimelineEntry], start: datetime) -> list[TimelineEntry]:
    if undated := sum(entry.time is None for entry in entries):
        project.warn(f"--since leaves out {text.count(undated, 'entry', 'entries')} with no date that can be read")
    return [entry for entry in entries if entry.time and _is_since(entry.time, start)]


def _is_since(time: str, start: datetime) -> bool:
    """What has only a day may have happened at any hour of it."""
    if len(time) == _LENGTH_OF_A_DAY:
        return time >= start.date().isoformat()
    return clock.to_seconds(time) >= start.timestamp()

"""The authors of entries that name none, as those of an earlier release, and `log --author`."""

from sessionloop.base.core import clock, text
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records.handoff.pending_form import StopTitle
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.pending import folder
from sessionloop.records.pending.names import parse_name
from sessionloop.repo.git import additions, settings
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.user import read_user
from sessionloop.reports.timeline.entry import EntryKind, TimelineEntry
from sessionloop.stops.sessions.store import REPORTS_FOLDER

_MOST_CLOCK_SKEW = 86400


def fill_in_authors(project: Project, entries: list[TimelineEntry]) -> list[TimelineEntry]:
    """An entry of ours is by the author of the first commit that has it. A decision may be anyone's."""
    unsigned = [entry for entry in entries if not entry.author and _get_key(entry)]
    if not unsigned:
        return entries
    names: dict[str, str] = {}
    with project.best_effort():
        names = _find_names(project, unsigned)
    return [entry._replace(author=entry.author or names.get(_get_key(entry), "")) for entry in entries]


def select_by_author(project: Project, entries: list[TimelineEntry], typed: str) -> list[TimelineEntry]:
    """`typed` is part of a name. An entry has no address, so that stands for the names in its commits."""
    if unknown := sum(not entry.author for entry in entries):
        project.warn(f"--author leaves out {text.count(unknown, 'entry', 'entries')} with no known author")
    part = text.one_line(typed).casefold()
    names = set()
    if "@" in part:
        user = read_user(project)
        names = {*settings.list_names_at(project.repo, part), *[user.name] * (part in user.address)}
    return [
        entry for entry in entries if entry.author and (part in entry.author.casefold() or entry.author in names)
    ]


def _get_key(entry: TimelineEntry) -> str:
    """What a commit shows of it: a report's path, or a wrap's id."""
    if entry.kind is EntryKind.SESSION:
        return entry.path
    return (entry.kind is EntryKind.WRAP and entry.id) or ""


def _find_names(project: Project, unsigned: list[TimelineEntry]) -> dict[str, str]:
    # Every file in the private store is the user's.
    private = [name.id for name in folder.list_files(project) if project.private.find(name.path)]
    private += [
        entry.path for entry in unsigned if entry.kind is EntryKind.SESSION and project.private.find(entry.path)
    ]
    names = {key: read_user(project).name for key in private}
    if all(_get_key(entry) in names for entry in unsigned):
        return names
    since = max(min(clock.to_seconds(entry.time) for entry in unsigned) - _MOST_CLOCK_SKEW, 0)
    tips = [f"--max-age={int(since)}", "--branches", "--remotes", *filter(None, [project.resolve_head()])]
    written = additions.list_written(project.repo, tips, [], [PENDING_FOLDER, REPORTS_FOLDER])
    written.reverse()
    for file in sorted(written, key=lambda file: file.time):
        if file.is_new and file.name:
            names.setdefault(name.id if (name := parse_name(file.path)) else file.path, file.name)
    # Whoever collected a pending stop is not its author.
    wraps = [entry for entry in unsigned if entry.kind is EntryKind.WRAP]
    left = {entry.id for entry in wraps if f"# {StopTitle.OUTCOME}\n" not in entry.source} - names.keys()
    if left:
        marks = additions.find_first_writers(
            project.repo, tips, locate_journal(project), rb"<!-- sessionloop: (\w+) "
        )
        names |= {id: name for id, name in marks.items() if id in left}
    safe = {name: sanitize_text(name) for name in set(names.values())}
    return {key: safe[name] for key, name in names.items()}

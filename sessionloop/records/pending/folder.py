"""Listing, reading and adding pending files."""

import os
from collections.abc import Iterable
from datetime import UTC, timedelta

from sessionloop.base.core import assets, clock, files
from sessionloop.base.core.cache import recall
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.secrets.scan import redact
from sessionloop.records.journal.file import list_entry_ids
from sessionloop.records.pending.document import Condition, Document, parse_document, render_document
from sessionloop.records.pending.names import TIME_FORMAT, PendingKind, PendingName, make_slug, parse_name
from sessionloop.repo.git import quoting
from sessionloop.repo.project.layout import PENDING_FOLDER, Layout
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project

README = f"{PENDING_FOLDER}/README.md"
LARGEST_FILE = 10 * files.MEGABYTE
# How far ahead of ours another writer's clock is believed.
_MOST_CLOCK_SKEW = timedelta(days=1)


def list_files(project: Project) -> list[PendingName]:
    """Oldest first."""
    listing = tuple(project.list_names(PENDING_FOLDER))
    known: dict[object, list[PendingName]] = project.cache.setdefault(list_files, {})
    if listing not in known:
        known[listing] = sorted(filter(None, (parse_name(f"{PENDING_FOLDER}/{name}") for name in listing)))
    return known[listing]


def list_uncollected(project: Project, *kinds: PendingKind) -> list[PendingName]:
    """The files of these kinds that the journal lacks. One that it has came back through a stacked branch."""
    names = [name for name in list_files(project) if name.kind in kinds]
    if not names:
        return []
    collected = list_entry_ids(project)
    return [name for name in names if name.id not in collected]


def has_file(project: Project, id: str) -> bool:
    """In a dry run, a file that would have been written counts."""
    names = [*list_files(project), *project.cache.get(add_file, ())]
    return any(name.id == id for name in names)


def warn_of_strays(project: Project) -> None:
    """Name each file in the folder that we cannot place, such as one that was renamed."""
    known = {README, *(name.path for name in list_files(project))}
    for file_name in project.list_names(PENDING_FOLDER):
        path = f"{PENDING_FOLDER}/{file_name}"
        if path not in known and not file_name.startswith("."):
            project.warn(f"{quoting.quote(path)} is not named as a pending file is, so it is not read")


def read_bytes(project: Project, name: PendingName) -> bytes:
    """Empty if it cannot be read. A link could lead to any file, and so counts as unreadable."""
    known: dict[PendingName, bytes] = project.cache.setdefault(read_bytes, {})
    if name not in known:
        known[name] = b""
        with project.best_effort():
            if not os.path.islink(project.root / name.path):
                known[name] = project.read_bytes(name.path, LARGEST_FILE) or b""
    return known[name]


def read_ahead(project: Project, names: Iterable[PendingName]) -> None:
    """For a caller that will read them all. One pass over the folder is several times quicker."""
    known: dict[PendingName, bytes] = project.cache.setdefault(read_bytes, {})
    if wanted := {name.path.rpartition("/")[2]: name for name in names if name not in known}:
        known.update(
            (wanted[file], data) for file, data in project.read_plain_files(PENDING_FOLDER, wanted).items()
        )


def may_contain(project: Project, name: PendingName, words: bytes) -> bool:
    """A quick look, which spares most files their parsing. Only UTF-16 and UTF-32 spell ASCII otherwise."""
    data = read_bytes(project, name)
    return words in data or b"\0" in data


def read_file(project: Project, name: PendingName) -> Document:
    """The file without any secret. One that is not as we wrote it is named in a warning."""
    known: dict[PendingName, Document] = project.cache.setdefault(read_file, {})
    if name not in known:
        known[name] = decode_file(read_bytes(project, name))
    document = known[name]
    # Nothing collects a private file, so an edit of one is no news.
    is_own_edit = document.condition is Condition.EDITED and project.private.find(name.path)
    if document.condition is not Condition.INTACT and not is_own_edit:
        project.warn(f"{project.show_path(name.path)} {document.condition.value}")
    return document


def decode_file(data: bytes) -> Document:
    return recall(
        "pending",
        data,
        lambda: parse_document(redact(TextFile(data).text)),
        # An escape in the YAML could have hidden a secret from `redact`.
        lambda document: None if "\\" in document.folded else [*document[:-1], document.condition.name],
        lambda row: Document(*row[:-1])._replace(condition=Condition[row[-1]]),
    )


def add_file(project: Project, kind: PendingKind, id: str, document: Document) -> PendingName:
    """The caller holds the lock."""
    line = find_line(project)
    name = PendingName(*_choose_place_in_order(project, line.key), make_slug(line.branch), line.key, kind, id)
    if project.layout is not Layout.PRIVATE:
        add_readme(project)
    document = document._replace(time=document.time or clock.stamp(), birth=line.log.birth)
    project.write(name.path, render_document(document).encode("utf-8", "replace"))
    project.cache.setdefault(add_file, []).append(name)
    return name


def add_readme(project: Project) -> None:
    """Without a file that stays, git may take the emptied folder for renamed, and move new files after it."""
    if not project.exists(README):
        project.write(README, assets.read("templates/pending-README.md").encode())


def reseal(project: Project, name: PendingName) -> None:
    """Accept the edits of a file that no commit has yet."""
    file = project.read(name.path) or TextFile()
    document = parse_document(file.text)
    if document.condition is Condition.EDITED and not is_tracked(project, name.path):
        project.write(name.path, file.rewrite(render_document(document)))
        forget_contents(project)


def forget_contents(project: Project) -> None:
    for cached in (read_bytes, read_file):
        project.cache.pop(cached, None)


def is_tracked(project: Project, path: str) -> bool:
    return bool(project.list_tracked(path))


def is_replaceable(project: Project, name: PendingName) -> bool:
    """Whether a newer file may take this one's place. Changing what git knows of could make a merge conflict."""
    return not is_tracked(project, name.path) and read_file(project, name).condition is Condition.INTACT


def _choose_place_in_order(project: Project, line_key: str) -> tuple[str, int]:
    """A new file sorts after those that its writer could see, even if a clock is wrong."""
    moment = clock.now().astimezone(UTC)
    now = moment.strftime(TIME_FORMAT)
    believable = (moment + _MOST_CLOCK_SKEW).strftime(TIME_FORMAT)
    for name in reversed(list_files(project)):
        if name.time < now:
            break
        if name.time <= believable or name.line_key == line_key:
            return name.time, name.sequence + 1
    return now, 1

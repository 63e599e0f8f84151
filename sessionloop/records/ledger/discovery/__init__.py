"""Finding and opening the ledger that a repo already has.

The pre-push hook imports this module, so the layouts are imported only when entries must really be read.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from functools import cache, partial
from typing import TYPE_CHECKING

from sessionloop.base.core.cache import CacheSlot, pooling
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import record_names, scopes
from sessionloop.records.ledger.discovery import packages
from sessionloop.repo.project.faults import FaultKind, NotFetched
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.project import Project, once_per_project

if TYPE_CHECKING:
    from sessionloop.records.ledger.protocol import Ledger

DEFAULT = "DECISIONS.md"
# Files with these names often hold something else, such as database migrations.
_DOUBTFUL_PLACES = ("MIGRATION_LEDGER.md", "PROJECT_LOG.md")
# The folder that an ADR tool's settings name is tried between these two groups.
_FIRST_PLACES = (DEFAULT, *_DOUBTFUL_PLACES, "ADR.md", "docs/adr")
_LATER_PLACES = ("doc/adr", "docs/decisions", "adr", "docs/architecture/decisions", "docs/DECISIONS.md")
SURE_PLACES = tuple(place for place in _FIRST_PLACES + _LATER_PLACES if place not in _DOUBTFUL_PLACES)

_NEVER_A_LEDGER = (
    r"(?i)(readme|contributing|change(log|s)|agents?|claude|gemini|copilot|skill|next_session|updates)\b"
)
_ABOUT_DECISIONS = r"(?i)decisi|decid|décis|entscheid|решени|决策|决定|決定|\bADR?\b|\bDEC-|\bD-?\d"
_NAMES_A_SCRIPT = r"\.(sql|py|rb|js|ts)\b"
# A table row, a list item, or a heading or line with a number.
_LIKE_AN_ENTRY = r"\||[-*] |#+ .*\d|\d"
_OPENING_SIZE = 20_000
_MANY_FILES = 50

_RADIUS_COLUMN = r"(?i)\|[\s*_`]*+(?:blast\sradius|affects)[\s*_`]*+\|"
_CHECK_COLUMN = r"(?i)\|[\s*_`]*+check[\s*_`]*+\|.*\n[\s|:-]*-"
# The code span after a Check label or under such a heading. "Check `a.py`" is a sentence.
_CHECK_TEXT = r"(?i)check(?! `)(?:[^\w`]|_)++(`.*`)"


def locate_ledger(project: Project) -> str:
    """The ledger's path, which need not exist yet. docs/decisions.md outlines the order of the search."""
    project = project.base
    if not project.config.ledger:
        # The commands that go on after a fault only read the ledger, and so cannot start a second one.
        with project.catch_fault(FaultKind.LEDGER, only=NotFetched):
            return _search_for_ledger(project)
        return DEFAULT
    path = _trim_path(project.config.ledger)
    # This raises if the setting leads out of the repo.
    project.path(path)
    return path


def is_folder(project: Project, path: str) -> bool:
    """A path that does not exist yet is a folder if it has no file extension."""
    if project.exists(path):
        return project.is_folder(path)
    return not (project.root / path).suffix


def read_ledger(project: Project, path: str | None = None) -> "Ledger":
    """One file or folder, by default the main ledger. `cached.read_content` also reads the packages' folders."""
    path = path or locate_ledger(project)
    with project.catch_fault(FaultKind.LEDGER, only=NotFetched):
        if is_folder(project, path):
            contents = read_folder_files(project, path)
            return parse_folder(project, path, decode_files(project, path, contents))
        return _open_single_file(path, project.read(path))
    return _open_single_file(path, None)


def list_blobs_at(project: Project, commit: str, path: str, *, with_packages: bool = True) -> dict[str, str]:
    """The blob of each of a ledger's files, by path. At the repo's root, only records count."""
    blobs: dict[str, str] = {}
    for folder in list_folders(project, path) if with_packages else [path]:
        blobs |= project.history.list_blobs(commit, folder)
    return {name: id for name, id in blobs.items() if path != "." or record_names.parse_name(name)}


def list_folders(project: Project, ledger: str) -> list[str]:
    """The ledger's path, and those of the packages' folders."""
    return list(dict.fromkeys([ledger, *(package.records for package in packages.list_packages(project))]))


def choose_destination(project: Project) -> str:
    """Where a new decision goes: to the nearest ledger above the folder that the user stands in."""
    package = packages.choose_package(project)
    return package.records if package else locate_ledger(project)


def is_in_folder(project: Project, ledger: str, path: str) -> bool:
    """Whether a file belongs to a ledger that is a folder. At the repo's root, only numbered records do."""
    folder = record_names.get_folder(path)
    if not record_names.is_document(path):
        return False
    if folder == ledger:
        return folder != "." or bool(record_names.parse_name(path))
    return packages.may_be_records(project, folder) and folder in list_folders(project, ledger)


def find_folders_by_shape(project: Project) -> Iterator[str]:
    from sessionloop.records.ledger.discovery import shape

    return shape.find_record_folders(shape.list_numbered_documents(project), partial(_skim_opening, project))


def find_former_folder(project: Project, deleted: Mapping[str, Callable[[], str]]) -> str | None:
    """The folder that would be found by its shape, were these files back. Each comes with a way to read it."""
    if project.config.ledger or not deleted or _search_by_name(project):
        return None
    from sessionloop.records.ledger.discovery import shape

    def read(path: str) -> str:
        if path in deleted:
            return deleted[path]()[:_OPENING_SIZE]
        return _skim_opening(project, path)

    return next(shape.find_record_folders(sorted({*shape.list_numbered_documents(project), *deleted}), read), None)


def parse_ledger_file(path: str, file: TextFile, *, in_folder: bool) -> "Ledger":
    """One file as a ledger: a whole one, or one record of a folder."""
    if not in_folder:
        return _open_single_file(path, file)
    if not file.text:
        return _open_folder(path, {})
    return _open_folder(path, {path: file})


def read_raw_text(project: Project) -> str:
    """The ledger's files and the pending decisions, end to end. This is far cheaper than reading the entries."""
    texts = []
    for path in [*list_folders(project, locate_ledger(project)), *list_pending_files(project)]:
        contents = (
            read_folder_files(project, path)
            if is_folder(project, path)
            else {path: project.read_bytes(path) or b""}
        )
        texts += [file.text for file in decode_files(project, path, contents).values() if file.text]
    return "\n".join(texts)


def decode_files(project: Project, ledger: str, contents: Mapping[str, bytes]) -> dict[str, TextFile]:
    """The encodings of a large folder's files are kept together, which spares a look in the cache for each."""
    is_large = len(contents) > _MANY_FILES and project.base is project
    with pooling("ledger", project.root / ledger) if is_large else nullcontext():
        return {name: TextFile(data) for name, data in contents.items()}


def read_folder_files(project: Project, folder: str) -> dict[str, bytes]:
    """By path. A file that is no document, or is out of reach, is empty: its name may still hold a number."""
    names = project.list_names(folder)
    documents = set(filter(record_names.is_document, names))
    plain = project.read_plain_files(folder, documents)
    contents = {}
    for name in names:
        path = f"{folder}/{name}".removeprefix("./")
        contents[path] = plain.get(name, b"")
        if name in documents and name not in plain and project.contains_path(path):
            with project.catch_fault(FaultKind.LEDGER, only=NotFetched):
                contents[path] = project.read_bytes(path) or b""
    return contents


def parse_folder(project: Project, path: str, files: Mapping[str, TextFile]) -> "Ledger":
    for name, file in files.items():
        project.warn_of_mixed_encodings(name, file)
    from sessionloop.records.ledger.styles.folder import Folder

    by_date = project.exists(packages.LOG4BRAINS_SETTINGS)
    return Folder(path, files, by_date=by_date, read_outer=partial(read_outer_indexes, project, path))


def read_outer_indexes(project: Project, folder: str) -> dict[str, TextFile]:
    """The files that are named as a ledger, and only list this folder's records."""
    from sessionloop.records.ledger.discovery.by_words import list_named

    paths = [path for path in list_named(project, plainly=True) if find_indexed_folder(project, path) == folder]
    return {path: file for path in paths if (file := project.read(path))}


def guess_checks(content: str) -> list[str]:
    """The pieces of a ledger's text that could hold a check. It may give too many, but misses none."""
    if re.search(_CHECK_COLUMN, content):
        return re.findall("`.*`", content)
    return re.findall(_CHECK_TEXT, content)


def may_govern(project: Project, paths: list[str], content: str | None = None) -> bool:
    """Whether a blast radius could hold one of the paths. `content` is the raw text, if the caller has read it.

    It may say True wrongly, but never False.
    """
    if content is None:
        content = read_raw_text(project)
    if re.search(_RADIUS_COLUMN, content):
        return True
    fragments = scopes.list_fragments(content)
    return any(all(piece in path for piece in pieces) for pieces in fragments for path in paths)


def has_unscoped_check(project: Project, content: str) -> bool:
    """Whether a check is due for any file at all. The raw text cannot tell, so the answer for it is kept."""
    if not guess_checks(content):
        return False
    source = project.root if project.base is project else None
    slot = CacheSlot("unscoped check", content.encode(errors="replace"), source)
    answer = slot.load()
    if answer is None:
        from sessionloop.records.ledger.query import read_decisions

        answer = any(one.check and one.is_active and not one.affects for one in read_decisions(project).decisions)
        slot.save(answer)
    return bool(answer)


def list_pending_files(project: Project) -> list[str]:
    """The paths of the decisions that wait for their numbers."""
    paths = (f"{PENDING_FOLDER}/{name}" for name in project.list_names(PENDING_FOLDER))
    return [path for path in paths if is_pending_decision(path) and project.contains_path(path)]


def is_pending_decision(path: str) -> bool:
    return path.startswith(f"{PENDING_FOLDER}/") and "-decision-" in path


def _open_single_file(path: str, file: TextFile | None) -> "Ledger":
    from sessionloop.records.ledger.styles.single_file import SingleFile

    return SingleFile(path, file)


def _open_folder(path: str, contents: Mapping[str, TextFile]) -> "Ledger":
    from sessionloop.records.ledger.styles.folder import Folder

    return Folder(path, contents)


def _search_for_ledger(project: Project) -> str:
    return _search_by_name(project) or _search_by_shape(project) or _search_by_words(project) or DEFAULT


@once_per_project
def _search_by_shape(project: Project) -> str | None:
    """Of several packages, none has the ledger of the whole repo."""
    folders = [package.records for package in packages.list_packages(project)]
    return next((one for one in find_folders_by_shape(project) if one not in folders or len(folders) == 1), None)


@once_per_project
def _search_by_words(project: Project) -> str | None:
    from sessionloop.records.ledger.discovery.by_words import list_named

    for path in list_named(project, plainly=True):
        if path != project.config.journal and has_entries(project, holder := _find_holder(project, path)):
            return holder
    return None


def has_entries(project: Project, path: str) -> bool:
    with project.best_effort():
        return bool(read_ledger(project, path).decisions)
    return False


def find_indexed_folder(project: Project, path: str) -> str | None:
    """The folder whose records this file only lists."""
    data = _read_if_possible(project, path)
    if not re.search(
        rb"(?i)\]\([^)]{0,200}(?:adr|decision|/[\w-]{0,20}\d[^/)]{0,100}\.md)", data.replace(b"\0", b"")
    ):
        return None
    from sessionloop.records.ledger.discovery import by_words

    known: dict[bytes, str | None] = project.cache.setdefault(find_indexed_folder, {})
    if data not in known:
        known[data] = by_words.find_indexed_folder(
            project, path, TextFile(data), cache(lambda: list(find_folders_by_shape(project)))
        )
    return known[data]


def _search_by_name(project: Project) -> str | None:
    # A doubtful file that is still empty is the ledger, unless a later candidate already has decisions.
    empty_doubtful = None
    for path in _list_candidates(project):
        if not _is_doubtful(path):
            if not empty_doubtful or read_ledger(project, path).decisions:
                return _find_holder(project, path)
        elif _has_real_decisions(project, path):
            return path
        elif not empty_doubtful and not _has_other_content(project, path):
            empty_doubtful = path
    return empty_doubtful


def _find_holder(project: Project, path: str) -> str:
    """A folder gives way to the one document in it that holds its decisions, and an index to its folder."""
    if not project.is_folder(path):
        return find_indexed_folder(project, path) or path
    from sessionloop.records.ledger.discovery.held_in_folder import find_holder

    return find_holder(project, path) or path


def _list_candidates(project: Project) -> Iterator[str]:
    """Each is looked for only when the ones before it have been passed over."""
    yield from find_usual_places(project, _FIRST_PLACES)
    yield from _find_tool_folders(project)
    yield from find_usual_places(project, _LATER_PLACES)
    for path in project.list_markdown("."):
        if _is_self_declared_ledger(project, path):
            yield path


def find_usual_places(project: Project, places: tuple[str, ...]) -> Iterator[str]:
    for place in places:
        path = project.find(place)
        if not path or not project.contains_path(path):
            continue
        should_be_folder = not place.endswith(".md")
        if project.is_folder(path) == should_be_folder:
            yield path


def _find_tool_folders(project: Project) -> Iterator[str]:
    """The folders that the settings of adr-tools and log4brains name."""
    named = [_read_opening(project, ".adr-dir").partition("\n")[0]]
    if setting := re.search(
        r"adrFolder: *['\"]?([^'\"#\n]+)", _read_opening(project, packages.LOG4BRAINS_SETTINGS)
    ):
        named.append(setting[1])
    for name in named:
        path = _trim_path(name.strip())
        if path and path.isprintable() and project.contains_path(path):
            yield path


def _is_self_declared_ledger(project: Project, path: str) -> bool:
    """Whether a file of any name starts by saying something like "an append-only ledger"."""
    if path == project.config.journal or _is_doubtful(path):
        return False
    if re.match(_NEVER_A_LEDGER, path.replace("README_", "README ")):
        return False
    first_lines = "\n".join(_read_opening(project, path).split("\n")[:50])
    # "Appendix" and "appendices" do not count.
    says_append = re.search(r"(?i)\bappend(?!i[xc])", first_lines)
    return bool(says_append and re.search(r"(?i)ledger|\bADRs?\b|decision", first_lines))


def _is_doubtful(path: str) -> bool:
    return path.lower() in map(str.lower, _DOUBTFUL_PLACES)


def _has_real_decisions(project: Project, path: str) -> bool:
    """Whether a doubtful file has entries that are decisions, and not mostly the names of migration scripts."""
    titles = [decision.title for decision in read_ledger(project, path).decisions]
    script_count = sum(1 for title in titles if re.search(_NAMES_A_SCRIPT, title))
    if not titles or script_count * 2 > len(titles):
        return False
    return bool(re.search(_ABOUT_DECISIONS, _read_opening(project, path)))


def _has_other_content(project: Project, path: str) -> bool:
    """Whether a file without decisions holds more than a title and an introduction."""
    lines = [line for line in _read_opening(project, path).split("\n") if line.strip()]
    return len(lines) > 8 or any(re.match(_LIKE_AN_ENTRY, line) for line in lines[1:])


def _read_opening(project: Project, path: str) -> str:
    return TextFile(_read_if_possible(project, path)).text[:_OPENING_SIZE]


def _skim_opening(project: Project, path: str) -> str:
    """Without the cost of telling its encoding. ASCII letters come out right in any."""
    return _read_if_possible(project, path)[:_OPENING_SIZE].translate(None, b"\0\r").decode(errors="ignore")


def _read_if_possible(project: Project, path: str) -> bytes:
    """Empty if the file is missing or unreadable, since it may have nothing to do with us."""
    try:
        data = project.read_bytes(path)
    except NotFetched:
        # It may be the ledger, or name it.
        raise
    except Failure:
        return b""
    return data or b""


def _trim_path(path: str) -> str:
    return path.rstrip("/").removeprefix("./")

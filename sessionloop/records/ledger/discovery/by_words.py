"""Ledgers that go by some other name, and files that only list the records of a folder."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from urllib.parse import unquote

from sessionloop.base.core import text
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import record_names
from sessionloop.repo.project.project import Project

_FOLDERS = (".", "docs", "doc")
_NAMING_WORDS = {"decision", "decisions", "adr", "adrs"}
# With any other word, as in `decision-tree.md`, the name is not plainly a ledger's.
_PLAIN_WORDS = _NAMING_WORDS | set(
    "log logs record records register ledger journal history architecture architectural arch design technical tech "
    "engineering product project key".split()
)
_LINK = r"\]\(<?([^()<>#:]+\.(?:md|markdown|rst|adoc))[>#)]"


def list_named(project: Project, *, plainly: bool) -> list[str]:
    """The documents and folders at the root and in docs/ that have a word for decisions in their name."""
    paths = []
    for folder in _FOLDERS:
        folder = folder if folder == "." else project.find(folder) or folder
        for name in project.list_names(folder):
            stem = record_names.get_stem(name) if name.lower().endswith(".md") else name
            words = set(text.split_name(stem))
            if words & _NAMING_WORDS and (words <= _PLAIN_WORDS or (not plainly and "decisions" in words)):
                paths.append(posixpath.normpath(f"{folder}/{name}"))
    return [
        path
        for path in paths
        if project.contains_path(path) and (path.lower().endswith(".md") or project.is_folder(path))
    ]


def find_indexed_folder(
    project: Project, path: str, file: TextFile, list_shaped: Callable[[], list[str]]
) -> str | None:
    """The folder whose records a file only lists: most of its entries, if it has any, each link to one there."""
    targets = [target for target in _list_targets(path, file.text) if _is_record(project, target, list_shaped)]
    counts = Counter(map(record_names.get_folder, targets))
    folder = max(counts, key=lambda folder: counts[folder], default=None)
    if folder is None or folder == record_names.get_folder(path):
        return None
    from sessionloop.records.ledger.styles.single_file import SingleFile

    entries = SingleFile(path, file).decisions
    rows = sum(folder in map(record_names.get_folder, _list_targets(path, entry.text)) for entry in entries)
    return folder if 3 * min(rows, counts[folder]) >= 2 * len(entries) else None


def _list_targets(path: str, content: str) -> list[str]:
    links = (posixpath.join(posixpath.dirname(path), unquote(link)) for link in re.findall(_LINK, content))
    return sorted({posixpath.normpath(link).lstrip("/") for link in links})


def _is_record(project: Project, path: str, list_shaped: Callable[[], list[str]]) -> bool:
    """An entry may link to a plan or a task too, so the folder must have the name or the shape of a ledger."""
    if record_names.is_reserved(record_names.get_stem(path)) or not (
        project.contains_path(path) and project.exists(path)
    ):
        return False
    if re.search(r"(?i)(?:^|/)(?:decisions|adrs?)/[^/]*$", path):
        return not record_names.is_foreign_folder(path)
    return record_names.get_folder(path) in list_shaped()

"""What `decisions` and `decide` say of the records that they did not read."""

import re

from sessionloop.base.core import text
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import discovery, record_names
from sessionloop.records.ledger.discovery import by_words
from sessionloop.records.ledger.protocol import LedgerContent
from sessionloop.repo.project.project import Project

_LIKE_AN_INDEX = (
    r"(?i)(?:readme|index|summary|_sidebar|toc|mkdocs|adrs?|decisions?(?:.log)?)\.(?:md|rst|adoc|ya?ml)"
)
_RECENT = 30


def report_unexplained(project: Project, ledger: LedgerContent) -> tuple[str, ...]:
    """Warn of what the reader left out, and of other ledgers. Returns those warnings."""
    notes = ledger.unexplained
    if others := _list_other_ledgers(project, ledger):
        notes += (f"the records in {text.join_first(others)} were not read; the `ledger` setting picks the ledger",)
    if project.config.ledger and (folder := discovery.find_indexed_folder(project, ledger.path)):
        notes += (f"{ledger.path} only lists the records in {folder}; set `ledger` to that folder",)
    for note in notes:
        project.warn(note)
    return notes


def report_outer_indexes(project: Project, ledger: LedgerContent, added: str) -> None:
    """Warn of the files above a ledger's folder that link to most records, such as a site's menu."""
    if added == ledger.path or ledger.path == ".":
        return
    names = [record_names.get_stem(old.path) for old in ledger.decisions[-_RECENT:]]
    for folder in dict.fromkeys((record_names.get_folder(ledger.path), ".")):
        for name in filter(re.compile(_LIKE_AN_INDEX).fullmatch, project.list_names(folder)):
            path = f"{folder}/{name}".removeprefix("./")
            with project.best_effort():
                content = (project.read(path) or TextFile()).text
                count = sum(name in content for name in names)
                if count > 2 and count * 3 > len(names) * 2 and record_names.get_stem(added) not in content:
                    project.warn(f"{path} names most records; add the new one by hand")


def _list_other_ledgers(project: Project, ledger: LedgerContent) -> list[str]:
    """Whoever has set `ledger` to one with entries has chosen, and is told only of the folders inside it."""
    read = discovery.list_folders(project, discovery.locate_ledger(project))
    others = [folder for folder in discovery.find_folders_by_shape(project) if folder not in read]
    if project.config.ledger and ledger.decisions:
        return [folder for folder in others if ledger.path == "." or folder.startswith(f"{ledger.path}/")]
    others = [folder for folder in others if not _is_spelled_out(project, folder, ledger)]
    usual = [
        *discovery.find_usual_places(project, discovery.SURE_PLACES),
        *by_words.list_named(project, plainly=False),
    ]
    usual = [path for path in usual if discovery.find_indexed_folder(project, path) not in read]
    with_entries = [path for path in usual if path not in read and _may_have_entries(project, path)]
    with_entries = [path for path in with_entries if not _is_spelled_out(project, path, ledger)]
    return list(dict.fromkeys(with_entries + others))


def _is_spelled_out(project: Project, folder: str, ledger: LedgerContent) -> bool:
    """Whether the records beside a ledger only say more of entries that it has."""
    if folder != record_names.get_folder(ledger.path) or not record_names.is_document(ledger.path):
        return False
    numbers = {re.sub(r"^\D*0*", "", old.id or "") for old in ledger.decisions}
    records = filter(None, map(record_names.parse_name, project.list_names(folder)))
    return all(record.number.lstrip("0") in numbers - {""} for record in records)


def _may_have_entries(project: Project, path: str) -> bool:
    """A folder also counts for files that it could not read."""
    with project.best_effort():
        other = discovery.read_ledger(project, path)
        return bool(other.decisions or (project.is_folder(path) and other.unexplained))
    return False

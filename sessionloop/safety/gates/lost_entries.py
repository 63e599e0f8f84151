"""Comparing the ledger and the journal of two commits, for the rule in `rules/append_only.py`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cache, cached_property, partial
from typing import NamedTuple

from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.formats.wording import Passages
from sessionloop.records.entries.match import match
from sessionloop.records.entries.split import Entry, split_journal, to_entry
from sessionloop.records.handoff.own_files import is_handoff
from sessionloop.records.journal.file import is_journal
from sessionloop.records.ledger import discovery, record_names
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.discovery.packages import name_package
from sessionloop.repo.git import diffs
from sessionloop.repo.git.diffs import BlobChange
from sessionloop.repo.project.project import Project

_USUAL_JOURNALS = ("updates.md", ".sessionloop/updates.md")
# A stop writes these, and they may quote an entry without keeping it.
_FOLDERS_OF_NOTES = (".sessionloop/plans/", ".sessionloop/sessions/")


class LostEntry(NamedTuple):
    """An entry whose text the newer commit lacks. Unless it `is_edited`, it is gone altogether."""

    entry: Entry
    is_edited: bool


class _RecordKind(Enum):
    JOURNAL = auto()
    LEDGER = auto()
    FILE_IN_LEDGER_FOLDER = auto()


def find_lost_entries(project: Project, old: str, new: str, documents: Mapping[str, BlobChange]) -> list[LostEntry]:
    """`documents` are the text files that differ between the two commits."""
    kinds = _classify_records(project, documents)
    archives = list_archives(project, documents)
    journals = {path: kind for path, kind in kinds.items() if kind is _RecordKind.JOURNAL}
    ledgers = {path: kind for path, kind in kinds.items() if kind is not _RecordKind.JOURNAL}
    lost = []
    # The journal is no archive for decisions, or a wrap that names one would pass for it. But an archive of both
    # records can be taken for the ledger.
    for records, elsewhere in ((ledgers, [*archives]), (journals, [*archives, *ledgers])):
        if _may_lose_lines(project, old, new, [path for path in records if documents[path].old]):
            paths = [*records, *elsewhere]
            before = _Version(project, {path: documents[path].old for path in paths}, records)
            after = _Version(project, {path: documents[path].new for path in paths}, records)
            lost += _compare_versions(before, after)
    edited = [one for one in lost if one.is_edited and kinds[one.entry.path] is _RecordKind.FILE_IN_LEDGER_FOLDER]
    allowed = set(_select_superseded(project, new, edited, documents)) if edited else set()
    return [one for one in lost if one not in allowed]


def _select_superseded(
    project: Project, commit: str, edited: list[LostEntry], documents: Mapping[str, BlobChange]
) -> Iterator[LostEntry]:
    """A folder's record may come to say that another supersedes it, if the commit has that other.

    The other's front matter may come to repeat what its text has said all along.
    """
    from sessionloop.records.ledger.query import read_decisions
    from sessionloop.records.ledger.styles.status_edit import differ_only_in_status
    from sessionloop.repo.project.commit_view import CommitView

    read_index = cache(lambda: read_decisions(CommitView(project, commit)).names)
    for lost in edited:
        old, path = lost.entry.decision, lost.entry.path
        blob = documents[path].new
        file = TextFile(project.require_blob(blob) if blob else b"")
        for new in discovery.parse_ledger_file(path, file, in_folder=True).decisions:
            if not old or not differ_only_in_status(old, new):
                continue
            index = read_index()
            superseded = (other.path for one in index.decisions for other in index.list_superseded(one))
            is_due = new.status is DecisionStatus.SUPERSEDED and path in superseded
            keeps_claims = set(index.list_superseded(old)) == set(index.list_superseded(new))
            if keeps_claims and (is_due or new.status_text == old.status_text):
                yield lost


def find_ended_checks(project: Project, old: str, new: str, documents: Mapping[str, BlobChange]) -> list[Decision]:
    """The decisions whose check the newer commit lacks, though nothing supersedes them. An archive runs none."""
    kinds = _classify_records(project, documents)
    ledgers = {path: kind for path, kind in kinds.items() if kind is not _RecordKind.JOURNAL}
    paths = [*ledgers, *filter(discovery.is_pending_decision, documents)]
    before = _count_checks(project, [documents[path].old for path in paths])
    if not before or before <= _count_checks(project, [documents[path].new for path in paths]):
        return []
    from sessionloop.records.ledger.query import add_pending, read_decisions
    from sessionloop.records.ledger.references import mark_superseded
    from sessionloop.repo.project.commit_view import CommitView

    entries = _Version(project, {path: documents[path].old for path in ledgers}, ledgers).recorded
    former = add_pending(CommitView(project, old), [entry.decision for entry in entries if entry.decision])
    present = read_decisions(CommitView(project, new)).decisions
    return [
        one._replace(path=one.path.removeprefix(f"{old[:7]}:"))
        for one in mark_superseded([*former, *present])[: len(former)]
        if one.check and one.is_active and not any(_keeps_check(one, other) for other in present)
    ]


def _count_checks(project: Project, blobs: Iterable[str | None]) -> Counter[str]:
    return Counter(check for blob in blobs if blob for check in discovery.guess_checks(_read_text(project, blob)))


def _keeps_check(old: Decision, new: Decision) -> bool:
    """The entry may have been given another title, or another scope."""
    return new.check == old.check and (new.hash in old.hashes or new.affects == old.affects)


def list_archives(project: Project, documents: Mapping[str, BlobChange]) -> dict[str, str]:
    """The new blob of each document that entries may have moved to."""
    records = _classify_records(project, documents)
    return {
        path: change.new
        for path, change in documents.items()
        if change.new and path not in records and not is_handoff(path) and not path.startswith(_FOLDERS_OF_NOTES)
    }


class _Version:
    """Some records and the possible archives, as one commit has them. Each is read when it is first needed."""

    def __init__(
        self, project: Project, blob_by_path: Mapping[str, str | None], records: Mapping[str, _RecordKind]
    ) -> None:
        self._project = project
        self._blobs = {path: blob for path, blob in blob_by_path.items() if blob}
        self._records = records
        self._files: dict[str, TextFile] = {}

    @cached_property
    def recorded(self) -> list[Entry]:
        return self._parse((path, self._records[path]) for path in self._blobs if path in self._records)

    @cached_property
    def archived(self) -> list[Entry]:
        """An archive is read as the records are."""
        kinds = dict.fromkeys(self._records.values())
        return self._parse((path, kind) for path in self._blobs if path not in self._records for kind in kinds)

    @cached_property
    def passages(self) -> Passages:
        return Passages(self._read(path).text for path in self._blobs)

    def _parse(self, documents: Iterable[tuple[str, _RecordKind]]) -> list[Entry]:
        entries = []
        for path, kind in documents:
            entries += _parse_entries(self._project, path, self._read(path), kind)
        return entries

    def _read(self, path: str) -> TextFile:
        if path not in self._files:
            self._files[path] = TextFile(self._project.require_blob(self._blobs[path]))
        return self._files[path]


def _may_lose_lines(project: Project, old: str, new: str, paths: list[str]) -> bool:
    if not paths:
        return False
    # This quick look fails in a partial clone that has yet to fetch the files.
    with suppress(Failure):
        return diffs.has_removed_lines(project.repo, old, new, paths)
    return True


def _classify_records(project: Project, documents: Mapping[str, BlobChange]) -> dict[str, _RecordKind]:
    """The documents that are records. A usual place that is empty now counts too: the push may delete the file."""
    journals = {*_USUAL_JOURNALS, project.config.journal.lower()}
    ledgers = {place.lower() for place in discovery.SURE_PLACES if not project.find(place)}
    ledgers.update(map(str.lower, discovery.list_folders(project, discovery.locate_ledger(project))))
    deleted = {
        path: partial(_read_text, project, change.old)
        for path, change in documents.items()
        if change.old and not change.new and record_names.parse_name(path)
    }
    # A package that has lost its last record is no longer listed.
    ledgers.update(folder.lower() for folder in map(record_names.get_folder, deleted) if name_package(folder))
    if former := discovery.find_former_folder(project, deleted):
        ledgers.add(former.lower())
    kinds = {}
    for path in documents:
        lowered = path.lower()
        if lowered in journals:
            kinds[path] = _RecordKind.JOURNAL
        elif lowered in ledgers:
            kinds[path] = _RecordKind.LEDGER
        elif record_names.get_folder(lowered) in ledgers and record_names.is_document(path):
            kinds[path] = _RecordKind.FILE_IN_LEDGER_FOLDER
    return kinds


def _read_text(project: Project, blob: str) -> str:
    return TextFile(project.require_blob(blob)).text


def _parse_entries(project: Project, path: str, file: TextFile, kind: _RecordKind) -> list[Entry]:
    if kind is not _RecordKind.JOURNAL:
        ledger = discovery.parse_ledger_file(path, file, in_folder=kind is _RecordKind.FILE_IN_LEDGER_FOLDER)
        return [to_entry(decision) for decision in ledger.decisions]
    # A file called UPDATES.md may be something else of the user's.
    if path != project.config.journal and not is_journal(file.text):
        return []
    return split_journal(path, file).entries


def _compare_versions(before: _Version, after: _Version) -> list[LostEntry]:
    recorded = match(before.recorded, after.recorded)
    missing = [entry for entry in before.recorded if entry not in recorded.same]
    if not missing:
        return []
    archived = match(missing, after.archived).same
    gone = [entry for entry in recorded.gone if entry not in archived]
    # Any document may have a heading with an entry's title, so one that was edited on its way must have its id too.
    ids = {entry.id for entry in gone}
    newly_archived = match(after.archived, [*before.recorded, *before.archived]).gone if gone else []
    gone = match(gone, [entry for entry in newly_archived if entry.id in ids]).gone
    # A formatter or an archive can keep every word of an entry in a shape that is no longer read as one.
    misread = [*gone, *(old for old, new in recorded.edited.items() if old.name != new.name)]
    kept = {entry for entry in misread if 0 < before.passages.count(entry.text) <= after.passages.count(entry.text)}
    kept.update(archived)
    deleted = set(gone)
    return [LostEntry(entry, is_edited=entry not in deleted) for entry in missing if entry not in kept]

"""Telling the readers of a folder that a record is superseded. To us, the new entry's word is enough."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from sessionloop.base.formats.textfile import is_markdown
from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.protocol import Addition
from sessionloop.records.ledger.record_names import get_folder
from sessionloop.records.ledger.styles import status_edit
from sessionloop.records.ledger.styles.folder import Folder
from sessionloop.records.ledger.styles.record import Record
from sessionloop.repo.project.project import Project


def plan_statuses(
    project: Project, pairs: Sequence[tuple[Decision, Decision]], unwritten: Mapping[str, bytes] = {}
) -> Iterator[Addition]:
    """For each old entry and its successor, the writes that are still due, in order.

    One with no `data` is only a warning. `unwritten` has the files of a dry run.
    """
    folders = discovery.list_folders(project, discovery.locate_ledger(project))
    for path in dict.fromkeys(get_folder(old.path) for old, _ in pairs):
        if path not in folders:
            continue
        contents = discovery.read_folder_files(project, path)
        contents |= {name: data for name, data in unwritten.items() if get_folder(name) == path}
        files = discovery.decode_files(project, path, contents)
        folder = Folder(path, files, read_outer=partial(discovery.read_outer_indexes, project, path))
        records = {record.path: record for record in folder.records}
        olds = [(old, new) for old, new in pairs if old.path in records]
        # That file is adrinaline's, whose check wants each relation from both sides.
        is_keyed = f"{path}/.template.md" in files or status_edit.keeps_relations(folder.records)
        for old, new in olds:
            yield from _plan_records(
                records, old, new, is_record=get_folder(new.path) in folders, is_keyed=is_keyed
            )
        yield from folder.plan_superseded_rows([old.path for old, _ in olds])


def _plan_records(
    records: dict[str, Record], old: Decision, new: Decision, *, is_record: bool, is_keyed: bool
) -> Iterator[Addition]:
    """The old record comes last, since its status says that nothing is left to do. `records` is kept up to date."""
    record, successor = records[old.path], records.get(new.path)
    if record.decision.status is DecisionStatus.SUPERSEDED or not any(
        "status" in one.fields for one in records.values()
    ):
        return
    # In another folder, the bare id would mean another entry.
    name = new.name if successor or not new.id else f"{new.id}@{new.hash}"
    link = posixpath.relpath(f"/{new.path}", f"/{get_folder(old.path)}").replace(" ", "%20")
    changed = status_edit.set_superseded(
        record, f"[{new.name}]({link})" if is_record and is_markdown(old.path) else name
    )
    if not changed:
        yield Addition(
            old.path, b"", None, f"could not set the status in {old.path}; mark it as superseded by hand"
        )
        return
    folder = list(records.values())
    edits = [
        status_edit.add_relation(changed, "superseded", _name_in_key(successor, name), folder)
        if is_keyed
        else changed
    ]
    if successor and edits[0] is not changed:
        edits.insert(0, status_edit.add_relation(successor, "supersedes", _name_in_key(record, old.name), folder))
    for edit in edits:
        if edit is not records[edit.path]:
            records[edit.path] = edit
            yield Addition(edit.path, edit.file.data, None)


def _name_in_key(record: Record | None, name: str) -> str | int:
    """As its own `id` key spells it, or else as a number."""
    for own in record.keys["id"].texts if record and "id" in record.keys else ():
        if record and record.name.number in own and not re.fullmatch(r"[1-9]\d*", own):
            return own
    return int(name) if name.isdecimal() else name

"""Reading the ledger through the cache, which spares both the parsing and the import of the parsers."""

import heapq
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from sessionloop.base.core.cache import CacheSlot
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.discovery import packages
from sessionloop.records.ledger.protocol import Addition, Ledger, LedgerContent
from sessionloop.repo.project.project import Project

# A file of fewer bytes has too few entries to be abridged, and is parsed sooner than it is kept.
_LONG_FILE = 20_000


class _Reading(NamedTuple):
    path: str
    decisions: list[Decision]
    questions: tuple[str, ...]
    heading: str
    unexplained: tuple[str, ...]


def read_content(project: Project) -> LedgerContent:
    """The main ledger and the packages' folders as one, by date."""
    path = discovery.locate_ledger(project)
    main, *others = (_read_part(project, part) for part in discovery.list_folders(project, path))
    tops = {package.records: package.path for package in packages.list_packages(project)}
    if not tops:
        return main
    parts = [[_anchor(project, one, tops.get(part.path)) for one in part.decisions] for part in (main, *others)]
    decisions = list(heapq.merge(*parts, key=lambda decision: decision.date or ""))
    unexplained = tuple(note for part in (main, *others) for note in part.unexplained)
    return _Reading(path, decisions, main.questions, main.heading, unexplained)


def _anchor(project: Project, decision: Decision, package: str | None) -> Decision:
    """A pattern in a package's record starts at the package, if its first part is there."""
    if not package or not decision.affects:
        return decision
    patterns = []
    for pattern in decision.affects:
        mark, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
        first = rest.removeprefix("./").partition("/")[0]
        is_inside = first and not rest.startswith(f"{package}/") and project.base.exists(f"{package}/{first}")
        patterns.append(f"{mark}{package}/{rest.removeprefix('./')}" if is_inside else pattern)
    return decision._replace(affects=tuple(patterns))


def open_ledger(project: Project, path: str) -> Ledger:
    """As `discovery.read_ledger`, but of a long file only the ends are parsed, if the cache knows the rest."""
    from sessionloop.records.ledger.styles.abridged import Abridged, Middle

    contents = {} if discovery.is_folder(project, path) else _read_files(project, path)
    if len(contents.get(path, b"")) < _LONG_FILE:
        return discovery.read_ledger(project, path)
    slot = _find_slot(project, path, contents)
    if not (values := slot.load()):
        return _parse_and_keep(project, path, contents, slot)
    columns, _, _, unexplained, middle = values
    if not middle:
        return discovery.read_ledger(project, path)
    ledger = Abridged(path, TextFile(contents[path]), Middle(*middle), _build_decisions(columns))
    ledger.unexplained = tuple(unexplained)
    return ledger


def keep_addition(project: Project, ledger: Ledger, addition: Addition) -> None:
    """Spare the next command the parsing, now that a ledger from `open_ledger` has one more entry."""
    from sessionloop.records.ledger.styles.abridged import Abridged

    if not isinstance(ledger, Abridged) or project.writer.dry_run:
        return
    after = ledger.read_addition(addition.data)
    # The middle has been kept before, so it holds no secret.
    if after and _may_be_kept([after.file], "\n".join(after.page.lines)):
        _save(_find_slot(project, ledger.path, {ledger.path: addition.data}), after, after.middle)


def _read_part(project: Project, path: str) -> LedgerContent:
    contents = _read_files(project, path)
    if not any(contents.values()):
        return discovery.read_ledger(project, path)
    slot = _find_slot(project, path, contents)
    if values := slot.load():
        columns, questions, heading, unexplained, _ = values
        return _Reading(path, _build_decisions(columns), tuple(questions), heading, tuple(unexplained))
    return _parse_and_keep(project, path, contents, slot)


def _find_slot(project: Project, path: str, contents: dict[str, bytes]) -> CacheSlot:
    pieces = (b"%s\0%d\0%s" % (os.fsencode(name), len(data), data) for name, data in contents.items())
    return CacheSlot("ledger", b"".join(pieces), source=project.root / path)


def _parse_and_keep(project: Project, path: str, contents: dict[str, bytes], slot: CacheSlot) -> Ledger:
    files = discovery.decode_files(project, path, contents)
    may_be_kept = _may_be_kept(files.values(), "\n".join(file.text for file in files.values()))
    if path not in files:
        folder = discovery.parse_folder(project, path, files)
        if may_be_kept:
            _save(slot, folder)
        return folder
    from sessionloop.records.ledger.styles.abridged import abridge
    from sessionloop.records.ledger.styles.single_file import SingleFile

    project.warn_of_mixed_encodings(path, files[path])
    whole = SingleFile(path, files[path])
    if not may_be_kept:
        return whole
    ends = abridge(whole)
    _save(slot, whole, ends.middle if ends else ())
    return ends or whole


def _save(slot: CacheSlot, ledger: LedgerContent, middle: tuple[int, ...] = ()) -> None:
    """A list for each field is quicker to write and to read than one for each decision, and many never vary."""
    titles, *others = list(zip(*ledger.decisions, strict=True)) or [()]
    columns = [titles, *(values[:1] if values.count(values[0]) == len(values) else values for values in others)]
    slot.save([columns, ledger.questions, ledger.heading, ledger.unexplained, middle])


def _read_files(project: Project, path: str) -> dict[str, bytes]:
    """Empty where there is a fault, which `read_ledger` reports, and for a commit: the cache is the worktree's."""
    if project.base is not project:
        return {}
    with suppress(Failure):
        if discovery.is_folder(project, path):
            return discovery.read_folder_files(project, path)
        return {path: project.read_bytes(path) or b""}
    return {}


def _may_be_kept(files: Iterable[TextFile], content: str) -> bool:
    """No secret is written, and a file that needs a warning gets it each time."""
    from sessionloop.base.secrets.scan import redact

    return not any(file.mixes_encodings for file in files) and redact(content) == content


def _build_decisions(columns: list[Any]) -> list[Decision]:
    """JSON has no tuples and no enums."""
    if not (count := len(columns[0])):
        return []
    by_field = {
        field: values * (count // len(values)) for field, values in zip(Decision._fields, columns, strict=True)
    }
    by_field["status"] = map({status.value: status for status in DecisionStatus}.get, by_field["status"])
    for field in ("rejected", "supersedes", "affects", "inherited"):
        by_field[field] = map(tuple, by_field[field])
    return list(map(Decision._make, zip(*by_field.values(), strict=True)))

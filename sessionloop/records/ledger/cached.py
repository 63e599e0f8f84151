"""Reading the ledger through the cache, which spares both the parsing and the import of the parsers."""

import heapq
import os
from contextlib import suppress
from typing import Any, NamedTuple

from sessionloop.base.core.cache import CacheSlot
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.discovery import packages
from sessionloop.records.ledger.protocol import LedgerContent
from sessionloop.repo.project.project import Project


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


def _read_part(project: Project, path: str) -> LedgerContent:
    # The cache has one place for each ledger, which is the worktree's.
    contents = _read_files(project, path) if project.base is project else {}
    if not any(contents.values()):
        return discovery.read_ledger(project, path)

    pieces = (b"%s\0%d\0%s" % (os.fsencode(name), len(data), data) for name, data in contents.items())
    slot = CacheSlot("ledger", b"".join(pieces), discovery.PARSERS, source=project.root / path)
    if values := slot.load():
        rows, questions, heading, unexplained = values
        return _Reading(path, list(map(_build_decision, rows)), tuple(questions), heading, tuple(unexplained))
    files = list(map(TextFile, contents.values()))
    if path in contents:
        project.warn_of_mixed_encodings(path, files[0])
        ledger = discovery.parse_ledger_file(path, files[0], in_folder=False)
    else:
        ledger = discovery.parse_folder(project, path, contents)
    if _may_be_kept(files):
        slot.save([ledger.decisions, ledger.questions, ledger.heading, ledger.unexplained])
    return ledger


def _read_files(project: Project, path: str) -> dict[str, bytes]:
    """Empty where there is a fault, which `read_ledger` reports."""
    with suppress(Failure):
        if discovery.is_folder(project, path):
            return discovery.read_folder_files(project, path)
        return {path: project.read_bytes(path) or b""}
    return {}


def _may_be_kept(files: list[TextFile]) -> bool:
    """No secret is written, and a file that needs a warning gets it each time."""
    from sessionloop.base.secrets.scan import redact

    content = "\n".join(file.text for file in files)
    return not any(file.mixes_encodings for file in files) and redact(content) == content


def _build_decision(row: list[Any]) -> Decision:
    """JSON has no tuples and no enums."""
    title, id, date, status, context, decision, rejected, supersedes, affects, *rest, _inherited = row
    lists = (tuple(rejected), tuple(supersedes), tuple(affects))
    return Decision(title, id, date, DecisionStatus(status), context, decision, *lists, *rest)

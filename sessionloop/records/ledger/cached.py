"""Reading the ledger through the cache, which spares both the parsing and the import of the parsers."""

from contextlib import suppress
from typing import Any, NamedTuple

from sessionloop.base.core.cache import CacheSlot
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.protocol import LedgerContent
from sessionloop.repo.project.project import Project


class _Reading(NamedTuple):
    path: str
    decisions: list[Decision]
    questions: tuple[str, ...]
    heading: str
    unexplained: tuple[str, ...]


def read_content(project: Project) -> LedgerContent:
    path = discovery.locate_ledger(project)
    data = _read_single_file(project, path)
    # The cache has one place for each file, which is the worktree's.
    if not data or project.base is not project:
        return discovery.read_ledger(project, path)
    slot = CacheSlot("ledger", data, discovery.PARSERS, source=project.root / path)
    if values := slot.load():
        rows, questions, heading, unexplained = values
        return _Reading(path, list(map(_build_decision, rows)), tuple(questions), heading, tuple(unexplained))
    file = TextFile(data)
    project.warn_of_mixed_encodings(path, file)
    ledger = discovery.parse_ledger_file(path, file, in_folder=False)
    if _may_be_kept(file):
        slot.save([ledger.decisions, ledger.questions, ledger.heading, ledger.unexplained])
    return ledger


def _read_single_file(project: Project, path: str) -> bytes:
    """Empty for a folder, and where there is a fault, which `read_ledger` reports."""
    with suppress(Failure):
        if not discovery.is_folder(project, path):
            return project.read_bytes(path) or b""
    return b""


def _may_be_kept(file: TextFile) -> bool:
    """No secret is written, and a file that needs a warning gets it each time."""
    from sessionloop.base.secrets.scan import redact

    return not file.mixes_encodings and redact(file.text) == file.text


def _build_decision(row: list[Any]) -> Decision:
    """JSON has no tuples and no enums."""
    title, id, date, status, context, decision, rejected, supersedes, affects, *rest, _inherited = row
    lists = (tuple(rejected), tuple(supersedes), tuple(affects))
    return Decision(title, id, date, DecisionStatus(status), context, decision, *lists, *rest)

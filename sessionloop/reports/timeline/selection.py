"""Making entries of the records that match a search."""

from collections.abc import Iterable

from sessionloop.base.formats.search import has_all_terms
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.pending_decisions import parse_decision
from sessionloop.records.pending import folder
from sessionloop.records.pending.names import PendingKind, PendingName, parse_name
from sessionloop.repo.git import path_history
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.line import make_line_key
from sessionloop.repo.project.project import Project, once_per_project
from sessionloop.repo.project.trunk import list_branch_names
from sessionloop.reports.timeline.entry import TimelineEntry, describe_decision, describe_session, describe_wrap
from sessionloop.reports.timeline.records import TimelineRecords
from sessionloop.reports.timeline.wrap_story import find_branch


def list_entries(project: Project, records: TimelineRecords, terms: tuple[str, ...]) -> list[TimelineEntry]:
    """Those that hold every term, oldest first within each kind."""
    # A record is made into an entry only if it may match, since most do not.
    entries = [describe_wrap(wrap) for wrap in records.wraps if has_all_terms(wrap.text, terms)]
    entries += [describe_session(report) for report in records.reports if has_all_terms(report.text, terms)]
    entries += _list_decision_entries(project, records, terms)
    if not terms:
        return entries
    return [entry for entry in entries if has_all_terms(f"{entry.id or ''}\n{entry.title}\n{entry.notes}", terms)]


def _list_decision_entries(
    project: Project, records: TimelineRecords, terms: tuple[str, ...]
) -> list[TimelineEntry]:
    decisions = [
        decision for decision in records.decisions if has_all_terms(f"{decision.id or ''}\n{decision.text}", terms)
    ]
    if not decisions:
        return []
    branches = _find_branches(project, decisions, (find_branch(wrap.text) for wrap in records.wraps))
    entries = []
    for decision in decisions:
        branch = records.branch
        if branches:
            branch = next((branches[hash] for hash in decision.hashes if hash in branches), branch)
        entries.append(describe_decision(decision, records.chains.names.choose_name(decision), branch))
    return entries


def _find_branches(project: Project, decisions: list[Decision], known: Iterable[str | None]) -> dict[str, str]:
    """On which branch a decision was made. Only the name of its pending file tells, even once that is collected.

    The branch of each decision that has had a pending file, by its hash. `known` are some branches' names.
    """
    has_pending_folder = project.exists(PENDING_FOLDER)
    if not has_pending_folder and not any(decision.is_pending for decision in decisions):
        return {}
    names = {make_line_key(name): name for name in {*known, *list_branch_names(project)} if name}
    files = {}
    for decision in decisions:
        if decision.is_pending and (name := parse_name(f"{PENDING_FOLDER}/{decision.file_name}")):
            files[decision.hash] = name
    if has_pending_folder and len(files) < len(decisions):
        with project.best_effort():
            files = _list_past_files(project) | files
    return {hash: names.get(name.line_key, name.slug) for hash, name in files.items()}


@once_per_project
def _list_past_files(project: Project) -> dict[str, PendingName]:
    files: dict[str, PendingName] = {}
    if project.history.resolve("HEAD") is None:
        return files
    blobs = path_history.list_added_blobs(project.repo, f"{PENDING_FOLDER}/*-{PendingKind.DECISION}-*.md")
    for path, blob in blobs.items():
        name = parse_name(path)
        if name and (decision := parse_decision(name, folder.decode_file(project.history.read_blob(blob) or b""))):
            files[decision.hash] = name
    return files

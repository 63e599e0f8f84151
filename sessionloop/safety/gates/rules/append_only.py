"""The ledger and the journal are append-only: a push may not delete an entry, and should not edit one."""

from collections.abc import Iterator

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.records.ledger.record_names import is_document
from sessionloop.repo.git import refs
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import Push
from sessionloop.safety.gates.rule_files import Rule

RULES = [
    Rule("deleted-entry", Severity.BLOCK, "A push removes a ledger or journal entry, or an uncollected file."),
    Rule("edited-entry", Severity.WARN, "A push changes a ledger or journal entry, or a pending file."),
    Rule("ended-check", Severity.WARN, "A push ends a decision's check without superseding the decision."),
]
ORDER = 90


def check_push(project: Project, push: Push) -> Iterator[Finding]:
    for update in push.updates:
        # A tag marks a commit, and takes nothing away from a branch.
        if update.ref.startswith("refs/tags/"):
            continue
        old = update.old or refs.find_merge_base(project.repo, update.new, push.remote_tips)
        if old:
            yield from _check_update(project, old, update.new, set(push.remote_tips) - {old})


def _check_update(project: Project, old: str, new: str, other_tips: set[str]) -> Iterator[Finding]:
    from sessionloop.repo.git.diffs import compare_commits

    changes = compare_commits(project.repo, old, new)
    documents = {path: change for path, change in changes.items() if _is_document(path)}
    if not any(change.old for change in documents.values()):
        return
    from sessionloop.base.secrets.scan import redact
    from sessionloop.safety.gates.lost_entries import find_ended_checks, find_lost_entries, list_archives

    pending = {path: change for path, change in documents.items() if path.startswith(f"{PENDING_FOLDER}/")}
    others = {path: change for path, change in documents.items() if path not in pending}
    lost = find_lost_entries(project, old, new, others)
    if any(change.old for change in pending.values()):
        from sessionloop.safety.gates.lost_pending import find_lost_pending

        lost += find_lost_pending(project, new, pending, other_tips, list_archives(project, others))
    for entry, is_edited in lost:
        # Half a secret would no longer be known for one.
        name = text.shorten(redact(entry.name), 80)
        if is_edited:
            fix = "add a new one instead"
            yield Finding("edited-entry", f'has an edited entry, "{name}"', fix, entry.path, commit=new)
        else:
            show = show_command("git show", f"{old[:7]}:{entry.path}")
            fix = f"put it back from {show}; supersede, and never delete"
            yield Finding("deleted-entry", f'loses the entry "{name}"', fix, entry.path, commit=new)
    for decision in find_ended_checks(project, old, new, documents):
        message = f'ends the check of {decision.name}, "{text.shorten(redact(decision.title), 80)}"'
        fix = f"if it still holds, put it back from {show_command('git show', f'{old[:7]}:{decision.path}')}"
        yield Finding("ended-check", message, fix, decision.path, commit=new)


def _is_document(path: str) -> bool:
    return is_document(path) or path.lower().endswith(".txt")

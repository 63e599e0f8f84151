"""A push that changes files which a decision governs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sessionloop.repo.git import diffs, refs, status
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import Push, RefUpdate
from sessionloop.safety.gates.rule_files import Rule

if TYPE_CHECKING:
    from sessionloop.records.ledger.decision import Decision
    from sessionloop.records.ledger.query import DecisionListing

RULES = [
    Rule("decision", Severity.WARN, "A push touches files that an active decision governs."),
    Rule(
        "broken-decision",
        Severity.BLOCK,
        "A push or an agent's turn changes files in a decision's scope, and the decision's check fails.",
    ),
    Rule("unchecked-decision", Severity.WARN, "A decision's check is due at a push, and cannot tell."),
    Rule("orphaned-decision", Severity.WARN, "A push removes the last file that a decision governs."),
]
ORDER = 100


def check_push(project: Project, push: Push) -> Iterator[Finding]:
    findings: list[Finding] = []
    for update in _select_updates(push) if push.patches.paths else ():
        view = _open_pushed_ledger(project, push, update)
        if any(_may_apply(source, push.patches.paths) for source in {view, project}):
            findings += _check_update(project, view, push, update)
    yield from dict.fromkeys(findings)


def _may_apply(source: Project, paths: list[str]) -> bool:
    """This quick test spares most pushes from importing and running the ledger's parser."""
    from sessionloop.records.ledger import discovery

    content = discovery.read_raw_text(source)
    return discovery.may_govern(source, paths, content) or discovery.has_unscoped_check(source, content)


def _select_updates(push: Push) -> list[RefUpdate]:
    """One for each commit. A tag only marks one, which counts if it is the one that is checked out."""
    head = push.snapshot and push.snapshot.head
    updates = [update for update in push.updates if update.new == head or not update.ref.startswith("refs/tags/")]
    return list({update.new: update for update in reversed(updates)}.values())


def _open_pushed_ledger(project: Project, push: Push, update: RefUpdate) -> Project:
    """The checkout stands for the commit if it has the same decisions, since it is quicker to read."""
    from sessionloop.records.ledger import discovery

    if push.snapshot and push.snapshot.head == update.new:
        ledger = discovery.locate_ledger(project)
        if not any(
            path == ledger or discovery.is_in_folder(project, ledger, path) or discovery.is_pending_decision(path)
            for path in (change.path for change in push.snapshot.changes)
        ):
            return project
    from sessionloop.repo.project.commit_view import CommitView

    return CommitView(project, update.new, branch=update.ref.removeprefix("refs/heads/"))


def _check_update(project: Project, view: Project, push: Push, update: RefUpdate) -> Iterator[Finding]:
    """A decision that has a finding of its own needs no reminder."""
    from sessionloop.records.ledger.query import read_decisions, select_enforced, select_touched
    from sessionloop.records.ledger.upkeep import describe_entry

    paths = _list_paths(project, push, update)
    pushed = read_decisions(view)
    present = pushed if view is project else read_decisions(project)
    findings = list(_find_orphans(project, pushed, push, update))
    is_due = select_enforced([*pushed.decisions, *present.decisions], paths)
    if is_due and (snapshot := push.snapshot or (push.must_run_checks and status.take_snapshot(project.repo))):
        from sessionloop.safety.gates.checkout import Checkout

        checkout = Checkout(project, snapshot, present.decisions, must_tell=push.must_run_checks)
        findings += checkout.judge(update.new, pushed.decisions, paths).items()
    yield from (finding for _, finding in findings)
    told = {decision.hash for decision, _ in findings}
    for decision in select_touched(present.decisions, paths):
        if decision.hash not in told:
            yield Finding("decision", f"these changes touch {describe_entry(f'{decision.name},', decision)}")


def _find_orphans(
    project: Project, pushed: "DecisionListing", push: Push, update: RefUpdate
) -> Iterator[tuple["Decision", Finding]]:
    from sessionloop.records.ledger import upkeep

    old = update.old or refs.find_merge_base(project.repo, update.new, push.remote_tips)
    changes = diffs.list_changed(project.repo, old, update.new) if old else {}
    deleted = {path: upkeep.NOW for path, blob in changes.items() if blob is None}

    def list_files() -> list[str]:
        return list(diffs.list_changed(project.repo, diffs.empty_tree_id(update.new), update.new))

    for decision in upkeep.select_orphans(pushed.decisions, deleted, list_files):
        message, fix = upkeep.describe_orphan(pushed.names.choose_name(decision), decision)
        yield decision, Finding("orphaned-decision", message, fix)


def _list_paths(project: Project, push: Push, update: RefUpdate) -> list[str]:
    """What this ref's new commits change. The push's own list is of all its refs."""
    if len({other.new for other in push.updates}) == 1:
        return push.patches.paths
    from sessionloop.repo.git.outgoing import scan_patches

    return scan_patches(project.repo, [update.new], push.remote_tips, lambda patch: ()).paths

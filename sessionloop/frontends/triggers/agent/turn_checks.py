"""The checks of the decisions whose files a turn has changed. Most turns are through before the ledger is found."""

from typing import TYPE_CHECKING, Any

from sessionloop.frontends.triggers.agent.once import lock_conversations
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.repo.git import diffs
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project import activity
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding

if TYPE_CHECKING:
    from sessionloop.records.ledger.decision import Decision

# A host ends the stop hook after 20 seconds, and its answer would then be lost.
_SECONDS_FOR_CHECKS = 12
# The files past these count as changed in every turn.
_MOST_STAMPS = 2000


def check_turn(project: Project, call: HookCall, snapshot: Snapshot) -> list[Finding]:
    """The broken decisions that this conversation has not been told of. They are noted, so each is raised once.

    A turn's changes are those since the conversation's last stop, or its start, whether committed or not.
    """
    # The files are half way between two commits. They count once the operation has ended.
    if snapshot.operation:
        return []
    noted = activity.read_conversation(project, call.conversation)
    head = snapshot.head or ""
    stamps = _stamp_files(project, snapshot)
    earlier = noted["stamps"] if isinstance(noted.get("stamps"), dict) else {}
    paths = {*earlier, *(change.path for change in snapshot.changes)}
    edited = [path for path in paths if not stamps.get(path) or stamps[path] != earlier.get(path)]
    if not edited and noted.get("head") == head:
        return []
    due = _find_due(project, noted, head, edited)
    broken, mended = _judge(project, due) if due else ((), set())
    with lock_conversations(project):
        raised = set(activity.read_conversation(project, call.conversation).get("broken", []))
        # Nothing is forgotten while a stop hook keeps the agent going, so a flaky check cannot block for ever.
        remembered = raised if call.payload.get("stop_hook_active") else raised - mended
        fingerprints = sorted(remembered.union(finding.fingerprint for finding in broken))
        activity.note_conversation(project, call.conversation, head=head, stamps=stamps, broken=fingerprints)
    return [finding for finding in broken if finding.fingerprint not in raised]


def _stamp_files(project: Project, snapshot: Snapshot) -> dict[str, str]:
    if not snapshot.changes:
        return {}
    from sessionloop.repo.project.file_memo import stamp_change

    return {change.path: stamp_change(project, change) for change in snapshot.changes[:_MOST_STAMPS]}


def _find_due(project: Project, noted: dict[str, Any], head: str, edited: list[str]) -> list["Decision"]:
    """From the cheapest test to the dearest."""
    from sessionloop.repo.checks.approvals import has_approvals

    if not has_approvals(project):
        return []
    from sessionloop.records.ledger import discovery

    content = discovery.read_raw_text(project)
    if not discovery.guess_checks(content):
        return []
    changed = edited + _list_committed(project, noted.get("head"), head)
    if not (discovery.may_govern(project, changed, content) or discovery.has_unscoped_check(project, content)):
        return []
    from sessionloop.records.ledger.query import read_decisions
    from sessionloop.safety.gates.enforced import select_due

    return select_due(project, read_decisions(project).decisions, changed)


def _list_committed(project: Project, start: object, head: str) -> list[str]:
    """If no hook saw where the conversation began, the commits that are not pushed yet count."""
    if not head or start == head:
        return []
    old = project.history.resolve(str(start)) if start else None
    if old is None and start != "":
        from sessionloop.safety.gates.unpushed import list_commits

        unpushed = list_commits(project, head, is_stop=False)
        old = project.history.resolve(f"{unpushed[-1]}^") if unpushed else head
    return list(diffs.list_changed(project.repo, old or diffs.empty_tree_id(head), head))


def _judge(project: Project, due: list["Decision"]) -> tuple[tuple[Finding, ...], set[str]]:
    """Those that are broken, and the fingerprints of those that hold.

    A check that is not approved, or runs out of time, is neither. It is left to the wrap and the push.
    """
    from sessionloop.safety.drift.verdict import Verdict
    from sessionloop.safety.gates import enforced
    from sessionloop.safety.gates.finding import select_blocking
    from sessionloop.safety.gates.policy import apply_config

    rows = enforced.judge_decisions(project, due, _SECONDS_FOR_CHECKS).items()
    broken = [enforced.report_broken(one, row) for one, row in rows if row.verdict is Verdict.CONCERNING]
    mended = {enforced.identify(one) for one, row in rows if row.verdict is Verdict.MATCHED}
    return select_blocking(apply_config(project.config, broken)), mended

"""A turn ends, and its work is backed up. Only a new danger, a broken decision or an achieved goal is told."""

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.hosts.shared.host import HookAnswer
from sessionloop.frontends.triggers.agent.goal_nudge import suggest_wrap_after_goal
from sessionloop.frontends.triggers.agent.once import lock_conversations
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.frontends.triggers.agent.run import log_error
from sessionloop.frontends.triggers.agent.turn_checks import check_turn
from sessionloop.repo.project import activity
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding, select_blocking
from sessionloop.safety.gates.policy import apply_config, downgrade_forced
from sessionloop.safety.gates.protocol import GateScope
from sessionloop.safety.gates.stop import WorktreeScan
from sessionloop.stops.sandbox_fallback import HOOK_PATIENCE, move_kept_files

_ADVICE = "Mend it if it is yours to mend, or else tell the user. It will not be raised again."


def handle(project: Project, call: HookCall) -> HookAnswer:
    move_kept_files(project, HOOK_PATIENCE)
    # A hook that fails is silent, so a mistake in the config would let a secret pass.
    project.tolerate_faults()
    scan = WorktreeScan(project, is_stop=True)
    try:
        found = _find_dangers(project, scan)
    finally:
        if scan.snapshot.changes or scan.snapshot.submodules:
            from sessionloop.frontends.triggers.agent.auto_backup import back_up_work

            back_up_work(project, call, scan.snapshot)
    broken = _check_decisions(project, call, scan)
    dangers = _describe_dangers(project, _take_new_dangers(project, call, found))
    nudge = suggest_wrap_after_goal(project, call)
    if dangers or broken:
        return call.block_stop(text.join_paragraphs(dangers, broken, nudge))
    if nudge:
        return call.continue_turn(nudge)
    return {}


def _take_new_dangers(project: Project, call: HookCall, dangers: tuple[Finding, ...]) -> list[Finding]:
    """The dangers that this conversation has not been told of. They are noted, so that each is raised once."""
    fingerprints = set(map(_identify, dangers))
    with lock_conversations(project):
        already_raised = activity.read_conversation(project, call.conversation).get("findings", [])
        # A stop hook keeps the agent going, as on every turn of a Claude goal. Nothing is forgotten meanwhile, so
        # a danger that comes and goes cannot block for ever.
        if call.payload.get("stop_hook_active"):
            fingerprints.update(already_raised)
        if sorted(fingerprints) != already_raised:
            # If this write fails the hook stays silent, which is better than blocking on every turn.
            activity.note_conversation(project, call.conversation, findings=sorted(fingerprints))
    return [danger for danger in dangers if _identify(danger) not in already_raised]


def _identify(danger: Finding) -> str:
    """A secret that was raised while it was uncommitted is raised again once it is in a commit."""
    return f"{danger.fingerprint} committed" if danger.commit else danger.fingerprint


def _find_dangers(project: Project, scan: WorktreeScan) -> tuple[Finding, ...]:
    all_findings = scan.run_rules(GateScope.DANGERS_ONLY)
    # A file that cannot be read is ordinary in the middle of a session, though it would refuse a wrap.
    findings = [finding for finding in all_findings if finding.rule != "scan-failed"]
    # Most turns end here, and so never load the config.
    if not findings:
        return ()
    return select_blocking(downgrade_forced(project, apply_config(project.config, findings)))


def _describe_dangers(project: Project, dangers: list[Finding]) -> str:
    if not dangers:
        return ""
    from sessionloop.frontends.views.findings import render_findings

    faults = [f"Also: {fault.warning}" for fault in project.faults]
    return "\n".join(
        ["sessionloop: this makes it unsafe to stop here.", render_findings(dangers), _ADVICE, *faults]
    )


def _check_decisions(project: Project, call: HookCall, scan: WorktreeScan) -> str:
    """What to tell the agent. A ledger that cannot be read must not keep it from hearing of a secret."""
    try:
        broken = check_turn(project, call, scan.snapshot)
    except Failure as failure:
        log_error(f"no decision was checked: {failure.cause}")
        return ""
    if not broken:
        return ""
    from sessionloop.frontends.views.findings import render_findings

    # The reason and the check's output are somebody else's words.
    notes = call.quote_notes(render_findings(broken))
    return f"sessionloop: the changed files break a recorded decision.\n{notes}\n{_ADVICE}"

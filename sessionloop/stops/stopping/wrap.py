"""wrap: stop safely. This file is the order of the steps, and each step is a file in `steps/`."""

from sessionloop.records.handoff.model import StopKind
from sessionloop.records.inbox import Item
from sessionloop.records.notes.model import StopRequest
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import select_blocking
from sessionloop.safety.gates.stop import WorktreeScan
from sessionloop.stops.back_up import back_up_refused
from sessionloop.stops.stopping.during_operation import stop_during_operation
from sessionloop.stops.stopping.options import WrapOptions
from sessionloop.stops.stopping.result import Refused, Saved
from sessionloop.stops.stopping.steps.close_session import find_session_to_close
from sessionloop.stops.stopping.steps.collect_first import collect_first
from sessionloop.stops.stopping.steps.done_steps import name_done_steps
from sessionloop.stops.stopping.steps.follow_ups import finish_interrupted_wrap
from sessionloop.stops.stopping.steps.gather_notes import gather_notes
from sessionloop.stops.stopping.steps.keep_notes import keep_notes
from sessionloop.stops.stopping.steps.observe import count_only_here, observe
from sessionloop.stops.stopping.steps.plan_wrap import plan_wrap
from sessionloop.stops.stopping.steps.read_records import read_preview, read_records
from sessionloop.stops.stopping.steps.record_checks import name_checks_to_drop
from sessionloop.stops.stopping.steps.run_gate import run_gate
from sessionloop.stops.stopping.steps.warm_cache import warm_cache
from sessionloop.stops.stopping.steps.write import back_up_wrap, write_wrap


def wrap(project: Project, request: StopRequest, options: WrapOptions) -> Saved | Refused:
    """Write the handoff and one journal entry, unless the stop is unsafe. `session close` is this too.

    If it is refused, fails or is killed, the next wrap takes its notes up. A write that fails is no exception: the
    result is `Saved` with an emergency handoff, and names what failed.
    """
    # `git status` starts now, and runs while the notes are read.
    scan = WorktreeScan(project, is_stop=True)
    # Fill the notes in from the transcript, take secrets out, and approve the `--verify` commands.
    intake = gather_notes(project, request, options)
    # Numbers change as steps come and go, so from here on a finished step goes by its text.
    intake = intake._replace(request=name_done_steps(project, scan, intake.request))

    with keep_notes(project, intake.request) as kept:
        # If the last wrap was killed after writing its handoff, write what it still owes.
        already_archived = finish_interrupted_wrap(project)

        # Is it safe to stop? The gate looks for secrets, conflicts and half-applied work. If a tracked
        # session is open, it also asks whether the session's report would be of use.
        intake = intake._replace(request=name_checks_to_drop(project, intake.request))
        preview = read_preview(project, intake.request)
        closing = find_session_to_close(project, intake, preview, already_archived)
        findings = run_gate(project, scan, intake, closing)
        if (blocking := select_blocking(findings)) and not intake.overrides_gate:
            return Refused(findings, kept.unsaved, back_up_refused(project, scan.snapshot, blocking))

        # During a rebase or the like, git needs the worktree as it is. The first stop after it takes the notes up.
        if scan.snapshot.operation:
            stop = Item(intake.request, is_wrap=True, emergency=intake.emergency.reason if intake.emergency else "")
            return stop_during_operation(project, scan.snapshot, stop, kept, findings)

        # On a team's trunk, fold the pending files of merged branches into the root files.
        collected = collect_first(project, intake)

        # Run the checks, and stop the session's watchers. That can be slow, so the lock is not held yet.
        observed = observe(project, scan, intake, preview, closing, findings)

        with project.lock():
            # Another wrap may have written in the meantime, so what counts is read now, once.
            records = read_records(project, observed.snapshot, StopKind.WRAP)
            # Work out the new handoff, plans and journal entry. This touches no file.
            plan = plan_wrap(records, intake, observed)
            # Write the plans, the handoff, the journal, memory and the report, in that order.
            # The wrap counts as done once the handoff is written. A repeat writes nothing.
            saved = write_wrap(project, plan, kept)._replace(collected=collected)
            # Copy our files and the uncommitted work to where no git command reaches.
            saved = back_up_wrap(project, observed.snapshot, records, saved)
    warm_cache(project)
    return saved._replace(only_here=count_only_here(project, observed.snapshot))

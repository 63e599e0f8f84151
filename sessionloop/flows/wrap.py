"""wrap: gate, classify, then the handoff and plans, the journal, memory and the report."""

import json
from dataclasses import dataclass, replace
from typing import NamedTuple

from sessionloop import markdown, text
from sessionloop.checks import file_drift, history_drift, policy, probes
from sessionloop.checks.stop_gate import Look, Moment
from sessionloop.errors import Failure, WriteFailed
from sessionloop.flows import (
    classify,
    closing,
    compose,
    conversation,
    decisions,
    emergency,
    entry,
    extension,
    remember,
    stop,
    tracks,
)
from sessionloop.flows.conversation import Heard
from sessionloop.flows.notes import safe_text
from sessionloop.flows.stop import Stop
from sessionloop.flows.tracks import Origin
from sessionloop.git import status
from sessionloop.model.check import Verdict
from sessionloop.model.finding import Finding, blocking
from sessionloop.model.handoff import Baseline, Handoff, Override, Status
from sessionloop.model.notes import Notes, Request
from sessionloop.model.snapshot import Snapshot
from sessionloop.project import Project
from sessionloop.records import activity, drafts, journal, owned
from sessionloop.records import handoff as handoffs
from sessionloop.records.drafts import Draft, Owed
from sessionloop.records.plans import Plan


@dataclass(frozen=True)
class Options:
    """`closing` is for `session close`: a session must be open, and its quality check can refuse."""

    force: bool = False
    reason: str = ""
    emergency: str = ""
    transcript: str | None = None
    closing: bool = False
    session: str | None = None
    repos: tuple[str, ...] = ()


class _World(NamedTuple):
    snapshot: Snapshot
    findings: tuple[Finding, ...]
    answers: list[probes.Answer]
    heard: Heard
    session: str


class _Next(NamedTuple):
    """All that a wrap will write."""

    handoff: Handoff
    parking: list[Plan]
    plan: Plan | None
    switch: bool
    emergency: str
    facts: list[str]
    done: entry.Progress
    replaced: tuple[str, ...]


def wrap(project: Project, request: Request, options: Options) -> Stop:
    look = Look(project)
    request, heard = conversation.heard(project, request, options.transcript)
    request = replace(
        request, notes=replace(request.notes, goal=request.notes.goal or activity.planned_goal(project))
    )
    request = stop.accepted(project, request)
    options = replace(
        options, reason=safe_text(options.reason), emergency=safe_text(options.emergency) or heard.emergency
    )
    try:
        with project.lock():
            archived = _finish_interrupted(project)
        # A close that is tried again may find that finishing the last try has archived its session.
        is_needed = options.closing and not archived
        session, request, flaws = closing.prepared(
            project, request, options.session, required=is_needed, skip=bool(archived)
        )
        moment = Moment.GLANCE if options.emergency else Moment.STOP
        findings = (*flaws, *policy.applied(project.config, look.findings(moment)))
        if blocking(findings) and not (options.force or options.emergency):
            reason = f"{text.count(len(blocking(findings)), 'thing makes', 'things make')} this stop unsafe"
            return Stop(None, reason, Handoff(), findings, unsaved=stop.keep(project, request))
        answers = _run_checks(project, request, options)
        session = "" if options.emergency and not options.closing else session
        closing.wind_down(project, session, (options.transcript or "", heard.tokens), options.repos)
        # A check can leave files behind, and the next wrap would take them for a change.
        snapshot = status.snapshot(project.repo) if answers else look.snapshot
        with project.lock():
            world = _World(snapshot, findings, answers, heard, session)
            result = _record(project, stop.with_draft(project, request), options, world)
        return replace(result, session=result.session or archived)
    except Failure as failure:
        stop.keep_despite(project, request, failure)
        raise


def _run_checks(project: Project, request: Request, options: Options) -> list[probes.Answer]:
    before = compose.previous(project).handoff
    compose.require_droppable(project, before, request.drop_checks)
    if options.emergency or project.writer.dry_run:
        return []
    wanted = probes.collect(project, compose.checks(before, stop.with_draft(project, request)), [])
    wanted = [probe for probe in wanted if probe.has_baseline]
    if wanted:
        # Checks can be slow, and the user may not wait.
        stop.keep(project, request)
    return probes.ask(project, wanted)


def _baselines(project: Project, known: dict[str, Baseline], answers: list[probes.Answer]) -> tuple[Baseline, ...]:
    baselines = {name: one for name, one in known.items() if not one.config or name in project.config.checks}
    for answer in answers:
        name = answer.probe.name
        if problem := answer.problem:
            project.warn(f"the check {name} keeps its baseline: {problem.message} ({problem.fix})")
        if new := probes.moved(answer, baselines.get(name), tolerant=True):
            if new.exit and new != baselines.get(name):
                project.warn(
                    f"the check {name} fails at the repo's root, and that is its baseline: {probes.value(new)}"
                )
            baselines[name] = new
    return tuple(baselines.values())


def _compose(project: Project, found: handoffs.Found, request: Request, options: Options, world: _World) -> _Next:
    before, notes, is_record = found.handoff, request.notes, owned.record_test(project)
    old = before.state
    switch = tracks.switches(before, notes.task)
    plan = None if switch else tracks.taken_up(project, old)
    cause = options.emergency or ("plan-ambiguity" if plan and plan.blocks > 1 else "")
    finishing = request.complete and not cause and not classify.parking_word(notes.last_message)
    after = compose.prose(before, request, switch=switch, finishing=finishing)
    parking = tracks.to_park(project, before, request, world.heard.origin, switch=switch)
    verdict = classify.classify(after, request, before, is_fresh_word=request != Request(Notes()))
    state = compose.git_state(project, world.snapshot, is_record, "wrap")
    done = entry.progress(project, (old.wrapped_head or old.head) if old else None, world.snapshot, is_record)
    is_still = old and old.dirty == state.dirty and compose.at_same_commit(project, old, state.head, is_record)
    is_told = after.summary and (is_still or notes.summary or after.summary not in journal.text_of(project))
    if not is_told:
        after = replace(after, summary=markdown.escape(done.sentence()))
    overridden = {one.fingerprint: f"{one.rule}: {one}" for one in blocking(world.findings)}
    why = options.reason or cause or (old.forced.reason if old and old.forced and is_still else "no reason given")
    state = replace(
        state,
        status=Status.EMERGENCY if cause else verdict.status,
        reason=emergency.explained(cause, plan) if cause else verdict.reason,
        held=verdict.held,
        blocked=compose.is_blocked(before, after, request, is_over=switch or finishing),
        checks=_baselines(project, compose.checks(before, request), world.answers),
        goal=notes.goal or (old.goal if old else ""),
        forced=Override(why, overridden) if overridden else None,
        worktree=owned.worktree_mark(project) if overridden else state.worktree,
        wrap=text.digest(old and old.wrap, state.time, state.head, request, project.root),
        notes=text.digest(request.notes, size=8),
        prose=after.prose_mark,
    )
    state = replace(state, plan=plan.name if plan and replace(after, state=state).unfinished else "")
    after = replace(
        after,
        state=state,
        resources=compose.kept_resources(project),
        parked=tracks.parked(project, parking, plan.name if plan else ""),
    )
    facts = [f"Parked {one.task} as {one.name}" for one in parking]
    if old and not (is_still or cause):
        rows = [next(history_drift.commits_and_branch(project, old, world.snapshot, is_record))]
        rows += [file_drift.drift(project, old, world.snapshot, is_record)] if old.dirty else []
        gone = [one for one in rows if one.verdict is Verdict.CONCERNING]
        facts += [f"Drift that this wrap accepts: {one.message} (was {one.was}, now {one.now})" for one in gone]
    facts += entry.moves(probes.recorded(before), state.checks)
    replaced = compose.replaced(project, before, after, request, switch=switch)
    replaced = text.union(drafts.unjournaled(project), replaced, remember.left_over(notes, is_skipped=bool(cause)))
    return _Next(after, parking, plan, switch, cause, facts, done, replaced)


def _is_repeat(project: Project, found: handoffs.Found, request: Request, new: _Next) -> bool:
    old, state = found.handoff.state, new.handoff.state
    assert state is not None
    if old is None or old.kind != "wrap" or new.parking or drafts.unjournaled(project) or request.earlier:
        return False
    if request == Request(Notes()) and old.status is Status.INCOMPLETE and "side track" in old.reason:
        state = replace(state, status=old.status, reason=old.reason)
    is_same_word = request.notes == Notes() or state.notes == old.notes
    return is_same_word and compose.repeats(
        project, found, replace(new.handoff, state=state), owned.record_test(project)
    )


def _record(project: Project, request: Request, options: Options, world: _World) -> Stop:
    found = compose.previous(project)
    given, request = request, tracks.with_main_track(request, found.handoff.task)
    found = emergency.without_stand_ins(found, request)
    new = _compose(project, found, request, options, world)
    repeat = _is_repeat(project, found, request, new)
    if repeat and not options.closing and closing.outlived_a_wrap(project, world.session):
        world = world._replace(session="")
    handoff = found.handoff if repeat else new.handoff
    state = handoff.state
    assert state is not None
    owed = Owed(state.wrap, "", session=world.session)
    if not repeat:
        files = text.union(new.done.files, world.heard.files)
        episode = remember.episode(project, handoff, request.notes, files, world.heard.tools, world.heard.commands)
        said = entry.render(handoff, request.notes, new.done, new.facts, new.replaced)
        owed = Owed(state.wrap, said, "" if new.emergency else json.dumps(episode), world.session)
    draft = Draft(given, owed)
    is_kept = (not repeat or bool(world.session)) and drafts.save(project, draft)
    if not repeat:
        try:
            _write_handoff(project, found, new, world.heard.origin)
        except WriteFailed as failure:
            return emergency.after_failed_write(project, found, request, handoff, failure, is_kept=is_kept)
    failed = _pay(project, draft, handoff)
    return Stop(
        state.status,
        state.reason,
        handoff,
        world.findings,
        repeat=repeat,
        facts=() if repeat else tuple(new.facts),
        decisions=decisions.governing(project, new.done.files),
        action_items=request.notes.action_items,
        failed=failed,
        session="" if failed else world.session,
        extension="" if new.emergency else extension.steps(project),
    )


def _write_handoff(project: Project, found: handoffs.Found, new: _Next, origin: Origin) -> None:
    """Plans first: once the handoff has let go of a track, its plan must exist."""
    assert new.handoff.state is not None
    for plan in new.parking:
        tracks.write(project, plan)
    if new.switch:
        tracks.leave_main(project, found.handoff, new.handoff.state.time)
    tracks.follow_main(project, new.handoff, new.plan, origin, emergency.reason_code(new.emergency))
    owned.keep_marks(project)
    handoffs.write(project, found, new.handoff)


def _pay(project: Project, draft: Draft, handoff: Handoff) -> tuple[str, ...]:
    """Make the writes that follow the handoff, and return those that failed. None of their text is lost."""
    owed, failed = draft.owed, []
    assert owed is not None
    entries = [*drafts.queued_entries(project), *filter(None, [owed.entry])]
    try:
        while entries:
            journal.add(project, entries[0])
            entries.pop(0)
    except Failure as failure:
        failed.append(failure.cause)
    if owed.episode:
        remember.store(project, owed.id, json.loads(owed.episode), draft.request.notes)
    is_whole = True
    try:
        # A session is archived only by a wrap that wrote everything else, so that a retry is always safe.
        closing.finish(project, "" if failed else owed.session, draft.request.notes, handoff)
    except Failure as failure:
        failed.append(failure.cause)
        is_whole = False
    with project.best_effort():
        drafts.queue_entries(project, entries)
        activity.plan_goal(project, "")
        activity.note_wrap(project, is_repeat=not owed.entry)
        if owed.entry:
            drafts.mark_journaled(project)
        if is_whole and not (failed and owed.session):
            drafts.clear(project)
    return tuple(failed)


def _finish_interrupted(project: Project) -> str:
    """Finish a wrap that stopped after its handoff. Returns the session that this archived, if any."""
    draft = drafts.load(project)
    if draft is None or draft.owed is None:
        return ""
    handoff = handoffs.read(project).handoff
    return draft.owed.session if draft.is_in(handoff) and not _pay(project, draft, handoff) else ""

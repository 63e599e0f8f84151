"""The names and ids that commands take, each with a few words on what it is. The shell's completion offers them."""

import re
from collections import Counter

from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import list_baselines
from sessionloop.records.ledger.query import read_decisions
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.checks import collect_checks
from sessionloop.safety.drift.verdict import BRANCH, HISTORY, UNCOMMITTED

Names = dict[str, str]


def list_plans(project: Project) -> Names:
    """A plan goes by its slug, which is easier to type than its time, unless two share one."""
    from sessionloop.records.tracks.resume import TIME_PREFIX, list_tracks

    plans = list_tracks(project).plans
    slugs = [re.sub(TIME_PREFIX, "", plan.name) for plan in plans]
    uses = Counter(slugs)
    names = {}
    for plan, slug in zip(plans, slugs, strict=True):
        if uses[slug] == 1:
            names[slug] = plan.task
        else:
            names[plan.name] = plan.task
    return names


def list_plan_files(project: Project) -> Names:
    from sessionloop.records.tracks.resume import list_tracks

    return {plan.name: plan.task for plan in list_tracks(project).plans}


def list_decisions(project: Project) -> Names:
    listing = read_decisions(project)
    return {listing.names.choose_name(decision): decision.title for decision in listing.decisions}


def list_active_decisions(project: Project) -> Names:
    listing = read_decisions(project)
    active = [decision for decision in listing.decisions if decision.is_active]
    return {listing.names.choose_name(decision): decision.title for decision in active}


def list_closable_loops(project: Project) -> Names:
    from sessionloop.reports.overview.open_loops import list_recorded_loops

    return {loop.id: loop.text for loop in list_recorded_loops(project) if not loop.how_to_close}


def list_movable_baselines(project: Project) -> Names:
    handoff = read_handoff(project).handoff
    checks = collect_checks(project, list_baselines(handoff), [])
    names = {check.name: check.settings.run for check in checks if check.can_be_accepted}
    if handoff.state:
        for fact in (HISTORY, BRANCH, UNCOMMITTED):
            names.setdefault(fact, "as git has it now")
    return names


def list_targets(project: Project) -> Names:
    return {name: ", ".join(target.commands + target.refs) for name, target in project.config.targets.items()}


def list_handoff_checks(project: Project) -> Names:
    baselines = list_baselines(read_handoff(project).handoff)
    return {name: baseline.run for name, baseline in baselines.items() if not baseline.config}


def list_resources(project: Project) -> Names:
    from sessionloop.records.resources.store import read_resources

    return {resource.name: resource.teardown for resource in read_resources(project).values()}


def list_open_sessions(project: Project) -> Names:
    from sessionloop.stops.sessions.query import list_open_in_clone

    return {session.id: session.goal for session, _ in list_open_in_clone(project)}


def list_sessions(project: Project) -> Names:
    from sessionloop.stops.sessions.report_file import read_reports

    return {report.front.id: report.goal for report in read_reports(project)} | list_open_sessions(project)

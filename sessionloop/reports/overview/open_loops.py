"""The `open-loops` command: everything that is still open, the most pressing first."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.secrets.scan import redact
from sessionloop.records.abandoned import AbandonedStep, list_abandoned_steps
from sessionloop.records.deploys.log import list_open_overrides
from sessionloop.records.deploys.model import Deploy
from sessionloop.records.handoff.file import end_landed_work, read_handoff
from sessionloop.records.handoff.merged import judge_branch
from sessionloop.records.handoff.model import Handoff, HandoffFile
from sessionloop.records.handoff.own_files import list_uncommitted_work
from sessionloop.records.handoff.setup_files import find_setup, name_files
from sessionloop.records.handoff.steps import list_keys
from sessionloop.records.ledger import upkeep
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.query import DecisionListing, read_decisions
from sessionloop.records.resources.store import describe_unreleased, read_resources
from sessionloop.records.tracks.plan_file import PLANS_FOLDER
from sessionloop.records.tracks.plans import list_current_plans
from sessionloop.repo.arrival.judge import Outcome
from sessionloop.repo.git import diffs, discover, refs, status, todos
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.quoting import quote
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import FEW_BRANCHES, Project
from sessionloop.repo.project.user import read_user
from sessionloop.reports.overview.loop import KINDS, Loop, LoopKind, make_loop, sort_by_score
from sessionloop.reports.overview.marker_scan import find_markers
from sessionloop.reports.overview.recurring_lessons import list_proposals
from sessionloop.stops.waiting import preview_handoff, read_waiting

MOST_MARKERS = 50
# A decision that can be undone is less pressing to revisit than its kind's score says.
_REVERSIBLE_REVISIT_SCORE = 45
_COMMITS_SEARCHED_FOR_DELETIONS = 1000
_ISO_DATE = r"\d{4}-\d\d-\d\d"


class OpenLoops(NamedTuple):
    """`hidden` counts the code markers that were left out."""

    loops: list[Loop]
    hidden: int = 0


# What a marker's score gains if the user wrote it, and if it is as new as the last commit.
_OWN_BONUS = 5
_NEW_BONUS = 4


class _Authorship(NamedTuple):
    """What git knows about who wrote the markers. `recent` has the author and the age of recently added lines."""

    user: str
    recent: dict[str, tuple[str, int]]
    dirty_paths: set[str]


def list_open_loops(project: Project, *, everything: bool = False, github: bool = False) -> OpenLoops:
    """`everything` lifts the limit on code markers. `github` adds pull requests and issues."""
    # These two git processes run while we read the records.
    wait_for_search = todos.begin_search(project.repo)
    wait_for_snapshot = status.begin_snapshot(project.repo)
    listing = read_decisions(project)
    loops = [*list_recorded_loops(project), *_list_ledger_loops(listing)]
    snapshot = wait_for_snapshot()
    with project.best_effort():
        loops += _list_orphan_loops(project, listing, snapshot)
    loops += _list_git_loops(project, snapshot)
    if github:
        from sessionloop.reports.overview.github import list_github_loops

        loops += list_github_loops(project)
    markers = _list_marker_loops(project, wait_for_search(), snapshot)
    shown = markers
    if not everything:
        shown = markers[:MOST_MARKERS]
    loops = [_show_real_path(project, loop) for loop in loops]
    return OpenLoops(sort_by_score(loops + shown), hidden=len(markers) - len(shown))


def list_handoff_loops(handoff_file: HandoffFile) -> list[Loop]:
    handoff = handoff_file.handoff
    items_by_kind = {
        LoopKind.BLOCKER: handoff.blockers,
        LoopKind.NEXT: handoff.next,
        LoopKind.THREAD: handoff.threads,
        LoopKind.TASK: tuple(task.title for task in handoff.tasks if task.is_open),
    }
    loops = []
    for kind, items in items_by_kind.items():
        for item, key in zip(items, list_keys(items), strict=True):
            loops.append(make_loop(kind, item, handoff_file.path, key=key))
    return loops


def _show_real_path(project: Project, loop: Loop) -> Loop:
    if loop.path is None:
        return loop
    return loop._replace(path=project.show_path(loop.path))


def list_recorded_loops(project: Project) -> list[Loop]:
    handoff_file = read_current_handoff(project)
    return [
        *list_handoff_loops(handoff_file),
        *_list_track_loops(project, handoff_file.handoff),
        *list_abandoned_loops(project, handoff_file),
        *_list_resource_loops(project),
        *list_proposals(project),
        *list_override_loops(project),
    ]


def read_current_handoff(project: Project) -> HandoffFile:
    handoff_file = end_landed_work(project, read_handoff(project))
    saved = read_waiting(project, handoff_file.handoff).saved
    return handoff_file._replace(handoff=preview_handoff(handoff_file.handoff, saved))


def list_abandoned_loops(project: Project, handoff_file: HandoffFile) -> dict[Loop, AbandonedStep]:
    handoff = handoff_file.handoff
    parked = [step for plan in list_current_plans(project, handoff.state) for step in (*plan.next, *plan.blockers)]
    loops = {}
    with project.best_effort():
        for step in list_abandoned_steps(project, handoff_file, [*handoff.blockers, *handoff.steps, *parked]):
            branch = step.backup.branch
            place = f"deleted branch {redact(branch)}" if branch else f"removed worktree {step.backup.worktree}"
            description = f"{'Blocked: ' if step.is_blocker else ''}{step.text} ({place})"
            loops[make_loop(LoopKind.ABANDONED, description, key=f"{place} {step.key}")] = step
    return loops


def list_override_loops(project: Project) -> dict[Loop, Deploy]:
    loops = {}
    with project.best_effort():
        for deploy in list_open_overrides(project):
            what = f"{deploy.author} overrode the gate for {text.shorten(deploy.place, 60)} on {deploy.time[:10]}"
            loops[make_loop(LoopKind.OVERRIDE, f"{what}: {deploy.override}", key=deploy.id)] = deploy
    return loops


def _list_track_loops(project: Project, handoff: Handoff) -> Iterator[Loop]:
    """The main track's plan is left out, since the handoff lists its steps."""
    main_plan = ""
    if handoff.state:
        main_plan = handoff.state.plan
    for plan in list_current_plans(project, handoff.state):
        if plan.name != main_plan:
            path = f"{PLANS_FOLDER}/{plan.name}.md"
            yield make_loop(LoopKind.TRACK, f"{plan.task}: {plan.action}", path, key=plan.name)
            for blocker in text.without(plan.blockers, handoff.blockers):
                yield make_loop(LoopKind.BLOCKER, f"{blocker} (parked: {plan.task})", path, key=blocker)


def _list_resource_loops(project: Project) -> Iterator[Loop]:
    for path, resource in read_resources(project).items():
        if resource.is_unreleased:
            yield make_loop(LoopKind.RESOURCE, describe_unreleased(resource), path)


def _list_ledger_loops(listing: DecisionListing) -> Iterator[Loop]:
    for rivalry in upkeep.list_rivalries(listing.names):
        yield make_loop(LoopKind.RIVALS, rivalry.message, rivalry.rivals[-1].path, key=rivalry.old.hash)
    for decision in listing.decisions:
        if _is_due_for_revisit(decision):
            yield _make_revisit_loop(decision)
        elif decision.status is DecisionStatus.PROPOSED:
            description = f"{decision.name} {decision.title}"
            yield make_loop(LoopKind.PROPOSED, description, decision.path, key=decision.hash)
    for question in listing.questions:
        yield make_loop(LoopKind.QUESTION, question, listing.ledger)


def _list_orphan_loops(project: Project, listing: DecisionListing, snapshot: Snapshot) -> Iterator[Loop]:
    if not snapshot.head or not any(decision.affects and decision.is_active for decision in listing.decisions):
        return
    deleted = diffs.list_recent_deletions(project.repo, snapshot.head, _COMMITS_SEARCHED_FOR_DELETIONS) | {
        change.path: upkeep.NOW for change in snapshot.changes if change.is_deleted
    }

    def list_files() -> list[str]:
        """A file that git has stopped tracking may still be there."""
        known = {*status.list_tracked(project.repo, []), *(change.path for change in snapshot.changes), *deleted}
        return [path for path in known if path not in deleted or project.exists(path)]

    for decision in upkeep.select_orphans(listing.decisions, deleted, list_files):
        description = "; ".join(upkeep.describe_orphan(listing.names.choose_name(decision), decision))
        yield make_loop(LoopKind.ORPHANED, description, decision.path, key=decision.hash)


def _is_due_for_revisit(decision: Decision) -> bool:
    """`revisit` can also be a condition in words, which never comes due by itself."""
    if not decision.is_active or not re.fullmatch(_ISO_DATE, decision.revisit):
        return False
    return decision.revisit <= clock.today()


def _make_revisit_loop(decision: Decision) -> Loop:
    description = f"{decision.name} {decision.title} (due {decision.revisit})"
    loop = make_loop(LoopKind.REVISIT, description, decision.path, key=decision.hash)
    if decision.reversibility == "irreversible":
        return loop
    return loop._replace(score=_REVERSIBLE_REVISIT_SCORE)


def _list_git_loops(project: Project, snapshot: Snapshot) -> Iterator[Loop]:
    unpushed = refs.count_unpushed(project.repo)
    if len(unpushed) > FEW_BRANCHES:
        project.expect_long_reading()
    for branch, commits in unpushed.items():
        tip = project.history.resolve(f"refs/heads/{branch}")
        if tip and judge_branch(project, tip).outcome is Outcome.REWRITTEN:
            continue
        yield make_loop(LoopKind.BRANCH, f"{branch} has {text.count(commits, 'unpushed commit')}", key=branch)
    for name, commit, message in status.list_stashes(project.repo):
        yield make_loop(LoopKind.STASH, f"{name} {message}", key=commit)
    with project.best_effort():
        yield from _list_worktree_loops(project, project.repo, snapshot, "here")
    for worktree in discover.list_other_worktrees(project.repo):
        with project.best_effort():
            yield from _list_worktree_loops(
                project, worktree, status.take_snapshot(worktree), f"in {worktree.root}"
            )


def _list_worktree_loops(project: Project, worktree: Repo, snapshot: Snapshot, place: str) -> list[Loop]:
    """One loop for all of a worktree's uncommitted work, or none if it is clean."""
    paths = [change.path for change in list_uncommitted_work(project, snapshot, worktree.root)]
    if not paths:
        return []
    names = name_files(paths, find_setup(project, snapshot, worktree.root))
    return [make_loop(LoopKind.WORKTREE, f"uncommitted {place}: {names}", key=str(worktree.root))]


def _list_marker_loops(project: Project, lines: Iterable[todos.TodoLine], snapshot: Snapshot) -> list[Loop]:
    """TODO, FIXME, XXX and HACK comments as open loops. The user's own come first, and the newer before the older.

    A loop for each line that really holds a marker, the most pressing first.
    """
    markers = find_markers(project, lines)
    authorship = _read_authorship(project, snapshot, len(markers))
    loops = []
    for line, description, key in markers:
        loop = make_loop(LoopKind.MARKER, description, quote(line.path), key=key)
        loops.append(loop._replace(line=line.number, score=_score_line(line, authorship)))
    return sort_by_score(loops)


def _read_authorship(project: Project, snapshot: Snapshot, marker_count: int) -> _Authorship:
    recent = {}
    # Reading the log is slow, and a single marker needs no ranking.
    if marker_count > 1 and snapshot.head:
        recent = todos.find_recently_added(project.repo)
    return _Authorship(read_user(project).address, recent, {change.path for change in snapshot.changes})


def _score_line(line: todos.TodoLine, authorship: _Authorship) -> float:
    author, age = _find_author_and_age(line, authorship)
    score = KINDS[LoopKind.MARKER].score
    if author and author == authorship.user:
        score += _OWN_BONUS
    return round(score + _NEW_BONUS * (1 - age / todos.RECENT_COMMITS), 2)


def _find_author_and_age(line: todos.TodoLine, authorship: _Authorship) -> tuple[str, int]:
    """The age counts commits back from HEAD. The author is empty if the line is too old for us to know."""
    if line.text in authorship.recent:
        return authorship.recent[line.text]
    if line.path in authorship.dirty_paths:
        # It is probably not committed yet, which makes it the user's, and newer than HEAD.
        return authorship.user, -1
    return "", todos.RECENT_COMMITS

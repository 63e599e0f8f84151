"""What the deploy log says against a deploy: it would undo what is live, or another is under way."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure
from sessionloop.records.deploys import log, shared
from sessionloop.records.deploys.model import Deploy
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.repo.arrival.judge import Arrival, Outcome, judge, judge_on_trunk
from sessionloop.repo.arrival.work import Work
from sessionloop.repo.git import exchange, program, quoting
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_fork_point
from sessionloop.safety.deploy.request import DeployRequest
from sessionloop.safety.drift.presence import Presence
from sessionloop.safety.drift.search import Search
from sessionloop.safety.drift.verdict import Drift, Verdict, advise_accepting, show_accepting

LIVE = "live"
RUNNING = "running"
LOG = "log"
_UNPUSHED = "unpushed"
_LONGEST_DEPLOY = timedelta(hours=1)


class Live(NamedTuple):
    """`story` goes on from the commit's id, as in "which is on production"."""

    commit: str
    story: str


def is_shared(project: Project, target: str) -> bool:
    return bool(target) and project.config.share_deploys


def judge_log(project: Project, request: DeployRequest, commit: str | None) -> list[Drift]:
    """Only what is wrong gets a row. The log is as this clone has it now."""
    target = request.target
    try:
        rows = [_describe_running(deploy) for deploy in list_running(project, target)]
        if commit and not is_scratch(project, target):
            lacking = (judge_live(project, target, live, commit) for live in _list_live(project, request))
            rows += filter(None, lacking)
    except Failure as failure:
        rows = [describe_unusable_log(failure)]
    return [row._replace(target=target or None) for row in rows]


def describe_unusable_log(failure: Failure) -> Drift:
    return Drift(LOG, Verdict.INCONCLUSIVE, message=failure.cause, fix=failure.fix)


def list_running(project: Project, target: str) -> list[Deploy]:
    unended = log.list_unended(project, target) if target else []
    return list(filter(_may_be_under_way, unended))


def list_protected(project: Project, target: str, command: str) -> list[Deploy]:
    """The deploys that the next must not undo: what is live, and a push that may yet arrive."""
    live, last = log.find_live(project, target, command), log.find_last_attempt(project, target, command)
    is_awaited = last and _may_be_under_way(last) and not (live and live.commit == last.commit)
    return [deploy for deploy in (live, last if is_awaited else None) if deploy and deploy.commit]


def _may_be_under_way(deploy: Deploy) -> bool:
    return abs(clock.now().timestamp() - clock.to_seconds(deploy.time)) < _LONGEST_DEPLOY.total_seconds()


def judge_live(project: Project, target: str, live: Live, commit: str) -> Drift | None:
    """None if the commit has the work that is live, or someone has accepted that it does not."""
    waivers = [waiver.instead for waiver in log.list_waivers(project, target) if waiver.live == live.commit]
    arrival = _find_work(project, target, live.commit, commit)
    if arrival.has_arrived or any(_find_work(project, target, other, commit).has_arrived for other in waivers):
        return None
    row = partial(Drift, LIVE, was=live.commit[:7], now=commit[:7])
    if arrival.outcome is Outcome.UNKNOWN:
        fetch = "`git fetch --unshallow`" if project.repo.is_shallow else "`git fetch`"
        message = f"this clone lacks the history of {live.commit[:7]}, {live.story}"
        fix = f"run {fetch}; if it is gone for good, {show_accepting(LIVE, target)}"
        return row(Verdict.INCONCLUSIVE, message=message, fix=fix)
    paths = text.join_first([quoting.quote(path) for path in arrival.missing])
    message = f"this would undo {live.commit[:7]}, {live.story}; its changes to {paths} are missing"
    fix = (
        f"{show_command('git merge --no-edit', live.commit[:12])} brings them in; {advise_accepting(LIVE, target)}"
    )
    return row(Verdict.CONCERNING, message=message, fix=fix)


def describe_live(deploy: Deploy) -> Live:
    age = clock.describe_age(clock.parse(deploy.time) or clock.now())
    verb = "deployed" if deploy.is_confirmed else "may have deployed"
    return Live(deploy.commit, f"which {deploy.author} {verb} {age}")


def judge_remote_has(project: Project, request: DeployRequest, commit: str | None) -> Iterator[Drift]:
    """The log carries no code, so whoever deploys next must be able to fetch this commit."""
    if commit is None or not is_shared(project, request.target) or is_scratch(project, request.target):
        return
    remote = shared.find_remote(project)
    if request.push and request.push.remote == remote:
        return
    tips = set(exchange.list_tips(project.repo, remote, "refs/heads/*", "refs/tags/*").values())
    if commit in tips or _is_in_any(project, commit, tips):
        return
    # A branch may have gone on from it since the last fetch.
    unseen = [tip for tip in tips if not project.history.resolve(tip)]
    if unseen or (tips and project.repo.is_shallow):
        exchange.fetch(project.repo, remote, unseen or [min(tips)], whole=True)
    if not _is_in_any(project, commit, tips):
        message = f"{remote} lacks {commit[:7]}, so nobody else could tell what is live"
        fix = f"push it first, as with {show_command('git push', remote, 'HEAD')}"
        yield Drift(_UNPUSHED, Verdict.CONCERNING, message=message, fix=fix, target=request.target)


def _is_in_any(project: Project, commit: str, tips: set[str]) -> bool:
    others = "".join(f"^{tip}\n" for tip in tips).encode()
    return not program.run(project.repo, "rev-list", "-n1", "--ignore-missing", commit, "--stdin", stdin=others)


def is_scratch(project: Project, target: str) -> bool:
    return target in project.config.targets and project.config.targets[target].scratch


def _list_live(project: Project, request: DeployRequest) -> Iterator[Live]:
    """A branch on the remote knows what was last pushed to it, but not what a command has deployed since."""
    push = request.push
    deploys = list_protected(project, request.target, request.command)
    if push and push.old and push.ref.startswith("refs/heads/"):
        yield Live(push.old, f"which is on {push.ref.removeprefix('refs/heads/')}")
        deploys = [deploy for deploy in deploys if not deploy.ref and deploy.commit != push.old]
    yield from map(describe_live, deploys)


def _find_work(project: Project, target: str, live: str, commit: str) -> Arrival:
    """With no named target, branches may take turns, so only what the trunk has must stay."""
    is_known = project.history.resolve(live) is not None
    if is_known and contains(project.history, commit, live):
        return Arrival(Outcome.CONTAINED)
    if is_shared(project, target) and (not is_known or project.repo.is_shallow):
        with suppress(Failure):
            exchange.fetch(project.repo, shared.find_remote(project), [live], whole=True)
    if project.history.resolve(live) is None:
        return Arrival(Outcome.UNKNOWN)
    work = Work(live, partial(is_own_file, project))
    arrival = judge(project, work, commit)
    if arrival.reworked:
        # An amend keeps a commit's name, and may still have taken something out of it.
        search = Search(project, Snapshot(None, commit, None, (), None), live)
        if gone := [path for path in arrival.reworked if _is_gone(project, search, live, path)]:
            arrival = Arrival(Outcome.MISSING, tuple(gone))
    if target or arrival.outcome is not Outcome.MISSING or judge_on_trunk(project, work, quick=False).has_arrived:
        return arrival
    fork = find_fork_point(project, live)
    return judge(project, work._replace(tip=fork), commit) if fork else Arrival(Outcome.CONTAINED)


def _is_gone(project: Project, search: Search, live: str, path: str) -> bool:
    fork = project.history.find_merge_base(live, search.head or live)
    edit = search.make_edit(path, search.open_at(fork, path), search.open_at(live, path), fork)
    current = search.open_at(search.head, search.find_later_name(path))
    return edit.look_in(current) is Presence.GONE and not search.is_elsewhere(edit)


def _describe_running(deploy: Deploy) -> Drift:
    age = clock.describe_age(clock.parse(deploy.time) or clock.now())
    message = f"{deploy.author} began to deploy {deploy.commit[:7]} {age}, and that has not ended"
    fix = f"wait for it; if it was killed, {show_accepting(RUNNING, deploy.target)}"
    return Drift(RUNNING, Verdict.CONCERNING, message=message, fix=fix)

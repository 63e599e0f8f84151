"""The push gate: are the outgoing commits safe, and the worktree that is left behind?"""

from collections.abc import Iterator, Sequence

from sessionloop.repo.git import outgoing, refs
from sessionloop.repo.git.shallow import TrueHistory, open_true_history
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.content.patches import find_suspect_offsets
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.policy import apply_config, downgrade_forced
from sessionloop.safety.gates.protocol import GateScope, Push, PushRule, RefUpdate
from sessionloop.safety.gates.rule_files import check_rule_names, load_rule_files
from sessionloop.safety.gates.stop import WorktreeScan


def check_push(project: Project, remote: str, requested: Sequence[RefUpdate]) -> tuple[Finding, ...]:
    """The gate for git's pre-push hook. `remote` is a name or a URL."""
    if not requested:
        return ()
    scan = None
    if not project.repo.is_bare:
        scan = WorktreeScan(project)
    wait_for_remote_tips = refs.begin_listing_remote_tips(project.repo, remote)
    # The config is read while those run.
    config = project.config
    updates = _resolve_updates(requested, refs.resolve_commits(project.repo, _list_ids(requested)))
    remote_tips = [update.old for update in updates if update.old]
    remote_tips += wait_for_remote_tips().values()

    in_commits: tuple[Finding, ...] = ()
    if updates:
        with open_true_history(project.repo) as history:
            remote_tips += list_fetched_cuts(project, history, updates, remote_tips)
            push = scan_commits(history, updates, remote_tips)._replace(requested=requested)
        if scan:
            push = push._replace(snapshot=scan.snapshot)
        in_commits = judge_commits(project, push)
    if scan is None:
        return in_commits
    in_worktree = apply_config(config, scan.run_rules(GateScope.PUSH), on_push=True)
    return (*in_commits, *downgrade_forced(project, in_worktree))


def scan_commits(history: TrueHistory, updates: list[RefUpdate], remote_tips: list[str]) -> Push:
    """The push of these updates, with no worktree to judge."""
    tips = [update.new for update in updates]
    patches = outgoing.scan_patches(history.repo, tips, remote_tips, find_suspect_offsets)
    return Push(updates, remote_tips, patches, snapshot=None)


def judge_commits(project: Project, push: Push) -> tuple[Finding, ...]:
    check_rule_names(project)
    return apply_config(project.config, _run_push_rules(project, push), on_push=True)


def _list_ids(updates: Sequence[RefUpdate]) -> list[str]:
    return [update.new for update in updates] + [update.old for update in updates if update.old]


def _resolve_updates(updates: Sequence[RefUpdate], commits: dict[str, str]) -> list[RefUpdate]:
    """Put commits in place of tags. A tag of a blob or tree is left out, as is an old commit that we lack."""
    return [
        RefUpdate(update.ref, commits[update.new], commits.get(update.old or ""))
        for update in updates
        if update.new in commits
    ]


def list_fetched_cuts(
    project: Project, history: TrueHistory, updates: list[RefUpdate], remote_tips: list[str]
) -> list[str]:
    """The outgoing commits at which a shallow clone ends, if no other remote is known to be their source.

    Each was fetched, and would seem to add every file. A remote that lacks its history refuses the push itself.
    """
    cuts = history.list_cuts([update.new for update in updates], remote_tips)
    if not cuts:
        return []
    fetched = history.list_cuts(cuts, list(refs.list_tips(project.repo, ["refs/remotes/"]).values()))
    for commit in fetched:
        project.warn(f"this shallow clone starts at {commit[:7]}, so only the commits after that were checked")
    return fetched


def _run_push_rules(project: Project, push: Push) -> Iterator[Finding]:
    for rule_file in load_rule_files():
        if isinstance(rule_file, PushRule):
            yield from rule_file.check_push(project, push)

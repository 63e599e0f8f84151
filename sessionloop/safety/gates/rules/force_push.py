"""A force-push that takes someone else's work off a branch."""

from collections.abc import Iterator

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import history, refs
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import Push
from sessionloop.safety.gates.rule_files import Rule

_NAME = "dropped-commits"

RULES = [Rule(_NAME, Severity.WARN, "A force-push drops someone else's commits, or this clone cannot tell.")]
ORDER = 95


def check_push(project: Project, push: Push) -> Iterator[Finding]:
    # Only a request still names an old commit that this clone lacks.
    olds = {request.ref: request.old for request in push.requested if request.ref.startswith("refs/heads/")}
    for update in push.updates:
        old = olds.get(update.ref)
        if old is None:
            continue
        branch = update.ref.removeprefix("refs/heads/")
        if update.old is None:
            yield _describe_doubt(branch, f"this clone lacks {old[:7]}, where the remote has it")
        elif not history.contains(project.history, update.new, update.old):
            try:
                yield from _check_rewrite(project, push, branch, update.old, update.new)
            except Failure as failure:
                yield _describe_doubt(branch, failure.cause)


def _check_rewrite(project: Project, push: Push, branch: str, old: str, new: str) -> Iterator[Finding]:
    from sessionloop.base.secrets.scan import redact
    from sessionloop.repo.arrival.dropped import list_dropped_commits
    from sessionloop.repo.project.user import read_user

    address = read_user(project).address
    dropped = list_dropped_commits(project, old, new, _list_lasting_tips(project, push), except_by=address)
    if dropped:
        authors = text.join_first(list(dict.fromkeys(redact(commit.author) for commit in dropped)))
        ids = [commit.id[:12] for commit in dropped]
        message = f"this force-push drops {text.count(len(dropped), 'commit')} by {authors} from {branch}"
        yield Finding(_NAME, message, f"on that branch, run {show_command('git cherry-pick', *ids)} and push again")


def _list_lasting_tips(project: Project, push: Push) -> list[str]:
    """Where the remotes' branches are once this push is done. Moving a branch off another drops nothing."""
    pushed = {"HEAD", *(update.ref.removeprefix("refs/heads/") for update in push.updates)}
    tips = refs.list_tips(project.repo, ["refs/remotes/"])
    untouched = [tip for ref, tip in tips.items() if refs.split_branch_ref(ref)[1] not in pushed]
    return [*(update.new for update in push.updates), *untouched]


def _describe_doubt(branch: str, why: str) -> Finding:
    message = f"cannot tell whether a force-push to {branch} drops someone else's commits: {why}"
    return Finding(_NAME, message, "fetch before you force a push")

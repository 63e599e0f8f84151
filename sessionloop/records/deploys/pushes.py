"""What became of a push that the gate allowed. No hook is told, but git moves the remote-tracking branch."""

from sessionloop.records.deploys.model import Deploy
from sessionloop.repo.git import program
from sessionloop.repo.git.reflog import list_moves
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_branch_tips


def find_tracking_ref(project: Project, remote: str, ref: str) -> str:
    """Empty unless git is sure to keep one: not for a tag, a push to a URL, or a branch that is not fetched."""
    if not ref.startswith("refs/heads/"):
        return ""
    tracking = f"refs/remotes/{remote}/{ref.removeprefix('refs/heads/')}"
    refspecs = program.split_lines(program.ask(project.repo, "config", "--get-all", f"remote.{remote}.fetch"))
    if any(refspec.startswith("^") for refspec in refspecs):
        return ""
    usual = (f"refs/heads/*:refs/remotes/{remote}/*", f"{ref}:{tracking}")
    return tracking if any(refspec.removeprefix("+") in usual for refspec in refspecs) else ""


def read_position(project: Project, tracking: str) -> str:
    """Where the ref is, and since when, so that a move there and back shows. Empty if there is no such ref."""
    tip = list_branch_tips(project).get(tracking)
    if tip is None:
        return ""
    return " ".join([tip, *(str(move.time) for move in list_moves(project.repo, tracking)[:1])])


def is_on_branch(project: Project, deploy: Deploy) -> bool:
    """Whether the remote's branch was at the pushed commit when this clone last heard of it."""
    return bool(deploy.tracking) and list_branch_tips(project).get(deploy.tracking) == deploy.commit


def has_left_no_trace(project: Project, deploy: Deploy) -> bool:
    """As after a dry run or a refusal. It means something only in the clone that made the push."""
    return bool(deploy.before) and deploy.before == read_position(project, deploy.tracking)

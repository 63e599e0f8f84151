"""The branches of this clone, the one that work is merged into, and the remote that has it."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import history, refs
from sessionloop.repo.git.operations import read_working_branch
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project, once_per_project

if TYPE_CHECKING:
    from sessionloop.repo.git.remotes import Remote, Remotes

USUAL_TRUNKS = ("main", "master")
_USUAL_REMOTES = ("origin", "upstream")


class Trunk(NamedTuple):
    """`tips` are its commits here, on `origin` and on its own remote, by ref. The name may be empty."""

    name: str
    tips: dict[str, str]


@once_per_project
def list_branch_tips(project: Project) -> dict[str, str]:
    """Each local and remote-tracking branch, by its ref."""
    if not project.may_start_git and history.open_without_git(project.repo) is None:
        return {}
    tips = project.history.list_refs()
    if project.only_remotes:
        return {ref: tip for ref, tip in tips.items() if refs.split_branch_ref(ref)[0] in project.only_remotes}
    return tips


@once_per_project
def list_branch_names(project: Project) -> set[str]:
    return {refs.split_branch_ref(ref)[1] for ref in list_branch_tips(project)}


def read_branch(project: Project) -> str | None:
    return project.viewed_branch or read_working_branch(project.repo, may_start_git=project.may_start_git)


@once_per_project
def find_trunk(project: Project) -> Trunk:
    name = _name_trunk(project)
    tips = {ref: tip for ref, tip in list_branch_tips(project).items() if refs.split_branch_ref(ref)[1] == name}
    places = {ref: refs.split_branch_ref(ref)[0] for ref in tips}
    # Any other remote is somebody's fork or a place to deploy to, and what gets there is not merged.
    if set(places.values()) - {"", "origin"} and (remote := find_trunk_remote(project)):
        tips = {ref: tip for ref, tip in tips.items() if places[ref] in ("", "origin", remote)}
    return Trunk(name, tips)


def find_trunk_remote(project: Project, *, to_write: bool = False) -> str:
    """Empty if none is known. That a remote is called `upstream` is reason to read from it, but not `to_write`."""
    remotes = _read_remotes(project)
    home = remotes.list_home(_name_trunk(project), read_trunk_setting(project)[0], may_be_fork=not to_write)
    if home:
        return home[-1].name
    return next(iter(remotes.by_name)) if len(remotes.by_name) == 1 else ""


def list_home_remotes(project: Project) -> list[str]:
    """`origin` and the trunk's remote, where this clone has them."""
    names = dict.fromkeys(["origin", find_trunk_remote(project)])
    return [name for name in names if name in _read_remotes(project).by_name]


def describe_trunk(project: Project) -> str:
    return " on ".join(filter(None, [find_trunk(project).name, find_trunk_remote(project)]))


def list_trusted_remotes(project: Project, trunk: str) -> list["Remote"]:
    """`origin` and the trunk's remote. The repo's config may be a stranger's, so it can add no remote."""
    from sessionloop.repo.project.config import read_personal_trunk

    named = ""
    with suppress(Failure):
        named = _split_setting(project, read_personal_trunk(project))[0]
    may_be_fork = read_trunk_setting(project)[0] in ("", "upstream")
    return _read_remotes(project).list_home(trunk, named, may_be_fork=may_be_fork)


def fetch_remotes(project: Project) -> None:
    """The branch's remote, `origin` and the trunk's. If one fails, the others are still fetched."""
    from sessionloop.repo.git import changes

    own = _read_remotes(project).followed.get(read_branch(project) or "", "origin")
    failures = []
    for remote in ["", *(name for name in list_home_remotes(project) if name != own)]:
        try:
            changes.fetch(project.repo, remote)
        except Failure as failure:
            failures.append(Failure(f"{remote}: {failure.cause}", failure.fix) if remote else failure)
    # Naming the trunk has read the branches as they were.
    project.cache.clear()
    if failures:
        raise failures[0]


def read_trunk_setting(project: Project) -> tuple[str, str]:
    """The remote and the branch that the config names. Whoever needs a sound config has asked for it already."""
    with suppress(Failure):
        return _split_setting(project, project.config.trunk)
    return "", ""


def name_default_trunk(project: Project) -> str:
    """The trunk where no config names one. Any remote but `origin` may be a fork, so its choice comes last."""
    return _find_remote_head(project, "origin/") or _find_usual_trunk(project) or _find_remote_head(project, "")


def require_trunk(project: Project) -> Trunk:
    trunk = find_trunk(project)
    if not trunk.name:
        raise Failure(
            "no branch is known as the trunk",
            "fetch it, and if it is not main or master, name it in the config: `trunk: develop`",
        )
    return trunk


def is_on_trunk(project: Project) -> bool:
    return read_branch(project) == find_trunk(project).name


@once_per_project
def list_trunk_heads(project: Project) -> list[str]:
    """There is one, unless the local trunk and a remote's have diverged."""
    return history.select_heads(project.history, find_trunk(project).tips.values())


def find_fork_point(project: Project, tip: str) -> str | None:
    """The newest commit of `tip` that the trunk has, here or on a remote."""
    newest = None
    for trunk_tip in list_trunk_heads(project):
        base = tip if tip == trunk_tip else project.ancestry.find_merge_base(tip, trunk_tip)
        if base and (newest is None or history.contains(project.history, base, newest)):
            newest = base
    return newest


def _name_trunk(project: Project) -> str:
    return read_trunk_setting(project)[1] or name_default_trunk(project)


def _split_setting(project: Project, setting: str) -> tuple[str, str]:
    """A branch's name can have a slash too, and a maintainer's clone lacks the `upstream` that a config names."""
    name = setting.removeprefix("refs/heads/").removeprefix("refs/remotes/")
    remote, _, branch = name.partition("/")
    if branch and f"refs/remotes/{name}" in list_branch_tips(project):
        return remote, branch
    if not branch or name in list_branch_names(project):
        return "", name
    if remote in _USUAL_REMOTES or remote in _read_remotes(project).by_name:
        return remote, branch
    return "", name


@once_per_project
def _read_remotes(project: Project) -> "Remotes":
    from sessionloop.repo.git.remotes import Remotes, read_remotes

    if not project.may_start_git and history.open_without_git(project.repo) is None:
        return Remotes({}, {})
    return read_remotes(project.open_traces())


def _find_remote_head(project: Project, prefix: str) -> str:
    for ref in list_branch_tips(project):
        if not ref.startswith(f"refs/remotes/{prefix}") or not ref.endswith("/HEAD"):
            continue
        file = project.repo.common_dir / ref
        if target := refs.read_symbolic(project.repo, file, ref, may_start_git=project.may_start_git):
            return refs.split_branch_ref(target)[1]
    return ""


def _find_usual_trunk(project: Project) -> str:
    """The branch that is checked out has no ref before its first commit."""
    names = {*list_branch_names(project), read_branch(project)}
    return next((name for name in USUAL_TRUNKS if name in names), "")


def writes_pending(project: Project) -> bool:
    """Whether a stop or a decision goes to a pending file, and not to the root files."""
    if project.layout is Layout.TEAM:
        return not is_on_trunk(project)
    return project.layout is Layout.PRIVATE

"""A config below the repo's root, as in one package of a monorepo. It does not count, and we say so."""

from sessionloop.base.core.user_dirs import REPO_CONFIG
from sessionloop.repo.git import quoting, status
from sessionloop.repo.project.project import Project

NESTED_FIX = f"move its checks to the root's {REPO_CONFIG}, and list them under a target"


def list_configs_overhead(project: Project) -> list[str]:
    """Those in the folder where the user stands, and above it."""
    folders = [folder for folder in (project.folder, *project.folder.parents) if project.root in folder.parents]
    paths = (folder / REPO_CONFIG for folder in folders)
    return [path.relative_to(project.root).as_posix() for path in paths if path.is_file()]


def list_nested_configs(project: Project) -> list[str]:
    tracked = status.begin_listing(project.repo, [f"/{REPO_CONFIG}"])()
    return list(dict.fromkeys([*list_configs_overhead(project), *tracked]))


def describe_nested(path: str) -> str:
    return f"{quoting.quote(path)} is not read, since only the config at the repo's root counts"

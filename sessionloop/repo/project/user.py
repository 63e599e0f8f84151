"""Who the user is, as our records name them."""

from typing import NamedTuple

from sessionloop.base.secrets.sanitize import sanitize
from sessionloop.repo.git import settings
from sessionloop.repo.project.project import Project, once_per_project


class Author(NamedTuple):
    """The `address` is in lower case. Both are empty for someone unknown."""

    name: str = ""
    address: str = ""


@once_per_project
def read_user(project: Project) -> Author:
    """The author of a commit made now. An unattended run starts no git, and so has none."""
    if not project.may_start_git:
        return Author()
    return sanitize(Author(*settings.read_author(project.repo)))


def is_user(project: Project, name: str, address: str) -> bool:
    """One person may have another address on each machine, and a forge's squash gives them one of its own."""
    user = read_user(project)
    return bool(address and address == user.address) or bool(name and name == user.name)

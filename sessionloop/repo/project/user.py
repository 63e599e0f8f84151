"""Who the user is, as our records name them."""

from typing import NamedTuple

from sessionloop.base.secrets.sanitize import sanitize
from sessionloop.repo.git import settings
from sessionloop.repo.project.project import Project, once_per_project


class Author(NamedTuple):
    """The `address` is in lower case. Both are empty for someone unknown."""

    name: str = ""
    address: str = ""

    def is_same(self, user: "Author") -> bool:
        """A forge's squash may give the user's name with an address of the forge's own."""
        return self.address == user.address or ("noreply" in self.address and self.name == user.name)


@once_per_project
def read_user(project: Project) -> Author:
    """The author of a commit made now. An unattended run starts no git, and so has none."""
    if not project.may_start_git:
        return Author()
    return sanitize(Author(*settings.read_author(project.repo)))

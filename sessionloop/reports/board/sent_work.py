"""The sent work that waits for this clone. Most have never seen any, and are spared the code for it."""

from typing import TYPE_CHECKING

from sessionloop.repo.project.layout import SENT_FOLDER
from sessionloop.repo.project.project import Project

if TYPE_CHECKING:
    from sessionloop.records.sent.register import Waiting


def list_sent_work(project: Project, *, fetch: bool) -> list["Waiting"]:
    """Unless it may `fetch`, as of the last time that one did."""
    if fetch:
        from sessionloop.stops.travel.remote import refresh_waiting

        refresh_waiting(project)
    if not (project.repo.common_dir / SENT_FOLDER).exists():
        return []
    from sessionloop.records.sent.register import read_waiting

    return read_waiting(project)

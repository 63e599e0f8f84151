"""A wrap on the trunk is about to change the root files anyway, so it collects first."""

from typing import TYPE_CHECKING

from sessionloop.records.pending import folder
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import is_on_trunk
from sessionloop.stops.stopping.steps.gather_notes import Intake

if TYPE_CHECKING:
    from sessionloop.stops.collect.fold import Folded


def collect_first(project: Project, intake: Intake) -> "Folded | None":
    """An emergency has no time for it."""
    if intake.emergency or project.layout is Layout.PRIVATE:
        return None
    if not folder.list_files(project) or not is_on_trunk(project):
        return None
    from sessionloop.stops.collect.collect import collect_on_trunk

    return collect_on_trunk(project)

"""trust: the commands that this repo would run, and whether this user allows them."""

from typing import NamedTuple

from sessionloop.checks import presets, probes
from sessionloop.flows import decisions
from sessionloop.model.check import Source
from sessionloop.project import Project
from sessionloop.records import approvals, resources
from sessionloop.records import handoff as handoffs


class Command(NamedTuple):
    name: str
    command: str
    source: Source
    approved: bool = False


def commands(project: Project, only: str | None = None) -> list[Command]:
    config = project.config
    recorded = {} if only == Source.CONFIG else probes.recorded(handoffs.read(project).handoff)
    wanted = probes.collect(project, recorded, decisions.every(project).decisions)
    found = [
        *(Command(probe.name, probe.command, probe.source) for probe in wanted),
        *(Command(name, presets.command(gate), Source.CONFIG) for name, gate in config.gates.items()),
        Command("shutdown", config.shutdown, Source.CONFIG),
        *(
            Command(resource.name, command, Source.RESOURCE)
            for resource in resources.every(project).values()
            for command in (resource.check, resource.stop)
        ),
    ]
    allowed = approvals.approved(project, (one.command for one in found))
    return [
        one._replace(approved=one.command in allowed) for one in found if one.command and only in (None, one.source)
    ]


def approve(project: Project, shown: list[Command]) -> None:
    approvals.approve(project, (one.command for one in shown))


def revoke(project: Project, only: str | None) -> None:
    approvals.revoke(project, None if only is None else [one.command for one in commands(project, only)])

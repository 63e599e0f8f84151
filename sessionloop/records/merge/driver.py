"""How git is told of our merge driver, and which files that is for."""

from sessionloop.records.handoff.own_files import HANDOFF_NAME
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger import discovery
from sessionloop.repo.project.project import Project

CONFIG_SECTION = "merge.sessionloop"
DRIVER_KEY = f"{CONFIG_SECTION}.driver"
ATTRIBUTES_FILE = ".gitattributes"
ATTRIBUTE = "merge=sessionloop"


def list_driven_files(project: Project, ledger: str = "") -> list[str]:
    paths = [project.find(HANDOFF_NAME) or HANDOFF_NAME, locate_journal(project)]
    ledger = ledger or discovery.locate_ledger(project)
    return paths if discovery.is_folder(project, ledger) else [*paths, ledger]

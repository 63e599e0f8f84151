"""The packages of a monorepo that keep records of their own. Hooks import this file."""

import posixpath
import re
from typing import NamedTuple

from sessionloop.records.ledger import record_names
from sessionloop.repo.git import index
from sessionloop.repo.project.project import Project, once_per_project

LOG4BRAINS_SETTINGS = ".log4brains.yml"
_NAMES = ("adr", "adrs", "ADR", "ADRs", "decisions", "decision-records")
_USUAL_FOLDERS = ("docs/adr", "doc/adr", "docs/decisions", "docs/architecture/decisions")
_PACKAGE_AND_RECORDS = rf"(.+?)(?:/(?:docs?|documentation|architecture|design))*/(?:{'|'.join(_NAMES)})"
_NO_PACKAGE = r"(?:docs?|documentation|architecture|design)"


class Package(NamedTuple):
    """`records` is the folder for the decisions about what is under `path`."""

    path: str
    records: str


@once_per_project
def list_packages(project: Project) -> list[Package]:
    """Those that log4brains' settings name, or else those that have a folder which is named for decisions."""
    if project.exists(LOG4BRAINS_SETTINGS):
        with project.best_effort():
            if listed := _read_settings(project):
                return listed
    found = {package.path: package for package in map(name_package, _list_record_folders(project)) if package}
    return [package for package in found.values() if project.contains_path(package.records)]


def choose_package(project: Project) -> Package | None:
    """The innermost one that the user stands in, or in whose records they stand."""
    here = project.folder.resolve()
    packages = list_packages(project)
    depths = {one: len(path) for one in packages for path in one if here.is_relative_to(project.root / path)}
    return max(depths, key=lambda package: depths[package], default=None)


def may_be_records(project: Project, folder: str) -> bool:
    """A quick test, which spares most files the search."""
    return folder.rpartition("/")[2] in _NAMES or project.exists(LOG4BRAINS_SETTINGS)


def name_package(records: str) -> Package | None:
    match = re.fullmatch(_PACKAGE_AND_RECORDS, records)
    if not match or re.fullmatch(_NO_PACKAGE, match[1]) or record_names.is_foreign_folder(records):
        return None
    return Package(match[1], records)


def _list_record_folders(project: Project) -> list[str]:
    """Those with a tracked record, and the usual ones above the user, which may be new."""
    here = project.folder.resolve()
    above = [
        one.relative_to(project.root).as_posix() for one in (here, *here.parents) if project.root in one.parents
    ]
    folders = [f"{path}/{name}" for path in above for name in _USUAL_FOLDERS if project.is_folder(f"{path}/{name}")]
    if _may_track_records(project):
        from sessionloop.records.ledger.discovery.shape import list_numbered_documents

        last_files = {record_names.get_folder(path): path for path in list_numbered_documents(project)}
        folders += [
            folder for folder, path in last_files.items() if name_package(folder) and record_names.parse_name(path)
        ]
    return folders


def _may_track_records(project: Project) -> bool:
    """Whether git's index has a folder of such a name other than the root's own. Nothing is parsed for this."""
    data = index.read_spelled_out(project.repo)
    if data is None:
        return True
    count = sum(data.count(f"/{name}/".encode()) for name in _NAMES)
    roots = (data.count(f"{name}/".encode()) - data.count(f"/{name}/".encode()) for name in _USUAL_FOLDERS)
    return bool(count) and count > sum(roots)


def _read_settings(project: Project) -> list[Package]:
    """Raises Failure if they are no YAML."""
    settings = project.read(LOG4BRAINS_SETTINGS)
    if not settings or "packages" not in settings.text:
        return []
    from sessionloop.base.formats import yaml

    packages = []
    match yaml.load(settings.text, LOG4BRAINS_SETTINGS):
        case {"project": {"packages": list(listed)}}:
            for package in listed:
                match package:
                    case {"path": str(path), "adrFolder": str(records)} if records.isprintable():
                        packages.append(Package(posixpath.normpath(path), posixpath.normpath(records)))
    return [package for package in packages if project.contains_path(package.records)]

"""Where the store is."""

from pathlib import Path

from sessionloop.base.core import files, text
from sessionloop.repo.project.clone_folder import SCRATCH_FILE, CloneFolder
from sessionloop.repo.project.project import Project, once_per_project

# For each worktree, the stamp of its files when a hook last compared them with the newest backup.
SEEN = "seen"


def list_folders(project: Project) -> list[Path]:
    """The places to read from, which need not exist."""
    return _locate(project).list_places()


def prepare_folder(project: Project) -> Path:
    """The place to write to. The caller holds the lock."""
    return _locate(project).prepare()


def write_quickly(folder: Path, name: str, data: bytes) -> None:
    """Write a file whole or not at all, without waiting for the disk. The caller holds the lock."""
    scratch = folder / SCRATCH_FILE
    target = folder / name
    try:
        scratch.write_bytes(data)
        target.parent.mkdir(exist_ok=True)
        files.rename(scratch, target)
    except OSError:
        scratch.unlink(missing_ok=True)
        raise


def read_seen_stamp(project: Project) -> str:
    stamps = (files.read(folder / _name_seen(project)) for folder in reversed(list_folders(project)))
    return next(filter(None, stamps), b"").decode(errors="replace")


def write_seen_stamp(project: Project, stamp: str) -> None:
    """The caller holds the lock."""
    write_quickly(prepare_folder(project), _name_seen(project), stamp.encode())


def _name_seen(project: Project) -> str:
    return f"{SEEN}/{text.digest(project.root)}"


def measure_size(project: Project) -> int:
    """The bytes in all of the store's files."""
    paths = (path for folder in list_folders(project) for path in folder.glob("*/*"))
    return sum(path.lstat().st_size for path in paths)


@once_per_project
def _locate(project: Project) -> CloneFolder:
    return CloneFolder(project.repo, project.local, "backups")

"""Whether merging the trunk would conflict. Git's own trial merge would write objects and run merge drivers."""

from collections.abc import Collection
from typing import NamedTuple

from sessionloop.base.core import files, text
from sessionloop.base.core.errors import Failure
from sessionloop.records.merge.driver import ATTRIBUTE, ATTRIBUTES_FILE, DRIVER_KEY, list_driven_files
from sessionloop.repo.git import diffs, jujutsu, merges, quoting, settings
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk
from sessionloop.safety.drift.stretches import Stretch

_MOST_FILES_TRIED = 20
_PREVENTION = "`sessionloop init --team` on the trunk prevents that"


class TrialMerge(NamedTuple):
    """The `uncommitted` files count as they are on disk."""

    project: Project
    head: str
    trunk: Stretch
    uncommitted: Collection[str]

    def describe(self, work: list[str], ours: list[str]) -> tuple[list[str], str]:
        """Both sides change the user's `work` and these files of `ours`. Gives those to name, and the outcome."""
        ours = self._select_conflicting(ours)
        notes = [path for path in ours if path in list_driven_files(self.project)]
        cure = ""
        if notes and jujutsu.is_in_charge(self.project.repo):
            cure = f"jj runs no merge driver for the notes, and {_PREVENTION}"
        elif notes and not self._has_driver():
            cure = f"`sessionloop resolve` then merges the notes, and {_PREVENTION}"
        elif notes:
            ours = [path for path in ours if path not in notes]
            if any(ref.startswith("refs/remotes/") for ref in find_trunk(self.project).tips):
                cure = f"a pull request would conflict in the notes until you merge here, and {_PREVENTION}"
        if conflicts := [*self._select_conflicting(work), *ours]:
            outcome = f"a merge would conflict in {text.join_first(list(map(quoting.quote, conflicts)))}"
        elif len(work) > _MOST_FILES_TRIED:
            outcome = f"the first {_MOST_FILES_TRIED} merge cleanly, and the rest were not tried"
        else:
            outcome = "a merge would be clean"
        if not cure:
            return [*work, *ours], outcome
        return list(dict.fromkeys([*work, *ours, *notes])), f"{outcome}; {cure}"

    def _select_conflicting(self, paths: list[str]) -> list[str]:
        project, fork = self.project, self.trunk.since
        conflicts = []
        for path in paths[:_MOST_FILES_TRIED]:
            ours = _read_following_renames(project, fork, self.head, path)
            if path in self.uncommitted:
                ours = files.read(project.root / path)
            theirs = _read_following_renames(project, fork, self.trunk.tip, path)
            if not _merges_cleanly(project, _read(project, fork, path), ours, theirs):
                conflicts.append(path)
        return conflicts

    def _has_driver(self) -> bool:
        """A merge goes by the attributes that are here, and a rebase by the trunk's."""
        sides = self.project.read_bytes(ATTRIBUTES_FILE), _read(self.project, self.trunk.tip, ATTRIBUTES_FILE)
        is_named = all(ATTRIBUTE.encode() in (side or b"") for side in sides)
        return is_named and bool(settings.read_setting(self.project.repo, DRIVER_KEY))


def _read_following_renames(project: Project, fork: str, commit: str, path: str) -> bytes | None:
    data = _read(project, commit, path)
    if data is None and (new_path := diffs.list_renames(project.repo, fork, commit).get(path)):
        return _read(project, commit, new_path)
    return data


def _read(project: Project, commit: str, path: str) -> bytes | None:
    blob = project.history.list_blobs(commit, path).get(path)
    if blob is None:
        return None
    data = project.history.read_blob(blob)
    if data is None:
        raise Failure(f"this clone lacks a version of {path}")
    return data


def _merges_cleanly(project: Project, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bool:
    if ours == theirs or base in (ours, theirs):
        return True
    if ours is None or theirs is None:
        return False
    sides = [(side or b"").replace(b"\r\n", b"\n").decode("latin-1") for side in (base, ours, theirs)]
    if any("\0" in side for side in sides):
        return False
    return merges.merge_text(project.repo, *sides)[1]

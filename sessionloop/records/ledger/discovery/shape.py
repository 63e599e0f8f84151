"""Finding folders of decision records by what their files are called and what they hold.

This runs in hooks. It takes the names from git's index, and opens only a few files of a few folders.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache

from sessionloop.base.core.errors import Failure
from sessionloop.records.ledger import record_names
from sessionloop.repo.git import index, program, sparse_checkout
from sessionloop.repo.project.project import Project, once_per_project

# Numbered or dated files of another kind.
_OTHER_FOLDER = (
    r"(?i)(?:^|/)[._]*(?:posts?|blog|drafts|news(?:fragments)?|articles|change(?:logs?|s|sets?)|releases?"
    r"|release[-_]notes|migrations?|tutorials?|lessons?|chapters?|exercises|tasks|tickets|issues|stories|plans"
    r"|sessions|meetings|minutes|incidents|post-?mortems)(?:\.d)?_*(?:/|$)"
)
_NAMED_FOR_DECISIONS = r"(?i)(?:(?<![a-z])m?adrs?|decisions|decision[-_ ]?(?:records?|logs?))(?![a-z])"
_ACCEPTED = r"(?im)^\W{0,6}status\W{1,40}accepted"
_MOST_FOLDERS = 20
_SAMPLE_SIZE = 5

Reader = Callable[[str], str]


@once_per_project
def list_numbered_documents(project: Project) -> list[str]:
    """The tracked documents whose file name has a digit."""
    paths = []
    if not project.may_start_git or index.is_small(project.repo):
        paths = index.list_tracked(project.repo, "")
    else:
        # Git reports a damaged index at the next command that needs it.
        with suppress(Failure):
            patterns = [f"*.{suffix}" for suffix in record_names.SUFFIXES]
            paths = program.split_fields(sparse_checkout.list_index(project.repo, "--", *patterns))
    is_numbered = re.compile(rf"[0-9][^/]*\.(?:{'|'.join(record_names.SUFFIXES)})$").search
    return sorted(set(filter(is_numbered, paths)))


def find_record_folders(paths: Iterable[str], read: Reader) -> Iterator[str]:
    """The likeliest first: those named for decisions, then the least deep, then those with the most files."""
    by_folder: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        by_folder[record_names.get_folder(path)].append(path)
    is_named = {folder: _is_named_for_decisions(files[-1]) for folder, files in by_folder.items()}
    folders = [folder for folder, files in by_folder.items() if is_named[folder] or _has_titled_files(files)]
    folders.sort(key=lambda folder: (not is_named[folder], folder.count("/"), -len(by_folder[folder]), folder))
    tried = 0
    for folder in folders:
        if tried == _MOST_FOLDERS:
            return
        sample = _take_sample(folder, by_folder[folder])
        tried += bool(sample)
        if _holds_records(sample, read, is_named=is_named[folder]):
            yield folder


def _is_named_for_decisions(path: str) -> bool:
    """By a folder above it, or by what stands before its number."""
    folder, _, name = path.rpartition("/")
    return bool(re.search(_NAMED_FOR_DECISIONS, f"{folder}/{re.split('[0-9]', name)[0]}"))


def _has_titled_files(paths: list[str]) -> bool:
    """Records have words after their number. `page-17.md` and `E0602.rst` are not worth opening."""
    return len(paths) > 1 and bool(re.search(r"\d[^/]*[^\W\d]{2}[^/]*\.\w+$", paths[len(paths) // 2]))


def _take_sample(folder: str, paths: list[str]) -> list[str]:
    """A few of the files that are named as records, evenly spread."""
    if record_names.is_foreign_folder(folder) or re.search(_OTHER_FOLDER, folder):
        return []
    spread = paths[:: max(len(paths) // _SAMPLE_SIZE, 1)]
    return list(filter(record_names.parse_name, spread))[:_SAMPLE_SIZE]


def _holds_records(sample: list[str], read: Reader, *, is_named: bool) -> bool:
    """Whether half of the files have the shape. Where the name says nothing, most must, and at least two."""
    needed = max((len(sample) + 1) // 2, 1)
    if not is_named:
        needed = max(len(sample) // 2 + 1, 2)
    for place, path in enumerate(sample):
        if needed > len(sample) - place:
            break
        needed -= _has_shape(read(path), is_named=is_named)
        if needed == 0:
            return True
    return False


def _has_shape(content: str, *, is_named: bool) -> bool:
    """A post or a task may have a status and a context too, so where the name says nothing, more is asked for."""
    from sessionloop.records.ledger.styles.labels import FIELD_BY_NAME

    fields = {FIELD_BY_NAME.get(name.strip().lower()) for name in _compile_label().findall(content)}
    if is_named:
        return bool(fields & {"status", "context", "decision"})
    if "decision" in fields:
        return bool(fields & {"status", "context", "consequences", "options", "rejected"})
    return "context" in fields and bool(re.search(_ACCEPTED, content))


@cache
def _compile_label() -> re.Pattern[str]:
    """A few words that are a heading, a label or a row's first cell, in any of the markups."""
    return re.compile(r"(?m)^(?:[^\w\n]|[\d_]){0,12}+([^\W\d_][\w ]{0,30}+)[*_]{0,2} ?(?:[:：|]|$)")

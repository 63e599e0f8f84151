"""Which uncommitted files matter most, where there are too many to deal with all."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from sessionloop.repo.git.snapshot import Change

# How many a backup holds, and a checkpoint or an agent's turn searches for secrets.
MOST_FILES = 2500
# Up to this many fit in every list that we keep, so they stay in the order of their paths.
FEW_FILES = 2000
GENERATED = 3

_GENERATED_FOLDER = (
    r"(?:^|/)(?:node_modules|bower_components|vendor|site-packages|\.?venv|__pycache__|\.\w*cache|\.tox|\.next"
    r"|\.gradle|\.terraform|Pods|dist|build|target|out|obj|coverage|tmp)(?:/|$)"
)
_SOURCE_SUFFIXES = frozenset(
    "adoc astro bash c cc cfg cjs clj cmake conf cpp cs css cu dart dockerfile el erl ex exs fs go gradle graphql "
    "h hcl hpp hs html ini ipynb java jl js jsx kt kts less lua m makefile md mdx mjs mk ml mm nix php pl proto "
    "ps1 py pyi r rb rs rst scala scss sh sol sql svelte swift tex tf toml ts tsx vue yaml yml zig".split()
)


def sort_by_worth(changes: Sequence[Change]) -> list[Change]:
    """By rank. Within one, a file comes before those that stand in a greater crowd."""
    folders: defaultdict[str, list[Change]] = defaultdict(list)
    for change in changes:
        folders[change.path.rpartition("/")[0]].append(change)
    crowds: Counter[str] = Counter()
    for folder, members in folders.items():
        crowds.update(dict.fromkeys(_list_ancestors(folder), len(members)))
    order = sorted(folders, key=lambda folder: [crowds[above] for above in _list_ancestors(folder)])
    return sorted((change for folder in order for change in folders[folder]), key=rank)


def rank(change: Change) -> int:
    """Tracked files come first, then source-like ones, then others, and last those in a tool's own folder."""
    if not change.is_untracked:
        return 0
    folder, _, name = change.path.rpartition("/")
    if _is_generated(folder):
        return GENERATED
    return 1 if name.rpartition(".")[2].lower() in _SOURCE_SUFFIXES else 2


def find_generated_folder(path: str) -> str:
    """The tool's own folder that a path is in, with a slash at its end. Empty if there is none."""
    found = re.search(_GENERATED_FOLDER, path.rpartition("/")[0])
    return path[: found.end()].rstrip("/") + "/" if found else ""


@cache
def _is_generated(folder: str) -> bool:
    return re.search(_GENERATED_FOLDER, folder) is not None


def _list_ancestors(folder: str) -> list[str]:
    """As in `a`, `a/b` and `a/b/c`. The root has none."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]

"""A parcel: one line's notes, unpushed commits and uncommitted files, as a commit on top of the branch.

The message has the fields below as JSON, and the tree has each content under its blob id. So no path of the
sender's stands in a tree, and all are checked here.
"""

import json
import re
import stat
from typing import NamedTuple

from sessionloop.base.core import clock, files, text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import escaping, schema
from sessionloop.records.backups.manifest import SavedFile
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.handoff.work_order import MOST_FILES
from sessionloop.repo.git import exchange, quoting
from sessionloop.repo.git.ids import FULL_ID
from sessionloop.repo.project.local_state import LOCAL_FOLDER
from sessionloop.repo.project.on_disk import is_plain_path
from sessionloop.repo.project.private_store import is_storable

VERSION = 1
REFS = f"{exchange.PREFIX}work/"
MOST_INCLUDED = 100
_SUBJECT = b"Work sent by sessionloop\n\n"
_LARGEST_MANIFEST = 5 * files.MEGABYTE
_BAD_BRANCH = r"^[-/.]|[\0- ~^:?*[\\\x7f]|\.\.|@\{|//|/\.|\.lock(?:/|$)|[/.]$|^(?:HEAD|@|)$|^refs/"
# What Windows or macOS would take for git's folder, or for a drive.
_LIKE_GIT = r"(?i)(?:^|[/\\])(?:\.git|git~\d|\.\.)[. ]*(?:[/\\:]|$)|^[a-z]:|^\\"
_INVISIBLE = "[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]"


class Headline(NamedTuple):
    """What a handoff says first. `stop` is its id, and `time` when it was written."""

    stop: str = ""
    time: str = ""
    task: str = ""
    next: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()


class Parcel(NamedTuple):
    """`includes` are the earlier parcels that this work goes on from. `order` breaks a tie of `time`.

    `files` has the notes too, but for the `private` ones. `added` are the files that are staged just as they are.
    `fork` is where the branch left the trunk, and `left` has the paths that stayed behind.
    `id`, `head`, `remote` and `ref` are not in the message.
    """

    branch: str
    time: str
    author: str = ""
    address: str = ""
    order: int = 0
    headline: Headline = Headline()
    includes: tuple[str, ...] = ()
    fork: str = ""
    upstream: bool = False
    files: dict[str, SavedFile] = {}
    staged: dict[str, SavedFile] = {}
    added: tuple[str, ...] = ()
    folders: dict[str, int] = {}
    private: dict[str, str] = {}
    left: tuple[str, ...] = ()
    id: str = ""
    head: str = ""
    remote: str = ""
    ref: str = ""

    @property
    def blobs(self) -> set[str]:
        return {*(file.blob for file in (*self.files.values(), *self.staged.values())), *self.private.values()} - {
            ""
        }

    @property
    def age_key(self) -> tuple[float, int]:
        return clock.to_seconds(self.time), self.order


def describe_handoff(handoff: Handoff) -> Headline:
    stop, time = (handoff.state.stop_id, handoff.state.time) if handoff.state else ("", "")
    task = handoff.task or text.shorten(escaping.unescape(handoff.summary), 200)
    return Headline(stop, time, task, handoff.steps, handoff.blockers)


def name_ref(sender: str, branch: str) -> str:
    return f"{REFS}{sender}/{text.digest(branch)}"


def encode_message(parcel: Parcel) -> bytes:
    values = schema.to_data(parcel._replace(id="", head="", remote="", ref=""))
    return _SUBJECT + json.dumps({"version": VERSION, **values}).encode() + b"\n"


def parse_commit(content: bytes) -> Parcel:
    """Raises ValueError with the reason why it cannot be used. Anyone who can push may have written it."""
    header, _, message = content.partition(b"\n\n")
    parents = re.findall(rb"(?m)^parent (\w+)$", header)
    if len(parents) != 1 or not message.startswith(_SUBJECT) or len(message) > _LARGEST_MANIFEST:
        raise ValueError("it is no sent work")
    try:
        values = json.loads(message.removeprefix(_SUBJECT))
        is_newer = values["version"] != VERSION
        parcel = None if is_newer else schema.from_data(Parcel, values, "it", strict=False)
    except (Failure, ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError("it is damaged") from error
    if parcel is None:
        raise ValueError("it is in a newer format; upgrade sessionloop")
    _check(parcel)
    return parcel._replace(head=parents[0].decode())


def _check(parcel: Parcel) -> None:
    saved = [*parcel.files.values(), *parcel.staged.values()]
    ids = [*parcel.blobs, *parcel.includes, *filter(None, [parcel.fork, *(file.base for file in saved)])]
    is_sound = all(re.fullmatch(FULL_ID, id) for id in ids) and all(map(_has_sound_mode, saved))
    is_sound &= all(0 <= mode <= 0o777 for mode in parcel.folders.values())
    if not is_sound or clock.parse(parcel.time) is None or re.search(_BAD_BRANCH, parcel.branch):
        raise ValueError("it is damaged")
    if len(parcel.files) + len(parcel.private) > 4 * MOST_FILES or not parcel.files.keys() >= set(parcel.added):
        raise ValueError("it is damaged")
    unsafe = [path for path in (*parcel.files, *parcel.staged, *parcel.private) if not is_safe_path(path)]
    unsafe += [path for path in parcel.private if not is_storable(path) or path.lower().endswith("/config.yaml")]
    if unsafe:
        raise ValueError(f"it has a path that may not be written: {quoting.quote(text.clean(unsafe[0]))}")


def _has_sound_mode(file: SavedFile) -> bool:
    return file.is_deletion or file.mode & ~0o7777 in (stat.S_IFREG, stat.S_IFLNK)


def is_safe_path(path: str) -> bool:
    """A worktree's local state says what this user has done, so it cannot come from anyone else."""
    if not is_plain_path(path) or re.search(_LIKE_GIT, re.sub(_INVISIBLE, "", path)):
        return False
    # A lone surrogate stands for a byte only in one range.
    has_name = not re.search("[\ud800-\udc7f\udd00-\udfff]", path)
    return has_name and not f"{path.lower()}/".startswith(f"{LOCAL_FOLDER}/") and path.lower() != ".sessionloop"

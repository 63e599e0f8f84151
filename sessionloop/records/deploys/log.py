"""Reading and adding to the deploy log. It is in git's folder only, where no commit or sandbox can forge it.

A gate reads it on each deploy, so lines are picked by their bytes, and only those that are needed are parsed.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice

from sessionloop.base.core import clock, files
from sessionloop.base.core.errors import BadInput, WriteFailed
from sessionloop.records.deploys import model, pushes, sealed
from sessionloop.records.deploys.model import ID_END, Answers, Deploy, DeployState, Record, Waiver, spell_place
from sessionloop.records.deploys.sealed import SealedFile
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.project.layout import DEPLOYS_FOLDER
from sessionloop.repo.project.project import Project, once_per_project

_MOST_COMMANDS_SHOWN = 10
# A record can reach a file after later ones, but never after this many.
_LATEST = 200


@once_per_project
def open_own(project: Project) -> SealedFile:
    """What this clone has recorded."""
    return SealedFile(project.repo.common_dir / DEPLOYS_FOLDER / "log")


@once_per_project
def open_copy(project: Project) -> SealedFile:
    """What the remote had when it was last asked."""
    return SealedFile(open_own(project).path.with_name("remote"))


@contextmanager
def lock(project: Project) -> Iterator[None]:
    """It is not the clone's lock, since its holder may wait for the remote. Raises if nothing can be recorded."""
    path = open_own(project).path
    try:
        files.make_closed_folder(path.parent)
    except OSError as error:
        raise WriteFailed(str(path), error.strerror or str(error)) from error
    with files.locked(path.parent):
        yield


def make_id(project: Project) -> str:
    """It sorts after every other, whatever the clocks say."""
    try:
        lines = _select(project, b'{"id":', _LATEST)[:1]
    except sealed.Damaged:
        lines = list(filter(model.LINE_START.match, open_own(project).salvage()))
    newest = [int(line[:ID_END].split(b'"')[-1].partition(b"-")[0]) for line in lines]
    moment = int(clock.now().timestamp() * 1_000_000)
    return f"{max([moment, *(order + 1 for order in newest)]):017d}-{os.urandom(3).hex()}"


def add(project: Project, records: Iterable[Deploy | Waiver | Answers]) -> None:
    """The caller holds the lock."""
    open_own(project).append(map(model.encode, records))


def list_deploys(
    project: Project, holding: bytes = b'"kind":"deploy"', most: int | None = None
) -> Iterator[Deploy]:
    """Newest first. With `most`, only that many of each file's last lines are looked at."""
    for _, changes in groupby(_select(project, holding, most), key=lambda line: line[:ID_END]):
        versions = [_decode(Deploy, line) for line in changes]
        latest = max(versions, key=lambda deploy: (deploy.state is DeployState.ENDED, deploy.exit is not None))
        yield latest._replace(closed=any(deploy.closed for deploy in versions))


def find_live(project: Project, target: str, command: str = "") -> Deploy | None:
    """The last deploy not known to have come to nothing, to a target or, where there is none, by a command."""
    for deploy in _list_unfailed(project, target, command):
        if deploy.state is DeployState.ALLOWED and pushes.is_on_branch(project, deploy):
            return deploy._replace(state=DeployState.PUSHED)
        if not (pushes.has_left_no_trace(project, deploy) and _is_own(project, deploy)):
            return deploy
    return None


def find_last_attempt(project: Project, target: str, command: str = "") -> Deploy | None:
    """What is live, or else a later push that has not arrived."""
    return next(_list_unfailed(project, target, command), None)


def list_live(project: Project) -> list[Deploy]:
    return list(filter(None, (find_live(project, *place) for place in list_places(project))))


def list_places(project: Project) -> list[tuple[str, str]]:
    """Each target, and the commands that were used last, as `find_live` takes them."""
    places: dict[tuple[bytes, object], bytes] = {}
    for line in _select(project, b'"kind":"deploy"'):
        if start := model.LINE_START.match(line):
            places.setdefault((start["target"], start["target"] == b'""' and start["command"]), line)
    named = [line for (_, command), line in places.items() if not command]
    unnamed = [line for (_, command), line in places.items() if command]
    last = [_decode(Deploy, line) for line in (*named, *unnamed[:_MOST_COMMANDS_SHOWN])]
    return [(deploy.target, deploy.command) for deploy in last]


def list_unended(project: Project, target: str) -> list[Deploy]:
    """Among the latest."""
    lines = _select(project, spell_place("deploy", target), _LATEST)
    ended = {line[:ID_END] for line in lines if b'"state":"started"' not in line}
    unended = {line[:ID_END]: line for line in lines if line[:ID_END] not in ended}
    return [_decode(Deploy, line) for line in unended.values()]


def list_open_overrides(project: Project) -> list[Deploy]:
    return [deploy for deploy in list_deploys(project, b',"override":"') if not deploy.closed]


def list_waivers(project: Project, target: str) -> list[Waiver]:
    return [_decode(Waiver, line) for line in _select(project, spell_place("waiver", target), _LATEST)]


def read_baselines(project: Project) -> tuple[Baseline, ...]:
    """The newest of each target. Those of targets that the config no longer has count while they are recent."""
    lines = _select(project, b',"kind":"answers"', _LATEST)
    newest = {line[ID_END : line.index(b',"kind":')]: line for line in reversed(lines)}
    for target in ("", *project.config.targets) if len(lines) >= _LATEST else ():
        place = spell_place("answers", target)
        if not any(place in line for line in newest.values()):
            newest[place] = next(iter(_select(project, place, _LATEST)), b"")
    return tuple(baseline for line in newest.values() if line for baseline in _decode(Answers, line).baselines)


def repair(project: Project) -> bool:
    """Keep the records that can be read, and the damaged file beside them. The caller holds the lock."""
    own = open_own(project)
    try:
        own.measure()
    except sealed.Damaged:
        files.replace(own.path.with_name(f"damaged-{make_id(project)}"), own.path.read_bytes(), files.OWNER_ONLY)
        own.replace(filter(model.is_record, own.salvage()))
        open_copy(project).path.unlink(missing_ok=True)
        return True
    return False


def _list_unfailed(project: Project, target: str, command: str) -> Iterator[Deploy]:
    """Newest first. The latest come twice, since most callers need no others."""
    place = spell_place("deploy", target, command)
    return (deploy for most in (_LATEST, None) for deploy in list_deploys(project, place, most) if not deploy.exit)


def _is_own(project: Project, deploy: Deploy) -> bool:
    return any(open_own(project).find_newest(model.encode(deploy)[:ID_END]))


def _select(project: Project, holding: bytes, most: int | None = None) -> list[bytes]:
    """Newest first."""
    both = (open_own(project), open_copy(project))
    return sorted({line for file in both for line in islice(file.find_newest(holding), most)}, reverse=True)


def _decode(shape: type[Record], line: bytes) -> Record:
    try:
        return model.decode(shape, line)
    except BadInput as error:
        raise sealed.Damaged(f"in the deploy log, {error.cause}") from error

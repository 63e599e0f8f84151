"""Reading and adding to the deploy log. It is in git's folder only, where no commit or sandbox can forge it.

A gate reads it on each deploy, so lines are picked by their bytes, and only those that are needed are parsed.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from sessionloop.base.core import clock, files
from sessionloop.base.core.errors import BadInput, WriteFailed
from sessionloop.records.deploys import model, sealed
from sessionloop.records.deploys.model import ID_END, Answers, Deploy, DeployState, Record, Waiver, spell_place
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.project.project import Project

_MOST_COMMANDS_SHOWN = 10


def locate_own(project: Project) -> Path:
    """What this clone has recorded."""
    return project.repo.common_dir / "sessionloop/deploys/log"


def locate_copy(project: Project) -> Path:
    """What the remote had when it was last asked."""
    return locate_own(project).with_name("remote")


@contextmanager
def lock(project: Project) -> Iterator[None]:
    """It is not the clone's lock, since its holder may wait for the remote. Raises if nothing can be recorded."""
    path = locate_own(project)
    try:
        files.make_closed_folder(path.parent)
    except OSError as error:
        raise WriteFailed(str(path), error.strerror or str(error)) from error
    with files.locked(path.parent):
        yield


def make_id(project: Project) -> str:
    """It sorts after every other, whatever the clocks say."""
    try:
        lines = _read_lines(project)[-1:]
    except sealed.Damaged:
        lines = list(filter(model.LINE_START.match, sealed.read_lines(locate_own(project), as_they_are=True)))
    newest = [int(line[:ID_END].split(b'"')[-1].partition(b"-")[0]) for line in lines]
    moment = int(clock.now().timestamp() * 1_000_000)
    return f"{max([moment, *(order + 1 for order in newest)]):017d}-{os.urandom(3).hex()}"


def add(project: Project, records: Iterable[Deploy | Waiver | Answers]) -> None:
    """The caller holds the lock."""
    sealed.append_lines(locate_own(project), map(model.encode, records))


def list_deploys(project: Project, holding: bytes = b'"kind":"deploy"') -> Iterator[Deploy]:
    """Newest first."""
    lines = (line for line in reversed(_read_lines(project)) if holding in line)
    for _, changes in groupby(lines, key=lambda line: line[:ID_END]):
        versions = [_decode(Deploy, line) for line in changes]
        latest = max(versions, key=lambda deploy: (deploy.state is DeployState.ENDED, deploy.exit is not None))
        yield latest._replace(closed=any(deploy.closed for deploy in versions))


def find_live(project: Project, target: str, command: str = "") -> Deploy | None:
    """The last deploy that did not fail, to a target or, where there is none, by a command."""
    deploys = list_deploys(project, spell_place("deploy", target, command))
    return next((deploy for deploy in deploys if not deploy.exit), None)


def list_live(project: Project) -> list[Deploy]:
    """Of each target, and of the commands that were used last."""
    places: dict[tuple[bytes, object], bytes] = {}
    for line in reversed(_read_lines(project)):
        if (start := model.LINE_START.match(line)) and start["kind"] == b"deploy":
            places.setdefault((start["target"], start["target"] == b'""' and start["command"]), line)
    named = [line for (_, command), line in places.items() if not command]
    unnamed = [line for (_, command), line in places.items() if command]
    last = [_decode(Deploy, line) for line in (*named, *unnamed[:_MOST_COMMANDS_SHOWN])]
    return list(filter(None, (find_live(project, deploy.target, deploy.command) for deploy in last)))


def list_unended(project: Project, target: str) -> list[Deploy]:
    place = spell_place("deploy", target)
    lines = [line for line in _read_lines(project) if place in line]
    ended = {line[:ID_END] for line in lines if b'"state":"started"' not in line}
    unended = {line[:ID_END]: line for line in lines if line[:ID_END] not in ended}
    return [_decode(Deploy, line) for line in unended.values()]


def list_open_overrides(project: Project) -> list[Deploy]:
    return [deploy for deploy in list_deploys(project, b',"override":"') if not deploy.closed]


def list_waivers(project: Project, target: str) -> list[Waiver]:
    place = spell_place("waiver", target)
    return [_decode(Waiver, line) for line in _read_lines(project) if place in line]


def read_baselines(project: Project) -> tuple[Baseline, ...]:
    """The newest of each target."""
    parts = (line.partition(b',"kind":"answers"') for line in _read_lines(project) if b'"answers"' in line)
    newest = {start[ID_END:]: start + kind + rest for start, kind, rest in parts if kind}
    return tuple(baseline for line in newest.values() for baseline in _decode(Answers, line).baselines)


def repair(project: Project) -> bool:
    """Keep the records that can be read, and the damaged file beside them. The caller holds the lock."""
    path = locate_own(project)
    try:
        sealed.read_lines(path)
    except sealed.Damaged:
        files.replace(path.with_name(f"damaged-{make_id(project)}"), path.read_bytes(), files.OWNER_ONLY)
        sealed.replace_lines(path, filter(model.is_record, sealed.read_lines(path, as_they_are=True)))
        return True
    return False


def _read_lines(project: Project) -> list[bytes]:
    paths = [path for path in (locate_own(project), locate_copy(project)) if path.exists()]
    facts = [(path, (stat := path.stat()).st_size, stat.st_mtime_ns) for path in paths]
    known: tuple[object, list[bytes]] = project.cache.get(_read_lines, (None, []))
    if known[0] != facts:
        lines = dict.fromkeys(line for path in paths for line in sealed.read_lines(path) if line.startswith(b"{"))
        known = project.cache[_read_lines] = (facts, sorted(lines))
    return known[1]


def _decode(shape: type[Record], line: bytes) -> Record:
    try:
        return model.decode(shape, line)
    except BadInput as error:
        raise sealed.Damaged(f"in the deploy log, {error.cause}") from error

"""The named targets' log on the trunk's remote: a chain of commits, each with some records as its message."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure
from sessionloop.records.deploys import log, model, sealed
from sessionloop.records.deploys.model import Answers, Deploy, Waiver
from sessionloop.repo.git import exchange, program
from sessionloop.repo.git.history import contains
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk_remote
from sessionloop.repo.project.user import read_user

REF = exchange.PREFIX + "deploys"
MOST_TRIES = 20
_SUBJECT = b"chore: record a deploy"
_RECORD = b'{"id":'
# As the second line of a body, this says that the commit has every record, so older ones are not read.
_WHOLE = b"whole"
_NO_TARGET = b'","target":"",'


class _Progress(NamedTuple):
    """Our copy's last line: the remote's commit that it goes up to, and how many bytes of our own log it has."""

    seen: str = ""
    sent: int = 0

    def encode(self) -> bytes:
        return f"at {self.sent} {self.seen}".encode()


def find_remote(project: Project) -> str:
    if remote := find_trunk_remote(project, to_write=True):
        return remote
    raise Failure("`share_deploys` is on, and the trunk has no remote", "add one with `git remote add origin URL`")


def pull(project: Project, *, skips_damage: bool = False) -> bool:
    """Bring our copy up to date, and tell whether the remote had moved. The caller holds the lock."""
    remote = find_remote(project)
    tip = exchange.list_tips(project.repo, remote, REF).get(REF, "")
    seen, sent = _read_progress(project)
    is_at_hand = bool(seen and project.history.resolve(seen))
    if tip and not project.history.resolve(tip):
        exchange.fetch(project.repo, remote, [REF], have=seen if is_at_hand else "")
    if tip == seen and not skips_damage:
        return False
    if tip and project.history.resolve(tip) != tip:
        fix = f"delete it with {show_command('git push', remote, ':' + REF)}"
        raise Failure(f"{REF} on {remote} is not a deploy log", fix)
    goes_on = bool(tip and is_at_hand and contains(project.history, tip, seen)) and not skips_damage
    lines, is_whole = (
        _read_records(project, f"{seen}..{tip}" if goes_on else tip, skips_damage) if tip else ([], True)
    )
    if goes_on and not is_whole:
        log.open_copy(project).append([*sorted(lines), _Progress(tip, sent).encode()])
        return True
    # After a `push --mirror` or a force-push the remote lacks some. They become ours, and so are sent again.
    if dropped := sorted(filter(model.is_record, _list_copied(project).difference(lines))):
        log.open_own(project).replace(sorted({*log.open_own(project).find_newest(), *dropped}))
    log.open_copy(project).replace([*sorted(lines), _Progress(tip).encode()])
    return tip != seen


def push(project: Project, records: Sequence[Deploy | Waiver | Answers] = (), *, whole: bool = False) -> bool:
    """Send these, and all of ours that the remote lacks. The caller holds the lock.

    False if another writer came first. Our copy then has what that one wrote.
    """
    seen, sent = _read_progress(project)
    lines = [*_list_unsent(project, sent), *map(model.encode, records)]
    if not lines and not whole:
        return True
    body = [_WHOLE, *sorted(_list_copied(project)), *lines] if whole else lines
    message = b"\n".join([_SUBJECT, b"", sealed.spell_heading(), *body, b""])
    try:
        commit = exchange.make_commit(project.repo, message, seen, read_user(project))
        exchange.push(project.repo, find_remote(project), commit, REF)
    except Failure:
        if not pull(project):
            raise
        # The push may have arrived, though its answer did not.
        return not whole and _list_copied(project).issuperset(lines)
    # The next pull makes up for a copy that could not be written.
    with suppress(Failure):
        log.open_copy(project).append([*lines, _Progress(commit, log.open_own(project).measure()).encode()])
    return True


def repair(project: Project) -> bool:
    """Send the records that can be read as one commit, behind which nobody looks. The caller holds the lock."""
    with suppress(sealed.Damaged):
        pull(project)
        if all(map(model.is_record, _list_copied(project))):
            return False
    pull(project, skips_damage=True)
    if not push(project, whole=True):
        raise Failure("someone has just written to the remote's deploy log", "try again")
    return True


def add_and_send(project: Project, records: Sequence[Deploy | Waiver | Answers]) -> None:
    """What the remote does not take now goes along with the next record."""
    with log.lock(project):
        log.add(project, records)
        if not project.config.share_deploys or not any(record.target for record in records):
            return
        try:
            if not any(push(project) for _ in range(MOST_TRIES)):
                raise Failure("others kept writing to it")
        except Failure as failure:
            project.warn(f"the remote's deploy log will get this at the next gate: {failure.cause}")


def refresh(project: Project) -> bool:
    """For a command that was told to fetch, and can do without. True if it has fetched."""
    with project.best_effort():
        if project.config.share_deploys:
            with log.lock(project):
                pull(project)
            return True
    return False


def _read_progress(project: Project) -> _Progress:
    """A damaged copy is thrown away, and fetched again."""
    try:
        _, sent, seen = next(log.open_copy(project).find_newest(), b"at 0 ").decode().split(" ")
    except sealed.Damaged:
        log.open_copy(project).path.unlink()
        return _Progress()
    return _Progress(seen, int(sent))


def _list_copied(project: Project) -> set[bytes]:
    return set(log.open_copy(project).find_newest(_RECORD))


def _list_unsent(project: Project, sent: int) -> list[bytes]:
    """A start is sent before it is in our own log. Sending a record twice does no harm."""
    own = log.open_own(project)
    lines = own.find_newest(_RECORD, after=sent if sent <= own.measure() else 0)
    named = {line for line in lines if not line.startswith(_NO_TARGET, model.ID_END)}
    oldest = min(named, default=b"")[: model.ID_END]
    for line in log.open_copy(project).find_newest(_RECORD):
        named.discard(line)
        if not named or (sent and line < oldest):
            break
    return sorted(named)


def _read_records(project: Project, span: str, skips_damage: bool) -> tuple[list[bytes], bool]:
    """And whether one commit had all before it. A record is checked in full only when it is used."""
    records: list[bytes] = []
    for commit in program.run(project.repo, "log", "-z", "--format=%H%n%b", span, "--").split(b"\0")[:-1]:
        id, _, body = commit.rstrip(b"\n").partition(b"\n")
        heading, *lines = body.split(b"\n")
        sealed.refuse_newer(heading, REF)
        is_whole = lines[:1] == [_WHOLE]
        lines = lines[is_whole:]
        if skips_damage:
            lines = [line for line in lines if _looks_like_a_record(line) and model.is_record(line)]
        elif heading != sealed.spell_heading() or not all(map(_looks_like_a_record, lines)):
            raise sealed.Damaged(f"commit {id.decode()[:7]} of {REF} on {find_remote(project)} is no deploy record")
        records += lines
        if is_whole:
            return records, True
    return records, False


def _looks_like_a_record(line: bytes) -> bool:
    start = model.LINE_START.match(line)
    return start is not None and start["target"] != b'""' and line.endswith(b"}")

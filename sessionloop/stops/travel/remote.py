"""The parcels on the remotes: where they are, which of them wait, and when this clone's own are removed."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.journal.file import list_entry_ids
from sessionloop.records.sent import register
from sessionloop.records.sent.parcel import REFS, Parcel, parse_commit
from sessionloop.records.sent.register import Waiting
from sessionloop.repo.arrival.judge import judge
from sessionloop.repo.arrival.work import Work
from sessionloop.repo.git import exchange, objects
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.on_disk import read_current
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, find_trunk_remote, list_home_remotes, read_branch
from sessionloop.repo.project.user import is_user


def choose_destination(project: Project, branch: str | None) -> str:
    """Empty if there is none."""
    if project.config.send_to:
        return project.config.send_to
    # Git gives the first and the last part of a key in lower case.
    values = dict(project.open_traces().list_settings())
    names = [values.get(f"branch.{branch}.pushremote"), values.get("remote.pushdefault")]
    return next(filter(None, names), "origin" if "remote.origin.url" in values else "")


def fetch_parcels(project: Project, branch: str | None) -> list[Parcel]:
    """Those on the user's own destination, and on the project's remotes. Raises unless one of them answers."""
    remotes = list(filter(None, dict.fromkeys([choose_destination(project, branch), *list_home_remotes(project)])))
    parcels: dict[str, Parcel] = {}
    failures = []
    for remote in remotes:
        try:
            parcels = {parcel.id: parcel for parcel in _fetch_from(project, remote)} | parcels
        except Failure as failure:
            failures.append(failure)
    if failures and len(failures) == len(remotes):
        raise failures[0]
    for unheard in failures:
        project.warn(unheard.cause)
    return sorted(parcels.values(), key=lambda parcel: parcel.age_key, reverse=True)


def _fetch_from(project: Project, remote: str) -> list[Parcel]:
    """A sender may replace or remove its ref between our two questions, so they are asked twice."""
    repo, attended = project.repo, project.is_attended
    for is_last_try in (False, True):
        tips = exchange.list_tips(repo, remote, f"{REFS}*", attended=attended)
        commits = {ref: objects.read_object(repo, id) for ref, id in tips.items()}
        wanted = [ref for ref, found in commits.items() if found is None]
        try:
            if wanted:
                exchange.fetch(repo, remote, wanted, attended=attended)
        except Failure:
            if is_last_try:
                raise
        commits |= {ref: objects.read_object(repo, tips[ref]) for ref in wanted}
        if all(commits.values()):
            break

    parcels = []
    for ref, found in commits.items():
        try:
            parcel = parse_commit(found.content if found and found.kind == "commit" else b"")
            parcels.append(parcel._replace(id=tips[ref], remote=remote, ref=ref))
        except ValueError as error:
            project.warn(f"{ref} on {remote} is skipped: {error}")
    return parcels


def refresh_waiting(project: Project) -> None:
    """For a command that was told to fetch. It can do without."""
    with project.best_effort():
        parcels = fetch_parcels(project, read_branch(project))
        note_waiting(project, parcels)
        if parcels:
            remove_finished(project, parcels)


def select_newest(parcels: list[Parcel]) -> list[Parcel]:
    """Those that no other goes on from. That outranks their times, since clocks differ."""
    included = {id for parcel in parcels for id in parcel.includes}
    return [parcel for parcel in parcels if parcel.id not in included]


def note_waiting(project: Project, parcels: list[Parcel]) -> None:
    here = register.list_included(one for one in register.read_exchanges(project) if not one.is_away)
    new = [parcel for parcel in select_newest(parcels) if parcel.id not in here and not register.is_expired(parcel)]
    waiting = [
        Waiting(
            parcel._replace(files={}, staged={}, added=(), folders={}, private={}),
            sum(not is_own_file(project, path) for path in parcel.files),
            is_user(project, parcel.author, parcel.address),
        )
        for parcel in new
        if not _has_landed(project, parcel)
    ]
    with project.lock():
        register.save_waiting(project, waiting)


def remove_finished(project: Project, parcels: Iterable[Parcel]) -> None:
    """Those among them that are this clone's own, once their work has landed or they are old."""
    own = [parcel for parcel in parcels if parcel.ref.startswith(f"{REFS}{register.name_sender(project)}/")]
    finished = [
        one
        for one in own
        if register.is_expired(one) or (_has_landed(project, one) and not _is_still_open(project, one))
    ]
    for remote in {parcel.remote for parcel in finished} if not project.writer.dry_run else ():
        refs = [parcel.ref for parcel in finished if parcel.remote == remote]
        with project.best_effort():
            exchange.replace(project.repo, remote, dict.fromkeys(refs, ""), attended=project.is_attended)
            with project.lock():
                register.forget_refs(project, remote, refs)


def _has_landed(project: Project, parcel: Parcel) -> bool:
    known: dict[str, bool] = project.cache.setdefault(_has_landed, {})
    if parcel.id not in known:
        known[parcel.id] = _is_on_trunk(project, parcel)
    return known[parcel.id]


def _is_on_trunk(project: Project, parcel: Parcel) -> bool:
    """Whether a remote's trunk has its commits, and a new version of each of its files.

    The notes of a branch end with its work. The trunk's go on, so there the journal must have them. A fork's
    copy of the trunk ends no branch.
    """
    trunk = find_trunk(project)
    remote = "" if parcel.branch == trunk.name else f"{find_trunk_remote(project)}/"
    tips = [tip for ref, tip in trunk.tips.items() if ref.startswith(f"refs/remotes/{remote}")]
    work = {path: file for path, file in parcel.files.items() if not is_own_file(project, path)}
    needs_notes = parcel.branch == trunk.name or not (work or parcel.head != parcel.fork)
    with suppress(Failure):
        for tip in tips if project.history.resolve(parcel.head) else ():
            if any(project.history.list_blobs(tip, path).get(path, "") == file.base for path, file in work.items()):
                continue
            if needs_notes and parcel.headline.stop not in list_entry_ids(CommitView(project, tip, fetch=False)):
                continue
            if judge(project, Work(parcel.head, partial(is_own_file, project)), tip, quick=True).has_arrived:
                return True
    return False


def _is_still_open(project: Project, parcel: Parcel) -> bool:
    """Someone else may have changed a file on the trunk, while ours is still uncommitted just as it was sent."""
    head = project.resolve_head()
    return any(
        read_current(project.root / path).has_blob(file.blob)
        and not (head and project.history.list_blobs(head, path).get(path) == file.blob)
        for path, file in parcel.files.items()
        if file.blob and not is_own_file(project, path)
    )

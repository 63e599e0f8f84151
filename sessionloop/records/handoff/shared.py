"""What holds on every branch: the open threads, and the baselines of the config's checks.

They are those of NEXT_SESSION.md, with the changes that pending files have made to them.
"""

from contextlib import suppress
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.legacy.baselines import PARTIAL_LIST_KEY
from sessionloop.records.handoff.model import Handoff, list_baselines
from sessionloop.records.handoff.pending_form import ThreadChanges, parse_stop, parse_thread_changes
from sessionloop.records.pending import folder
from sessionloop.records.pending.names import PendingName
from sessionloop.records.pending.stops import select_binding
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.project.project import Project

_IN_A_THREADS_TITLE = b" threads"
_IN_A_SHARED_BASELINE = b"config: true"


class Shared(NamedTuple):
    threads: tuple[str, ...]
    baselines: dict[str, Baseline]

    def apply_to(self, handoff: Handoff) -> Handoff:
        handoff = handoff._replace(threads=self.threads)
        if handoff.state is None:
            return handoff._replace(shared_checks=tuple(self.baselines.values()))
        checks = {baseline.name: baseline for baseline in handoff.state.checks} | self.baselines
        return handoff._replace(state=handoff.state._replace(checks=tuple(checks.values())))


def read_shared(project: Project, root: Handoff, *, without: PendingName | None = None) -> Shared:
    """`without` is a file that is about to be replaced."""
    threads = root.threads
    for name in list_thread_stops(project):
        if name != without and not (root.state and name.id in root.state.folded_stops):
            threads = _apply_changes(threads, _read_thread_changes(project, name))
    return Shared(threads, _read_baselines(project, root, without))


def list_thread_stops(project: Project) -> list[PendingName]:
    return select_binding(project, _IN_A_THREADS_TITLE)


def compare_threads(old: tuple[str, ...], new: tuple[str, ...]) -> ThreadChanges:
    return ThreadChanges(opened=text.without(new, old), closed=text.without(old, new))


def _read_thread_changes(project: Project, name: PendingName) -> ThreadChanges:
    known: dict[object, ThreadChanges] = project.cache.setdefault(_read_thread_changes, {})
    document = folder.read_file(project, name)
    if document not in known:
        known[document] = parse_thread_changes(document)
    return known[document]


def _apply_changes(threads: tuple[str, ...], changes: ThreadChanges) -> tuple[str, ...]:
    if changes.closed:
        threads = text.without(threads, changes.closed)
    return threads + tuple(thread for thread in changes.opened if thread not in threads)


def _read_baselines(project: Project, root: Handoff, without: PendingName | None) -> dict[str, Baseline]:
    """A stop that changes a baseline lists them all, so a line's older stops need no reading."""
    config = None
    with suppress(Failure):
        config = project.config
    if config is None or not config.checks:
        return {}
    from sessionloop.repo.checks.named import select_baselines

    candidates: list[Baseline] = []
    finished_lines = set()
    for name in reversed(select_binding(project, _IN_A_SHARED_BASELINE)):
        if name != without and name.line_key not in finished_lines:
            candidates += list_baselines(parse_stop(name, folder.read_file(project, name)).handoff).values()
            if not folder.may_contain(project, name, PARTIAL_LIST_KEY):
                finished_lines.add(name.line_key)
    selected = select_baselines(config, [*candidates, *list_baselines(root).values()])
    return {baseline.name: baseline for _, baseline in selected}

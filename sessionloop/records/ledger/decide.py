"""The `decide` command: add one decision to the ledger."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import dates, escaping
from sessionloop.base.formats.textfile import is_markdown
from sessionloop.base.secrets.sanitize import sanitize
from sessionloop.records.ledger import cached, discovery, likeness
from sessionloop.records.ledger.decision import REVERSIBILITIES, Decision, DecisionStatus
from sessionloop.records.ledger.protocol import Addition, Ledger
from sessionloop.records.ledger.query import add_pending
from sessionloop.records.ledger.record_names import get_folder
from sessionloop.records.ledger.references import DecisionIndex, mark_superseded
from sessionloop.records.ledger.unexplained import report_outer_indexes, report_unexplained
from sessionloop.records.ledger.upkeep import list_rivalries
from sessionloop.records.notes.size import check_size
from sessionloop.repo.git import discover
from sessionloop.repo.git.operations import refuse_during_operation
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending
from sessionloop.repo.project.user import read_user

# What may stand before the number in ids such as AD-007, ADR-7, DEC_7 or #7.
_BEFORE_THE_NUMBER = "ADRCEadrce#-_0"


class DecideRequest(NamedTuple):
    """A decision as the user gives it. `revisit` is a date, or a span from now like 90d."""

    title: str
    context: str = ""
    decision: str = ""
    rejected: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    affects: tuple[str, ...] = ()
    reversibility: str | None = None
    check: str = ""
    revisit: str | None = None


class DecideResult(NamedTuple):
    """`path` is the file that holds the entry: the `ledger` itself, or a record in it if it is a folder."""

    ledger: str
    path: str
    id: str | None
    title: str
    is_repeat: bool = False
    superseded: tuple[Decision, ...] = ()
    similar: tuple[Decision, ...] = ()
    heading: str = ""
    unexplained: tuple[str, ...] = ()
    is_new_ledger: bool = False


def decide(
    project: Project, request: DecideRequest, list_vanished: Callable[[], list[Decision]] = list
) -> DecideResult:
    """Add the decision, unless the ledger already has an active entry that says the same.

    It gets no id of a decision that has vanished, unless it is that decision made again.
    """
    refuse_during_operation(project.repo)
    new = _make_decision(project, request)
    with project.lock():
        ledger = cached.open_ledger(project, discovery.choose_destination(project))
        whole = (
            cached.read_content(project)
            if discovery.list_folders(project, discovery.locate_ledger(project))[1:]
            else ledger
        )
        index = DecisionIndex(mark_superseded(add_pending(project, whole.decisions)))
        superseded = tuple(_find_named(index, name, ledger.path) for name in new.supersedes)
        _approve_check(project, new.check)
        result = DecideResult(
            ledger.path,
            "",
            None,
            new.title,
            heading=ledger.heading,
            unexplained=report_unexplained(project, ledger),
        )
        if (same := likeness.find_repeated(index, new, superseded)) and _is_in(ledger, same):
            # A kill may have come between the writes.
            if superseded and not writes_pending(project):
                _extend_indexes(project, ledger, same)
                _set_statuses(project, superseded, same, {})
            return result._replace(path=same.path, id=same.shown_id, title=same.title, is_repeat=True)
        others = [
            old
            for old in list_vanished()
            if text.comparison_key(old.title) != text.comparison_key(new.title)
            and (whole is ledger or _is_in(ledger, old))
        ]
        is_new = not (project.exists(ledger.path) or _goes_to_pending(project, ledger.path))
        new = new._replace(supersedes=tuple(render_reference(index, old, ledger.path) for old in superseded))
        addition = _write_entry(project, ledger, new, others)
        written = new._replace(id=addition.id, path=addition.path)
        _set_statuses(project, superseded, written, {addition.path: addition.data})
    _warn_of_earlier_successors(project, index, new._replace(id=addition.id), superseded)
    similar = likeness.find_similar([old for old in index.decisions if old not in superseded], new)
    if is_new:
        project.warn(f"no ledger was found, so this decision starts {ledger.path}")
    return result._replace(
        path=addition.path, id=addition.id, superseded=superseded, similar=similar, is_new_ledger=is_new
    )


def _is_in(ledger: Ledger, decision: Decision) -> bool:
    """Two packages may well decide the same."""
    return decision.is_pending or ledger.path in (decision.path, get_folder(decision.path))


def _make_decision(project: Project, request: DecideRequest) -> Decision:
    """The request as an entry that is safe to write, with today's date and the author."""
    revisit = ""
    if request.revisit:
        revisit = dates.parse_option(request.revisit, "--revisit").date().isoformat()
    given = Decision(
        request.title,
        context=request.context,
        decision=request.decision,
        rejected=request.rejected,
        supersedes=request.supersedes,
        affects=request.affects,
        reversibility=request.reversibility or "",
        check=request.check,
        revisit=revisit,
    )
    _validate_input(project, given)
    new = sanitize(given)
    if not new.title:
        raise BadInput("the decision has no title", 'give one: sessionloop decide "Keep invoices in Postgres"')
    return new._replace(
        title=text.one_line(new.title),
        affects=tuple(map(text.one_line, new.affects)),
        date=clock.today(),
        author=read_user(project).name,
    )


def _validate_input(project: Project, given: Decision) -> None:
    check_size(len(repr(given)))
    if given.reversibility and given.reversibility not in REVERSIBILITIES:
        raise BadInput(
            f"--reversibility cannot be {given.reversibility}", f"use one of {', '.join(REVERSIBILITIES)}"
        )
    if not given.check:
        return
    from sessionloop.repo.checks import approvals

    # A secret in other text is redacted, but a redacted command would be another command.
    if "\n" in given.check.strip() or not approvals.filter_recordable(project, (given.check,)):
        raise BadInput("--check must be one line, with no secret in it", "move it into a script, and name that")


def _find_named(index: DecisionIndex, name: str, ledger_path: str) -> Decision:
    """The one entry that a `--supersedes` value means."""
    meanings = index.look_up(name) or _look_up_title(index, name) or _look_up_number(index, name)
    meanings = [one for one in meanings if get_folder(one.path) == ledger_path] or meanings
    if not meanings:
        raise BadInput(f"{ledger_path} has no decision {name}", "`sessionloop decisions` lists them")
    if len(meanings) > 1:
        choices = " or ".join(f"{index.choose_name(decision)} ({decision.title})" for decision in meanings)
        raise BadInput(f"{name} could mean {len(meanings)} decisions", f"name {choices}")
    return meanings[0]


def _look_up_title(index: DecisionIndex, title: str) -> list[Decision]:
    wanted = text.comparison_key(title)
    return [decision for decision in index.decisions if text.comparison_key(decision.title) == wanted]


def _look_up_number(index: DecisionIndex, number: str) -> list[Decision]:
    """A bare 7 means AD-007."""
    if not number.isdecimal():
        return []
    wanted = number.lstrip("0")
    return [
        decision for decision in index.decisions if decision.id and decision.id.lstrip(_BEFORE_THE_NUMBER) == wanted
    ]


def _approve_check(project: Project, check: str) -> None:
    """The user typed the command, so `drift` may run it in this clone."""
    if check:
        from sessionloop.repo.checks import approvals

        with project.best_effort():
            approvals.approve(project, [check])


def _warn_of_earlier_successors(
    project: Project, index: DecisionIndex, new: Decision, superseded: tuple[Decision, ...]
) -> None:
    ended = [old for old in superseded if old.status is DecisionStatus.SUPERSEDED]
    if not ended:
        return
    rivalries = list_rivalries(DecisionIndex(mark_superseded([*index.decisions, new])))
    for old in ended:
        messages = (rivalry.message for rivalry in rivalries if rivalry.old == old)
        project.warn(next(messages, f"{old.name} was already superseded"))


def _write_entry(project: Project, ledger: Ledger, new: Decision, vanished: list[Decision]) -> Addition:
    if _goes_to_pending(project, ledger.path):
        from sessionloop.records.ledger.pending_decisions import add_pending_decision

        return Addition(project.show_path(add_pending_decision(project, new).path), b"", new.name)
    addition = ledger.plan_addition(new, list_taken_elsewhere(project, ledger.path) + vanished)
    write_addition(project, addition)
    cached.keep_addition(project, ledger, addition)
    # A team's branch only adds files, so there `collect` extends the index.
    if not writes_pending(project):
        _extend_indexes(project, ledger, new._replace(id=addition.id, path=addition.path))
        report_outer_indexes(project, ledger, addition.path)
    return addition


def _extend_indexes(project: Project, ledger: Ledger, new: Decision) -> None:
    for rows in ledger.plan_index_rows([new]):
        write_addition(project, rows)


def _set_statuses(project: Project, olds: tuple[Decision, ...], new: Decision, unwritten: dict[str, bytes]) -> None:
    """The new entry is written by now, so a fault here is only a warning."""
    if not olds:
        return
    from sessionloop.records.ledger.supersede import plan_statuses

    with project.best_effort():
        for edit in plan_statuses(project, [(old, new) for old in olds], unwritten):
            if not edit.data or not writes_pending(project):
                write_addition(project, edit)
            elif edit.path in (old.path for old in olds):
                when = "the private layout writes nothing to the repo"
                if project.layout is Layout.TEAM:
                    when = "`sessionloop collect` sets it once this branch has landed"
                project.warn(f"{edit.path} keeps its status; {when}")


def write_addition(project: Project, addition: Addition) -> None:
    if addition.warning:
        project.warn(addition.warning)
    if addition.data:
        project.write(addition.path, addition.data)


def _goes_to_pending(project: Project, ledger_path: str) -> bool:
    """A folder has a file a record already, so a team's branch only adds one there too."""
    if project.layout is Layout.TEAM and discovery.is_folder(project, ledger_path):
        return False
    return writes_pending(project)


def list_taken_elsewhere(project: Project, path: str) -> list[Decision]:
    """The ids on other branches and in other worktrees are taken too."""
    return _read_other_branches(project, path) + _read_other_worktrees(project, path)


def render_reference(index: DecisionIndex, old: Decision, destination: str) -> str:
    """How the new entry names one that it supersedes. `references.py` reads this back."""
    is_record_in_folder = old.path != destination and not old.is_pending
    if is_record_in_folder and is_markdown(old.path):
        start = get_folder(destination) if is_markdown(destination) else destination
        name = index.choose_name(old, start)
        return f"[{name}]({posixpath.relpath(f'/{old.path}', f'/{start}')})"
    if old.id:
        return index.choose_name(old)
    # A hash alone tells a reader nothing, so the title follows it.
    title = escaping.escape_line(text.shorten(old.title, 60)).replace("(", "").replace(")", "")
    return f"{old.name} ({title})"


def _read_other_branches(project: Project, path: str) -> list[Decision]:
    history = project.history

    def identify_version(commit: str) -> frozenset[tuple[str, str]]:
        return frozenset(discovery.list_blobs_at(project, commit, path, with_packages=False).items())

    # Each version of the ledger is read once. There is no need to read an empty one, or HEAD's own.
    seen: set[frozenset[tuple[str, str]]] = {frozenset()}
    tips = set(history.list_refs().values())
    if head := history.resolve("HEAD"):
        seen.add(identify_version(head))
    decisions = []
    for tip in tips:
        version = identify_version(tip)
        if version not in seen:
            seen.add(version)
            decisions += _read_branch(project, tip, path)
    return decisions


def _read_branch(project: Project, tip: str, path: str) -> list[Decision]:
    """A partial clone need not fetch a folder's records, whose names hold their numbers."""
    is_folder = discovery.is_folder(project, path)
    view = CommitView(project, tip, fetch=not is_folder)
    view.tolerate_faults()
    view.warnings = []
    decisions = discovery.read_ledger(view, path).decisions
    if view.faults and not is_folder:
        project.warn(f"another branch's {path} could not be fetched, so its numbers were not checked")
    return decisions


def _read_other_worktrees(project: Project, path: str) -> list[Decision]:
    decisions = []
    for worktree in discover.list_other_worktrees(project.repo):
        with project.best_effort():
            decisions += cached.open_ledger(Project(worktree), path).decisions
    return decisions

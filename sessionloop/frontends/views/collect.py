"""The outcome of `collect`."""

from collections.abc import Iterable

from sessionloop.base.core import text
from sessionloop.frontends.views.columns import join_lines, render_section
from sessionloop.frontends.views.reply import Reply, choose_verb, describe_writes
from sessionloop.records.handoff.ended import Ended
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.stops.collect.collect import Collection, CollectRequest
from sessionloop.stops.collect.decisions import Numbered


def render_collection(project: Project, request: CollectRequest, result: Collection) -> Reply:
    folded = result.folded
    lines = [
        _describe_outcome(project, result),
        render_section("Decisions", map(_describe_numbered, folded.decisions)),
        render_ended(folded.ended),
        describe_writes(project),
        _describe_kept(request, result),
    ]
    if result.unlanded:
        lines.append(f"Not on the trunk yet: {text.count(result.unlanded, 'file')}")
    if result.commit:
        lines.append(f"Committed: {result.commit[:7]}")
    data = {
        "collected": folded.deleted,
        "numbered": [decision._asdict() for decision in folded.decisions],
        "left": [path for path, _ in folded.kept],
        "ended": [ended._asdict() for ended in folded.ended],
        "commit": result.commit,
    }
    return Reply(join_lines(*lines), data)


def render_ended(branches: Iterable[Ended]) -> str:
    rows = []
    for ended in branches:
        notes = [*(f"next: {step}" for step in ended.next), *(f"blocker: {blocker}" for blocker in ended.blockers)]
        rows.append(join_lines(ended.branch, *notes))
    return render_section("Ended with a merge", rows)


def _describe_outcome(project: Project, result: Collection) -> str:
    folded = result.folded
    if project.layout is Layout.PRIVATE:
        return "The private layout has nothing to collect."
    if not (folded.deleted or folded.entries or folded.decisions):
        return "There is nothing to collect."
    verb = choose_verb(project, done="Collected", dry_run="Would collect")
    entries = text.count(folded.entries, "journal entry", "journal entries")
    decisions = text.count(len(folded.decisions), "decision")
    if not folded.deleted:
        return f"{verb} {entries} and {decisions}."
    return f"{verb} {text.count(len(folded.deleted), 'pending file')}: {entries} and {decisions}."


def _describe_numbered(decision: Numbered) -> str:
    if decision.id is None:
        return f"{decision.name} {decision.title}"
    return f"{decision.id} (was {decision.name}) {decision.title}"


def _describe_kept(request: CollectRequest, result: Collection) -> str:
    rows = [f"{path} {condition.value}" for path, condition in result.folded.kept]
    if not rows:
        return ""
    advice = "`sessionloop collect --edited` folds in what can be read. After that, `git rm` them."
    if request.edited:
        advice = "See that the root files have what matters, then `git rm` them."
    return join_lines(render_section("Not deleted", rows), advice)

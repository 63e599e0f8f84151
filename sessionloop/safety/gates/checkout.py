"""Whether the decisions hold in a pushed commit, as far as the checkout can tell."""

from functools import cached_property

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.formats.named_paths import NamedPaths
from sessionloop.records.handoff.git_state import only_records_changed
from sessionloop.records.handoff.own_files import list_uncommitted_work
from sessionloop.records.ledger import upkeep
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import select_enforced
from sessionloop.repo.git import quoting
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.verdict import Drift, Verdict
from sessionloop.safety.gates import enforced
from sessionloop.safety.gates.finding import Finding


class Checkout:
    """A push sends commits, and a check can only run on what is checked out. So it tells only where they agree.

    Where the checks were asked for, as in CI, one that cannot tell refuses.
    """

    def __init__(self, project: Project, snapshot: Snapshot, decisions: list[Decision], *, must_tell: bool) -> None:
        self._project = project
        self._snapshot = snapshot
        self._decisions = decisions
        self._rule_of_doubt = "scan-failed" if must_tell else "unchecked-decision"

    def judge(self, commit: str, pushed: list[Decision], paths: list[str]) -> dict[Decision, Finding]:
        """`pushed` are the commit's decisions. One that is not committed yet binds too."""
        project = self._project
        due_there = enforced.select_due(project, pushed, paths)
        if not only_records_changed(project, self._snapshot.head, commit):
            fix = f"to run it, first {show_command('git switch --detach', commit[:12])}"
            return {one: self._doubt(one, f"{commit[:7]} is not what is checked out", fix) for one in due_there}
        due = enforced.select_due(project, self._decisions, paths)
        why, fix = "the checkout's ledger has ended it, and the pushed one has not", "commit the ledger"
        hashes = {decision.hash for decision in due}
        findings = {one: self._doubt(one, why, fix) for one in due_there if one.hash not in hashes}
        for decision, row in enforced.judge_decisions(project, due).items():
            if finding := self._judge_row(decision, row):
                findings[decision] = finding
        return findings

    def _judge_row(self, decision: Decision, row: Drift) -> Finding | None:
        if row.verdict not in (Verdict.MATCHED, Verdict.CONCERNING):
            verb = "is " if row.verdict is Verdict.SKIPPED else ""
            return self._doubt(decision, f"its check {verb}{row.message}", row.fix)
        has_failed = row.verdict is Verdict.CONCERNING
        named = NamedPaths([decision.check])
        seen = [path for path in self._uncommitted if named.has(path) or select_enforced([decision], [path])]
        if not seen:
            return enforced.report_broken(decision, row) if has_failed else None
        outcome = f"fails ({enforced.quote_output(row)})" if has_failed else "passes"
        paths = text.join_first(list(map(quoting.quote, seen)))
        why = f"its check {outcome}, but it sees uncommitted changes to {paths}"
        return self._doubt(decision, why, "commit them, or run `git stash -u`")

    def _doubt(self, decision: Decision, why: str, fix: str) -> Finding:
        subject = upkeep.describe_entry(decision.name, decision)
        return Finding(self._rule_of_doubt, f"cannot tell whether {subject} holds: {why}", fix)

    @cached_property
    def _uncommitted(self) -> list[str]:
        """`init` adds our merge driver to `.gitattributes`, and no check sees that."""
        changes = list_uncommitted_work(self._project, self._snapshot)
        return [change.path for change in changes if change.path != ".gitattributes"]

"""The verdict of the pre-push hook."""

from collections.abc import Sequence

from sessionloop.base.core.errors import COULD_NOT, Failure
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import join_paragraphs, render_field
from sessionloop.frontends.views.findings import choose_exit_code, list_warnings, render_findings
from sessionloop.frontends.views.reply import Reply
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding, describe_refusal, is_inconclusive, select_blocking
from sessionloop.safety.gates.rule_files import DEPLOY_RULE

_COULD_NOT_CHECK = render_field("Push stopped", "sessionloop could not check it.", marks.BAD)
_WAY_OUT = "Fix that and push again, or push unchecked with `git push --no-verify`."


def render_push(project: Project, findings: Sequence[Finding]) -> Reply:
    """A hook writes only to stderr, and says nothing about a push that is safe."""
    project.warnings += list_warnings(findings)
    blocking = select_blocking(findings)
    if not blocking:
        return Reply("")
    if is_inconclusive(blocking):
        message = join_paragraphs(_COULD_NOT_CHECK, render_findings(blocking), _WAY_OUT)
    else:
        headline = render_field("Push refused", f"{describe_refusal(blocking, 'it')}.", marks.BAD)
        message = join_paragraphs(headline, render_findings(blocking), _describe_end(blocking))
    return Reply("", code=choose_exit_code(blocking), error=message)


def render_push_failure(failure: Failure) -> Reply:
    return Reply("", code=COULD_NOT, error=join_paragraphs(_COULD_NOT_CHECK + f"\n  {failure}", _WAY_OUT))


def _describe_end(blocking: Sequence[Finding]) -> str:
    if all(finding.rule == DEPLOY_RULE.name for finding in blocking):
        return "Nothing was pushed. For a rollback or an incident, set SESSIONLOOP_OVERRIDE=REASON and push again."
    return "Nothing was pushed."

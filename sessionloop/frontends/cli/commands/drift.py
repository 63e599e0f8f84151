"""sessionloop drift"""

import os

import click

from sessionloop.base.core.errors import BadInput, Failure
from sessionloop.frontends.cli.command import command, offer_files, offer_names, wants_json
from sessionloop.frontends.cli.repeats import prose_option
from sessionloop.frontends.views.drift import render_accepted, render_drift
from sessionloop.frontends.views.reply import Reply, print_notice
from sessionloop.repo.checks.named import require_target
from sessionloop.repo.project.project import Project
from sessionloop.safety.deploy.request import DeployRequest, choose_target, read_override, spell_for_log
from sessionloop.safety.drift.compare import check_drift

# What a shell exits with when it cannot run a command.
_COULD_NOT_START = 127


@command(
    "drift --fetch -- ./deploy.sh",
    "drift --checks-only --target prod -- ./deploy.sh",
    'drift --accept replicas --reason "Scaled up for the sale"',
    'drift --override "Rolling back" -- ./deploy.sh',
    writes=True,
    context_settings={"allow_interspersed_args": False},
)
@click.option("--strict", is_flag=True, help="Fail on expected changes too.")
@click.option("--fetch", is_flag=True, help="Fetch first, in a fork from the trunk's remote too.")
@click.option("--checks-only", is_flag=True, help="The deploy gate for CI: it leaves out what a handoff records.")
@click.option("--target", metavar="NAME", shell_complete=offer_names("target"), help="One of the config's targets.")
@click.option(
    "--accept",
    metavar="NAME",
    shell_complete=offer_names("baseline"),
    help="Accept the change in NAME as intended, and compare with its new value from now on.",
)
@prose_option("--reason", help="Why the change is accepted. It goes in the journal.")
@click.option("--override", metavar="REASON", help="Run COMMAND in spite of every finding. This is recorded.")
@click.argument("command", nargs=-1, metavar="[-- COMMAND...]", shell_complete=offer_files)
def main(
    project: Project,
    strict: bool,
    fetch: bool,
    checks_only: bool,
    target: str | None,
    accept: str | None,
    reason: str,
    override: str | None,
    command: tuple[str, ...],
) -> Reply:
    """See what has changed since the handoff: commits, files, and the answers of your checks.

    It exits 1 if a change is concerning, and 3 if something could not be checked.

    With COMMAND, it is the deploy gate: that runs only if this commit is safe to ship. Its exit code is passed on.
    """
    if checks_only and (fetch or accept is not None):
        raise BadInput("--checks-only goes with neither --fetch nor --accept", "leave one of them out")
    if accept is not None and command:
        raise BadInput("--accept takes no command", "accept first, then run the gate")
    if override is not None and not command:
        raise BadInput("--override needs a command", "add `-- COMMAND`; for a push, set SESSIONLOOP_OVERRIDE")
    chosen = choose_target(project.config, target, command)
    if accept is not None:
        from sessionloop.safety.deploy import accept as accepting

        return render_accepted(project, accepting.accept(project, accept, reason, chosen))
    if not command and not checks_only:
        report = check_drift(project, fetch=fetch, target=chosen)
        return render_drift(report, report.choose_exit_code(strict=strict))
    request = DeployRequest(
        chosen,
        spell_for_log(command),
        override="" if override is None else read_override(override),
        is_checks_only=checks_only,
        is_strict=strict,
        fetches=fetch,
    )
    return _guard(project, request, command)


def _guard(project: Project, request: DeployRequest, command: tuple[str, ...]) -> Reply:
    from sessionloop.frontends.cli.foreground import hand_over
    from sessionloop.frontends.views import deploy as view
    from sessionloop.records.deploys.model import DeployState
    from sessionloop.safety.deploy.judge import judge_deploy
    from sessionloop.safety.deploy.record import begin_deploy, end_deploy

    ruling = judge_deploy(project, request)
    if not command:
        return view.render_ruling(ruling)
    deploy = None
    if ruling.may_go and not project.writer.dry_run:
        ruling, deploy = begin_deploy(project, ruling, DeployState.STARTED)
    if not ruling.may_go:
        return view.render_refusal(ruling)
    if project.writer.dry_run:
        return view.render_dry_run(ruling)
    print_notice(view.render_outlook(ruling))
    variables = require_target(project.config, request.target).env if request.target else {}
    try:
        exit_code = hand_over(command, keep_stdout_clean=wants_json(), environment={**os.environ, **variables})
    except Failure:
        end_deploy(project, ruling, deploy, _COULD_NOT_START)
        raise
    return view.render_aftermath(ruling, exit_code, end_deploy(project, ruling, deploy, exit_code))

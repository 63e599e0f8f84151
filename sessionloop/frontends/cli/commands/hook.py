"""`sessionloop hook`, for its help. `__main__` runs installed hooks without coming here."""

import click

from sessionloop.base.hosts.shared.registry import list_hosts_with_hooks
from sessionloop.frontends.cli.command import format_examples
from sessionloop.frontends.triggers.dispatch import run_hook


def _build_help() -> str:
    *hosts, last_host = list_hosts_with_hooks()
    return (
        "Answer an installed hook, whose payload is on stdin. You need not run this yourself.\n\n"
        f"HOST is {', '.join(hosts)} or {last_host}, and EVENT is start, prompt, stop, compact, end, shell or "
        "edit. For the host git, EVENT is pre-push, pre-commit or merge."
    )


@click.command(
    help=_build_help(),
    epilog=format_examples("hook claude start < payload.json"),
    context_settings={"ignore_unknown_options": True},
)
@click.argument("args", nargs=-1, metavar="HOST EVENT")
def main(args: tuple[str, ...]) -> int:
    return run_hook(list(args))

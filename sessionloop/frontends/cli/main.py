"""The command line. A command's module is imported only when it runs, so that `--help` stays instant."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING

import click

from sessionloop import __version__
from sessionloop.base.core.errors import BAD_INPUT

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_DAILY = "Every day"
GROUPS = {
    _DAILY: {
        "catchup": "Start here: see what has changed, and what to do next.",
        "wrap": "Stop safely, and leave a handoff for next time.",
        "checkpoint": "Save your place in the middle of the work.",
        "drift": "See what has changed since the handoff, or guard a deploy.",
        "decide": "Record a decision, and why it was made.",
        "open-loops": "List what is still unfinished, or close an item.",
        "status": "See the task and next step of every branch and worktree.",
    },
    "Records": {
        "log": "Read and search all that was recorded, or make a page of it.",
        "why": "See the decisions and the wraps behind a file.",
        "decisions": "List and search the decisions, or show one whole.",
        "resume": "List the parked tasks, take one up, or close it.",
        "take": "Continue from work that was sent from another clone.",
        "restore": "Bring back uncommitted work and notes that were lost.",
        "collect": "Move a team's merged notes into the shared files.",
        "memory": "Show what past sessions learned.",
        "resource": "Keep track of temporary things outside git, such as a VM.",
    },
    "Set-up": {
        "init": "Choose where notes go, and add the pre-push hook.",
        "install": "Set up git or a coding agent.",
        "uninstall": "Take out what `install` added.",
        "doctor": "Say what is set up, what is wrong, and the fix.",
        "trust": "Approve the commands that this repo would run.",
        "gate": "Check whether it is safe to stop, or to push from CI.",
        "resolve": "Settle a merge conflict in sessionloop's files.",
    },
    "Agents": {
        "session": "Start, log, close and list tracked sessions.",
        "goal": "Store a goal for the next session, or get it back.",
        "compact-check": "Tell an agent whether to compact its conversation now.",
        "heartbeat": "Run the automatic closes and wraps that are due.",
        "mcp": "Serve the daily commands to an agent that has no shell.",
        "hook": "Answer an installed hook. You need not run this yourself.",
    },
}
_SUMMARIES = {name: summary for commands in GROUPS.values() for name, summary in commands.items()}
_NAME_WIDTH = max(map(len, _SUMMARIES))
_INTERRUPTED = 130


class _LazyGroup(click.Group):
    """Each command in `GROUPS` is the function `main` in its file under `commands/`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            return None
        command: click.Command = import_module(
            f"sessionloop.frontends.cli.commands.{cmd_name.replace('-', '_')}"
        ).main
        command.name = cmd_name
        command.short_help = _SUMMARIES[cmd_name]
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        # Parsing is resilient during shell completion, when a half-typed name is no error.
        if name not in _SUMMARIES and not name.startswith("-") and not ctx.resilient_parsing:
            from sessionloop.base.core.text import suggest_nearest

            ctx.fail(f"there is no command `{name}`; {suggest_nearest(name, _SUMMARIES)}")
        return super().resolve_command(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """Click's own would import each command for its summary."""
        from click.shell_completion import CompletionItem

        names = [name for name in _SUMMARIES if name.startswith(incomplete)]
        commands = [CompletionItem(name, help=_SUMMARIES[name]) for name in names]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Only the daily commands are described, unless all were asked for. The others are named."""
        named = []
        for title, commands in GROUPS.items():
            if title == _DAILY or ctx.meta.get("help_all"):
                with formatter.section(title):
                    formatter.write_dl([(name.ljust(_NAME_WIDTH), about) for name, about in commands.items()])
            else:
                named.append((title.ljust(_NAME_WIDTH), " ".join(commands)))
        if named:
            with formatter.section("More commands"):
                formatter.write_dl(named)


def _show_whole_help(context: click.Context, option: click.Parameter, is_given: bool) -> None:
    if is_given and not context.resilient_parsing:
        context.meta["help_all"] = True
        click.echo(context.get_help())
        context.exit()


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog='\b\nExample:\n  sessionloop wrap -m "Backfill half done" --next "Run the backfill for 2024"',
)
@click.version_option(__version__, prog_name="sessionloop", message="%(prog)s %(version)s")
@click.option("-C", "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False), help="Run in DIR.")
@click.option(
    "--help-all", is_flag=True, expose_value=False, callback=_show_whole_help, help="Describe every command."
)
@click.pass_context
def main(context: click.Context, folder: str | None) -> None:
    """Handoffs, decisions and drift checks for work that spans days, kept in your git repo.

    With no command, it says what to do next. Each command has its own --help.
    """
    if folder:
        os.chdir(folder)
    if context.invoked_subcommand is None:
        from sessionloop.frontends.cli.orientation import show_orientation

        show_orientation(context)


def run_command(args: list[str]) -> int:
    try:
        return main(args, prog_name="sessionloop", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        _report_usage_error(error, as_json=_asks_for_json(args))
        return BAD_INPUT
    except click.Abort:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED


def _report_usage_error(error: click.ClickException, *, as_json: bool) -> None:
    from sessionloop.frontends.views.reply import Reply, print_json, print_notice, render_error, reply_to_json

    reason = error.format_message()
    fix = ""
    if isinstance(error, click.UsageError) and error.ctx:
        fix = f"see `{error.ctx.command_path} --help`"
    print_notice(render_error(reason, fix))
    if as_json:
        print_json(reply_to_json(Reply("", code=BAD_INPUT, reason=reason), None))


def _asks_for_json(args: list[str]) -> bool:
    """Click could not parse the options, so this looks for itself. What follows `--` is another program's."""
    if "--" in args:
        args = args[: args.index("--")]
    return "--json" in args

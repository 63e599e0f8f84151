"""`sessionloop mcp`."""

from pathlib import Path

import click

from sessionloop.base.core.errors import Failure
from sessionloop.frontends.cli.command import format_examples
from sessionloop.frontends.views.reply import print_reply, render_failure

_FIX = (
    "install it with the extra `sessionloop[mcp]`: in a clone of sessionloop, run `pipx install --force '.[mcp]'` "
    "or `uv tool install --compile-bytecode --force '.[mcp]'`"
)


@click.command(epilog=format_examples("-C ~/shop mcp"))
def main() -> int:
    """Serve this repo's daily commands over MCP, on stdin and stdout. It needs the extra sessionloop[mcp]."""
    try:
        from sessionloop.frontends.mcp_server.server import build_server
    except ImportError as error:
        reply = render_failure(Failure(f"the MCP server needs version 2 of the MCP SDK ({error})", _FIX))
        print_reply(reply, None, as_json=False)
        return reply.code
    build_server(Path.cwd()).run("stdio")
    return 0

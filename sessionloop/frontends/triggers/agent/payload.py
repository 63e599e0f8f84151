"""Reading what the host sends. The `edit` hook does so before it imports the rest."""

import sys


def read_stdin() -> bytes:
    """Someone who tries the hook at a terminal gives no payload, and is not kept waiting for one."""
    if sys.stdin.isatty():
        return b"{}"
    return sys.stdin.buffer.read()

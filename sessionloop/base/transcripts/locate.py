"""Finding the transcript of the conversation that runs this command."""

import os
import re
from contextlib import suppress
from pathlib import Path

from sessionloop.base.hosts.shared.host import Host
from sessionloop.base.hosts.shared.registry import load_hosts


def find_own_transcript() -> Path | None:
    """If one agent runs another, the environment names both. Ours is the one that was written last."""
    with suppress(OSError):
        paths = [path for host in load_hosts().values() for path in _list_named_transcripts(host)]
        return max(paths, key=os.path.getmtime, default=None)
    return None


def _list_named_transcripts(host: Host) -> list[Path]:
    if host.transcript is None:
        return []
    conversation = os.environ.get(host.transcript.id_variable, "")
    if not re.fullmatch(r"[\w-]+", conversation):
        return []
    return list(host.locate_user_folder().glob(host.transcript.path_pattern.format(id=conversation)))

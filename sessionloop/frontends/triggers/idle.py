"""Ending a prompt or shell hook that has nothing to do, before the rest of the program is imported.

A whole run that had nothing to say leaves a note of what that rested on. While the payload's place, the
environment and those files are the same, only the new prompt or script is looked at. A missing or damaged note
means a whole run. Each import here costs every command of an agent, `typing` too.
"""

import json
import os
import time
import zlib

from sessionloop.base.core.stamps import locate_cache, stamp_path
from sessionloop.frontends.triggers import wording

# What a note must not be older than.
BEGAN = time.time_ns()
_PLACE_KEYS = ("session_id", "agent_id", "cwd", "transcript_path", "tool_name")
_MOST_NEW_BYTES = 1 << 19


def is_idle(host: str, event: str, data: bytes) -> bool:
    """If so, all that the hook has to do is done."""
    try:
        payload = json.loads(data)
        key = _make_key(host, event, payload)
        with open(_locate_note(key), "rb") as file:
            seal, content = file.read().split(b"\n")
        if seal != _seal(key, content):
            return False
        moment, stamps, facts = json.loads(content)
        if any(stamp_path(path, moment) != stamp for path, stamp in stamps.items()):
            return False
        if event == "shell":
            return wording.is_harmless(payload["tool_input"]["command"], facts["words"], hash_word)
        return _answer_prompt(payload["prompt"].strip(), **facts)
    except Exception:
        return False


def leave_note(
    host: str, event: str, payload: dict[str, object], paths: list[str], facts: dict[str, object]
) -> None:
    """`paths` are the files that the run has read, or has looked for. One that has just changed leaves no note."""
    from contextlib import suppress
    from pathlib import Path

    from sessionloop.base.core import files

    stamps = {path: stamp_path(path, BEGAN) for path in (__file__, *paths)}
    if all(stamps.values()):
        key = _make_key(host, event, payload)
        content = json.dumps([BEGAN, stamps, facts]).encode()
        note = Path(_locate_note(key))
        with suppress(OSError):
            files.make_closed_folder(note.parent)
            note.unlink(missing_ok=True)
            with open(note, "xb", opener=files.open_closed) as file:
                file.write(_seal(key, content) + b"\n" + content)


def hash_word(word: str) -> int:
    """A config's words are not copied, since one may be a secret. Two that share a hash only cost a whole run."""
    return zlib.crc32(word.encode()) % (1 << 20)


def _answer_prompt(
    prompt: str, action_file: str, action: dict[str, object], transcript: str, offset: int, marker: str
) -> bool:
    """The file of the last action gets the present time, if it still says what the whole run wrote."""
    if not wording.is_plain_prompt(prompt) or os.path.realpath(action_file) != action_file:
        return False
    if marker and os.path.exists(transcript):
        if not 0 <= os.path.getsize(transcript) - offset < _MOST_NEW_BYTES:
            return False
        with open(transcript, "rb") as file:
            file.seek(offset)
            if marker.encode() in file.read():
                return False
    now = time.strftime("%Y-%m-%dT%H:%M:%S%z")
    new = json.dumps({**action, "at": f"{now[:-2]}:{now[-2:]}"}).encode() + b"\n"
    # Every other writer replaces the file, so a write through this handle cannot undo theirs.
    with open(action_file, "r+b", buffering=0) as file:
        old = file.read()
        if len(old) != len(new) or {**json.loads(old), "at": action["at"]} != action:
            return False
        file.seek(0)
        file.write(new)
    return True


def _make_key(host: str, event: str, payload: dict[str, object]) -> bytes:
    tool = payload.get("tool_input")
    workdir = [tool.get("workdir"), tool.get("dir_path")] if isinstance(tool, dict) else []
    place = [
        sorted(payload),
        *map(payload.get, _PLACE_KEYS),
        *workdir,
        os.path.realpath(str(payload.get("cwd") or ".")),
    ]
    return ascii([host, event, place, sorted(os.environ.items())]).encode()


def _locate_note(key: bytes) -> str:
    """There are 256 places, so the cache does not grow with each conversation."""
    return os.path.join(locate_cache(), f"idle-{zlib.crc32(key) % 256:02x}")


def _seal(key: bytes, content: bytes) -> bytes:
    return b"%x-%x" % (zlib.crc32(key + content), zlib.adler32(key + content))

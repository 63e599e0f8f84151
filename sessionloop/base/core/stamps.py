"""Where caches are, and whether a file has changed since one was made. It imports only what Python has loaded."""

import os
import stat

_SECOND = 1_000_000_000
# A file's time moves in ticks, so a write in the same tick as the last would not show. FAT's tick is two seconds.
_FINE_TICK = _SECOND // 20
_COARSE_TICK = 2 * _SECOND


def locate_cache() -> str:
    """A relative setting is ignored, as XDG says. It would put the cache among a repo's files."""
    setting = os.path.expanduser(os.environ.get("XDG_CACHE_HOME", ""))
    if not os.path.isabs(setting):
        setting = os.path.expanduser("~/.cache")
    return os.path.join(setting, "sessionloop")


def has_changed_since(facts: os.stat_result, moment: int) -> bool:
    """Whether a file may have been written after this moment, which is in nanoseconds."""
    # On Windows, `st_ctime` is when the file was made.
    changed = facts.st_ctime_ns if os.name == "posix" else facts.st_mtime_ns
    return moment - changed < (_FINE_TICK if changed % (_SECOND // 100) else _COARSE_TICK)


def stamp_path(path: str, moment: int) -> str:
    """What a folder lists, or which version of a file this is. Empty if that may be newer than the `moment`."""
    try:
        facts = os.stat(path)
        if stat.S_ISDIR(facts.st_mode):
            return "/".join([".", *sorted(os.listdir(path))])
    except OSError as error:
        return str(error.errno)
    if has_changed_since(facts, moment):
        return ""
    return f"{facts.st_ino} {facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"

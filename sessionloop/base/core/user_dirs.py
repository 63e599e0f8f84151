"""The user's own folders, outside any repo."""

import os
from pathlib import Path

from sessionloop.base.core import stamps

REPO_CONFIG = ".sessionloop/config.yaml"


def home() -> Path:
    return Path(os.path.expanduser("~"))


def path_from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    if not value:
        return None
    # The environment belongs to the process, so a relative path in it starts where the process stands.
    return Path(os.path.abspath(os.path.expanduser(value)))  # noqa: TID251


def state_folder() -> Path:
    return (path_from_environment("XDG_STATE_HOME") or home() / ".local/state") / "sessionloop"


def cache_folder() -> Path:
    return Path(stamps.locate_cache())


def hook_log() -> Path:
    return state_folder() / "hook-errors.log"


def config_home() -> Path:
    return path_from_environment("XDG_CONFIG_HOME") or home() / ".config"


def user_config() -> Path:
    return config_home() / "sessionloop/config.yaml"


def memory_folder() -> Path:
    return path_from_environment("WRAP_STATE_DIR") or home() / ".wrap"


def shared_plans() -> Path:
    return path_from_environment("WRAP_PLANS_DIR") or memory_folder() / "plans"


def mirrors_plans() -> bool:
    return bool(os.environ.get("WRAP_PLANS_DIR") or os.environ.get("WRAP_STATE_DIR"))

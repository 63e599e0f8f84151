"""Baselines that had no time of their own, and could be failures."""

from typing import Any

# A pending stop with this key lists only the baselines that it moved.
PARTIAL_LIST_KEY = b"\nmoved:"
# A line of the recorded state that no longer means anything.
RETIRED_LINE = "blocked: true"
_ANSWER = ("exit", "digest", "excerpt", "number", "secrets", "accepted")


def upgrade_state(values: Any) -> Any:
    """A handoff's recorded state, as YAML gave it. What has another shape is left for its reader to refuse."""
    checks = values.get("checks") if isinstance(values, dict) else None
    if not isinstance(checks, list) or not all(isinstance(check, dict) for check in checks):
        return values
    moved = values.get("moved") if isinstance(values.get("moved"), dict) else {}
    upgraded = values | {"checks": [_upgrade_check(check, moved.get(str(check.get("name")))) for check in checks]}
    if failing := [check.get("name") for check in checks if _is_failure(check)]:
        upgraded["failing"] = failing
    return upgraded


def _is_failure(check: dict[str, Any]) -> bool:
    return str(check.get("exit") or 0) != "0"


def _upgrade_check(check: dict[str, Any], time: Any) -> dict[str, Any]:
    if time:
        check = check | {"time": time, "replaced": "unknown"}
    if not _is_failure(check):
        return check
    rest = {key: value for key, value in check.items() if key not in _ANSWER}
    if check.get("accepted"):
        return rest | {"failure": f"{check['exit']} {check.get('digest')}"}
    return {key: value for key, value in rest.items() if key not in ("time", "replaced")}

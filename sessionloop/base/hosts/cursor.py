"""Cursor. It does not document the format of its transcripts, so we read none."""

from sessionloop.base.hosts.shared.host import HookAnswer, Hooks, Host
from sessionloop.base.hosts.shared.records import Record, as_list, as_record


def translate_call(payload: Record) -> Record | None:
    """Only a tool's call has a `cwd`, and the user's hooks run in the user's folder."""
    # After a turn that was interrupted, a finding would be used up and not shown.
    if payload.get("status") in ("aborted", "error"):
        return None
    arguments = as_record(payload.get("tool_input"))
    return {
        **payload,
        "session_id": payload.get("conversation_id"),
        "cwd": payload.get("cwd") or next(iter(as_list(payload.get("workspace_roots"))), ""),
        "transcript_path": "",
        "stop_hook_active": bool(payload.get("loop_count")),
        "tool_input": {
            "command": payload.get("command"),
            "workdir": arguments.get("working_directory"),
            **arguments,
        },
    }


def decide_on_command(decision: str, reason: str) -> HookAnswer:
    return {"permission": decision, "user_message": reason, "agent_message": reason}


HOST = Host(
    advice="Restart Cursor, and trust this workspace if it asks.",
    folder=".cursor",
    hooks=Hooks(
        settings_file="hooks.json",
        context_cap=9_500,
        edit_event="postToolUse",
        project_variable="CURSOR_PROJECT_DIR",
        translate_call=translate_call,
        add_context=lambda event, context: {"additional_context": context},
        block_stop=lambda reason: {"followup_message": reason},
        deny_command=lambda reason: decide_on_command("deny", reason),
        ask_user=lambda question: decide_on_command("ask", question),
    ),
)
